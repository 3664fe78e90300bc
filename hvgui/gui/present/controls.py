"""A presented figure's controls: a strip of the main ones, or all of them for the presenter."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from hvgui.base.errors import InputError
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.controls.form import control_for
from hvgui.gui.controls.oscillator import Oscillator
from hvgui.gui.controls.values import Control
from hvgui.gui.pane.controls import PaneControls
from hvgui.gui.pane.playback_bar import PlaybackBar
from hvgui.gui.pane.trials import TrialRunner
from hvgui.gui.present.stage.slide_figure import SlideFigure
from hvgui.gui.services import Services
from hvgui.lecture.rendering import Rendering
from hvgui.model import kinds
from hvgui.model.failures import blaming
from hvgui.model.parameters import letter_names
from hvgui.state import Activity, PaneEditor

_CELLS = 8
_PLAYBACK_CELLS = 3
_CELL_EMS = 14.9
_ROW_EMS = 3.7


def _strip_em(width: int, appearance: Appearance) -> int:
    return max(appearance.em, round(appearance.text_scale * width / 120))


def strip_shape(width: int, appearance: Appearance) -> tuple[int, int]:
    """Return the strip's columns and height, which are the same for every panel."""
    em = _strip_em(width, appearance)
    rows = 1 if width >= _CELLS * _CELL_EMS * em else 2
    return _CELLS // rows, round((rows * _ROW_EMS + 0.8) * em)


def _main_names(editor: PaneEditor) -> list[str]:
    """Return the main parameters that apply now, and have a control small enough for a strip."""
    params = editor.params
    names = [*editor.panel.parameters, *letter_names(params)]
    return [
        name
        for name, parameter in zip(names, map(editor.panel.parameter, names), strict=True)
        if isinstance(parameter.kind, kinds.Number | kinds.Choice | kinds.Flag)
        and parameter.when(params)
        and parameter.is_main(params)
    ]


def _play(editor: PaneEditor, playback: PlaybackBar | None, oscillator: Oscillator) -> None:
    """Play the panel's steps, or else the swept or first main slider, back and forth."""
    sweep = editor.scene.sweep
    sliders = [
        name
        for name in _main_names(editor)
        if isinstance(editor.panel.parameter(name).kind, kinds.Number)
    ]
    if playback and not sweep:
        playback.toggle()
    elif oscillator.name:
        oscillator.stop()
    elif sweep or sliders:
        oscillator.start(sweep.parameter if sweep else sliders[0])


class ControlStrip(QWidget):
    """The main controls, under the slide, when there is only the audience's display."""

    def __init__(self, view: SlideFigure, services: Services) -> None:
        super().__init__()
        self._services = services
        self.view = view
        self.editor = editor = view.editor
        editor.complain = self.show_problem
        self.oscillator = Oscillator(editor, self)
        self.controls: dict[str, Control] = {}
        self.playback = PlaybackBar(editor, services.appearance) if editor.panel.timeline else None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(16, 4, 16, 4)
        self._grid.setHorizontalSpacing(20)
        self._grid.setVerticalSpacing(2)
        self._shows_glide = False
        self._arranged: tuple[list[Control], int] | None = None
        if self.playback:
            self.playback.setParent(self)
        view.updater.rendered.connect(self.show_results)

    def play(self) -> None:
        _play(self.editor, self.playback, self.oscillator)

    def run_trials(self) -> None:
        runner = TrialRunner(self.editor, self._services, over=self.window())
        runner.remarked.connect(self.view.message.news)

    def drop_typing(self) -> None:
        for control in self.controls.values():
            control.drop_typing()

    def refresh(self) -> None:
        sheet = f"* {{ font-size: {_strip_em(self.width(), self._services.appearance)}px; }}"
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
        try:
            with blaming(self.editor.panel.file):
                self._show_controls()
        except InputError as error:
            self.view.message.problem(str(error))

    def show_problem(self, text: str) -> None:
        self.editor.store.stop_activities(self.editor.pane_id, [Activity.PLAYBACK])
        self.refresh()
        self.view.message.problem(text)

    def stop_playing(self) -> None:
        self.oscillator.stop()
        if self.playback:
            self.playback.pause()

    def dispose(self) -> None:
        self.stop_playing()
        self.hide()
        self.deleteLater()

    def show_results(self, rendering: Rendering) -> None:
        if self.playback:
            self.playback.show_evaluation(rendering.evaluation)
        if self.view.updater.is_gliding or self._shows_glide:  # sliders keep pace with a glide
            self.refresh()

    def _show_controls(self) -> None:
        evaluation = self.view.evaluation
        self._shows_glide = self.view.updater.is_gliding
        params = evaluation.scene.params if evaluation and self._shows_glide else self.editor.params
        columns, _ = strip_shape(self.width(), self._services.appearance)
        main = []
        for name in _main_names(self.editor)[: _CELLS - (_PLAYBACK_CELLS if self.playback else 0)]:
            if name not in self.controls:
                self.controls[name] = control_for(name, self.editor)
                self.controls[name].setParent(self)
            main.append(self.controls[name])
        for control in main:
            control.show_params(params)
            control.show_difference(params, self.editor.preset_params)
        if (main, columns) != self._arranged:
            self._arranged = main, columns
            self._arrange(main, columns)

    def _arrange(self, main: list[Control], columns: int) -> None:
        for control in self.controls.values():
            self._grid.removeWidget(control)
            control.setVisible(control in main)
        for place, control in enumerate(main):
            row, column = divmod(place, columns)
            self._grid.addWidget(control, row, column, Qt.AlignmentFlag.AlignVCenter)
        if self.playback:
            row, column = divmod(len(main), columns)
            if columns - column < _PLAYBACK_CELLS:
                row, column = row + 1, 0
            self._grid.removeWidget(self.playback)
            self._grid.addWidget(self.playback, row, column, 1, columns - column)
        used = columns if self.playback else min(max(len(main), 6), columns)
        for column in range(_CELLS):
            self._grid.setColumnStretch(column, 1 if column < used else 0)


class ConsoleControls(PaneControls):
    """Every control, on the presenter's screen. It is the sidebar; `bars` go under the slide."""

    def __init__(self, view: SlideFigure, services: Services, audience: QWidget) -> None:
        super().__init__(view.editor, view, services)
        self._audience = audience
        self.bars = QWidget()
        for holder, parts in (
            (self, [self.sidebar]),
            (self.bars, [self.preview, self.playback, self.training]),
        ):
            column = QVBoxLayout(holder)
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
            for part in filter(None, parts):
                column.addWidget(part)

    def play(self) -> None:
        _play(self.editor, self.playback, self.tools.oscillator)

    def drop_typing(self) -> None:
        for control in self.sidebar.form.controls.values():
            control.drop_typing()

    def window_of_class(self) -> QWidget:
        return self._audience if self._audience.isVisible() else self.window()

    def setVisible(self, is_visible: bool) -> None:
        super().setVisible(is_visible)
        if self.bars.parent():
            self.bars.setVisible(is_visible)

    def dispose(self) -> None:
        super().dispose()
        self.bars.deleteLater()
