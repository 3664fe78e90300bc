"""Tuning the process for a fluid window, and running it."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QToolBar

from hvgui.base.files import resource
from hvgui.gui.common.qt_application import QtApplication
from hvgui.gui.opening import Opening
from hvgui.gui.shell.keyboard import MenuKeysFirst
from hvgui.gui.shell.memory import manage_memory
from hvgui.gui.shell.menus import add_menus
from hvgui.gui.shell.toolbar import Toolbar
from hvgui.gui.shell.window import MainWindow


def prepare(application: QApplication) -> None:
    """Name the application, and tune the interpreter for a window beside a compute thread."""
    application.setApplicationName("hvgui")
    application.setDesktopFileName("hvgui")  # by which Wayland finds its icon
    application.setWindowIcon(QIcon(str(resource("icons", "hvgui.svg"))))
    # Painting releases the GIL at every Qt call, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    manage_memory(application)


def create_window(settings: QSettings, home: Path) -> MainWindow:
    """Make the main window, with its menus, and its toolbar above any offers."""
    window = MainWindow(settings, home)
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    MenuKeysFirst(application, parent=window)
    if isinstance(application, QtApplication):
        application.file_requested.connect(window.open_file)
    toolbar = Toolbar(window, commands=add_menus(window))
    if offer := window.findChild(QToolBar, "offer"):
        window.insertToolBar(offer, toolbar)
        window.insertToolBarBreak(offer)
    else:
        window.addToolBar(toolbar)
    return window


def _begin(window: MainWindow, opening: Opening) -> None:
    def carry_on() -> None:
        if opening.panel_id:
            window.area.begin_with(opening.panel_id)
        if opening.slide:
            window.lecture.show(opening.slide)
        window.area.focus_figure()
        if opening.present:
            window.present()

    # The same command again, after a kill, should not ask to drop the edits just recovered.
    store = window.store
    file = opening.file
    is_recovered = (
        file and file.path == store.path and (store.modified or file.digest == store.digest)
    )
    if file and not is_recovered:
        window.files.take(file, opening.index, carry_on)
    else:
        carry_on()


def run_window(application: QApplication, opening: Opening) -> int:
    """Show the window until it is closed, and return the exit status."""
    prepare(application)
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppConfigLocation)
    window = create_window(QSettings("hvgui", "hvgui"), Path(home))
    if opening == Opening():
        window.offer_introduction()
    window.show()
    _begin(window, opening)
    for ending in (signal.SIGINT, signal.SIGTERM):  # no prompt: the working state is kept
        signal.signal(ending, lambda *_: application.exit())
    status = application.exec()
    window.compute.stop()
    return status
