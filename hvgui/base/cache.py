"""One cache, bounded in bytes, for the costly stages of every panel.

Arguments must be hashable and the functions pure. Arrays in a cached result become read-only,
so that no caller can change a later answer.
"""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from hvgui.base.progress import Work

P = ParamSpec("P")
T = TypeVar("T")

CAPACITY_BYTES = 48 * 2**20
LARGE_CAPACITY_BYTES = 256 * 2**20
_LEAST_LARGE_CAPACITY_BYTES = 32 * 2**20
_LARGEST_ARRAYS_KEPT = 4  # so the room for large arrays grows with the user's data
_SCALAR_TYPES = {float, int, str, bool, type(None)}
_LARGE_BYTES = 2 * 2**20
_OVERHEAD_BYTES = 4096  # charged to every entry, which bounds their number too


class _CacheEntry(NamedTuple):
    """A cached value, with the bytes it holds: `large` has each large array's id and size."""

    value: Any
    small_bytes: int
    large: list[tuple[int, int]]


def _arrays_in(value: object) -> list[np.ndarray[Any, Any]]:
    """Return every array in a value, looking inside tuples, lists and dataclasses."""
    arrays = []
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if type(item) in _SCALAR_TYPES:
            continue
        if isinstance(item, np.ndarray):
            arrays.append(item)
        elif isinstance(item, tuple | list):
            waiting += item
        else:
            names = getattr(type(item), "__dataclass_fields__", ())
            waiting += [getattr(item, name) for name in names]
    return arrays


class _Cache:
    """A cache that forgets its least recently used entries when full, but never the newest.

    A large array, such as the user's table, is shared by many entries. It is counted once, and
    apart from the rest, or each stage of one solve would push the others out.
    """

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, _CacheEntry] = OrderedDict()
        self._small_bytes = 0
        self._large: Counter[tuple[int, int]] = Counter()  # holders, by identity and size
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> _CacheEntry | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def keep(self, key: Hashable, value: T) -> T:
        """Store the value, make its arrays read-only, and return it."""
        # An entry keeps its arguments alive, so they count too.
        results = _arrays_in(value)
        arrays = {(id(array), array.nbytes) for array in results + _arrays_in(key)}
        large = [(identity, size) for identity, size in arrays if size > _LARGE_BYTES]
        small_bytes = _OVERHEAD_BYTES + sum(size for _, size in arrays if size <= _LARGE_BYTES)
        for array in results:
            array.flags.writeable = False
        with self._lock:
            if key in self._entries:
                self._forget(key)
            self._entries[key] = _CacheEntry(value, small_bytes, large)
            self._small_bytes += small_bytes
            self._large.update(large)
            while self._small_bytes > CAPACITY_BYTES and len(self._entries) > 1:
                self._forget(next(iter(self._entries)))
            if large:
                self._trim_large()
        return value

    def _trim_large(self) -> None:
        """Forget the oldest entries that hold large arrays, until those arrays fit."""
        holders = [key for key, entry in self._entries.items() if entry.large]
        largest = max(size for _, size in self._large)
        room = max(_LARGEST_ARRAYS_KEPT * largest, _LEAST_LARGE_CAPACITY_BYTES)
        room = min(room, LARGE_CAPACITY_BYTES)
        for key in holders[:-1]:
            if sum(size for _, size in self._large) > room:
                self._forget(key)

    def _forget(self, key: Hashable) -> None:
        entry = self._entries.pop(key)
        self._small_bytes -= entry.small_bytes
        if entry.large:
            self._large -= Counter(entry.large)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._large.clear()
            self._small_bytes = 0


_cache = _Cache()
_latest: list[tuple[str, dict[Hashable, Any]]] = []  # each stage's package, and its results


def _forget_latest(except_of: str | None = None) -> None:
    for package, results in _latest:
        if package != except_of:
            results.clear()


def clear_cache() -> None:
    _cache.clear()
    _forget_latest()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function's results."""

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, tuple(kwargs.items()))
        entry = _cache.find(key)
        if entry:
            result: T = entry.value
            return result
        return _cache.keep(key, function(*args, **kwargs))

    return remembered


def cached_work(function: Callable[P, Work[T]]) -> Callable[P, Work[T]]:
    """Remember the results of long work. Cancelled work leaves nothing behind."""

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> Work[T]:
        key = (function, args, tuple(kwargs.items()))
        entry = _cache.find(key)
        if entry:
            result: T = entry.value
            return result
        result = yield from function(*args, **kwargs)
        return _cache.keep(key, result)

    return remembered


def cached_latest(count: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Remember only the last few results of a stage that gives megabytes at each move of a slider.

    One panel at a time has such results: they are forgotten when another package makes its own.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        package = function.__module__.rpartition(".")[0]
        results: dict[Hashable, T] = {}  # the newest comes last
        _latest.append((package, results))

        @wraps(function)
        def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
            key = (args, tuple(kwargs.items()))
            result = results.pop(key, None)
            if result is None:  # make room first, which keeps the peak down
                _forget_latest(except_of=package)
                for old in list(reversed(results))[count - 1 :]:
                    results.pop(old, None)
                result = function(*args, **kwargs)
            results[key] = result
            return result

        return remembered

    return decorate
