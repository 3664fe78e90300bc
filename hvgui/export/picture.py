"""Drawing a page's shapes with matplotlib."""

import io
import logging
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from hvgui.base.arrays import Floats
from hvgui.figure.colour import Colour, hex_code
from hvgui.figure.fonts import FAMILY
from hvgui.figure.geometry import corners
from hvgui.figure.page import Page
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
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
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
            self._axes, interpolation="bilinear", origin="upper", extent=(left, right, bottom, top)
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


def build(page: Page, dpi: float) -> Figure:
    """A figure with one pixel to each unit of the page."""
    width, height = page.canvas.width, page.canvas.height
    figure = Figure((width / dpi, height / dpi), dpi, facecolor=hex_code(page.canvas.theme.paper))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    painter = Painter(axes, axes.transData, 72 / dpi)
    for depth, layer in enumerate(page.layers.values()):
        for shape in layer.shapes:
            for artist in painter.artists(shape):
                axes.add_artist(artist).set(zorder=depth, snap=False)
                if layer.clip:
                    left, top, right, bottom = layer.clip
                    artist.set_clip_box(
                        TransformedBbox(Bbox([[left, bottom], [right, top]]), axes.transData)
                    )
    return figure


def to_bytes(page: Page, file_format: str, dpi: float) -> bytes:
    # A fallback font with no bold face is no news to the user.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    out = io.BytesIO()
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # the user's own matplotlib style must not reach the page
        mpl.rcParams.update(_SETTINGS)
        warnings.filterwarnings("once", "Glyph .* missing")
        resolution = dpi if file_format == "png" else 1.5 * dpi  # of the pictures inside it
        build(page, dpi).savefig(
            out, format=file_format, dpi=resolution, metadata=_UNDATED.get(file_format)
        )
    if file_format == "svg":
        return out.getvalue().replace(b"*{", b"*{font-kerning: none; white-space: pre; ", 1)
    return out.getvalue()
