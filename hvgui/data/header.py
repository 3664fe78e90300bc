"""Finding a table's header among its first rows, and where its numbers begin."""

import re
from collections import Counter
from itertools import pairwise

from hvgui.base.errors import InputError
from hvgui.data.cells import is_blank, is_number
from hvgui.data.dialect import Ambiguous

Row = tuple[int, list[str]]  # the line number, and the cells

_NEARLY_A_NUMBER = re.compile(r"[<>≤≥~]?\s*[-+−]?\d[\d.,]*[a-zA-Z*?]?")
_UNITS = re.compile(
    r"|[(\[].*[)\]]|[kcmµn]?(m|s|g|l|hz|v)(/s)?|min|sec|h|deg|px|%|°c?", re.IGNORECASE
)


def looks_like_data(cells: list[str]) -> bool:
    """Even if its numbers are spoilt, as in <0.1, or all missing."""
    return all(
        is_blank(cell) or is_number(cell) or _NEARLY_A_NUMBER.fullmatch(cell) for cell in cells
    )


def numeric_columns(rows: list[Row]) -> set[int]:
    body = [cells for _, cells in rows if any(map(is_number, cells))]
    numbers = Counter(at for cells in body for at, cell in enumerate(cells) if is_number(cell))
    return {at for at, count in numbers.items() if count > len(body) / 2} or set(numbers)


def column_names(header: list[str], width: int) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header + [""] * (width - len(header)), start=1):
        name = " ".join(cell.split()) or (
            "index" if position == 1 and header else f"column {position}"
        )
        names.append(f"{name} ({position})" if name in names else name)
    return names


def _first_data_row(rows: list[Row], comments: set[int]) -> int | None:
    """The first row with numbers, and no words, in the columns that mostly hold numbers."""
    numeric = numeric_columns([row for row in rows if row[0] not in comments])
    for index, (line, cells) in enumerate(rows):
        found = [cells[at] for at in numeric if at < len(cells)]
        clean = any(map(is_number, found)) and all(
            is_number(cell) or is_blank(cell) for cell in found
        )
        counted_columns = not cells[0] and cells[1:] == [str(at) for at in range(len(cells) - 1)]
        if clean and line not in comments and not (index == 0 and counted_columns):
            while index and looks_like_data(before := rows[index - 1][1]) and before[0]:
                index -= 1
            return index
    return None


def _header_row(rows: list[Row], first: int, width: int) -> int | None:
    """The nearest row above the numbers that is wide enough to name them, and is not units."""
    found = None
    for index in reversed(range(first)):
        cells = rows[index][1]
        if len(cells) < max(width - 1, min(width, 2)):
            continue
        if (
            found is not None
            and width == 1
            and " " in cells[0]
            and _UNITS.fullmatch(rows[found][1][0])
        ):
            break  # a title, over a column called m
        found = index
        mostly_data = sum(map(is_number, cells)) >= len(cells) / 2 or all(map(is_blank, cells))
        if not mostly_data and not all(map(_UNITS.fullmatch, cells)):
            break
    return found


def _may_be_names(rows: list[list[str]]) -> bool:
    """Whether the first row is years or column numbers: evenly spaced, and unlike what follows."""
    places = [at for at, cell in enumerate(rows[0]) if is_number(cell)]
    if len(places) < 2 or len(rows) < 3 or not all(rows[0][at].isdecimal() for at in places):
        return False
    names = [int(rows[0][at]) for at in places]
    steps = {after - before for before, after in pairwise(names)}
    later = [cells[at] for cells in rows[1:] for at in places if at < len(cells)]
    unlike_years = names[0] >= 1800 and not any(
        len(cell) == 4 and cell.isdecimal() for cell in later
    )
    unlike_counts = names[0] <= 1 and steps == {1} and not all(map(str.isdecimal, later))
    return len(steps) == 1 and 0 < min(steps) <= 10 and (unlike_years or unlike_counts)


def find_header(
    head: list[Row], comments: set[int], name: str, given: str
) -> tuple[int | None, int]:
    """Which of the rows is the header, if any is, and which is the first that may hold data."""
    if given == "none":
        return None, 0
    if given:
        at = next((at for at, row in enumerate(head) if row[0] == int(given)), None)
        if at is None:
            raise InputError(f"Line {given} of {name} is empty, or too far down to be its header.")
        return at, at + 1
    first = _first_data_row(head, comments)
    if first is None:
        raise InputError(f"{name} has no rows of numbers.")
    body = [cells for line, cells in head[first:] if line not in comments]
    at = _header_row(head, first, Counter(map(len, body)).most_common(1)[0][0])
    if at is None and _may_be_names(body):
        raise Ambiguous(
            f"Line {head[first][0]} of {name} may be a header of numbers, or the first "
            "row of data.",
            "header",
            {str(head[first][0]): "It names the columns", "none": "It is data"},
        )
    return at, first if at is None else at + 1
