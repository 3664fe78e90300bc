"""The toolbar: what a lecturer uses every minute. Its tools act on the active pane."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from hvgui.base.errors import InputError
from hvgui.gui.controls.tools import Tools
from hvgui.gui.shell.window import MainWindow
from hvgui.state import Change

# As the window narrows, these lose their words in turn, and keep their icons.
_FIRST_TO_SHRINK = (
    ("Open", "Save", "Undo", "Redo"),
    ("Lecture", "Controls", "Notes"),
    ("Add slide", "Export", "Pin", "Hide", "Sweep"),
)


class Toolbar(QToolBar):
    """`commands` are the menus' actions, by the icon that each has here."""

    def __init__(self, window: MainWindow, commands: dict[str, QAction]) -> None:
        super().__init__("Toolbar", window, movable=False)
        self._window = window
        self.buttons: dict[str, QToolButton] = {}
        self._icons: dict[QAction, str] = {}
        self.setObjectName("toolbar")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)

        def add(**words_by_icon: str) -> None:
            for icon, words in words_by_icon.items():
                self._add(commands[icon], words, icon)

        add(gallery="Panels", lecture="Lecture")
        self.addSeparator()
        add(folder="Open", save="Save", undo="Undo", redo="Redo")
        self.addSeparator()
        add(compare="Compare", pin="Pin")
        self._add_menu("Hide", "Hide a curve or the headline", Tools.list_curves)
        self._add_menu("Sweep", "Plot a readout against a parameter", Tools.list_parameters)
        space = QWidget()
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(space)
        add(add="Add slide", export="Export", play="Present")
        self.addSeparator()
        add(controls="Controls", notes="Notes")
        self.buttons["Present"].setObjectName("present")
        self._pin = commands["pin"]
        self._pin.setCheckable(True)
        self._pin.triggered.connect(lambda: self._follow(Change()))
        window.store.subscribe(self._follow)
        window.appearance.changed.connect(self._restyle)
        self._follow(Change())
        self._restyle()

    def _add(self, action: QAction, words: str, icon: str) -> QToolButton:
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if keys:
            action.setToolTip(f"{action.toolTip()} ({keys})")
        action.setIconText(words)
        action.setIconVisibleInMenu(False)
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(words)
        self._icons[action] = icon
        self.buttons[words] = button
        return button

    def _add_menu(self, words: str, help: str, fill: Callable[[Tools, QMenu], None]) -> None:
        button = self._add(QAction(help, self), words, icon=words.lower())
        menu = QMenu(button)
        menu.aboutToShow.connect(partial(self._fill, menu, fill))
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _fill(self, menu: QMenu, fill: Callable[[Tools, QMenu], None]) -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        with suppress(InputError):  # a broken panel has no tools, and its pane says why
            fill(self._window.workspace.pane().tools, menu)

    def _follow(self, _change: Change) -> None:
        pane = self._window.store.document.pane()
        try:
            self._pin.setChecked(not pane.is_untouched and pane.scene.pin is not None)
        except InputError:
            self._pin.setChecked(False)

    def _restyle(self) -> None:
        appearance = self._window.appearance
        self.setIconSize(QSize(1, 1) * round(1.4 * appearance.em))
        for action, icon in self._icons.items():
            action.setIcon(appearance.icon(icon, on_accent=icon == "play"))
        self._fit()

    def _fit(self) -> None:
        styles = Qt.ToolButtonStyle
        for button in self.buttons.values():
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for names in _FIRST_TO_SHRINK:
            if self.sizeHint().width() > self.width():
                for name in names:
                    self.buttons[name].setToolButtonStyle(styles.ToolButtonIconOnly)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)
