"""Work that cannot be sliced runs in a child process, which dies when the work is cancelled."""

import multiprocessing
from collections.abc import Callable
from typing import Any, TypeVar

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work

A = TypeVar("A")
T = TypeVar("T")

_POLL_S = 0.002  # short, because a redraw may be waiting for this thread


def _serve(connection: Any) -> None:
    connection.send("ready")
    function, argument = connection.recv()
    try:
        connection.send((function(argument), None))
    except InputError as error:
        connection.send((None, error))


def in_child(label: str, function: Callable[[A], T], argument: A) -> Work[T]:
    """function(argument), with nothing but waiting done on this side."""
    context = multiprocessing.get_context("spawn")  # forking a process with threads is unsafe
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    try:
        while not ours.poll(_POLL_S):  # sending blocks until the child is there to read
            yield Progress(label)
        ours.recv()
        ours.send((function, argument))
        while not ours.poll(_POLL_S):
            yield Progress(label)
        result: T
        result, error = ours.recv()
    except (EOFError, ConnectionError):
        raise InputError(f"{label} stopped unexpectedly; the terminal may say why.") from None
    finally:
        process.kill()
        process.join()
        ours.close()
    if error:
        raise error
    return result
