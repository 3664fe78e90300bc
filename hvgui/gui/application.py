"""Tuning the process for a fluid window, and running it."""

import gc
import signal
import sys

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from hvgui.base.files import resource
from hvgui.gui.window import Window
from hvgui.lecture import Scene

_COLLECT_EVERY_MS = 1000


def prepare(application: QApplication) -> None:
    application.setApplicationName("hvgui")
    application.setWindowIcon(QIcon(str(resource("icons", "hvgui.svg"))))
    # Painting releases the GIL at every Qt call, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    # A collection that started on the compute thread would destroy Qt objects there, and crash.
    gc.disable()
    gc.freeze()  # what is loaded by now lives for good, and need not be searched
    collector = QTimer(application)
    collector.timeout.connect(gc.collect)
    collector.start(_COLLECT_EVERY_MS)


def run_window(application: QApplication, scene: Scene | None) -> int:
    prepare(application)
    window = Window(QSettings("hvgui", "hvgui"))
    if scene:
        window.show_scene(scene)
    window.show()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: application.quit())
    status = application.exec()
    window.compute.stop()
    return status
