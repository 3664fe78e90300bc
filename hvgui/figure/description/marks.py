"""What a panel can draw. Positions are in data units, and sizes in ems of the page's text."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats, Pixels
from hvgui.figure.style.theme import Dash, Ramp, Role, Symbol, Weight

Side = Literal["above", "below", "left", "right", "centre"]
Along = Literal["x", "y", "xy"]


@dataclass(frozen=True, eq=False)
class Mark:
    """One thing that a plot shows. Every kind of mark has these fields.

    `key` names the mark: it is unique in its plot, and stays the same from one drawing to the next.
    `role` says what the mark stands for, and so sets its colour. A `label`, in markup, puts the
    mark in the legend.
    """

    key: str
    _: KW_ONLY
    role: Role = Role.TRUTH
    label: str = ""
    ghost: bool = False  # from a pin, so drawn pale

    def same_as(self, other: "Mark") -> bool:
        """Return whether the other mark is of the same kind and has the same values."""
        if type(self) is not type(other):
            return False
        theirs = vars(other)
        for name, value in vars(self).items():
            if value is not theirs[name] and name != "function" and not _equal(value, theirs[name]):
                return False
        return True


def _equal(first: object, second: object) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.shape == second.shape and first.tobytes() == second.tobytes()
    if isinstance(first, float) and isinstance(second, float):
        return first == second or (math.isnan(first) and math.isnan(second))
    return type(first) is type(second) and first == second


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Mark):
    """The base of the marks that are drawn with a pen.

    `weight` is the pen's width. `dash` is the role's own unless it is given. A `halo` of paper
    sets the line off from a picture behind it.
    """

    weight: Weight = "normal"
    dash: Dash | None = None
    halo: bool = False


@dataclass(frozen=True, eq=False)
class Curve(Line):
    """A line through the points with coordinates `x` (n,) and `y` (n,). A NaN breaks it.

    If `function` gives y for an array of x, the curve is computed afresh when the plot is zoomed.
    It returns NaN where there is no curve. With `sideways`, it gives x for y. A `costly` function
    is asked for fewer values.

    A curve that was divided by a peak gives the logarithm of that peak as
    `log_divisor`. A pinned curve is then drawn on the present one's scale.
    """

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    function: Callable[[Floats], ArrayLike] | None = None
    sideways: bool = False
    costly: bool = False
    log_divisor: float | None = None


@dataclass(frozen=True, eq=False)
class Segments(Line):
    """Separate straight lines, each from (`x0`, `y0`) to (`x1`, `y1`).

    With `arrow`, each has a head at its end. `strength` (n,), from 0 to 1, makes the weaker lines
    thinner and fainter, and hides those near 0. Lines with a strength have no head and no halo.
    """

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    arrow: bool = False
    strength: Floats | None = None


@dataclass(frozen=True, eq=False)
class Rule(Line):
    """A line right across the plot: vertical at the given `x`, or horizontal at the given `y`."""

    x: float | None = None
    y: float | None = None


@dataclass(frozen=True, eq=False)
class Contours(Line):
    """The lines along which `values` (len(y), len(x)) equal each of the `levels`.

    `function` and `costly` are as for an `Image`.
    """

    x: Floats
    y: Floats
    values: Floats
    levels: tuple[float, ...]
    _: KW_ONLY
    function: Callable[[Floats, Floats], ArrayLike] | None = None
    costly: bool = False


@dataclass(frozen=True, eq=False)
class Region(Line):
    """A shaded polygon with corners at `x` (n,) and `y` (n,). A NaN starts another polygon.

    The outline joins the corners in order, so repeat the first one to close it.

    A region that lies between zero and a curve may give that curve's `function` and `sideways`.
    """

    x: ArrayLike
    y: ArrayLike
    opacity: float = 0.2
    outlined: bool = True
    _: KW_ONLY
    function: Callable[[Floats], ArrayLike] | None = None
    sideways: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The shaded area between two curves, `low` (n,) and `high` (n,), over `x` (n,).

    If `function` gives low and high for an array of x, they are computed afresh for a zoomed plot.
    """

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    opacity: float = 0.2
    _: KW_ONLY
    function: Callable[[Floats], tuple[ArrayLike, ArrayLike]] | None = None
    costly: bool = False

    @classmethod
    def under(cls, key: str, curve: Curve, opacity: float = 0.2) -> "Band":
        """Return the area between zero and a curve, in the curve's colour."""
        height = curve.function
        function = (lambda x: (0.0, height(x))) if height else None
        return cls(
            key,
            curve.x,
            0,
            curve.y,
            opacity,
            role=curve.role,
            function=function,
            costly=curve.costly,
        )


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Upright bars, centred on `x` (n,), that rise by `height` (n,) from `base`.

    `width` is in data units. With `sideways` the bars lie flat, and `x` is on the vertical axis.
    """

    x: ArrayLike
    height: ArrayLike
    width: float = 0.7
    opacity: float = 0.85
    base: ArrayLike = 0.0
    sideways: bool = False


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers at `x` (n,) and `y` (n,).

    `size` is their diameter in ems, and `scale` (n,) multiplies it for each point. `error` adds
    vertical error bars of that half-length.

    `mix` (n, series) colours each point by its shares of the series, and gives it the symbol of a
    series that clearly leads. What a row lacks of 1 goes to the mark's own role.

    Points with `along` can be dragged along those axes and deleted, and if `tappable`, clicked too.
    Each such gesture goes to the panel's `edit`, and `hint` tells the user what it does.

    A rim of paper parts neighbours. Where many pile up it would erase them: turn `rimmed` off.
    """

    x: ArrayLike
    y: ArrayLike
    size: float = 0.6
    symbol: Symbol = "circle"
    hollow: bool = False
    error: ArrayLike | None = None
    mix: Floats | None = None
    along: Along | None = None
    hint: str = ""
    scale: Floats | None = None
    tappable: bool = False
    rimmed: bool = True


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """A grid of numbers, `values` (rows, columns), shown as colours with row 0 lowest.

    The cells fill `extent`, which is (left, right, bottom, top). `limits` are the values at the two
    ends of the colour `ramp`. Cells are blended into each other, unless they are `sharp`.

    If `function` gives the values for x (1, columns) and y (rows, 1), they are computed afresh for
    a zoomed plot, on a coarser grid if it is `costly`.
    """

    values: Floats
    extent: tuple[float, float, float, float]
    limits: tuple[float, float] = (0.0, 1.0)
    ramp: Ramp = "density"
    sharp: bool = False
    _: KW_ONLY
    function: Callable[[Floats, Floats], ArrayLike] | None = None
    costly: bool = False


