"""The motion figure: the flow beside its baseline, every level, one place, or the learning."""

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.numerals import counted, fixed
from hvgui.data import Photograph
from hvgui.figure import (
    Axis,
    Bars,
    Curve,
    Figure,
    Image,
    Mark,
    Plot,
    Points,
    Role,
    round_limits,
    tint,
)
from hvgui.inference.motion.matching import BLOCK, REACH, endpoint_errors
from hvgui.model import Timeline
from hvgui.panels.examples import absence, note_on
from hvgui.panels.learning_curve import curve_plot, progress_of, tests_of
from hvgui.panels.motion import fields
from hvgui.panels.motion.params import Params
from hvgui.panels.motion.solve import Estimate, Result, probed_leaf
from hvgui.panels.motion.train import WATCHED

_FLICKERS = 30
_KEY = "Colour is direction, and its depth is speed; arrows are enlarged."
_WEIGHT_NAMES = ("grey", "edge", "slow", "1", "2", "3", "4")


def _frame(params: Params) -> int:
    return int(min(_FLICKERS if params.step is None else params.step, _FLICKERS)) % 2


def timeline(params: Params, result: Result) -> Timeline:
    return Timeline(_FLICKERS, "Play to flicker the frames")


def _fastest(result: Result) -> float:
    """The speed that gets the full colour, which sliders must not change if the truth is known."""
    flow = result.estimate.flow if result.pair.truth is None else result.pair.truth
    return max(float(np.percentile(np.nan_to_num(np.hypot(*flow[:, ::4, ::4])), 99)), 1.0)


def _flow_plot(key: str, name: str, role: Role, result: Result, estimate: Estimate) -> Plot:
    title = name if estimate.error is None else f"{name}: {fixed(estimate.error)} px off"
    return fields.flow_plot(key, tint(role, title), result.pair, estimate.flow, _fastest(result))


def _energy_plot(estimate: Estimate) -> Plot:
    energies, steps = estimate.energies, np.arange(len(estimate.energies)) + 1
    marks: list[Mark] = [
        Curve("energy", steps, energies, role=Role.EXACT),
        Points("each", steps, energies, 0.5, role=Role.EXACT),
    ]
    y = Axis("per leaf", *round_limits(energies.min() - 0.002, energies.max() + 0.002, 4))
    return Plot(
        "energy", "The energy", Axis("iteration", 0.5, len(steps) + 0.5, whole=True), y, marks
    )


def _velocity_plot(key: str, title: str, costs: Floats, truth: Floats | None) -> Plot:
    """exp(−cost), against its peak. v is shown upwards."""
    (across, down), best = REACH, np.unravel_index(costs.argmin(), costs.shape)
    chances = np.exp(np.maximum(costs.min() - costs.astype(float), -50))[::-1]
    extent = -across - 0.5, across + 0.5, -down - 0.5, down + 0.5
    marks: list[Mark] = [
        Image("belief", chances, extent, sharp=True, label="exp(−cost)"),
        Points(
            "best",
            best[1] - across,
            down - best[0],
            0.9,
            hollow=True,
            role=Role.EXACT,
            label="best",
        ),
    ]
    if truth is not None:
        marks.append(
            Points("truth", truth[0], -truth[1], 0.7, "cross", role=Role.APPROXIMATE, label="true")
        )
    return Plot(
        key, title, Axis("pixels to the right", *extent[:2]), Axis("up", *extent[2:]), marks
    )


def _weights_plot(result: Result) -> Plot:
    w, places = result.learnt.arrays["weights"], np.arange(len(_WEIGHT_NAMES))
    marks: list[Mark] = [
        Bars("data", places[:2], w[:2], role=Role.MUTED, label="data"),
        Bars("prior", places[2:], w[2:], role=Role.EXACT, label="slow; smooth by level"),
    ]
    x = Axis("", -0.6, 6.6, ticks=tuple((float(at), name) for at, name in enumerate(_WEIGHT_NAMES)))
    return Plot(
        "weights",
        "The averaged weights",
        x,
        Axis("weight", 0, max(2, float(np.ceil(w.max())))),
        marks,
    )


def _way(velocity: Floats | Ints) -> str:
    u, v = velocity.tolist()
    parts = [
        f"{abs(size):g} {names[size > 0]}"
        for size, names in ((u, ("left", "right")), (v, ("up", "down")))
        if size
    ]
    return " and ".join(parts) or "no motion"


