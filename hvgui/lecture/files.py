"""The `.hvgui` file, and the copy of it that an exported picture carries."""

import base64
import binascii
import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hvgui.base.errors import InputError
from hvgui.base.files import read_at_most
from hvgui.base.writing import write_atomically
from hvgui.data import Asset, Photograph, Table
from hvgui.data.text import decode
from hvgui.lecture.assets import asset_record, expect
from hvgui.lecture.migrations import VERSION, migrate_slide
from hvgui.lecture.scene_records import Assets
from hvgui.lecture.slide_records import SlideReader, slide_record
from hvgui.lecture.slides import Lecture, UnreadableSlide, assets_of

ENDING = ".hvgui"
PICTURE_ENDINGS = (".png", ".svg", ".pdf")
FORMAT = "hvgui lecture"
MOST_BYTES = 200 * 10**6
MOST_SLIDES = 1000
_FEW_SLIDES = 200
_FEW_CELLS = 50_000
_FEW_LEVELS = 10**6
_STAMP_START = b"hvgui-scenes:"
_STAMP = re.compile(_STAMP_START + rb"([A-Za-z0-9_=-]+);")


def holds_scenes(path: Path) -> bool:
    """Whether to open it as a lecture. A PNG that we did not export is a photograph."""
    if path.suffix.lower() != ".png":
        return path.suffix.lower() in (ENDING, *PICTURE_ENDINGS)
    try:
        with path.open("rb") as file:
            return _STAMP_START in file.read(2**16)  # a PNG's text comes before its pixels
    except OSError:
        return False


def asset_text(asset: Any) -> str:
    return json.dumps(
        asset_record(asset) if isinstance(asset, Asset) else asset, ensure_ascii=False
    )


def check_length(lecture: Lecture) -> None:
    if len(lecture) > MOST_SLIDES:
        raise InputError(f"A lecture holds at most {MOST_SLIDES:,} slides, not {len(lecture):,}.")


def is_large(lecture: Lecture) -> bool:
    """Whether writing the lecture takes longer than a window should stand still."""
    assets = set(assets_of(lecture))
    cells = sum(asset.values.size for asset in assets if isinstance(asset, Table))
    pixels = sum(asset.pixels.size for asset in assets if isinstance(asset, Photograph))
    has_unread_data = any(slide.assets for slide in lecture if isinstance(slide, UnreadableSlide))
    return (
        len(lecture) > _FEW_SLIDES or cells > _FEW_CELLS or pixels > _FEW_LEVELS or has_unread_data
    )


def to_bytes(lecture: Lecture, users_data: bool = True) -> bytes:
    """Return the file's content: indented JSON, within the limits that `parse` enforces."""
    check_length(lecture)
    assets: Assets = {}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "slides": [slide_record(slide, assets) for slide in lecture],
    }
    lines = ",".join(
        f"\n    {json.dumps(key)}: {asset_text(asset)}"
        for key, asset in assets.items()
        if users_data or (isinstance(asset, Asset) and asset.built_in)
    )
    head = json.dumps(document, indent=2, ensure_ascii=False).removesuffix("\n}")
    # Half of a surrogate pair cannot be UTF-8, but its backslash form is valid JSON.
    content = f'{head},\n  "assets": {{{lines}\n  }}\n}}\n'.encode(errors="backslashreplace")
    if len(content) > MOST_BYTES:
        raise InputError(
            f"With its data this lecture is larger than the limit of {MOST_BYTES // 10**6} MB."
        )
    return content


def parse(text: str, name: str, at_hand: Iterable[Asset] = ()) -> Lecture:
    """Read a file's text. A slide that cannot be read is kept; only a fault of the whole raises."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is damaged, or is no lecture: {error.msg} at line {error.lineno}."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{name} is damaged: it nests too deeply, or has an absurd number."
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{name} is not an hvgui lecture.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"{name} is damaged: it has no format version.")
    if version > VERSION:
        raise InputError(
            f"{name} is in format {version}, and this hvgui reads up to {VERSION}. "
            "Get a newer hvgui."
        )
    key = "scenes" if version == 1 else "slides"
    records = expect(document.get(key), list, f'{name} is damaged: "{key}"')
    if len(records) > MOST_SLIDES:
        raise InputError(f"{name} has {len(records):,} slides; the limit is {MOST_SLIDES:,}.")
    assets = expect(document.get("assets", {}), dict, f'{name} is damaged: "assets"')
    reader = SlideReader(assets, at_hand)
    return tuple(reader.slide(migrate_slide(record, version)) for record in records)


def stamp(lecture: Lecture, users_data: bool) -> str:
    """Return the slides as one word, for a picture's metadata."""
    return f"hvgui-scenes:{base64.urlsafe_b64encode(to_bytes(lecture, users_data)).decode()};"


def _unstamped(content: bytes, name: str) -> bytes:
    found = _STAMP.search(content)
    if not found:
        raise InputError(f"{name} carries no scene. Only pictures exported by hvgui do.")
    try:
        return base64.urlsafe_b64decode(found[1])
    except binascii.Error:
        raise InputError(f"The scene in {name} is damaged.") from None


@dataclass(frozen=True)
class LectureFile:
    """A lecture as it stood on disk. `digest` is the hash of the file's content."""

    path: Path
    lecture: Lecture
    digest: str


class ChangedOnDiskError(InputError):
    """The file is no longer the one that was opened or last saved."""


def read_lecture(path: Path, at_hand: Iterable[Asset] = ()) -> LectureFile:
    """Read the slides of a lecture file, or of an exported picture."""
    content = read_at_most(path, MOST_BYTES)
    digest = hashlib.sha256(content).hexdigest()
    if path.suffix.lower() in PICTURE_ENDINGS:
        content = _unstamped(content, path.name)
    text = decode(content)
    if "\0" in text:
        raise InputError(f"{path.name} is damaged, or is no lecture: it is not text.")
    return LectureFile(path.resolve(), parse(text, path.name, at_hand), digest)


def open_lecture(path: Path, at_hand: Iterable[Asset] = ()) -> Lecture:
    return read_lecture(path, at_hand).lecture


def _digest_on_disk(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def save_lecture(path: Path, lecture: Lecture, expected: str | None = None) -> str:
    """Write the lecture, and return its digest. Replace only a file with the `expected` one."""
    content = to_bytes(lecture)
    digest = hashlib.sha256(content).hexdigest()
    if expected is not None and _digest_on_disk(path) not in (None, expected, digest):
        raise ChangedOnDiskError(f"{path.name} has changed on disk since you opened or saved it.")
    write_atomically(path, content)
    return digest