@dataclass(frozen=True, eq=False)
class Photo(Mark):
    """A colour picture, `pixels` (rows, columns, 3), with row 0 on top.

    It fills `extent`, which is (left, right, bottom, top). `fade`, from 0 to 1, blends it with the
    paper so that other marks stand out.
    """

    pixels: Pixels
    extent: tuple[float, float, float, float]
    fade: float = 0.0


@dataclass(frozen=True, eq=False)
class Mosaic(Mark):
    """A map of classes: each cell of `classes` (rows, columns) is an index into `roles`.

    Row 0 is on top, and the cells fill `extent`, which is (left, right, bottom, top). A cell's
    `strength` (rows, columns) runs from 0, bare paper, to 255, the role's full colour.

    If `function` gives classes and strength for x (1, columns) and y (rows, 1), they are computed
    afresh for a zoomed plot, on a coarser grid if it is `costly`.
    """

    classes: Pixels
    strength: Pixels
    extent: tuple[float, float, float, float]
    roles: tuple[Role, ...]
    names: tuple[str, ...] = ()  # for the legend
    opacity: float = 1.0
    sharp: bool = False
    _: KW_ONLY
    function: Callable[[Floats, Floats], tuple[Pixels, Pixels]] | None = None
    costly: bool = False


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Words, in markup, beside the point (`x`, `y`).

    They go on the given `side`, `gap` ems away, but move if they must to stay clear of handles and
    other words. They are `backed` with paper; turn that off if what lies under them matters more.
    """

    x: float
    y: float
    text: str
    side: Side = "above"
    size: float = 0.85
    gap: float = 0.45
    bold: bool = False
    backed: bool = True


@dataclass(frozen=True, eq=False)
class Handle(Mark):
    """A point that the user can drag along the axes in `along`.

    `sets` names one parameter for each of those axes, and a drag sets it to the handle's position,
    measured from `origin`. A handle that sets nothing is left to the panel's `edit`. `hint` tells
    the user what a drag does.

    A handle that `spans` can be grabbed anywhere on the line through it. One with a `body` can be
    grabbed anywhere within that half-width and half-height, and then needs no `knob`. One that is
    `only_live` is left out of exports.

    A `rail` (3, n) has rows of x, y and values. A handle on a rail sets its one parameter to the
    value of the nearest place.
    """

    x: float
    y: float
    along: Along
    _: KW_ONLY
    sets: tuple[str, ...] = ()
    hint: str = ""
    spans: bool = False
    only_live: bool = False
    origin: tuple[float, float] = (0.0, 0.0)
    body: tuple[float, float] | None = None
    knob: bool = True
    rail: Floats | None = None


@dataclass(frozen=True, eq=False)
class Surface(Mark):
    """A 3-D view of `heights` (rows, columns) over the square [−1, 1]², with row 0 lowest.

    `brightness` (rows, columns) runs from 0 to 1. The surface is turned `yaw` degrees to the right
    and `pitch` degrees upward. If `sets` names their two parameters, a drag turns it.
    """

    heights: Floats
    brightness: Floats
    yaw: float
    pitch: float
    sets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Facets(Region):
    """A solid with flat faces, as it is seen: opaque polygons, listed from back to front.

    Each has a `brightness` (polygons,), from 0 to 1. The panel has turned the solid by `yaw` and
    `pitch`, in degrees. If `sets` names their two parameters, a drag turns it.
    """

    _: KW_ONLY
    brightness: Floats
    yaw: float = 0.0
    pitch: float = 0.0
    sets: tuple[str, ...] = ()
