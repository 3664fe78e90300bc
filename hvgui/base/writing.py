"""The one way to write a file: settle its final name, check it, and replace it whole."""

import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from hvgui.base.errors import InputError

_DRAFT = ".hvgui-{}.part"
_GRACE_S = 60


class ReadOnlyError(InputError):
    """The file is marked as not to be changed."""


def with_ending(path: Path, endings: Sequence[str]) -> Path:
    """Add the first of the endings, unless the name has one of them. "week3.2" has none."""
    return path if path.suffix.lower() in endings else path.with_name(path.name + endings[0])


def check_writable(path: Path) -> None:
    """Refuse what cannot or must not be replaced. Renaming would override a read-only file."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if not stat.S_ISREG(mode):
        raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise ReadOnlyError(f"{path.name} is read-only. Write to another name.")


def _lock(file: BinaryIO) -> None:
    """Mark a draft as in use, until it is closed or its process dies. Windows does so unasked."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def clear_abandoned_drafts(folder: Path) -> None:
    """Delete the half-written files that a killed process left."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):  # it is in use, or is not ours to delete
            status = draft.stat()
            # A draft is unlocked for an instant when it is new, and on Windows when it is done.
            may_be_live = sys.platform == "win32" or not status.st_size
            if not may_be_live or time.time() - status.st_mtime > _GRACE_S:
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()


def write_atomically(path: Path, content: bytes | Path) -> None:
    """Leave at `path` either the whole new content, which may be a file's, or what was there."""
    check_writable(path)
    target = Path(os.path.realpath(path))  # write through a link, do not replace it
    draft = target.with_name(_DRAFT.format(secrets.token_hex(6)))
    try:
        clear_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            with suppress(OSError):  # some network drives have no locks
                _lock(file)
            with content.open("rb") if isinstance(content, Path) else BytesIO(content) as source:
                shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            if sys.platform == "win32":
                file.close()  # it cannot rename an open file
            draft.replace(target)
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        # Windows refuses to replace a file that is open, say in a PDF viewer, in these same words.
        may_be_open = isinstance(error, PermissionError) and draft.exists()
        advice = " It may be open in another program. Close it there." if may_be_open else ""
        raise InputError(f"Cannot write {path}: {error.strerror or error}.{advice}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
