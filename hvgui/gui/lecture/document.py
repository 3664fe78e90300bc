"""The lecture as a file: opening, saving, recent files, the clipboard, and the prompt to save."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from hvgui.base.errors import InputError
from hvgui.base.files import resource
from hvgui.base.numerals import counted
from hvgui.gui.child import in_child
from hvgui.gui.choosers import choose_new
from hvgui.gui.compute import explain
from hvgui.gui.lecture.workspace import Workspace
from hvgui.gui.worker import Done, Report
from hvgui.lecture import BadScene, Lecture, Scene, files

SHIPPED = {
    "Hidden Variables": resource("lectures", "hidden-variables.hvgui"),
    "From Probability to the Margin": resource("lectures", "probability-to-margin.hvgui"),
}
INTRODUCTION = SHIPPED["Hidden Variables"]
_MOST_RECENT = 8
Then = Callable[[], object]

_SMALL_BYTES = 2 * 10**6


class Document(QObject):
    changed = Signal()  # its name, or whether it is saved
    opened = Signal()
    failed = Signal(str)
    succeeded = Signal(str)

    def __init__(self, workspace: Workspace, settings: QSettings, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._settings, self._window = workspace, settings, window
        self.path: Path | None = None
        self._saved: Lecture | None = ()
        workspace.lecture_changed.connect(self.changed)

    @property
    def unsaved(self) -> bool:
        return self._workspace.lecture != self._saved

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def recent(self) -> list[Path]:
        names = self._settings.value("recent")
        return [
            Path(str(name))
            for name in (names if isinstance(names, list) else filter(None, [names]))
        ]

    def resume(self, path: Path | None, unsaved: bool) -> None:
        self.path, self._saved = path, None if unsaved else self._workspace.lecture
        self.changed.emit()

    def new(self) -> None:
        self.once_safe(lambda: self._begin((), None))

    def open(self, path: Path) -> None:
        """A large file holds large tables, so a child process reads it."""

        def receive(report: Report) -> None:
            if isinstance(report, Done):
                self.take(report.result, path)
            elif isinstance(report, Exception):
                self.failed.emit(explain(report))
            else:
                self.succeeded.emit(f"{report.label}…")

        compute = self._workspace.session.compute
        compute.cancel("lecture")
        if (
            path.suffix.lower() == files.ENDING
            and path.is_file()
            and path.stat().st_size > _SMALL_BYTES
        ):
            compute.submit(
                "lecture", in_child(f"Opening {path.name}", files.open_lecture, path), receive
            )
            return
        try:
            self.take(files.open_lecture(path, self._workspace.assets), path)
        except InputError as error:
            self.failed.emit(str(error))

    def take(self, lecture: Lecture, path: Path, index: int = 0, then: Then = lambda: None) -> None:
        """A picture's one scene is simply shown. Anything else becomes the lecture."""
        is_picture, was_unsaved = path.suffix.lower() != files.ENDING, self.unsaved

        def begin() -> None:
            # Answering "Save" to the prompt may have just rewritten this very file.
            just_saved = was_unsaved and not self.unsaved and path.resolve() == self.path
            fresh = self._workspace.lecture if just_saved else lecture
            self._begin(fresh, None if is_picture else path.resolve(), index)
            then()

        if not is_picture or len(lecture) != 1:
            self.once_safe(begin)
        elif isinstance(scene := lecture[0], Scene):
            self._workspace.show(scene)
            then()
        else:
            self.failed.emit(f"The scene in {path.name} cannot be shown. {scene.reason}")

    def save(self, then: Then = lambda: None) -> None:
        if self.path is None or self.path in SHIPPED.values():
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        own = self.path and self.path not in SHIPPED.values()
        suggestion = self.path if self.path and own else Path(self.name + files.ENDING)
        choose_new(
            self._window, "Save the lecture", suggestion, lambda path: self.save_to(path, then)
        )

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        path = (
            path
            if path.suffix.lower() == files.ENDING
            else path.with_name(path.name + files.ENDING)
        )
        try:
            files.save_lecture(path, self._workspace.lecture)
        except InputError as error:
            self.failed.emit(str(error))
            return
        self._is_now(path.resolve())
        self.succeeded.emit(f"Saved {counted(len(self._workspace.lecture), 'scene')} in {path}")
        then()

    def once_safe(self, then: Then) -> None:
        """Go on at once if nothing would be lost, and otherwise ask first."""
        if not self.unsaved:
            then()
            return
        buttons = QMessageBox.StandardButton
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save the changes to the lecture “{self.name}”?")
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        answers: dict[int, Then] = {
            buttons.Save.value: lambda: self.save(then),
            buttons.Discard.value: then,
        }
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def copy_scene(self) -> None:
        try:
            QGuiApplication.clipboard().setText(
                files.to_bytes((self._workspace.session.scene,)).decode()
            )
            self.succeeded.emit("Copied the scene as text.")
        except InputError as error:
            self.failed.emit(str(error))

    def paste(self) -> None:
        try:
            self._workspace.insert(
                files.parse(QGuiApplication.clipboard().text(), "The clipboard's text")
            )
            self.opened.emit()
        except InputError as error:
            self.failed.emit(str(error))

    def _begin(self, lecture: Lecture, path: Path | None, index: int = 0) -> None:
        self._workspace.begin(lecture, index)
        self._is_now(path)
        self.opened.emit()
        bad = [
            (number, entry)
            for number, entry in enumerate(lecture, start=1)
            if isinstance(entry, BadScene)
        ]
        if bad:
            number, entry = bad[0]
            self.failed.emit(
                f"{counted(len(bad), 'scene')} cannot be shown, but will be kept. "
                f"Scene {number}: {entry.reason}"
            )

    def _is_now(self, path: Path | None) -> None:
        if path and path not in SHIPPED.values():
            names = dict.fromkeys(map(str, (path, *self.recent)))
            self._settings.setValue("recent", list(names)[:_MOST_RECENT])
        self.resume(path, unsaved=False)
