"""The gallery: a picture and a sentence for each panel, with a search that finds presets too."""

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFont, QHideEvent, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from hvgui.gui.common.widgets import plain_label
from hvgui.gui.services import Services
from hvgui.gui.view.thumbnails import Thumbnails
from hvgui.panels.finding import Card, find_cards
from hvgui.scene import Scene

Index = QModelIndex | QPersistentModelIndex

_DRAWN_SIZE = QSize(560, 340)
_LEAST_CARD_EMS = 20
_TEXT_LINES = 5
_MARGIN = 12
_SCROLL_BAR_ROOM = 24


class _CardPainter(QStyledItemDelegate):
    """Paints a card: its picture, then its title in bold, then its sentence."""

    def __init__(self, cards: QListWidget) -> None:
        super().__init__(cards)
        self._cards = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._cards.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item = self._cards.item(index.row())
        colours = self._cards.palette()
        font = self._cards.font()
        line = self._cards.fontMetrics().height()
        is_lit = option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colours.highlight(), 2) if is_lit else Qt.PenStyle.NoPen)
        painter.setBrush(colours.base())
        painter.drawRoundedRect(option.rect.adjusted(5, 5, -5, -5), 8, 8)
        inside = option.rect.adjusted(_MARGIN + 2, _MARGIN, -_MARGIN - 2, -_MARGIN)
        item.icon().paint(painter, inside.adjusted(0, 0, 0, -_TEXT_LINES * line))
        words = inside.adjusted(0, inside.height() - _TEXT_LINES * line + 4, 0, 0)
        bold = QFont(font)
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(colours.text().color())
        title: QRect = painter.drawText(words, Qt.TextFlag.TextWordWrap, item.text())
        painter.setFont(font)
        painter.setPen(colours.placeholderText().color())
        sentence = item.data(Qt.ItemDataRole.AccessibleDescriptionRole)
        words.setTop(title.bottom() + 3)
        painter.drawText(words, Qt.TextFlag.TextWordWrap, sentence)
        painter.restore()


def _scene_of(card: Card) -> Scene | None:
    if card.panel is None:
        return None
    if card.preset:
        return Scene(card.panel, card.panel.preset(card.preset))
    return Scene.opening(card.panel)


class Gallery(QDialog):
    """It loads no panel until it is opened, and draws a picture only when that comes into view."""

    chosen = Signal(object)  # a Card

    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = services.appearance
        self.cards: list[Card] = []
        self._scenes: list[Scene | None] = []
        self.thumbnails = Thumbnails(
            services.compute, services.appearance, _DRAWN_SIZE, parent=self
        )
        self.setWindowTitle("Choose a panel")
        self.search = QLineEdit(placeholderText="Search the panels and their presets")
        self.search.setObjectName("search")
        self.search.setAccessibleName("Search")
        self._nothing = plain_label("No panel or preset has all of those words.")
        self.list = QListWidget()
        self.list.setObjectName("gallery")
        self.list.setAccessibleName("Panels")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setMouseTracking(True)
        self.list.setItemDelegate(_CardPainter(self.list))
        column = QVBoxLayout(self)
        for widget in (self.search, self._nothing, self.list):
            column.addWidget(widget)
        self._later = QTimer(self, singleShot=True, interval=10)
        self._later.timeout.connect(self._show_pictures)
        self.search.textChanged.connect(self._fill)
        self.list.itemClicked.connect(self._choose)
        self.list.verticalScrollBar().valueChanged.connect(lambda: self._later.start())
        self.thumbnails.changed.connect(self._later.start)

    def start(self) -> None:
        self.search.clear()
        self._fill()
        self.resize(self._window.size() * 0.9)
        self.open()
        self.search.setFocus()

    def _fill(self) -> None:
        self.cards = find_cards(self.search.text())
        self._scenes = list(map(_scene_of, self.cards))
        self.list.clear()
        for card in self.cards:
            item = QListWidgetItem(card.title, self.list)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, card.text)
        self.list.setCurrentRow(0)
        self._nothing.setVisible(not self.cards)
        self._later.start()

    def _show_pictures(self) -> None:
        in_view = []
        for row, scene in enumerate(self._scenes):
            item = self.list.item(row)
            if scene and self.list.visualItemRect(item).intersects(self.list.viewport().rect()):
                in_view.append(scene)
                if scene in self.thumbnails.icons:
                    item.setIcon(self.thumbnails.icons[scene])
        if self.isVisible():
            self.thumbnails.draw_next(in_view)

    def _choose(self) -> None:
        if self.list.currentRow() >= 0:
            self.accept()
            self.chosen.emit(self.cards[self.list.currentRow()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Down:
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Make the cards fill each row."""
        room = self.list.width() - _SCROLL_BAR_ROOM
        width = room // max(room // (_LEAST_CARD_EMS * self._appearance.em), 1)
        picture_height = (width - 2 * _MARGIN) * _DRAWN_SIZE.height() // _DRAWN_SIZE.width()
        text_height = _TEXT_LINES * self.fontMetrics().height()
        self.list.setGridSize(QSize(width, picture_height + text_height + 2 * _MARGIN))
        self._later.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.thumbnails.stop()
        self._later.stop()
        super().hideEvent(event)
