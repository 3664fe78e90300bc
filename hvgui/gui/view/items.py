"""A graphics item for each kind of shape. Each is made once and then updated in place."""

import math
from functools import cache, lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from hvgui.base.arrays import Floats
from hvgui.figure.colour import Colour
from hvgui.figure.fonts import FAMILY
from hvgui.figure.shapes import BACKING_OPACITY, Box, Dots, Fill, Picture, Shape, Stroke, Words
from hvgui.figure.symbols import outline
from hvgui.figure.theme import Symbol
from hvgui.gui.view.segments import segments

_FONT_PIXELS = 64  # Qt's font sizes are whole numbers, so text is scaled from this one


def rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


def _bounds(points: Floats, margin: float) -> QRectF:
    if not len(points):
        return QRectF()
    return rectangle(
        Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()).grown(margin + 1)
    )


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
def _font(bold: bool, italic: bool) -> QFont:
    font = QFont(FAMILY)
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(bold)
    font.setItalic(italic)
    font.setKerning(False)  # as the page was measured
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class ShapeItem(QGraphicsItem):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._rect = QRectF()

    def set_shape(self, shape: Any, visible: Box) -> None:
        raise NotImplementedError

    def _cover(self, rect: QRectF) -> None:
        # Qt forgets where an item was if any paint, such as a progress bar's, comes before its own.
        if not self._rect.isEmpty():
            self.scene().update(self.sceneBoundingRect())
        self.prepareGeometryChange()
        self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect


class StrokeItem(ShapeItem):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        # pyqtgraph's bridge from numpy to Qt, as in its own curves, without their per-frame upkeep.
        self._lines = pg.Qt.internals.PrimitiveArray(pg.QtCore.QLineF, 4)

    def set_shape(self, shape: Stroke, visible: Box) -> None:
        ends = segments(shape, visible.grown(shape.width))
        self._lines.resize(len(ends) // 2)
        self._lines.ndarray()[:] = ends.reshape(-1, 4)
        self._pen = _pen(shape.colour, shape.width)
        self._cover(_bounds(ends, shape.width))

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(self._pen)
        painter.drawLines(*self._lines.drawargs())


class FillItem(ShapeItem):
    def set_shape(self, shape: Fill, visible: Box) -> None:
        self._polygons = [_polygon(points) for points in shape.polygons]
        self._brush = _brush(shape.colour, shape.opacity)
        self._smooth = shape.opacity > 0.5  # the edge of a pale wash is not worth the time
        self._cover(_bounds(np.concatenate([np.empty((0, 2)), *shape.polygons]), 0))

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._brush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._smooth)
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


class DotsItem(ShapeItem):
    """Each look of marker is drawn once, and then stamped."""

    def set_shape(self, shape: Dots, visible: Box) -> None:
        known = ~np.isnan(shape.points.sum(axis=1))
        self._shape = shape
        self._dots = list(
            compress(zip(shape.points.tolist(), shape.symbols, shape.fills, strict=True), known)
        )
        self._cover(_bounds(shape.points[known], shape.size))

    def paint(self, painter: QPainter, *_: Any) -> None:
        shape, ratio = self._shape, painter.device().devicePixelRatioF()
        for (x, y), symbol, fill in self._dots:
            stamp = _stamp(symbol, fill, shape.size, shape.edge, shape.edge_width, ratio)
            half = stamp.width() / ratio / 2
            painter.drawImage(QPointF(x - half, y - half), stamp)


class PictureItem(ShapeItem):
    def set_shape(self, shape: Picture, visible: Box) -> None:
        formats = QImage.Format
        # Clear pixels are all zero, so they count as premultiplied, which Qt blends fastest.
        layout = formats.Format_RGB32 if shape.opaque else formats.Format_ARGB32_Premultiplied
        rgba = formats.Format_RGBX8888 if shape.opaque else formats.Format_RGBA8888_Premultiplied
        self._image = pg.functions.ndarray_to_qimage(
            np.ascontiguousarray(shape.pixels), rgba
        ).convertToFormat(layout)
        self._smooth = not shape.sharp
        self._cover(rectangle(shape.box))
        self.setTransformOriginPoint(*shape.box.centre)
        self.setRotation(shape.angle)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(self._rect, self._image)


class WordsItem(ShapeItem):
    def set_shape(self, shape: Words, visible: Box) -> None:
        self._shape = shape
        self._cover(rectangle(shape.box.grown(3)))

    def paint(self, painter: QPainter, *_: Any) -> None:
        shape = self._shape
        if shape.backing:
            painter.fillRect(rectangle(shape.box), _brush(shape.backing, BACKING_OPACITY))
        painter.translate(shape.box.left, shape.box.bottom if shape.upright else shape.box.top)
        painter.rotate(-90 if shape.upright else 0)
        base = painter.transform()
        for span in shape.spans:
            scale = span.size / _FONT_PIXELS
            painter.setTransform(base)
            painter.scale(scale, scale)
            painter.setFont(_font(span.bold, span.italic))
            painter.setPen(_pen(span.colour, 1))
            painter.drawText(QPointF(span.x / scale, span.y / scale), span.text)


ITEM_TYPES: dict[type[Shape], type[ShapeItem]] = {
    Stroke: StrokeItem,
    Fill: FillItem,
    Dots: DotsItem,
    Picture: PictureItem,
    Words: WordsItem,
}
