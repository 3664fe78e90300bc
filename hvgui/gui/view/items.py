"""Painting each kind of shape with Qt."""

import math
from functools import cache, lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontDatabase,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from hvgui.base.arrays import Floats
from hvgui.figure.shapes import (
    BACKING_OPACITY,
    Box,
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
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.symbols import outline
from hvgui.figure.style.theme import Symbol
from hvgui.figure.text.fonts import FAMILY, SERIF_FAMILY, font_file
from hvgui.gui.view.segments import segments

_SMOOTH = QPainter.RenderHint.Antialiasing
_MANY = 100  # segments or dots, which are slower to draw than a picture of them
_FEW = 40
_OVERSHOOT = 4  # of letters, beyond their box
_FONT_PIXELS = 64  # Qt's font sizes are whole numbers, so text is scaled from this one


def rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


@lru_cache(maxsize=256)
def _clip(box: Box) -> QRect:
    return rectangle(box).toRect()


def _bounds(points: Floats, margin: float) -> Box | None:
    if not len(points):
        return None
    if len(points) < _FEW:  # numpy's calls would cost more than its loops save
        x, y = points.T.tolist()
        return Box(min(x), min(y), max(x), max(y)).grown(margin + 1)
    rows = np.ascontiguousarray(points.T)  # it is slow to reduce across short ones
    return Box(*rows.min(axis=1).tolist(), *rows.max(axis=1).tolist()).grown(margin + 1)


@lru_cache(maxsize=4096)
def _brush(colour: Colour, opacity: float = 1.0) -> QBrush:
    return QBrush(QColor(*colour, round(255 * opacity)))


@lru_cache(maxsize=256)
def _pen(colour: Colour, width: float) -> QPen:
    return QPen(_brush(colour), width, c=Qt.PenCapStyle.SquareCap, j=Qt.PenJoinStyle.RoundJoin)


def _polygon(points: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


@cache
def _font(bold: bool, italic: bool, serif: bool) -> QFont:
    if serif:  # only exports use it, so it is not loaded at launch
        QFontDatabase.addApplicationFont(str(font_file(bold, italic, serif)))
    font = QFont([SERIF_FAMILY, FAMILY] if serif else [FAMILY])
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(bold)
    font.setItalic(italic)
    font.setKerning(False)  # as the page was measured
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class Item:
    """One shape, ready to paint. Nothing is painted outside `rect`.

    After `keep_after` paints, it is drawn once more into a picture, which then stands in for it.
    """

    keep_after: float = math.inf

    def __init__(self, shape: Any, visible: Box) -> None:
        self.shape = shape
        self.visible = visible
        self._paints = 0
        self._kept = QImage()
        bounds = self.prepare()
        self.rect = rectangle(bounds).toAlignedRect() & _clip(visible) if bounds else QRect()

    def prepare(self) -> Box | None:
        """Returns its bounds, unless it is empty."""
        raise NotImplementedError

    def draw(self, painter: QPainter, ratio: float) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, ratio: float) -> None:
        self._paints += 1
        painter.setClipRect(self.rect)
        if self._paints <= self.keep_after:
            self.draw(painter, ratio)
            return
        if self._kept.isNull() or self._kept.devicePixelRatio() != ratio:
            self._keep(ratio)
        painter.drawImage(self._corner, self._kept)

    def _keep(self, ratio: float) -> None:
        pixels = QRectF(
            QPointF(self.rect.topLeft()) * ratio, self.rect.size().toSizeF() * ratio
        ).toAlignedRect()
        self._corner = QPointF(pixels.topLeft()) / ratio
        self._kept = QImage(pixels.size(), QImage.Format.Format_ARGB32_Premultiplied)
        self._kept.setDevicePixelRatio(ratio)
        self._kept.fill(0)
        with QPainter(self._kept) as painter:
            painter.translate(-self._corner)
            self.draw(painter, ratio)


class StrokeItem(Item):
    shape: Stroke

    def prepare(self) -> Box | None:
        ends = segments(self.shape, self.visible.grown(self.shape.width))
        # pyqtgraph's bridge from numpy to Qt, as in its own curves, without their per-frame upkeep.
        self._lines = pg.Qt.internals.PrimitiveArray(pg.QtCore.QLineF, 4)
        self._lines.resize(len(ends) // 2)
        self._lines.ndarray()[:] = ends.reshape(-1, 4)
        self.keep_after = 1 if len(ends) > 2 * _MANY else math.inf
        return _bounds(ends, self.shape.width)

    def draw(self, painter: QPainter, ratio: float) -> None:
        painter.setRenderHint(_SMOOTH)
        painter.setPen(_pen(self.shape.colour, self.shape.width))
        painter.drawLines(*self._lines.drawargs())


class FillItem(Item):
    shape: Fill

    def prepare(self) -> Box | None:
        self._polygons = [_polygon(points) for points in self.shape.polygons]
        return _bounds(np.concatenate([np.empty((0, 2)), *self.shape.polygons]), 0)

    def draw(self, painter: QPainter, ratio: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_brush(self.shape.colour, self.shape.opacity))
        # The edge of a pale wash is not worth the time.
        painter.setRenderHint(_SMOOTH, self.shape.opacity > 0.5)
        for polygon in self._polygons:
            painter.drawPolygon(polygon)


@lru_cache(maxsize=2048)
def _stamp(
    symbol: Symbol, fill: Colour, size: float, edge: Colour, edge_width: float, ratio: float
) -> QImage:
    side = 2 * math.ceil(0.75 * size * ratio + edge_width * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.setPen(_pen(edge, edge_width * ratio))
        painter.setBrush(_brush(fill))
        painter.drawPolygon(_polygon(outline(symbol) * size * ratio))
    image.setDevicePixelRatio(ratio)
    return image


class DotsItem(Item):
    """Each look of marker is drawn once, and then stamped."""

    shape: Dots

    def prepare(self) -> Box | None:
        shape = self.shape
        known = ~np.isnan(self.shape.points.sum(axis=1))
        self._dots = list(
            compress(zip(shape.points.tolist(), shape.symbols, shape.fills, strict=True), known)
        )
        self.keep_after = 1 if len(self._dots) > _MANY else math.inf
        return _bounds(shape.points[known], shape.size)

    def draw(self, painter: QPainter, ratio: float) -> None:
        shape = self.shape
        for (x, y), symbol, fill in self._dots:
            stamp = _stamp(symbol, fill, shape.size, shape.edge, shape.edge_width, ratio)
            half = stamp.width() / ratio / 2
            painter.drawImage(QPointF(x - half, y - half), stamp)


class PictureItem(Item):
    shape: Picture
    keep_after = 1

    def prepare(self) -> Box | None:
        shape = self.shape
        formats = QImage.Format
        # Clear pixels are all zero, so they count as premultiplied, which Qt blends fastest.
        layout = formats.Format_RGB32 if shape.opaque else formats.Format_ARGB32_Premultiplied
        rgba = formats.Format_RGBX8888 if shape.opaque else formats.Format_RGBA8888_Premultiplied
        if shape.translucent:
            rgba = formats.Format_RGBA8888
        self._image = pg.functions.ndarray_to_qimage(
            np.ascontiguousarray(shape.pixels), rgba
        ).convertToFormat(layout)
        return self.visible if shape.angle else shape.box

    def draw(self, painter: QPainter, ratio: float) -> None:
        box = Box(*(round(side * ratio) / ratio for side in self.shape.box))
        centre = QPointF(*box.centre)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not self.shape.sharp)
        painter.setRenderHint(_SMOOTH, False)
        painter.translate(centre)
        painter.rotate(self.shape.angle)
        painter.drawImage(rectangle(box).translated(-centre), self._image)
        painter.restore()


@lru_cache(maxsize=1024)
def _path(shape: Outline) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    steps: dict[str, Any] = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo}
    for letter, coordinates in shape.steps:
        steps[letter](*coordinates)
    return path


@lru_cache(maxsize=256)
def _lettering(
    spans: tuple[Span, ...],
    glyphs: tuple[Glyph, ...],
    width: int,
    height: int,
    upright: bool,
    ratio: float,
) -> QImage:
    """Words are drawn once, and stamped wherever they move. Upright ones start at the bottom."""
    size = (math.ceil((side + 2 * _OVERSHOOT) * ratio) for side in (width, height))
    image = QImage(QSize(*size), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(_SMOOTH)
        painter.translate(_OVERSHOOT, _OVERSHOOT + (height if upright else 0))
        painter.rotate(-90 if upright else 0)
        base = painter.transform()
        for span in spans:
            scale = span.size / _FONT_PIXELS
            painter.setTransform(base)
            painter.scale(scale, scale)
            painter.setFont(_font(span.bold, span.italic, span.serif))
            painter.setPen(_pen(span.colour, 1))
            left = span.x / scale
            if span.right_to_left:
                left -= painter.fontMetrics().horizontalAdvance(span.directed_text)
            painter.drawText(QPointF(left, span.y / scale), span.directed_text)
        for glyph in glyphs:
            painter.setTransform(QTransform(glyph.size, 0, 0, glyph.size, glyph.x, glyph.y) * base)
            painter.fillPath(_path(glyph.outline), _brush(glyph.colour))
    return image


class WordsItem(Item):
    shape: Words

    def prepare(self) -> Box | None:
        self._letters = QImage()
        return self.shape.box.grown(_OVERSHOOT) if self.shape.spans or self.shape.glyphs else None

    def draw(self, painter: QPainter, ratio: float) -> None:
        shape = self.shape
        box = self.shape.box
        if shape.backing:
            painter.fillRect(rectangle(box), _brush(shape.backing, BACKING_OPACITY))
        left, top = (round((each - _OVERSHOOT) * ratio) / ratio for each in box[:2])
        if self._letters.isNull() or self._letters.devicePixelRatio() != ratio:
            size = round(box.width), round(box.height)
            self._letters = _lettering(shape.spans, shape.glyphs, *size, shape.upright, ratio)
        painter.drawImage(QPointF(left, top), self._letters)


ITEM_TYPES: dict[type[Shape], type[Item]] = {
    Stroke: StrokeItem,
    Fill: FillItem,
    Dots: DotsItem,
    Picture: PictureItem,
    Words: WordsItem,
}
