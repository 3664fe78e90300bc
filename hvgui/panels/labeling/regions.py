"""The shapes in a label map: how many regions it has, and how deep in its region each cell is."""

import numpy as np

from hvgui.base.arrays import Ints


def count_regions(labels: Ints) -> int:
    """Count a label map's connected regions. Cells that touch at a corner are connected."""
    # A run is a stretch of one label along a row. Runs that touch are merged, by union-find.
    starts = np.ones(labels.shape, bool)
    starts[:, 1:] = labels[:, 1:] != labels[:, :-1]
    runs = starts.cumsum().reshape(labels.shape) - 1
    leaders = list(range(starts.sum()))

    def leader_of(run: int) -> int:
        while leaders[run] != run:
            leaders[run] = leaders[leaders[run]]
            run = leaders[run]
        return run

    for upper, lower in (
        (np.s_[:-1, :], np.s_[1:, :]),
        (np.s_[:-1, 1:], np.s_[1:, :-1]),
        (np.s_[:-1, :-1], np.s_[1:, 1:]),
    ):
        # Two runs first touch where one of them starts.
        touch = (labels[upper] == labels[lower]) & (starts[upper] | starts[lower])
        for above, below in zip(
            runs[upper][touch].tolist(), runs[lower][touch].tolist(), strict=True
        ):
            leaders[leader_of(below)] = leader_of(above)
    return sum(run == leader for run, leader in enumerate(leaders))


def depths(labels: Ints) -> Ints:
    """Return how many king's moves each cell is from another label, or from leaving the map."""
    depth = np.ones(labels.shape, int)
    inside = labels.astype(int)
    inner_depth = depth
    # Peel one layer of cells off every region at a time, and mark what has gone with −1.
    while min(inside.shape) > 2:
        for _ in range(2):
            middle = inside[1:-1]
            inside = np.where((inside[:-2] == middle) & (inside[2:] == middle), middle, -1).T
        inner_depth = inner_depth[1:-1, 1:-1]
        inner_depth += inside >= 0
    return depth
