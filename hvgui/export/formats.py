"""One figure as a picture, or as its numbers."""

from dataclasses import dataclass, replace

from hvgui.export.numbers import to_csv_file
from hvgui.export.style import PageStyle
from hvgui.figure import Figure
from hvgui.figure.page import Page, compose, overflow_warnings
from hvgui.model.readouts import Value

FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG", "csv": "CSV of the plotted numbers"}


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
        canvas = self.canvas(scale)
        return compose(self.arranged(self.figure, canvas)[0], canvas)


def text_warnings(page: Page) -> list[str]:
    """Return a sentence for any text that the picture cannot show whole."""
    from hvgui.export.artists import missing_characters

    words = page.words
    warnings = overflow_warnings(words)
    missing = missing_characters("".join(span.text for each in words for span in each.spans))
    if missing:
        warnings.append(f"No font here has the characters {missing[:10]}. Install one that has.")
    return warnings


def render(export: FigureExport) -> bytes:
    """Return the content of the file."""
    if export.format == "csv":
        return to_csv_file(export.chosen, export.readouts)
    from hvgui.export.picture import to_bytes  # matplotlib is slow to load

    return to_bytes(export.page(export.pixels_per_point), export.format, export.page_size.dpi)


def clipboard_pictures(export: FigureExport) -> dict[str, bytes]:
    """Return the figure in each form that another program may paste, by its media type."""
    kinds = {"image/png": "png", "image/svg+xml": "svg", "application/pdf": "pdf"}
    return {kind: render(replace(export, format=name)) for kind, name in kinds.items()}
