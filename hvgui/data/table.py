"""A table of numbers: checked once, then immutable and known by a hash of its content."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.errors import InputError, unknown_name
from hvgui.base.numerals import counted

_INDEX_NAMES = {"rownames", "rowname", "row", "rowid", "index", "idx", "id", "unnamed: 0", "#"}
_SHORTEST_COUNT = 5  # 1, 2, 3 may well be data


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


@dataclass(frozen=True)
class Table:
    """`values` is (rows, columns), with NaN for a blank.

    `unusable` gives the name of each column that holds no numbers, and the reason.
    """

    name: str
    columns: tuple[str, ...]
    values: Floats = field(compare=False, repr=False)
    unusable: tuple[tuple[str, str], ...] = ()
    built_in: bool = False  # one of our examples, edited or not, and so no secret
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        values = np.array(self.values, float, order="C")
        values[np.isnan(values)] = np.nan  # one pattern of bits, so one digest
        values.flags.writeable = False
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "digest", hashlib.sha256(values.tobytes()).hexdigest())

    @property
    def summary(self) -> str:
        return counted(len(self.values), "row")

    def is_index(self, column: str) -> bool:
        """Whether a column only numbers the rows: by its name, or by counting up in first place."""
        position = self.columns.index(column)
        values = self.values[:, position]
        values = values[~np.isnan(values)]
        if _folded(column) in _INDEX_NAMES:
            return bool((values == values.round()).all())
        counts_up = (
            len(values) >= _SHORTEST_COUNT and values[0] in (0, 1) and (np.diff(values) == 1).all()
        )
        return position == 0 and bool(counts_up)

    def first_columns(self, most: int) -> tuple[str, ...]:
        """The first numeric columns that are not an index."""
        chosen = tuple(column for column in self.columns if not self.is_index(column))[:most]
        if chosen or (len(self.columns) == 1 and not self.unusable):
            return chosen or self.columns
        reason = f": column {self.unusable[0][0]!r} {self.unusable[0][1]}" if self.unusable else ""
        raise InputError(f"{self.name} has no column of numbers besides its index{reason}.")

    def find(self, name: str) -> str:
        """The column's own name, whatever its case and spacing."""
        matches = [column for column in self.columns if _folded(column) == _folded(name)]
        if matches:
            return name if name in matches else matches[0]
        for column, reason in self.unusable:
            if _folded(column) == _folded(name):
                raise InputError(f"Column {column!r} of {self.name} {reason}.")
        raise unknown_name("column", name, self.columns)

    def find_all(self, names: Sequence[str]) -> tuple[str, ...]:
        """Like `find`. A name that holds a comma may have been split on its way here."""
        whole = [
            column
            for column in self.columns
            if _folded(column).replace(", ", ",") == _folded(",".join(names))
        ]
        return tuple(whole[:1] if len(names) > 1 and whole else map(self.find, names))

    def complete_rows(self, columns: Sequence[str]) -> tuple[Floats, Ints]:
        """The chosen columns without the rows that have a blank in them, and which rows remain."""
        chosen = self.values[:, [self.columns.index(column) for column in columns]]
        rows = np.flatnonzero(~np.isnan(chosen).any(axis=1))
        return chosen[rows], rows

    def with_row(self, row: int | None, cells: dict[str, float] | None) -> "Table":
        """A copy with a row changed, added (no `row`) or deleted (no `cells`)."""
        if cells is None:
            values = np.delete(self.values, [row] if row is not None else [], axis=0)
        else:
            blank = np.full((1 if row is None else 0, len(self.columns)), np.nan)
            values = np.vstack([self.values, blank])
            for column, value in cells.items():
                values[-1 if row is None else row, self.columns.index(column)] = value
        name = f"{self.name.removesuffix(' (edited)')} (edited)"
        return Table(name, self.columns, values, self.unusable, self.built_in)
