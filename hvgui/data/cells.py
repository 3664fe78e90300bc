"""From the text of cells to numbers, however their writer marks decimals and thousands."""

import re
from collections.abc import Sequence

import numpy as np

from hvgui.base.arrays import Floats

DECIMALS = ("point", "comma")

_BLANKS = {
    *("", "-", "--", "—", "–", ".", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "nil"),
    *("missing", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"),
}
_MINUS_SIGNS = "−–"
_GROUPING = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}([{grouping}{_GROUPING}])\d{{3}}(?:\1\d{{3}})*|\d+)"
    sign = f"[{_MINUS_SIGNS}+-]?"
    return re.compile(
        rf"{sign}(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eEdD]{sign}\d+)?", re.ASCII
    )


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PYTHON = {
    "point": str.maketrans(_MINUS_SIGNS + "dD", "--ee", "," + _GROUPING),
    "comma": str.maketrans(_MINUS_SIGNS + "dD,", "--ee.", "." + _GROUPING),
}
_TO_FORM = str.maketrans("0123456789\0", "11111111110")


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _PATTERNS.values())


def _forms(lines: str) -> set[str]:
    """The cells with every digit made 1, but for a leading 0. A million cells have few forms."""
    marked = f"\n{lines}"
    for sign in ("", "+", "-", *_MINUS_SIGNS):
        marked = marked.replace(f"\n{sign}0", f"\n{sign}\0")
    return set(marked[1:].translate(_TO_FORM).split("\n"))


def readings(cells: Sequence[str], decimals: Sequence[str]) -> dict[str, Floats]:
    """The values, with NaN for a blank, under each decimal mark that makes sense of every cell."""
    lines = "\n".join(cells).replace("#DIV/0!", "NA")  # the one blank that has a digit
    if lines.count("\n") >= len(cells) or "\0" in lines:
        return {}
    forms, found = _forms(lines), dict[str, Floats]()
    blanks = set(filter(is_blank, forms))
    if blanks:
        lines = "\n".join(["nan" if cell in blanks else cell for cell in lines.split("\n")])
    for decimal in decimals:
        if found and "." not in lines and "," not in lines:
            found[decimal] = found[decimals[0]]
        elif all(map(_PATTERNS[decimal].fullmatch, forms - blanks)):
            found[decimal] = np.array(lines.translate(_TO_PYTHON[decimal]).split("\n"), float)
    return {decimal: values for decimal, values in found.items() if not np.isinf(values).any()}
