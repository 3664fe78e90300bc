"""What only the lecturer sees: the place in the lecture, tools, clocks, what is next, and notes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from hvgui.base.progress import Work
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page
from hvgui.figure.shapes import Box
from hvgui.gui.common.widgets import IconButton, plain_label
from hvgui.gui.controls.sidebar import WIDTH_EMS
from hvgui.gui.pane.services import Services
from hvgui.gui.view.page_view import FittedView, PageView
from hvgui.jobs.worker import Done, Report
from hvgui.lecture import SlideState
from hvgui.lecture.rendering import SlideRendering
from hvgui.lecture.words.layout import NO_FIGURE, lay_out_notes

_FOOT_SHARE = 0.3  # of the screen's height, for the next step and the notes
_BARS_EMS = 3.4  # kept free under the slide, so that its size is the same for every panel
_ROOM_FOR_WORDS_EMS = 96
_TALLEST_NOTES = 20_000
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


def _notes_page(notes: str, canvas: Canvas) -> Work[Page]:
    yield from ()
    margin = 0.6 * canvas.em
    layer, height, _ = lay_out_notes(
        notes, Box(0, 0, canvas.width, canvas.height).grown(-margin), canvas
    )
    return Page(NO_FIGURE, replace(canvas, height=height + 2 * margin), {}, {("", ".notes"): layer})


class SpeakersNotes(QScrollArea):
    """The notes of the slide on show, set on the compute thread."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.text = ""
        self._asked: tuple[str, Canvas] | None = None
        self.view = PageView()
        self.setWidget(self.view)
        self.setObjectName("speakers-notes")
        self.setAccessibleName("Speaker's notes")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_notes(self, text: str) -> None:
        self.text = text
        appearance = self._services.appearance
        width = max(self.width() - self.verticalScrollBar().sizeHint().width() - 4, 100)
        em = max(1.2 * appearance.em, appearance.text_scale * self.window().height() / 52)
        asked = text, Canvas(width, _TALLEST_NOTES, em, appearance.theme)
        if asked != self._asked and self.isVisible():
            self._asked = asked
            self.view.clear_page()
            self.view.set_paper(appearance.theme.paper)
            self.setAccessibleDescription(text)
            self._services.compute.submit("speaker's notes", _notes_page(*asked), self._receive)

    def _receive(self, report: Report) -> None:
        if isinstance(report, Done):
            canvas = report.result.canvas
            self.view.resize(round(canvas.width), round(canvas.height))
            self.view.show_page(report.result)
            self.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_notes(self.text)


class Clocks(QWidget):
    """The time of day, and the time since the lecture began."""

    def __init__(self) -> None:
        super().__init__()
        self._elapsed = QElapsedTimer()
        self._tick = QTimer(self, interval=500)
        self._tick.timeout.connect(self._show)
        self.timer = QToolButton()
        self.timer.setToolTip("The time that you have spoken. Click to start it again.")
        self.timer.setAccessibleName("Timer")
        self.timer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.timer.clicked.connect(self.restart)
        self.clock = plain_label()
        self.clock.setAccessibleName("Clock")
        self.timer.setObjectName("timer")
        self.clock.setObjectName("clock")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 6, 0)
        row.addWidget(self.timer)
        row.addWidget(self.clock)

    def restart(self) -> None:
        self._elapsed.start()
        self._show()

    def _show(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.timer.setText(f"{minutes} min {seconds:02} s")
        self.clock.setText(QTime.currentTime().toString("HH:mm"))

    def showEvent(self, event: QShowEvent) -> None:
        self._tick.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tick.stop()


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
        foot.setContentsMargins(8, 0, 8, 8)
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
        grid.setRowStretch(1, 1)

    def show_next(self, rendering: SlideRendering | None) -> None:
        state = rendering.state if rendering else None
        canvas = rendering.layout.canvas if rendering else None
        if (state, canvas) != self._next:
            self._next = state, canvas
            self.next_view.show_page(rendering.page() if rendering else None)

    def fit(self) -> None:
        em = self._appearance.em
        self._sidebar_holder.setFixedWidth(WIDTH_EMS * em)
        self._bars_holder.setMinimumHeight(round(_BARS_EMS * em))
        foot = round(_FOOT_SHARE * self.height())
        self._foot.setFixedHeight(foot)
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
