"""A pin: the curves and readouts of other parameters, as a ghost behind the present ones."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from hvgui.base.numerals import counted, signed
from hvgui.data import Asset
from hvgui.figure import Bars, Curve, Figure, Mark, Plot, Region, Role, abbreviated
from hvgui.model.kinds import Choice, Letters
from hvgui.model.parameters import Parameter, letter_names, value_of
from hvgui.model.readouts import Value, declared_readouts
from hvgui.scene.scene import HEADLINE, Scene

_MOST_LISTED = 2
_LONGEST_VALUE = 60
_MOST_RATIO = 8  # of two peaks; beyond it, one scale would flatten one curve to nothing


def _log_ratios(plot: Plot, old: Plot) -> dict[str, float]:
    """Return, for each old curve that was divided by its peak, ln of that over the present peak."""
    peaks = {
        mark.key: mark.log_divisor
        for mark in plot.marks
        if isinstance(mark, Curve) and mark.log_divisor is not None
    }
    return {
        mark.key: mark.log_divisor - peaks.get(mark.key, next(iter(peaks.values())))
        for mark in old.marks
        if peaks and isinstance(mark, Curve) and mark.log_divisor is not None
    }


def _fit_one_scale(log_ratios: dict[str, float]) -> bool:
    return all(abs(each) <= math.log(_MOST_RATIO) for each in log_ratios.values())


def _rescaled(curve: Curve, ratio: float) -> Curve:
    function = curve.function
    if function:
        curve = replace(curve, function=lambda x: np.multiply(function(x), ratio))
    return replace(curve, y=np.multiply(curve.y, ratio))


def _has_same_axes(plot: Plot, old: Plot) -> bool:
    return plot.x.measures(old.x) and plot.y.measures(old.y)


def _with_ghost_curves(plot: Plot, old: Plot | None) -> Plot:
    if old is None or not _has_same_axes(plot, old):
        return plot
    y = plot.y.covering(old.y)
    log_ratios = _log_ratios(plot, old)
    is_rescaled = any(log_ratios.values()) and _fit_one_scale(log_ratios)
    ghosts: list[Mark] = []
    for mark in old.marks:
        if not isinstance(mark, Curve | Region | Bars) or mark.role is Role.GRID:
            continue
        ghost = replace(mark, key=f"pinned-{mark.key}", label="", ghost=True)
        if not is_rescaled:
            ghosts.append(ghost)
        elif isinstance(ghost, Curve) and mark.key in log_ratios:  # other marks have no true scale
            ratio = math.exp(log_ratios[mark.key])
            ghosts.append(_rescaled(ghost, ratio))
            y = replace(y, high=max(y.high, 1.1 * ratio))
    if not ghosts or not plot.axes:
        return plot
    # Ghosts go over pictures and shading, but under the first line.
    at = next(
        (index for index, mark in enumerate(plot.marks) if isinstance(mark, Curve | Region)),
        len(plot.marks),
    )
    marks = [*plot.marks[:at], *ghosts, *plot.marks[at:]]
    return replace(plot, x=plot.x.covering(old.x), y=y, marks=marks)


def _with_legend_entry(plot: Plot) -> Plot:
    """Add one entry, after the others, that stands for all the ghosts."""
    role = next(mark.role for mark in plot.marks if mark.ghost)
    entry = Curve("pinned", (), (), role=role, dash="solid", label="pinned", ghost=True)
    return replace(plot, marks=[*plot.marks, entry])


def with_ghost(figure: Figure, pinned: Figure) -> Figure:
    """Add the ghosts. They are named in each legend of curves or, with none, in the first plot."""
    old = {plot.key: plot for plot in pinned.plots}
    plots = [_with_ghost_curves(plot, old.get(plot.key)) for plot in figure.plots]
    with_ghosts = [plot for plot in plots if any(mark.ghost for mark in plot.marks)]
    with_legends = [
        plot
        for plot in with_ghosts
        if any(isinstance(mark, Curve) and mark.label for mark in plot.marks)
    ]
    named = {plot.key for plot in with_legends or with_ghosts[:1]}
    return replace(
        figure, plots=[_with_legend_entry(plot) if plot.key in named else plot for plot in plots]
    )


def remark_on_scale(figure: Figure, pinned: Figure) -> str:
    """Say how the ghosts are scaled, if any were divided by a peak that has since changed."""
    old = {plot.key: plot for plot in pinned.plots}
    changed = [
        ratios
        for plot in figure.plots
        if plot.key in old and _has_same_axes(plot, old[plot.key])
        if any((ratios := _log_ratios(plot, old[plot.key])).values())
    ]
    if not changed:
        return ""
    if all(map(_fit_one_scale, changed)):
        return " Pinned curves are on the live curves' scale."
    return f" The peaks differ over {_MOST_RATIO}-fold, so pinned curves keep their own scale."


def _value_text(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter.kind, Choice):
        value = parameter.kind.labels[value]
    elif isinstance(value, Asset):
        value = value.name
    elif isinstance(value, tuple):
        value = ", ".join(_value_text(parameter, item) for item in value)
    elif value is None:
        value = "unset"
    elif isinstance(value, bool):
        value = "on" if value else "off"
    else:
        value = signed(f"{value:.4g}" if isinstance(value, float) else str(value))
    return abbreviated(value, _LONGEST_VALUE)


def differences(scene: Scene, other: Any) -> list[tuple[str, str, str]]:
    """Return the label, the scene's value and the other value of each parameter that differs."""
    found = []
    declared = (
        name for name, each in scene.panel.parameters.items() if not isinstance(each.kind, Letters)
    )
    for name in (*declared, *letter_names(scene.params)):
        parameter = scene.panel.parameter(name)
        ours = value_of(scene.params, name)
        theirs = value_of(other, name)
        if ours != theirs:
            found.append(
                (parameter.label, _value_text(parameter, ours), _value_text(parameter, theirs))
            )
    return found


def in_sentence(label: str) -> str:
    """Return a label without its capital, unless that belongs to an abbreviation."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def pin_summary(
    scene: Scene, now: dict[str, Value], before: dict[str, Value], remark: str = ""
) -> str:
    """Return a line that says what has changed since the pin, and what that did to the readouts.

    A remark on the scale takes the room of a readout.
    """
    changed = differences(scene, scene.pin)
    if not changed:
        return "Pinned. Change something to see before against after."
    changes = [
        f"{in_sentence(label)} went from {old} to {new}"
        for label, new, old in changed[:_MOST_LISTED]
    ]
    if others := len(changed[_MOST_LISTED:]):
        changes.append(f"{counted(others, 'other setting')} changed")
    moves = [
        f" {readout.label}: was {old}, now {new}."
        for name, readout in declared_readouts(scene.panel.result).items()
        if (old := readout.text(before[name], " and ")) != (new := readout.text(now[name], " and "))
        if HEADLINE not in scene.hidden and len(old) < 30
    ]
    listed = moves[: _MOST_LISTED - 1] if remark else moves[:_MOST_LISTED]
    return f"Since the pin, {'; '.join(changes)}.{''.join(listed)}{remark}"
