"""Finding the table in a text file: its encoding, its separator, its header and its rows."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from hvgui.base.errors import InputError
from hvgui.data.cells import is_blank, is_number

_SEPARATORS = ("\t", ";", "|", ",", " ")  # in order of trust: a comma may be part of a number
_SAMPLE_ROWS = 200
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

Row = tuple[int, list[str]]  # the line number, and the cells


@dataclass(frozen=True)
class Grid:
    """Cells as text. Every row is as wide as `names`."""

    names: list[str]
    rows: list[Row]
    separator: str


def decode(content: bytes) -> str | None:
    """The text, in whichever usual encoding it has; None if it is not text."""
    encodings = [encoding for mark, encoding in _MARKS if content.startswith(mark)][:1]
    if not encodings and content[:400].count(0) > len(content[:400]) / 3:  # UTF-16, unmarked
        encodings = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8-sig", "cp1252", "latin-1"]:
        try:
            text = content.decode(encoding).rstrip("\x1a")  # DOS's end-of-file mark
        except UnicodeDecodeError:
            continue
        if not re.search(r"[\x00-\x08\x0e-\x1f]", text[:65536]):
            return text
    return None


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Rows that hold something, without their trailing empty cells."""
    lines = io.StringIO(text, newline=None)
    source = (line.strip() for line in lines) if separator == " " else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _separator(text: str, name: str) -> str:
    """The separator that makes the most rows look like rows of numbers."""
    declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text)
    if declared:
        return declared[1]

    def sample(separator: str) -> list[list[str]]:
        return [cells for _, cells in islice(_rows(text[: 2**16], separator), _SAMPLE_ROWS)]

    def numeric_rows(separator: str) -> int:
        return sum(len(cells) > 1 and any(map(is_number, cells)) for cells in sample(separator))

    counts = {separator: numeric_rows(separator) for separator in _SEPARATORS}
    alone = [len(cells) == 1 and is_number(cells[0]) for cells in sample(";")]
    if sum(alone) >= max(counts.values()):
        # Every line is one number, such as 3,6 or 1 200, unless a header has two names.
        head = sample(",")[: alone.index(True)] if any(alone) else []
        if not head and 0 < counts[","] == len(alone):
            raise InputError(
                f"{name} may hold one column with decimal commas, or two columns. "
                "Add a first line that names them."
            )
        return "," if head and len(head[-1]) > 1 and counts[","] else ";"
    return next(
        separator for separator in _SEPARATORS if counts[separator] >= 0.9 * max(counts.values())
    )


def _names(header: list[str], width: int) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header + [""] * (width - len(header)), start=1):
        name = " ".join(cell.split()) or (
            "index" if position == 1 and header else f"column {position}"
        )
        names.append(f"{name} ({position})" if name in names else name)
    return names


def _first_data_row(rows: list[Row]) -> int | None:
    """The first row with numbers, and no words, in the columns that mostly hold numbers."""
    sample = [cells for _, cells in rows[:_SAMPLE_ROWS] if not cells[0].startswith("#")]
    body = [cells for cells in sample if any(map(is_number, cells))]
    numbers = Counter(at for cells in body for at, cell in enumerate(cells) if is_number(cell))
    numeric = {at for at, count in numbers.items() if count > len(body) / 2} or set(numbers)
    for index, (_, cells) in enumerate(rows[:_SAMPLE_ROWS]):
        found = [cells[at] for at in numeric if at < len(cells)]
        clean = any(map(is_number, found)) and all(
            is_number(cell) or is_blank(cell) for cell in found
        )
        counted_columns = not cells[0] and cells[1:] == [str(at) for at in range(len(cells) - 1)]
        if clean and not cells[0].startswith("#") and not (index == 0 and counted_columns):
            return index
    return None


def _header_row(rows: list[Row], first: int, width: int) -> int | None:
    """The nearest row above the numbers that is wide enough to name them, and is not units."""
    found = None
    for index in reversed(range(first)):
        cells = rows[index][1]
        mostly_data = sum(map(is_number, cells)) >= len(cells) / 2 or all(map(is_blank, cells))
        if len(cells) < max(width - 1, min(width, 2)):
            continue
        found = index
        if not mostly_data and not all(re.fullmatch(r"|[(\[].*[)\]]", cell) for cell in cells):
            break
    return found


def split(text: str, name: str) -> Grid:
    try:
        separator = _separator(text, name)
        rows = list(_rows(text, separator))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from None
    if not rows:
        raise InputError(f"{name} is empty.")
    first = _first_data_row(rows)
    if first is None:
        raise InputError(f"{name} has no rows of numbers.")
    width = Counter(len(cells) for _, cells in rows[first : first + _SAMPLE_ROWS]).most_common(1)[
        0
    ][0]
    at = _header_row(rows, first, width)
    header = [] if at is None else rows[at][1]
    if header and header[0].startswith("#") and len(header[0]) > 1:
        header = [header[0].lstrip("# "), *header[1:]]
    elif header[:1] == ["#"] and len(header) > width:
        header = header[1:]
    # Rows between the header and the first clean one are data too, if they hold any number.
    early = [
        row for row in rows[first if at is None else at + 1 : first] if any(map(is_number, row[1]))
    ]
    body = [row for row in early + rows[first:] if not re.match(r"#(?!N/A)", row[1][0])]
    labels = [cells[0] for _, cells in body]
    if len(header) == width - 1 > 0 and len(set(labels)) == len(labels):  # R names no row labels
        header = ["", *header]
    width = len(header) or max(len(cells) for _, cells in body)
    for line, cells in body:
        if len(cells) > width:
            raise InputError(
                f"Line {line} of {name} has {len(cells)} cells, but the header names {width}. "
                "Put quotes around cells that hold the separator."
            )
        cells += [""] * (width - len(cells))
    return Grid(_names(header, width), body, separator)
