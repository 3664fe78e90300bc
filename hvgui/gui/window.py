"""The main window: the stage, with the navigator and the notes on either side."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from hvgui.gui.appearance import Appearance
from hvgui.gui.compute import Compute
from hvgui.gui.menus import build_menus
from hvgui.gui.navigator import Navigator
from hvgui.gui.notes import Notes
from hvgui.gui.stage import Stage, dropped_file
from hvgui.lecture import Scene

_ROOM_FOR_NAVIGATOR, _ROOM_FOR_NOTES = 1360, 1700  # window widths, in pixels
_NAVIGATOR_EMS, _NOTES_EMS = 12, 26


class Window(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.setWindowTitle("hvgui")
        self.setAcceptDrops(True)
        self.appearance, self.compute = Appearance(settings, self), Compute(self)
        self.stage = Stage(self.compute, self.appearance)
        self.setCentralWidget(self.stage)
        self.navigator, self.notes = (
            Navigator(self.stage),
            Notes(self.stage, self.compute, self.appearance),
        )
        self.navigator_dock = self._side_dock("Panels", self.navigator)
        self.notes_dock = self._side_dock("Notes", self.notes)
        self.stage.hinted.connect(self.statusBar().showMessage)
        build_menus(self)
        self.resize(self.screen().availableSize() * 0.94)
        self.reset_layout()
        self._restore_layout()

    def show_scene(self, scene: Scene) -> None:
        self.stage.bring_up(scene.panel.id)
        self.stage.pane().session.show_scene(scene)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def reset_layout(self) -> None:
        """On a small screen the plots get all the room, and the side docks start closed."""
        sides = (
            (
                self.navigator_dock,
                Qt.DockWidgetArea.LeftDockWidgetArea,
                _ROOM_FOR_NAVIGATOR,
                _NAVIGATOR_EMS,
            ),
            (self.notes_dock, Qt.DockWidgetArea.RightDockWidgetArea, _ROOM_FOR_NOTES, _NOTES_EMS),
        )
        for dock, area, room, ems in sides:
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.setVisible(self.width() >= room)
            self.resizeDocks([dock], [ems * self.appearance.em], Qt.Orientation.Horizontal)
        self.stage.reset_layout()

    def _side_dock(self, title: str, content: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title.lower())
        dock.setWidget(content)
        return dock

    def _restore_layout(self) -> None:
        geometry, sides, stage, current = map(
            self._settings.value, ("geometry", "sides", "stage", "panel")
        )
        if not all(isinstance(saved, QByteArray) for saved in (geometry, sides, stage)):
            return
        self.restoreGeometry(geometry)  # Qt itself brings the main window back onto a screen
        if not (self.restoreState(sides) and self.stage.restoreState(stage)):
            self.reset_layout()
        for dock in self.findChildren(QDockWidget):
            if dock.isFloating() and QGuiApplication.screenAt(dock.geometry().center()) is None:
                dock.setFloating(False)
        self.stage.bring_up(
            str(current) if str(current) in self.stage.docks else self.stage.current
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.setValue("sides", self.saveState())
        self._settings.setValue("stage", self.stage.saveState())
        self._settings.setValue("panel", self.stage.current)
        self._settings.sync()
        self.compute.stop()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(dropped_file(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            self.stage.open_table(path)
            event.accept()
