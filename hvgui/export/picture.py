"""Drawing a page's shapes with matplotlib."""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from hvgui.base.arrays import Floats
from hvgui.base.progress import Progress, Work
from hvgui.figure.colour import Colour, hex_code
from hvgui.figure.fonts import FAMILY
from hvgui.figure.frame import Canvas
from hvgui.figure.geometry import corners
from hvgui.figure.page import Layer, Page
from hvgui.figure.shapes import BACKING_OPACITY, Dots, Fill, Picture, Shape, Span, Stroke, Words
from hvgui.figure.symbols import outline

_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,  # real text, which can be searched and edited
    "svg.fonttype": "none",
    "svg.hashsalt": "hvgui",  # with no date either, the same figure gives the same bytes
    "lines.scale_dashes": False,
    "text.hinting": "no_hinting",
    "image.composite_image": False,
}
_EMBEDDED_DETAIL = 1.5  # of the pictures inside a PDF or SVG, against a PNG
_FALLBACKS = (
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
)


@cache
def _families() -> list[str]:
    """Our typeface, then whichever fonts here have the scripts that it lacks."""
    installed = set(fontManager.get_font_names())
    return [FAMILY, *(family for family in _FALLBACKS if family in installed), "sans-serif"]


def _closed(polygon: Floats) -> Path:
    return Path(np.vstack([polygon, polygon[:1]]), closed=True)


class Painter:
    """Makes artists from shapes, given the transform from page units to the figure."""

    def __init__(self, axes: Any, transform: Transform, points_per_unit: float) -> None:
        self._axes, self._transform, self._points = axes, transform, points_per_unit

    def artists(self, shape: Shape) -> Iterator[Artist]:
        match shape:
            case Stroke():
                yield self._line(shape)
            case Fill() if shape.polygons:
                yield self._patch(shape.polygons, shape.colour, shape.opacity)
            case Dots() if len(shape.points):
                yield self._markers(shape)
            case Picture():
                yield self._image(shape)
            case Words():
                if shape.backing:
                    yield self._patch((corners(shape.box),), shape.backing, BACKING_OPACITY)
                yield from (self._text(span, shape) for span in shape.spans)

    def _line(self, shape: Stroke) -> Artist:
        dashes = tuple(length * self._points for length in shape.dashes)
        return Line2D(
            shape.points[:, 0],
            shape.points[:, 1],
            color=hex_code(shape.colour),
            linewidth=shape.width * self._points,
            linestyle=(0, dashes) if dashes else "solid",
            solid_capstyle="round",
            transform=self._transform,
        )

    def _patch(self, polygons: tuple[Floats, ...], colour: Colour, opacity: float) -> Artist:
        path = Path.make_compound_path(*map(_closed, polygons))
        return PathPatch(
            path, facecolor=hex_code(colour), alpha=opacity, linewidth=0, transform=self._transform
        )

    def _markers(self, shape: Dots) -> Artist:
        paths = {symbol: _closed(outline(symbol) * [1, -1]) for symbol in set(shape.symbols)}
        return PathCollection(
            [paths[symbol] for symbol in shape.symbols],
            sizes=[(shape.size * self._points) ** 2],
            offsets=shape.points,
            offset_transform=self._transform,
            transform=Affine2D(),
            facecolors=np.array(shape.fills) / 255,
            edgecolors=hex_code(shape.edge),
            linewidths=shape.edge_width * self._points,
        )

    def _image(self, shape: Picture) -> Artist:
        left, top, right, bottom = shape.box
        image = AxesImage(
            self._axes,
            interpolation="nearest" if shape.sharp else "bilinear",
            origin="upper",
            extent=(left, right, bottom, top),
        )
        image.set_data(shape.pixels)
        image.set_transform(
            Affine2D().rotate_deg_around(*shape.box.centre, shape.angle) + self._transform
        )
        return image

    def _text(self, span: Span, words: Words) -> Artist:
        box = words.box
        x, y = (
            (box.left + span.y, box.bottom - span.x)
            if words.upright
            else (box.left + span.x, box.top + span.y)
        )
        font = FontProperties(
            family=_families(),
            style="oblique" if span.italic else "normal",
            weight="bold" if span.bold else "normal",
            size=span.size * self._points,
        )
        return Text(
            x,
            y,
            span.text,
            color=hex_code(span.colour),
            fontproperties=font,
            rotation=90 if words.upright else 0,
            rotation_mode="anchor",
            parse_math=False,
            fontfeatures=("-kern", "-liga"),  # as the page was measured
            transform=self._transform,
        )


