"""Adaptive quadrature of many integrands at once, which says when it cannot be trusted.

Samples alone can miss a thin peak. So an integrand must also bound itself over whole cells, and a
cell is cut up until neither its samples nor its bounds leave room for a significant error.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask

_ORDER = 16
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(_ORDER)
# These give the last two coefficients of a cell's Legendre series, which measure its error.
_LAST_TERMS = np.polynomial.legendre.legvander(_NODES, _ORDER - 1)[:, -2:] * _WEIGHTS[:, None]
_PARTS = 4  # into which a cell is cut
_SHARES = np.arange(_PARTS + 1) / _PARTS
_FIRST_CELLS = 8
_FINEST = 2e-13  # a cell is not cut once it is this share of its distance from 0
_PLAIN_ROUNDS = 3  # an end of the range that is still poor after these is probably singular
_NESTED_SHARES = float(_PARTS) ** -np.arange(30)  # of a cell at such an end, judged at once
_MOST_GRADED = 8  # with more poor cells than this, a round's time is in its samples
FARTHEST = 8.0**34  # that an infinite range is followed: 5e30, whose tenth power is still finite
_FAR = np.r_[8.0 ** np.r_[-1:10, 10:31:4], FARTHEST]
_UNSEEN_RISE = 3.0  # in the log: a bound further above the samples than this may hide a peak
_HUGE = 1e300
_LARGEST_SURE_LOG = 1e9  # beyond it, rounding spoils the sixth decimal
_TRUSTED_ERROR = 1e-5


class LogIntegrands(Protocol):
    """The logs of some integrands over z. `rows` says which one is meant at each place."""

    def values(self, rows: Ints, z: Floats) -> Floats:
        """Return the logs at z (cells, samples). NaN means undefined, which carries no mass."""

    def bounds(self, rows: Ints, cells: Floats) -> tuple[Floats, Mask]:
        """Return bounds (2, cells) on the logs over cells (2, cells), and where each is rough."""


class Effort(NamedTuple):
    """The share of an integral that one cell may get wrong, and the limits on the work."""

    tolerance: float
    most_rounds: int
    most_cells: int


CAREFUL = Effort(tolerance=1e-8, most_rounds=60, most_cells=120_000)
QUICK = Effort(tolerance=1e-3, most_rounds=7, most_cells=6_000)


class Doubt(IntEnum):
    """Why an integral cannot be trusted."""

    NONE = 0
    POLE = 1  # it grows without bound at some place
    TAIL = 2  # it does not die away towards an infinite end
    DETAIL = 3  # it has more, or finer, than can be followed
    ROUNDING = 4


class _Spans(NamedTuple):
    """Cells that are not yet measured."""

    rows: Ints
    lows: Floats
    highs: Floats


class Cells(NamedTuple):
    """Parts of the range, each with its samples, its mass, and the error that this may have."""

    rows: Ints
    lows: Floats
    highs: Floats
    logs: Floats  # (cells, order)
    log_masses: Floats
    log_errors: Floats
    is_unbounded: Mask

    @property
    def nodes(self) -> Floats:
        """The places of the samples, (cells, order)."""
        return _nodes(self.lows, self.highs)

    @property
    def log_weights(self) -> Floats:
        """The log of each sample's part of its integral, (cells, order)."""
        log_half_widths = np.log((self.highs - self.lows) / 2)
        weights: Floats = self.logs + (log_half_widths[:, None] + np.log(_WEIGHTS))
        return weights

    def chosen(self, which: Ints | Mask) -> "Cells":
        return Cells._make([field[which] for field in self])


@dataclass(frozen=True)
class Integrals:
    """Each row's log integral, with any doubt and its place, and the cells in order."""

    logs: Floats
    doubts: Ints
    places: Floats
    cells: Cells

    @property
    def trusted_logs(self) -> Floats:
        """The log integrals, with NaN for those in doubt."""
        return np.where(self.doubts == Doubt.NONE, self.logs, np.nan)


def _nodes(lows: Floats, highs: Floats) -> Floats:
    return (lows + highs)[:, None] / 2 + (highs - lows)[:, None] / 2 * _NODES


def defined(logs: Floats) -> Floats:
    """Return logs with −∞, no mass, for NaN, and a huge number for +∞."""
    return np.minimum(np.fmax(logs, -np.inf), _HUGE)


