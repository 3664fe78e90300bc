"""Saving the working state as it changes, and bringing it back after a kill."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer

from hvgui.base.errors import InputError
from hvgui.base.progress import Work
from hvgui.gui.compute import Compute, explain
from hvgui.gui.lecture.document import Document
from hvgui.gui.lecture.workspace import Workspace
from hvgui.gui.worker import Report
from hvgui.lecture import recovery

_DELAY_MS, _DELAY_WHILE_MOVING_MS = 150, 1000
_MOST_WINDOWS = 8


def _stored(folder: Path, state: recovery.Recovery) -> Work[None]:
    yield from ()
    recovery.store(folder, state)


class Autosave(QObject):
    def __init__(
        self, home: Path, workspace: Workspace, document: Document, compute: Compute
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._document, self._compute = workspace, document, compute
        self._folder = self._claim(home)
        self._complained = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._store)
        workspace.recorded.connect(self.schedule)
        document.changed.connect(self.schedule)
        workspace.scene_changed.connect(partial(self.schedule, _DELAY_WHILE_MOVING_MS))

    @property
    def pending(self) -> bool:
        return self._timer.isActive() or self._compute.busy("autosave")

    def _claim(self, home: Path) -> Path | None:
        """A folder that no other running window has. A killed process's lock is stale."""
        for folder in (home / f"window-{number + 1}" for number in range(_MOST_WINDOWS)):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError:
                return None
            self._lock = QLockFile(str(folder / "lock"))
            self._lock.setStaleLockTime(0)
            if self._lock.tryLock(0):
                return folder
        return None

    def restore(self) -> None:
        try:
            found = recovery.recover(self._folder) if self._folder else None
        except InputError as error:
            self._document.failed.emit(str(error))
            return
        if found:
            self._workspace.resume(found.desk)
            self._document.resume(found.path, found.unsaved)
            if found.desk.lecture:
                self._document.opened.emit()
            self._document.succeeded.emit("hvgui did not close properly. This is where you were.")

    def schedule(self, within_ms: int = _DELAY_MS) -> None:
        if not 0 <= self._timer.remainingTime() <= within_ms:
            self._timer.start(within_ms)

    def finish(self) -> None:
        """After a proper quit there is nothing to bring back. Stop the compute thread first."""
        self._timer.stop()
        if self._folder:
            recovery.forget(self._folder)
            self._lock.unlock()
        self._folder = None

    def _store(self) -> None:
        if self._folder:
            state = recovery.Recovery(
                self._workspace.desk, self._document.path, self._document.unsaved
            )
            self._compute.submit("autosave", _stored(self._folder, state), self._receive)

    def _receive(self, report: Report) -> None:
        if isinstance(report, Exception) and not self._complained:
            self._complained = True
            self._document.failed.emit(
                f"Your work is not being kept against a crash. {explain(report)}"
            )
