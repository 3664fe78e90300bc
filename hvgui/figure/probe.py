"""Reading a plot's values at a place on the page, from what is drawn. It runs no kernel."""

import math
from dataclasses import dataclass, replace

import numpy as np

from hvgui.base.numerals import signed
from hvgui.figure.description.marks import Bars, Curve, Image, Mark
from hvgui.figure.description.plots import Axis, Plot
from hvgui.figure.frame import Frame
from hvgui.figure.style.theme import Role
from hvgui.figure.text.markup import to_plain

_MOST_READINGS = 8
_LEAST_DIGITS = 3


@dataclass(frozen=True)
class Reading:
    """One line of a probe. One that is of a curve has the `point` of it on the page."""

    name: str
    value: float
    text: str
    role: Role = Role.TRUTH
    point: tuple[float, float] | None = None


@dataclass(frozen=True)
class Probe:
    """A crosshair's place on the page, with the coordinates and then the values there."""

    centre: tuple[float, float]
    readings: list[Reading]


def _text(value: float, axis: Axis) -> str:
    """Return a value with digits enough to tell places on its axis apart."""
    digits = _LEAST_DIGITS
    if value and axis.high > axis.low:
        digits = max(digits, math.ceil(math.log10(abs(value) / (axis.high - axis.low))) + 3)
    if axis.log and axis.high > 2 * axis.low:
        digits = _LEAST_DIGITS
    if axis.percent:
        return signed(f"{100 * value:.{digits}g}") + "%"
    return signed(f"{value:.{min(digits, 12)}g}")


def _axis_name(axis: Axis, otherwise: str) -> str:
    return to_plain(axis.name) or otherwise


def _height_of_curve(curve: Curve, frame: Frame, x: float) -> float:
    """Return where the drawn line passes x. It is NaN off its ends, or if it doubles back."""
    xs, ys = (np.ravel(each).astype(float) for each in np.broadcast_arrays(curve.x, curve.y))
    if len(xs) < 2:
        return math.nan
    if xs[0] > xs[-1]:
        xs, ys = xs[::-1], ys[::-1]
    if not (np.diff(xs) >= 0).all():
        return math.nan
    with np.errstate(all="ignore"):  # lines are straight on the page, so follow each axis's scale
        along, place = (np.log(xs), np.log(x)) if frame.x.log else (xs, x)
        heights = np.log(ys) if frame.y.log else ys
        height = np.interp(place, along, heights, left=np.nan, right=np.nan)
        return float(np.exp(height) if frame.y.log else height)


def _height_of_bar(bars: Bars, axis: Axis, x: float) -> float:
    """Return the height of the bar at x. Bars may stand in groups about each whole number."""
    places, heights = (np.ravel(each) for each in np.broadcast_arrays(bars.x, bars.height))
    under = np.flatnonzero(np.abs(places - x) <= (0.5 if axis.whole else bars.width / 2))
    return float(heights[under[0]]) if len(under) else math.nan


def _value_of_cell(image: Image, x: float, y: float) -> float:
    left, right, bottom, top = image.extent
    rows, columns = image.values.shape
    column = math.floor((x - left) / (right - left) * columns)
    row = math.floor((y - bottom) / (top - bottom) * rows)
    return (
        float(image.values[row, column]) if 0 <= row < rows and 0 <= column < columns else math.nan
    )


def _name(mark: Mark, plot: Plot) -> str:
    if mark.ghost:
        key = mark.key.removeprefix("pinned-")
        present = next((other for other in plot.marks if other.key == key), None)
        return f"{_name(present, plot)}, pinned" if present else "pinned"
    return to_plain(mark.label) or ("value" if isinstance(mark, Image) else _axis_name(plot.y, "y"))


def _reading(mark: Mark, plot: Plot, frame: Frame, x: float, y: float) -> Reading | None:
    match mark:
        case Image() if math.isfinite(value := _value_of_cell(mark, x, y)):
            return Reading(_name(mark, plot), value, signed(f"{value:.{_LEAST_DIGITS}g}"))
        case Curve() if plot.axes and mark.role is not Role.GRID:
            value = _height_of_curve(mark, frame, x)
        case Bars() if not mark.sideways and not np.any(mark.base):
            value = _height_of_bar(mark, frame.x, x)
        case _:
            return None
    if not math.isfinite(value):
        return None
    page_x, page_y = frame.to_page(x, value)[0].tolist()
    point = (page_x, page_y) if frame.box.grown(1).contains(page_x, page_y) else None
    return Reading(_name(mark, plot), value, _text(value, frame.y), mark.role, point=point)


def _sideways_probe(curves: list[Curve], frame: Frame, y: float) -> Probe:
    """Return the values of curves that give x for y, as a marginal beside its plane does."""
    turned = replace(frame, x=frame.y, y=frame.x)
    readings = [Reading(_axis_name(frame.y, "y"), y, _text(y, frame.y))]
    centre_x, centre_y = frame.to_page(frame.x.low, y)[0].tolist()
    for curve in curves:
        value = _height_of_curve(replace(curve, x=curve.y, y=curve.x), turned, y)
        if math.isfinite(value):
            name = to_plain(curve.label) or _axis_name(frame.x, "x")
            if curve.ghost:
                name += ", pinned"
            place = float(frame.to_page(value, y)[0, 0])
            point = (place, centre_y) if frame.box.contains(place, centre_y) else None
            readings.append(Reading(name, value, _text(value, frame.x), curve.role, point=point))
            if point and not curve.ghost:
                centre_x = place
    return Probe((centre_x, centre_y), readings)


def probe(plot: Plot, frame: Frame, x: float, y: float) -> Probe:
    """Return the values at a place, given in data units. The crosshair snaps to the nearest curve.

    In a plot of a density or of a plane, y is a coordinate too, and the crosshair stays put.
    """
    if sideways := [mark for mark in plot.marks if isinstance(mark, Curve) and mark.sideways]:
        return _sideways_probe(sideways, frame, y)
    if frame.x.whole and frame.x.low <= round(x) <= frame.x.high:
        x = round(x)
    page_x, page_y = frame.to_page(x, y)[0].tolist()
    is_plane = plot.equal or any(isinstance(mark, Image) for mark in plot.marks)
    marks = [mark for mark in plot.marks if isinstance(mark, Image) or not is_plane]
    marks.sort(key=lambda mark: mark.ghost)
    found = [reading for mark in marks if (reading := _reading(mark, plot, frame, x, y))]
    coordinates = [Reading(_axis_name(frame.x, "x"), x, _text(x, frame.x))]
    heights = [reading.point[1] for reading in found if reading.point]
    if heights:
        page_y = min(heights, key=lambda height: abs(height - page_y))
    elif is_plane or not found:
        coordinates.append(Reading(_axis_name(frame.y, "y"), y, _text(y, frame.y)))
    return Probe((page_x, page_y), coordinates + found[:_MOST_READINGS])
