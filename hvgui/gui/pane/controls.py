"""All the controls of one live figure: its sidebar, and the bars that play, train and load it."""

from PySide6.QtWidgets import QWidget

from hvgui.base.errors import InputError
from hvgui.gui.common.choosers import choose_existing, choose_folder, file_kinds
from hvgui.gui.common.notices import ProgressStrip
from hvgui.gui.controls.sidebar import Sidebar
from hvgui.gui.controls.tools import Tools
from hvgui.gui.pane.live_figure import LiveFigure
from hvgui.gui.pane.playback_bar import PlaybackBar
from hvgui.gui.pane.training_bar import TrainingBar
from hvgui.gui.pane.trials import TrialRunner
from hvgui.gui.services import Services
from hvgui.gui.transfer.importer import Importer
from hvgui.gui.transfer.preview import Preview
from hvgui.lecture.rendering import Rendering
from hvgui.model.failures import blaming
from hvgui.state import Activity, PaneEditor


class PaneControls(QWidget):
    """Its parts send edits to `editor`, and it calls on them in turn when the pane has changed.

    A subclass gives the parts their places: in a dock, or on the presenter's screen.
    """

    def __init__(self, editor: PaneEditor, view: LiveFigure, services: Services) -> None:
        super().__init__()
        self._services = services
        self.editor = editor
        self.view = view
        self.message = view.message
        self.progress = view.progress
        self.sidebar = Sidebar(editor, services.appearance)
        self.tools = Tools(editor, services.compute, self)
        self.preview = Preview(editor)
        self.importer = Importer(editor, services.compute, self)
        self.playback = PlaybackBar(editor, services.appearance) if editor.panel.timeline else None
        self.training = TrainingBar(editor, services.compute) if editor.panel.training else None
        editor.complain = self.show_problem
        self._connect()

    def _connect(self) -> None:
        reading = ProgressStrip(self.importer.cancel)
        self.view.overlay.addWidget(reading)
        self.view.updater.rendered.connect(self.show_results)
        self.importer.progressed.connect(reading.show_progress)
        self.importer.remarked.connect(self.message.news)
        self.importer.table_read.connect(self.preview.show_table)
        self.importer.unreadable.connect(self.preview.show_fault)
        if self.playback:
            self.importer.opened.connect(self.playback.play_from_start)
        self.preview.reread.connect(self.importer.open)
        form = self.sidebar.form
        form.open_requested.connect(self.choose_data)
        form.folder_requested.connect(self.choose_examples)
        form.preview_requested.connect(self.preview.show_current)
        form.trials_requested.connect(self.run_trials)
        searching = ProgressStrip(self.tools.stop_searching)
        self.view.overlay.addWidget(searching)
        self.tools.progressed.connect(searching.show_progress)
        for name, control in form.controls.items():
            self.tools.offer_on(control, name)
        form.letter_added.connect(self.tools.offer_on)

    def refresh(self, jumped: bool = False, stepped: bool = False) -> None:
        """Show the pane as the document has it. After a jump, whatever was half done is dropped."""
        if jumped:
            self.tools.stop_searching()
            self.view.set_marker(None)
            if self.playback:
                self.playback.pause()
        self.view.refresh(stepped)
        try:
            with blaming(self.editor.panel.file):
                self.sidebar.refresh(jumped)
                self.preview.refresh(jumped)
        except InputError as error:
            self.message.problem(str(error))

    def show_problem(self, text: str) -> None:
        """Say why something was refused. The controls go back to the values that stand."""
        self.editor.store.stop_activities(self.editor.pane_id, [Activity.PLAYBACK])
        if self.playback:
            self.playback.pause()
        self.refresh()
        self.message.problem(text)

    def stop_playing(self) -> None:
        self.tools.oscillator.stop()
        if self.playback:
            self.playback.pause()

    def dispose(self) -> None:
        """End its jobs and timers, and delete it."""
        self.stop_playing()
        self.importer.cancel()
        self.tools.stop_searching()
        if self.training:
            self.training.abandon()
        self.hide()
        self.deleteLater()

    def choose_data(self) -> None:
        if kind := self.editor.panel.data_kind:
            kinds = file_kinds(f"{kind.name.capitalize()}s", kind.endings)
            choose_existing(self, f"Open a {kind.name}", kinds, self.importer.open)

    def choose_examples(self) -> None:
        choose_folder(self, "Open a folder of examples", self.importer.open)

    def window_of_class(self) -> QWidget:
        """Return the window that the class is looking at."""
        return self.window()

    def run_trials(self) -> None:
        self.preview.hide()
        runner = TrialRunner(self.editor, self._services, over=self.window_of_class())
        runner.remarked.connect(self.message.news)

    def show_results(self, rendering: Rendering) -> None:
        self.sidebar.readouts.show_evaluation(rendering.evaluation)
        self.tools.evaluation = rendering.evaluation
        if self.playback:
            self.playback.show_evaluation(rendering.evaluation)
