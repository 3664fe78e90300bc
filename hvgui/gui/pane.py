"""One panel on screen: its figure, its sidebar and its transport, wired to its session."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QGridLayout, QVBoxLayout, QWidget

from hvgui.export import Request
from hvgui.figure.frame import Canvas
from hvgui.gui.appearance import Appearance
from hvgui.gui.compute import Compute
from hvgui.gui.controls.sidebar import Sidebar
from hvgui.gui.export_dialog import ExportDialog
from hvgui.gui.notices import Message, ProgressStrip
from hvgui.gui.session import Session
from hvgui.gui.transfers import Transfers
from hvgui.gui.transport import Transport
from hvgui.gui.view.figure_view import FigureView
from hvgui.model import Gesture, Panel

_TABLE_FILES = "Tables (*.csv *.tsv *.txt *.dat);;All files (*)"


class Pane(QWidget):
    def __init__(self, panel: Panel[Any, Any], compute: Compute, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.session = session = Session(panel, compute, self)
        self.transfers = Transfers(session)
        self.view, self.sidebar = FigureView(), Sidebar(session, appearance)
        self.transport = Transport(session, appearance) if panel.timeline else None
        self.message = Message(appearance)
        self.progress = ProgressStrip(self._cancel)
        self._transfer_progress = ProgressStrip(self.transfers.cancel)
        self._lay_out()
        self._connect()
        self._fit_canvas()

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.view, 0, 0)
        if self.transport:
            grid.addWidget(self.transport, 1, 0, 1, 2)
        grid.addWidget(self.sidebar, 0, 1)
        overlay = QVBoxLayout(self.view)
        overlay.addStretch()
        for notice in (self.message, self.progress, self._transfer_progress):
            overlay.addWidget(notice)
        self.setFocusProxy(self.view)

    def _connect(self) -> None:
        session, view, transfers = self.session, self.view, self.transfers
        view.gestured.connect(self._edit)
        view.held.connect(lambda held: session.hold("figure", held))
        view.resized.connect(self._fit_canvas)
        view.painted.connect(session.compute.painted)
        self._appearance.changed.connect(self._fit_canvas)
        session.shown_changed.connect(self._show)
        session.jumped.connect(view.let_go)
        session.accepted.connect(self.message.hide)
        session.progressed.connect(self.progress.show_progress)
        session.failed.connect(self.message.problem)
        transfers.progressed.connect(self._transfer_progress.show_progress)
        transfers.failed.connect(self.message.problem)
        transfers.succeeded.connect(self.message.news)
        if self.transport:
            transfers.table_opened.connect(self.transport.play_from_start)
        self.sidebar.form.open_requested.connect(self.choose_table)
        self.sidebar.export.clicked.connect(self.choose_export)
        self.sidebar.copy.clicked.connect(self.copy_figure)

    def set_on_show(self, shown: bool) -> None:
        self.session.set_visible(shown)
        if self.transport and not shown:
            self.transport.pause()

    def choose_table(self) -> None:
        chooser = QFileDialog(self, "Open a table", "", _TABLE_FILES)
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        chooser.fileSelected.connect(lambda name: self.transfers.open_table(Path(name)))
        chooser.open()

    def choose_export(self) -> None:
        if self.session.shown:
            dialog = ExportDialog(self.session.shown.outcome, self)
            dialog.copy_requested.connect(self.transfers.copy)
            dialog.save_requested.connect(self.transfers.export)
            dialog.open()

    def copy_figure(self) -> None:
        if shown := self.session.shown:
            self.transfers.copy(Request(shown.outcome.figure, shown.outcome.readouts))

    def _edit(self, gesture: Gesture) -> None:
        self.session.change(lambda params: self.session.panel.edit(params, gesture))

    def _cancel(self) -> None:
        self.session.cancel()
        self.message.news("Stopped. The picture shows what was finished.")

    def _fit_canvas(self) -> None:
        width, height, theme = self.view.width(), self.view.height(), self._appearance.theme
        em = Canvas.natural_em(width, height) * self._appearance.text_scale
        if self.view.page is None:
            self.view.setBackgroundBrush(QColor(*theme.paper))
        self.session.set_canvas(
            Canvas(width, height, em, theme, self.devicePixelRatioF(), live=True)
        )

    def _show(self) -> None:
        assert self.session.shown is not None
        if not self.view.show_page(self.session.shown.page):
            self.session.compute.painted()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._fit_canvas()
        return super().event(event)
