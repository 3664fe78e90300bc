"""The user's data into one pane, without ever blocking the window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from hvgui.base.arrays import Pixels
from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work
from hvgui.data import AmbiguousError, Asset, Pasted, Photograph, ReadOptions, Source, Table
from hvgui.data.images.pictures import photograph_from_array
from hvgui.data.tables.options import UnreadableError
from hvgui.data.tables.read import TEXT_ENDINGS
from hvgui.gui.common.compute import Compute, explain
from hvgui.jobs.child import in_child
from hvgui.jobs.worker import Done, Report
from hvgui.model.kinds import Data, TableData
from hvgui.state import PaneEditor

_SMALL_FILE_BYTES = 100_000  # read faster than a child process can start


def _is_quick_to_read(source: Source) -> bool:
    """Whether it is small plain text. A small file of any other kind may unpack to anything."""
    if isinstance(source, Pasted):
        return len(source.content) <= _SMALL_FILE_BYTES
    is_text = source.suffix.lower() in TEXT_ENDINGS
    return not source.is_file() or (is_text and source.stat().st_size <= _SMALL_FILE_BYTES)


def _read_with(kind: Data, options: ReadOptions, source: Source) -> Asset:
    return kind.read(source, options)


def _read(kind: Data, source: Source, options: ReadOptions) -> Work[Asset | InputError]:
    read = partial(_read_with, kind, options)
    try:
        if _is_quick_to_read(source):
            return read(source)
        asset: Asset = yield from in_child(f"Reading {source.name}", read, source)
    except InputError as error:
        return error
    return asset


def _from_pixels(kind: Data, pixels: Pixels) -> Work[Asset]:
    yield Progress("Reading the picture")
    asset = kind.from_array(pixels)
    assert isinstance(asset, Table | Photograph)
    return replace(asset, name="the pasted picture")


def _pixels_of(image: QImage) -> Pixels:
    plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(plain.constBits(), np.uint8).reshape(plain.height(), plain.width(), 4)


def pasted_picture(image: QImage) -> Work[Photograph]:
    return _photograph(_pixels_of(image))


def _photograph(pixels: Pixels) -> Work[Photograph]:
    yield Progress("Reading the picture")
    return replace(photograph_from_array(pixels), name="pasted")


class Importer(QObject):
    """Reads a file or the clipboard, and gives the result to the pane's panel."""

    opened = Signal()
    table_read = Signal(object, object, object)  # with its source and the options for reading
    unreadable = Signal(object, object, object)  # an error, likewise
    progressed = Signal(object)
    remarked = Signal(str)

    def __init__(self, editor: PaneEditor, compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self._editor = editor
        self._compute = compute
        self._key = (id(self), "import")

    @property
    def is_reading(self) -> bool:
        return self._compute.busy(self._key)

    def open(
        self, source: Source, options: ReadOptions | None = None, then: Sequence[Source] = ()
    ) -> None:
        """Read a source, and `then` any others in turn."""
        kind = self._editor.panel.data_kind
        options = options or ReadOptions()

        def receive(found: Asset | InputError) -> None:
            if isinstance(found, InputError):
                if not isinstance(found, AmbiguousError):
                    self._editor.complain(str(found))
                if isinstance(found, UnreadableError):
                    self.unreadable.emit(found, source, options)
                return
            self._adopt(found)
            if then:
                self.open(then[0], options, then[1:])
            if isinstance(kind, TableData):
                self.table_read.emit(found, source, options)
            elif isinstance(found, Table | Photograph) and found.remarks:
                self.remarked.emit(" ".join(found.remarks))

        if kind:
            self._start(_read(kind, source, options), receive)

    def take_picture(self, image: QImage) -> None:
        if image.isNull():
            self._editor.complain("The picture on the clipboard cannot be read.")
        elif kind := self._editor.panel.data_kind:
            self._start(_from_pixels(kind, _pixels_of(image)), self._adopt)

    def cancel(self) -> None:
        self._compute.cancel(self._key)
        self.progressed.emit(None)

    def _adopt(self, asset: Asset) -> None:
        panel = self._editor.panel
        if self._editor.change_params(lambda params: panel.with_data(params, asset), jump=True):
            self.opened.emit()

    def _start(self, work: Work[Any], finished: Callable[[Any], None]) -> None:
        def receive(report: Report) -> None:
            self.progressed.emit(report if isinstance(report, Progress) else None)
            if isinstance(report, Done):
                finished(report.result)
            elif isinstance(report, Exception):
                self._editor.complain(explain(report))

        self._compute.submit(self._key, work, receive)
