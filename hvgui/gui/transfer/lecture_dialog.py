"""Choosing how to export the whole lecture."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from hvgui.base.errors import InputError
from hvgui.base.writing import with_ending
from hvgui.export import ExportTask
from hvgui.gui.common.choosers import choose_folder, choose_new
from hvgui.gui.common.questions import offer_another_name, once_replaceable
from hvgui.gui.common.widgets import ComboBox
from hvgui.lecture import Slide

_KINDS = {"pdf": "A handout, as one PDF", "folder": "A folder, with a PDF for each page"}


class LectureExportDialog(QDialog):
    export_requested = Signal(object)

    def __init__(self, slides: tuple[Slide, ...], name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._slides = slides
        self._name = name
        self.setWindowTitle("Export the lecture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kind = ComboBox()
        for kind, title in _KINDS.items():
            self.kind.addItem(title, kind)
        self.kind.setMinimumContentsLength(28)
        self.pages = ComboBox()
        steps = sum(len(slide.steps) for slide in slides)
        self.pages.addItem(f"Slide, as it ends ({len(slides):,})", False)
        self.pages.addItem(f"Step ({len(slides) + steps:,})", True)
        self.notes = QCheckBox("With the speaker's notes, on A4")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._choose_place)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Make", self.kind)
        form.addRow("A page for each", self.pages)
        form.addRow("", self.notes)
        form.addRow(buttons)

    def _choose_place(self) -> None:
        if self.kind.currentData() == "folder":
            choose_folder(self, "Export a file for each page", self.save_to)
        else:
            choose_new(self, "Export the lecture", Path(f"{self._name}.pdf"), self.save_to)

    def save_to(self, path: Path) -> None:
        is_folder = self.kind.currentData() == "folder"
        try:
            task = ExportTask(
                self._slides,
                path if is_folder else with_ending(path, [".pdf"]),
                folder_format="pdf" if is_folder else None,
                each_step=self.pages.currentData(),
                notes=self.notes.isChecked(),
            )
        except InputError as error:
            offer_another_name(self, error, self._choose_place)
            return
        start = partial(self._start, task)
        once_replaceable(self, task.replaces, then=start, choose_again=self._choose_place)

    def _start(self, task: ExportTask) -> None:
        self.export_requested.emit(task)
        self.accept()
