"""Finding the app's resources, and writing users' files safely."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from hvgui.base.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent


def resource(*parts: str) -> Path:
    """A file under `resources/`: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def write_atomically(path: Path, content: bytes) -> None:
    """Leave at `path` either the whole new content or whatever was there before."""
    target = Path(os.path.realpath(path))  # write through a link, do not replace it
    draft = target.with_name(f".hvgui-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def read_at_most(path: Path, most_bytes: int) -> bytes:
    """A user's file, refused before it is read if it is too large."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path.name} is larger than the limit of {most_bytes // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
