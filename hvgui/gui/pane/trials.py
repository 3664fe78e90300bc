"""The trial runner: it flashes a panel's figures, and takes the class's answers by key."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QElapsedTimer, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from hvgui.data import Table
from hvgui.figure import Axis, Figure, Plot, Points, Role, Text
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose
from hvgui.gui.common.widgets import ComboBox, plain_label
from hvgui.gui.services import Services
from hvgui.gui.view.page_view import PageView
from hvgui.model import Experiment, Trial
from hvgui.state import PaneEditor, pane_edits

FIXATION_MS = 600
FEEDBACK_MS = 500
_COUNTS = (16, 32, 64)
_FLASHES_MS = (100, 200, 500, 1000, 2000)
_UNIT = Axis("", -1, 1)


def _card(words: str = "", role: Role = Role.TRUTH, below: str = "") -> Figure:
    """Return a page with words in its middle or, with none, a cross to look at."""
    marks = [
        Text("words", 0, 0, text=words, side="centre", size=1.8, role=role)
        if words
        else Points("cross", 0, 0, size=1.0, symbol="cross"),
        Text("below", 0, -0.25, text=below, side="below", size=1.1, role=Role.MUTED),
    ]
    return Figure("", [Plot("card", "", x=_UNIT, y=_UNIT, marks=marks, axes=False)], ("card",))


class TrialRunner(QDialog):
    """A block of trials, over the window that it is given. Leaving early keeps the answers."""

    remarked = Signal(str)

    def __init__(self, editor: PaneEditor, services: Services, over: QWidget) -> None:
        super().__init__(over)
        assert editor.panel.experiment is not None
        self._editor = editor
        self._appearance = services.appearance
        self._compute = services.compute
        self._experiment = editor.panel.experiment
        self.trials: list[Trial] = []
        self.stage = "briefing"
        self._pages: list[Page] = []
        self._rows: list[tuple[float, ...]] = []
        self._shown_s = 0.0
        self._figure = self._experiment.briefing(editor.params)
        self._then: Callable[[], None] = self._fixate
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._then())
        self.setWindowTitle("Be the observer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = PageView()
        self.count = ComboBox()
        self.flash = ComboBox()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._build()
        self.finished.connect(self._finish)
        self.setGeometry(over.geometry())
        if over.isFullScreen():
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        self._application().installEventFilter(self)  # ahead of the presenter's, for the clicker
        self.open()

    @staticmethod
    def _application() -> QObject:
        application = QApplication.instance()
        assert application is not None
        return application

    def _build(self) -> None:
        for count in _COUNTS:
            self.count.addItem(f"{count} trials", count)
        for milliseconds in _FLASHES_MS:
            self.flash.addItem(f"{milliseconds / 1000:g} s each", milliseconds)
        self.count.setAccessibleName("Trials")
        self.flash.setAccessibleName("Length of a flash")
        self.count.show_choice(32)
        self.flash.show_choice(500)
        self.start = QPushButton("Start (Space)")
        leave = QPushButton("Leave (Esc)")
        self.start.setDefault(True)
        self.start.clicked.connect(self._begin)
        leave.clicked.connect(self.reject)
        self._bar = QWidget()
        row = QHBoxLayout(self._bar)
        row.addWidget(plain_label(f"{self._experiment.question} {self._keys}", wrap=True), 4)
        for widget in (self.count, self.flash, self.start, leave):
            row.addWidget(widget, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.view, 1)
        column.addWidget(self._bar)

    @property
    def _keys(self) -> str:
        keys = ", ".join(f"{name[0].upper()} for {name}" for name in self._experiment.answers[::-1])
        return f"Press {keys}."

    def _page(self, figure: Figure) -> Page:
        width, height = self.view.width(), self.view.height()
        em = Canvas.natural_em(width, height)
        ratio = self.devicePixelRatioF()
        return compose(
            figure, Canvas(width, height, em, theme=self._appearance.theme, pixel_ratio=ratio)
        )

    def _show(self, stage: str, figure: Figure, page: Page | None = None) -> None:
        self.stage = stage
        self._figure = figure
        self.view.show_page(page or self._page(figure))
        self.view.repaint()  # now, because the clock is about to be read

    def _after(self, milliseconds: int, then: Callable[[], None]) -> None:
        self._then = then
        self._timer.start(milliseconds)

    def _begin(self) -> None:
        self._compute.pause(True)  # nothing else may hold the GIL during a flash
        self._bar.hide()
        self.layout().activate()  # type: ignore[union-attr]
        self.setFocus()
        random = np.random.default_rng()  # unseeded, or a second block could be remembered
        self.trials = list(
            self._experiment.trials(self._editor.params, self.count.currentData(), random)
        )
        self._fixate()

    @property
    def trial(self) -> Trial:
        return self.trials[len(self._rows)]

    def _fixate(self) -> None:
        if len(self._rows) == len(self.trials):
            self.accept()
            return
        self._show("fixation", _card())
        self._pages = [self._page(figure) for figure in (self.trial.figure, self._question())]
        self._after(FIXATION_MS, self._flash)

    def _question(self) -> Figure:
        place = f"Trial {len(self._rows) + 1} of {len(self.trials)}."
        return _card(self._experiment.question, below=f"{self._keys} {place}")

    def _flash(self) -> None:
        self._show("flash", self.trial.figure, self._pages[0])
        self._clock.start()
        self._after(self.flash.currentData(), self._ask)

    def _ask(self) -> None:
        self._show("question", self._pages[1].figure, self._pages[1])
        self._shown_s = self._clock.elapsed() / 1000

    def _answer(self, answer: int) -> None:
        """Record an answer. One that comes during the flash ends it."""
        trial = self.trial
        seconds = self._clock.elapsed() / 1000
        shown = seconds if self.stage == "flash" else self._shown_s
        self._rows.append((trial.level, trial.right, answer, shown, seconds))
        verdict = ("Right", Role.REFINED) if answer == trial.right else ("Wrong", Role.APPROXIMATE)
        self._show("feedback", _card(*verdict, f"It was {self._experiment.answers[trial.right]}."))
        self._after(FEEDBACK_MS, self._fixate)

    def _finish(self) -> None:
        self._timer.stop()
        self._application().removeEventFilter(self)
        self._compute.pause(False)
        if self._rows:
            results = Table("the trials", Experiment.COLUMNS, np.array(self._rows))
            params = self._experiment.record(self._editor.params, results)
            pane_id = self._editor.pane_id
            self._editor.apply(partial(pane_edits.record_answers, pane_id=pane_id, params=params))
            self.remarked.emit("To keep these answers, add or update a slide.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.view and event.type() == QEvent.Type.Resize:
            self.view.show_page(self._page(self._figure))
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = Qt.Key
        names = self._experiment.answers
        by_key = {ord(name[0].upper()): index for index, name in enumerate(names)}
        by_key |= {key.Key_PageUp: 0, key.Key_Left: 0, key.Key_PageDown: 1, key.Key_Right: 1}
        if self.stage == "briefing":
            starts = (
                event.key() in (key.Key_Space, key.Key_PageDown)
                and not QApplication.activePopupWidget()
            )
            if starts:
                self._begin()
            return starts or event.key() == key.Key_PageUp
        if (
            self.stage in ("flash", "question")
            and event.key() in by_key
            and not event.isAutoRepeat()
        ):
            self._answer(by_key[event.key()])
        return event.key() != key.Key_Escape
