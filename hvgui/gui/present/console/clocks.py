"""The presenter's clock and timer."""

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QToolButton,
    QWidget,
)

from hvgui.gui.common.widgets import plain_label


class Clocks(QWidget):
    """The time of day, and the time since the lecture began."""

    def __init__(self) -> None:
        super().__init__()
        self._elapsed = QElapsedTimer()
        self._tick = QTimer(self, interval=500)
        self._tick.timeout.connect(self._show)
        self.timer = QToolButton()
        self.timer.setToolTip("The time that you have spoken. Click to start it again.")
        self.timer.setAccessibleName("Timer")
        self.timer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.timer.clicked.connect(self.restart)
        self.clock = plain_label()
        self.clock.setAccessibleName("Clock")
        self.timer.setObjectName("timer")
        self.clock.setObjectName("clock")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 6, 0)
        row.addWidget(self.timer)
        row.addWidget(self.clock)

    def restart(self) -> None:
        self._elapsed.start()
        self._show()

    def _show(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.timer.setText(f"{minutes} min {seconds:02} s")
        self.clock.setText(QTime.currentTime().toString("HH:mm"))

    def showEvent(self, event: QShowEvent) -> None:
        self._tick.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tick.stop()
