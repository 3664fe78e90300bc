"""From the text of cells to numbers, however their writer marks decimals and thousands."""

import math
import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from hvgui.base.arrays import Floats

DecimalMark = Literal[".", ","]

_BLANKS = {"", "na", "n/a", "nan", "null", "none", "nil", "-", "--", "—", "–", ".", "?", "#n/a"}
_MINUS_SIGNS = str.maketrans("−–", "--")
_GROUPING = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}{_GROUPING}]\d{{3}})+|\d+)"
    return re.compile(
        rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("", "", "," + _GROUPING),
    ",": str.maketrans(",", ".", "." + _GROUPING),
}


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def number(cell: str, decimal: DecimalMark) -> float | None:
    """The cell's value: NaN if it is blank, and None if it is no number."""
    tidy = cell if cell.isascii() else cell.translate(_MINUS_SIGNS)
    if _PATTERNS[decimal].fullmatch(tidy):
        value = float(tidy.translate(_TO_PYTHON[decimal]))
        return value if math.isfinite(value) else None
    return math.nan if is_blank(cell) else None


def is_number(cell: str) -> bool:
    return not is_blank(cell) and (number(cell, ".") is not None or number(cell, ",") is not None)


def readings(cells: Sequence[str]) -> dict[DecimalMark, Floats]:
    """The column's values under each decimal mark that makes sense of every cell."""
    found: dict[DecimalMark, Floats] = {}
    marks: tuple[DecimalMark, ...] = (".", ",")
    for decimal in marks:
        values = []
        for cell in cells:
            if (value := number(cell, decimal)) is None:
                break
            values.append(value)
        else:
            found[decimal] = np.array(values)
    return found
