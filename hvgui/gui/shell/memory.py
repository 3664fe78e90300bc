"""Collecting garbage on the window's thread, and handing free memory back to the system."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import count

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

_COLLECT_EVERY_MS = 1000
_FULL_EVERY = 20
_M_ARENA_MAX = -8  # glibc's name for the setting of how many heaps there may be


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if hasattr(library, "malloc_trim") else None


def _hand_back_holes() -> None:
    """Give the system the free memory between live blocks, which glibc would keep."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def free_memory() -> None:
    """Collect all garbage, and hand back the memory that is then free."""
    gc.collect()
    _hand_back_holes()


def _collect(ticks: Iterator[int]) -> None:
    """Collect garbage. A full collection takes frames, so it is rare, and never during a drag."""
    is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
    is_full = next(ticks) % _FULL_EVERY == 0 and not is_dragging
    gc.collect(2 if is_full else 1)
    if not is_dragging:
        _hand_back_holes()


def manage_memory(application: QApplication) -> None:
    """Take over from Python's own collector. Call it before the compute thread starts."""
    if glibc := _glibc():  # with one heap, each thread can use what the other has freed
        glibc.mallopt(_M_ARENA_MAX, 1)
    # A collection that started on the compute thread would destroy Qt objects there, and crash.
    gc.disable()
    gc.freeze()  # what is loaded by now lives for good, and need not be searched
    collector = QTimer(application)
    collector.timeout.connect(partial(_collect, count(1)))
    collector.start(_COLLECT_EVERY_MS)
