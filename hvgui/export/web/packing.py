"""Pages of shapes as compact data, which resources/web/painter.js paints."""

import base64
import hashlib
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.export.web.lettering import Lettering
from hvgui.export.web.pictures import webp_text
from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import BACKING_OPACITY, Dots, Fill, Picture, Shape, Stroke, Words
from hvgui.figure.style.colour import hex_code
from hvgui.figure.style.symbols import outline

_TENTHS = 10  # points are kept to a tenth of a page unit
_PICTURE_SIDE = 800


def _rounded(*numbers: float) -> list[float]:
    return [round(float(number), 2) for number in numbers]


def _moves(points: Floats) -> list[int]:
    """Return each point as the move from the one before, since small numbers deflate well."""
    whole = np.rint(_TENTHS * points).astype(np.int64)
    moves: list[int] = np.diff(whole, axis=0, prepend=0).ravel().tolist()
    return moves


def _stroke(shape: Stroke) -> dict[str, Any]:
    is_point = np.isfinite(shape.points).all(axis=1)
    follows_gap = np.r_[True, ~is_point][:-1]
    return {
        "kind": "stroke",
        "moves": _moves(shape.points[is_point]),
        "starts": np.flatnonzero(follows_gap[is_point]).tolist(),
        "colour": hex_code(shape.colour),
        "width": round(shape.width, 2),
        "dashes": _rounded(*shape.dashes),
    }


def _fill(shape: Fill) -> dict[str, Any]:
    polygons = [polygon[np.isfinite(polygon).all(axis=1)] for polygon in shape.polygons]
    return {
        "kind": "fill",
        "moves": _moves(np.vstack([np.empty((0, 2)), *polygons])),
        "starts": np.cumsum([0, *map(len, polygons)])[:-1].tolist(),
        "colour": hex_code(shape.colour),
        "opacity": round(shape.opacity, 3),
    }


def _dots(shape: Dots) -> dict[str, Any]:
    is_point = np.isfinite(shape.points).all(axis=1)
    looks: dict[tuple[Any, Any], int] = {}
    chosen = [
        looks.setdefault((shape.symbols[at], shape.fills[at]), len(looks))
        for at in np.flatnonzero(is_point).tolist()
    ]
    symbols = dict.fromkeys(symbol for symbol, _ in looks)
    return {
        "kind": "dots",
        "moves": _moves(shape.points[is_point]),
        "corners": {name: (shape.size * outline(name)).round(2).tolist() for name in symbols},
        "looks": [(symbol, hex_code(fill)) for symbol, fill in looks],
        "chosen": chosen,
        "edge": hex_code(shape.edge),
        "width": round(shape.edge_width, 2),
    }


def _words(shape: Words, lettering: Lettering) -> dict[str, Any]:
    spans = []
    for span in shape.spans:
        lettering.note(span.text, span.bold, span.italic)
        style = "italic " * span.italic + "bold " * span.bold
        place = _rounded(span.x, span.y, span.size)
        spans.append([span.text, *place, hex_code(span.colour), style, span.right_to_left])
    return {
        "kind": "words",
        "box": _rounded(*shape.box),
        "upright": shape.upright,
        "backing": shape.backing and [hex_code(shape.backing), BACKING_OPACITY],
        "spans": spans,
        "signs": [
            [lettering.sign(sign.outline), *_rounded(*sign[1:4]), hex_code(sign.colour)]
            for sign in shape.glyphs
        ],
    }


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class PartStore:
    """The layers, pictures and texts of one slide's frames. Each is kept once, and has a number.

    They are deflated as they come, a line of JSON each, so only their hashes take memory.
    """

    def __init__(self, lettering: Lettering) -> None:
        self.lettering = lettering
        self._numbers: dict[bytes, int] = {}
        self._deflater = zlib.compressobj()
        self._deflated = bytearray()
        self._pictures: dict[bytes, int] = {}
        self._latest: dict[tuple[float, Key], tuple[Layer, int]] = {}

    def add(self, part: object) -> int:
        line = _json(part).encode() + b"\n"
        digest = hashlib.sha256(line).digest()
        if digest not in self._numbers:
            self._numbers[digest] = len(self._numbers)
            self._deflated += self._deflater.compress(line)
        return self._numbers[digest]

    def size(self) -> int:
        """Return the bytes that the parts so far will take in the page."""
        self._deflated += self._deflater.flush(zlib.Z_SYNC_FLUSH)
        return len(self._deflated) * 4 // 3

    def finish(self, contents: object) -> str:
        """Return all the parts in base 64, followed by the contents, which refer to them."""
        self._deflated += self._deflater.compress(_json(contents).encode())
        self._deflated += self._deflater.flush()
        return base64.b64encode(self._deflated).decode()

    def add_page(self, page: Page) -> dict[str, Any]:
        layers = []
        for key, layer in page.layers.items():
            if not layer.shapes:
                continue
            place = page.canvas.width, key
            before, number = self._latest.get(place, (None, 0))
            if not (before and before.shapes is layer.shapes and before.clip == layer.clip):
                number = self._add_layer(layer.shapes, layer.clip)
                self._latest[place] = layer, number
            layers.append(number)
        return {"width": page.canvas.width, "height": page.canvas.height, "layers": layers}

    def _add_layer(self, shapes: Sequence[Shape], clip: Sequence[float] | None) -> int:
        return self.add({"clip": clip and _rounded(*clip), "shapes": [*map(self._shape, shapes)]})

    def _shape(self, shape: Shape) -> dict[str, Any]:
        match shape:
            case Stroke():
                return _stroke(shape)
            case Fill():
                return _fill(shape)
            case Dots():
                return _dots(shape)
            case Words():
                return _words(shape, self.lettering)
            case Picture():
                return self._picture(shape)

    def _picture(self, shape: Picture) -> dict[str, Any]:
        pixels = np.ascontiguousarray(shape.pixels)
        digest = hashlib.sha256(pixels.data).digest() + repr((pixels.shape, shape.sharp)).encode()
        if digest not in self._pictures:
            self._pictures[digest] = self.add(webp_text(pixels, _PICTURE_SIDE, sharp=shape.sharp))
        return {
            "kind": "picture",
            "part": self._pictures[digest],
            "box": _rounded(*shape.box),
            "angle": round(float(shape.angle), 2),
            "sharp": shape.sharp,
        }
