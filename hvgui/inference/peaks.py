"""The peaks of integrands, found among their quadrature's samples, and Laplace's fit to each."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask
from hvgui.inference.integration import FARTHEST, Cells, LogIntegrands, defined
from hvgui.inference.normal import LOG_2PI
from hvgui.inference.numerics import refine_maxima

_NEGLIGIBLE = 40.0  # in the log, below the highest sample
_MATTERS = np.log(1e3)  # a peak that no Gaussian fits is passed over, if it is lower by this much
_MOST_PEAKS = 20_000
_NEWTON_STEPS = 2


class SmoothLogIntegrands(LogIntegrands, Protocol):
    def slopes(self, rows: Ints, z: Floats) -> tuple[Floats, Floats]:
        """Return the first and second derivatives of the logs, at one z for each row."""


class Flaw(IntEnum):
    """Why no Gaussian fits a peak."""

    NONE = 0
    END = 1  # it is at an end of the range
    KINK = 2  # or a step, or a pole
    FLAT = 3


class Peaks(NamedTuple):
    """Local maxima, in order of row and place. A curvature is minus the log's second derivative."""

    rows: Ints
    places: Floats
    log_heights: Floats
    curvatures: Floats
    flaws: Ints

    def chosen(self, which: Ints | Mask) -> "Peaks":
        return Peaks._make(field[which] for field in self)

    def highest(self, count: int) -> Ints:
        """Return the index of each row's highest peak, or −1 for a row that has none."""
        order = np.argsort(self.log_heights, kind="stable")
        indices = np.full(count, -1)
        indices[self.rows[order]] = order
        return indices

    def laplace(self, count: int) -> tuple[Floats, Ints]:
        """Return each row's log of the summed Gaussians' areas, and any flaw that makes it NaN."""
        tops = np.append(self.log_heights, -np.inf)[self.highest(count)]
        is_fatal = (self.flaws != Flaw.NONE) & (self.log_heights > tops[self.rows] - _MATTERS)
        flaws = np.zeros(count, int)
        fatal = np.flatnonzero(is_fatal)[np.argsort(self.log_heights[is_fatal])]
        flaws[self.rows[fatal]] = self.flaws[fatal]  # the highest is written last
        fits = self.flaws == Flaw.NONE
        log_areas = self.log_heights[fits] + (LOG_2PI - np.log(self.curvatures[fits])) / 2
        totals = np.full(count, -np.inf)
        np.logaddexp.at(totals, self.rows[fits], log_areas)
        return np.where((flaws == Flaw.NONE) & np.isfinite(totals), totals, np.nan), flaws


def brackets(
    rows: Ints, z: Floats, logs: Floats, low: float, high: float, depth: float = _NEGLIGIBLE
) -> tuple[Ints, Floats, Floats]:
    """Return the row of each sample that tops its two neighbours, and those neighbours' places.

    Samples are in order of row and place. Any more than `depth` below its row's best is left out.
    """
    is_first = np.ones(len(rows), bool)
    is_first[1:] = rows[1:] != rows[:-1]
    is_last = np.append(is_first[1:], True)
    tops_before = np.where(is_first, logs > -np.inf, np.append(True, logs[1:] > logs[:-1]))
    tops_after = is_last | np.append(logs[:-1] >= logs[1:], True)
    (found,) = (tops_before & tops_after).nonzero()
    (firsts,) = is_first.nonzero()
    tops = np.maximum.reduceat(logs, firsts)[firsts.searchsorted(found, side="right") - 1]
    found = found[logs[found] > tops - depth][:_MOST_PEAKS]
    ends = np.clip([low, high], -FARTHEST, FARTHEST)
    left = np.where(is_first[found], ends[0], z[found - 1])
    right = np.where(is_last[found], ends[1], z[(found + 1) % len(z)])
    return rows[found], left, right


def brackets_in(cells: Cells, low: float, high: float) -> tuple[Ints, Floats, Floats]:
    """Return the `brackets` of the samples of a quadrature."""
    rows = np.repeat(cells.rows, cells.logs.shape[1])
    return brackets(rows, cells.nodes.ravel(), cells.logs.ravel(), low, high)


def find_peaks(
    integrands: SmoothLogIntegrands,
    bracketed: tuple[Ints, Floats, Floats],
    ends: tuple[float, float],
    rounds: int = 8,
) -> Peaks:
    """Zoom in on the peak in each bracket, and finish with Newton's method where it is smooth."""
    rows, left, right = bracketed
    with np.errstate(all="ignore"):
        places, heights = refine_maxima(
            lambda z: defined(integrands.values(rows, z)), left, right, rounds
        )
        # Rounding hides the top of a smooth peak from the zoom, and more so if it is flat.
        reach = (right - left) * max(2 / 16**rounds, 1e-6)
        _, is_rough = integrands.bounds(rows, np.array([places - reach, places + reach]))
        polished = places
        for _ in range(_NEWTON_STEPS):
            first, second = integrands.slopes(rows, polished)
            polished = polished - first / second
        # At a flat top the curvature falls with each step, or is mere rounding. Either way it is
        # not the same a minute part of a width away.
        curvature = -integrands.slopes(rows, polished + 1e-9 / np.sqrt(-second))[1]
        is_round = (curvature > 0) & (np.abs(curvature + second) < 1e-3 * curvature)
        is_round &= (left <= polished) & (polished <= right) & ~is_rough
        places = np.where(is_round, polished, places)
        heights = np.where(
            is_round, defined(integrands.values(rows, places[:, None]))[:, 0], heights
        )
        margin = np.where(is_round, 1e-4 / np.sqrt(curvature), reach)
    at_end = (
        (places - ends[0] <= margin)
        | (ends[1] - places <= margin)
        | (np.abs(places) > FARTHEST / 1e6)
    )
    flaws = np.where(is_round, Flaw.NONE, Flaw.FLAT)
    flaws[is_rough] = Flaw.KINK
    flaws[at_end] = Flaw.END
    return Peaks(rows, places, heights, curvature, flaws)
