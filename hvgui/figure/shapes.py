"""The five shapes that a renderer must draw. Lengths are page units, with y running down."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hvgui.base.arrays import Floats, Pixels
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.theme import Role, Symbol


class Box(NamedTuple):
    """An upright rectangle on the page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, margin: float) -> "Box":
        """Return the box with every side moved out by `margin`, or in if that is negative."""
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def overlap(self, other: "Box") -> float:
        """Return the area that the two boxes share."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


@dataclass(frozen=True, eq=False)
class Stroke:
    """A line through points (n, 2); a row of NaN breaks it. Dashes are lengths on and off."""

    points: Floats
    colour: Colour
    width: float
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Fill:
    """Polygons, each (n, 2), that do not overlap."""

    polygons: tuple[Floats, ...]
    colour: Colour
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    """Markers at points (n, 2), each with its own symbol and fill."""

    points: Floats
    symbols: tuple[Symbol, ...]
    fills: tuple[Colour, ...]
    size: float
    edge: Colour
    edge_width: float


@dataclass(frozen=True, eq=False)
class Picture:
    """RGBA pixels, row 0 on top, filling a box that is then turned clockwise about its centre."""

    pixels: Pixels
    box: Box
    angle: float = 0.0
    opaque: bool = True
    sharp: bool = False
    translucent: bool = False  # in part; in any other, a pixel is either opaque or all zero


class Span(NamedTuple):
    """Characters in one font, placed from the origin of their `Words` to their baseline.

    `x` is where reading starts, which in Arabic or Hebrew is the right end.
    """

    text: str
    x: float
    y: float
    size: float
    bold: bool
    colour: Colour
    italic: bool = False
    serif: bool = False
    right_to_left: bool = False

    @property
    def directed_text(self) -> str:
        """The text, with the mark that tells a renderer which way its sentence runs."""
        return "\N{RIGHT-TO-LEFT MARK}" + self.text if self.right_to_left else self.text


@dataclass(frozen=True, eq=False)
class Outline:
    """A filled shape as steps of an SVG path: "M", "L" or "Q", each with its coordinates."""

    steps: tuple[tuple[str, tuple[float, ...]], ...]


class Glyph(NamedTuple):
    """A sign of a formula: an outline, scaled by `size` and placed like a `Span`."""

    outline: Outline
    x: float
    y: float
    size: float
    colour: Colour


@dataclass(frozen=True)
class Words:
    """Set text that fills a box. Upright text runs up the page from the box's lower left corner."""

    spans: tuple[Span, ...]
    box: Box
    upright: bool = False
    backing: Colour | None = None
    cut_from: str = ""  # the whole text, if only part of it fits
    glyphs: tuple[Glyph, ...] = ()
    terms: tuple[tuple[Role, Box], ...] = ()  # of its formulas, placed from the box's corner


Shape = Stroke | Fill | Dots | Picture | Words

BACKING_OPACITY = 0.85


def moved(shape: Shape, across: float, down: float) -> Shape:
    """Return the shape at another place on the page."""
    offset = across, down
    match shape:
        case Stroke() | Dots():
            return replace(shape, points=shape.points + offset)
        case Fill():
            return replace(shape, polygons=tuple(polygon + offset for polygon in shape.polygons))
        case Picture() | Words():
            return replace(shape, box=shape.box.moved(across, down))
