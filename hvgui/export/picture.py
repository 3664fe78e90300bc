"""Pages as pictures, handouts and frames of film, by way of matplotlib."""

import gc
import io
import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, TransformedBbox
from PIL import Image

from hvgui.export.artists import ArtistFactory
from hvgui.export.pdf import StreamingPdfPages
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Layer, Page
from hvgui.figure.style.colour import hex_code

_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,  # real text, which can be searched and edited
    "svg.fonttype": "path",  # which looks the same whatever fonts a machine has
    "svg.hashsalt": "hvgui",  # with no date either, the same figure gives the same bytes
    "lines.scale_dashes": False,
    "text.hinting": "no_hinting",
    "image.composite_image": False,
}
_EMBEDDED_DETAIL = 1.5  # of the pictures inside a PDF or SVG, against a PNG


def _blank_figure(canvas: Canvas, dpi: float) -> tuple[Figure, Any]:
    """Return an empty figure with one pixel to each unit of the page, and axes in those units."""
    size = canvas.width / dpi, canvas.height / dpi
    figure = Figure(
        size, dpi, facecolor="none" if canvas.transparent else hex_code(canvas.theme.paper)
    )
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, canvas.width), ylim=(canvas.height, 0))
    axes.set_axis_off()
    return figure, axes


def _add_layers(axes: Any, layers: Iterable[Layer], dpi: float) -> list[Artist]:
    """Add the artists of the layers to the axes, and return them."""
    factory = ArtistFactory(axes, axes.transData, 72 / dpi)
    added = []
    for depth, layer in enumerate(layers):
        for shape in layer.shapes:
            for artist in factory.artists(shape):
                added.append(axes.add_artist(artist))
                artist.set(zorder=depth, snap=False)
                if layer.clip:
                    # Its sides must rise, or SVG gets a negative height, which hides the layer.
                    clip = Bbox.from_extents(*layer.clip)
                    artist.set_clip_box(TransformedBbox(clip, axes.transData))
    return added


def _page_figure(page: Page, dpi: float) -> Figure:
    figure, axes = _blank_figure(page.canvas, dpi)
    _add_layers(axes, page.layers.values(), dpi)
    return figure


@contextmanager
def _our_style() -> Iterator[None]:
    """Use our own matplotlib settings within the block, whatever the user's are."""
    # A fallback font with no bold face is no news to the user.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # the user's own matplotlib style must not reach the page
        mpl.rcParams.update(_SETTINGS)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # we say so in our own words
        yield


def _metadata(file_format: str, stamp: str) -> dict[str, Any]:
    by_format: dict[str, dict[str, Any]] = {
        "png": {"Comment": stamp},
        "pdf": {"Subject": stamp, "CreationDate": None},
        "svg": {"Description": stamp, "Date": None},
    }
    return by_format[file_format]


def _unseen_text(page: Page, dpi: float) -> bytes:
    """Return the page's words as invisible SVG text, for searching and for screen readers."""
    lines = [f'<g opacity="0" transform="scale({72 / dpi:g})" font-family="sans-serif">']
    for words in page.words:
        for span in words.spans:
            x = words.box.left + (span.y if words.upright else span.x)
            y = words.box.bottom if words.upright else words.box.top + span.y
            place = f'x="{x:.1f}" y="{y:.1f}" font-size="{span.size:.1f}"'
            lines.append(f" <text {place}>{escape(span.text)}</text>")
    return "\n".join([*lines, "</g>\n"]).encode()


def to_bytes(page: Page, file_format: str, dpi: float, stamp: str = "") -> bytes:
    """Return the page as a "png", "pdf" or "svg" file, with the stamp in its metadata."""
    out = io.BytesIO()
    resolution = _EMBEDDED_DETAIL * dpi
    if file_format == "png":
        resolution = dpi
        # matplotlib rounds a size down, and a hair more makes sure that it lands on the pixel.
        width, height = (round(side) + 1e-6 for side in (page.canvas.width, page.canvas.height))
        page = replace(page, canvas=replace(page.canvas, width=width, height=height))
    with _our_style():
        _page_figure(page, dpi).savefig(
            out, format=file_format, dpi=resolution, metadata=_metadata(file_format, stamp)
        )
    if file_format == "svg":
        return out.getvalue().replace(b"</svg>", _unseen_text(page, dpi) + b"</svg>")
    return out.getvalue()


@contextmanager
def pdf_writer(path: Path, dpi: float, stamp: str) -> Iterator[Callable[[Page], None]]:
    """Open a PDF, and give the function that adds a page to it."""
    with path.open("wb") as file:
        document = StreamingPdfPages(file, _metadata("pdf", stamp))

        def add(page: Page) -> None:
            with _our_style():
                document.savefig(_page_figure(page, dpi), dpi=_EMBEDDED_DETAIL * dpi)
            gc.collect()  # a matplotlib figure is all cycles, and holds its pictures

        yield add
        with _our_style():
            document.close()  # type: ignore[no-untyped-call]


class FrameRenderer:
    """Draws the frames of an animation. Text is slow, so what stays still is drawn only once."""

    _DPI = 64  # a power of two, so that the size in pixels is exact
    _STILL = (".heading", ".grid", ".axes", ".note")

    def __init__(self, canvas: Canvas) -> None:
        figure, self._axes = _blank_figure(canvas, self._DPI)
        self._agg: Any = FigureCanvasAgg(figure)
        self._still: list[Layer] = []

    def _draw(self, layers: list[Layer]) -> None:
        for artist in _add_layers(self._axes, layers, self._DPI):
            self._axes.draw_artist(artist)
            artist.remove()

    def shoot(self, page: Page) -> Image.Image:
        """Draw a page, and return it as one RGB frame."""
        still = [layer for (_, key), layer in page.layers.items() if key in self._STILL]
        moving = [layer for (_, key), layer in page.layers.items() if key not in self._STILL]
        with _our_style():
            if still != self._still:
                self._agg.draw()
                self._draw(still)
                self._still = still
                self._backdrop = self._agg.copy_from_bbox(self._axes.bbox)
            self._agg.restore_region(self._backdrop)
            self._draw(moving)
        return Image.fromarray(np.asarray(self._agg.buffer_rgba())).convert("RGB")
