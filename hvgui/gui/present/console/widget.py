"""What only the lecturer sees: the place in the lecture, tools, clocks, what is next, and notes."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from hvgui.figure.frame import Canvas
from hvgui.gui.common.widgets import IconButton, plain_label
from hvgui.gui.controls.sidebar import WIDTH_EMS
from hvgui.gui.present.console.clocks import Clocks
from hvgui.gui.present.console.speakers_notes import SpeakersNotes
from hvgui.gui.services import Services
from hvgui.gui.view.page_view import FittedView
from hvgui.lecture import SlideState
from hvgui.lecture.rendering import SlideRendering

_FOOT_SHARE = 0.3  # of the screen's height, for the next step and the notes
_SPARE_EMS = 5.5  # for the tools and one bar; more bars take from the notes, never from the slide
_ROOM_FOR_WORDS_EMS = 96
# By name: an icon, and what the button does.
_BUTTONS = {
    "Back": ("previous", "Undo the last step (PageUp)"),
    "Next": ("closed", "Do the next step (PageDown)"),
    "Go to": ("lecture", "Jump to a slide, or open a panel (G)"),
    "Pointer": ("pointer", "Point on the audience's screen (L)"),
    "Spotlight": ("spotlight", "Dim all but a circle (S)"),
    "Pen": ("pen", "Draw, or sketch a guess at a hidden curve (D)"),
    "Erase": ("erase", "Erase this slide's ink (C)"),
    "Freeze": ("freeze", "Hold the audience's picture while you try something (F)"),
    "Blank": ("hide", "Blank the audience's screen (B)"),
    "Swap": ("swap", "Swap the two displays (X)"),
    "End": ("close", "Leave, keeping everything (Esc)"),
}
_SWITCHES = ("Pointer", "Spotlight", "Pen", "Freeze", "Blank")


class Room(QFrame):
    """A place that something else is laid over."""

    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class Console(QWidget):
    """It leaves room for the slide, and has columns for a figure's sidebar and its bars."""

    def __init__(
        self, services: Services, commands: Mapping[str, Callable[[], object]], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._appearance = services.appearance
        self.buttons: dict[str, IconButton] = {}
        self._next: tuple[SlideState | None, Canvas | None] = None, None
        self.place = plain_label()
        self.status = plain_label()
        self.status.setObjectName("problem")
        self.coming = plain_label()
        self.coming.setObjectName("coming")
        for label in (self.place, self.coming):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clocks = Clocks()
        self.slide_room = Room()
        self.slide_room.setObjectName("mount")
        self.next_view = FittedView()
        self.next_view.setAccessibleName("The next step")
        self.notes = SpeakersNotes(services)
        self._sidebar_holder = QWidget()
        self._bars_holder = QWidget()
        self.sidebars = QVBoxLayout(self._sidebar_holder)
        self.bars = QVBoxLayout(self._bars_holder)
        self._foot = QWidget()
        self._lay_out(self._top_bar(commands))

    def _top_bar(self, commands: Mapping[str, Callable[[], object]]) -> QWidget:
        bar = QFrame()
        bar.setObjectName("toolbar")
        row = QHBoxLayout(bar)
        row.setContentsMargins(4, 2, 4, 2)
        row.setSpacing(2)
        for name, (icon, tip) in _BUTTONS.items():
            button = self.buttons[name] = IconButton(icon, tip, self._appearance)
            button.setText(name)
            button.setCheckable(name in _SWITCHES)
            button.clicked.connect(lambda _=False, command=commands[name]: command())
            if name == "End":
                row.addWidget(self.clocks)
            row.addWidget(button)
            if name == "Go to":
                row.addSpacing(8)
                row.addWidget(self.place, 1)
        return bar

    def _lay_out(self, top_bar: QWidget) -> None:
        for column in (self.sidebars, self.bars):
            column.setContentsMargins(0, 0, 0, 0)
        foot = QGridLayout(self._foot)
        foot.setContentsMargins(8, 6, 8, 8)
        foot.addWidget(self.coming, 0, 0, 1, 2)
        foot.addWidget(self.status, 0, 2)
        foot.addWidget(self.next_view, 1, 0)
        foot.addWidget(self.notes, 1, 1, 1, 2)
        foot.setColumnStretch(1, 1)
        foot.setRowStretch(1, 1)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        grid.addWidget(top_bar, 0, 0, 1, 2)
        grid.addWidget(self.slide_room, 1, 0)
        grid.addWidget(self._bars_holder, 2, 0)
        grid.addWidget(self._foot, 3, 0)
        grid.addWidget(self._sidebar_holder, 1, 1, 3, 1)
        grid.setRowStretch(3, 1)
        self._foot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._bars_holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def show_next(self, rendering: SlideRendering | None) -> None:
        state = rendering.state if rendering else None
        canvas = rendering.layout.canvas if rendering else None
        if (state, canvas) != self._next:
            self._next = state, canvas
            self.next_view.show_page(rendering.page() if rendering else None)

    def fit(self) -> None:
        em = self._appearance.em
        self._sidebar_holder.setFixedWidth(WIDTH_EMS * em)
        foot = round(_FOOT_SHARE * self.height())
        self.slide_room.setFixedHeight(max(self.height() - foot - round(_SPARE_EMS * em), 40))
        self.next_view.setFixedWidth(max(round(16 / 9 * (foot - 2.6 * em)), 0))
        styles = Qt.ToolButtonStyle
        has_room = self.width() >= _ROOM_FOR_WORDS_EMS * em
        for name, button in self.buttons.items():
            has_words = has_room and name not in ("Back", "Next")
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if has_words else styles.ToolButtonIconOnly
            )
        self.layout().activate()  # type: ignore[union-attr]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
