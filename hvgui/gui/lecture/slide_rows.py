"""Painting a row of the slide list: its section's name, its picture, its number and its title."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from hvgui.figure.style.theme import Role
from hvgui.gui.common.appearance import Appearance

PICTURE = QSize(112, 63)
_MARGIN = 5
_HEADING_EMS = 2.0
_BUTTONS_EMS = 2.2
_SELECTION_ALPHA = 40


@dataclass(frozen=True)
class SlideRow:
    title: str
    picture: QIcon | None = None
    heading: str = ""  # the name of the section that begins here
    remark: str = ""
    is_changed: bool = False


class SlideRowPainter(QStyledItemDelegate):
    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.rows: list[SlideRow] = []

    def heading_height(self, row: SlideRow) -> int:
        return round(_HEADING_EMS * self._appearance.em) if row.heading else 0

    @property
    def buttons_height(self) -> int:
        return round(_BUTTONS_EMS * self._appearance.em)

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        row = self.rows[index.row()] if index.row() < len(self.rows) else SlideRow("")
        height = max(PICTURE.height(), 5 * self._appearance.em) + 2 * _MARGIN
        buttons = self.buttons_height if row.is_changed else 0
        return QSize(PICTURE.width(), self.heading_height(row) + height + buttons)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        row = self.rows[index.row()]
        theme = self._appearance.theme
        body = option.rect.adjusted(0, self.heading_height(row), 0, 0)
        painter.save()
        if row.heading:
            self._paint_heading(painter, row, option.rect.adjusted(0, 0, 0, -body.height()))
        if option.state & QStyle.StateFlag.State_Selected:
            accent = theme.text(Role.EXACT)
            painter.fillRect(body, QColor(*accent, _SELECTION_ALPHA))
            painter.fillRect(body.x(), body.y(), 3, body.height(), QColor(*accent))
        body.adjust(_MARGIN + 1, _MARGIN, -_MARGIN, -_MARGIN)
        if row.is_changed:
            body.adjust(0, 0, 0, -self.buttons_height)
        frame = QRect(body.topLeft(), PICTURE)
        if row.picture:
            row.picture.paint(painter, frame)
        painter.setPen(QColor(*theme.border))
        painter.drawRect(frame.adjusted(0, 0, -1, -1))
        self._paint_words(painter, row, body.adjusted(PICTURE.width() + _MARGIN + 1, 0, 0, 0))
        painter.restore()

    def _paint_heading(self, painter: QPainter, row: SlideRow, rect: QRect) -> None:
        theme = self._appearance.theme
        plain = painter.font()
        bold = QFont(plain)
        bold.setBold(True)
        painter.fillRect(rect, QColor(*theme.chrome))
        painter.setFont(bold)
        painter.setPen(QColor(*theme.quiet))
        rect = rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        name = painter.fontMetrics().elidedText(
            row.heading, Qt.TextElideMode.ElideRight, rect.width()
        )
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, name)
        painter.setFont(plain)

    def _paint_words(self, painter: QPainter, row: SlideRow, rect: QRect) -> None:
        theme = self._appearance.theme
        metrics = painter.fontMetrics()
        line = metrics.lineSpacing()
        count = max(rect.height() // line - 1, 1)
        title = row.title[:200]
        room = QRect(rect.x(), rect.y(), rect.width(), count * line)
        wrap = Qt.TextFlag.TextWordWrap
        while len(title) > 2 and metrics.boundingRect(room, wrap, title).height() > room.height():
            title = title[:-2].rstrip() + "…"
        painter.setPen(QColor(*theme.ink))
        painter.drawText(room, wrap, title)
        painter.setPen(QColor(*(theme.text(Role.APPROXIMATE) if row.is_changed else theme.quiet)))
        painter.drawText(rect, Qt.AlignmentFlag.AlignBottom, row.remark)
