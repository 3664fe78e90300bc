"""Choosing what to export, with a preview of the very page that will be written."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from hvgui.export import FORMATS, SIZES, Request
from hvgui.figure.markup import to_plain
from hvgui.figure.theme import THEMES
from hvgui.gui.controls.widgets import Menu, plain_label
from hvgui.gui.view.page_view import PageView
from hvgui.lecture import Outcome

_PREVIEW = (704, 396)


class ExportDialog(QDialog):
    copy_requested = Signal(object)
    save_requested = Signal(object, object)

    def __init__(self, outcome: Outcome, parent: QWidget) -> None:
        super().__init__(parent)
        self._outcome = outcome
        self.setWindowTitle(f"Export {outcome.scene.panel.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        plots = {plot.key: to_plain(plot.title or plot.y.label) for plot in outcome.figure.plots}
        whole: dict[Any, str] = {None: "The whole panel"}
        twins = {
            key: f"{title} ({key})"
            for key, title in plots.items()
            if list(plots.values()).count(title) > 1
        }
        options: dict[str, tuple[str, dict[Any, str]]] = {
            "plot": ("What", whole | plots | twins),
            "size": ("Size", {name: size.title for name, size in SIZES.items()}),
            "theme": ("Theme", {name: name.capitalize() for name in THEMES}),
            "format": ("Format", FORMATS),
        }
        form = QFormLayout()
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self.menus = {name: Menu() for name in options}
        for name, (label, choices) in options.items():
            for value, title in choices.items():
                self.menus[name].addItem(title, value)
            self.menus[name].setMinimumContentsLength(17)
            self.menus[name].currentIndexChanged.connect(self._refresh)
            form.addRow(label, self.menus[name])
        self._measures = plain_label(wrap=True)
        self._measures.setObjectName("caption")
        self.copy, self.save, cancel = (
            QPushButton("Copy"),
            QPushButton("Save…"),
            QPushButton("Cancel"),
        )
        self.save.setDefault(True)
        self.copy.clicked.connect(self._copy)
        self.save.clicked.connect(self._choose_file)
        cancel.clicked.connect(self.reject)

        self.preview, mount = PageView(), QWidget()
        self.preview.setAccessibleName("Preview")
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        mount.setFixedSize(*_PREVIEW)
        centred = QHBoxLayout(mount)
        centred.setContentsMargins(0, 0, 0, 0)
        centred.addWidget(self.preview, alignment=Qt.AlignmentFlag.AlignCenter)
        side = QVBoxLayout()
        side.addLayout(form)
        side.addWidget(self._measures)
        side.addStretch()
        for button in (self.save, self.copy, cancel):
            side.addWidget(button)
        row = QHBoxLayout(self)
        row.addWidget(mount)
        row.addLayout(side)
        self._refresh()

    @property
    def request(self) -> Request:
        choices = {name: menu.currentData() for name, menu in self.menus.items()}
        return Request(self._outcome.figure, self._outcome.readouts, **choices)

    def _refresh(self) -> None:
        request = self.request
        size = SIZES[request.size]
        page = request.page(min(_PREVIEW[0] / size.width, _PREVIEW[1] / size.height))
        self.preview.setFixedSize(round(page.canvas.width), round(page.canvas.height))
        self.preview.show_page(page)
        pixels = " × ".join(
            f"{side * request.pixels_per_point:.0f}" for side in (size.width, size.height)
        )
        inches = f"{size.width / 72:.1f} × {size.height / 72:.1f} in"
        measures = {"png": f"{inches}, {pixels} pixels", "csv": "A row for each plotted point"}
        self._measures.setText(
            measures.get(request.format, f"{inches}, with vector text and curves")
        )

    def _copy(self) -> None:
        self.copy_requested.emit(self.request)
        self.accept()

    def _choose_file(self) -> None:
        request = self.request
        name = "-".join(filter(None, (self._outcome.scene.panel.id, request.plot)))
        chooser = QFileDialog(
            self,
            "Save",
            f"{name}.{request.format}",
            f"{FORMATS[request.format]} (*.{request.format})",
        )
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix(request.format)
        chooser.fileSelected.connect(self.save_to)
        chooser.open()

    def save_to(self, name: str) -> None:
        """An ending that the user typed wins over the menu."""
        path, request = Path(name), self.request
        ending = path.suffix.lower().removeprefix(".")
        if ending in FORMATS:
            request = replace(request, format=ending)
        else:
            path = path.with_name(f"{path.name}.{request.format}")
        self.save_requested.emit(request, path)
        self.accept()
