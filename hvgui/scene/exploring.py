"""Changes of view, as plain functions. Each returns a new view, or raises InputError."""

from dataclasses import replace

import numpy as np

from hvgui.base.errors import InputError
from hvgui.base.numerals import parse_number
from hvgui.figure import Bars, Curve, Figure, Points, Role
from hvgui.figure.description.view import LABEL_PARTS, LETTERS, AxisView, Letter, View

Limits = tuple[float, float]

_FIT_MARGIN = 0.06


def _choice(view: View, figure: Figure, key: str, letter: Letter) -> AxisView:
    """Return what stands for an axis now, under the name of its own plot."""
    standing = view.of_axis(figure, figure.plot(key), letter)
    return replace(standing, plot=key) if standing else AxisView(key, letter)


def with_limits(view: View, figure: Figure, key: str, letter: Letter, limits: Limits) -> View:
    """Set the limits of one axis, and keep its scale. The figure is the panel's own."""
    return view.with_axis(figure, replace(_choice(view, figure, key, letter), limits=limits))


def with_scale(view: View, figure: Figure, key: str, letter: Letter, log: bool) -> View:
    """Make an axis logarithmic or linear. Limits that a logarithm cannot reach are given up."""
    choice = replace(_choice(view, figure, key, letter), log=log)
    if log and choice.limits and choice.limits[0] <= 0:
        choice = replace(choice, limits=None)
    return view.with_axis(figure, choice)


def with_typed_limits(view: View, figure: Figure, text: str) -> View:
    """Obey PLOT.x=LOW:HIGH, as it is given to --limits."""
    name, _, ends = text.partition("=")
    key, _, letter = name.strip().rpartition(".")
    low, colon, high = ends.partition(":")
    if letter not in LETTERS or not (key and colon):
        raise InputError(f"Write --limits PLOT.x=LOW:HIGH or PLOT.y=LOW:HIGH, not {text!r}.")
    try:
        limits = parse_number(low), parse_number(high)
        return with_limits(view, figure, key, "x" if letter == "x" else "y", limits)
    except InputError as error:
        raise InputError(f"--limits {text}: {error}") from None


def with_typed_label(view: View, figure: Figure, text: str) -> View:
    """Obey PLOT.x=TEXT, as it is given to --label."""
    name, equals, words = text.partition("=")
    key, _, part = name.strip().rpartition(".")
    if part not in LABEL_PARTS or not (key and equals):
        raise InputError(f"Write --label PLOT.x=TEXT, with x, y or title, not {text!r}.")
    if part != "title" and not figure.plot(key).axes:
        raise InputError(f"The plot {key!r} is a picture, so it has a title but no axes.")
    return view.with_label(figure.plot(key).key, part, words)


def fitted_heights(shown: Figure, key: str) -> Limits:
    """Return limits of y that just hold the curves, points and bars between the limits of x."""
    plot = shown.plot(key)
    found = [np.empty(0)]
    for mark in plot.marks:
        if isinstance(mark, Curve | Bars) and mark.sideways:
            raise InputError("This plot lies on its side, so it has no height to fit.")
        if isinstance(mark, Curve | Points) and mark.role is not Role.GRID:
            x, y = np.broadcast_arrays(mark.x, mark.y)
        elif isinstance(mark, Bars):
            x, y = np.broadcast_arrays(mark.x, np.add(mark.base, mark.height))
        else:
            continue
        found.append(np.ravel(y[(plot.x.low <= x) & (x <= plot.x.high)]))
    heights = np.concatenate(found)
    if plot.y.log:
        heights = np.log(heights[heights > 1e-90])
    heights = heights[np.isfinite(heights)]
    if not len(heights):
        raise InputError("There is no curve between these limits to fit the axis to.")
    margin = _FIT_MARGIN * (np.ptp(heights) or abs(heights[0]) or 1)
    ends = np.array([heights.min() - margin, heights.max() + margin])
    low, high = (np.exp(ends) if plot.y.log else ends).tolist()
    return low, high
