"""The menus and their shortcuts, which also work while a pane floats."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMessageBox

from hvgui.base.errors import InputError
from hvgui.base.version import __version__
from hvgui.data import PICTURE_ENDINGS, TABLE_ENDINGS
from hvgui.figure.style.theme import THEMES
from hvgui.gui.common.choosers import choose_existing, file_kinds
from hvgui.gui.lecture.file_actions import SHIPPED
from hvgui.gui.pane.playback_bar import PlaybackBar
from hvgui.gui.shell.window import MainWindow
from hvgui.panels.catalogue import BUILT_IN
from hvgui.panels.registry import REGISTRY
from hvgui.state import Change

Command = Callable[[], object]
_Standard = QKeySequence.StandardKey
_POINTER_HELP = """\
Drag a handle, or a 3-D view, with the mouse. Where a plot takes points, click to add one and \
right-click to delete it. Drop a CSV file on the window to fit it.

Point at a plot to read its values, and click to leave a marker. Ctrl+wheel zooms, Shift+drag \
zooms to a box, and a drag pans a zoomed plot. Click an axis for its limits, double-click a title \
to enlarge its plot, and right-click for more.

With the keyboard, Tab walks the handles of a figure. The arrow keys move one, and Shift moves it \
further. [ and ] walk a set of points, and Delete removes one. + and − zoom, and Alt with \
the arrows pans. V shows a marker, and Shift with the arrows moves it. N goes to the next plot, Z \
enlarges it, M opens its menu, and Home returns to the default view. E lights each term of the \
equation in turn, as pointing at it does."""


def _shortcuts(keys: Iterable[str | _Standard]) -> list[QKeySequence]:
    """Return each key once. A standard one stands for all that this platform has for it."""
    found: list[QKeySequence] = []
    for key in keys:
        bindings = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        found += [each for each in bindings if each not in found]
    return found


class _MenuBuilder:
    """Fills one menu. If a command is refused, the active pane says why."""

    def __init__(self, menu: QMenu, window: MainWindow) -> None:
        self.menu = menu
        self.for_toolbar: dict[str, QAction] = {}
        self._window = window

    def add(self, text: str, command: Command, *keys: str | _Standard, icon: str = "") -> QAction:
        """Add a command. One with an `icon` is also on the toolbar."""
        area = self._window.area

        def run() -> None:
            try:
                command()
            except InputError as error:
                area.show_problem(error.on_screen)

        action = self.menu.addAction(text)
        action.setShortcuts(_shortcuts(keys))
        action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        action.triggered.connect(run)
        if icon:
            self.for_toolbar[icon] = action
        return action

    def add_separator(self) -> None:
        self.menu.addSeparator()

    def add_list(self, text: str, choices: Callable[[], list[tuple[str, Command]]]) -> None:
        """Add a submenu whose items are found each time that it opens."""
        submenu = _MenuBuilder(self.menu.addMenu(text), self._window)

        def fill() -> None:
            submenu.menu.clear()
            for label, command in choices():
                submenu.add(label.replace("&", "&&"), command)
            if submenu.menu.isEmpty():
                submenu.menu.addAction("None").setEnabled(False)

        submenu.menu.aboutToShow.connect(fill)


def _file_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    files = window.files
    endings = (".hvgui", *TABLE_ENDINGS, *PICTURE_ENDINGS, ".svg", ".pdf")
    kinds = file_kinds("Lectures, tables and pictures", endings)

    def recent() -> list[tuple[str, Command]]:
        return [(str(path), partial(files.open, path)) for path in files.recent]

    menu.add("&New Lecture", files.new, _Standard.New)
    menu.add(
        "&Open…",
        partial(choose_existing, window, "Open", kinds, window.open_file),
        _Standard.Open,
        icon="folder",
    )
    menu.add_list("Open &Recent", recent)
    menu.add("&Save Lecture", files.save, _Standard.Save, icon="save")
    menu.add("Save Lecture &As…", files.save_as, "Ctrl+Shift+S")
    menu.add_separator()
    menu.add("&Export…", window.choose_export, "Ctrl+E", icon="export")
    menu.add("Export the &Lecture…", window.choose_lecture_export, "Ctrl+Shift+E")
    menu.add_separator()
    menu.add("&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _edit_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    pane = window.workspace.pane
    menu.add("&Undo", window.store.undo, _Standard.Undo, icon="undo")
    menu.add("&Redo", window.store.redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
    menu.add_separator()
    menu.add("&Copy", window.copy, _Standard.Copy)
    menu.add("&Paste", window.paste, _Standard.Paste)
    menu.add("Copy &Figure", lambda: pane().copy_figure(), "Ctrl+Shift+C")
    menu.add_separator()
    menu.add("P&in or Unpin", lambda: pane().editor.toggle_pin(), "Ctrl+K", icon="pin")
    menu.add("Re&veal, or Hide the Headline", lambda: pane().editor.toggle_reveal(), "Ctrl+Shift+H")


def _add_playback(menu: _MenuBuilder, window: MainWindow) -> None:
    def on_bar(command: Callable[[PlaybackBar], None]) -> None:
        if bar := window.workspace.pane().playback:
            command(bar)

    actions = [
        menu.add("P&lay or Pause", partial(on_bar, PlaybackBar.toggle), "Ctrl+P"),
        menu.add("Step &Forward", partial(on_bar, lambda bar: bar.step(1)), "Ctrl+Right"),
        menu.add("Step &Back", partial(on_bar, lambda bar: bar.step(-1)), "Ctrl+Left"),
    ]

    def offer_if_it_has_steps(change: Change) -> None:
        if change.layout or change.jumped:
            try:
                has_steps = window.store.document.pane().scene.panel.timeline is not None
            except InputError:
                has_steps = False
            for action in actions:
                action.setEnabled(has_steps)

    window.store.subscribe(offer_if_it_has_steps)
    menu.menu.aboutToShow.connect(lambda: offer_if_it_has_steps(Change(layout=True)))


def _panel_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    area = window.area

    def turn_preset(steps: int) -> None:
        window.workspace.pane().editor.turn_preset(steps)

    def by_name() -> list[tuple[str, Command]]:
        return [(entry.title, partial(area.open_panel, entry.id)) for entry in REGISTRY.entries()]

    def choose_panel_file() -> None:
        kinds = file_kinds("Python files", (".py",))
        choose_existing(window, "Run a panel's file", kinds, area.open_panel_file)

    menu.add("C&hoose a Panel…", window.gallery.start, "Ctrl+T", "F2", icon="gallery")
    menu.add_list("&Go To", by_name)
    for number, listing in enumerate(BUILT_IN[:9], start=1):
        shortcut = QShortcut(QKeySequence(f"Ctrl+{number}"), window)
        shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)
        shortcut.activated.connect(partial(area.open_panel, listing.id))
    menu.add_separator()
    menu.add("Co&mpare Side by Side", area.compare, "Ctrl+Shift+K", icon="compare")
    menu.add("&Duplicate Pane", area.duplicate_pane, "Ctrl+Shift+D")
    menu.add("&Close Pane", area.close_pane, "Ctrl+W")
    menu.add("&Open Panel File…", choose_panel_file)
    menu.add("R&eload Panel File", area.reload, "Ctrl+Shift+L")
    menu.add_separator()
    menu.add("&Next Preset", partial(turn_preset, 1), "Ctrl+Down")
    menu.add("&Previous Preset", partial(turn_preset, -1), "Ctrl+Up")
    menu.add("&Reset to the Preset", partial(turn_preset, 0), "Ctrl+R")
    menu.add_separator()
    _add_playback(menu, window)


def _lecture_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    lecture = window.lecture
    organiser = window.organiser

    def displays() -> list[tuple[str, Command]]:
        return [
            (
                f"{screen.name() or 'Display'}, {screen.size().width()} × {screen.size().height()}",
                partial(window.present, screen),
            )
            for screen in QGuiApplication.screens()
        ]

    menu.add("&Present", window.present, "F5", "Shift+F5", "Ctrl+Return", icon="play")
    menu.add_list("Present &On", displays)
    menu.add("&Rehearse", window.rehearse, "Ctrl+F5")
    menu.add_separator()
    menu.add("&Next Step or Slide", partial(lecture.walk, 1), "PgDown")
    menu.add("&Back", partial(lecture.walk, -1), "PgUp")
    menu.add_separator()
    for action in (
        menu.add("&Add Slide", lecture.add, "Ctrl+L", icon="add"),
        menu.add("Add a Slide of Words On&ly", lecture.add_words, "Ctrl+Shift+M"),
    ):
        action.triggered.connect(window.sides.show_lecture)
    window.workspace.edit_words.setShortcut(QKeySequence("F6"))
    menu.menu.addAction(window.workspace.edit_words)
    menu.add("&Update Slide", lecture.update, "Ctrl+U")
    menu.add("Add the Change as a S&tep", lecture.record_step, "Ctrl+J")
    menu.add("R&eload Slide", lecture.back_to_saved, "Ctrl+Shift+R")
    menu.add_separator()
    menu.add("Begin or Rename a &Section…", organiser.ask_for_section)
    menu.add("Move Slide Earlier", partial(organiser.move_by, -1), "Ctrl+Shift+PgUp")
    menu.add("Move Slide Later", partial(organiser.move_by, 1), "Ctrl+Shift+PgDown")
    menu.add("&Duplicate Slide", organiser.duplicate, "Ctrl+D")
    menu.add("Delete Slide", organiser.delete)


def _view_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    appearance = window.appearance
    sides = window.sides
    for icon, action, key in (
        ("lecture", sides.lecture.toggleViewAction(), "F3"),
        ("controls", window.area.controls.toggle, "F4"),
        ("notes", sides.notes.toggleViewAction(), "F1"),
    ):
        action.setShortcut(QKeySequence(key))
        menu.menu.addAction(action)
        menu.for_toolbar[icon] = action
    menu.add_separator()
    themes = QActionGroup(menu.menu)
    for name in THEMES:
        action = menu.add(f"&{name.capitalize()} Theme", partial(appearance.set_theme, name))
        themes.addAction(action)
        action.setCheckable(True)
        action.setChecked(name == appearance.theme.name)
    menu.add_separator()
    menu.add("Lar&ger Text", partial(appearance.step_text_scale, 1), _Standard.ZoomIn, "Ctrl+=")
    menu.add("&Smaller Text", partial(appearance.step_text_scale, -1), _Standard.ZoomOut)
    menu.add("&Normal Text", partial(appearance.set_text_scale, 1.0), "Ctrl+0")
    menu.add_separator()
    menu.add("&Float or Dock the Pane", window.area.toggle_floating, "Ctrl+Shift+F")
    menu.add("F&ull Screen", window.toggle_full_screen, _Standard.FullScreen, "F11")
    menu.add("&Reset Layout", window.reset_layout)


def _help_menu(menu: _MenuBuilder, window: MainWindow) -> None:
    def tell(title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    about = (
        f"hvgui {__version__}\n\nInference with hidden variables in vision. "
        "Each panel's notes name its sources."
    )
    for title, path in SHIPPED.items():
        menu.add(f"Lecture: {title}", partial(window.files.open, path))
    menu.add("&Mouse and Keys", partial(tell, "Mouse and keys", _POINTER_HELP))
    menu.add("&About hvgui", partial(tell, "About hvgui", about)).setMenuRole(
        QAction.MenuRole.AboutRole
    )


def add_menus(window: MainWindow) -> dict[str, QAction]:
    """Add the menus, and return the commands that the toolbar repeats, by their icons."""
    for_toolbar: dict[str, QAction] = {}
    for title, fill in (
        ("&File", _file_menu),
        ("&Edit", _edit_menu),
        ("&Panel", _panel_menu),
        ("&Lecture", _lecture_menu),
        ("&View", _view_menu),
        ("&Help", _help_menu),
    ):
        menu = _MenuBuilder(window.menuBar().addMenu(title), window)
        fill(menu, window)
        for_toolbar |= menu.for_toolbar
    return for_toolbar
