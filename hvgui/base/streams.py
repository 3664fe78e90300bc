"""Standard output and error, which may be a pipe, a file, an old console, or not there at all."""

import ctypes
import errno
import io
import os
import sys
from typing import TextIO

_ERROR_ICON = 0x10


def prepare_streams() -> None:
    """Make both streams safe to print anything to. Redirected text is UTF-8 on every system."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # as in a Windows program with no console
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8", "replace"))
        elif isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def say(text: str, stream: TextIO | None = None) -> None:
    """Print a line at once. If its reader has gone, raise BrokenPipeError, on Windows too."""
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


def report_failure(text: str) -> None:
    """Say why the program stops. With no console, Windows says it in a box, which needs no Qt."""
    print(f"hvgui: {text}", file=sys.stderr, flush=True)
    if sys.platform == "win32" and sys.__stderr__ is None:
        ctypes.windll.user32.MessageBoxW(None, text, "hvgui", _ERROR_ICON)
