"""From rows of text to a table, a batch at a time, so that the text is never all in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.errors import InputError
from hvgui.data import cells
from hvgui.data.dialect import Ambiguous, Origin
from hvgui.data.grid import Grid, Row, find_grid
from hvgui.data.table import MOST_ROWS, Table, too_long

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

    def add(self, lines: Sequence[int], texts: Sequence[str]) -> None:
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


def table_from_rows(rows: Iterator[Row], name: str, origin: Origin) -> Table:
    dialect = origin.dialect
    grid = find_grid(rows, name, dialect.header)
    columns, count = _read_columns(grid, name, dialect.decimal)
    numeric = {key: column for key, column in columns.items() if column.usable}
    faults = {
        key: column.fault(dialect.decimal) for key, column in columns.items() if key not in numeric
    }
    spoilt = next((key for key, column in columns.items() if column.nearly_usable), None)
    if not numeric:
        key = spoilt or next(iter(faults))
        raise InputError(f"{name} has no column of numbers: {key!r} {faults[key]}.")
    decimal, remarks = _decimal_mark(list(numeric.values()), dialect.separator, name)
    values = np.empty((count, len(numeric)))
    for target, column in zip(values.T, numeric.values(), strict=True):
        target[:] = np.concatenate(column.parts.get(decimal) or next(iter(column.parts.values())))
        column.parts.clear()
    values.flags.writeable = False  # so the table need not copy it
    understood = replace(dialect, decimal=decimal, header=str(grid.header_line or "none"))
    table = Table(
        name,
        tuple(numeric),
        values,
        tuple(faults.items()),
        origin=replace(origin, dialect=understood, remarks=tuple(remarks)),
    )
    # One bad cell must not silently hand a column's place to the next.
    if spoilt:
        earlier = grid.names[: grid.names.index(spoilt)]
        if sum(key in numeric and not table.is_index(key) for key in earlier) < 2:
            raise InputError(f"Column {spoilt!r} of {name} {faults[spoilt]}.")
    return table
