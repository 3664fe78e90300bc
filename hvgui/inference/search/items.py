"""What targets and distractors look like, and how l = ln L is distributed for each."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.normal import log_normal, normal_cdf
from hvgui.inference.numerics import quadrature

_LARGEST_EXPONENT = 600
_SPREAD = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8.5])
_EDGES = np.r_[-_SPREAD, _SPREAD]  # of quadrature intervals, in standard deviations


class Items(Protocol):
    """A model of targets and distractors, whose features x are (..., features)."""

    def log_ratio(self, x: Floats) -> Floats:
        """Return l for each item."""

    def features(self, noise: Floats, target: bool) -> Floats:
        """Return items made from standard normal noise (..., 3), so that they change smoothly."""


class ContinuousItems(Items, Protocol):
    """Items whose l has a continuous distribution, so that error rates are integrals."""

    def cdf(self, level: Floats, target: bool) -> Floats:
        """Return Pr(l ≤ level) for a target or a distractor."""

    def nodes(self, target: bool, above: float = -math.inf) -> tuple[Floats, Floats]:
        """Return values of l and their probabilities, to average over the part where l > above."""


@dataclass(frozen=True)
class GaussianItems:
    """Items with one feature: targets are N(target_mean, target_sd²), and distractors likewise."""

    target_mean: float
    target_sd: float = 1.0
    distractor_mean: float = 0.0
    distractor_sd: float = 1.0

    def swapped(self) -> "GaussianItems":
        """Return the items with targets and distractors exchanged."""
        return GaussianItems(
            self.distractor_mean,
            self.distractor_sd,
            distractor_mean=self.target_mean,
            distractor_sd=self.target_sd,
        )

    def law(self, target: bool) -> tuple[float, float]:
        """Return the mean and standard deviation of a target or a distractor."""
        if target:
            return self.target_mean, self.target_sd
        return self.distractor_mean, self.distractor_sd

    def log_density(self, x: Floats, target: bool) -> Floats:
        """Return the log density of the feature x, for a target or a distractor."""
        mean, sd = self.law(target)
        return log_normal(x, mean, sd**2)

    def log_ratio(self, x: Floats) -> Floats:
        return self.log_density(x[..., 0], target=True) - self.log_density(x[..., 0], target=False)

    def features(self, noise: Floats, target: bool) -> Floats:
        mean, sd = self.law(target)
        return mean + sd * noise[..., :1]

    def chi_square(self) -> float:
        """Return the variance of a distractor's L. It is infinite for a target that is too wide."""
        room = 2 * self.distractor_sd**2 - self.target_sd**2
        shift = self.target_mean - self.distractor_mean
        if room <= 0 or shift**2 / room > _LARGEST_EXPONENT:
            return math.inf
        scale = self.distractor_sd**2 / (self.target_sd * math.sqrt(room))
        return max(scale * math.exp(shift**2 / room) - 1, 0.0)

    def _quadratic(self) -> tuple[float, float, float]:
        """Return a, b and c of l = ax² + bx + c."""
        a = (self.distractor_sd**-2 - self.target_sd**-2) / 2
        b = self.target_mean / self.target_sd**2 - self.distractor_mean / self.distractor_sd**2
        distractor_z = self.distractor_mean / self.distractor_sd
        target_z = self.target_mean / self.target_sd
        c = (distractor_z**2 - target_z**2) / 2 + math.log(self.distractor_sd / self.target_sd)
        return a, b, c

    def crossings(self, level: Floats) -> tuple[Floats, Floats]:
        """Return the lower and upper x at which l = level. Both are the vertex if it never does."""
        a, b, c = self._quadratic()
        if a == 0:  # the second root has gone to infinity
            root = (level - c) / b if b else np.where(level >= c, np.inf, -np.inf)
            far = np.full_like(root, np.inf)
            return (-far, root) if b >= 0 else (root, far)
        discriminant = b**2 - 4 * a * (c - level)
        # This form of the roots keeps its precision as a tends to 0.
        half = -(b + math.copysign(1, b) * np.sqrt(np.maximum(discriminant, 0))) / 2
        first = half / a
        second = np.divide(c - level, half, out=np.array(first), where=discriminant > 0)
        return np.minimum(first, second), np.maximum(first, second)

    def cdf(self, level: Floats, target: bool) -> Floats:
        d = abs(self.target_mean - self.distractor_mean) / self.distractor_sd
        if self.target_sd == self.distractor_sd and d > 0:  # l is N(±d²/2, d²)
            return normal_cdf(level / d + (-d / 2 if target else d / 2))
        mean, sd = self.law(target)
        low, high = self.crossings(level)
        between = np.maximum(normal_cdf((high - mean) / sd) - normal_cdf((low - mean) / sd), 0)
        return between if self.target_sd >= self.distractor_sd else 1 - between

    def nodes(self, target: bool, above: float = -math.inf) -> tuple[Floats, Floats]:
        mean, sd = self.law(target)
        a, b, _ = self._quadratic()
        edges = np.concatenate(
            [centre + width * _EDGES for centre, width in map(self.law, (True, False))]
        )
        if a:  # l has a vertex, and repeats itself on the far side
            edges = np.concatenate([edges, -b / a - edges, [-b / (2 * a)]])
        if math.isfinite(above):
            edges = np.concatenate([edges, *self.crossings(np.array([above]))])
        edges = edges.clip(mean + sd * _EDGES.min(), mean + sd * _EDGES.max())
        x, weights = quadrature(edges, order=8)
        level = self.log_ratio(x[:, None])
        return level, weights * np.exp(self.log_density(x, target)) * (level > above)


