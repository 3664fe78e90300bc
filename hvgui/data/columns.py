"""From rows of text to a table, a batch at a time, so that the text is never all in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.errors import InputError
from hvgui.data import cells
from hvgui.data.dialect import Ambiguous, Origin
from hvgui.data.grid import Grid, find_grid
from hvgui.data.header import Row
from hvgui.data.table import MOST_CLASSES, MOST_ROWS, Label, Table, too_long

_BATCH_ROWS = 500  # so few that they stay in the processor's cache, and die young
_PLAINLY_TEXT = 1000  # words in a column, after which we stop counting them


@dataclass
class _Column:
    """Its values under each decimal mark that still makes sense of it."""

    parts: dict[str, list[Floats]]
    two_faced: tuple[int, str, float, float] | None = None  # a cell that the marks read differently
    first_word: tuple[int, str] | None = None
    words: int = 0
    filled: int = 0
    codes: dict[str, int] = field(default_factory=dict)  # of its cells, until there are too many
    coded: list[Ints] = field(default_factory=list)

    def _code(self, texts: Sequence[str]) -> None:
        words = [
            text
            for text in dict.fromkeys(texts)
            if text not in self.codes and not cells.is_blank(text)
        ]
        self.codes |= {
            word: len(self.codes) + at for at, word in enumerate(words[: MOST_CLASSES + 1])
        }
        self.coded.append(np.array([self.codes.get(text, -1) for text in texts], np.int8))

    def label(self, name: str) -> Label | None:
        if self.usable or not 2 <= len(self.codes) <= MOST_CLASSES:
            return None
        return Label.sorted(name, list(self.codes), np.concatenate(self.coded))

    def add(self, lines: Sequence[int], texts: Sequence[str]) -> None:
        if len(self.codes) <= MOST_CLASSES:
            self._code(texts)
        found = cells.readings(texts, list(self.parts)) if self.parts else {}
        self.parts = {decimal: self.parts[decimal] for decimal in found}
        for decimal, values in found.items():
            self.parts[decimal].append(values)
        if found:
            self.filled += int(np.isfinite(next(iter(found.values()))).sum())
        elif self.words < _PLAINLY_TEXT:
            filled = [
                cell for cell in zip(lines, texts, strict=True) if not cells.is_blank(cell[1])
            ]
            words = [cell for cell in filled if not cells.is_number(cell[1])]
            self.filled, self.words = self.filled + len(filled), self.words + len(words)
            self.first_word = self.first_word or next(iter(words), None)
        if len(found) == 2 and not self.two_faced:
            for at in np.flatnonzero(np.abs(found["point"] - found["comma"]) > 0)[:1].tolist():
                self.two_faced = lines[at], texts[at], found["point"][at], found["comma"][at]

    @property
    def usable(self) -> bool:
        return bool(self.parts and self.filled)

    @property
    def nearly_usable(self) -> bool:
        return not self.usable and self.filled > 0 and self.words <= self.filled / 4

    def fault(self, decimal: str) -> str:
        if not self.filled:
            return "is empty"
        if self.first_word is None:
            return (
                f"does not suit a decimal {decimal}"
                if decimal
                else "mixes decimal points and commas, or overflows"
            )
        line, cell = self.first_word
        if self.nearly_usable:
            return f"has {cell[:40]!r} on line {line}: mend that cell or leave it blank"
        return f"holds text, such as {cell[:40]!r} on line {line}"


def _read_columns(grid: Grid, name: str, decimal: str) -> tuple[dict[str, _Column], int]:
    """The columns by name, and the number of rows."""
    marks = [decimal] if decimal else cells.DECIMALS
    columns, count = [_Column({mark: [] for mark in marks}) for _ in grid.names], 0
    while batch := list(islice(grid.rows, _BATCH_ROWS)):
        if (count := count + len(batch)) > MOST_ROWS:
            raise too_long(name)
        lines, rows = zip(*batch, strict=True)
        for column, texts in zip(columns, zip(*rows, strict=True), strict=True):
            column.add(lines, texts)
    return dict(zip(grid.names, columns, strict=True)), count


def _decimal_mark(columns: list[_Column], separator: str, name: str) -> tuple[str, list[str]]:
    """The mark for cells that read both ways, such as 1.234, and a remark if it is a guess."""
    certain = {next(iter(column.parts)) for column in columns if len(column.parts) == 1}
    if len(certain) == 1:
        return certain.pop(), []
    doubtful = (column.two_faced for column in columns if len(column.parts) == 2)
    for line, cell, point, comma in filter(None, doubtful):
        found = f"Line {line} of {name} has {cell!r}, which"
        if separator == "semicolon" or ("," in cell and separator != "comma"):
            answers = {"point": f"It is {point:g}", "comma": f"It is {comma:g}"}
            raise Ambiguous(f"{found} may be {point:g} or {comma:g}.", "decimal", answers)
        if "," in cell or separator != "comma":
            return "point", [f"{found} is read as {point:g}, with a decimal point."]
    return "point", []


def _remarks(grid: Grid, values: Floats, name: str) -> Iterator[str]:
    for reason, lines in grid.left_out.items():
        more = f", as are {len(lines) - 1:,} more" * (len(lines) > 1)
        yield f"Line {lines[0]} of {name} is left out as {reason}{more}."
    last = values[-1, -1]
    if len(values) > 5 and last and np.isclose(last, np.nansum(values[:-1, -1]), rtol=1e-5, atol=0):
        yield f"The last row of {name} is the sum of the others. If it is a total, delete it."


def table_from_rows(rows: Iterator[Row], name: str, origin: Origin) -> Table:
    dialect = origin.dialect
    grid = find_grid(rows, name, dialect)
    columns, count = _read_columns(grid, name, dialect.decimal)
    numeric = {key: column for key, column in columns.items() if column.usable}
    faults = {
        key: column.fault(dialect.decimal) for key, column in columns.items() if key not in numeric
    }
    spoilt = tuple(
        (key, sum(before in numeric for before in grid.names[:at]))
        for at, (key, column) in enumerate(columns.items())
        if column.nearly_usable
    )
    if not numeric:
        key = spoilt[0][0] if spoilt else next(iter(faults))
        raise InputError(f"{name} has no column of numbers: {key!r} {faults[key]}.")
    decimal, guesses = _decimal_mark(list(numeric.values()), dialect.separator, name)
    labels = tuple(filter(None, (column.label(key) for key, column in columns.items())))
    values = np.empty((count, len(numeric)))
    for target, column in zip(values.T, numeric.values(), strict=True):
        target[:] = np.concatenate(column.parts.get(decimal) or next(iter(column.parts.values())))
        column.parts.clear()
    values.flags.writeable = False  # so the table need not copy it
    understood = replace(dialect, decimal=decimal, header=str(grid.header_line or "none"))
    origin = Origin(understood, origin.sheets, (*guesses, *_remarks(grid, values, name)), spoilt)
    return Table(name, tuple(numeric), values, tuple(faults.items()), labels=labels, origin=origin)
