"""Figures out: to files, by a child process, and to the clipboard."""

import secrets
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from hvgui.base.progress import Progress, Work
from hvgui.export import ExportTask, FigureExport, export_files
from hvgui.export.formats import clipboard_pictures
from hvgui.export.numbers import to_csv
from hvgui.export.tasks import Drafts, draft_files
from hvgui.gui.common.compute import Compute, explain
from hvgui.gui.common.questions import Then
from hvgui.gui.view.page_view import to_pixmap
from hvgui.jobs.child import in_child
from hvgui.jobs.worker import Done, Report

_MOST_WARNINGS = 3
_TOKEN = "application/x-hvgui-copy"


def _draft_in_child(task: ExportTask, folder: Path) -> Work[Drafts]:
    return in_child(f"Exporting {task.path.name}", partial(draft_files, task), folder)


class Exporter(QObject):
    """Runs the window's exports. They go on if the pane that started them is closed."""

    progressed = Signal(object)  # a Progress, or None when there is no more to do
    failed = Signal(str)
    succeeded = Signal(str)

    def __init__(self, compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self._compute = compute
        self.running: list[Path] = []
        self._afterwards: Then | None = None

    def export(self, task: ExportTask) -> None:
        if task.path not in self.running:
            self.running.append(task.path)
        work = export_files(task, _draft_in_child)
        self._compute.submit(task.path, work, partial(self._receive, task.path))
        self.progressed.emit(Progress(f"Exporting {task.path.name}"))

    def once_finished(self, then: Then) -> None:
        """Go on when every export is written, unless there is something to be read about one."""
        if self.running:
            self._afterwards = then
        else:
            then()

    def cancel(self) -> None:
        self._afterwards = None
        while self.running:
            self._compute.cancel(self.running.pop())
        self.progressed.emit(None)

    def copy(self, export: FigureExport) -> None:
        """Put the figure, or its numbers, on the clipboard. A bitmap is there at once."""
        clipboard = QGuiApplication.clipboard()
        if export.format == "csv":
            clipboard.setText(to_csv(export.chosen, export.readouts))
            self.succeeded.emit("Copied the plotted numbers.")
            return
        token = secrets.token_bytes(8)
        opaque = replace(export, transparent=False)
        mime = QMimeData()
        mime.setImageData(to_pixmap(opaque.page(export.pixels_per_point)).toImage())
        mime.setData(_TOKEN, token)
        clipboard.setMimeData(mime)
        self.succeeded.emit("Copied the figure. Its vector picture follows in a moment.")
        work = in_child("Copying", clipboard_pictures, export)
        self._compute.submit("copy", work, partial(self._add_vectors, token))

    def _add_vectors(self, token: bytes, report: Report) -> None:
        """Put the vector pictures beside the bitmap, unless more has been copied since."""
        clipboard = QGuiApplication.clipboard()
        if isinstance(report, Exception):
            self.failed.emit(explain(report))
        elif isinstance(report, Done) and clipboard.mimeData().data(_TOKEN).data() == token:
            mime = QMimeData()
            mime.setImageData(QImage.fromData(report.result["image/png"]))
            for kind, content in report.result.items():
                mime.setData(kind, content)
            clipboard.setMimeData(mime)
            self.succeeded.emit("Copied the figure, as a bitmap and as a vector picture.")

    def _receive(self, path: Path, report: Report) -> None:
        if isinstance(report, Progress):
            self.progressed.emit(report)
            return
        if not self._compute.busy(path):
            self.running.remove(path)
        self.progressed.emit(None)
        if not isinstance(report, Done):
            self._afterwards = None
            self.failed.emit(explain(report))
        elif warnings := report.result:
            self._afterwards = None
            self.failed.emit(f"Saved {path}. {' '.join(warnings[:_MOST_WARNINGS])}")
        else:
            self.succeeded.emit(f"Saved {path}")
        if self._afterwards and not self.running:
            then = self._afterwards
            self._afterwards = None
            then()
