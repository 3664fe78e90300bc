"""A figure whose plots can be probed, zoomed and panned. Handles keep their own gestures."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QWheelEvent,
)

from hvgui.figure.description.view import can_zoom
from hvgui.figure.frame import Frame
from hvgui.figure.page import Page
from hvgui.figure.probe import probe
from hvgui.figure.shapes import Box
from hvgui.figure.style.theme import Role
from hvgui.gui.view.figure_view import ARROWS
from hvgui.gui.view.linked_view import LinkedView
from hvgui.gui.view.probe_painting import ProbeItem

_NOTCH = 120  # of the wheel, in Qt's units
_ZOOM_STEP = 1.25
_KEY_PAN = 0.1  # of the plot
_KEY_PROBE = 0.02
_WHEEL_REST_MS = 350
_LEAST_DRAG = 5  # pixels


@dataclass(frozen=True)
class PlotPlace:
    """A place in a plot, in data units."""

    plot: str
    x: float
    y: float


@dataclass
class _BackgroundDrag:
    """A drag that began on no handle. It pans or, as a rubber band, zooms."""

    plot: str
    frame: Frame  # as it was at the press
    start: QPointF
    is_band: bool
    end: QPointF | None = None  # once the pointer has really moved


class ExplorableView(LinkedView):
    """It asks for another view by its signals, and is then given the page of that view."""

    box_chosen = Signal(str, object, object, str)  # a plot, its frame, a box to show, "x" or "xy"
    enlarge_toggled = Signal(str)
    limits_requested = Signal(str, str)  # a plot, and the axis that was clicked
    menu_requested = Signal(str, object)  # a plot, and a place in the view
    home_requested = Signal()
    next_plot_requested = Signal()
    plot_pointed = Signal()
    left = Signal()  # by the pointer

    def __init__(self) -> None:
        super().__init__()
        self._pointed_plot = ""
        self.marker: PlotPlace | None = None  # left by a click
        self._hovered: PlotPlace | None = None
        self.probes: list[ProbeItem] = []
        self._background: _BackgroundDrag | None = None
        self._band = QRectF()
        self._wheel_frame: tuple[str, Frame] | None = None  # the picture may lag behind the wheel
        self._wheel_rest = QTimer(self, singleShot=True, interval=_WHEEL_REST_MS)
        self._wheel_rest.timeout.connect(self.let_go)

    @property
    def current_plot(self) -> str:
        """The plot that keys act on: the last one pointed at, or else the main one."""
        if self.page is None:
            return ""
        is_shown = self._pointed_plot in self.page.frames
        return self._pointed_plot if is_shown else self.page.figure.main_plot

    def point_at(self, plot: str) -> None:
        self._pointed_plot = plot
        self.plot_pointed.emit()

    def show_page(self, page: Page) -> bool:
        changed = super().show_page(page)
        self._show_probes()
        return changed

    def clear_page(self) -> None:
        super().clear_page()
        self._show_probes()

    def let_go(self) -> None:
        was_moving = self._wheel_frame is not None or self._is_panning
        self._wheel_rest.stop()
        self._wheel_frame = None
        self._background = None
        self._show_band(QRectF())
        if was_moving:
            self.held.emit(False)
        super().let_go()

    # Probes

    def set_marker(self, place: PlotPlace | None) -> None:
        self.marker = place
        self._show_probes()

    def _plot_at(self, place: QPointF) -> str:
        """Return the plot whose cell holds the place, if any."""
        frames = self.page.frames if self.page else {}
        return next((key for key in frames if frames[key].cell.contains(place.x(), place.y())), "")

    def _place_in_plot(self, place: QPointF) -> PlotPlace | None:
        key = self._plot_at(place)
        if not (key and self.page and can_zoom(self.page.figure.plot(key))):
            return None
        frame = self.page.frames[key]
        if not frame.box.contains(place.x(), place.y()):
            return None
        return PlotPlace(key, *frame.to_data(place.x(), place.y()))

    def _show_probes(self) -> None:
        old = self.probes
        self.probes = []
        for place in dict.fromkeys((self.marker, self._hovered)):
            if place and self.page and (frame := self.page.frames.get(place.plot)):
                found = probe(self.page.figure.plot(place.plot), frame, place.x, place.y)
                if frame.box.grown(1).contains(*found.centre):
                    self.probes.append(ProbeItem(found, frame.box, self.page.canvas))
        for item in (*old, *self.probes):
            self.update_overlay(item.region)

    def _set_hovered(self, place: PlotPlace | None) -> None:
        if place != self._hovered:
            self._hovered = place
            self.set_still(place is not None)
            self._show_probes()

    def _show_band(self, band: QRectF) -> None:
        if band != self._band:
            self.update_overlay((band | self._band).toAlignedRect().adjusted(-2, -2, 2, 2))
            self._band = band

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        for item in self.probes:
            item.paint(painter)
        if self.page and not self._band.isNull():
            colour = self.page.canvas.theme.stroke(Role.EXACT)
            painter.setPen(QPen(QColor(*colour), 1.5))
            painter.setBrush(QColor(*colour, 40))
            painter.drawRect(self._band)

    # The mouse

    @property
    def _is_panning(self) -> bool:
        drag = self._background
        return drag is not None and drag.end is not None and not drag.is_band

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._background:
            return
        if self._wheel_frame:
            self.let_go()
        place = event.position()
        key = self._plot_at(place)
        inside = self._place_in_plot(place)
        is_left = event.button() == Qt.MouseButton.LeftButton
        is_band = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._set_hovered(None)
        self.hover(place)
        if event.button() == Qt.MouseButton.RightButton and not self.is_on_deletable_point:
            if key and not self.is_dragging_handle:
                self.menu_requested.emit(key, place.toPoint())
            return
        if not (is_left and is_band and inside):
            super().mousePressEvent(event)
        if is_left and key and self.page and not self.is_dragging_handle:
            frame = self.page.frames[key]
            self._background = _BackgroundDrag(key, frame, place, is_band and inside is not None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._background:
            return
        place = event.position()
        key = self._plot_at(place)
        if key and self.page and place.y() < self.page.frames[key].box.top and not self.is_on_grip:
            self.enlarge_toggled.emit(key)
        else:
            super().mouseDoubleClickEvent(event)
            self._background = None  # its first click has been obeyed

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if self._background:
            self._drag_background(self._background, place)
            return
        super().mouseMoveEvent(event)
        if not self.is_dragging_handle:
            self._set_hovered(None if self.is_on_handle else self._place_in_plot(place))
            if key := self._plot_at(place):
                self.point_at(key)

    def _drag_background(self, drag: _BackgroundDrag, place: QPointF) -> None:
        box = drag.frame.box
        moved = place - drag.start
        if drag.end is None and moved.manhattanLength() < _LEAST_DRAG:
            return
        if drag.is_band:
            drag.end = place
            whole = QRectF(box.left, box.top, box.width, box.height)
            self._show_band(QRectF(drag.start, place).normalized() & whole)
        elif drag.frame.is_zoomed and box.contains(drag.start.x(), drag.start.y()):
            if drag.end is None:
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
                self.held.emit(True)
            drag.end = place
            self.box_chosen.emit(drag.plot, drag.frame, box.moved(-moved.x(), -moved.y()), "xy")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._background
        band = self._band
        place = event.position()
        super().mouseReleaseEvent(event)
        if drag is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if min(band.width(), band.height()) >= _LEAST_DRAG:
            box = Box(band.left(), band.top(), band.right(), band.bottom())
            self.box_chosen.emit(drag.plot, drag.frame, box, "xy")
        elif drag.end is None and (place - drag.start).manhattanLength() < _LEAST_DRAG:
            self._click(drag.plot, place)

    def _click(self, key: str, place: QPointF) -> None:
        """Leave or remove the marker. On an axis, ask for its limits."""
        if self.page is None or key not in self.page.frames:
            return
        plot = self.page.figure.plot(key)
        box = self.page.frames[key].box
        if inside := self._place_in_plot(place):
            if not plot.click_hint:
                is_on_marker = any(item.region.contains(place.toPoint()) for item in self.probes)
                self.set_marker(None if is_on_marker else inside)
        elif plot.axes and place.y() > box.bottom:
            self.limits_requested.emit(key, "x")
        elif plot.axes and place.x() < box.left and place.y() > box.top:
            self.limits_requested.emit(key, "y")

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hovered(None)
        super().leaveEvent(event)
        self.left.emit()

    # Zooming

    def _zoom(self, key: str, factor: float, centre: QPointF | None = None) -> None:
        """Zoom about a place. Over an axis only that one zooms. A quick run is one step of undo."""
        if not (key and self.page) or self.is_dragging_handle or self._background:
            return
        box = self.page.frames[key].box
        x, y = (centre.x(), centre.y()) if centre is not None else box.centre
        letters = "xy"
        if not self.page.figure.plot(key).equal:
            letters = ("x" if x >= box.left else "") + ("y" if y <= box.bottom else "") or "xy"
        zoomed = Box(
            x + (box.left - x) / factor,
            y + (box.top - y) / factor,
            x + (box.right - x) / factor,
            y + (box.bottom - y) / factor,
        )
        self._move(key, zoomed, letters)

    def _move(self, key: str, box: Box, letters: str) -> None:
        assert self.page is not None
        if self._wheel_frame is None:
            self.held.emit(True)
        if self._wheel_frame is None or self._wheel_frame[0] != key:
            self._wheel_frame = key, self.page.frames[key]
        self._wheel_rest.start()
        self._set_hovered(None)
        self.box_chosen.emit(key, self._wheel_frame[1], box, letters)

    def expect_frame(self, key: str, frame: Frame) -> None:
        """Note the limits that were taken, so that the wheel's next notch goes on from them."""
        if self._wheel_frame:
            self._wheel_frame = key, frame

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.angleDelta().y():
            factor = _ZOOM_STEP ** (event.angleDelta().y() / _NOTCH)
            self._zoom(self._plot_at(event.position()), factor, event.position())
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self._zoom(self._plot_at(event.position()), math.exp(event.value()), event.position())
            return True
        return super().event(event)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.explore_by_key(event):
            super().keyPressEvent(event)

    def explore_by_key(self, event: QKeyEvent) -> bool:
        """Obey a key that explores the current plot, and return whether it was one."""
        plot = self.current_plot
        if self.page is None or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        key = Qt.Key(event.key())
        frame = self.page.frames[plot]
        box = frame.box
        across, down = ARROWS.get(key, (0, 0))
        # Plain arrows are left alone, because some clickers send them.
        has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            factor = 1 / _ZOOM_STEP if key == Qt.Key.Key_Minus else _ZOOM_STEP
            self._zoom(plot, factor, self._marker_position(plot))
        elif key in ARROWS and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            moved = box.moved(_KEY_PAN * across * box.width, _KEY_PAN * down * box.height)
            self._move(plot, moved, "x" if across else "y")
        elif key in ARROWS and has_shift and not self.is_on_grip:
            place = self._marker_position(plot) or QPointF(*box.centre)
            place += QPointF(across * box.width, down * box.height) * _KEY_PROBE
            self.set_marker(PlotPlace(plot, *frame.to_data(place.x(), place.y())))
        elif key == Qt.Key.Key_V:
            middle = PlotPlace(plot, *frame.to_data(*box.centre))
            self.set_marker(None if self.marker else middle)
        elif key == Qt.Key.Key_E:
            self.light_next_term()
        elif key == Qt.Key.Key_N:
            self.next_plot_requested.emit()
        elif key == Qt.Key.Key_Z:
            self.enlarge_toggled.emit(plot)
        elif key in (Qt.Key.Key_M, Qt.Key.Key_Menu):
            self.menu_requested.emit(plot, QPointF(*box.centre).toPoint())
        elif key == Qt.Key.Key_Home:
            self.home_requested.emit()
        else:
            return False
        return True

    def _marker_position(self, plot: str) -> QPointF | None:
        if self.page is None or self.marker is None or self.marker.plot != plot:
            return None
        frame = self.page.frames[plot]
        x, y = frame.to_page(self.marker.x, self.marker.y)[0].tolist()
        return QPointF(x, y) if frame.box.grown(1).contains(x, y) else None