def _headline(params: Params, result: Result) -> str:
    leaves = result.estimate.solution[0]
    if isinstance(params.data, Photograph) and params.second is None:
        return "This is the first frame. Now open the second."
    if result.probed:
        near = int((result.probed[0] < result.probed[0].min() + 0.3).sum())
        alone = tint(
            Role.APPROXIMATE,
            f"By itself this block fits {near} velocities",
        )
        chosen = _way(leaves[:, *probed_leaf(params, leaves.shape[1:])])
        return (
            f"{alone if near > 1 else 'By itself this block has one good match'}; "
            f"{tint(Role.EXACT, f'the prior picks {chosen}')}."
        )
    if params.view == "levels":
        return "Each parent is a compromise among its children, and pulls them towards it."
    if params.view == "learning":
        done, planned = progress_of(result.learnt)
        first, last = tests_of(result.learnt)[[0, -1], 2]
        stage = f"after {counted(done, 'update')}" + f" of {planned}" * (done < planned)
        return (
            f"With no prior the test pairs were {fixed(first)} px off; {stage}, "
            f"{tint(Role.EXACT, f'{fixed(last)} px')}."
        )
    if result.endpoint_error is None or result.local_error is None:
        return (
            "Matches alone are noisy; the hierarchy pools them. The median motion is "
            f"{_way(result.median_flow.round(1))}."
        )
    where = f"Over {counted(result.split_size, 'test pair')} the" if result.split_size else "The"
    return (
        f"{where} flow is "
        f"{tint(Role.EXACT, f'{fixed(result.endpoint_error)} pixels off with the prior')}, "
        f"and {tint(Role.APPROXIMATE, f'{fixed(result.local_error)} from the matches alone')}."
    )


def _warnings(params: Params, result: Result) -> tuple[str, ...]:
    if absent := absence(params.data):
        return absent
    if isinstance(params.data, Photograph) and params.second is None:
        return ("There is no second frame yet; in scripts, set `second`.",)
    reduced = f"The frames are reduced to {result.pair.frames.shape[2]} pixels across."
    beyond = f"Motion beyond {REACH[0]} pixels sideways, or {REACH[1]} up or down, is not found."
    return (*[reduced] * (result.pair.scale < 1), *[beyond] * isinstance(params.data, Photograph))


def _plots(params: Params, result: Result) -> tuple[list[Plot], tuple[str, ...]]:
    pair, estimate = result.pair, result.estimate
    frames, flow = (
        fields.frame_plot(params, pair, _frame(params)),
        _flow_plot("flow", "The hierarchy", Role.EXACT, result, estimate),
    )
    if result.probed:
        row, column = np.minimum(
            BLOCK * np.array(probed_leaf(params, estimate.solution[0].shape[1:])) + 1,
            np.subtract(pair.frames.shape[1:], 1),
        )
        truth = None if pair.truth is None else pair.truth[:, row, column]
        match = _velocity_plot("match", "This block's own matches", result.probed[0], truth)
        return [
            frames,
            flow,
            match,
            _velocity_plot("belief", "Its belief, with the prior", result.probed[1], truth),
        ], ("frames match", "flow belief")
    if params.view == "levels":
        levels = [
            fields.flow_plot(
                f"level-{at}",
                f"{each.shape[2]} × {each.shape[1]} {'nodes' if at else 'leaves'}",
                pair,
                each,
                _fastest(result),
            )
            for at, each in enumerate(estimate.solution)
        ]
        plots = [*levels[::-1], _energy_plot(estimate), *[frames] * (len(levels) < 5)]
        keys = [*(plot.key for plot in plots), *"..."][: 6 if len(plots) > 3 else 3]
        return plots, tuple(" ".join(keys[at : at + 3]) for at in range(0, len(keys), 3))
    if params.view == "learning":
        curve = curve_plot(result.learnt, Axis("pixels off", 0, 1), 4)
        return [frames, flow, curve, _weights_plot(result)], ("frames curve", "flow weights")
    plots = [
        frames,
        flow,
        _flow_plot("local", "Matches alone", Role.APPROXIMATE, result, result.local),
    ]
    if pair.truth is None:
        return plots, ("frames frames", "local flow")
    return [*plots, fields.error_plot(pair, endpoint_errors(estimate.flow, pair.truth))], (
        "frames error",
        "local flow",
    )


def draw(params: Params, result: Result) -> Figure:
    (plots, rows), warnings = _plots(params, result), _warnings(params, result)
    curves = f"The curves compare whole pixels, on up to {WATCHED} test pairs."
    note = note_on(result.learnt, warnings, curves if params.view == "learning" else _KEY)
    return Figure(_headline(params, result), plots, rows, note=note, warnings=warnings)
