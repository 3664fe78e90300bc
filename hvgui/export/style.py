"""How an export looks: its size, its type, its theme, and how much of the figure it shows."""

import re
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any

from hvgui.base.errors import InputError, unknown_name
from hvgui.base.numerals import parse_number
from hvgui.figure import Figure
from hvgui.figure.frame import Canvas
from hvgui.figure.layout.axes import NUMBER_SIZE
from hvgui.figure.layout.fitting import fitted
from hvgui.figure.style.theme import PRINT, THEMES, Theme

POINTS_PER_INCH = 72
MOST_PIXELS = 50 * 10**6
LONGEST_SIDE = 16_000  # pixels
EXPORT_THEMES = {**THEMES, PRINT.name: PRINT}
FONTS = ("sans", "serif")

_POINTS = {"cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72.0, "pt": 1.0}
_SIZE = re.compile(r"([^a-z×*]+)(cm|mm|in|pt|px)?\s*[x×*]([^a-z×*]+)(cm|mm|in|pt|px)")
_PRINT_DPI = 300
_SCREEN_DPI = 96
_DPI_RANGE = 10, 2400
_FONT_RANGE = 2, 200
_SHORTEST_SIDE = 16  # pixels, and points
_LEAST_FONT = 7.0  # of a size that was typed, unless another is asked for
_LONE_PLOT_TEXT = 1.45  # one plot has the page to itself


@dataclass(frozen=True)
class Size:
    """A page in points, and the resolution of its PNG."""

    title: str
    width: float
    height: float
    dpi: float

    @property
    def pixels(self) -> tuple[int, int]:
        scale = self.dpi / POINTS_PER_INCH
        return round(scale * self.width), round(scale * self.height)


SIZES = {
    "slide": Size("16:9 slide", 960, height=540, dpi=144),
    "half-slide": Size("Half slide", 480, height=540, dpi=144),
    "column": Size("Paper column", 246, height=276, dpi=450),
}


def _typed_size(text: str, dpi: float | None) -> Size:
    found = _SIZE.fullmatch(text.strip().lower())
    if found is None and not re.search(r"\d", text):
        raise unknown_name("size", text, SIZES)
    if found is None or found[2] not in (None, found[4]):
        raise InputError(
            f"Write a size as 8.6x6cm, with one unit of cm, mm, in, pt or px, not {text!r}."
        )
    width, height = parse_number(found[1].strip()), parse_number(found[3].strip())
    if min(width, height) <= 0:
        raise InputError(f"Both sides of a size must be above zero, and {text!r} is not so.")
    if found[4] == "px":
        dpi = dpi or _SCREEN_DPI
        unit = POINTS_PER_INCH / dpi
    else:
        unit = _POINTS[found[4]]
    return Size(text, unit * width, unit * height, dpi or _PRINT_DPI)


def _check_range(what: str, value: object, limits: tuple[int, int]) -> None:
    low, high = limits
    if value is not None and not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class PageStyle:
    """`size` is a name, or a size such as "8.6x6cm". `plot` names plots, with commas between.

    `font_size` is that of the tick labels, in points. A `bare` page has the plots and no more.
    """

    size: str = "slide"
    theme: str = "light"
    plot: str | None = None
    font: str = "sans"
    font_size: float | None = None
    dpi: float | None = None
    transparent: bool = False
    bare: bool = False

    def __post_init__(self) -> None:
        for what, name, known in (("theme", self.theme, EXPORT_THEMES), ("font", self.font, FONTS)):
            if name not in known:
                raise unknown_name(what, name, known)
        _check_range("The resolution", self.dpi, _DPI_RANGE)
        _check_range("The font size", self.font_size, _FONT_RANGE)
        size = self.page_size
        scale = size.dpi / POINTS_PER_INCH
        width = scale * size.width
        height = scale * size.height
        if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
            raise InputError(
                f"At {size.dpi:g} dpi that is {width:,.0f} × {height:,.0f} pixels. The limit is "
                f"{MOST_PIXELS // 10**6} million, and {LONGEST_SIDE:,} a side."
            )
        if min(width, height, size.width, size.height) < _SHORTEST_SIDE:
            raise InputError(
                f"A side must be at least {_SHORTEST_SIDE} points, and as many pixels."
            )

    @property
    def options(self) -> dict[str, Any]:
        """Its fields, as keywords for another export in the same style."""
        return {field.name: getattr(self, field.name) for field in fields(PageStyle)}

    @property
    def page_size(self) -> Size:
        if self.size in SIZES:
            return replace(SIZES[self.size], dpi=self.dpi or SIZES[self.size].dpi)
        return _typed_size(str(self.size), self.dpi)

    @property
    def pixels_per_point(self) -> float:
        return self.page_size.dpi / POINTS_PER_INCH

    @property
    def plots(self) -> list[str]:
        """The keys of the chosen plots; none, for the whole figure."""
        keys = [] if self.plot is None else self.plot.split(",")
        return list(dict.fromkeys(key.strip() for key in keys))

    @property
    def colours(self) -> Theme:
        return replace(EXPORT_THEMES[self.theme], serif=self.font == "serif")

    @property
    def has_fixed_type(self) -> bool:
        """Whether the type has a size of its own, so that the layout must give way to it."""
        return self.font_size is not None or self.size not in SIZES

    def canvas(self, scale: float = 1.0) -> Canvas:
        """Return the canvas, with `scale` units to a point."""
        size = self.page_size
        em = Canvas.natural_em(size.width, size.height)
        if len(self.plots) == 1:
            em *= _LONE_PLOT_TEXT
        if self.font_size is not None:
            em = self.font_size / NUMBER_SIZE
        elif self.has_fixed_type:
            em = max(em, _LEAST_FONT / NUMBER_SIZE)
        return Canvas(
            scale * size.width,
            scale * size.height,
            scale * em,
            theme=self.colours,
            compact=self.has_fixed_type and em > Canvas.natural_em(size.width, size.height),
            transparent=self.transparent,
        )

    def chosen_from(self, figure: Figure) -> Figure:
        """Return the part of the figure that was asked for."""
        if self.plots:
            figure = figure.only(*self.plots)
        if self.bare:
            figure = replace(figure, headline="", equations=(), note="", pinned="")
        return figure

    def arranged(self, figure: Figure, canvas: Canvas) -> tuple[Figure, list[str]]:
        """Return that part, arranged for the canvas, and a sentence for whatever had no room."""
        figure = self.chosen_from(figure)
        if self.has_fixed_type or len(self.plots) > 1:
            return fitted(figure, canvas, keep_plots=bool(self.plots))
        return figure, []
