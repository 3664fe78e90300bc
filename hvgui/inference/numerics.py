"""Sums, maxima and integrals that several models share."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats


def tempered_maximum(scores: Floats, temperature: float = 1.0) -> tuple[Floats, Floats]:
    """Return T ln Σ exp(scores/T) over the first axis, and the weight that it gives each score.

    T = 1 gives the log of a sum and a posterior. T = 0 gives the maximum, and all the weight goes
    to the first score that reaches it.
    """
    best = scores.max(axis=0)
    if temperature == 0:
        is_first_best = np.equal.outer(np.arange(len(scores)), scores.argmax(axis=0))
        return best, is_first_best.astype(float)
    weights = np.exp((scores - best) / temperature)
    total = weights.sum(axis=0)
    return best + temperature * np.log(total), weights / total


@cache
def _legendre(order: int) -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(order)


def quadrature(edges: ArrayLike, order: int = 12) -> tuple[Floats, Floats]:
    """Return Gauss-Legendre nodes and weights over each interval between the edges.

    The edges may be given in any order.
    """
    return quadrature_rows(np.unique(np.asarray(edges, float)), order)


def quadrature_rows(edges: Floats, order: int) -> tuple[Floats, Floats]:
    """Return Gauss-Legendre nodes and weights (..., nodes) for each row of rising edges."""
    middle = (edges[..., 1:, None] + edges[..., :-1, None]) / 2
    half = (edges[..., 1:, None] - edges[..., :-1, None]) / 2
    nodes, weights = _legendre(order)
    shape = *edges.shape[:-1], -1
    return (middle + half * nodes).reshape(shape), (half * weights).reshape(shape)


def refine_maxima(
    function: Callable[[Floats], Floats], low: ArrayLike, high: ArrayLike, rounds: int = 5
) -> tuple[Floats, Floats]:
    """Return the place and value of the maximum in each bracket, by zooming in on all at once.

    The function takes places (brackets, samples). Each round narrows a bracket 16-fold.
    """
    left, right = np.atleast_1d(low, high)
    rows = np.arange(len(left))
    for _ in range(rounds):
        places = np.linspace(left, right, 33, axis=1)
        values = function(places)
        best = values.argmax(axis=1)
        left = places[rows, np.maximum(best - 1, 0)]
        right = places[rows, np.minimum(best + 1, 32)]
    return places[rows, best], values[rows, best]


def peaks(function: Callable[[Floats], Floats], grid: Floats) -> tuple[Floats, Floats]:
    """Return the places and values of the local maxima on a grid, best first.

    The grid's ends count too. At most 16 are returned.
    """
    values = function(grid)
    padded = np.r_[-np.inf, values, -np.inf]
    indices = np.flatnonzero((values > padded[:-2]) & (values >= padded[2:]))
    # Rounding makes a level stretch look like many peaks.
    indices = indices[np.argsort(-values[indices])[:16]]
    low = grid[np.maximum(indices - 1, 0)]
    high = grid[np.minimum(indices + 1, len(grid) - 1)]
    places, heights = refine_maxima(function, low, high)
    order = np.argsort(-heights)
    return places[order], heights[order]


def logistic(z: ArrayLike) -> Floats:
    """Return 1/(1 + exp(−z)), without overflow."""
    from scipy.special import expit

    value: Floats = expit(np.asarray(z))
    return value