@dataclass(frozen=True)
class RedundantItems:
    """Items with two features of unit noise: the target at (d, d), and distractors at (0, 0).

    The features' l add, so this is one feature with d′ = d√2.
    """

    d: float

    @property
    def combined(self) -> GaussianItems:
        """Return the items with one feature that have the same distribution of l."""
        return GaussianItems(self.d * math.sqrt(2))

    def log_ratio(self, x: Floats) -> Floats:
        level: Floats = self.d * x.sum(axis=-1) - self.d**2
        return level

    def features(self, noise: Floats, target: bool) -> Floats:
        return noise[..., :2] + (self.d if target else 0.0)

    def chi_square(self) -> float:
        return self.combined.chi_square()

    def cdf(self, level: Floats, target: bool) -> Floats:
        return self.combined.cdf(level, target)

    def nodes(self, target: bool, above: float = -math.inf) -> tuple[Floats, Floats]:
        return self.combined.nodes(target, above)


@dataclass(frozen=True)
class ConjunctionItems:
    """Items with two features of unit noise: the target at (d, d), others at (d, 0) or (0, d)."""

    d: float

    def log_ratio(self, x: Floats) -> Floats:
        level: Floats = math.log(2) - np.logaddexp.reduce(self.d**2 / 2 - self.d * x, axis=-1)
        return level

    def features(self, noise: Floats, target: bool) -> Floats:
        if target:
            return noise[..., :2] + self.d
        has_first = noise[..., 2:] > 0
        return noise[..., :2] + self.d * np.concatenate([has_first, ~has_first], axis=-1)

    def _given_difference(self, target: bool) -> tuple[Floats, Floats, float]:
        """Return l as a mixture of normals: their means, weights and common standard deviation.

        There is one normal for each value of r, which is half the difference of the two features.
        Given r, l = d·s − d²/2 − ln cosh(d·r) is normal, because the half-sum s is.
        """
        d = abs(self.d)
        s_mean, r_mean = (d, 0.0) if target else (d / 2, d / 2)
        edges = (r_mean + np.array([-4.5, -2.5, -1, 0, 1, 2.5, 4.5])).clip(0)
        r, weights = quadrature(np.r_[edges, np.clip([0.3], edges[0], None)], order=6)
        folded_density = np.exp(log_normal(r, r_mean, 0.5)) + np.exp(log_normal(-r, r_mean, 0.5))
        weights = weights * folded_density
        log_cosh = np.logaddexp(d * r, -d * r) - math.log(2)
        return d * s_mean - d**2 / 2 - log_cosh, weights / weights.sum(), d / math.sqrt(2)

    def chi_square(self) -> float:
        """Return the variance of a distractor's L, which is a target's mean L, less 1."""
        means, weights, sd = self._given_difference(target=True)
        return max(float(np.exp(means + sd**2 / 2) @ weights) - 1, 0.0)

    def cdf(self, level: Floats, target: bool) -> Floats:
        means, weights, sd = self._given_difference(target)
        return normal_cdf((level[..., None] - means) / sd) @ weights

    def nodes(self, target: bool, above: float = -math.inf) -> tuple[Floats, Floats]:
        means, weights, sd = self._given_difference(target)
        edges = np.linspace(means.min() - 7 * sd, means.max() + 7 * sd, 32)
        level, widths = quadrature(edges.clip(above), order=8)
        return level, widths * (np.exp(log_normal(level[:, None], means, sd**2)) @ weights)


@dataclass(frozen=True)
class SymbolItems:
    """Each item shows α (feature 0) or β (feature 1), with these probabilities of α."""

    target_alpha: float = 1.0
    distractor_alpha: float = 0.5

    def swapped(self) -> "SymbolItems":
        """Return the items with targets and distractors exchanged."""
        return SymbolItems(self.distractor_alpha, self.target_alpha)

    def chi_square(self) -> float:
        """Return the variance of a distractor's L. It is infinite if a symbol betrays a target."""
        shift = self.target_alpha - self.distractor_alpha
        variance = self.distractor_alpha * (1 - self.distractor_alpha)
        if variance == 0:
            return math.inf if shift else 0.0
        return shift**2 / variance

    def log_ratio(self, x: Floats) -> Floats:
        target = np.array([self.target_alpha, 1 - self.target_alpha])
        distractor = np.array([self.distractor_alpha, 1 - self.distractor_alpha])
        # A symbol that one kind never shows has L = 0 or ∞; ±200 stands in, and keeps sums defined.
        floor = math.exp(-200)
        levels = np.log(np.maximum(target, floor)) - np.log(np.maximum(distractor, floor))
        level: Floats = np.where(x[..., 0] == 0, levels[0], levels[1])
        return level

    def features(self, noise: Floats, target: bool) -> Floats:
        alpha = self.target_alpha if target else self.distractor_alpha
        return (normal_cdf(noise[..., :1]) > alpha).astype(float)
