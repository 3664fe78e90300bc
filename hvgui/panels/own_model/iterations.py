"""EM and alternating maximisation on a typed model: one step from many places, and whole paths."""

from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.own_model import maximise_rows, path_of
from hvgui.panels.own_model.model import FINISHED, ROUGH, Model, Slices

PATH_STEPS = 100
_CHECKED_STEPS = np.r_[0:4, 4:PATH_STEPS:8, PATH_STEPS - 1]
_SAME_PLACE = 2e-3  # as a share of the range of s
_BATCH = 50_000  # values of the likelihood at once, which bounds the memory


class MStep(NamedTuple):
    """How hard to look for the best s: the nodes in h, the scan over s, and the zoom on peaks."""

    nodes: int
    is_condensed: bool
    scan: int
    peaks: int
    rounds: int


_FOR_A_DRAG = MStep(nodes=32, is_condensed=True, scan=9, peaks=1, rounds=1)
_FOR_A_MAP = MStep(nodes=256, is_condensed=False, scan=41, peaks=1, rounds=4)
_THOROUGH = MStep(nodes=64, is_condensed=True, scan=2001, peaks=256, rounds=5)


def _condensed(nodes: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Replace each half of each cell by two nodes that have its mass, mean and variance."""
    nodes, weights = (each.reshape(len(each), 2, -1) for each in (nodes, weights))
    masses = np.einsum("chn->ch", weights) + 1e-300  # sum() is slow along short rows
    means = np.einsum("chn,chn->ch", weights, nodes) / masses
    spreads = np.sqrt(np.einsum("chn,chn->ch", weights, (nodes - means[..., None]) ** 2) / masses)
    return np.hstack([means - spreads, means + spreads]), np.hstack([masses, masses]) / 2


def _e_step(slices: Slices, how: MStep) -> tuple[Floats, Floats]:
    """Return the posterior's heaviest nodes in h for each s, and their shares, each (s, nodes)."""
    cells = slices.integrals.cells
    nodes = cells.nodes
    with np.errstate(invalid="ignore"):
        log_shares = cells.log_weights - slices.integrals.logs[cells.rows, None]
    weights = np.exp(np.fmax(log_shares, -200))  # the floor spares exp its slow underflows
    if how.is_condensed:
        nodes, weights = _condensed(nodes, weights)
    rows = np.repeat(cells.rows, nodes.shape[1])
    weights = weights.ravel()
    kept = np.flatnonzero(weights > slices.care.effort.tolerance / 10)
    kept = kept[np.argsort(rows[kept] - weights[kept] / 2)]  # by row, and the heaviest first
    ranks = np.arange(len(kept)) - np.searchsorted(rows[kept], rows[kept])
    kept, ranks = (each[ranks < how.nodes] for each in (kept, ranks))
    h = np.zeros((len(slices.s), ranks.max(initial=0) + 1))
    shares = np.zeros_like(h)
    h[rows[kept], ranks] = nodes.ravel()[kept]
    shares[rows[kept], ranks] = weights[kept]
    return h, shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)


def _m_step(model: Model, s: Floats, h: Floats, shares: Floats, how: MStep) -> Floats:
    """Return, for each row of h and its shares (rows, nodes), the s that explains them best.

    That maximises Σ q(h) ln p(x | s, h) + ln p(s). With one node it is the joint's best s.
    """
    rows = np.arange(len(s))

    def objective(candidates: Floats) -> Floats:
        by_row = candidates.reshape(len(s), -1)
        expected = np.empty(by_row.shape)
        batch_size = max(_BATCH // (by_row.shape[1] * h.shape[1]), 1)
        for start in range(0, len(s), batch_size):
            batch = slice(start, start + batch_size)
            logs = model.log_likelihood(s=by_row[batch, :, None], h=h[batch, None, :])
            expected[batch] = np.einsum("rcn,rn->rc", np.fmax(logs, -1e290), shares[batch])
        return np.reshape(expected + model.log_prior_on_s(by_row), candidates.shape)

    scan, spacing = np.linspace(*model.s_range, how.scan, retstep=True)
    candidates = np.column_stack([s, np.broadcast_to(scan, (len(s), len(scan)))])
    values = objective(candidates)
    count = 1
    if how.peaks > 1:
        is_slope = (values[:, 2:-1] <= values[:, 1:-2]) | (values[:, 2:-1] < values[:, 3:])
        values[:, 2:-1][is_slope] = -np.inf
        count = min(how.peaks, (~is_slope).sum(axis=1).max() + 3)
    best = np.argsort(-values, axis=1, kind="stable")[:, :count]
    starts = candidates[rows[:, None], best]
    left, right = ((starts.ravel() + side * spacing).clip(*model.s_range) for side in (-1, 1))
    zoomed, _ = maximise_rows(objective, left, right, how.rounds)
    # The present s is a candidate too, and wins a tie, so that no step goes downhill.
    finalists = np.column_stack([s, starts[:, 0], zoomed.reshape(len(s), -1)])
    return np.asarray(finalists[rows, objective(finalists).argmax(axis=1)], float)


def _step(slices: Slices, is_em: bool, how: MStep) -> tuple[Floats, Floats]:
    """Return, for each slice, the h or its mean that one iteration finds, and the next s."""
    if is_em:
        h, shares = _e_step(slices, how)
    else:
        h, shares = slices.best_h[:, None], np.ones((len(slices.s), 1))
    mean_h = np.where(shares.any(axis=1), (h * shares).sum(axis=1), np.nan)
    return mean_h, _m_step(slices.model, slices.s, h, shares, how)


class Iteration(NamedTuple):
    """EM, or else alternating maximisation, with what one step does from each of the slices."""

    slices: Slices
    is_em: bool
    h: Floats
    next_s: Floats

    @classmethod
    def of(cls, slices: Slices, is_em: bool) -> "Iteration":
        how = _FOR_A_DRAG if slices.care is ROUGH else _FOR_A_MAP
        return cls(slices, is_em, *_step(slices, is_em, how))

    def thorough_step(self, s: Floats) -> Floats:
        """Return where one iteration takes each s, with every peak of the M step looked at."""
        return _step(self.slices.model.slices(s, FINISHED), self.is_em, _THOROUGH)[1]

    def path(self, start: float) -> Floats:
        """Return the iterates of s. They are interpolated, unless a check finds that this fails."""
        s = self.slices.s
        span = float(np.ptp(s))
        path = path_of(lambda place: np.interp(place, s, self.next_s), start, PATH_STEPS, span)
        if self.slices.care is ROUGH:
            return path
        errors = self.thorough_step(path[_CHECKED_STEPS]) - path[_CHECKED_STEPS + 1]
        if np.abs(errors).max() < _SAME_PLACE * span:
            return path
        return path_of(
            lambda place: self.thorough_step(np.array([place])).item(), start, PATH_STEPS, span
        )
