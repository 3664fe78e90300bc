"""The docks beside the panes: the lecture and the notes."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from hvgui.gui.common.appearance import Appearance

_LECTURE_EMS = 21
_NOTES_EMS = 26
_LEAST_EMS = 16


def _dock(title: str, content: QWidget, window: QMainWindow) -> QDockWidget:
    dock = QDockWidget(title, window)
    dock.setObjectName(title.lower())
    dock.setWidget(content)
    dock.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
    return dock


class SideDocks(QObject):
    def __init__(
        self, window: QMainWindow, appearance: Appearance, *, lecture: QWidget, notes: QWidget
    ) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = appearance
        self.lecture = _dock("Lecture", lecture, window)
        self.notes = _dock("Notes", notes, window)
        appearance.changed.connect(self.fit)
        for dock in (self.lecture, self.notes):
            dock.toggleViewAction().triggered.connect(self.fit)

    def reset(self) -> None:
        """Put them in their places, folded away, so that the figure has the room."""
        areas = Qt.DockWidgetArea
        for dock, area in (
            (self.lecture, areas.LeftDockWidgetArea),
            (self.notes, areas.RightDockWidgetArea),
        ):
            dock.setFloating(False)
            self._window.addDockWidget(area, dock)
            dock.hide()
        self.fit()

    def show_lecture(self) -> None:
        if self.lecture.isHidden():
            self.lecture.show()
            self.fit()

    def fit(self) -> None:
        """Size them for the text. They cannot be made too narrow to use."""
        em = self._appearance.em
        docks = [self.lecture, self.notes]
        for dock in docks:
            dock.setMinimumWidth(_LEAST_EMS * em)
        widths = [_LECTURE_EMS * em, _NOTES_EMS * em]
        self._window.resizeDocks(docks, widths, Qt.Orientation.Horizontal)
