"""Coarse-to-fine search: the flow of halved frames says where to look in the frames themselves."""

from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.grids import block_means
from hvgui.inference.motion.hierarchy import Hierarchy
from hvgui.inference.motion.matching import leaf_shape, window_costs

HALVINGS = 2
COARSEST_REACH = 8  # each way from no motion, in the pixels of the smallest frames
FINE_REACH = 5  # each way from a window's centre, in all larger frames
_SHORTEST_HALVED = 32  # a shorter side would leave too few blocks
_BLUR = 0.8  # before halving, or fine stripes would seem to move the wrong way
_COARSE_SMOOTHNESS = 0.4  # a small thing has few blocks in small frames, and is easily outvoted
_NEIGHBOURS = (3, 10)  # how many leaves away a leaf looks for other velocities to try
_SUPPORT = 2  # the radius, in leaves, of the patch that judges them


class Windows(NamedTuple):
    """The velocities that each leaf may take, and what they cost."""

    centres: Ints  # (u and v, rows, columns)
    costs: Floats  # (2, v, u, rows, columns)
    coarser: tuple[Ints, ...] = ()  # the flows that placed them, smallest first, in full pixels


def _halved(frames: Floats) -> Floats:
    from scipy.ndimage import gaussian_filter

    _, rows, columns = frames.shape
    even = np.pad(frames, [(0, 0), (0, rows % 2), (0, columns % 2)], "edge")
    return block_means(gaussian_filter(even, (0, _BLUR, _BLUR)), 2)


def _candidates(flow: Ints) -> Ints:
    """Return the flow, no motion, and the flow as each leaf's neighbours have it.

    Coarse blocks straddle the outlines of things, so a neighbour's velocity may be the right one.
    """
    _, rows, columns = flow.shape
    candidates = [flow, np.zeros_like(flow)]
    for distance in _NEIGHBOURS:
        for offset in (-distance, distance):
            candidates.append(flow.take(np.arange(rows) + offset, axis=1, mode="clip"))
            candidates.append(flow.take(np.arange(columns) + offset, axis=2, mode="clip"))
    return np.array(candidates)


def _best_candidate(frames: Floats, candidates: Ints, w: Floats) -> Ints:
    """Return, for each leaf, the candidate that best fits the patch round it, to within a pixel."""
    from scipy.ndimage import gaussian_filter

    scores = []
    for candidate in candidates:
        grey, gradient = window_costs(frames, candidate, reach=1)
        costs = float(w[0]) * grey + float(w[1]) * gradient
        scores.append(gaussian_filter(costs, (0, 0, _SUPPORT, _SUPPORT)).min(axis=(0, 1)))
    best = np.argmin(scores, axis=0)
    centres: Ints = np.take_along_axis(candidates, best[None, None], axis=0)[0]
    return centres


def place_windows(frames: Floats, w: Floats, halvings: int = HALVINGS) -> Windows:
    """Return each leaf's window of velocities, placed by solving smaller copies of the frames.

    The frames are (2, rows, columns), and w is the hierarchy's weights.
    """
    rows, columns = leaf_shape(frames.shape[1:])
    if halvings == 0 or min(frames.shape[1:]) < _SHORTEST_HALVED:
        still = np.zeros((2, rows, columns), int)
        return Windows(still, window_costs(frames, still, COARSEST_REACH))
    coarse = place_windows(_halved(frames), w, halvings - 1)
    hierarchy = Hierarchy(coarse.costs, centres=coarse.centres)
    *_, solution = hierarchy.quick_solutions(np.r_[w[:3], _COARSE_SMOOTHNESS * w[3:]])
    coarser = tuple(2 * flow for flow in (*coarse.coarser, solution[0]))
    guess = coarser[-1].repeat(2, axis=1).repeat(2, axis=2)[:, :rows, :columns]
    centres = _best_candidate(frames, _candidates(guess), w)
    return Windows(centres, window_costs(frames, centres, FINE_REACH), coarser)
