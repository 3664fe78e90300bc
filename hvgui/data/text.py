"""The encoding of a text file."""

import codecs
import re
from io import BytesIO
from pathlib import Path

from hvgui.data.source import Source

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PIECE = 2**20


def is_text(content: bytes, encoding: str) -> bool:
    """Piece by piece, because the decoded whole can be four times as large."""
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        head = decoder.decode(content[:_PIECE])
        for at in range(_PIECE, len(content), _PIECE):
            decoder.decode(content[at : at + _PIECE])
    except UnicodeError:
        return False
    return not re.search(r"[\x00-\x08\x0e-\x1f]", head.rstrip("\x1a"))  # DOS's end-of-file mark


def encoding_of(content: bytes) -> str | None:
    """Whichever usual encoding it has; None if it is not text."""
    marked, head = [name for mark, name in _MARKS if content.startswith(mark)][:1], content[:4000]
    if not marked and head.count(0) > len(head) / 3:
        marked = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    # Western words have an accent here and there; Cyrillic ones are high bytes throughout.
    code_page = "cp1251" if re.search(rb"[\xc0-\xff]{4}", head) else "cp1252"
    candidates = marked or ["utf-8-sig", code_page, "latin-1"]
    return next((encoding for encoding in candidates if is_text(content, encoding)), None)


def first_lines(source: Source, count: int) -> list[str]:
    """To show someone who must say how a file is to be read. None, if it is not text."""
    try:
        with source.open("rb") if isinstance(source, Path) else BytesIO(source.content) as file:
            head = file.read(2**14)
    except OSError:
        return []
    encoding = encoding_of(head)
    lines = head.decode(encoding, "replace").splitlines() if encoding else []
    return [line[:200].replace("\t", " ⇥ ") for line in lines if line.strip()][:count]
