"""The menus and their shortcuts, which also work while a panel floats."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from hvgui import __version__
from hvgui.figure.theme import THEMES
from hvgui.gui.stage import Stage
from hvgui.gui.transport import Transport

if TYPE_CHECKING:
    from hvgui.gui.window import Window

_Keys = str | QKeySequence.StandardKey
_POINTER_HELP = """\
Drag a handle, or a 3-D view, with the mouse. Where a plot takes points, click to add one and \
right-click to delete it. Drop a CSV file on the window to fit it.

With the keyboard, Tab walks the handles of a figure. The arrow keys move one, and Shift moves it \
further. [ and ] walk a set of points, and Delete removes one."""


def _add(menu: QMenu, text: str, run: Callable[[], object], *keys: _Keys) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
    action.triggered.connect(lambda: run())
    return action


def _turn_preset(stage: Stage, steps: int) -> None:
    session = stage.pane().session
    names = [preset.name for preset in session.panel.presets]
    session.load_preset(names[(names.index(session.preset) + steps) % len(names)])


def _file_menu(menu: QMenu, window: "Window") -> None:
    stage, standard = window.stage, QKeySequence.StandardKey
    _add(menu, "&Open a Table…", lambda: stage.table_pane().choose_table(), standard.Open)
    menu.addSeparator()
    _add(menu, "&Export…", lambda: stage.pane().choose_export(), "Ctrl+E")
    _add(menu, "&Copy Figure", lambda: stage.pane().copy_figure(), "Ctrl+Shift+C")
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _panel_menu(menu: QMenu, stage: Stage) -> None:
    for number, (panel_id, dock) in enumerate(stage.docks.items(), start=1):
        _add(
            menu,
            dock.panel.title,
            partial(stage.bring_up, panel_id),
            *[f"Ctrl+{number}"] * (number < 10),
        )
    menu.addSeparator()
    _add(menu, "&Next Preset", partial(_turn_preset, stage, 1), "Ctrl+Down")
    _add(menu, "&Previous Preset", partial(_turn_preset, stage, -1), "Ctrl+Up")
    _add(menu, "&Reset to the Preset", partial(_turn_preset, stage, 0), "Ctrl+R")
    menu.addSeparator()

    def on_transport(run: Callable[[Transport], None]) -> None:
        if transport := stage.pane().transport:
            run(transport)

    playback = [
        _add(menu, "P&lay or Pause", partial(on_transport, Transport.toggle), "Ctrl+P"),
        _add(menu, "Step &Forward", partial(on_transport, lambda bar: bar.step(1)), "Ctrl+Right"),
        _add(menu, "Step &Back", partial(on_transport, lambda bar: bar.step(-1)), "Ctrl+Left"),
    ]

    def offer_playback() -> None:
        for action in playback:
            action.setEnabled(stage.docks[stage.current].panel.timeline is not None)

    stage.current_changed.connect(offer_playback)
    offer_playback()


def _view_menu(menu: QMenu, window: "Window") -> None:
    appearance, standard, stage = window.appearance, QKeySequence.StandardKey, window.stage
    for dock, key in ((window.navigator_dock, "F2"), (window.notes_dock, "F1")):
        dock.toggleViewAction().setShortcut(QKeySequence(key))
        menu.addAction(dock.toggleViewAction())
    menu.addSeparator()
    themes = QActionGroup(menu)
    for name in THEMES:
        action = themes.addAction(
            _add(menu, f"&{name.capitalize()} Theme", partial(appearance.set_theme, name))
        )
        action.setCheckable(True)
        action.setChecked(name == appearance.theme.name)
    menu.addSeparator()
    _add(menu, "Lar&ger Text", partial(appearance.step_text_scale, 1), standard.ZoomIn, "Ctrl+=")
    _add(menu, "&Smaller Text", partial(appearance.step_text_scale, -1), standard.ZoomOut)
    _add(menu, "&Normal Text", partial(appearance.set_text_scale, 1.0), "Ctrl+0")
    menu.addSeparator()
    _add(menu, "&Float or Dock the Panel", stage.toggle_floating, "Ctrl+Shift+F")
    _add(menu, "F&ull Screen", window.toggle_full_screen, "F11")
    _add(menu, "&Reset Layout", window.reset_layout)


def _help_menu(menu: QMenu, window: "Window") -> None:
    def tell(title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    about = (
        f"hvgui {__version__}\n\nInference with hidden variables in vision. "
        "Each panel's notes name its sources."
    )
    _add(menu, "&Mouse and Keys", partial(tell, "Mouse and keys", _POINTER_HELP))
    _add(menu, "&About hvgui", partial(tell, "About hvgui", about))


def build_menus(window: "Window") -> None:
    bar = window.menuBar()
    _file_menu(bar.addMenu("&File"), window)
    _panel_menu(bar.addMenu("&Panel"), window.stage)
    _view_menu(bar.addMenu("&View"), window)
    _help_menu(bar.addMenu("&Help"), window)
