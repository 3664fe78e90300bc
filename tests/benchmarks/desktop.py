"""A real window on a real X server, with settings of its own."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")  # as the program does, before numpy loads
import_module("hvgui.gui.startup").load_qt()  # likewise, before anything else loads Qt


def ensure_display():
    """With no display, start Xvfb if it is installed, and else paint offscreen."""
    if sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        return
    if not shutil.which("Xvfb"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        return
    scale = float(os.environ.get("QT_SCALE_FACTOR", "1"))
    screen = f"{1920 * scale:.0f}x{1080 * scale:.0f}x24"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-terminate"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"


def open_window(width=1920, height=1080):
    ensure_display()
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from hvgui.gui.shell.application import create_window, prepare

    prepare(QApplication.instance() or QApplication(["hvgui"]))
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    window = create_window(
        QSettings(f"{folder}/hvgui.ini", QSettings.Format.IniFormat), Path(folder)
    )
    window.setGeometry(0, 0, width, height)
    window.reset_layout()
    window.show()
    return window
