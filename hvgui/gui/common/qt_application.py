"""Qt's application object, which passes on the desktop's requests to open a file or to quit."""

from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMainWindow


class QtApplication(QApplication):
    """Qt would close windows in any order, and a floating pane that is closed loses its scene."""

    # macOS sends a file that is double-clicked, or dropped on the Dock, as an event.
    file_requested = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        if event.type() == QEvent.Type.Quit:
            for window in self.topLevelWidgets():
                if isinstance(window, QMainWindow) and window.isVisible() and not window.close():
                    event.ignore()
                    return True
        return super().event(event)
