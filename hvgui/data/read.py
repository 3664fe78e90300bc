"""The ways in for a table: a text file, or an array."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.base.errors import InputError
from hvgui.base.files import read_at_most
from hvgui.data import cells
from hvgui.data.delimited import Grid, decode, split
from hvgui.data.table import Table

TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat")
MOST_BYTES = 200 * 10**6
_Readings = dict[cells.DecimalMark, Floats]


def _decimal_mark(grid: Grid, columns: list[_Readings]) -> cells.DecimalMark | None:
    """The file's decimal mark, for cells such as 1.234 that can be read both ways."""
    certain = {next(iter(found)) for found in columns if len(found) == 1}
    if len(certain) == 1:
        return certain.pop()
    return "." if grid.separator == "," else None


def _values(
    grid: Grid, at: int, found: _Readings, mark: cells.DecimalMark | None, name: str
) -> Floats:
    if len(found) == 1:
        return next(iter(found.values()))
    differ = np.flatnonzero(np.abs(found["."] - found[","]) > 0)
    if mark or not len(differ):
        return found[mark or "."]
    line, row = grid.rows[differ[0]]
    if "." in row[at] and (grid.separator != ";" or len(grid.names) == 1):
        return found["."]
    raise InputError(
        f"Line {line} of {name} has {row[at]!r}, which may be {found['.'][differ[0]]:g} or "
        f"{found[','][differ[0]]:g}. Save the table with a decimal point and no thousands "
        "separator."
    )


def _why_unusable(grid: Grid, at: int) -> tuple[str, bool]:
    """Why a column is not numbers, and whether it nearly is."""
    filled = [(line, row[at]) for line, row in grid.rows if not cells.is_blank(row[at])]
    odd = [(line, cell) for line, cell in filled if not cells.is_number(cell)]
    if not filled:
        return "is empty", False
    if not odd:
        return "mixes decimal points and commas", True
    line, cell = odd[0]
    if len(odd) <= len(filled) / 4:
        return f"has {cell[:40]!r} on line {line}: mend that cell or leave it blank", True
    return f"holds text, such as {cell[:40]!r} on line {line}", False


def table_from_text(text: str, name: str) -> Table:
    grid = split(text, name)
    columns = [cells.readings([row[at] for _, row in grid.rows]) for at in range(len(grid.names))]
    mark = _decimal_mark(grid, columns)
    numeric, unusable, spoilt = {}, {}, []
    for at, (column, found) in enumerate(zip(grid.names, columns, strict=True)):
        if found and not np.isnan(next(iter(found.values()))).all():
            numeric[column] = _values(grid, at, found, mark, name)
        else:
            unusable[column], nearly = _why_unusable(grid, at)
            spoilt += [column] * nearly
    if not numeric:
        column = next(iter(spoilt or unusable))
        raise InputError(f"{name} has no column of numbers: {column!r} {unusable[column]}.")
    values = np.column_stack(list(numeric.values()))
    table = Table(name, tuple(numeric), values, tuple(unusable.items()))
    # One bad cell must not silently hand a column's place to the next.
    if spoilt:
        earlier = grid.names[: grid.names.index(spoilt[0])]
        if sum(column in numeric and not table.is_index(column) for column in earlier) < 2:
            raise InputError(f"Column {spoilt[0]!r} of {name} {unusable[spoilt[0]]}.")
    return table


def read_table(path: Path) -> Table:
    """Read a CSV file, or one separated by tabs, semicolons or spaces."""
    text = decode(read_at_most(path, MOST_BYTES))
    if text is None:
        raise InputError(f"{path.name} is not a text file. Save the table as CSV and open that.")
    return table_from_text(text, path.name)


def table_from_array(array: ArrayLike) -> Table:
    """A table from values (rows,) or (rows, columns). NaN is a blank."""
    try:
        values = np.asarray(array, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data must be a path or an array of numbers: {error}.") from None
    if values.ndim not in (1, 2) or not values.size:
        raise InputError(
            f"The data must have shape (rows,) or (rows, columns), not {values.shape}."
        )
    if np.isinf(values).any():
        raise InputError("The data hold an infinite value. Use NaN for a blank.")
    values = values.reshape(len(values), -1)
    return Table("the array", tuple(f"column {at + 1}" for at in range(values.shape[1])), values)
