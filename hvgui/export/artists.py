"""A matplotlib artist for each kind of shape."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from hvgui.base.arrays import Floats
from hvgui.figure.geometry import corners
from hvgui.figure.shapes import (
    BACKING_OPACITY,
    Dots,
    Fill,
    Glyph,
    Outline,
    Picture,
    Shape,
    Span,
    Stroke,
    Words,
)
from hvgui.figure.style.colour import Colour, hex_code
from hvgui.figure.style.symbols import outline
from hvgui.figure.text.fonts import FAMILY, SERIF_FAMILY

_FALLBACKS = (
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
)


@cache
def _families() -> list[str]:
    """Return our typeface, then whichever installed fonts have the scripts that it lacks."""
    installed = set(fontManager.get_font_names())
    return [FAMILY, *(family for family in _FALLBACKS if family in installed), "sans-serif"]


def missing_characters(text: str) -> str:
    """Return the characters of the text that none of the fonts we use can draw."""
    missing = list(dict.fromkeys(text))
    for family in _families():
        font = get_font(fontManager.findfont(FontProperties(family=[family])))
        missing = [char for char in missing if not font.get_char_index(ord(char))]
        if not missing:
            break
    return "".join(missing)


def _closed_path(polygon: Floats) -> Path:
    return Path(np.vstack([polygon, polygon[:1]]), closed=True)


@lru_cache(maxsize=1024)
def _outline_path(shape: Outline) -> Path:
    kinds = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3}
    codes = [kinds[letter] for letter, numbers in shape.steps for _ in numbers[::2]]
    points = [number for _, numbers in shape.steps for number in numbers]
    return Path(np.reshape(points, (-1, 2)), codes)


class ArtistFactory:
    """Makes artists from shapes, given the transform from page units to the figure."""

    def __init__(self, axes: Any, transform: Transform, points_per_unit: float) -> None:
        self._axes = axes
        self._transform = transform
        self._points_per_unit = points_per_unit

    def artists(self, shape: Shape) -> Iterator[Artist]:
        """Yield the artists that draw a shape, from back to front."""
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
                for colour, glyphs in groupby(shape.glyphs, lambda glyph: glyph.colour):
                    yield self._formula(list(glyphs), colour, shape)

    def _line(self, shape: Stroke) -> Artist:
        dashes = tuple(length * self._points_per_unit for length in shape.dashes)
        return Line2D(
            shape.points[:, 0],
            shape.points[:, 1],
            color=hex_code(shape.colour),
            linewidth=shape.width * self._points_per_unit,
            linestyle=(0, dashes) if dashes else "solid",
            solid_capstyle="round",
            transform=self._transform,
        )

    def _patch(self, polygons: tuple[Floats, ...], colour: Colour, opacity: float) -> Artist:
        path = Path.make_compound_path(*map(_closed_path, polygons))
        return PathPatch(
            path, facecolor=hex_code(colour), alpha=opacity, linewidth=0, transform=self._transform
        )

    def _markers(self, shape: Dots) -> Artist:
        paths = {symbol: _closed_path(outline(symbol) * [1, -1]) for symbol in set(shape.symbols)}
        return PathCollection(
            [paths[symbol] for symbol in shape.symbols],
            sizes=[(shape.size * self._points_per_unit) ** 2],
            offsets=shape.points,
            offset_transform=self._transform,
            transform=Affine2D(),
            facecolors=np.array(shape.fills) / 255,
            edgecolors=hex_code(shape.edge),
            linewidths=shape.edge_width * self._points_per_unit,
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
        rotation = Affine2D().rotate_deg_around(*shape.box.centre, shape.angle)
        image.set_transform(rotation + self._transform)
        return image

    def _formula(self, glyphs: list[Glyph], colour: Colour, words: Words) -> Artist:
        """Return glyphs as outlines, which look the same wherever the file is opened."""
        paths = (
            _outline_path(glyph.outline).transformed(
                Affine2D().scale(glyph.size).translate(glyph.x, glyph.y)
            )
            for glyph in glyphs
        )
        box = words.box
        if words.upright:
            placing = Affine2D().rotate_deg(-90).translate(box.left, box.bottom)
        else:
            placing = Affine2D().translate(box.left, box.top)
        return PathPatch(
            Path.make_compound_path(*paths),
            facecolor=hex_code(colour),
            linewidth=0,
            transform=placing + self._transform,
        )

    def _text(self, span: Span, words: Words) -> Artist:
        box = words.box
        if words.upright:
            x, y = box.left + span.y, box.bottom - span.x
        else:
            x, y = box.left + span.x, box.top + span.y
        font = FontProperties(
            family=[SERIF_FAMILY, *_families()] if span.serif else _families(),
            weight="bold" if span.bold else "normal",
            style="italic" if span.italic else "normal",
            size=span.size * self._points_per_unit,
        )
        return Text(
            x,
            y,
            span.directed_text,
            horizontalalignment="right" if span.right_to_left else "left",
            color=hex_code(span.colour),
            fontproperties=font,
            rotation=90 if words.upright else 0,
            rotation_mode="anchor",
            parse_math=False,
            fontfeatures=("-kern", "-liga"),  # as the page was measured
            transform=self._transform,
        )
