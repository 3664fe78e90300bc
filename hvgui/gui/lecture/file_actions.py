"""The lecture as a file: opening, saving, recent files, the clipboard, and the prompt to save."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from hvgui.base.errors import InputError
from hvgui.base.files import resource
from hvgui.base.numerals import counted
from hvgui.base.writing import ReadOnlyError, with_ending
from hvgui.gui.common.choosers import choose_new
from hvgui.gui.common.compute import explain
from hvgui.gui.common.questions import Answer, Then, ask, offer_another_name, once_replaceable
from hvgui.gui.services import Services
from hvgui.jobs.child import in_child
from hvgui.jobs.worker import Done, Report
from hvgui.lecture import Lecture, UnreadableSlide, files
from hvgui.lecture.files import ChangedOnDiskError, LectureFile
from hvgui.lecture.slide_records import reread
from hvgui.state import LectureEditor

SHIPPED = {
    "Hidden Variables": resource("lectures", "hidden-variables.hvgui"),
    "From Probability to the Margin": resource("lectures", "probability-to-margin.hvgui"),
}
INTRODUCTION = SHIPPED["Hidden Variables"]
_MOST_RECENT = 8
_SMALL_BYTES = 2 * 10**6


def _with_our_panels(file: LectureFile) -> LectureFile:
    """Read again the slides that a child process could not: it lacks the panels of our files."""
    slides = (reread(each) if isinstance(each, UnreadableSlide) else each for each in file.lecture)
    return replace(file, lecture=tuple(slides))


class FileActions(QObject):
    """Opens and saves the store's lecture, and asks first wherever work could be lost."""

    opened = Signal()
    failed = Signal(str)
    succeeded = Signal(str)

    def __init__(
        self, services: Services, lecture: LectureEditor, settings: QSettings, window: QWidget
    ) -> None:
        super().__init__(window)
        self._store = services.store
        self._compute = services.compute
        self._lecture = lecture
        self._settings = settings
        self._window = window
        self._after_saving: list[Then] = []

    @property
    def name(self) -> str:
        return self._store.path.stem if self._store.path else "Untitled"

    @property
    def recent(self) -> list[Path]:
        names = self._settings.value("recent") or []
        if not isinstance(names, list):  # Qt gives a list of one back as its item
            names = [names]
        return [Path(str(name)) for name in names]

    @property
    def saving(self) -> bool:
        return self._compute.busy("save")

    def new(self) -> None:
        self.once_safe(lambda: self._begin((), None, ""))

    def open(self, path: Path) -> None:
        self._read(path, self.take)

    def take(self, file: LectureFile, index: int = 0, then: Then = lambda: None) -> None:
        """Begin on a file that has been read. A picture's one scene is simply shown."""
        is_picture = file.path.suffix.lower() != files.ENDING
        digest = self._store.digest

        def begin() -> None:
            # Answering "Save" to the prompt may have just rewritten this very file.
            if file.path != self._store.path or self._store.digest == digest:
                self._begin(file.lecture, None if is_picture else file.path, file.digest, index)
            then()

        first = file.lecture[0] if is_picture and len(file.lecture) == 1 else None
        if isinstance(first, UnreadableSlide):
            self.failed.emit(f"The scene in {file.path.name} cannot be shown. {first.reason}")
        elif first and len(first.scenes) == 1:
            self._lecture.show(first)
            then()
        else:
            self.once_safe(begin)

    def save(self, then: Then = lambda: None) -> None:
        if self.saving:
            self._after_saving.append(partial(self.save, then))
        elif self._store.path is None or self._store.path in SHIPPED.values():
            self.save_as(then)
        else:
            self._write(self._store.path, self._store.digest, then)

    def save_as(self, then: Then = lambda: None) -> None:
        own = self._store.path and self._store.path not in SHIPPED.values()
        suggestion = (
            self._store.path if self._store.path and own else Path(self.name + files.ENDING)
        )
        choose_new(
            self._window,
            "Save the lecture",
            suggestion,
            chosen=lambda path: self.save_to(path, then),
        )

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        path = with_ending(path, [files.ENDING]).resolve()
        if self.saving:
            self._after_saving.append(partial(self.save_to, path, then))
        elif path == self._store.path:
            self._write(path, self._store.digest, then)
        else:
            write = partial(self._write, path, None, then)
            once_replaceable(
                self._window, [path], then=write, choose_again=partial(self.save_as, then)
            )

    def once_safe(self, then: Then) -> None:
        """Go on at once if nothing would be lost, and otherwise ask first."""
        buttons = QMessageBox.StandardButton
        if self.saving:
            self._after_saving.append(partial(self.once_safe, then))
        elif self._store.modified:
            # Edits made while a large lecture is being saved are asked about in their turn.
            save = partial(self.save, partial(self.once_safe, then))
            question = f"Save the changes to the lecture “{self.name}”?"
            ask(self._window, question, {buttons.Save: save, buttons.Discard: then})
        else:
            then()

    def _read(self, path: Path, take: Callable[[LectureFile], object]) -> None:
        """Read a file. A large one holds large tables, so a child process reads it."""

        def receive(report: Report) -> None:
            if isinstance(report, Done):
                take(_with_our_panels(report.result))
            elif isinstance(report, Exception):
                self.failed.emit(explain(report))
            else:
                self.succeeded.emit(f"{report.label}…")

        self._compute.cancel("lecture")
        is_lecture = path.suffix.lower() == files.ENDING and path.is_file()
        if is_lecture and path.stat().st_size > _SMALL_BYTES:
            work = in_child(f"Opening {path.name}", files.read_lecture, path)
            self._compute.submit("lecture", work, receive)
            return
        try:
            take(files.read_lecture(path, self._store.document.assets))
        except InputError as error:
            self.failed.emit(str(error))

    def _write(self, path: Path, expected: str | None, then: Then) -> None:
        """Save the lecture as it is now. A child process saves a large one, while work goes on."""
        if self._store.path is None and not self._lecture.slides:
            self._lecture.add()  # an empty file would keep nothing of what is on show
        lecture = self._lecture.slides
        save = partial(files.save_lecture, path, expected=expected)

        def receive(report: Report) -> None:
            if isinstance(report, Done):
                self._note_file(path, report.result, lecture)
                self.succeeded.emit(f"Saved {counted(len(lecture), 'slide')} in {path}")
                waiting = self._after_saving
                self._after_saving = []
                for step in (then, *waiting):
                    step()
            elif isinstance(report, Exception):
                self._after_saving = []
                self._not_saved(path, report, then)
            else:
                self.succeeded.emit(f"{report.label}…")

        if files.is_large(lecture):
            work = in_child(f"Saving {path.name}", save, lecture)
            self._compute.submit("save", work, receive)
            return
        try:
            report: Report = Done(save(lecture))
        except InputError as error:
            report = error
        receive(report)

    def _not_saved(self, path: Path, error: Exception, then: Then) -> None:
        def reload(file: LectureFile) -> None:
            self._begin(file.lecture, file.path, file.digest)
            then()

        if isinstance(error, ChangedOnDiskError):
            copies = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
            copy = next(each for each in copies if not each.exists())
            question = (
                f"{error}\n\nKeep Both saves yours as {copy.name}. Reload drops your changes, "
                "and Overwrite drops those on disk."
            )
            answers: dict[Answer, Then] = {
                "Keep Both": partial(self.save_to, copy, then),
                "Reload": partial(self._read, path, reload),
                "Overwrite": partial(self._write, path, None, then),
            }
            ask(self._window, question, answers)
        elif isinstance(error, ReadOnlyError):
            offer_another_name(self._window, error, partial(self.save_as, then))
        else:
            self.failed.emit(explain(error))

    def copy_slides(self, slides: Lecture) -> None:
        """Put slides on the clipboard as text, which any lecture can take."""
        try:
            QGuiApplication.clipboard().setText(files.to_bytes(slides).decode())
            self.succeeded.emit(f"Copied {counted(len(slides), 'slide')} as text.")
        except InputError as error:
            self.failed.emit(str(error))

    def paste(self) -> None:
        try:
            self._lecture.insert(
                files.parse(QGuiApplication.clipboard().text(), "The clipboard's text")
            )
            self.opened.emit()
        except InputError as error:
            self.failed.emit(str(error))

    def _begin(self, lecture: Lecture, path: Path | None, digest: str, index: int = 0) -> None:
        self._lecture.begin(lecture, index)
        self._note_file(path, digest, lecture)
        self.opened.emit()
        unreadable = [
            (number, slide)
            for number, slide in enumerate(lecture, start=1)
            if isinstance(slide, UnreadableSlide)
        ]
        if unreadable:
            number, slide = unreadable[0]
            self.failed.emit(
                f"{counted(len(unreadable), 'slide')} cannot be shown, but will be kept. "
                f"Slide {number}: {slide.reason}"
            )

    def _note_file(self, path: Path | None, digest: str, saved: Lecture) -> None:
        if path and path not in SHIPPED.values():
            names = dict.fromkeys(map(str, (path, *self.recent)))
            self._settings.setValue("recent", list(names)[:_MOST_RECENT])
        self._store.mark_saved(path, digest, saved)