def _measure(integrands: LogIntegrands, rows: Ints, lows: Floats, highs: Floats) -> Cells:
    raw_logs = integrands.values(rows, _nodes(lows, highs))
    bounds, is_rough = integrands.bounds(rows, np.array([lows, highs]))
    least, greatest = bounds[0], bounds[1]
    logs = defined(raw_logs)
    by_node = np.ascontiguousarray(logs.T)  # numpy is slow to reduce along short rows
    tops = by_node.max(axis=0)
    heights = np.exp(by_node - np.maximum(tops, -_HUGE))
    widths = highs - lows
    log_widths = np.log(widths)
    log_areas = tops + log_widths
    log_masses = log_areas + np.log(_WEIGHTS @ heights / 2)
    last_terms = np.abs(_LAST_TERMS.T @ heights)
    log_errors = log_areas + np.log(last_terms[0] + last_terms[1])
    may_rise = greatest > tops + _UNSEEN_RISE
    is_undefined = np.isnan(raw_logs)
    if is_undefined.any():
        # Where part of a cell is undefined its least value is 0, whatever the bounds say.
        least = np.where(is_undefined.any(axis=1), -np.inf, least)
        may_rise &= ~is_undefined.all(axis=1)
    log_room = log_widths + greatest + np.log(-np.expm1(np.fmin(least - greatest, 0)))
    log_errors = np.where(is_rough | may_rise, np.fmax(log_room, log_errors), log_errors)
    is_unbounded = greatest == np.inf
    if is_unbounded.any():
        # A pole has no bound at any size. Once its cell is tiny, the mass in it is the measure.
        is_tiny = widths < 1e-12 * np.maximum(np.abs(highs), 1)
        log_errors = np.where(is_unbounded & is_tiny, log_masses + np.log(10), log_errors)
    return Cells(rows, lows, highs, logs, log_masses, defined(log_errors), is_unbounded)


def _log_sums(rows: Ints, logs: Floats, count: int) -> Floats:
    tops = np.full(count, -_HUGE)
    np.maximum.at(tops, rows, logs)
    sums: Floats = tops + np.log(np.bincount(rows, np.exp(logs - tops[rows]), count))
    return sums


def _first_edges(low: float, high: float) -> Floats:
    if math.isfinite(low) and math.isfinite(high):
        return np.linspace(low, high, _FIRST_CELLS + 1)
    start = min(max(0.0, low), high)
    return np.unique((start + np.concatenate([-_FAR, [0], _FAR])).clip(low, high))


def _cut(cells: _Spans) -> _Spans:
    """Cut each cell into equal parts."""
    rows, lows, highs = cells
    edges = lows[:, None] + (highs - lows)[:, None] * _SHARES
    edges[:, -1] = highs
    # A cell of a far tail, whose ends differ by a large factor, is cut in equal ratios.
    log_ratios = np.abs(np.log(highs / lows))
    is_far = (log_ratios > math.log(100)) & (log_ratios < np.inf)
    if is_far.any():
        edges[is_far] = np.geomspace(lows[is_far], highs[is_far], _PARTS + 1, axis=1)
    return _Spans(rows.repeat(_PARTS), edges[:, :-1].ravel(), edges[:, 1:].ravel())


def _graded(cells: _Spans, ends: tuple[float, float], is_poor: Callable[[_Spans], Mask]) -> _Spans:
    """Cut each cell at an end of the range again and again, while its part at that end is poor.

    A pole or a root there would take a round for each cut, so those parts are judged all at once.
    """
    at_end = (cells.lows == ends[0]) | (cells.highs == ends[1])
    if not at_end.any():
        return cells
    rows = cells.rows[at_end]
    lows = cells.lows[at_end, None]
    highs = cells.highs[at_end, None]
    tips = np.where(lows == ends[0], lows, highs)
    widths = np.where(lows == ends[0], highs - lows, lows - highs) * _NESTED_SHARES  # from the tip
    nested = _Spans(
        rows.repeat(len(_NESTED_SHARES)),
        lows=(tips + np.minimum(widths, 0)).ravel(),
        highs=(tips + np.maximum(widths, 0)).ravel(),
    )
    is_cut = np.logical_and.accumulate(is_poor(nested).reshape(widths.shape), axis=1)
    pieces = [_Spans._make(field[~at_end] for field in cells)]
    for at, row in enumerate(rows):
        cuts = tips[at] + np.outer(widths[at, is_cut[at]], _SHARES[1:-1]).ravel()
        edges = np.sort(np.concatenate([lows[at], cuts, highs[at]]))
        pieces.append(_Spans(np.full(len(edges) - 1, row), edges[:-1], edges[1:]))
    return _Spans._make(map(np.concatenate, zip(*pieces, strict=True)))


