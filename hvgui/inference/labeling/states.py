"""A node's states: a template, which divides its 8 × 8 cells, and a label for each region."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints

CELLS = 8


def standard_templates() -> Ints:
    """Return the templates as region numbers, (30, 8, 8).

    One is plain, 23 have two regions, and 6 have three.
    """
    y, x = np.mgrid[:CELLS, :CELLS] - 3.5
    straight = [axis > cut for axis in (y, x) for cut in (-2, 0, 2)]
    diagonal = [y + sign * x > cut for sign in (1, -1) for cut in (-3.5, 0.5, 3.5)]
    slanted = [
        first + sign * second / 2 > 0 for first, second in ((y, x), (x, y)) for sign in (1, -1)
    ]
    corners = [(down * y > 0) & (across * x > 0) for down in (1, -1) for across in (1, -1)]
    bands = [np.abs(axis) < 2 for axis in (y, x)]
    centre = np.maximum(np.abs(x), np.abs(y)) < 2
    two_regions = [*straight, *diagonal, *slanted, *corners, *bands, centre]
    junctions = [
        (sign * stem > 0) * (1 + (bar > 0)) for stem, bar in ((y, x), (x, y)) for sign in (1, -1)
    ]
    stripes = [np.digitize(axis, (-1, 1)) for axis in (y, x)]
    return np.array([np.zeros_like(x), *two_regions, *junctions, *stripes], int)


def _region_totals(regions: Floats, parts: Ints, values: Floats) -> Floats:
    """Sum values (cells, labels, n) over some label maps, into (maps, n).

    The maps share a few regions, so each region is summed once for each label, and a map adds up
    its `parts`: (regions of a map, maps) indices of those sums, where the last index is nothing.
    """
    count = values.shape[2]
    sums = (regions @ values.reshape(len(values), -1)).reshape(-1, count)
    sums = np.vstack([sums, np.zeros(count, sums.dtype)])
    totals: Floats = sums.take(parts[0], axis=0)
    for part in parts[1:]:
        totals += sums.take(part, axis=0)
    return totals


class Quadrant(NamedTuple):
    """The patterns that one quadrant of a node can show, as regions with labels."""

    regions: Floats  # (regions, 16) masks
    parts: Ints  # (regions of a pattern, patterns), as in `States`
    shown: Ints  # each state's pattern, among these

    @classmethod
    def of(cls, patterns: Floats, shown: Ints) -> "Quadrant":
        """Return those of the patterns (patterns, 16, labels) that the states show."""
        used, shown = np.unique(shown, return_inverse=True)
        labels = patterns.shape[2]
        bits = 2 ** np.arange(16)
        codes = bits @ patterns[used].astype(int)  # each label's region, as a number
        distinct, region = np.unique(codes, return_inverse=True)
        nothing = len(distinct) * labels
        parts = np.sort(np.where(codes > 0, region * labels + np.arange(labels), nothing), axis=1)
        most = np.count_nonzero(codes, axis=1).max()
        regions = (distinct[:, None] & bits > 0).astype(np.float32)
        return cls(regions, parts.T[:most].copy(), shown)

    def totals(self, values: Floats) -> Floats:
        """Sum values (16, labels, n) over each pattern, into (patterns, n)."""
        return _region_totals(self.regions, self.parts, values)


@dataclass(frozen=True, eq=False)
class States:
    """A node's states, with all that can be worked out before a picture is seen.

    The plain states come first.
    """

    labels: int
    template: Ints  # of each state
    maps: Ints  # (states, 8, 8) labels
    regions: Floats  # (regions, cells) masks, of all the templates
    parts: Ints  # (3, states) indices of a region and its label; the last index is nothing
    horizontal: Floats  # (states, features): its template, "a above b", and "a beside b"
    coarse: Floats  # (states, 16, labels) shares, as its parent sees it
    patterns: Floats  # (patterns, 16 × labels): what a quadrant can show
    quadrants: Ints  # (2, 2, states) patterns

    @classmethod
    def of(cls, labels: int, templates: Ints) -> "States":
        """Return every way to give different labels to the regions of each template."""
        sizes = templates.max(axis=(1, 2)) + 1
        one_hot = np.eye(labels, dtype=np.float32)
        firsts = np.r_[0, sizes.cumsum()]
        listed = [
            (index, labelling)
            for index, size in enumerate(sizes.tolist())
            for labelling in permutations(range(labels), size)
        ]
        template = np.array([index for index, _ in listed])
        # Each state's label for each of three regions, with −1 for a region that it lacks.
        chosen = np.array([(*labelling, -1, -1)[:3] for _, labelling in listed])
        cell_regions = templates[template].reshape(len(listed), -1)
        maps = np.take_along_axis(chosen, cell_regions, axis=1).reshape(-1, CELLS, CELLS)
        region_indices = firsts[template, None] + np.arange(3)
        parts = np.where(chosen < 0, firsts[-1] * labels, region_indices * labels + chosen)
        regions = [
            (layout == region).ravel()
            for layout, size in zip(templates, sizes, strict=True)
            for region in range(size)
        ]

        def boundaries(first: Ints, second: Ints) -> Floats:
            """Return each state's length of boundary between each pair of labels, in sides."""
            pairs = (np.arange(len(maps))[:, None, None] * labels + first) * labels + second
            counts = np.bincount(pairs[first != second], minlength=len(maps) * labels**2)
            return counts.reshape(len(maps), -1) / CELLS

        left, right = maps[:, :, :-1], maps[:, :, 1:]
        beside = boundaries(np.minimum(left, right), np.maximum(left, right))
        above = boundaries(maps[:, :-1], maps[:, 1:])
        horizontal = np.hstack([np.eye(len(templates))[template], above, beside])
        coarse = sum(one_hot[maps[:, down::2, across::2]] for down, across in np.ndindex(2, 2)) / 4
        quarters = maps.reshape(-1, 2, 4, 2, 4).transpose(1, 3, 0, 2, 4).reshape(-1, 16)
        codes = quarters @ labels ** np.arange(16)
        _, examples, pattern_indices = np.unique(codes, return_index=True, return_inverse=True)
        return cls(
            labels=labels,
            template=template,
            maps=maps,
            regions=np.array(regions, np.float32),
            parts=parts.T.copy(),
            horizontal=horizontal.astype(np.float32),
            coarse=np.reshape(coarse, (len(maps), 16, labels)),
            patterns=one_hot[quarters[examples]].reshape(len(examples), -1),
            quadrants=pattern_indices.reshape(2, 2, -1),
        )

    @cached_property
    def by_quadrant(self) -> dict[tuple[int, int], Quadrant]:
        """Return the patterns of each quadrant, by its row and column."""
        patterns = self.patterns.reshape(-1, 16, self.labels)
        return {
            (down, across): Quadrant.of(patterns, self.quadrants[down, across])
            for down, across in np.ndindex(2, 2)
        }

    def totals(self, values: Floats) -> Floats:
        """Sum values (nodes, cells, labels) over each state's label map, into (nodes, states)."""
        return _region_totals(self.regions, self.parts, values.transpose(1, 2, 0)).T.copy()


@cache
def standard_states(labels: int) -> States:
    """Return the states of the standard templates, for that many labels."""
    return States.of(labels, standard_templates())
