"""Painting each kind of shape with Qt."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QPainter,
    QPolygonF,
)

from hvgui.base.arrays import Floats
from hvgui.figure.shapes import (
    BACKING_OPACITY,
    Box,
    Dots,
    Fill,
    Picture,
    Shape,
    Stroke,
    Words,
)
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.symbols import outline
from hvgui.figure.style.theme import Symbol
from hvgui.gui.view.inks import brush, clear_image, pen
from hvgui.gui.view.lettering import draw_words
from hvgui.gui.view.segments import segments

_SMOOTH = QPainter.RenderHint.Antialiasing
_MANY = 100  # segments or dots, which are slower to draw than a picture of them
_OVERSHOOT = 4  # of letters, beyond their box


def rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


@lru_cache(maxsize=256)
def _clip(box: Box) -> QRect:
    return rectangle(box).toRect()


def _polygon(points: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


class Item:
    """One shape, ready to paint. Nothing is painted outside `rect`.

    After `keep_after` paints, it is drawn once more into a picture, which then stands in for it.
    """

    keep_after: float = math.inf

    def __init__(self, shape: Any, visible: Box) -> None:
        self.shape = shape
        self.visible = visible
        self._paints = 0
        self._kept_ratio = 0.0  # until there is a picture
        bounds = self.prepare()
        self.rect = rectangle(bounds).toAlignedRect() & _clip(visible) if bounds else QRect()

    def prepare(self) -> Box | None:
        """Returns its bounds, unless it is empty."""
        raise NotImplementedError

    def draw(self, painter: QPainter, ratio: float) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, ratio: float) -> None:
        if self.rect.isEmpty():  # it lies outside its plot
            return
        self._paints += 1
        painter.setClipRect(self.rect)
        if self._paints <= self.keep_after:
            self.draw(painter, ratio)
            return
        if self._kept_ratio != ratio:
            self._keep(ratio)
        painter.drawImage(self._corner, self._kept)

    def _keep(self, ratio: float) -> None:
        pixels = QRectF(
            QPointF(self.rect.topLeft()) * ratio, self.rect.size().toSizeF() * ratio
        ).toAlignedRect()
        self._corner = QPointF(pixels.topLeft()) / ratio
        self._kept = clear_image(pixels.size())
        self._kept.setDevicePixelRatio(ratio)
        self._kept_ratio = ratio
        with QPainter(self._kept) as painter:
            painter.translate(-self._corner)
            self.draw(painter, ratio)


class StrokeItem(Item):
    shape: Stroke

    def prepare(self) -> Box | None:
        ends, bounds = segments(self.shape, self.visible.grown(self.shape.width))
        # pyqtgraph's bridge from numpy to Qt, as in its own curves, without their per-frame upkeep.
        self._lines = pg.Qt.internals.PrimitiveArray(pg.QtCore.QLineF, 4)
        self._lines.resize(len(ends))
        self._lines.ndarray()[:] = ends
        self._address_and_count = self._lines.drawargs()
        self.keep_after = 1 if len(ends) > _MANY else math.inf
        return bounds.grown(self.shape.width + 1) if bounds else None

    def draw(self, painter: QPainter, ratio: float) -> None:
        painter.setRenderHint(_SMOOTH)
        painter.setPen(pen(self.shape.colour, self.shape.width))
        painter.drawLines(*self._address_and_count)


class FillItem(Item):
    shape: Fill

    def prepare(self) -> Box | None:
        self._polygons = [_polygon(points) for points in self.shape.polygons]
        bounds = QRectF()
        for polygon in self._polygons:
            bounds |= polygon.boundingRect()
        if bounds.isNull():
            return None
        return Box(bounds.left(), bounds.top(), bounds.right(), bounds.bottom()).grown(1)

    def draw(self, painter: QPainter, ratio: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush(self.shape.colour, self.shape.opacity))
        # The edge of a pale wash is not worth the time.
        painter.setRenderHint(_SMOOTH, self.shape.opacity > 0.5)
        for polygon in self._polygons:
            painter.drawPolygon(polygon)


@lru_cache(maxsize=2048)
def _stamp(
    symbol: Symbol, fill: Colour, size: float, edge: Colour, edge_width: float, ratio: float
) -> QImage:
    side = 2 * math.ceil(0.75 * size * ratio + edge_width * ratio)
    image = clear_image(QSize(side, side))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.setPen(pen(edge, edge_width * ratio))
        painter.setBrush(brush(fill))
        painter.drawPolygon(_polygon(outline(symbol) * size * ratio))
    image.setDevicePixelRatio(ratio)
    return image


class DotsItem(Item):
    """Each look of marker is drawn once, and then stamped."""

    shape: Dots

    def prepare(self) -> Box | None:
        shape = self.shape
        dots = zip(shape.points.tolist(), shape.symbols, shape.fills, strict=True)
        self._dots = [dot for dot in dots if not math.isnan(sum(dot[0]))]
        self.keep_after = 1 if len(self._dots) > _MANY else math.inf
        if not self._dots:
            return None
        x, y = zip(*(place for place, _, _ in self._dots), strict=True)
        return Box(min(x), min(y), max(x), max(y)).grown(shape.size + 1)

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


class WordsItem(Item):
    shape: Words
    keep_after = 1

    def prepare(self) -> Box | None:
        return self.shape.box.grown(_OVERSHOOT) if self.shape.spans or self.shape.glyphs else None

    def draw(self, painter: QPainter, ratio: float) -> None:
        if self.shape.backing:
            painter.setRenderHint(_SMOOTH, False)
            painter.fillRect(rectangle(self.shape.box), brush(self.shape.backing, BACKING_OPACITY))
        draw_words(painter, self.shape, ratio)


ITEM_TYPES: dict[type[Shape], type[Item]] = {
    Stroke: StrokeItem,
    Fill: FillItem,
    Dots: DotsItem,
    Picture: PictureItem,
    Words: WordsItem,
}
