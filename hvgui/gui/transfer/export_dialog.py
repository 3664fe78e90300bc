"""Choosing what to export, with a preview of the very page that will be written."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from hvgui.base.errors import InputError
from hvgui.base.writing import with_ending
from hvgui.export import FORMATS, MOVIES, SIZES, ExportTask, FigureExport
from hvgui.figure.style.theme import THEMES
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.choosers import choose_new
from hvgui.gui.common.questions import offer_another_name, once_replaceable
from hvgui.gui.common.widgets import ComboBox, plain_label
from hvgui.gui.view.page_view import PageView
from hvgui.lecture import Slide
from hvgui.scene import Evaluation, Scene
from hvgui.scene.animation import FRAMES_PER_SECOND
from hvgui.scene.scene import sweepable
from hvgui.state import PaneState

_PREVIEW = (704, 396)
_ANIMATIONS = {
    "gif": "Animation: GIF",
    "mp4": "Animation: MP4",
    "frames": "Animation: numbered PNGs",
}


def _motions(scene: Scene) -> dict[Any, str]:
    """Return what can move: the panel's steps (None), the scene's own sweep, or another."""
    panel = scene.panel
    applying = [
        name for name in sweepable(panel, scene.params) if panel.parameter(name).when(scene.params)
    ]
    sweeps = [
        *filter(None, [scene.sweep]),
        *(scene.whole_sweep(name) for name in applying),
    ]
    labels = {
        sweep: (
            f"{to_plain(panel.parameter(sweep.parameter).label)}, {sweep.low:g} to {sweep.high:g}"
        )
        for sweep in sweeps
    }
    steps: dict[Any, str] = {None: "The steps"} if panel.timeline else {}
    return steps | labels


class ExportDialog(QDialog):
    copy_requested = Signal(object)
    export_requested = Signal(object)

    def __init__(self, evaluation: Evaluation, pane: PaneState, parent: QWidget) -> None:
        super().__init__(parent)
        self._evaluation = evaluation
        self._slide = Slide((evaluation.scene,), pane.text)  # for the file to carry
        self.setWindowTitle(f"Export {evaluation.scene.panel.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        plots = {plot.key: to_plain(plot.title or plot.y.label) for plot in evaluation.figure.plots}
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
            "format": ("Format", FORMATS | _ANIMATIONS),
            "motion": ("Animate", _motions(evaluation.scene)),
        }
        form = QFormLayout()
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self.menus = {name: ComboBox() for name in options}
        for name, (label, choices) in options.items():
            for value, title in choices.items():
                self.menus[name].addItem(title, value)
            self.menus[name].setMinimumContentsLength(17)
            self.menus[name].currentIndexChanged.connect(self._refresh)
            form.addRow(label, self.menus[name])
        self._form = form
        self.with_data = QCheckBox("Let it carry my data")
        self.with_data.setToolTip(
            "A picture carries its scene, but your own numbers only if you ask"
        )
        self._measures = plain_label(wrap=True)
        self._measures.setObjectName("caption")
        self.copy = QPushButton("Copy")
        self.save = QPushButton("Save…")
        cancel = QPushButton("Cancel")
        self.save.setDefault(True)
        self.copy.clicked.connect(self._copy)
        self.save.clicked.connect(self._choose_file)
        cancel.clicked.connect(self.reject)

        self.preview = PageView()
        mount = QWidget()
        self.preview.setAccessibleName("Preview")
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        mount.setFixedSize(*_PREVIEW)
        centred = QHBoxLayout(mount)
        centred.setContentsMargins(0, 0, 0, 0)
        centred.addWidget(self.preview, alignment=Qt.AlignmentFlag.AlignCenter)
        side = QVBoxLayout()
        side.addLayout(form)
        side.addWidget(self._measures)
        side.addWidget(self.with_data)
        self.with_data.setVisible(any(not asset.built_in for asset in evaluation.scene.assets))
        side.addStretch()
        for button in (self.save, self.copy, cancel):
            side.addWidget(button)
        row = QHBoxLayout(self)
        row.addWidget(mount)
        row.addLayout(side)
        self._refresh()

    @property
    def export(self) -> FigureExport:
        choices = {
            name: self.menus[name].currentData() for name in ("plot", "size", "theme", "format")
        }
        return FigureExport(self._evaluation.figure, self._evaluation.readouts, **choices)

    def _refresh(self) -> None:
        export = self.export
        size = SIZES[export.size]
        page = export.page(min(_PREVIEW[0] / size.width, _PREVIEW[1] / size.height))
        self.preview.setFixedSize(round(page.canvas.width), round(page.canvas.height))
        self.preview.show_page(page)
        pixels = " × ".join(
            f"{side * export.pixels_per_point:.0f}" for side in (size.width, size.height)
        )
        inches = f"{size.width / 72:.1f} × {size.height / 72:.1f} in"
        measures = {"png": f"{inches}, {pixels} pixels", "csv": "A row for each plotted point"}
        moving = export.format in _ANIMATIONS
        measures |= dict.fromkeys(_ANIMATIONS, f"{FRAMES_PER_SECOND} frames a second")
        self._form.setRowVisible(self.menus["motion"], moving)
        self.copy.setEnabled(not moving)
        self._measures.setText(
            measures.get(export.format, f"{inches}, with vector text and curves")
        )

    def _copy(self) -> None:
        self.copy_requested.emit(self.export)
        self.accept()

    def _choose_file(self) -> None:
        export = self.export
        name = "-".join(filter(None, (self._evaluation.scene.panel.id, export.plot)))
        ending = "png" if export.format == "frames" else export.format
        choose_new(self, "Save", suggestion=Path(f"{name}.{ending}"), chosen=self.save_to)

    def save_to(self, path: Path) -> None:
        """Export to the path. An ending that the user typed wins over the menu."""
        export = self.export
        if export.format == "frames":
            path = path.with_name(f"{with_ending(path, ['.png']).stem}-%03d.png")
        else:
            path = with_ending(path, [f".{name}" for name in (export.format, *FORMATS, *MOVIES)])
        try:
            task = ExportTask(
                (self._slide,),
                path,
                plot=export.plot,
                size=export.size,
                theme=export.theme,
                sweep=self.menus["motion"].currentData(),
                words=False,
                users_data=self.with_data.isChecked(),
            )
        except InputError as error:
            offer_another_name(self, error, self._choose_file)
            return
        once_replaceable(
            self, task.replaces, then=partial(self._start, task), choose_again=self._choose_file
        )

    def _start(self, task: ExportTask) -> None:
        self.export_requested.emit(task)
        self.accept()
