"""One cache, bounded in bytes, for the costly stages of every panel.

Arguments must be hashable and the functions pure. Arrays in a cached result become read-only,
so that no caller can change a later answer.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from hvgui.base.progress import Work

P = ParamSpec("P")
T = TypeVar("T")

CAPACITY_BYTES = 64 * 2**20
_OVERHEAD_BYTES = 4096  # charged to every entry, which bounds their number too


def _arrays_in(value: object) -> Iterator[np.ndarray[Any, Any]]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _arrays_in(item)
    elif is_dataclass(value) and not isinstance(value, type):
        for field in fields(value):
            yield from _arrays_in(getattr(value, field.name))


class _Store:
    """Forgets the least recently used entries when full, but always keeps the newest."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> tuple[Any, int] | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def keep(self, key: Hashable, value: T) -> T:
        # An entry keeps its arguments alive, so they count too.
        size = _OVERHEAD_BYTES + sum(array.nbytes for array in _arrays_in((key, value)))
        for array in _arrays_in(value):
            array.flags.writeable = False
        with self._lock:
            self._bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = (value, size)
            while self._bytes > CAPACITY_BYTES and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return value

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._bytes = 0


_store = _Store()
clear_cache = _store.clear


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function's results."""

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, tuple(kwargs.items()))
        entry = _store.find(key)
        return entry[0] if entry else _store.keep(key, function(*args, **kwargs))

    return remembered


def cached_work(function: Callable[P, Work[T]]) -> Callable[P, Work[T]]:
    """Remember the results of long work. Cancelled work leaves nothing behind."""

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> Work[T]:
        key = (function, args, tuple(kwargs.items()))
        entry = _store.find(key)
        return entry[0] if entry else _store.keep(key, (yield from function(*args, **kwargs)))

    return remembered
