"""The dock of one pane. It holds the pane's widget, or says why there can be none."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from hvgui.base.errors import InputError
from hvgui.gui.common.notices import Message
from hvgui.gui.common.widgets import plain_label
from hvgui.gui.pane.title_bar import TitleBar
from hvgui.gui.pane.widget import PaneWidget
from hvgui.gui.services import Services
from hvgui.model.failures import blaming
from hvgui.panels.registry import REGISTRY
from hvgui.state import pane_edits

_WAIT_FOR_DROP_MS = 100


def dropped_files(mime: QMimeData) -> list[Path]:
    return sorted(Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile())


class PaneDock(QDockWidget):
    """Its widget is built when it is first wanted, which keeps the launch quick."""

    files_dropped = Signal(object)  # a floating dock is beyond the reach of the window's own drops
    close_requested = Signal(str)
    reload_requested = Signal(str)
    hinted = Signal(str)

    def __init__(self, pane_id: str, services: Services, parent: QWidget) -> None:
        super().__init__(parent)
        self.pane_id = pane_id
        self._services = services
        self.pane: PaneWidget | None = None
        self.is_in_front = False  # isVisible() is also true behind a tab
        self.failure = ""  # why it has no widget, or why its file could not be reloaded
        self._body: QWidget | None = None
        self._message: Message | None = None
        self.setObjectName(pane_id)
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.title_bar = TitleBar(services.appearance, self.close)
        self.setTitleBarWidget(self.title_bar)
        self.toggleViewAction().setVisible(False)
        self.topLevelChanged.connect(self._frame_soon)

    @property
    def is_built(self) -> bool:
        return self._body is not None

    @property
    def message(self) -> Message:
        """The place for messages, which it has even if its panel is broken."""
        self.build()
        assert self._message is not None
        return self._message

    def build(self) -> None:
        if self._body is not None:
            return
        state = self._services.store.document.pane(self.pane_id)
        entry = REGISTRY.entry(state.panel_id)
        self.failure = entry.failure if entry else ""
        try:
            with blaming(state.scene.panel.file):
                self.pane = PaneWidget(self.pane_id, self._services)
        except InputError as error:
            self.failure = self.failure or str(error)
        self._body = QWidget()
        self.setWidget(self._body)  # while it is empty, since Qt restyles all that changes parent
        column = QVBoxLayout(self._body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        if self.failure:
            column.addWidget(self._failure_notice(is_file=bool(entry and entry.path)))
        if self.pane:
            self._message = self.pane.message
            self.pane.view.hinted.connect(self.hinted)
            column.addWidget(self.pane, 1)
        else:
            self._message = Message(self._services.appearance)
            column.addStretch()
            column.addWidget(self._message)
        self._body.show()

    def clear(self) -> None:
        """Free its widgets, timers and jobs."""
        pane = self.pane
        body = self._body
        self.pane = None
        self._body = None
        self._message = None
        if pane:
            pane.dispose()
        if body:
            body.hide()
            body.deleteLater()

    def _failure_notice(self, is_file: bool) -> QFrame:
        notice = QFrame()
        notice.setObjectName("notice")
        notice.setProperty("problem", True)
        row = QHBoxLayout(notice)
        row.addWidget(plain_label(self.failure, wrap=True), 1)
        if is_file:
            reload = QPushButton("Reload")
            reload.clicked.connect(lambda: self.reload_requested.emit(self.pane_id))
            row.addWidget(reload)
        store = self._services.store
        if self.pane is None and not store.document.pane(self.pane_id).is_untouched:
            afresh = QPushButton("Start afresh")
            reset = partial(pane_edits.reset_pane, pane_id=self.pane_id)
            afresh.clicked.connect(lambda: store.jump(reset, self.pane_id))
            row.addWidget(afresh)
        return notice

    def _frame_once_dropped(self) -> None:
        """Give a floating pane the desktop's own frame. During a drag that would end the drag."""
        if not self.isFloating() or self.windowType() == Qt.WindowType.Window:
            return
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            QTimer.singleShot(_WAIT_FOR_DROP_MS, self, self._frame_once_dropped)
            return
        was_shown = not self.isHidden()
        self.setWindowFlags(Qt.WindowType.Window)
        self.setVisible(was_shown)

    def _frame_soon(self) -> None:
        QTimer.singleShot(0, self, self._frame_once_dropped)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.isFloating():
            self._frame_soon()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # closing is an edit, and the dock follows the document
        self.close_requested.emit(self.pane_id)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := dropped_files(event.mimeData()):
            self.files_dropped.emit(paths)
            event.accept()