def _blank(canvas: Canvas, dpi: float) -> tuple[Figure, Any]:
    """A figure with one pixel to each unit of the page, and axes in those units."""
    size = canvas.width / dpi, canvas.height / dpi
    figure = Figure(size, dpi, facecolor=hex_code(canvas.theme.paper))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, canvas.width), ylim=(canvas.height, 0))
    axes.set_axis_off()
    return figure, axes


def _add(axes: Any, layers: Iterable[Layer], dpi: float) -> list[Artist]:
    painter, added = Painter(axes, axes.transData, 72 / dpi), []
    for depth, layer in enumerate(layers):
        for artist in (artist for shape in layer.shapes for artist in painter.artists(shape)):
            added.append(axes.add_artist(artist))
            artist.set(zorder=depth, snap=False)
            if layer.clip:
                left, top, right, bottom = layer.clip
                artist.set_clip_box(
                    TransformedBbox(Bbox([[left, bottom], [right, top]]), axes.transData)
                )
    return added


def _built(page: Page, dpi: float) -> Figure:
    figure, axes = _blank(page.canvas, dpi)
    _add(axes, page.layers.values(), dpi)
    return figure


@contextmanager
def _our_style() -> Iterator[None]:
    # A fallback font with no bold face is no news to the user.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # the user's own matplotlib style must not reach the page
        mpl.rcParams.update(_SETTINGS)
        warnings.filterwarnings("once", "Glyph .* missing")
        yield


def _metadata(file_format: str, stamp: str) -> dict[str, Any]:
    by_format: dict[str, dict[str, Any]] = {
        "png": {"Comment": stamp},
        "pdf": {"Subject": stamp, "CreationDate": None},
        "svg": {"Description": stamp, "Date": None},
    }
    return by_format[file_format]


def to_bytes(page: Page, file_format: str, dpi: float, stamp: str = "") -> bytes:
    out, resolution = io.BytesIO(), dpi if file_format == "png" else _EMBEDDED_DETAIL * dpi
    with _our_style():
        _built(page, dpi).savefig(
            out, format=file_format, dpi=resolution, metadata=_metadata(file_format, stamp)
        )
    if file_format == "svg":
        return out.getvalue().replace(b"*{", b"*{font-kerning: none; white-space: pre; ", 1)
    return out.getvalue()


def to_handout(pages: Iterable[Page], count: int, dpi: float, stamp: str) -> Work[bytes]:
    """One PDF of all the pages."""
    out = io.BytesIO()
    with _our_style(), PdfPages(out, metadata=_metadata("pdf", stamp)) as document:
        for done, page in enumerate(pages):
            yield Progress("Drawing pages", done / count)
            document.savefig(_built(page, dpi), dpi=_EMBEDDED_DETAIL * dpi)
    return out.getvalue()


class Camera:
    """Draws the frames of an animation. Text is slow, so what stays still is drawn only once."""

    _DPI = 64  # a power of two, so that the size in pixels is exact
    _STILL = (".heading", ".grid", ".axes", ".note")

    def __init__(self, canvas: Canvas) -> None:
        figure, self._axes = _blank(canvas, self._DPI)
        self._film: Any = FigureCanvasAgg(figure)
        self._still: list[Layer] = []

    def _expose(self, layers: list[Layer]) -> None:
        for artist in _add(self._axes, layers, self._DPI):
            self._axes.draw_artist(artist)
            artist.remove()

    def shoot(self, page: Page) -> Image.Image:
        still = [layer for (_, key), layer in page.layers.items() if key in self._STILL]
        with _our_style():
            if still != self._still:
                self._film.draw()
                self._expose(still)
                self._still, self._backdrop = still, self._film.copy_from_bbox(self._axes.bbox)
            self._film.restore_region(self._backdrop)
            self._expose(
                [layer for (_, key), layer in page.layers.items() if key not in self._STILL]
            )
        return Image.fromarray(np.asarray(self._film.buffer_rgba())).convert("RGB")
