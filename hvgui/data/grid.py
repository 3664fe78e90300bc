"""Finding the table among rows of text: its header, and where its numbers begin."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from hvgui.base.errors import InputError
from hvgui.data.cells import is_blank, is_number

SAMPLE_ROWS = 200

Row = tuple[int, list[str]]  # the line number, and the cells


@dataclass(frozen=True)
class Grid:
    """Every row is as wide as `names`. The rows can be read only once."""

    names: list[str]
    header_line: int | None
    rows: Iterator[Row]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(cell: str) -> bool:
    return cell.startswith(("#", "%", "//", "```")) and not is_blank(cell)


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
    sample = [cells for _, cells in rows[:SAMPLE_ROWS] if not is_comment(cells[0])]
    body = [cells for cells in sample if any(map(is_number, cells))]
    numbers = Counter(at for cells in body for at, cell in enumerate(cells) if is_number(cell))
    numeric = {at for at, count in numbers.items() if count > len(body) / 2} or set(numbers)
    for index, (_, cells) in enumerate(rows[:SAMPLE_ROWS]):
        found = [cells[at] for at in numeric if at < len(cells)]
        clean = any(map(is_number, found)) and all(
            is_number(cell) or is_blank(cell) for cell in found
        )
        counted_columns = not cells[0] and cells[1:] == [str(at) for at in range(len(cells) - 1)]
        if clean and not is_comment(cells[0]) and not (index == 0 and counted_columns):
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


def _found_header(head: list[Row], name: str) -> tuple[int | None, int]:
    """Which of the rows is the header, if any is, and which is the first that may hold data."""
    first = _first_data_row(head)
    if first is None:
        raise InputError(f"{name} has no rows of numbers.")
    width = Counter(len(cells) for _, cells in head[first:]).most_common(1)[0][0]
    at = _header_row(head, first, width)
    return at, first if at is None else at + 1


def _given_header(head: list[Row], name: str, line: str) -> tuple[int | None, int]:
    if line == "none":
        return None, 0
    at = next((at for at, row in enumerate(head) if row[0] == int(line)), None)
    if at is None:
        raise InputError(f"Line {line} of {name} is empty, or too far down to be its header.")
    return at, at + 1


def _evened(rows: Iterator[Row], width: int, name: str, named: bool) -> Iterator[Row]:
    for line, cells in rows:
        if is_comment(cells[0]):
            continue
        if len(cells) != width:
            if len(_trimmed(cells)) > width:
                raise InputError(
                    f"Line {line} of {name} has {len(cells)} cells, but "
                    f"{'the header names' if named else 'the first rows have'} {width}. "
                    "Put quotes around cells that hold the separator."
                )
            cells += [""] * (width - len(cells))
        yield line, cells


def find_grid(rows: Iterator[Row], name: str, header_line: str) -> Grid:
    head = [(line, _trimmed(cells)) for line, cells in islice(rows, 2 * SAMPLE_ROWS)]
    if not head:
        raise InputError(f"{name} is empty.")
    at, start = _given_header(head, name, header_line) if header_line else _found_header(head, name)
    while start < len(head) and not any(map(is_number, head[start][1])):  # units, or more titles
        start += 1
    body = [cells for _, cells in head[start:] if not is_comment(cells[0])]
    if not body:
        raise InputError(f"{name} has no rows of numbers.")
    width, header = Counter(map(len, body)).most_common(1)[0][0], [] if at is None else head[at][1]
    if header and is_comment(header[0]) and header[0].strip("#%/"):
        header = [header[0].lstrip("#%/ "), *header[1:]]
    elif header and is_comment(header[0]) and len(header) > width:
        header = header[1:]
    labels = [cells[0] for cells in body]
    if len(header) == width - 1 > 0 and len(set(labels)) == len(labels):  # R names no row labels
        header = ["", *header]
    width = len(header) or max(map(len, body))
    evened = _evened(chain(head[start:], rows), width, name, bool(header))
    return Grid(_names(header, width), None if at is None else head[at][0], evened)
