"""What can be exported, and at which sizes."""

from dataclasses import dataclass

from hvgui.base.errors import unknown_name
from hvgui.export.numbers import to_csv_file
from hvgui.figure import Figure
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose, overflow_warnings
from hvgui.figure.style.theme import THEMES
from hvgui.model.readouts import Value

FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG", "csv": "CSV of the plotted numbers"}
_POINTS_PER_INCH = 72
_LONE_PLOT_TEXT = 1.45  # one plot has the page to itself


@dataclass(frozen=True)
class Size:
    """A page in points, and the resolution of its PNG."""

    title: str
    width: float
    height: float
    dpi: int


SIZES = {
    "slide": Size("16:9 slide", 960, height=540, dpi=144),
    "half-slide": Size("Half slide", 480, height=540, dpi=144),
    "column": Size("Paper column", 246, height=276, dpi=450),
}


@dataclass(frozen=True, kw_only=True)
class PageStyle:
    """How an export looks. It shows the whole figure unless `plot` names one of its plots."""

    size: str = "slide"
    theme: str = "light"
    plot: str | None = None

    def __post_init__(self) -> None:
        for what, name, known in (("size", self.size, SIZES), ("theme", self.theme, THEMES)):
            if name not in known:
                raise unknown_name(what, name, known)

    def chosen_from(self, figure: Figure) -> Figure:
        return figure if self.plot is None else figure.only(self.plot)

    def canvas(self, scale: float = 1.0) -> Canvas:
        """Return the canvas, with `scale` units to a point."""
        size = SIZES[self.size]
        width, height = scale * size.width, scale * size.height
        em = Canvas.natural_em(width, height) * (1 if self.plot is None else _LONE_PLOT_TEXT)
        return Canvas(width, height, em, theme=THEMES[self.theme])

    @property
    def dpi(self) -> int:
        return SIZES[self.size].dpi

    @property
    def pixels_per_point(self) -> float:
        return self.dpi / _POINTS_PER_INCH


@dataclass(frozen=True)
class FigureExport(PageStyle):
    """One figure that has been computed, with its numbers."""

    figure: Figure
    readouts: dict[str, Value]
    format: str = "png"

    @property
    def chosen(self) -> Figure:
        return self.chosen_from(self.figure)

    def page(self, scale: float = 1.0) -> Page:
        return compose(self.chosen, self.canvas(scale))


def text_warnings(page: Page, file_format: str) -> list[str]:
    """Return a sentence for any text that the picture cannot show whole."""
    from hvgui.export.artists import missing_characters

    words = page.words
    warnings = overflow_warnings(words)
    missing = missing_characters("".join(span.text for each in words for span in each.spans))
    if missing and file_format != "svg":  # whose viewer brings its own fonts
        warnings.append(f"No font here has the characters {missing[:10]}. Install one, or use SVG.")
    return warnings


def render(export: FigureExport) -> bytes:
    """Return the content of the file."""
    if export.format == "csv":
        return to_csv_file(export.chosen, export.readouts)
    from hvgui.export.picture import to_bytes  # matplotlib is slow to load

    return to_bytes(export.page(export.pixels_per_point), export.format, export.dpi)
