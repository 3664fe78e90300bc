"""A widget that shows a page, and repaints only what has changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QPainter,
    QPaintEvent,
    QPixmap,
    QRegion,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QFrame, QWidget

from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import Box
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.theme import LIGHT
from hvgui.gui.view.items import ITEM_TYPES, Item

pg.setConfigOptions(exitCleanup=False)  # it walks every object in the process at exit


def _items(layer: Layer, old: list[Item], page_box: Box) -> list[Item]:
    """Return an item for each shape. An old item is kept if its shape is unchanged."""
    visible = layer.clip or page_box
    items = []
    for at, shape in enumerate(layer.shapes):
        item = old[at] if at < len(old) else None
        if item and item.visible == visible and (item.shape is shape or item.shape == shape):
            items.append(item)
        else:
            items.append(ITEM_TYPES[type(shape)](shape, visible))
    return items


def _chequerboard() -> QBrush:
    """Return the pattern that stands for no background."""
    tile = QPixmap(16, 16)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        for corner in (0, 8):
            painter.fillRect(corner, corner, 8, 8, QColor(128, 128, 128, 48))
    return QBrush(tile)


@dataclass(frozen=True)
class PaintedPage:
    """A page that was painted ahead of its turn, at a magnification, so that it shows at once."""

    page: Page
    magnification: float
    layers: dict[Key, list[Item]]
    pixels: QPixmap


class PageView(QWidget):
    """A page is sharp at any `magnification`, because it is painted and not stretched."""

    painted = Signal()
    page_shown = Signal(object)
    overlay_changed = Signal(object)  # a region, in the page's units

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.page: Page | None = None
        self.magnification = 1.0
        self.painted_ahead: Sequence[PaintedPage] = ()
        self._paper = LIGHT.paper
        self._layers: dict[Key, list[Item]] = {}
        self._is_still = False
        self._kept: QPixmap | None = None  # the page as painted, while it is still
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_paper(self, paper: Colour) -> None:
        if paper != self._paper:
            self._paper = paper
            self.update()

    def set_magnification(self, magnification: float) -> None:
        if magnification != self.magnification:
            self.magnification = magnification
            self.set_still(False)
            self.update()

    def update_part(self, part: QRect | QRegion) -> None:
        """Repaint a part of the page, given in the page's own units."""
        if self.magnification == 1:
            self.update(part)
            return
        scaling = QTransform.fromScale(self.magnification, self.magnification)
        self.update(scaling.mapRect(QRegion(part).boundingRect()).adjusted(-1, -1, 1, 1))

    def update_overlay(self, part: QRect | QRegion) -> None:
        """Repaint a part in which something that lies over the page has changed."""
        self.update_part(part)
        self.overlay_changed.emit(part)

    def clear_page(self) -> None:
        self.page = None
        self._layers = {}
        self.set_still(False)
        self.update()
        self.page_shown.emit(None)

    def show_page(self, page: Page) -> bool:
        """Show the page, and return whether a paint will follow."""
        self.page = page
        self.set_still(False)
        self.set_paper(page.canvas.theme.paper)
        will_paint = self._take_painted(page) or self._make_items(page)
        self.page_shown.emit(page)
        return will_paint

    def _take_painted(self, page: Page) -> bool:
        for painted in self.painted_ahead:
            if painted.page is page and painted.magnification == self.magnification:
                self._layers = painted.layers
                self._is_still = True
                self._kept = painted.pixels
                self.update()
                return True
        return False

    def _make_items(self, page: Page) -> bool:
        old = self._layers
        page_box = Box(0, 0, page.canvas.width, page.canvas.height)
        self._layers = new = {
            key: _items(layer, old.get(key, []), page_box) for key, layer in page.layers.items()
        }
        # One rectangle for each plot: Qt is slow to clip to a region of many.
        stale = defaultdict[str | Key, QRect](QRect)
        restacked = [key for key in old if key in new] != [key for key in new if key in old]
        for key in old.keys() | new.keys():
            before = old.get(key, [])
            after = new.get(key, [])
            if restacked or before != after:
                for item in {*before, *after} if restacked else set(before) ^ set(after):
                    stale[key[0] or key] |= item.rect
        for rect in stale.values():
            self.update_part(rect)
        return any(not rect.isEmpty() for rect in stale.values())

    def sizeHint(self) -> QSize:
        return QSize(640, 420)

    def paint_over(self, painter: QPainter) -> None:
        """Paint whatever a subclass adds to the page."""

    def set_still(self, is_still: bool) -> None:
        """Say that for now only what lies over the page will move, so its pixels can be kept."""
        self._is_still = is_still
        if not is_still:
            self._kept = None

    def _paint_page(self, painter: QPainter, region: QRegion) -> None:
        ratio = self.devicePixelRatioF() * self.magnification
        painter.fillRect(region.boundingRect(), QColor(*self._paper))
        if self.page and self.page.canvas.transparent:
            painter.fillRect(region.boundingRect(), _chequerboard())
        if self.magnification != 1:
            painter.scale(self.magnification, self.magnification)
            shrinking = QTransform.fromScale(1 / self.magnification, 1 / self.magnification)
            region = QRegion(shrinking.mapRect(region.boundingRect()).adjusted(-1, -1, 1, 1))
        for items in self._layers.values():
            for item in items:
                if region.intersects(item.rect):
                    item.paint(painter, ratio)
        painter.setClipping(False)

    def paint_layers(self, painter: QPainter, keys: list[Key]) -> None:
        """Paint some of the page's layers again, over what is there."""
        ratio = painter.deviceTransform().m11()  # the painter may be a mirror's
        for key in keys:
            for item in self._layers[key]:
                item.paint(painter, ratio)
        painter.setClipping(False)

    def _kept_page(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._kept is None or self._kept.size() != self.size() * ratio:
            self._kept = QPixmap(self.size() * ratio)
            self._kept.setDevicePixelRatio(ratio)
            with QPainter(self._kept) as painter:
                self._paint_page(painter, QRegion(self.rect()))
        return self._kept

    def paint_ahead(self, page: Page, size: QSize, magnification: float) -> PaintedPage:
        """Return the page as a view of that size would paint it, on this view's display."""
        view = PageView(self)
        view.resize(size)
        view.set_magnification(magnification)
        view.show_page(page)
        view.deleteLater()
        return PaintedPage(page, magnification, view._layers, view._kept_page())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._is_still:
                painter.drawPixmap(0, 0, self._kept_page())
                painter.scale(self.magnification, self.magnification)
            else:
                self._paint_page(painter, event.region())
            self.paint_over(painter)
        self.painted.emit()


class FittedView(QWidget):
    """Shows a page of any size as large as fits, within a thin frame."""

    def __init__(self) -> None:
        super().__init__()
        self._frame = QFrame(self)
        self._frame.setObjectName("mount")
        self.view = PageView(self)
        self.show_page(None)

    def show_page(self, page: Page | None) -> None:
        if page:
            self.view.show_page(page)
            self._fit()
        for widget in (self._frame, self.view):
            widget.setVisible(page is not None)

    def _fit(self) -> None:
        if page := self.view.page:
            size = QSize(round(page.canvas.width), round(page.canvas.height))
            rect = centred_within(self.rect().adjusted(1, 1, -1, -1), size)
            self.view.setGeometry(rect)
            self.view.set_magnification(max(rect.width(), 1) / size.width())
            self._frame.setGeometry(rect.adjusted(-1, -1, 1, 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()


def centred_within(room: QRect, shape: QSize) -> QRect:
    """Return the largest rectangle of that shape in the middle of the room."""
    size = shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    spare = (room.size() - size) / 2
    return QRect(room.x() + spare.width(), room.y() + spare.height(), size.width(), size.height())


def to_pixmap(page: Page) -> QPixmap:
    view = PageView()
    view.setFixedSize(round(page.canvas.width), round(page.canvas.height))
    view.show_page(page)
    view.deleteLater()
    return view.grab()
