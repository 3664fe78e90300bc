"""The motion figure: the flow, every level, one place, the pyramid, or the learning."""

from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.base.numerals import fixed
from hvgui.figure import (
    Axis,
    Bars,
    Curve,
    Figure,
    Grid,
    Mark,
    Plot,
    Points,
    Role,
    answer,
    round_limits,
    tint,
)
from hvgui.inference.motion.matching import endpoint_errors
from hvgui.model import Timeline
from hvgui.panels._shared.learning_curve import curve_plot
from hvgui.panels.motion import fields, words
from hvgui.panels.motion.flow import FlowEstimate
from hvgui.panels.motion.pairs import FramePair
from hvgui.panels.motion.params import Params
from hvgui.panels.motion.probe import probe_plots
from hvgui.panels.motion.solve import Result
from hvgui.panels.motion.words import DATA, PRIOR, RIVAL

_FLICKERS = 30
_WEIGHT_NAMES = ("grey", "edge", "slow", "1", "2", "3", "4")


class Layout(NamedTuple):
    """A view's plots, with their grids for a wide page and a tall one."""

    plots: list[Plot]
    wide: Grid
    tall: Grid | None = None


def _frames_plot(params: Params, result: Result) -> Plot:
    """Plot one of the two frames. They alternate during playback."""
    step = _FLICKERS if params.step is None else min(params.step, _FLICKERS)
    return fields.frame_plot(params, result.pair, frame=int(step) % 2)


def timeline(params: Params, result: Result) -> Timeline:
    """Return a timeline whose steps flicker between the two frames."""
    return Timeline(_FLICKERS, "Play to flicker the frames")


def _top_speed(flow: Floats) -> float:
    speeds = np.nan_to_num(np.hypot(*flow[:, ::4, ::4]))
    return max(float(np.percentile(speeds, 99)), 1.0)


@cached
def _true_top_speed(pair: FramePair) -> float | None:
    return None if pair.truth is None else _top_speed(pair.truth)


def _fastest(result: Result) -> float:
    """Return the speed that gets the full colour.

    It comes from the truth if that is known, so that sliders do not change it.
    """
    return _true_top_speed(result.pair) or _top_speed(result.estimate.flow)


def _flow_plot(
    key: str,
    name: str,
    result: Result,
    *,
    estimate: FlowEstimate,
    role: Role,
    over_frame: bool = False,
) -> Plot:
    """Plot an estimate of the flow, with its error in the title."""
    title = name if estimate.error is None else f"{name}: {answer(fixed(estimate.error))} px off"
    return fields.estimate_plot(
        key,
        tint(role, title),
        result.pair,
        estimate=estimate,
        fastest=_fastest(result),
        role=role,
        over_frame=over_frame,
    )


def _answer_plot(result: Result, name: str = "The hierarchy") -> Plot:
    return _flow_plot("flow", name, result, estimate=result.estimate, role=PRIOR)


def _energy_plot(result: Result) -> Plot:
    """Plot the energy after each iteration, beside the quick method's if it is compared."""
    energies = result.estimate.energies
    marks = list[Mark]()
    steps = np.arange(len(energies)) + 1
    reached = energies
    if result.quick:
        quick = result.quick.energies
        reached = np.r_[energies, quick]
        marks.append(Curve("quick", steps[: len(quick)], quick, role=RIVAL, label="quick"))
    label = "full" if result.quick else ""
    marks += [
        Curve("energy", steps, energies, role=Role.EXACT, label=label),
        Points("each", steps, energies, size=0.5, role=Role.EXACT),
    ]
    y = Axis("per block", *round_limits(reached.min() - 0.002, reached.max() + 0.002, 4))
    return Plot(
        "energy",
        "The energy",
        x=Axis("iteration", 0.5, len(steps) + 0.5, whole=True),
        y=y,
        marks=marks,
    )


def _weights_plot(result: Result) -> Plot:
    w = result.learnt.arrays["weights"]
    places = np.arange(len(_WEIGHT_NAMES))
    marks: list[Mark] = [
        Bars("data", places[:2], w[:2], role=Role.MUTED, label="data"),
        Bars("prior", places[2:], w[2:], role=Role.EXACT, label="slow; smooth by level"),
    ]
    ticks = tuple((float(index), name) for index, name in enumerate(_WEIGHT_NAMES))
    x = Axis("", -0.6, 6.6, ticks=ticks)
    return Plot(
        "weights",
        "The averaged weights",
        x,
        y=Axis("weight", 0, max(2, float(np.ceil(w.max())))),
        marks=marks,
    )


