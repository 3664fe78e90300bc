"""The speaker's notes, on the presenter's screen."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QScrollArea,
)

from hvgui.base.progress import Work
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page
from hvgui.figure.shapes import Box
from hvgui.gui.services import Services
from hvgui.gui.view.page_view import PageView
from hvgui.jobs.worker import Done, Report
from hvgui.lecture.words.layout import NO_FIGURE, lay_out_notes

_TALLEST_NOTES = 20_000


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
