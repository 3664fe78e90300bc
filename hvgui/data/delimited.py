"""A table from a text file."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from hvgui.base.errors import InputError
from hvgui.data.cells import is_number
from hvgui.data.columns import table_from_rows
from hvgui.data.dialect import Dialect, Origin
from hvgui.data.grid import SAMPLE_ROWS
from hvgui.data.header import Row
from hvgui.data.separators import find_separator, split_rows
from hvgui.data.table import MOST_ROWS, Table, too_long
from hvgui.data.text import encoding_of, is_text

_HEAD_CHARACTERS = 2**20


def _lines(content: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding)


def _without_cut_line(rows: Iterator[Row], name: str, remarks: list[str]) -> Iterator[Row]:
    """For a file with no final line end. A short last line may have lost digits too."""
    width, last = 0, next(rows, None)
    for row in rows:
        assert last is not None
        width, last, whole = len(last[1]), row, last
        yield whole
    if last and len(last[1]) < width and any(map(is_number, last[1])):
        remarks.append(f"{name} seems to be cut short, so its last line, {last[0]}, is left out.")
    elif last:
        yield last


def table_from_text(content: bytes, name: str, dialect: Dialect) -> Table:
    content = content.removesuffix(b"\x1a")
    encoding = dialect.encoding or encoding_of(content)
    if dialect.encoding and not is_text(content, dialect.encoding):
        raise InputError(f"{name} is not text in the encoding {dialect.encoding}.")
    if encoding is None:
        raise InputError(f"{name} is not a table. Open a CSV, text, Excel, npy or MATLAB file.")
    try:
        separator = dialect.separator or find_separator(
            _lines(content, encoding).read(_HEAD_CHARACTERS), name
        )
        if max(content.count(b"\n"), content.count(b"\r")) > MOST_ROWS + SAMPLE_ROWS:
            filled = (line for line in _lines(content, encoding) if line.strip(' \t\n,;|"'))
            if next(islice(filled, MOST_ROWS + SAMPLE_ROWS, None), None):
                raise too_long(name)
        rows, remarks = split_rows(_lines(content, encoding), separator, name), list[str]()
        if not content.rstrip(b"\0").endswith((b"\n", b"\r")):
            rows = _without_cut_line(rows, name, remarks)
        understood = replace(dialect, separator=separator, encoding=encoding.removesuffix("-sig"))
        table = table_from_rows(rows, name, Origin(understood))
    except UnicodeError:
        raise InputError(f"{name} is cut short in the middle of a character.") from None
    return table.remarking(*remarks)
