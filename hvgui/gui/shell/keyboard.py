"""Keeping the keyboard with the window's commands, where a desktop would take it from them."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

# On Linux a text field would take these, with Ctrl, to move or to delete as in Emacs.
_EMACS_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)
_WAIT_FOR_FOCUS_MS = 400


class MenuKeysFirst(QObject):
    """Lets the menus' keys work while a text field has the focus."""

    def __init__(self, application: QApplication, parent: QObject) -> None:
        super().__init__(parent)
        application.focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit | QPlainTextEdit):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.modifiers() == Qt.KeyboardModifier.ControlModifier
            and event.key() in _EMACS_KEYS
        )


def take_focus(window: QWidget) -> None:
    """Give the keyboard to a window, after another of ours has closed.

    Some Wayland desktops then focus nothing, and refuse to be asked. They do focus a window that
    has just appeared.
    """

    def appear_again() -> None:
        if window.isVisible() and not window.isMinimized() and not QGuiApplication.focusWindow():
            window.hide()
            window.show()

    window.activateWindow()
    if QGuiApplication.platformName().startswith("wayland"):
        QTimer.singleShot(_WAIT_FOR_FOCUS_MS, window, appear_again)
