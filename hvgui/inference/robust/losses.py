"""Six energies ρ(r) for a residual r, in units of σ. Each is minus the log of a density."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats

_LARGEST_EXPONENT = np.float64(700)  # whose exp is still finite


class Loss(ABC):
    """An energy ρ(r) that a point pays for its residual r."""

    @abstractmethod
    def energy(self, r: Floats) -> Floats:
        """Return ρ(r), not shifted: ρ(0) need not be 0."""

    @abstractmethod
    def weight(self, r: Floats) -> Floats:
        """Return ψ(r)/r, with its limit at r = 0."""

    def influence(self, r: Floats) -> Floats:
        """Return ψ = ρ′, which is how hard a point pulls."""
        return r * self.weight(r)


class HiddenLabelLoss(Loss):
    """A loss that comes from a hidden label, inlier or outlier."""

    @abstractmethod
    def label_energies(self, r: Floats) -> tuple[Floats, Floats]:
        """Return what a point is charged as an inlier, and as an outlier."""

    def energy(self, r: Floats) -> Floats:
        inlier, outlier = self.label_energies(r)
        # numpy's logaddexp is several times slower.
        gap = np.minimum(np.abs(inlier - outlier), 50)
        return np.minimum(inlier, outlier) - np.log1p(np.exp(-gap))

    def inlier_probability(self, r: Floats) -> Floats:
        """Return the posterior probability that a point with this residual is an inlier."""
        inlier, outlier = self.label_energies(r)
        # numpy's exp is quicker than scipy's logistic function.
        probability: Floats = 1 / (1 + np.exp(np.minimum(inlier - outlier, _LARGEST_EXPONENT)))
        return probability


@dataclass(frozen=True)
class Gaussian(Loss):
    """The squared loss, ρ = r²/2, whose estimate is the mean."""

    def energy(self, r: Floats) -> Floats:
        return r**2 / 2

    def weight(self, r: Floats) -> Floats:
        return np.ones_like(r)


@dataclass(frozen=True)
class Contaminated(HiddenLabelLoss):
    """The loss when a share ε of the points has k times the spread."""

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
    """Huber's loss, which is quadratic within ±c and linear beyond."""

    c: float = 1.345

    def energy(self, r: Floats) -> Floats:
        core = np.minimum(np.abs(r), self.c)
        value: Floats = core * (np.abs(r) - core / 2)
        return value

    def weight(self, r: Floats) -> Floats:
        return self.c / np.maximum(np.abs(r), self.c)


@dataclass(frozen=True)
class StudentT(Loss):
    """The loss of Student's t distribution, with ν degrees of freedom."""

    nu: float = 3.0

    def energy(self, r: Floats) -> Floats:
        value: Floats = (self.nu + 1) / 2 * np.log1p(r**2 / self.nu)
        return value

    def weight(self, r: Floats) -> Floats:
        return (self.nu + 1) / (self.nu + r**2)


@dataclass(frozen=True)
class UniformOutliers(HiddenLabelLoss):
    """The loss when an inlier costs r²/2 and an outlier λ, and the labels are summed out."""

    lam: float = 3.0

    def label_energies(self, r: Floats) -> tuple[Floats, Floats]:
        return r**2 / 2, np.full_like(r, self.lam)

    def weight(self, r: Floats) -> Floats:
        return self.inlier_probability(r)


@dataclass(frozen=True)
class Truncated(UniformOutliers):
    """The truncated quadratic loss: each point takes the cheaper of r²/2 and λ."""

    @property
    def cutoff(self) -> float:
        """Return the |r| beyond which a point is an outlier."""
        return math.sqrt(2 * self.lam)

    def energy(self, r: Floats) -> Floats:
        return np.minimum(r**2 / 2, self.lam)

    def inlier_probability(self, r: Floats) -> Floats:
        return (np.abs(r) < self.cutoff).astype(float)


Labelled = HiddenLabelLoss  # its released name
