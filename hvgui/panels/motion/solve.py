"""The flow of the pair on show, and then of the rest of a folder's test split."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached
from hvgui.base.progress import Progress, Work, part_of
from hvgui.data import Folder, LearntWeights
from hvgui.data.folders import FLOW_FILES
from hvgui.data.learnt import shipped
from hvgui.inference.motion.hierarchy import LEVELS
from hvgui.inference.motion.matching import BLOCK, unmatched_share
from hvgui.model import readout
from hvgui.panels._shared.examples import OF_WHAT, all_tests, folder_of
from hvgui.panels._shared.learning_curve import progress_of
from hvgui.panels.motion.flow import FlowEstimate, FlowSettings, beliefs_of, infer_flow
from hvgui.panels.motion.pairs import FramePair, Source, details_of, pair_of, source_of
from hvgui.panels.motion.params import Params
from hvgui.panels.motion.probe import ProbedBlock
from hvgui.panels.motion.search import is_coarse_to_fine, windows_of


@dataclass(frozen=True)
class Result:
    pair: FramePair
    learnt: LearntWeights
    settings: FlowSettings
    estimate: FlowEstimate
    local: FlowEstimate  # from the data term alone
    unmatched_share: float  # of the textured patches, under the flow
    probe: ProbedBlock | None = None
    quick: FlowEstimate | None = None  # to compare full propagation with
    one_window: FlowEstimate | None = None  # to compare the coarse-to-fine search with
    coarser: tuple[Ints, ...] = ()  # the flows of that search's smaller frames
    split_size: int = 0
    endpoint_error: float | None = readout(
        "End-point error", "The mean distance from the true flow, in pixels." + OF_WHAT
    )
    local_error: float | None = readout(
        "Matches alone", "The same with no prior. Equal matches are chosen by lot."
    )
    median_flow: Floats = readout(
        "Median flow: right, down", "In pixels of the frames as they are solved."
    )
    energy: float = readout("Energy per leaf", "w·φ of the states found.")
    weights: Floats = readout(
        "Weights: grey, gradient, slow, and smooth by level", "From the leaves up, as used."
    )
    edge_share: float = readout(
        "On the edge of the search",
        "The share of the shown pair's blocks whose velocity is on the edge of their window.",
    )


def _settings(params: Params, learnt: LearntWeights) -> FlowSettings:
    """Return the settings that were asked for."""
    w = learnt.array("weights", 3 + LEVELS).clip(0)
    ones = (1,) * LEVELS
    given = params.by_level or ()
    factors = np.clip((*given, *ones)[:LEVELS], 0, 1000)
    used = np.r_[w[:2], params.slowness * w[2], params.smoothness * factors * w[3:]]
    return FlowSettings(
        tuple(used.tolist()),
        coarse_to_fine=is_coarse_to_fine(params),
        levels=params.levels,
        loops=params.loops,
        round_slowness=params.round_slowness,
        iterations=params.iterations,
        damping=params.damping if params.method == "full" else None,
        subpixel=params.subpixel,
        keeps_beliefs=params.method == "full" and params.view == "belief",
    )


def _without_prior(settings: FlowSettings) -> FlowSettings:
    data_only = settings.w[:2] + (0.0,) * (1 + LEVELS)
    return FlowSettings(data_only, settings.coarse_to_fine, subpixel=settings.subpixel)


def _probe(params: Params, source: Source, result: Result) -> ProbedBlock:
    """Return the block under the probe."""
    settings = result.settings
    estimate = result.estimate
    beliefs = beliefs_of(source, settings, estimate)
    matches = beliefs_of(source, _without_prior(settings), result.local)
    rows, columns = beliefs.shape[2:]
    row = min(int((1 - params.probe_y) * rows), rows - 1)
    column = min(int(params.probe_x * columns), columns - 1)
    centre = np.zeros(2, int)
    if settings.coarse_to_fine:
        centre = windows_of(source).centres[:, row, column]
    truth = pair_of(source).truth
    if truth is not None:
        y = min(BLOCK * row + 1, truth.shape[1] - 1)
        x = min(BLOCK * column + 1, truth.shape[2] - 1)
        truth = truth[:, y, x] if np.isfinite(truth[:, y, x]).all() else None
    return ProbedBlock(
        centre,
        matches=matches[..., row, column].copy(),
        belief=beliefs[..., row, column].copy(),
        chosen=estimate.solution[0][:, row, column],
        truth=truth,
    )


@cached
def _median_flow(estimate: FlowEstimate) -> Floats:
    return np.median(estimate.flow[:, ::2, ::2], axis=(1, 2))


@cached
def _unmatched_share(pair: FramePair, estimate: FlowEstimate) -> float:
    return unmatched_share(details_of(pair), estimate.solution[0])


def _solve_pair(params: Params) -> Work[Result]:
    """Estimate the flow of the pair on show, and whatever the view sets beside it."""
    learnt = params.learnt or shipped("motion")
    source = source_of(params)
    pair = pair_of(source)
    settings = _settings(params, learnt)
    estimate = yield from infer_flow(source, settings)
    local = yield from infer_flow(source, _without_prior(settings))
    result = Result(
        pair,
        learnt,
        settings,
        estimate=estimate,
        local=local,
        unmatched_share=_unmatched_share(pair, estimate),
        endpoint_error=estimate.error,
        local_error=local.error,
        median_flow=_median_flow(estimate),
        energy=estimate.energies[-1],
        weights=np.array(settings.w),
        edge_share=estimate.edge_share,
    )
    if params.view == "belief":
        return replace(result, probe=_probe(params, source, result))
    if params.view == "pyramid":
        one_window = yield from infer_flow(source, replace(settings, coarse_to_fine=False))
        return replace(result, one_window=one_window, coarser=windows_of(source).coarser)
    if params.view == "levels" and settings.damping is not None:
        quick = yield from infer_flow(source, replace(settings, damping=None))
        return replace(result, quick=quick)
    return result


def _score_split(folder: Folder, result: Result) -> Work[Result]:
    """Return the result with the errors of the whole test split, and show it meanwhile."""
    tests = all_tests(folder, FLOW_FILES)
    both = result.settings, _without_prior(result.settings)
    label = "Scoring the test split"
    errors = []
    for index, (source, settings) in enumerate(product(tests, both)):
        yield Progress(label, index / len(tests) / 2, partial=result if index == 0 else None)
        work = infer_flow(source, settings)
        estimate = yield from part_of(work, label, index, count=2 * len(tests))
        errors.append(estimate.error)
    error, local_error = np.array(errors, float).reshape(-1, 2).mean(axis=0).tolist()
    return replace(result, split_size=len(tests), endpoint_error=error, local_error=local_error)


def solve(params: Params) -> Work[Result]:
    """Estimate the flow of the pair on show, and then score a folder's test split."""
    result = yield from _solve_pair(params)
    done, planned = progress_of(result.learnt)
    folder = folder_of(params.data)
    if folder is None or done < planned:
        return result
    return (yield from _score_split(folder, result))
