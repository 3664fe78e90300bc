"""Applying a view to a figure. Marks that know their function are computed afresh for it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.figure.description.marks import (
    Band,
    Contours,
    Curve,
    Handle,
    Image,
    Mark,
    Mosaic,
    Region,
    Text,
)
from hvgui.figure.description.plots import Axis, Figure, Plot
from hvgui.figure.description.view import LETTERS, View

_CURVE_SAMPLES = 320
_GRID_SAMPLES = 240
_COSTLY_CURVE_SAMPLES = 60
_COSTLY_GRID_SAMPLES = 72
_EQUAL_UNITS_MARGIN = 0.25  # such a plot shows more than its limits, to fill its place on the page


def _spread(axis: Axis, count: int) -> Floats:
    spaced = np.geomspace if axis.log else np.linspace
    return spaced(axis.low, axis.high, count)


def _places(axis: Axis, old: ArrayLike, costly: bool = False) -> Floats:
    """Return places along the axis. The panel's own are kept, as they gather at peaks and edges."""
    if costly:
        return _spread(axis, _COSTLY_CURVE_SAMPLES)
    known = np.ravel(old).astype(float)
    return np.union1d(
        _spread(axis, _CURVE_SAMPLES), known[(axis.low < known) & (known < axis.high)]
    )


def _grid_size(costly: bool) -> int:
    return _COSTLY_GRID_SAMPLES if costly else _GRID_SAMPLES


def _cell_centres(axis: Axis, costly: bool) -> Floats:
    """Return the centres of equal cells: the odd ones of twice as many places."""
    return _spread(axis, 2 * _grid_size(costly) + 1)[1::2]


def _finite(values: ArrayLike, shape: tuple[int, ...], otherwise: float = np.nan) -> Floats:
    return np.broadcast_to(np.where(np.isfinite(values), values, otherwise), shape).astype(float)


def _resampled_region(mark: Region, x_axis: Axis, y_axis: Axis) -> Region:
    assert mark.function
    places = _places(y_axis, mark.y) if mark.sideways else _places(x_axis, mark.x)
    heights = np.r_[0, _finite(mark.function(places), places.shape, otherwise=0), 0]
    # The polygon closes out of sight, so that no side is drawn at the plot's edge.
    beyond = places[-1] - places[0]
    places = np.r_[places[0] - beyond, places, places[-1] + beyond]
    if mark.sideways:
        return replace(mark, x=heights, y=places)
    return replace(mark, x=places, y=heights)


def _resampled(mark: Mark, x_axis: Axis, y_axis: Axis) -> Mark:
    extent = x_axis.low, x_axis.high, y_axis.low, y_axis.high
    match mark:
        case Curve() if mark.function and mark.sideways:
            y = _places(y_axis, mark.y, mark.costly)
            return replace(mark, x=_finite(mark.function(y), y.shape), y=y)
        case Curve() if mark.function:
            x = _places(x_axis, mark.x, mark.costly)
            return replace(mark, x=x, y=_finite(mark.function(x), x.shape))
        case Band() if mark.function:
            x = _places(x_axis, mark.x, mark.costly)
            low, high = (_finite(edge, x.shape) for edge in mark.function(x))
            return replace(mark, x=x, low=low, high=high)
        case Region() if mark.function:
            return _resampled_region(mark, x_axis, y_axis)
        case Contours() if mark.function:
            x = _spread(x_axis, _grid_size(mark.costly))
            y = _spread(y_axis, _grid_size(mark.costly))
            values = _finite(mark.function(x[None, :], y[:, None]), (len(y), len(x)))
            return replace(mark, x=x, y=y, values=values)
        case Image() if mark.function:
            x = _cell_centres(x_axis, mark.costly)
            y = _cell_centres(y_axis, mark.costly)
            found = mark.function(x[None, :], y[:, None])
            values = _finite(found, (len(y), len(x)), otherwise=mark.limits[0])
            return replace(mark, values=values, extent=extent)
        case Mosaic() if mark.function:
            x = _cell_centres(x_axis, mark.costly)
            y = _cell_centres(y_axis, mark.costly)[::-1]  # its first row is its top
            classes, strength = mark.function(x[None, :], y[:, None])
            return replace(mark, classes=classes, strength=strength, extent=extent)
    return mark


