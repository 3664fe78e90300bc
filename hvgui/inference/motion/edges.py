"""The edges between one level of nodes and the level above. Nodes are numbered row by row."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask

Window = tuple[EllipsisType, slice, slice]
CHILD = 0  # the ends of an edge
PARENT = 1


class Neighbours(NamedTuple):
    """Each node's neighbours in another level, (slots, nodes). Some slots are empty."""

    nodes: Ints
    is_present: Mask


class LevelEdges(NamedTuple):
    """The edges under one level of parents, in three forms."""

    sheets: list[tuple[Window, Window]]  # a window of children, and that of a parent for each
    ends: Ints  # (child and parent, edges), sheet by sheet
    parents: Neighbours  # of each child
    children: Neighbours  # of each parent

    def spread(self, table: np.ndarray, end: int) -> np.ndarray:
        """Return a table (..., rows, columns) at that end of each edge, as (..., 1, edges)."""
        by_node = table.reshape(*table.shape[:-2], 1, -1)
        by_edge: np.ndarray = by_node.take(self.ends[end], axis=-1)
        return by_edge

    def by_sheet(self, values: Floats, table: Floats, end: int) -> Iterator[tuple[Floats, Floats]]:
        """Yield each sheet's window of a table at that end, and its share of the edges' values."""
        start = 0
        for sheet in self.sheets:
            window = table[sheet[end]]
            stop = start + math.prod(window.shape[-2:])
            yield window, values[..., start:stop].reshape(window.shape)
            start = stop


def _spans(children: int, parents: int, offset: int) -> tuple[slice, slice]:
    """Return two slices along one axis: the children at 2i + offset, and their parents i."""
    first = 1 if offset < 0 else 0
    last = min(parents, (children - offset + 1) // 2)
    return slice(2 * first + offset, 2 * last + offset - 1, 2), slice(first, last)


def _neighbours(pairs: Sequence[tuple[Ints, Ints]], count: int) -> Neighbours:
    """Return the neighbours of `count` nodes, from each sheet's nodes and their other ends."""
    table = np.full((len(pairs), count), -1)
    filled = np.zeros(count, int)
    for nodes, others in pairs:
        table[filled[nodes], nodes] = others
        filled[nodes] += 1
    table = table[: filled.max()]
    return Neighbours(table.clip(0), is_present=table >= 0)


@lru_cache(maxsize=32)
def edges_between(below: tuple[int, ...], above: tuple[int, ...], loops: bool) -> LevelEdges:
    """Return the edges between levels of those shapes.

    With `loops` a parent has 3 × 3 children, and shares some; without, it has its own 2 × 2.
    """
    sheets: list[tuple[Window, Window]] = []
    for down, across in product(range(-1 if loops else 0, 2), repeat=2):
        child_rows, rows = _spans(below[0], above[0], down)
        child_columns, columns = _spans(below[1], above[1], across)
        if rows.start < rows.stop and columns.start < columns.stop:
            sheets.append(((..., child_rows, child_columns), (..., rows, columns)))
    children = np.arange(math.prod(below)).reshape(below)
    parents = np.arange(math.prod(above)).reshape(above)
    pairs = [(children[child].ravel(), parents[parent].ravel()) for child, parent in sheets]
    return LevelEdges(
        sheets,
        ends=np.hstack(pairs),
        parents=_neighbours(pairs, children.size),
        children=_neighbours([(parent, child) for child, parent in pairs], parents.size),
    )
