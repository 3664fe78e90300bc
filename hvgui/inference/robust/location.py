"""The location s that minimises Σρ((x − s)/σ), for a known σ."""

import math
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.robust.losses import Gaussian, Huber, Loss, Truncated

MOST_GROUPS = 200
_ALONE = 20  # at each end, where the outliers are
_VALLEYS_TRIED = 3


class Groups(NamedTuple):
    """Places that stand for the points, and how many each stands for."""

    x: Floats
    counts: Floats


def normalised_mad(x: Floats) -> float:
    """Return the median absolute deviation, scaled to be σ for Gaussian data.

    Outliers cannot inflate it.
    """
    return 1.4826 * float(np.median(np.abs(x - np.median(x))))


def group_points(x: Floats) -> Groups:
    """Return the points as groups: equal values, or runs of them where there are very many."""
    places, counts = np.unique(x, return_counts=True)
    if len(places) <= MOST_GROUPS:
        return Groups(places, counts.astype(float))
    ends = np.arange(_ALONE)
    middle = np.linspace(_ALONE, len(x) - _ALONE, MOST_GROUPS - 2 * _ALONE, endpoint=False)
    starts = np.r_[ends, middle.astype(int), len(x) - _ALONE + ends]
    sizes = np.diff(starts, append=len(x)).astype(float)
    return Groups(np.add.reduceat(np.sort(x), starts) / sizes, sizes)


def total_energy(loss: Loss, groups: Groups, sigma: float, s: Floats) -> Floats:
    """Return Σρ((x − s)/σ) at each of the places s."""
    residuals = groups.x[:, None] - s.ravel()  # the places are many, so they run along the rows
    return (groups.counts @ loss.energy(residuals / sigma)).reshape(s.shape)


def _spread(x: Floats, count: int) -> Floats:
    """Return evenly spaced places, from the least of the points to the greatest."""
    return np.linspace(float(x.min()), float(x.max()), count)


def _descend(loss: Loss, x: Floats, sigma: float, start: float) -> float:
    """Return the bottom of the valley that holds the start, where the pulls balance."""
    from scipy.optimize import brentq

    def pull(offset: float) -> float:
        return float(loss.influence(residuals - offset).sum()) / len(x)

    residuals = (x - start) / sigma
    first = pull(0)
    if abs(first) < 1e-14:
        return start
    near = 0.0
    far = math.copysign(0.05, first)
    while pull(far) * first > 0:
        near = far
        far = 2 * far
    return float(start + sigma * brentq(pull, near, far, xtol=1e-13, disp=False))


def _best_window(x: Floats, sigma: float, loss: Truncated) -> float:
    """Return the exact minimum for the truncated loss, by trying every possible set of inliers.

    The inliers are a run of the sorted points, and only 2n runs can occur.
    """
    x = np.sort(x)
    reach = loss.cutoff
    # Closing the gaps that no window can span keeps the running sums small.
    z = np.r_[0, np.minimum(np.diff(x) / sigma, 3 * reach).cumsum()]
    z -= z[len(z) // 2]
    switches = np.sort(np.r_[z - reach, z + reach])
    centres = (switches[1:] + switches[:-1]) / 2
    first = np.searchsorted(z, centres - reach)
    last = np.searchsorted(z, centres + reach)
    sums = np.r_[0, z.cumsum()]
    squares = np.r_[0, (z**2).cumsum()]
    count = last - first
    scatter = squares[last] - squares[first] - (sums[last] - sums[first]) ** 2 / count.clip(1)
    best = np.round(scatter / 2 - loss.lam * count, 9).argmin()
    return float(x[first[best] : last[best]].mean())


def estimate(loss: Loss, x: Floats, sigma: float, groups: Groups | None = None) -> float:
    """Return the s at the global minimum of the energy.

    Where Huber's minimum is an interval, this is its middle; of equal minima, it is the lowest. The
    valleys are found on the `group_points` points, and the deepest are descended on all of them.
    """
    if isinstance(loss, Gaussian) or np.ptp(x) < 1e-5 * sigma:  # where every loss is quadratic
        return float(x.mean())
    if isinstance(loss, Huber):
        return _descend(loss, x, sigma, start=float(np.median(x)))
    if isinstance(loss, Truncated):
        return _best_window(x, sigma, loss)
    groups = groups or group_points(x)
    near_points = np.add.outer(groups.x, sigma * np.array([-1, -0.5, 0, 0.5, 1]))
    grid = np.unique(np.concatenate([near_points.ravel(), _spread(x, 64), [x.mean()]]))
    energies = total_energy(loss, groups, sigma, grid)
    padded = np.concatenate([[np.inf], energies, [np.inf]])
    valleys = np.flatnonzero((energies < padded[:-2]) & (energies <= padded[2:]))
    deepest = valleys[np.argsort(energies[valleys])[:_VALLEYS_TRIED]]
    # A valley far shallower than the best cannot win, and descending it costs as much.
    rivals = deepest[energies[deepest] <= energies[deepest[0]] + 0.2 * len(x)]
    bottoms = [_descend(loss, x, sigma, start) for start in grid[rivals].tolist()]
    if len(bottoms) == 1:
        return bottoms[0]
    return min(bottoms, key=lambda s: (round(loss.energy((x - s) / sigma).sum(), 9), s))


def sensitivity_curve(loss: Loss, rest: Groups, sigma: float, positions: Floats) -> Floats:
    """Return the estimate when one more point is at each of the positions, well enough to draw."""
    rest_mean = rest.x @ rest.counts / rest.counts.sum()
    if isinstance(loss, Gaussian):
        means: Floats = rest_mean + (positions - rest_mean) / (rest.counts.sum() + 1)
        return means
    x = np.empty((len(rest.x) + 1, len(positions)))  # a column of points for each position
    x[:-1] = rest.x[:, None]
    x[-1] = positions
    counts = np.append(rest.counts, 1)
    grid = np.concatenate([positions, rest.x, _spread(x, 30)])
    if isinstance(loss, Truncated):  # its valleys are many, and narrow
        grid = np.concatenate([grid, _spread(rest.x, 100)])
    added = loss.energy((positions[:, None] - grid) / sigma)
    energies = total_energy(loss, rest, sigma, grid) + added
    # The best place on each side of the middle is refined, so that a near tie is decided truly.
    below = grid <= ((positions + rest_mean) / 2)[:, None]
    s = grid[[np.where(side, energies, np.inf).argmin(axis=1) for side in (below, ~below)]]
    if isinstance(loss, Huber) and counts.max() == 1:
        s[0] = np.median(x, axis=0)  # which stays put if the minimum is an interval
    residuals = (x - s[:, None]) / sigma
    for _ in range(12):  # reweighted means never go uphill
        weights = loss.weight(residuals)
        step = counts @ (weights * residuals) / np.maximum(counts @ weights, 1e-300)
        s += sigma * step
        residuals -= step[:, None]
        if np.abs(step).max() < 1e-3:
            break
    lower, upper = counts @ loss.energy(residuals)
    value: Floats = np.where(upper < lower - 1e-3, s[1], s[0])
    return value


grouped = group_points  # its released name
estimates_against = sensitivity_curve  # its released name
