"""The live figure: its handles follow the mouse and the keyboard."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from hvgui.figure.layout.grips import Grip, grip_at
from hvgui.figure.page import Page
from hvgui.figure.style.theme import Role
from hvgui.figure.text.markup import to_plain
from hvgui.gui.view.page_view import PageView
from hvgui.model import Gesture

_EXPLORING_HINT = "Ctrl+wheel zooms, and Shift+drag zooms to a box. Right-click for more."
_REACH = 0.95
_HALO = 1.1  # ems
_KEY_STEP = 0.02  # of the plot; five times that with Shift
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_CURSORS = {
    "x": Qt.CursorShape.SizeHorCursor,
    "y": Qt.CursorShape.SizeVerCursor,
    "xy": Qt.CursorShape.OpenHandCursor,
}


@dataclass(frozen=True)
class _GripPoint:
    """One draggable point."""

    grip: Grip
    element: int

    @property
    def place(self) -> QPointF:
        return QPointF(*self.grip.points[self.element].tolist())

    def drag_to(self, place: QPointF) -> Gesture:
        grip = self.grip
        position = self.grip.position(place.x(), place.y())
        return Gesture(
            "drag",
            grip.plot,
            mark=grip.key,
            element=self.element,
            position=position,
            sets=grip.sets,
        )


class FigureView(PageView):
    """A page whose handles can be dragged. Tab walks them, and the arrow keys move one."""

    gestured = Signal(object)
    held = Signal(bool)
    hinted = Signal(str)
    resized = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._target: _GripPoint | None = None
        self._grab_offset: QPointF | None = None
        self._press: QPointF | None = None  # until the pointer has really moved
        self._halo = QRectF()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Figure")
        self.setMinimumSize(200, 130)

    @property
    def is_on_grip(self) -> bool:
        return self._target is not None

    @property
    def is_on_handle(self) -> bool:
        """Whether a drag here would move something. A point of data is worth a probe even so."""
        return self._target is not None and not self._target.grip.deletable

    @property
    def is_on_deletable_point(self) -> bool:
        return self._target is not None and self._target.grip.deletable

    @property
    def is_dragging_handle(self) -> bool:
        return self._grab_offset is not None

    def show_page(self, page: Page) -> bool:
        changed = super().show_page(page)
        self.setAccessibleDescription(to_plain(page.figure.headline))
        if old := self._target:
            same = (
                grip
                for grip in page.grips
                if (grip.plot, grip.key) == (old.grip.plot, old.grip.key)
            )
            grip = next((grip for grip in same if old.element < len(grip.points)), None)
            self._aim(_GripPoint(grip, old.element) if grip else None)
        return changed

    def clear_page(self) -> None:
        self._aim(None)
        super().clear_page()

    def _aim(self, target: _GripPoint | None) -> None:
        self._target = target
        before = self._halo
        self._halo = QRectF()
        if target and target.grip.visible and self.page:
            reach = QPointF(1, 1) * _HALO * self.page.canvas.em
            self._halo = QRectF(target.place - reach, target.place + reach)
        if self._halo != before:
            self.update_overlay((before | self._halo).toAlignedRect())

    def paint_over(self, painter: QPainter) -> None:
        if self.page and not self._halo.isEmpty():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(*self.page.canvas.theme.stroke(Role.EXACT), 56))
            painter.drawEllipse(self._halo)

    def _clickable_plot(self, place: QPointF) -> tuple[str, str] | None:
        """Return the key and hint of the plot here, if it takes clicks."""
        for plot in self.page.figure.plots if self.page else ():
            if (
                plot.click_hint
                and self.page
                and self.page.frames[plot.key].box.contains(place.x(), place.y())
            ):
                return plot.key, plot.click_hint
        return None

    def hover(self, place: QPointF) -> None:
        found = self.page and grip_at(
            self.page.grips, place.x(), place.y(), reach=_REACH * self.page.canvas.em
        )
        self._aim(_GripPoint(*found) if found else None)
        plot = self._clickable_plot(place)
        plain = Qt.CursorShape.CrossCursor if plot else Qt.CursorShape.ArrowCursor
        self.setCursor(_CURSORS[found[0].along] if found else plain)
        if found:
            self.hinted.emit(found[0].hint)
        else:
            self.hinted.emit(plot[1] if plot else _EXPLORING_HINT)

    def _delete(self) -> None:
        if (target := self._target) and target.grip.deletable:
            self._aim(None)
            self.gestured.emit(
                Gesture("delete", target.grip.plot, mark=target.grip.key, element=target.element)
            )

    def _still(self, place: QPointF) -> bool:
        return self._press is not None and (place - self._press).manhattanLength() < 5

    def _tap(self) -> None:
        if (target := self._target) and target.grip.tappable:
            self.gestured.emit(
                Gesture("tap", target.grip.plot, mark=target.grip.key, element=target.element)
            )

    def let_go(self) -> None:
        if self._grab_offset is not None:
            self._grab_offset = self._press = None
            self.held.emit(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_dragging_handle:
            return
        self.hover(event.position())
        if event.button() == Qt.MouseButton.RightButton:
            self._delete()
        elif event.button() == Qt.MouseButton.LeftButton and self._target:
            self._grab_offset = self._target.place - event.position()
            self.held.emit(True)
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._press = None  # a double click adds one point, not two

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab_offset is None:
            self.hover(event.position())
        elif self._target and not (self._target.grip.tappable and self._still(event.position())):
            self._press = None
            self.gestured.emit(self._target.drag_to(event.position() + self._grab_offset))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        place = event.position()
        on_point = self._grab_offset is not None
        plot = self._clickable_plot(place)
        clicked = self._still(place)
        self.let_go()
        self._press = None
        if clicked and on_point:
            self._tap()
        elif clicked and plot and self.page:
            position = self.page.frames[plot[0]].to_data(place.x(), place.y())
            self.gestured.emit(Gesture("click", plot[0], position=position))

    def leaveEvent(self, event: QEvent) -> None:
        if self._grab_offset is None:
            self._aim(None)
            self.hinted.emit("")

    def _tab(self, forward: bool) -> bool:
        """Go to the next handle. Returns False past the last."""
        grips = [grip for grip in self.page.grips if len(grip.points)] if self.page else []
        order = grips if forward else grips[::-1]
        later = order[order.index(self._target.grip) + 1 :] if self._target else order
        self._aim(_GripPoint(later[0], 0) if later else None)
        self.hinted.emit(f"{later[0].hint}, or use the arrow keys" if later else "")
        return bool(later)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return (self.hasFocus() and self._tab(forward)) or QWidget.focusNextPrevChild(self, forward)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._aim(None)
            self._tab(event.reason() == Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        target = self._target
        key = Qt.Key(event.key())
        if target and key in ARROWS:
            box = target.grip.frame.box
            (across, down) = ARROWS[key]
            step = _KEY_STEP * (5 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            self.gestured.emit(
                target.drag_to(target.place + QPointF(across * box.width, down * box.height) * step)
            )
        elif target and event.text() in ("[", "]"):
            element = (target.element + (1 if event.text() == "]" else -1)) % len(
                target.grip.points
            )
            self._aim(_GripPoint(target.grip, element))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._delete()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and target:
            self._tap()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()
