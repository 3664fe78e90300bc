"""Whole displays: where the outliers may be, what one display says, and simulated trials."""

import math
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Mask
from hvgui.inference.search.items import Items


def _log_symmetric_sum(levels: Floats, count: int) -> Floats:
    """ln e_count(L): the sum, over all ways to choose `count` items, of the product of their L."""
    sums = np.full((count + 1, *levels.shape[:-1]), -np.inf)
    sums[0] = 0
    for level in np.moveaxis(levels, -1, 0):
        sums[1:] = np.logaddexp(sums[1:], sums[:-1] + level)
    total: Floats = sums[count]
    return total


@dataclass(frozen=True)
class Exactly:
    """A target-present display has this many outliers (or n, if fewer), anywhere."""

    count: int = 1

    def place(self, uniform: Floats) -> Mask:
        """Which items are outliers, from uniform noise (..., n)."""
        return uniform.argsort(axis=-1).argsort(axis=-1) < self.count

    def log_display_ratio(self, levels: Floats) -> Floats:
        """ln Λ, the odds of "present" against "absent", from each item's l (..., n)."""
        n = levels.shape[-1]
        count = min(self.count, n)
        return _log_symmetric_sum(levels, count) - math.log(math.comb(n, count))

    def posterior(self, levels: Floats) -> Floats:
        """The probability that each item (n,) is an outlier, given that the display has them."""
        n = len(levels)
        count = min(self.count, n)
        others = np.where(np.eye(n, dtype=bool), -np.inf, levels)
        return np.exp(
            levels + _log_symmetric_sum(others, count - 1) - _log_symmetric_sum(levels, count)
        )


@dataclass(frozen=True)
class Independently:
    """In a target-present display each item is an outlier with this probability, below 1."""

    probability: float

    def place(self, uniform: Floats) -> Mask:
        return uniform < self.probability

    def _log_factors(self, levels: Floats) -> Floats:
        factors: Floats = np.logaddexp(
            math.log1p(-self.probability), math.log(self.probability) + levels
        )
        return factors

    def log_display_ratio(self, levels: Floats) -> Floats:
        total: Floats = self._log_factors(levels).sum(axis=-1)
        return total

    def posterior(self, levels: Floats) -> Floats:
        return np.exp(math.log(self.probability) + levels - self._log_factors(levels))


Placement = Exactly | Independently


def display(items: Items, outliers: Mask, noise: Floats) -> Floats:
    """The features of each item, from standard normal noise (..., n, 3)."""
    return np.where(outliers[..., None], items.features(noise, True), items.features(noise, False))


def simulate(
    items: Items, placement: Placement, n: int, pairs: int, random: np.random.Generator
) -> Floats:
    """The ideal observer's errors on pairs of displays, one with a target and one without.

    Returns (4, pairs): the error in yes/no, 2AFC, localise, and detect and localise.
    """
    outliers = placement.place(random.random((pairs, n)))
    present = items.log_ratio(display(items, outliers, random.standard_normal((pairs, n, 3))))
    absent = items.log_ratio(items.features(random.standard_normal((pairs, n, 3)), False))
    # Rounding lets equal sums tie, whatever the order of their terms.
    with_target, without = (
        placement.log_display_ratio(each).round(9) for each in (present, absent)
    )
    placed = outliers[np.arange(pairs), present.argmax(axis=1)]
    found, false_alarm = (each.max(axis=1) > math.log(n) + 1e-9 for each in (present, absent))
    return np.array(
        [
            np.mean([with_target <= 0, without > 0], axis=0),
            (1 + np.sign(without - with_target)) / 2,
            ~placed,
            np.mean([~(found & placed), false_alarm], axis=0),
        ]
    )
