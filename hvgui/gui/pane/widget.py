"""One pane in its dock: its figure, with its controls beside and beneath it."""

from PySide6.QtWidgets import QDialog, QGridLayout

from hvgui.export import FigureExport
from hvgui.gui.pane.controls import PaneControls
from hvgui.gui.pane.live_figure import LiveFigure
from hvgui.gui.services import Services
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.state import PaneEditor


class PaneWidget(PaneControls):
    def __init__(self, pane_id: str, services: Services) -> None:
        editor = PaneEditor(services.store, pane_id)
        super().__init__(
            editor, LiveFigure(editor, services.compute, services.appearance), services
        )
        self.setFocusProxy(self.view)
        self._lay_out()
        self.view.explorer.can_export = True
        self.view.explorer.copy_requested.connect(self.copy_figure)
        self.view.explorer.export_requested.connect(self.choose_export)

    def _lay_out(self) -> None:
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.view, 0, 0)
        grid.addWidget(self.preview, 1, 0)
        self.take_sidebar()
        grid.setRowStretch(0, 1)
        if self.playback:
            grid.addWidget(self.playback, 2, 0, 1, 2)
        if self.training:
            grid.addWidget(self.training, 3, 0, 1, 2)

    def take_sidebar(self) -> None:
        """Put the sidebar beside the figure, after the window has borrowed it."""
        if self.sidebar.parent() is not self:
            self._grid.addWidget(self.sidebar, 0, 1, 2, 1)

    def set_on_show(self, is_shown: bool) -> None:
        self.view.set_on_show(is_shown)
        if not is_shown:
            self.stop_playing()

    @property
    def is_at_rest(self) -> bool:
        """Whether the document has all of its work, so that it could be built afresh."""
        return not (
            self.editor.is_changing
            or self.importer.is_reading
            or self.tools.is_searching
            or self.preview.isVisibleTo(self)
            or any(control.holds_typing for control in self.sidebar.form.controls.values())
            or any(dialog.isVisible() for dialog in self.findChildren(QDialog))
        )

    def dispose(self) -> None:
        self.view.stop()
        self.view.updater.forget()  # its pictures need not wait for the garbage collector
        self.view.clear_page()
        self.take_sidebar()
        super().dispose()

    def choose_export(self, plot: str | None = None) -> None:
        if self.view.evaluation and self._has_present_picture():
            dialog = ExportDialog(
                self.view.evaluation, self.editor.state.text, self._services, self
            )
            if plot:
                dialog.choose_only(plot)
            dialog.open()

    def copy_figure(self, plot: str | None = None) -> None:
        evaluation = self.view.evaluation
        if not self._has_present_picture():
            return
        if evaluation and (self.view.updater.is_settled or self.editor.is_changing):
            export = FigureExport(evaluation.figure, evaluation.readouts, plot=plot)
            self._services.exporter.copy(export)
        else:
            self.message.problem(
                "The figure is still being computed. Copy it when it has finished."
            )

    def _has_present_picture(self) -> bool:
        """A pane that a presentation covers is not drawn, so its picture may be an old one."""
        if self.view.updater.is_visible or self.view.updater.is_settled:
            return True
        self.message.problem("Leave the presentation to copy or export this figure.")
        return False
