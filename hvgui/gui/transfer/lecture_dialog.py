"""Choosing how to export the whole lecture."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from hvgui.base.errors import InputError
from hvgui.base.writing import with_ending
from hvgui.export import ExportTask
from hvgui.export.tasks import WHOLE_LECTURES
from hvgui.gui.common.choosers import choose_folder, choose_new
from hvgui.gui.common.questions import offer_another_name, once_replaceable
from hvgui.gui.common.widgets import ComboBox, plain_label
from hvgui.gui.services import Services
from hvgui.gui.transfer.style_form import StyleForm
from hvgui.lecture import Slide

_KIND = "export/lecture_format"
_KINDS = {"pdf": "Handout, as one PDF", **WHOLE_LECTURES, "folder": "Folder, with a PDF a page"}


class LectureExportDialog(QDialog):
    def __init__(
        self, slides: tuple[Slide, ...], name: str, services: Services, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._slides = slides
        self._name = name
        self._services = services
        self.setWindowTitle("Export the lecture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kind = ComboBox()
        for kind, title in _KINDS.items():
            self.kind.addItem(title, kind)
        self.kind.setMinimumContentsLength(28)
        self.kind.setCurrentIndex(max(self.kind.findData(services.settings.value(_KIND)), 0))
        self.pages = ComboBox()
        steps = sum(len(slide.steps) for slide in slides)
        self.pages.addItem(f"One for each slide, as it ends ({len(slides):,})", False)
        self.pages.addItem(f"One for each step ({len(slides) + steps:,})", True)
        self.notes = QCheckBox("With the speaker's notes")
        self.style_form = StyleForm(services.settings, "export/lecture", services.appearance)
        self.remark = plain_label(wrap=True)
        self.remark.setObjectName("problem")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._choose_place)
        buttons.rejected.connect(self.reject)
        for row, (label, widget) in enumerate(
            (("Format", self.kind), ("Pages", self.pages), ("", self.notes))
        ):
            self.style_form.form.insertRow(row, label, widget)
        column = QVBoxLayout(self)
        for part in (self.style_form, self.remark, buttons):
            column.addWidget(part)
        self.kind.currentIndexChanged.connect(self._refresh)
        self.style_form.changed.connect(self._refresh)
        self._refresh()

    def _task(self, path: Path) -> ExportTask:
        kind = self.kind.currentData()
        return ExportTask(
            self._slides,
            path if kind == "folder" else with_ending(path, [f".{kind}"]),
            folder_format="pdf" if kind == "folder" else None,
            each_step=self.pages.isEnabled() and self.pages.currentData(),
            notes=self.notes.isEnabled() and self.notes.isChecked(),
            **self.style_form.page_style.options,
        )

    def _refresh(self) -> None:
        self.pages.setEnabled(self.kind.currentData() != "html")  # which always has the steps
        self.notes.setEnabled(self.kind.currentData() != "pptx")  # which always has the notes
        try:
            self._task(Path(self._name))
            self.remark.clear()
        except InputError as error:
            self.remark.setText(error.on_screen)
        self.save.setEnabled(not self.remark.text())

    def _choose_place(self) -> None:
        kind = self.kind.currentData()
        if kind == "folder":
            choose_folder(self, "Export a file for each page", self.save_to)
        else:
            choose_new(self, "Export the lecture", Path(f"{self._name}.{kind}"), self.save_to)

    def save_to(self, path: Path) -> None:
        try:
            task = self._task(path)
        except InputError as error:
            offer_another_name(self, error, self._choose_place)
            return
        start = partial(self._start, task)
        once_replaceable(self, task.replaces, then=start, choose_again=self._choose_place)

    def _start(self, task: ExportTask) -> None:
        self._services.exporter.export(task)
        self._services.settings.setValue(_KIND, self.kind.currentData())
        self.style_form.remember()
        self.accept()
