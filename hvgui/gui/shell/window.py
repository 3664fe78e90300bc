"""The main window: the panes, with the lecture, the controls and the notes around them."""

import re
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QScreen,
    QShowEvent,
)
from PySide6.QtWidgets import QDockWidget, QMainWindow

from hvgui.base.errors import InputError
from hvgui.data import PICTURE_ENDINGS, Pasted
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.compute import Compute
from hvgui.gui.common.notices import ProgressStrip
from hvgui.gui.exporter import Exporter
from hvgui.gui.lecture.autosave import Autosave
from hvgui.gui.lecture.file_actions import INTRODUCTION, FileActions
from hvgui.gui.lecture.organiser import SlideOrganiser
from hvgui.gui.notes.browser import NotesBrowser
from hvgui.gui.pane.dock import dropped_files
from hvgui.gui.present.presenter import Presenter
from hvgui.gui.services import Services
from hvgui.gui.shell.gallery import Gallery
from hvgui.gui.shell.keyboard import take_focus
from hvgui.gui.shell.offers import offer, offer_recovery
from hvgui.gui.shell.pane_area import PaneArea
from hvgui.gui.shell.quitting import QuitGuard
from hvgui.gui.shell.side_docks import SideDocks
from hvgui.gui.shell.workspace import Workspace
from hvgui.gui.transfer.importer import pasted_picture
from hvgui.gui.transfer.lecture_dialog import LectureExportDialog
from hvgui.lecture.files import holds_scenes
from hvgui.lecture.slides import readable_slides
from hvgui.panels.registry import is_panel_file
from hvgui.state import Change, LectureEditor, Store


