"""A widget that shows a page, and repaints only what has changed."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsItem,
    QGraphicsRectItem,
    QGraphicsScene,
    QGraphicsView,
    QWidget,
)

from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import Box, Shape
from hvgui.gui.view.items import ITEM_TYPES, ShapeItem, rectangle

pg.setConfigOptions(exitCleanup=False)  # it walks every object in the process at exit


class _LayerItem(QGraphicsRectItem):
    """Holds the items of one layer, and clips them."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._layer = Layer(())
        self._items: list[tuple[Shape, ShapeItem]] = []

    def set_layer(self, layer: Layer, page_box: Box) -> bool:
        """Returns whether anything changed."""
        old, self._layer = self._layer, layer
        if layer.clip == old.clip and list(layer.shapes) == list(old.shapes):
            return False
        if layer.clip != old.clip:
            self.setRect(QRectF(rectangle(layer.clip).toRect()) if layer.clip else QRectF())
            self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, bool(layer.clip))
        if [type(shape) for shape in layer.shapes] != [type(shape) for shape, _ in self._items]:
            self.clear()
            items = [ITEM_TYPES[type(shape)](self) for shape in layer.shapes]
            stale = [True] * len(items)
        else:
            items = [item for _, item in self._items]
            stale = [
                shape != before
                for shape, (before, _) in zip(layer.shapes, self._items, strict=True)
            ]
        self._items = list(zip(layer.shapes, items, strict=True))
        for (shape, item), outdated in zip(self._items, stale, strict=True):
            if outdated:
                item.set_shape(shape, layer.clip or page_box)
        return True

    def clear(self) -> None:
        for _, item in self._items:
            self.scene().removeItem(item)
        self._items = []


class PageView(QGraphicsView):
    painted = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.page: Page | None = None
        self._layers: dict[Key, _LayerItem] = {}
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setSceneRect(0, 0, 1, 1)  # smaller than the widget, so nothing can ever scroll
        self.setInteractive(False)
        self.setAcceptDrops(False)

    def show_page(self, page: Page) -> bool:
        """Returns whether a paint will follow."""
        before, self.page, canvas = self.page, page, page.canvas
        changed = before is None or list(before.layers) != list(page.layers)
        if before is None or before.canvas.theme != canvas.theme:
            self.setBackgroundBrush(QColor(*canvas.theme.paper))
        if changed:
            self._restack(page)
        for key, layer in page.layers.items():
            changed |= self._layers[key].set_layer(layer, Box(0, 0, canvas.width, canvas.height))
        return changed

    def _restack(self, page: Page) -> None:
        for key in self._layers.keys() - page.layers.keys():
            self._layers[key].clear()
            self.scene().removeItem(self._layers.pop(key))
        for depth, key in enumerate(page.layers):
            if key not in self._layers:
                self._layers[key] = _LayerItem()
                self.scene().addItem(self._layers[key])
            self._layers[key].setZValue(depth)

    def sizeHint(self) -> QSize:
        return QSize(640, 420)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def to_pixmap(page: Page) -> QPixmap:
    view = PageView()
    view.setFixedSize(round(page.canvas.width), round(page.canvas.height))
    view.show_page(page)
    view.deleteLater()
    return view.grab()
