"""The editor of a slide's title, words and speaker's notes, beside a live preview of the slide."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from hvgui.base.progress import Progress, Work
from hvgui.data import PICTURE_ENDINGS, Photograph
from hvgui.data.images.pictures import read_photograph
from hvgui.figure.frame import Canvas
from hvgui.gui.common.choosers import choose_existing, file_kinds
from hvgui.gui.common.compute import explain
from hvgui.gui.common.notices import Message
from hvgui.gui.common.widgets import plain_label
from hvgui.gui.pane.live_figure import live_canvas
from hvgui.gui.services import Services
from hvgui.gui.view.page_view import FittedView
from hvgui.jobs.child import in_child
from hvgui.jobs.worker import Done, Report
from hvgui.lecture import Slide, SlideState
from hvgui.lecture.rendering import SlideRendering, compose_slide, evaluate_scenes
from hvgui.lecture.words.layout import slide_em
from hvgui.scene import Evaluation
from hvgui.state import Change, LectureEditor

_PROJECTOR = 1280, 720
_MOST_WARNINGS = 3
_EXAMPLE = """\
Write Markdown:

**bold**, *italic*, and maths such as $p(x \\mid s)$
$$p(x) = \\int p(x, h) \\, dh$$
- a list
> a question or a conclusion

# The title of a title page"""


def _preview(
    state: SlideState, known: Sequence[Evaluation], canvas: Canvas
) -> Work[SlideRendering]:
    """Lay the slide out. While only its words change, its scenes are not solved again."""
    if tuple(evaluation.scene for evaluation in known) != state.scenes:
        known = yield from evaluate_scenes(state)
    return compose_slide(state, known, canvas)


def _show_text(field: QPlainTextEdit, text: str) -> None:
    if field.toPlainText() != text:
        with QSignalBlocker(field):
            field.setPlainText(text)


class WordsEditor(QWidget):
    def __init__(self, services: Services, lecture: LectureEditor) -> None:
        super().__init__()
        self._services = services
        self._lecture = lecture
        self._asked: tuple[SlideState, Canvas] | None = None
        self._is_covered = False
        self.rendering: SlideRendering | None = None
        self.title = QLineEdit(placeholderText="Title")
        self.words = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.notes = QPlainTextEdit(
            placeholderText="Speaker's notes, which only you see", tabChangesFocus=True
        )
        for name, field in (("Title", self.title), ("Words", self.words), ("Notes", self.notes)):
            field.setAccessibleName(name)
            field.setAcceptDrops(False)  # a dropped file is for the window
        self.is_markdown = QCheckBox("Read as Markdown")
        self.is_markdown.setToolTip("These words were written as plain text, and are shown as such")
        self.add_picture = QPushButton("Insert Picture…")
        self.add_line_step = QPushButton("Reveal a Line")
        self.add_line_step.setToolTip("Add a step, and hold back one more line from the end for it")
        self.preview = FittedView()
        self.preview.setAccessibleName("Preview")
        self.warning = plain_label(wrap=True)
        self.warning.setObjectName("problem")
        self.warning.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message = Message(services.appearance)
        self.setFocusProxy(self.title)
        self._lay_out()
        self.title.textEdited.connect(lambda text: lecture.reword(title=text))
        self.words.textChanged.connect(lambda: lecture.reword(words=self.words.toPlainText()))
        self.notes.textChanged.connect(lambda: lecture.set_notes(self.notes.toPlainText()))
        self.is_markdown.clicked.connect(lambda: lecture.reword(is_plain=False))
        self.add_picture.clicked.connect(self._choose_picture)
        self.add_line_step.clicked.connect(lecture.record_line)
        services.appearance.changed.connect(self._refresh)
        services.store.subscribe(self._follow)

    @property
    def is_settled(self) -> bool:
        return not any(map(self._services.compute.busy, ("preview", "picture")))

    def _lay_out(self) -> None:
        buttons = QHBoxLayout()
        for widget in (self.add_line_step, self.add_picture):
            buttons.addWidget(widget)
        buttons.addStretch()
        left = QVBoxLayout()
        for field in (self.title, self.words, self.is_markdown):
            left.addWidget(field)
        left.addLayout(buttons)
        right = QVBoxLayout()
        right.addWidget(self.preview, 5)
        right.addWidget(self.warning)
        right.addWidget(self.notes, 3)
        grid = QGridLayout(self)
        grid.addWidget(self.message, 0, 0, 1, 2)
        grid.addLayout(left, 1, 0)
        grid.addLayout(right, 1, 1)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 5)

    def insert_picture_file(self, path: Path) -> None:
        self.insert_picture(in_child(f"Reading {path.name}", read_photograph, path))

    def insert_picture(self, reading: Work[Photograph]) -> None:
        """Put a picture into the words, once the work has read it."""
        self._services.compute.submit("picture", reading, partial(self._take, self._lecture.index))

    def _take(self, index: int | None, report: Report) -> None:
        slide = self._lecture.slide
        if isinstance(report, Exception):
            self.message.problem(explain(report))
        elif isinstance(report, Done) and isinstance(slide, Slide) and index == self._lecture.index:
            text, link = slide.text.with_picture(report.result)
            words = f"{text.words.rstrip()}\n\n{link}\n".lstrip()
            self._lecture.reword(words=words, pictures=text.pictures)

    def _choose_picture(self) -> None:
        kinds = file_kinds("Pictures", PICTURE_ENDINGS)
        choose_existing(self, "Insert a picture", kinds, self.insert_picture_file)

    def set_covered(self, is_covered: bool) -> None:
        self._is_covered = is_covered
        self._follow(Change(lecture=True))

    def _follow(self, change: Change) -> None:
        if change.lecture and not self._is_covered:
            self.message.hide()
            self._refresh()

    def _refresh(self) -> None:
        slide = self._lecture.slide
        if not (self.isVisible() and isinstance(slide, Slide)):
            return
        if self.title.text() != slide.text.title:
            self.title.setText(slide.text.title)
            self.title.setCursorPosition(0)
        _show_text(self.words, slide.text.words)
        _show_text(self.notes, slide.notes)
        self.is_markdown.setVisible(slide.text.is_plain)
        self.is_markdown.setChecked(False)
        self.add_picture.setEnabled(not slide.text.is_plain)
        width, height = _PROJECTOR
        canvas = live_canvas(width, height, slide_em(width, height), 1, self._services.appearance)
        asked = slide.after(self._lecture.step), canvas
        if asked != self._asked:
            self._asked = asked
            known = [each.evaluation for each in self.rendering.figures] if self.rendering else []
            work = _preview(asked[0], known, canvas)
            self._services.compute.submit("preview", work, self._receive)

    def _receive(self, report: Report) -> None:
        if isinstance(report, Progress):
            return
        if isinstance(report, Exception):
            self.preview.show_page(None)
            self.warning.setText(explain(report))
            return
        rendering: SlideRendering = report.result
        self.rendering = rendering
        page = replace(rendering, state=replace(rendering.state, hidden_lines=0)).page()
        page.layers["", ".veils"] = rendering.layout.veils(rendering.state.hidden_lines)
        self.preview.show_page(page)
        warnings = list(rendering.layout.warnings)
        slide = self._lecture.slide
        if isinstance(slide, Slide) and slide.after(0).hidden_lines > len(slide.text.lines):
            warnings.append("Its steps reveal more lines than there are. Delete a step.")
        self.warning.setText("\n".join(each[:200] for each in warnings[:_MOST_WARNINGS]))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