class MainWindow(QMainWindow):
    """It makes the store and the parts that show it. The working state is kept under `home`."""

    def __init__(self, settings: QSettings, home: Path) -> None:
        super().__init__()
        self._settings = settings
        self._may_close = False
        self._is_covered = False
        self._once_mapped = QTimer(self, singleShot=True, interval=300)
        self._once_mapped.timeout.connect(self._raise_floating_docks)
        self.setAcceptDrops(True)
        self.store = store = Store()
        self.appearance = Appearance(settings, self)
        self.compute = Compute(self)
        self.exporter = Exporter(self.compute, self)
        services = Services(store, self.compute, self.appearance, self.exporter, settings)
        self.area = PaneArea(services)
        self.lecture = LectureEditor(store, self.area.show_problem, self.area.side_by_side)
        self.workspace = Workspace(services, self.area, self.lecture)
        self.files = FileActions(services, self.lecture, settings, self)
        self.autosave = Autosave(home, store, self.compute, self)
        self._services = services
        self._presenter: Presenter | None = None
        self.gallery = Gallery(services, self)
        self.organiser = SlideOrganiser(services, self.lecture, self.workspace.edit_words)
        self.notes = NotesBrowser(store, self.compute, self.appearance)
        self.sides = SideDocks(self, self.appearance, lecture=self.organiser, notes=self.notes)
        self.export_progress = ProgressStrip(self.exporter.cancel)
        self._guard = QuitGuard(services, self.lecture, self.files, window=self)
        self.setCentralWidget(self.workspace)
        self.export_progress.row.setContentsMargins(10, 0, 0, 0)  # it sets the bar's height
        self.statusBar().addPermanentWidget(self.export_progress)
        self.export_progress.hide()
        self._connect()
        self.resize(self.screen().availableSize() * 0.94)
        self.sides.reset()
        self._restore()

    def _connect(self) -> None:
        self.store.subscribe(self._follow)
        self.area.hinted.connect(self.statusBar().showMessage)
        self.area.files_dropped.connect(self.open_files)
        self.organiser.copy_requested.connect(self.files.copy_slides)
        self.organiser.paste_requested.connect(self.files.paste)
        self.gallery.chosen.connect(self.area.open_card)
        self.exporter.progressed.connect(self.export_progress.show_progress)
        self._guard.cleared.connect(self.close_without_asking)
        self.files.opened.connect(self.sides.show_lecture)
        self.autosave.resumed.connect(self._announce_recovery)
        for source in (self.files, self.exporter):
            source.succeeded.connect(self.area.show_news)
            source.failed.connect(self.area.show_problem)
        # Later, because showing a message builds the active pane, which is not yet settled.
        self.autosave.failed.connect(self.area.show_problem, Qt.ConnectionType.QueuedConnection)

    @property
    def presenter(self) -> Presenter:
        """It is built when it is first wanted, which keeps the launch quick."""
        if self._presenter is None:
            self._presenter = Presenter(self._services, self.lecture)
            self._presenter.ended.connect(self._stop_presenting)
            for window in (self._presenter.audience, self._presenter):
                self.destroyed.connect(window.deleteLater)
        return self._presenter

    @property
    def is_presenting(self) -> bool:
        return self._presenter is not None and self._presenter.isVisible()

    def open_file(self, path: Path) -> None:
        self.open_files([path])

    def open_files(self, paths: list[Path]) -> None:
        """Open the first of the files, or as many as its panel takes at once."""
        if self.workspace.is_editing and paths[0].suffix.lower() in PICTURE_ENDINGS:
            self.workspace.editor.insert_picture_file(paths[0])
        elif holds_scenes(paths[0]):
            self.files.open(paths[0])
        elif is_panel_file(paths[0]):
            self.area.show_problem(
                f"{paths[0].name} is a program. To run it as a panel, use Panel > Open Panel File."
            )
        else:
            pane = self.area.pane_for(paths[0])
            pane.importer.open(paths[0], then=paths[1 : pane.editor.panel.files])

    def copy(self) -> None:
        """Copy the chosen slides if the list has the focus, and otherwise what is on view."""
        document = self.store.document
        if self.organiser.slides.hasFocus() or self.workspace.is_editing:
            self.organiser.copy()
        else:
            self.files.copy_slides((document.pane().slide,))

    def choose_export(self) -> None:
        if self.workspace.is_editing:
            self.choose_lecture_export()
        else:
            self.area.pane().choose_export()

    def choose_lecture_export(self) -> None:
        slides = readable_slides(self.lecture.slides)
        if not slides:
            raise InputError("The lecture has no slides yet. Press Add slide first.")
        LectureExportDialog(slides, self.files.name, self._services, self).open()

    def paste(self) -> None:
        """Take a file, cells, a picture or slides. A spreadsheet offers cells as a picture too."""
        clipboard = QGuiApplication.clipboard()
        mime = clipboard.mimeData()
        text = mime.text().strip("\r\n") if mime else ""
        is_cells = bool(re.search(r"[\t\r\n]", text)) and not text.lstrip().startswith("{")
        if mime and (paths := dropped_files(mime)):
            self.open_files(paths)
        elif is_cells:
            cells = Pasted("the pasted cells", f"{text}\n".encode(errors="replace"))
            self.area.pane_for("pasted.tsv").importer.open(cells)
        elif mime and mime.hasImage() and self.workspace.is_editing:
            self.workspace.editor.insert_picture(pasted_picture(clipboard.image()))
        elif mime and mime.hasImage():
            self.area.pane_for("pasted.png").importer.take_picture(clipboard.image())
        else:
            self.files.paste()

    def offer_introduction(self) -> None:
        """Offer the first of the shipped lectures, on the first launch only."""
        if self._settings.contains("offered") or self.lecture.slides:
            return
        self._settings.setValue("offered", True)

        def accept() -> None:
            self.files.open(INTRODUCTION)
            bar.deleteLater()

        bar = offer(
            self, "New here? A lecture walks through the first panels.", {"Open it": accept}
        )

    def present(self, screen: QScreen | None = None) -> None:
        """Present on the given display, or else on one that this window is not on, if any.

        Another display, if there is one, gets the presenter's screen.
        """
        if screen is None and self.is_presenting:
            self.presenter.activateWindow()
            return
        screens = sorted(QGuiApplication.screens(), key=lambda each: each is not self.screen())
        audience = screen or screens[min(1, len(screens) - 1)]
        self._start_presenting(
            audience, next((each for each in screens if each is not audience), None)
        )

    def rehearse(self) -> None:
        """Show the presenter's screen alone."""
        self._start_presenting(None, self.screen())

    def _start_presenting(self, audience: QScreen | None, lecturer: QScreen | None) -> None:
        try:
            if not self.store.document.shows_words:
                self.area.pane()
        except InputError as error:
            self.area.show_problem(f"This pane cannot be presented. {error}")
            return
        self._set_covered(True)
        self.presenter.start(audience, lecturer)

    def _set_covered(self, is_covered: bool) -> None:
        if is_covered != self._is_covered:
            self._is_covered = is_covered
            for part in (self.workspace, self.area, self.organiser):
                part.set_covered(is_covered)

    def toggle_full_screen(self) -> None:
        dock = self.area.docks[self.area.active]
        target = dock if dock.isFloating() else self
        target.setWindowState(target.windowState() ^ Qt.WindowState.WindowFullScreen)

    def reset_layout(self) -> None:
        self.area.reset_layout()
        self.area.controls.toggle.setChecked(True)
        self.sides.reset()
        if self.lecture.slides:
            self.sides.show_lecture()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _restore(self) -> None:
        """Bring back the panes, and then their places, which Qt restores by their names."""
        has_panes = self.autosave.restore()
        for folder in self.autosave.others:
            offer_recovery(self, folder, self.autosave, self.files)
        geometry, sides, panes = map(self._settings.value, ("geometry", "sides", "stage"))
        if all(isinstance(saved, QByteArray) for saved in (geometry, sides, panes)):
            self.restoreGeometry(geometry)  # Qt itself brings the main window back onto a screen
            if not (self.restoreState(sides) and self.area.restoreState(panes)):
                self.reset_layout()
            for dock in self.findChildren(QDockWidget):
                if dock.isFloating() and QGuiApplication.screenAt(dock.geometry().center()) is None:
                    dock.setFloating(False)
            self.area.adopt_restored_layout()
            active = str(self._settings.value("panel"))
            if not has_panes and active in self.area.docks:
                self.area.activate(active)
                self.store.forget_history()
        self.area.controls.toggle.setChecked(not self._settings.value("folded", False, type=bool))
        if self.lecture.slides:
            self.sides.show_lecture()
        self.area.raise_active()
        self._retitle()

    def _save_layout(self) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.setValue("sides", self.saveState())
        self._settings.setValue("stage", self.area.saveState())
        self._settings.setValue("panel", self.area.active)
        self._settings.setValue("folded", not self.area.controls.toggle.isChecked())
        self._settings.sync()

    def _announce_recovery(self) -> None:
        if self.lecture.slides:
            self.sides.show_lecture()
        self.area.show_news("hvgui did not close properly. This is where you were.")

    def _stop_presenting(self) -> None:
        self._set_covered(False)
        take_focus(self)

    def _follow(self, change: Change) -> None:
        if change.lecture:
            self._retitle()

    def _retitle(self) -> None:
        is_named = self.store.path or self.lecture.slides
        self.setWindowTitle(f"{self.files.name}[*] – hvgui" if is_named else "hvgui[*]")
        self.setWindowModified(self.store.modified)

    def _raise_floating_docks(self) -> None:
        for dock in self.findChildren(QDockWidget):
            if dock.isFloating():
                dock.raise_()

    def changeEvent(self, event: QEvent) -> None:
        """Come back to life if the lecturer turns to this window during a presentation."""
        if event.type() == QEvent.Type.ActivationChange:
            self._set_covered(self.is_presenting and not self.isActiveWindow())
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._once_mapped.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.is_presenting:
            self.presenter.close()
        if not self._may_close and self._guard.ask():
            event.ignore()
            return
        self._save_layout()
        self.store.stop_activities()
        self.store.close()
        self.compute.stop()
        self.autosave.finish()
        for dock in self.area.docks.values():
            if dock.isFloating():
                dock.hide()  # or it would keep the program alive

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := dropped_files(event.mimeData()):
            self.open_files(paths)
            event.accept()
