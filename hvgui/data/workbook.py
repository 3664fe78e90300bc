"""A table from a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hvgui.base.errors import InputError, unknown_name
from hvgui.data.columns import table_from_rows
from hvgui.data.dialect import Dialect, Origin
from hvgui.data.grid import SAMPLE_ROWS
from hvgui.data.header import Row
from hvgui.data.table import MOST_ROWS, Table, too_long

_MOST_UNPACKED_BYTES, _MOST_CELLS = 10**9, 5 * 10**7


def _check_size(content: bytes, name: str) -> None:
    """A sheet is loaded as one block of cells, so one stray cell far away can cost gigabytes."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise InputError(
                f"{name} unpacks to over {_MOST_UNPACKED_BYTES // 10**9} GB. Save the sheet as CSV."
            )
        for member in archive.namelist():
            with archive.open(member) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(2000))
            width = (
                sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
                if corner
                else 0
            )
            if corner and width * int(corner[2]) > _MOST_CELLS:
                raise InputError(
                    f"A sheet of {name} reaches cell {(corner[1] + corner[2]).decode()}, "
                    "which is too far. "
                    "Copy the table to a new workbook, or save it as CSV."
                )


def _text(value: object) -> str:
    if isinstance(value, float):  # the exponent keeps 1.234 from being taken for thousands
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:.17e}"
    return str(value).strip()


def _rows(sheet: Any) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows() if sheet.height else (), start=1):
        if any(cells := list(map(_text, values))):
            yield line, cells


def _first_table(book: Any, name: str, dialect: Dialect) -> Table:
    sheets, faults = tuple(book.sheet_names), list[InputError]()
    chosen = [sheet for sheet in sheets if sheet.casefold() == dialect.sheet.casefold()]
    if dialect.sheet and not chosen:
        raise unknown_name("sheet", dialect.sheet, sheets)
    for title in chosen or sheets:
        sheet = book.get_sheet_by_name(title)
        if sheet.height > MOST_ROWS + SAMPLE_ROWS:
            raise too_long(name)
        try:
            table = table_from_rows(
                _rows(sheet), name, Origin(replace(dialect, sheet=title), sheets)
            )
        except InputError as error:
            if not re.search("is empty|no rows of numbers", str(error)):
                raise
            faults.append(error)
            continue
        others = [other for other in sheets if other != title and not chosen]
        if any(book.get_sheet_by_name(other).height for other in others):
            return table.remarking(f"{name} has several sheets; this is {title!r}.")
        return table
    raise faults[0] if faults else InputError(f"{name} has no sheets.")


def table_from_workbook(content: bytes, name: str, dialect: Dialect) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_size(content, name)
        return _first_table(CalamineWorkbook.from_filelike(io.BytesIO(content)), name, dialect)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        NotImplementedError,
        RuntimeError,
    ) as error:
        cause = str(error).strip().rstrip(".")
        raise InputError(f"{name} is damaged, locked or no workbook: {cause}.") from None