def _in_rows(plots: list[Plot], across: int) -> tuple[str, ...]:
    """Lay the plots' keys out in rows. The last plot takes the cells that are left over."""
    keys = [plot.key for plot in plots]
    while len(keys) % across:
        keys.append(keys[-1])
    return tuple(" ".join(keys[index : index + across]) for index in range(0, len(keys), across))


def _plain_view(params: Params, result: Result) -> Layout:
    flow = _flow_plot(
        "flow",
        f"With {words.prior_name(result.settings)}",
        result,
        estimate=result.estimate,
        role=PRIOR,
        over_frame=True,
    )
    local = _flow_plot("local", "Matches alone", result, estimate=result.local, role=DATA)
    return Layout(
        [flow, _frames_plot(params, result), local],
        Grid(("frames flow", "local flow"), widths=(1, 2)),
        Grid(("flow flow", "frames local"), heights=(1.9, 1)),
    )


def _flow_view(params: Params, result: Result) -> Layout:
    pair = result.pair
    fastest = _fastest(result)
    plots = [
        _frames_plot(params, result),
        _answer_plot(result),
        _flow_plot("local", "Matches alone", result, estimate=result.local, role=DATA),
        fields.wheel_plot(fastest),
    ]
    if pair.truth is None:
        return Layout(plots, Grid(("frames wheel", "local flow")))
    plots += [
        fields.truth_plot(pair, fastest),
        fields.error_plot(pair, endpoint_errors(result.estimate.flow, pair.truth)),
    ]
    return Layout(
        plots,
        Grid(("truth local flow", "frames wheel error")),
        Grid(("frames truth", "local flow", "wheel error")),
    )


def _levels_view(params: Params, result: Result) -> Layout:
    fastest = _fastest(result)
    levels = []
    for level, velocities in enumerate(result.estimate.solution):
        _, rows, columns = velocities.shape
        title = f"{columns} × {rows} {'nodes' if level else 'leaves'}"
        flow = velocities
        if level > result.settings.linked_levels:  # so its velocities mean nothing
            title += ", cut off"
            flow = np.zeros_like(velocities)
        levels.append(
            fields.flow_plot(f"level-{level}", title, result.pair, flow=flow, fastest=fastest)
        )
    plots = [*levels[::-1], _energy_plot(result)]
    if len(levels) < 5:  # there is room for the frames too
        plots.insert(0, _frames_plot(params, result))
    return Layout(plots, Grid(_in_rows(plots, 3)), Grid(_in_rows(plots, 2)))


def _belief_view(params: Params, result: Result) -> Layout:
    assert result.probe
    prior = words.prior_name(result.settings)
    return Layout(
        [_frames_plot(params, result), _answer_plot(result), *probe_plots(result.probe, prior)],
        Grid(("frames flow", "match belief"), heights=(1, 1.4)),
        Grid(("frames flow", "match belief"), heights=(1.2, 1)),
    )


def _pyramid_view(params: Params, result: Result) -> Layout:
    assert result.one_window
    fastest = _fastest(result)
    plots = []
    for index, flow in enumerate(result.coarser):
        shrinkage = 2 ** (len(result.coarser) - index)
        title = f"At 1/{shrinkage} size"
        plots.append(
            fields.flow_plot(f"scale-{shrinkage}", title, result.pair, flow=flow, fastest=fastest)
        )
    plots += [_answer_plot(result, "At full size"), _frames_plot(params, result)]
    if result.pair.truth is None:
        plots.append(fields.wheel_plot(fastest))
    else:
        plots.append(fields.truth_plot(result.pair, fastest))
    plots.append(_flow_plot("window", "One window", result, estimate=result.one_window, role=RIVAL))
    return Layout(plots, Grid(_in_rows(plots, 3)), Grid(_in_rows(plots, 2)))


def _learning_view(params: Params, result: Result) -> Layout:
    plots = [
        _frames_plot(params, result),
        _answer_plot(result, "This pair"),
        curve_plot(result.learnt, Axis("pixels off", 0, 1), smoothing=4),
        _weights_plot(result),
    ]
    return Layout(
        plots,
        Grid(("frames curve", "flow weights"), widths=(1, 1.4)),
        Grid(("frames flow", "curve weights"), heights=(1, 1.5)),
    )


_VIEWS = {
    "plain": _plain_view,
    "flow": _flow_view,
    "levels": _levels_view,
    "belief": _belief_view,
    "pyramid": _pyramid_view,
    "learning": _learning_view,
}


def draw(params: Params, result: Result) -> Figure:
    """Draw the chosen view."""
    plots, wide, tall = _VIEWS[params.view](params, result)
    return Figure(
        words.headline(params, result),
        plots,
        rows=wide.rows,
        widths=wide.widths,
        heights=wide.heights,
        note=words.note(params, result),
        warnings=words.warnings(params, result),
        tall=tall,
        equations=words.equations(params, result),
    )
