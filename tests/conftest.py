import gc
import multiprocessing
import os
import shutil
import sys
import threading
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = os.environ.get("HVGUI_TEST_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

gc.set_threshold(100_000)

REAL_DATA = Path(os.environ.get("HVGUI_DATA", Path(__file__).parents[2] / "shared" / "data"))


def _qt_leftovers():
    """Delete what is due to be deleted, and return the widgets and running timers that remain."""
    if "PySide6.QtWidgets" not in sys.modules:
        return []
    from PySide6.QtCore import QEvent, QTimer
    from PySide6.QtWidgets import QApplication
    from shiboken6 import isValid

    if QApplication.instance() is None:
        return []
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    timers = (each for each in gc.get_objects() if type(each) is QTimer and isValid(each))
    return [*QApplication.topLevelWidgets(), *filter(QTimer.isActive, timers)]


@pytest.fixture(autouse=True)
def _leaves_nothing_alive():
    """Fail a test that leaves a widget, a running timer, a thread or a child process behind."""
    before = {*threading.enumerate(), *_qt_leftovers()}
    yield
    gc.collect()
    for thread in set(threading.enumerate()) - before:
        thread.join(timeout=20)  # it may be finishing a slice of work
    alive = {*threading.enumerate(), *_qt_leftovers(), *multiprocessing.active_children()}
    gc.freeze()  # searching every loaded library for garbage, again and again, would take minutes
    assert list(alive - before) == []


@pytest.fixture
def coin(tmp_path):
    """The manual's worked example, in a folder outside the checkout."""
    from tests.cases import COIN, forget_other_panels

    forget_other_panels()
    (tmp_path / "mine").mkdir()
    yield Path(shutil.copy(COIN, tmp_path / "mine"))
    forget_other_panels()


@pytest.fixture
def real_data():
    """The path of other people's data, which are not ours to keep in the repository."""

    def find(name):
        if not (REAL_DATA / name).exists():
            pytest.skip(f"{name} is not here; set HVGUI_DATA to a folder that has it")
        return REAL_DATA / name

    return find


@pytest.fixture
def real_table(real_data):
    return lambda name: real_data(f"tables/{name}")


@pytest.fixture(scope="session")
def qapp_cls():
    from hvgui.gui.common.qt_application import QtApplication

    return QtApplication


@pytest.fixture
def open_window(qapp, tmp_path):
    """Opens windows that share one settings file, and closes them afterwards."""
    from PySide6.QtCore import QEvent, QSettings

    from hvgui.gui.shell.application import create_window

    windows = []

    def opened(width=None, height=None):
        window = create_window(
            QSettings(str(tmp_path / "hvgui.ini"), QSettings.Format.IniFormat), tmp_path
        )
        if width:
            window.resize(width, height)
            window.reset_layout()
        window.show()
        window.activateWindow()
        windows.append(window)
        return window

    gc.disable()  # as in the program: a collection on the compute thread would crash Qt
    yield opened
    while windows:
        windows[-1].close_without_asking()
        windows.pop().deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()


@pytest.fixture
def window(open_window):
    return open_window(1280, 720)
