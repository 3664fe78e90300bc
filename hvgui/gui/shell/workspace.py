"""The middle of the window: the panes, or else the editor of the current slide's words."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QGridLayout, QVBoxLayout, QWidget

from hvgui.gui.lecture.words_editor import WordsEditor
from hvgui.gui.pane.widget import PaneWidget
from hvgui.gui.services import Services
from hvgui.gui.shell.pane_area import PaneArea
from hvgui.lecture import Slide
from hvgui.state import Change, LectureEditor

_LEAST_WIDTH = 470  # of the panes: a small figure and its sidebar


class Workspace(QWidget):
    """A slide of words only opens the editor. For any other, `edit_words` switches."""

    def __init__(self, services: Services, area: PaneArea, lecture: LectureEditor) -> None:
        super().__init__()
        self._store = services.store
        self._area = area
        self._lecture = lecture
        self._is_asked_for = False
        self._is_covered = False
        self.editor = WordsEditor(services, lecture)
        self.edit_words = QAction("Edit &Words", self, checkable=True, enabled=False)
        self.edit_words.setIconText("Edit words")
        self.edit_words.setToolTip("Edit the slide's words and notes, or go back to the pane (F6)")
        self.edit_words.toggled.connect(self._switch)
        self._panes = QWidget()
        grid = QGridLayout(self._panes)
        grid.addWidget(area.comparison, 0, 0)
        grid.addWidget(area, 1, 0)
        grid.addWidget(area.controls, 0, 1, 2, 1)
        grid.setRowStretch(1, 1)
        column = QVBoxLayout(self)
        column.addWidget(self._panes)
        column.addWidget(self.editor)
        for layout in (grid, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        # For an instant two new neighbours each have a sidebar, which must not widen the window.
        area.setMinimumWidth(_LEAST_WIDTH)
        self.editor.hide()
        self._store.subscribe(self._follow)

    @property
    def is_editing(self) -> bool:
        return not self.editor.isHidden()

    def pane(self) -> PaneWidget:
        """Return the active pane for a command to act on, and bring it into view."""
        self.edit_words.setChecked(False)
        return self._area.pane()

    def set_covered(self, is_covered: bool) -> None:
        """Say whether a presentation hides the window, which then need not keep up with it."""
        self._is_covered = is_covered
        self._show()
        self.editor.set_covered(is_covered)

    def _switch(self, is_on: bool) -> None:
        if is_on == self.is_editing:
            return
        if is_on and not self._store.document.shows_slide:
            self._lecture.return_to_slide()
        elif not is_on and self._store.document.shows_words:
            self._area.activate(self._area.active)
        self._is_asked_for = is_on and not self._store.document.shows_words
        self._show()
        if is_on:
            self.editor.setFocus()

    def _follow(self, change: Change) -> None:
        if change.layout or change.lecture or change.jumped:
            self._is_asked_for = self._is_asked_for and self._store.document.shows_slide
            self._show()

    def _show(self) -> None:
        if self._is_covered:
            return
        document = self._store.document
        is_editing = self._is_asked_for or (document.shows_words and document.shows_slide)
        focus = QApplication.focusWidget()
        had_focus = focus is not None and self.isAncestorOf(focus)
        has_switched = is_editing != self.is_editing
        # One goes before the other comes, or the window would grow to hold both.
        (self._panes if is_editing else self.editor).hide()
        (self.editor if is_editing else self._panes).show()
        if has_switched and had_focus and is_editing:
            self.editor.setFocus()
        elif has_switched and had_focus:
            self._area.focus_figure()
        self._area.message_elsewhere = self.editor.message if is_editing else None
        self.edit_words.setEnabled(isinstance(document.slide, Slide))
        self.edit_words.setChecked(is_editing)
