"""Starting Qt, or saying in one line why it cannot start."""

import builtins
import ctypes
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from hvgui.base.errors import InputError
from hvgui.base.streams import report_failure
from hvgui.gui.opening import Opening

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WITHOUT_DISPLAY = (
    "Use a desktop or 'ssh -X', or work without a window: 'hvgui export PANEL -o figure.pdf'."
)


def why_qt_is_missing(error: Exception) -> str:
    """Return the likely cause of a failure to load Qt, and the mend."""
    rival = Path(sys.prefix, "Library", "bin", "icuuc.dll")  # where conda keeps it
    if "DLL load failed" in str(error) and rival.is_file():
        return (
            f"Qt cannot be loaded, probably because {rival} is found in place of Windows' own. "
            "Install hvgui outside conda, or in a new environment without the package icu."
        )
    is_bundle = getattr(sys, "frozen", False)  # which has no checkout and no pip
    library = re.search(r"(lib[\w+.-]+\.so[\d.]*): cannot open", str(error))
    if library:
        need = f"Qt needs the system library {library[1]}. Install the package that holds it"
        if is_bundle:
            return f"{need}."
        return f"{need}; on Debian or Ubuntu, 'make run' in the checkout installs them all."
    mend = "Unpack the whole archive again." if is_bundle else "Reinstall hvgui with pip."
    return f"Qt cannot be loaded ({' '.join(str(error).split())}). {mend}"


def _why_no_platform() -> str:
    from PySide6.QtCore import QLibraryInfo

    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return f"Qt cannot start its {platform!r} platform. Unset QT_QPA_PLATFORM and try again."
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return why_qt_is_missing(error)
    return f"Cannot open the display {os.environ.get('DISPLAY', '')!r}. {_WITHOUT_DISPLAY}"


def _create_application() -> "QApplication":
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    from hvgui.gui.common.qt_application import QtApplication

    def exit_before_qt_aborts(kind: QtMsgType, _context: object, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            report_failure(_why_no_platform())
            os._exit(2)

    qInstallMessageHandler(exit_before_qt_aborts)
    application = QtApplication(["hvgui"])
    qInstallMessageHandler(None)
    return application


def load_qt() -> None:
    """Import Qt, and take out the import hook that PySide installs.

    The hook serves PySide's optional snake_case names, which we do not use. It reads the source of
    every module that is imported later, and so slows the loading of scipy.
    """
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def launch(opening: Opening) -> int:
    """Open the window, and return the exit status."""
    ways_to_show = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, ways_to_show)):
        raise InputError(f"There is no display. {_WITHOUT_DISPLAY}")
    try:
        load_qt()
        application = _create_application()
        from hvgui.gui.shell.application import run_window
    except ImportError as error:
        raise InputError(why_qt_is_missing(error)) from None
    return run_window(application, opening)
