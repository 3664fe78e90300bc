"""The table among rows of text, without its titles, comments, units and footers."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from hvgui.base.errors import InputError
from hvgui.data.cells import is_blank, is_number
from hvgui.data.dialect import Dialect
from hvgui.data.header import Row, column_names, find_header, looks_like_data, numeric_columns

SAMPLE_ROWS = 200
_FOOTER_ROWS = 10
_SUMMARY = re.compile(
    r"(grand )?(total|sum|summe|gesamt|mean|average|median|s\.?d\.?|std\w*|moyenne):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Grid:
    """Every row is as wide as `names`. The rows can be read once, and that fills `left_out`."""

    names: list[str]
    header_line: int | None
    rows: Iterator[Row]
    left_out: dict[str, list[int]]  # lines, by what they seemed to be


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(cell: str) -> bool:
    return cell.startswith(("#", "%", "//", "```")) and not is_blank(cell)


def _comment_test(head: list[Row], separator: str) -> Callable[[list[str]], bool]:
    """Where the first column is words, #12 beside a number is a name, not a comment."""
    firsts = [cells[0] for _, cells in head if any(map(is_number, cells))]
    if separator == "space" or any(map(is_number, firsts)):
        return lambda cells: is_comment(cells[0])
    return lambda cells: (
        is_comment(cells[0]) and not (cells[0][1:2].isalnum() and any(map(is_number, cells)))
    )


def _without_footer(
    rows: Iterator[Row], head: list[Row], left_out: dict[str, list[int]]
) -> Iterator[Row]:
    tail = deque(islice(rows, _FOOTER_ROWS))
    for row in rows:
        tail.append(row)
        yield tail.popleft()
    wide = Counter(len(cells) for _, cells in head).most_common(1)[0][0] > 1
    while len(tail) > 1:
        line, cells = tail[-1]
        first = next(filter(None, cells))
        is_note = (
            not any(map(is_number, cells)) and not looks_like_data(cells) and (wide or " " in first)
        )
        is_a_class = sum(first in others for _, others in head) > 1
        if is_a_class or not (
            (is_note and sum(map(bool, cells)) == 1) or _SUMMARY.fullmatch(first)
        ):
            break
        left_out.setdefault("a total or a note", []).insert(0, line)
        tail.pop()
    yield from tail


def _evened(rows: Iterator[Row], width: int, least: int, name: str) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) != width:
            if len(_trimmed(cells)) > width:
                raise InputError(
                    f"Line {line} of {name} has {len(cells)} cells, but the table has "
                    f"{width} columns. "
                    "Put quotes around cells that hold the separator."
                )
            if len(cells) < least:
                raise InputError(
                    f"Line {line} of {name} has only {len(cells)} of {width} cells, and "
                    "between spaces "
                    "we cannot tell which is missing. Write NA in its place."
                )
            cells += [""] * (width - len(cells))
        yield line, cells


def _header_cells(header: list[str], body: list[list[str]]) -> list[str]:
    width, labels = Counter(map(len, body)).most_common(1)[0][0], [cells[0] for cells in body]
    if header and is_comment(header[0]) and header[0].strip("#%/"):
        header = [header[0].lstrip("#%/ "), *header[1:]]
    elif header and is_comment(header[0]) and len(header) > width:
        header = header[1:]
    if len(header) == 1 < width and header[0].startswith("["):  # only a mark, such as [Data]
        return []
    if len(header) == width - 1 > 0 and len(set(labels)) == len(labels):  # R names no row labels
        return ["", *header]
    return header


def find_grid(rows: Iterator[Row], name: str, dialect: Dialect) -> Grid:
    head = [(line, _trimmed(cells)) for line, cells in islice(rows, 2 * SAMPLE_ROWS)]
    if not head:
        raise InputError(f"{name} is empty.")
    is_remark, left_out = _comment_test(head, dialect.separator), dict[str, list[int]]()
    comments = {line for line, cells in head if is_remark(cells)}
    at, start = find_header(head, comments, name, dialect.header)
    while start < len(head) and not (
        any(map(is_number, head[start][1])) or looks_like_data(head[start][1])
    ):
        start += 1  # units, or more titles
    body = [row for row in head[start:] if row[0] not in comments]
    if not body:
        raise InputError(f"{name} has no rows of numbers.")
    header = _header_cells([] if at is None else head[at][1], [cells for _, cells in body])
    width = len(header) or max(len(cells) for _, cells in body)
    least = max(numeric_columns(body), default=0) + 1 if dialect.separator == "space" else 0

    def uncommented() -> Iterator[Row]:
        for row in chain(head[start:], rows):
            if not is_remark(row[1]):
                yield row
            elif any(map(is_number, row[1][-1:])) and len(row[1]) >= width:
                left_out.setdefault("a comment", []).append(row[0])

    evened = _evened(_without_footer(uncommented(), body, left_out), width, least, name)
    return Grid(column_names(header, width), None if at is None else head[at][0], evened, left_out)
