"""The Lecture dock: the slides, the current one's steps, and the commands that arrange them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QMenu, QToolButton, QVBoxLayout, QWidget

from hvgui.gui.common.widgets import IconButton
from hvgui.gui.lecture.slide_list import SlideList
from hvgui.gui.lecture.step_list import StepList
from hvgui.gui.services import Services
from hvgui.state import Change, LectureEditor
from hvgui.state.lecture_edits import section_of


class SlideOrganiser(QWidget):
    """`edit_words` is the switch between the panes and the editor of the slide's words."""

    copy_requested = Signal(object)  # with the slides
    paste_requested = Signal()

    def __init__(self, services: Services, lecture: LectureEditor, edit_words: QAction) -> None:
        super().__init__()
        self._lecture = lecture
        self._is_covered = False
        self.slides = SlideList(services, lecture)
        self.slides.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.slides.customContextMenuRequested.connect(self._pop_up)
        self.slides.itemDoubleClicked.connect(lambda: edit_words.setChecked(True))
        self.steps = StepList(lecture, services.appearance)
        self.buttons = {
            "Add words": QToolButton(),
            "Edit words": QToolButton(),
            "Duplicate": IconButton("duplicate", "Duplicate the slide", services.appearance),
            "Delete": IconButton("delete", "Delete the slide", services.appearance),
        }
        self.buttons["Add words"].setText("Add words")
        self.buttons["Add words"].setToolTip("Add a slide of words only (Ctrl+Shift+M)")
        self.buttons["Add words"].clicked.connect(lecture.add_words)
        self.buttons["Edit words"].setDefaultAction(edit_words)
        self.buttons["Edit words"].setObjectName("switch")
        self.buttons["Duplicate"].clicked.connect(self.duplicate)
        self.buttons["Delete"].clicked.connect(self.delete)
        row = QHBoxLayout()
        row.setSpacing(3)
        for button in self.buttons.values():
            row.addWidget(button)
        row.insertStretch(2)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 6, 6)
        column.addLayout(row)
        column.addWidget(self.slides, 1)
        column.addWidget(self.steps)
        services.store.subscribe(self._follow)
        self._refresh()

    def set_covered(self, is_covered: bool) -> None:
        """Say whether a presentation hides the list, which then need not keep up with it."""
        self._is_covered = is_covered
        self._follow(Change(lecture=True))

    def duplicate(self) -> None:
        self._lecture.duplicate(self.slides.chosen)

    def delete(self) -> None:
        self._lecture.delete(self.slides.chosen)

    def copy(self) -> None:
        self.copy_requested.emit(tuple(self._lecture.slides[row] for row in self.slides.chosen))

    def move_by(self, direction: int) -> None:
        if chosen := self.slides.chosen:
            self._lecture.move(chosen[0] - 1 if direction < 0 else chosen[-1] + 2, chosen)

    def ask_for_section(self) -> None:
        slide = self._lecture.slide
        if slide is None:
            return
        dialog = QInputDialog(self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Section")
        dialog.setLabelText("Name the section from this slide on. No name joins the one before.")
        dialog.setTextValue(section_of(slide))
        dialog.textValueSelected.connect(self._lecture.name_section)
        dialog.open()

    def _pop_up(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.slides.chosen:
            menu.addAction("Begin or Rename a &Section…", self.ask_for_section)
            menu.addAction("Move &Up", partial(self.move_by, -1))
            menu.addAction("Move Dow&n", partial(self.move_by, 1))
            menu.addAction("&Duplicate", self.duplicate)
            menu.addAction("De&lete", self.delete)
            menu.addAction("&Copy", self.copy)
        menu.addAction("&Paste", self.paste_requested.emit)
        menu.popup(self.slides.viewport().mapToGlobal(place))

    def _follow(self, change: Change) -> None:
        if self._is_covered:
            return
        if change.lecture:
            self._refresh()
        elif self._lecture.slides:
            self.slides.mark_change()

    def _refresh(self) -> None:
        self.slides.refresh()
        self.steps.refresh()
        for name in ("Duplicate", "Delete"):
            self.buttons[name].setEnabled(self._lecture.slide is not None)
