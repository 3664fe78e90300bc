"""The keys of a presentation. They are taken before any control sees them."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QWidget

Command = Callable[[], object]

_HELP = {
    "PageDown, PageUp": "the next step or slide, and back",
    "G": "go to a slide",
    "L, S, D, C": "pointer, spotlight, pen, and erase its ink",
    "Space": "play or pause",
    "H": "reveal what is hidden, or hide the headline",
    "P": "pin or unpin",
    "R": "back to the slide as saved",
    "T": "let the class answer trials, where the panel has them",
    "+, −, Alt+arrows": "zoom, pan",
    "V, Shift+arrows": "show the values at a marker, move it",
    "N, Z, M, Home": "next plot, enlarge it, its menu, the default view",
    "E": "light the equation's next term, and its marks",
    "B or .": "blank the audience's screen",
    "F, X": "with two displays: freeze the audience's, swap them",
    "?": "this list",
    "Esc": "put the tool down; or leave, keeping everything",
}
_COMMANDS = {
    Qt.Key.Key_PageDown: "Next",
    Qt.Key.Key_PageUp: "Back",
    Qt.Key.Key_Escape: "Escape",
    Qt.Key.Key_Space: "Play",
    Qt.Key.Key_Period: "Blank",
    Qt.Key.Key_Question: "Keys",
    Qt.Key.Key_B: "Blank",
    Qt.Key.Key_C: "Erase",
    Qt.Key.Key_D: "Pen",
    Qt.Key.Key_F: "Freeze",
    Qt.Key.Key_G: "Go to",
    Qt.Key.Key_H: "Reveal",
    Qt.Key.Key_L: "Pointer",
    Qt.Key.Key_P: "Pin",
    Qt.Key.Key_R: "Reload",
    Qt.Key.Key_S: "Spotlight",
    Qt.Key.Key_T: "Trials",
    Qt.Key.Key_X: "Swap",
}


class KeyList(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("keys")
        self.hide()

    def toggle(self) -> None:
        window = self.window()
        size = min(window.height() // 44, window.width() // 52)
        rows = "".join(
            f"<tr><td><b>{key}</b></td><td>{job}</td></tr>" for key, job in _HELP.items()
        )
        self.setText(f'<table cellpadding="{size // 3}" style="font-size: {size}px">{rows}</table>')
        self.adjustSize()
        self.move(window.rect().center() - self.rect().center())
        self.setVisible(self.isHidden())
        self.raise_()


class KeyFilter(QObject):
    """Installed on the application, so that the clicker works whatever has the focus."""

    def __init__(self, windows: Sequence[QWidget], commands: Mapping[str, Command]) -> None:
        super().__init__(windows[0])
        self._windows = windows
        self._commands = commands
        self.fields_take_letters = False  # as they must where a formula can be typed

    def _command_for(self, event: QKeyEvent, window: QWidget) -> str | None:
        modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        name = None if event.modifiers() & modifiers else _COMMANDS.get(Qt.Key(event.key()))
        if name in ("Next", "Back"):
            return name
        if window not in self._windows:  # in the main window, or in a menu, letters stay letters
            return None
        focus = QApplication.focusWidget()
        if not isinstance(focus, QLineEdit) or name == "Escape":
            return name
        if event.key() == Qt.Key.Key_Period:  # which many clickers send
            return None if focus.isModified() else name
        return None if self.fields_take_letters else name

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() not in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride)
            or not isinstance(event, QKeyEvent)
            or not isinstance(watched, QWidget)
        ):
            return False
        name = self._command_for(event, watched.window())
        if name is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            while popup := QApplication.activePopupWidget():
                popup.close()
            self._commands[name]()
        return True
