"""The middle of the window, where panes are tabbed, split or floated. It follows the document."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from hvgui.base.errors import InputError
from hvgui.gui.common.notices import Message
from hvgui.gui.pane.dock import PaneDock
from hvgui.gui.pane.widget import PaneWidget
from hvgui.gui.services import Services
from hvgui.gui.shell.comparison_bar import ComparisonBar
from hvgui.gui.shell.controls_column import ControlsColumn
from hvgui.gui.shell.recent_panes import RecentPanes
from hvgui.gui.shell.tabs import DockTabs
from hvgui.panels.finding import Card
from hvgui.panels.registry import REGISTRY, panel_for
from hvgui.state import Change, PaneState, pane_edits
from hvgui.state.reloading import Reload

_AREA = Qt.DockWidgetArea.TopDockWidgetArea


def _title(pane: PaneState) -> str:
    """Return the panel's title, with the number that tells a duplicate apart."""
    number = pane.id.partition("#")[2]
    return f"{REGISTRY.title(pane.panel_id)} {number}".strip()


class PaneArea(QMainWindow):
    """Has a dock for each of the document's panes, and computes only those that can be seen."""

    hinted = Signal(str)
    files_dropped = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._store = services.store
        self.docks: dict[str, PaneDock] = {}
        self._raised = self.active  # the pane that was last brought to the front
        self._is_covered = False
        self._missed: set[str] = set()  # the panes that have changed while it was covered
        self._pair: tuple[str, ...] = ()  # that stand side by side for a slide
        self.message_elsewhere: Message | None = None  # for when the panes are out of view
        self.controls = ControlsColumn(services.appearance)
        self.comparison = ComparisonBar(services.store)
        self._tabs = DockTabs(self)
        self._recent = RecentPanes()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockNestingEnabled(True)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._compute_what_shows)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        self.controls.toggle.toggled.connect(self._dress_docks)
        self._store.subscribe(self._follow)
        self._match_document()

    @property
    def active(self) -> str:
        return self._store.document.active

    def pane(self, pane_id: str | None = None) -> PaneWidget:
        """Return a pane's widget; by default, the active one's. Raises if its panel is broken."""
        dock = self.docks[pane_id] if pane_id else self._active_dock()
        dock.build()
        if dock.pane is None:
            raise InputError(dock.failure)
        return dock.pane

    def show_news(self, text: str) -> None:
        (self.message_elsewhere or self._active_dock().message).news(text)

    def show_problem(self, text: str) -> None:
        (self.message_elsewhere or self._active_dock().message).problem(text)

    def open_panel(self, panel_id: str) -> None:
        self._store.apply(partial(pane_edits.open_panel, panel_id=panel_id))
        self.raise_active()

    def open_card(self, card: Card) -> None:
        """Open what was chosen in the gallery."""
        self.open_panel(card.panel_id)
        if card.preset:
            self.pane().editor.load_preset(card.preset)
        self.focus_figure()

    def begin_with(self, panel_id: str) -> None:
        """Open a panel at launch, in place of the first one if that holds no work."""
        first = self._store.document.pane()
        self.open_panel(panel_id)
        if first.is_untouched and first.id != self.active:
            self.close_pane(first.id)
        self._store.forget_history()

    def focus_figure(self) -> None:
        if pane := self._built_active_pane():
            pane.view.setFocus()

    def _built_active_pane(self) -> PaneWidget | None:
        dock = self._active_dock()
        dock.build()
        return dock.pane

    def activate(self, pane_id: str) -> None:
        self._store.apply(partial(pane_edits.activate, pane_id=pane_id))
        self.raise_active()

    def duplicate_pane(self) -> None:
        self._store.apply(pane_edits.duplicate_pane)

    def compare(self) -> None:
        """Open the active pane's scene beside itself."""
        original = self.docks[self.active]
        original.setFloating(False)
        self._store.apply(pane_edits.duplicate_to_compare)
        self._split(original, self.docks[self.active])

    def side_by_side(self) -> list[str]:
        """Return the two panes that stand beside each other, from the left, if there are two."""
        docks = self._docked_in_front()
        return [dock.pane_id for dock in docks] if len(docks) == 2 and self.isVisible() else []

    def _docked_in_front(self) -> list[PaneDock]:
        shown = (dock for dock in self.docks.values() if dock.is_in_front and not dock.isHidden())
        docked = [dock for dock in shown if not dock.isFloating()]
        return sorted(docked, key=lambda dock: (dock.x(), dock.y()))

    def _split(self, left: PaneDock, right: PaneDock) -> None:
        self.addDockWidget(_AREA, right, Qt.Orientation.Horizontal)
        for dock in (left, right):
            dock.raise_()
        self.raise_active()
        QTimer.singleShot(0, self, self._share_width)

    def _pair_for_slide(self) -> bool:
        """Put a slide's two panes side by side, or back into tabs. Return whether any moved."""
        panes = self._store.document.slide_panes
        pair = panes if len(panes) == 2 and all(each in self.docks for each in panes) else ()
        if pair == self._pair or self._is_covered or not self.isVisible():
            return False
        old = [self.docks[each] for each in self._pair if each in self.docks]
        self._pair = pair
        if len(old) == 2 and not any(dock.isFloating() for dock in old):
            for dock in (*self._tabs_beside(old[1]), old[1]):
                self.tabifyDockWidget(old[0], dock)
            self.raise_active()
        docks = [self.docks[each] for each in pair]
        if docks and not any(dock.isFloating() for dock in docks):
            self._split(*docks)
        return True

    def close_pane(self, pane_id: str | None = None) -> None:
        pane_id = pane_id or self.active
        try:
            self._store.jump(partial(pane_edits.close_pane, pane_id=pane_id), pane_id)
        except InputError as error:
            self.show_problem(str(error))

    def pane_for(self, file: str | Path) -> PaneWidget:
        """Return the active pane if it takes such a file, or else bring up one that does."""
        active = self._built_active_pane()
        self.open_panel(panel_for(file, active.editor.panel if active else None).id)
        return self.pane()

    def open_panel_file(self, path: Path) -> None:
        """Run a panel's file, for the first time or again, and show the panel."""
        path = path.resolve()
        known = next(
            (each for each in REGISTRY.entries(installed=False) if each.path == path), None
        )
        old_id = known.id if known else None
        entry = REGISTRY.add_file(path)
        old_id = old_id or entry.id
        for pane in self._store.document.panes:
            if pane.panel_id == old_id:
                self.docks[pane.id].clear()
        refusals = []
        if entry.panel and not entry.failure:
            reload = Reload(old_id, entry.panel)
            refusals = reload.refusals(self._store.document)
            self._store.rewrite(reload)
        self.open_panel(entry.id)
        self._match_document()
        if refusals:
            self.show_problem(" ".join([f"Reloaded {path.name}.", *refusals]))
        elif known and not entry.failure:
            self.show_news(f"Reloaded {path.name}.")

    def reload(self, pane_id: str | None = None) -> None:
        entry = REGISTRY.entry(self._store.document.pane(pane_id).panel_id)
        if entry and entry.path:
            self.open_panel_file(entry.path)
        else:
            self.show_problem("Only a panel that was opened from a .py file can be reloaded.")

    def raise_active(self) -> None:
        self._raised = self.active
        self._active_dock().show()
        self._active_dock().raise_()

    def toggle_floating(self) -> None:
        dock = self.docks[self.active]
        dock.setFloating(not dock.isFloating())
        self.activate(dock.pane_id)

    def reset_layout(self) -> None:
        """Make every open pane a tab, with the active one in front."""
        panes = self._store.document.panes
        docks = [self.docks[pane.id] for pane in panes]
        active = self.active
        for dock in docks:
            dock.hide()  # side by side, even for an instant, they would stretch the window
        for dock in docks:
            dock.setFloating(False)
            self.addDockWidget(_AREA, dock)
        for dock in docks[1:]:
            self.tabifyDockWidget(docks[0], dock)
        self._match_document()
        self.activate(active)

    def set_covered(self, is_covered: bool) -> None:
        """Say whether a presentation hides the panes, which then need not keep up with it."""
        self._is_covered = is_covered
        if not is_covered and self._missed:
            missed = frozenset(self._missed)
            self._missed.clear()
            self._follow(Change(panes=missed, jumped=missed, layout=True, lecture=True))
        self._compute_what_shows()

    def adopt_restored_layout(self) -> None:
        """Open the untouched panes that a saved layout floats or splits off.

        Otherwise the document says which are open: a layout of version 1 has every panel as a tab.
        """
        document = self._store.document
        for pane in document.panes:
            dock = self.docks[pane.id]
            stands_alone = dock.isFloating() or not self._tabs_beside(dock)
            if pane.is_untouched and stands_alone and not dock.isHidden():
                document = document.with_pane(replace(pane, is_open=True))
        self._store.apply(lambda _: document)
        self._store.forget_history()
        self._match_document()
        self.raise_active()

    def _tabs_beside(self, dock: PaneDock) -> list[QDockWidget]:
        return [other for other in self.tabifiedDockWidgets(dock) if not other.isHidden()]

    def _active_dock(self) -> PaneDock:
        if self.active not in self.docks:  # another listener has heard of a new pane before us
            self._match_document()
        return self.docks[self.active]

    def _follow(self, change: Change) -> None:
        if self._is_covered:
            self._missed |= change.panes | {self.active}
            return
        if change.layout or change.jumped:
            self._match_document()
        if change.lecture:
            self._later.start()
        for pane_id in change.panes:
            dock = self.docks.get(pane_id)
            if dock is None or not dock.is_built:
                continue
            if dock.pane and dock.pane.editor.is_current:
                dock.pane.refresh(jumped=pane_id in change.jumped, stepped=change.stepped)
            else:
                dock.clear()
                self._later.start()
        if self.active != self._raised or self.active in change.jumped:
            self.raise_active()

    def _match_document(self) -> None:
        """Add, remove, show and hide docks, until they are the document's panes."""
        document = self._store.document
        previous = None
        for pane in document.panes:
            if pane.id not in self.docks:
                self._add_dock(pane.id, beside=previous)
            dock = self.docks[pane.id]
            dock.setWindowTitle(_title(pane).replace("&", "&&"))
            dock.title_bar.name.setText(_title(pane))
            if not pane.is_open:
                dock.clear()
            if dock.isHidden() == pane.is_open:
                dock.setVisible(pane.is_open)
            if pane.is_open and not dock.isFloating():
                previous = dock
        for pane_id in [each for each in self.docks if document.find_pane(each) is None]:
            dock = self.docks.pop(pane_id)
            dock.clear()
            self.removeDockWidget(dock)
            dock.deleteLater()
        self._later.start()

    def _add_dock(self, pane_id: str, beside: PaneDock | None) -> None:
        docked = (
            dock for dock in self.docks.values() if not (dock.isFloating() or dock.isHidden())
        )
        beside = beside or next(docked, None)
        self.docks[pane_id] = dock = PaneDock(pane_id, self._services, self)
        dock.hide()
        self.addDockWidget(_AREA, dock)
        if beside:
            self.tabifyDockWidget(beside, dock)
        dock.visibilityChanged.connect(self._note_visibility)
        dock.dockLocationChanged.connect(self._share_width)
        dock.topLevelChanged.connect(lambda: self._later.start())
        dock.dockLocationChanged.connect(lambda: self._later.start())
        dock.files_dropped.connect(self.files_dropped)
        dock.hinted.connect(self.hinted)
        dock.close_requested.connect(self.close_pane)
        dock.reload_requested.connect(self.reload)

    def _share_width(self) -> None:
        """Make side-by-side docks equally wide. One that is dropped would get its least width."""
        shown: list[QDockWidget] = [
            dock for dock in self.docks.values() if dock.is_in_front and not dock.isFloating()
        ]
        if len(shown) > 1 and self.isVisible():
            widths = [self.width() // len(shown)] * len(shown)
            self.resizeDocks(shown, widths, Qt.Orientation.Horizontal)

    def _note_visibility(self, is_visible: bool) -> None:
        # While docks are being arranged each may show for an instant, so act once that is over.
        dock = self.sender()
        if isinstance(dock, PaneDock):
            dock.is_in_front = is_visible
            self._later.start()

    def _compute_what_shows(self) -> None:
        if self._pair_for_slide():
            self._later.start()
            return
        in_front = [
            dock for dock in self.docks.values() if dock.is_in_front and not dock.isHidden()
        ]
        for dock in list(self.docks.values()):
            is_shown = dock in in_front and not self._is_covered
            if is_shown:
                dock.build()
            if dock.pane:
                dock.pane.set_on_show(is_shown)
        if self._is_covered:
            return
        if in_front and self.docks[self.active] not in in_front and self.isVisible():
            self._follow_user_to(in_front[0])
        self._dress_docks()
        self._recent.free_the_oldest(
            self.docks, [self.active, *(dock.pane_id for dock in in_front)]
        )

    def _dress_docks(self) -> None:
        """Name each pane once, show the controls of the active one, and compare neighbours."""
        self._tabs.adopt_new_bars()
        shown = [dock for dock in self.docks.values() if not dock.isHidden()]
        owner = self.controls.arrange(list(self.docks.values()), self.docks[self.active])
        for dock in shown:
            is_named = not (dock.isFloating() or self._tabs_beside(dock))
            dock.title_bar.set_form(is_named, is_closable=len(shown) > 1)
            dock.title_bar.set_active(dock is owner)
        docked = self._docked_in_front()
        for dock in shown:
            if dock.pane:
                dock.pane.view.set_has_neighbour(dock in docked and len(docked) > 1)
                if dock not in docked:
                    dock.pane.view.share_axes_with(None)
        self.comparison.compare([dock.pane for dock in docked if dock.pane])

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        for dock in list(self.docks.values()):
            if new and dock.is_in_front and not self._is_covered and dock.isAncestorOf(new):
                self._follow_user_to(dock)

    def _follow_user_to(self, dock: PaneDock) -> None:
        """Activate a pane that the user has brought forward, and which need not be raised."""
        pane = self._store.document.find_pane(dock.pane_id)
        if pane and pane.is_open and self._raised == self.active:
            self._raised = pane.id
            self._store.apply(partial(pane_edits.activate, pane_id=pane.id))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # a tab raised before its bar exists does not stay in front
            self.layout().activate()  # type: ignore[union-attr]
            self._active_dock().raise_()
            self._later.start()