def _has_left(mark: Mark, plot: Plot) -> bool:
    """Return whether a label or handle is beyond the chosen limits. It would stick to an edge."""
    if not isinstance(mark, Text | Handle):
        return False
    letters = mark.along if isinstance(mark, Handle) else "xy"
    for letter in letters:
        axis: Axis = getattr(plot, letter)
        if axis.chosen and not axis.low <= getattr(mark, letter) <= axis.high:
            return True
    return False


def _plot_in_view(plot: Plot, figure: Figure, view: View) -> Plot:
    for letter in LETTERS:
        if choice := view.of_axis(figure, figure.plot(plot.key), letter):
            axis = choice.applied_to(getattr(plot, letter))
            plot = replace(plot, x=axis) if letter == "x" else replace(plot, y=axis)
    if not (plot.x.chosen or plot.y.chosen):
        return plot
    x, y = plot.x, plot.y
    if plot.equal and plot.axes:
        margin = _EQUAL_UNITS_MARGIN * max(x.high - x.low, y.high - y.low)
        x, y = x.widened(margin), y.widened(margin)
    with np.errstate(all="ignore"):  # the limits may lie outside a function's domain
        marks = [_resampled(mark, x, y) for mark in plot.marks if not _has_left(mark, plot)]
    return replace(plot, marks=marks)


def _without_functions(plot: Plot) -> Plot:
    """Return the plot as plain data, which can be sent to another process."""
    if not any(getattr(mark, "function", None) for mark in plot.marks):
        return plot
    marks = [
        replace(mark, function=None)
        if isinstance(mark, Curve | Band | Region | Image | Contours | Mosaic) and mark.function
        else mark
        for mark in plot.marks
    ]
    return replace(plot, marks=marks)


def _with_shared_legend(plot: Plot, figure: Figure) -> Plot:
    """Return a plot that has no legend with the names that its curves have in the other plots."""
    if any(mark.label for mark in plot.marks):
        return plot
    curves = (mark for other in figure.plots for mark in other.marks if isinstance(mark, Curve))
    names = {(curve.key, curve.role): curve.label for curve in curves if curve.label}
    marks = [
        replace(mark, label=names.get((mark.key, mark.role), ""))
        if isinstance(mark, Curve)
        else mark
        for mark in plot.marks
    ]
    return replace(plot, marks=marks)


def in_view(figure: Figure, view: View) -> Figure:
    """Return the figure as the view shows it. What does not fit this figure is passed over."""
    shown = figure
    if any(plot.key == view.enlarged for plot in figure.plots):
        shown = replace(
            figure.only(view.enlarged),
            plots=[_with_shared_legend(figure.plot(view.enlarged), figure)],
            headline=figure.headline,
            equations=figure.equations,
        )
    plots = [_without_functions(_plot_in_view(plot, figure, view)) for plot in shown.plots]
    for label in view.labels:
        plots = [label.applied_to(plot) if plot.key == label.plot else plot for plot in plots]
    return replace(shown, plots=plots)


def covering(figure: Figure, axes: tuple[tuple[str, Axis, Axis], ...]) -> Figure:
    """Return the figure with its axes widened to cover like ones, given by their plots' keys."""
    others = {key: (x, y) for key, x, y in axes}

    def wider(ours: Axis, theirs: Axis) -> Axis:
        return ours.covering(theirs) if ours.measures(theirs) and not ours.chosen else ours

    plots = []
    for plot in figure.plots:
        x, y = others.get(plot.key, (plot.x, plot.y)) if plot.axes else (plot.x, plot.y)
        plots.append(replace(plot, x=wider(plot.x, x), y=wider(plot.y, y)))
    return replace(figure, plots=plots)
