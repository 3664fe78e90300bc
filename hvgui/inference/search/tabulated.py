"""Items with any two densities. All that the error rates need is each one's mass in fine cells."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.normal import normal_cdf

LogDensity = Callable[[Floats], Floats]

_CERTAIN = 200.0  # stands in for an infinite l, and keeps sums defined
_LONG_RUN = 50
_TIE_BREAK = 1e-7  # in l. Equal ratios are put in some order, which changes no error rate
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(3)


def _log_ratio(log_target: Floats, log_distractor: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        ratios = log_target - log_distractor
    return np.where(np.isnan(ratios), 0, ratios).clip(-_CERTAIN, _CERTAIN)


def _masses(log_density: LogDensity, edges: Floats) -> Floats:
    halves = np.diff(edges) / 2
    x = edges[:-1] + halves + _NODES[:, None] * halves  # (nodes, cells)
    masses = _WEIGHTS @ np.exp(log_density(x) + np.log(halves))
    shares: Floats = masses / masses.sum()
    return shares


def _share_above(levels: Floats) -> Floats:
    """Return the share of each cell's mass that lies above its level, for levels in order.

    It is a half, but a long run of equal levels is a true atom, whose mass must not leak out.
    """
    is_new = np.diff(levels, prepend=-np.inf) > _TIE_BREAK
    if np.count_nonzero(~is_new) < _LONG_RUN:
        return np.full(len(levels), 0.5)
    runs = is_new.cumsum()
    is_atom = np.bincount(runs)[runs] > _LONG_RUN
    shares: Floats = 0.5 + 0.5 * is_atom * (1.0 * is_new - np.roll(is_new, -1))
    return shares


@dataclass(frozen=True, eq=False)
class TabulatedItems:
    """Items with one feature. Pairs are for a distractor and then for a target.

    The cells between `edges` must be so small that each holds little of either density.
    `chi_squares` gives the variance of a distractor's L, with the roles swapped or not.
    """

    log_densities: tuple[LogDensity, LogDensity]
    edges: Floats
    masses: tuple[Floats, Floats]
    chi_squares: Callable[[bool], float]
    is_swapped: bool = False

    @classmethod
    def of(
        cls,
        distractor: LogDensity,
        target: LogDensity,
        edges: Floats,
        chi_square: Callable[[bool], float],
    ) -> "TabulatedItems":
        """Tabulate two log densities."""
        masses = _masses(distractor, edges), _masses(target, edges)
        return cls((distractor, target), edges, masses, chi_square)

    @cached_property
    def _other_way(self) -> "TabulatedItems":
        return replace(
            self,
            log_densities=self.log_densities[::-1],
            masses=self.masses[::-1],
            is_swapped=not self.is_swapped,
        )

    def swapped(self) -> "TabulatedItems":
        return self._other_way

    @property
    def total_variation(self) -> float:
        return float(np.abs(self.masses[0] - self.masses[1]).sum() / 2)

    def chi_square(self) -> float:
        return self.chi_squares(self.is_swapped)

    def log_density(self, x: Floats, target: bool) -> Floats:
        return self.log_densities[target](x)

    def log_ratio(self, x: Floats) -> Floats:
        return _log_ratio(self.log_density(x[..., 0], True), self.log_density(x[..., 0], False))

    @cached_property
    def _below_edges(self) -> list[Floats]:
        """Each density's mass below each edge."""
        return [np.append(0, masses.cumsum()) for masses in self.masses]

    def quantile(self, shares: Floats, target: bool) -> Floats:
        return np.interp(shares, self._below_edges[target], self.edges)

    def features(self, noise: Floats, target: bool) -> Floats:
        return self.quantile(normal_cdf(noise[..., :1]), target)

    @cached_property
    def _by_level(self) -> tuple[Floats, Floats, Floats]:
        """Each cell's l in rising order, its masses (2, cells), and the CDFs at its middle."""
        masses = np.array(self.masses)
        masses = masses.compress(masses.any(axis=0), axis=1)
        with np.errstate(divide="ignore"):
            levels = _log_ratio(np.log(masses[1]), np.log(masses[0]))
        order = levels.argsort()
        masses = masses.take(order, axis=1)
        levels = levels[order]
        below = masses.cumsum(axis=1) - _share_above(levels) * masses
        levels = levels + np.linspace(-2 * _TIE_BREAK, -_TIE_BREAK, len(order))
        return levels, masses, below

    def cdf(self, level: Floats, target: bool) -> Floats:
        levels, _, cdfs = self._by_level
        shares: Floats = np.interp(level, levels, cdfs[int(target)], left=0, right=1)
        return shares

    def nodes(self, target: bool, above: float = -math.inf) -> tuple[Floats, Floats]:
        levels, masses, cdfs = self._by_level
        mass = masses[int(target)]
        below = self.cdf(np.array(above), target)
        return levels, (cdfs[int(target)] + mass / 2 - below).clip(0, mass)
