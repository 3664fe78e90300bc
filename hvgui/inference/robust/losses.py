"""Six energies ρ(r) for a residual r, in units of σ. Each is minus the log of a density."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.numerics import logistic


class Loss(ABC):
    @abstractmethod
    def energy(self, r: Floats) -> Floats:
        """ρ(r), not shifted: ρ(0) need not be 0."""

    @abstractmethod
    def weight(self, r: Floats) -> Floats:
        """ψ(r)/r, with its limit at r = 0."""

    def influence(self, r: Floats) -> Floats:
        """ψ = ρ′: how hard a point pulls."""
        return r * self.weight(r)


class Labelled(Loss):
    """A loss that comes from a hidden label, inlier or outlier."""

    @abstractmethod
    def label_energies(self, r: Floats) -> tuple[Floats, Floats]:
        """What a point is charged as an inlier, and as an outlier."""

    def energy(self, r: Floats) -> Floats:
        inlier, outlier = self.label_energies(r)
        # numpy's logaddexp is several times slower.
        return np.minimum(inlier, outlier) - np.log1p(
            np.exp(-np.minimum(np.abs(inlier - outlier), 50))
        )

    def inlier_probability(self, r: Floats) -> Floats:
        inlier, outlier = self.label_energies(r)
        return logistic(outlier - inlier)


@dataclass(frozen=True)
class Gaussian(Loss):
    def energy(self, r: Floats) -> Floats:
        return r**2 / 2

    def weight(self, r: Floats) -> Floats:
        return np.ones_like(r)


@dataclass(frozen=True)
class Contaminated(Labelled):
    """A share ε of the points has k times the spread."""

    epsilon: float = 0.1
    k: float = 3.0

    def label_energies(self, r: Floats) -> tuple[Floats, Floats]:
        narrow = r**2 / 2 - math.log1p(-self.epsilon)
        return narrow, (r / self.k) ** 2 / 2 - math.log(self.epsilon / self.k)

    def weight(self, r: Floats) -> Floats:
        p = self.inlier_probability(r)
        return p + (1 - p) / self.k**2


@dataclass(frozen=True)
class Huber(Loss):
    c: float = 1.345

    def energy(self, r: Floats) -> Floats:
        core = np.minimum(np.abs(r), self.c)
        value: Floats = core * (np.abs(r) - core / 2)
        return value

    def weight(self, r: Floats) -> Floats:
        return self.c / np.maximum(np.abs(r), self.c)


@dataclass(frozen=True)
class StudentT(Loss):
    nu: float = 3.0

    def energy(self, r: Floats) -> Floats:
        value: Floats = (self.nu + 1) / 2 * np.log1p(r**2 / self.nu)
        return value

    def weight(self, r: Floats) -> Floats:
        return (self.nu + 1) / (self.nu + r**2)


@dataclass(frozen=True)
class UniformOutliers(Labelled):
    """An inlier costs r²/2 and an outlier λ, and the labels are summed out."""

    lam: float = 3.0

    def label_energies(self, r: Floats) -> tuple[Floats, Floats]:
        return r**2 / 2, np.full_like(r, self.lam)

    def weight(self, r: Floats) -> Floats:
        return self.inlier_probability(r)


@dataclass(frozen=True)
class Truncated(UniformOutliers):
    """The same costs, with each point given its cheaper label."""

    @property
    def cutoff(self) -> float:
        return math.sqrt(2 * self.lam)

    def energy(self, r: Floats) -> Floats:
        return np.minimum(*self.label_energies(r))

    def inlier_probability(self, r: Floats) -> Floats:
        return (np.abs(r) < self.cutoff).astype(float)
