"""The flow of one pair of frames, under one setting of the prior and the inference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached_work
from hvgui.base.progress import Progress, Work
from hvgui.inference.motion import matching
from hvgui.inference.motion.hierarchy import Hierarchy, Solution
from hvgui.inference.motion.horn_schunck import refine_blocks
from hvgui.panels.motion.pairs import FramePair, Source, details_of, pair_of
from hvgui.panels.motion.search import hierarchy_of

TIE = 1e-4  # costs as close as this are equal


@dataclass(frozen=True)
class FlowSettings:
    """All that an estimate of the flow depends on but the frames."""

    w: tuple[float, ...]
    coarse_to_fine: bool
    levels: int = 0
    loops: bool = True
    round_slowness: bool = False
    iterations: int = 1
    damping: float | None = None  # None for the quick method
    subpixel: bool = True
    keeps_beliefs: bool = False  # of full propagation; they are large, and only a probe needs them

    @property
    def linked_levels(self) -> int:
        """How many levels of parents the leaves can hear: those below the first weight of 0."""
        return len(list(takewhile(bool, self.w[3 : 3 + self.levels])))

    @property
    def is_slow(self) -> bool:
        return self.w[2] > 0

    @property
    def is_smooth(self) -> bool:
        return self.linked_levels > 0

    @property
    def has_prior(self) -> bool:
        return self.is_slow or self.is_smooth


@dataclass(frozen=True, eq=False)
class FlowEstimate:
    """The nodes' velocities, the flow at each pixel that they give, and how good it is."""

    solution: Solution
    flow: Floats
    energies: Floats  # per leaf, after each iteration
    terms: tuple[float, float, float]  # of the last energy: data, slowness and smoothness
    edge_share: float  # of the leaves, that are on the edge of their windows
    error: float | None  # the mean end-point error, if the truth is known
    beliefs: Floats | None = None  # of the leaves, if they were kept


def _hierarchy(source: Source, settings: FlowSettings) -> Hierarchy:
    hierarchy = replace(
        hierarchy_of(source, settings.coarse_to_fine),
        levels=settings.levels,
        loops=settings.loops,
        round_slowness=settings.round_slowness,
    )
    if settings.is_smooth and not settings.is_slow:
        return replace(hierarchy, tie_break=0)  # or slowness would still decide
    return hierarchy


def _break_ties_randomly(hierarchy: Hierarchy, costs: Floats) -> Ints:
    """Return each leaf's best velocity, choosing at random among equal ones.

    Any fixed order would favour some motion, which might happen to be the true one.
    """
    lots = np.random.default_rng(0).random(costs.shape, np.float32)
    return hierarchy.best(lots + (costs > costs.min(axis=(0, 1)) + TIE))


def _read_out(pair: FramePair, leaves: Ints, settings: FlowSettings) -> Floats:
    """Return the flow at each pixel."""
    shape = pair.frames.shape[1:]
    if not settings.subpixel:
        return matching.pixel_flow(leaves, shape).astype(float)
    # Horn and Schunck's method smooths, so it must not help when smoothness is off.
    if settings.coarse_to_fine and settings.is_smooth:
        blocks = refine_blocks(details_of(pair), matching.extrapolate_to_border(leaves))
        return matching.pixel_flow(blocks, shape)
    return matching.refine_pixels(details_of(pair), matching.pixel_flow(leaves, shape))


@cached_work
def infer_flow(source: Source, settings: FlowSettings) -> Work[FlowEstimate]:
    """Estimate the flow between the source's frames."""
    pair = pair_of(source)
    w = np.array(settings.w)
    hierarchy = _hierarchy(source, settings)
    run: Iterator[tuple[Solution, Floats | None]]
    if settings.damping is None:
        run = ((solution, None) for solution in hierarchy.quick_solutions(w, settings.iterations))
    else:
        run = hierarchy.propagate(w, settings.damping)
    energies = []
    for solution, beliefs in islice(run, settings.iterations):  # noqa: B007
        features = hierarchy.features(solution)
        energies.append(w @ features / solution[0][0].size)
        if settings.damping is not None:
            yield Progress("Passing messages", len(energies) / settings.iterations)
    terms = w * features / solution[0][0].size
    if not settings.has_prior:
        solution = [_break_ties_randomly(hierarchy, hierarchy.own(w)), *solution[1:]]
    flow = _read_out(pair, solution[0], settings)
    error = None
    if pair.truth is not None:
        error = float(np.nanmean(matching.endpoint_errors(flow, pair.truth), dtype=float))
    return FlowEstimate(
        solution,
        flow,
        energies=np.array(energies),
        terms=(terms[:2].sum(), terms[2], terms[3:].sum()),
        edge_share=float(hierarchy.is_on_edge(solution[0]).mean()),
        error=error,
        beliefs=beliefs if settings.keeps_beliefs else None,
    )


def beliefs_of(source: Source, settings: FlowSettings, estimate: FlowEstimate) -> Floats:
    """Return the leaves' beliefs, (v, u, rows, columns), in an estimate with those settings."""
    if estimate.beliefs is not None:
        return estimate.beliefs
    w = np.array(settings.w)
    hierarchy = _hierarchy(source, settings)
    return hierarchy.beliefs(w, hierarchy.own(w), estimate.solution)
