"""Choosing what to export, with a preview of the very page that will be written."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QGridLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from hvgui.base.errors import InputError
from hvgui.base.writing import with_ending
from hvgui.export import FORMATS, MOVIES, ExportTask, FigureExport, PageStyle
from hvgui.export.command import SCENE_FILE, export_arguments, export_command
from hvgui.export.style import POINTS_PER_INCH
from hvgui.export.tasks import WHOLE_LECTURES
from hvgui.figure.page import compose, overflow_warnings
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.choosers import choose_new
from hvgui.gui.common.questions import offer_another_name, once_replaceable
from hvgui.gui.common.widgets import ComboBox, Expander, plain_label
from hvgui.gui.services import Services
from hvgui.gui.transfer.plot_form import PlotForm
from hvgui.gui.transfer.style_form import StyleForm, in_a_row, number_field, optional_number
from hvgui.gui.view.page_view import FittedView
from hvgui.lecture import Slide, SlideText
from hvgui.model.failures import blaming
from hvgui.scene import Evaluation, Scene
from hvgui.scene.animation import FRAMES_PER_SECOND
from hvgui.scene.scene import sweepable

_SIDE_EMS = 24
_SIZE_EMS = 84, 40
_CM_PER_INCH = 2.54
_ANIMATIONS = {
    "gif": "Animation: GIF",
    "mp4": "Animation: MP4",
    "frames": "Animation: numbered PNGs",
}
_OTHER_FORMATS = WHOLE_LECTURES | {"hvgui": "The scene, for hvgui"}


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


def _measures(style: PageStyle, file_format: str) -> str:
    size = style.page_size
    sides = (side * _CM_PER_INCH / POINTS_PER_INCH for side in (size.width, size.height))
    lengths = "{:.1f} × {:.1f} cm".format(*sides)
    return {
        "png": "{}, {} × {} pixels".format(lengths, *size.pixels),
        "pdf": f"{lengths}, with embedded fonts",
        "svg": f"{lengths}, with its text as outlines",
        "csv": "A row for each plotted point",
    }.get(file_format, "")


class ExportDialog(QDialog):
    """`text` is that of the pane's slide, for the file to carry."""

    def __init__(
        self, evaluation: Evaluation, text: SlideText, services: Services, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._evaluation = evaluation
        self._text = text
        self._services = services
        self.setWindowTitle(f"Export {evaluation.scene.panel.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.menus = {"format": ComboBox(), "motion": ComboBox()}
        for name, choices in (
            ("format", FORMATS | _ANIMATIONS | _OTHER_FORMATS),
            ("motion", _motions(evaluation.scene)),
        ):
            for value, title in choices.items():
                self.menus[name].addItem(title, value)
        self.duration = number_field("Duration in seconds", "seconds")
        self.fps = number_field("Frames a second", f"{FRAMES_PER_SECOND} a second")
        self.style_form = StyleForm(services.settings, "export/figure", services.appearance)
        self.plot_form = PlotForm(
            evaluation.default_figure, evaluation.figure, evaluation.scene.view
        )
        self.more = Expander("Plots, labels and limits", services.appearance)
        self.with_data = QCheckBox("Let it carry my data")
        self.with_data.setToolTip("A picture carries its scene, but your numbers only if you ask")
        self.preview = FittedView()
        self.preview.setAccessibleName("Preview")
        self.measures = plain_label()
        self.measures.setObjectName("caption")
        self.remark = plain_label(wrap=True)
        self.remark.setObjectName("problem")
        self.save = QPushButton("Save…")
        self.copy = QPushButton("Copy")
        self.copy_command = QPushButton("Copy Command")
        self.copy_command.setToolTip("Copy the command line that makes this same file")
        self._lay_out()
        self._recall()
        self._connect()
        self._refresh()

    def _lay_out(self) -> None:
        em = self._services.appearance.em
        self._form = form = self.style_form.form
        self._timing = in_a_row(self.duration, self.fps)
        form.insertRow(0, "Format", self.menus["format"])
        form.insertRow(1, "Animate", self.menus["motion"])
        form.insertRow(2, "Timing", self._timing)
        content = QWidget()
        side = QVBoxLayout(content)
        side.setContentsMargins(0, 0, 0, 0)
        for widget in (self.style_form, self.with_data, self.more, self.plot_form):
            side.addWidget(widget)
        side.addStretch()
        self.plot_form.hide()
        self.with_data.setVisible(any(not each.built_in for each in self._evaluation.scene.assets))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(content)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFixedWidth(_SIDE_EMS * em)
        cancel = QPushButton("Cancel")
        cancel.clicked.connect(self.reject)
        self.save.setDefault(True)
        for label in (self.measures, self.remark):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        foot = in_a_row(self.measures, self.copy_command, self.copy, cancel, self.save)
        foot.setStretch(0, 1)
        grid = QGridLayout(self)
        grid.addWidget(self.preview, 0, 0)
        grid.addWidget(self.remark, 1, 0)
        grid.addWidget(scroller, 0, 1, 2, 1)
        grid.addLayout(foot, 2, 0, 1, 2)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(0, 1)
        room = self.screen().availableSize() * 0.95
        self.resize(min(_SIZE_EMS[0] * em, room.width()), min(_SIZE_EMS[1] * em, room.height()))

    def _connect(self) -> None:
        for signal in (
            self.style_form.changed,
            self.plot_form.changed,
            self.menus["format"].currentIndexChanged,
            self.duration.textChanged,
            self.fps.textChanged,
        ):
            signal.connect(self._refresh)
        self.more.toggled.connect(self.plot_form.setVisible)
        self.save.clicked.connect(self._choose_file)
        self.copy.clicked.connect(self._copy)
        self.copy_command.clicked.connect(self._copy_command)

    def _recall(self) -> None:
        settings = self._services.settings
        menu = self.menus["format"]
        menu.setCurrentIndex(max(menu.findData(str(settings.value("export/format"))), 0))
        self.duration.setText(str(settings.value("export/duration", "")))
        self.fps.setText(str(settings.value("export/fps", "")))

    def _remember(self) -> None:
        self.style_form.remember()
        self._services.settings.setValue("export/format", self._format)
        self._services.settings.setValue("export/duration", self.duration.text())
        self._services.settings.setValue("export/fps", self.fps.text())

    def choose_only(self, plot: str) -> None:
        self.plot_form.choose_only(plot)
        self.more.setChecked(True)

    @property
    def _format(self) -> str:
        return str(self.menus["format"].currentData())

    @property
    def _style(self) -> PageStyle:
        return replace(self.style_form.page_style, plot=self.plot_form.chosen)

    @property
    def export(self) -> FigureExport:
        evaluation = self._evaluation
        if self.plot_form.view != evaluation.scene.view:
            evaluation = evaluation.with_view(self.plot_form.view)
        options = self._style.options
        return FigureExport(evaluation.figure, evaluation.readouts, self._format, **options)

    def _named(self, path: Path) -> Path:
        """Return the name of the file. An ending that the user typed wins over the menu."""
        if self._format == "frames":
            return path.with_name(f"{with_ending(path, ['.png']).stem}-%03d.png")
        formats = self._format, *FORMATS, *MOVIES, *_OTHER_FORMATS
        return with_ending(path, [f".{name}" for name in formats])

    @property
    def _suggestion(self) -> Path:
        name = "-".join([self._evaluation.scene.panel.id, *self._style.plots])
        return Path(f"{name}.{'png' if self._format == 'frames' else self._format}")

    def _task(self, path: Path) -> ExportTask:
        scene = replace(self._evaluation.scene, view=self.plot_form.view)
        task = ExportTask(
            (Slide((scene,), self._text),),
            self._named(path),
            words=False,
            users_data=self.with_data.isChecked(),
            **self._style.options,
        )
        if not task.animated:
            return task
        return replace(
            task,
            sweep=self.menus["motion"].currentData(),
            duration=optional_number(self.duration),
            fps=optional_number(self.fps),
        )

    def _refresh(self) -> None:
        self._form.setRowVisible(self.menus["motion"], self._format in _ANIMATIONS)
        self._form.setRowVisible(self._timing, self._format in _ANIMATIONS)
        try:
            remarks = self._show_preview(self.export)
            self._task(self._suggestion)
            is_possible = True
        except InputError as error:
            remarks = [error.on_screen]
            is_possible = False
        self.remark.setText(" ".join(remarks))
        self.save.setEnabled(is_possible)
        self.copy_command.setEnabled(is_possible)
        self.copy.setEnabled(is_possible and self._format in FORMATS)

    def _show_preview(self, export: FigureExport) -> list[str]:
        canvas = export.canvas(export.pixels_per_point)
        with blaming(self._evaluation.scene.panel.file):
            figure, warnings = export.arranged(export.figure, canvas)
            page = compose(figure, canvas)
        self.preview.show_page(page)
        self.measures.setText(_measures(export, self._format))
        return warnings + overflow_warnings(page.words)

    def _copy(self) -> None:
        self._services.exporter.copy(self.export)
        self._remember()
        self.accept()

    def _copy_command(self) -> None:
        task = self._task(self._suggestion)
        QGuiApplication.clipboard().setText(export_command(task))
        self._remember()
        self.measures.setText("Copied the command.")
        if SCENE_FILE in export_arguments(task):
            self.remark.setText(
                f"Flags cannot describe this scene, so the command reads {SCENE_FILE}. "
                f"Save that with the format “{_OTHER_FORMATS['hvgui']}”."
            )

    def _choose_file(self) -> None:
        suggestion = Path(SCENE_FILE) if self._format == "hvgui" else self._suggestion
        choose_new(self, "Save", suggestion=suggestion, chosen=self.save_to)

    def save_to(self, path: Path) -> None:
        try:
            task = self._task(path)
        except InputError as error:
            offer_another_name(self, error, self._choose_file)
            return
        once_replaceable(
            self, task.replaces, then=partial(self._start, task), choose_again=self._choose_file
        )

    def _start(self, task: ExportTask) -> None:
        self._services.exporter.export(task)
        self._remember()
        self.accept()
