"""The pointer, the spotlight and the pen. They belong to the moment, and are never saved."""

from enum import Enum, auto

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

# Lengths are shares of the slide's width, so the same ink fits any display.
_PEN_WIDTH = 0.0035
_POINTER_RADIUS = 0.016
_SPOTLIGHT_RADIUS = 0.11
_RED = QColor(230, 30, 40)
_DUSK = QColor(0, 0, 0, 150)
_EVERYWHERE = QRectF(0, 0, 1, 10)


class Tool(Enum):
    POINTER = auto()
    SPOTLIGHT = auto()
    PEN = auto()


def _around(place: QPointF, radius: float) -> QRectF:
    return QRectF(place, place).adjusted(-radius, -radius, radius, radius)


class Ink(QObject):
    """The tool in hand, where it points, and what has been drawn on the slide."""

    changed = Signal(QRectF)
    tool_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool: Tool | None = None
        self.place: QPointF | None = None
        self.strokes: list[list[QPointF]] = []

    def toggle(self, tool: Tool | None) -> None:
        """Take up a tool, or put it down if it is in hand."""
        self.tool = None if tool is self.tool else tool
        self.changed.emit(_EVERYWHERE)
        self.tool_changed.emit()

    def point_at(self, place: QPointF | None) -> None:
        before = self.place
        self.place = place
        if self.tool is Tool.SPOTLIGHT and (before is None) != (place is None):
            self.changed.emit(_EVERYWHERE)
        elif self.tool in (Tool.POINTER, Tool.SPOTLIGHT):
            radius = _POINTER_RADIUS if self.tool is Tool.POINTER else _SPOTLIGHT_RADIUS
            for each in (before, place):
                if each is not None:
                    self.changed.emit(_around(each, radius))

    def show_strokes(self, strokes: list[list[QPointF]]) -> None:
        """Show another slide's strokes. New ones are added to that same list."""
        if self.strokes or strokes:
            self.changed.emit(_EVERYWHERE)
        self.strokes = strokes

    def begin_stroke(self, place: QPointF) -> None:
        self.strokes.append([place])
        self.extend_stroke(place + QPointF(_PEN_WIDTH / 100, 0))  # so that a click leaves a dot

    def extend_stroke(self, place: QPointF) -> None:
        if self.strokes:
            last = self.strokes[-1][-1]
            self.strokes[-1].append(place)
            self.changed.emit(_around(last, _PEN_WIDTH) | _around(place, _PEN_WIDTH))

    def erase(self) -> None:
        self.strokes.clear()
        self.changed.emit(_EVERYWHERE)


class InkLayer(QWidget):
    """A clear sheet over a slide, which shows the ink."""

    def __init__(self, ink: Ink, parent: QWidget) -> None:
        super().__init__(parent)
        self._ink = ink
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        ink.changed.connect(self._update_share)

    def _update_share(self, share: QRectF) -> None:
        rect = QRectF(share.topLeft() * self.width(), share.size() * self.width())
        self.update(rect.toAlignedRect().adjusted(-2, -2, 2, 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = self._ink
        if not (ink.strokes or ink.tool):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width(), self.width())
            rounded = {"c": Qt.PenCapStyle.RoundCap, "j": Qt.PenJoinStyle.RoundJoin}
            painter.setPen(QPen(_RED, _PEN_WIDTH, **rounded))  # type: ignore[call-overload]
            for stroke in ink.strokes:
                painter.drawPolyline(QPolygonF(stroke))
            if ink.place is not None and ink.tool is Tool.POINTER:
                self._paint_pointer(painter, ink.place)
            elif ink.place is not None and ink.tool is Tool.SPOTLIGHT:
                outside = QPainterPath()
                outside.addRect(QRectF(0, 0, 1, self.height() / self.width()))
                outside.addEllipse(_around(ink.place, _SPOTLIGHT_RADIUS))
                painter.fillPath(outside, _DUSK)

    @staticmethod
    def _paint_pointer(painter: QPainter, place: QPointF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for share, alpha in ((1.0, 60), (0.45, 255)):
            painter.setBrush(QColor(_RED.red(), _RED.green(), _RED.blue(), alpha))
            painter.drawEllipse(_around(place, share * _POINTER_RADIUS))