def _judge(cells: Cells, logs: Floats, low: float, high: float) -> tuple[Ints, Floats]:
    """Return each row's doubt, and the place of its worst cell."""
    count = len(logs)
    worst = np.lexsort((cells.log_errors, cells.rows))[np.bincount(cells.rows).cumsum() - 1]
    places = (cells.lows[worst] + cells.highs[worst]) / 2
    is_rough = _log_sums(cells.rows, cells.log_errors, count) > logs + np.log(_TRUSTED_ERROR)
    is_narrow = cells.highs[worst] - cells.lows[worst] < 1e-9 * np.maximum(np.abs(places), 1)
    kinds = np.where(cells.is_unbounded[worst] & is_narrow, Doubt.POLE, Doubt.DETAIL)
    doubts = np.where(is_rough, kinds, Doubt.NONE)
    is_huge = np.isfinite(logs) & (np.abs(logs) > _LARGEST_SURE_LOG)
    doubts[is_huge] = np.where(kinds == Doubt.POLE, Doubt.POLE, Doubt.ROUNDING)[is_huge]
    for end, is_far in ((low, cells.lows < -_FAR[-3]), (high, cells.highs > _FAR[-3])):
        if np.isinf(end):
            in_tail = _log_sums(cells.rows[is_far], cells.log_masses[is_far], count)
            is_heavy = (in_tail > logs + np.log(0.01 * _TRUSTED_ERROR)) | (
                in_tail > _LARGEST_SURE_LOG
            )
            doubts[is_heavy] = Doubt.TAIL
            places[is_heavy] = end
    return doubts, places


def _is_poor(cells: Cells, logs: Floats, effort: Effort, narrowest: float) -> Mask:
    """Return which cells to cut, given each row's log integral so far."""
    is_poor: Mask = cells.log_errors > logs[cells.rows] + math.log(effort.tolerance)
    is_poor &= cells.highs - cells.lows > np.maximum(_FINEST * np.abs(cells.highs), narrowest)
    if len(is_poor) + (_PARTS - 1) * np.count_nonzero(is_poor) > effort.most_cells:
        needed = np.bincount(cells.rows, 1 + (_PARTS - 1) * is_poor)
        is_poor &= (needed < effort.most_cells / len(logs))[cells.rows]  # give up the costliest
    return is_poor


def integrate(
    integrands: LogIntegrands,
    count: int,
    low: float,
    high: float,
    effort: Effort = CAREFUL,
    *,
    cuts: Floats | None = None,
) -> Integrals:
    """Integrate `count` integrands from low to high. Either end may be infinite.

    The range is first cut at any `cuts` too, which saves rounds if it is known where the detail is.
    """
    edges = _first_edges(low, high)
    narrowest = 2 * np.diff(edges).min() / float(_PARTS) ** effort.most_rounds
    if cuts is not None:
        edges = np.union1d(edges, cuts.clip(low, high))
    rows, indices = np.divmod(np.arange(count * (len(edges) - 1)), len(edges) - 1)

    def would_be_poor(spans: _Spans) -> Mask:
        return _is_poor(_measure(integrands, *spans), logs, effort, narrowest)

    with np.errstate(all="ignore"):  # logs of zero, and differences of them, are everywhere
        cells = _measure(integrands, rows, edges[indices], edges[indices + 1])
        logs = _log_sums(cells.rows, cells.log_masses, count)
        for done in range(effort.most_rounds):
            # Every cell is judged afresh, since an early total may have been far too large.
            is_poor = _is_poor(cells, logs, effort, narrowest)
            (poor,) = is_poor.nonzero()
            if not len(poor):
                break
            spans = _cut(_Spans(cells.rows[poor], cells.lows[poor], cells.highs[poor]))
            if done >= _PLAIN_ROUNDS and len(poor) <= _MOST_GRADED:
                spans = _graded(spans, (edges[0], edges[-1]), would_be_poor)
            parts = zip(cells.chosen(~is_poor), _measure(integrands, *spans), strict=True)
            cells = Cells._make(map(np.concatenate, parts))
            logs = _log_sums(cells.rows, cells.log_masses, count)
        cells = cells.chosen(np.lexsort((cells.lows, cells.rows)))
        return Integrals(logs, *_judge(cells, logs, low, high), cells)


def quantiles(cells: Cells, shares: Floats) -> Floats:
    """Return the places below which one integrand has these shares of its mass."""
    log_weights = cells.log_weights.ravel()
    masses = np.exp(log_weights - max(log_weights.max(), -_HUGE)).cumsum()
    indices = np.searchsorted(masses, shares * masses[-1]).clip(max=len(masses) - 1)
    places: Floats = cells.nodes.ravel()[indices]
    return places
