"""Figures kept on disk, so that a long animation needs no more memory than a short one."""

import io
import pickle
import zlib
from dataclasses import replace
from typing import IO

from hvgui.figure import Figure, Mark


def _without_function(mark: Mark) -> Mark:
    """Return the mark without the function that a zoom calls, which cannot be stored."""
    if getattr(mark, "function", None) is None:
        return mark
    return replace(mark, function=None)  # type: ignore[call-arg]


class _FigurePickler(pickle.Pickler):
    """Leaves classes in memory, since one from a user's panel could not be found by its name."""

    def __init__(self, file: IO[bytes], classes: dict[int, type]) -> None:
        super().__init__(file)
        self._classes = classes

    def persistent_id(self, value: object) -> int | None:
        if not isinstance(value, type):
            return None
        self._classes[id(value)] = value
        return id(value)


class _FigureUnpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], classes: dict[int, type]) -> None:
        super().__init__(file)
        self._classes = classes

    def persistent_load(self, key: int) -> type:
        return self._classes[key]


class FigureSpool:
    """A list of finished figures in a scratch file, which only this object writes and reads."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: list[tuple[int, int]] = []
        self._classes: dict[int, type] = {}

    def append(self, figure: Figure) -> None:
        plots = [
            replace(plot, marks=list(map(_without_function, plot.marks))) for plot in figure.plots
        ]
        content = io.BytesIO()
        _FigurePickler(content, self._classes).dump(replace(figure, plots=plots))
        start = self._file.seek(0, io.SEEK_END)
        length = self._file.write(zlib.compress(content.getvalue(), level=1))
        self._places.append((start, length))

    def __getitem__(self, index: int) -> Figure:
        start, length = self._places[index]
        self._file.seek(start)
        content = io.BytesIO(zlib.decompress(self._file.read(length)))
        figure: Figure = _FigureUnpickler(content, self._classes).load()
        return figure
