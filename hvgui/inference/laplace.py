"""Laplace's method for F(α) = ∫ g(z) exp(α h(z)) dz, and the exact value (eq. 3.17 to 3.27)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.normal import LOG_2PI, log_normal
from hvgui.inference.numerics import quadrature_rows


@dataclass(frozen=True)
class Peak:
    """A Gaussian fitted to a peak of the integrand."""

    place: float
    log_height: float
    curvature: float

    @property
    def log_area(self) -> float:
        """Return the log of the area under the Gaussian: its height times its width."""
        return self.log_height + (LOG_2PI - math.log(self.curvature)) / 2

    def log_value(self, z: Floats) -> Floats:
        """Return the log of the Gaussian at each z."""
        return self.log_height - self.curvature * (z - self.place) ** 2 / 2


class Integrand(ABC):
    """An integrand g(z) exp(α h(z)). g is 1 unless a subclass says otherwise."""

    reach: float = 4096.0  # how far from a peak the integral runs

    @abstractmethod
    def h(self, z: Floats) -> Floats:
        """Return h at each z."""

    @abstractmethod
    def maxima(self) -> tuple[float, ...]:
        """Return the places where h has its maxima."""

    @abstractmethod
    def h_derivatives(self, z: float) -> tuple[float, float, float]:
        """Return h″, h‴ and h⁗ at z."""

    def log_g(self, z: Floats) -> Floats:
        """Return ln g at each z."""
        return np.zeros_like(z)

    def g_derivatives(self, z: float) -> tuple[float, float]:
        """Return g′/g and g″/g at z."""
        return 0.0, 0.0

    def whole_maxima(self, alpha: float) -> tuple[float, ...]:
        """Return the places where the whole integrand, g included, has its maxima."""
        return self.maxima()

    def log_value(self, z: Floats, alpha: float | Floats) -> Floats:
        """Return the log of the integrand at each z."""
        return self.log_g(z) + alpha * self.h(z)


@dataclass(frozen=True)
class Stirling(Integrand):
    """The integrand with h = z − exp(z), whose integral is Γ(α)/α^α."""

    def h(self, z: Floats) -> Floats:
        return z - np.exp(np.minimum(z, 100))  # beyond that the integrand is 0 anyway

    def maxima(self) -> tuple[float, ...]:
        return (0.0,)

    def h_derivatives(self, z: float) -> tuple[float, float, float]:
        return -math.exp(z), -math.exp(z), -math.exp(z)


@dataclass(frozen=True)
class Skewed(Stirling):
    """The integrand with Stirling's h, and a normal density for g."""

    mean: float = 1.0
    sd: float = 1.0

    def log_g(self, z: Floats) -> Floats:
        return log_normal(z, self.mean, self.sd**2)

    def g_derivatives(self, z: float) -> tuple[float, float]:
        slope = (self.mean - z) / self.sd**2
        return slope, slope**2 - 1 / self.sd**2

    def whole_maxima(self, alpha: float) -> tuple[float, ...]:
        from scipy.special import wrightomega

        # α(1 − exp z) = (z − mean)/sd² is solved by Wright's ω, for which ω + ln ω = its argument.
        pull = alpha * self.sd**2
        omega = float(wrightomega(math.log(pull) + self.mean + pull))
        return (math.log(omega / pull),)


@dataclass(frozen=True)
class Quartic(Integrand):
    """The integrand with h = −(z² − offset²)² + tilt·z.

    With no tilt its peaks are at ±offset, and merge into the flat top −z⁴ at offset 0. A tilt
    raises one peak and lowers the other, until that one is gone.
    """

    offset: float = 1.0
    tilt: float = 0.0

    def h(self, z: Floats) -> Floats:
        value: Floats = self.tilt * z - (z**2 - self.offset**2) ** 2
        return value

    def maxima(self) -> tuple[float, ...]:
        return self._maxima

    @cached_property
    def _maxima(self) -> tuple[float, ...]:
        if self.tilt == 0:
            return (-self.offset, self.offset) if self.offset else (0.0,)
        level_places = np.roots([4, 0, -4 * self.offset**2, -self.tilt])
        real = np.sort(level_places[level_places.imag == 0].real)
        return tuple(z for z in real.tolist() if self.h_derivatives(z)[0] < 0)

    def h_derivatives(self, z: float) -> tuple[float, float, float]:
        return 4 * self.offset**2 - 12 * z**2, -24 * z, -24.0


@dataclass(frozen=True)
class Ring(Integrand):
    """The integrand for a point seen on a ring, at a hidden angle z.

    x = s(cos z, sin z) + noise, with z uniform and x at `distance` along z = 0. At α = 1 the
    integrand is p(x | s, z) p(z), and its integral is the evidence for the radius s.
    """

    s: float = 0.7
    distance: float = 1.0
    sigma: float = 0.2
    reach = math.pi

    def h(self, z: Floats) -> Floats:
        misfit = self.distance**2 + self.s**2 - 2 * self.distance * self.s * np.cos(z)
        return -misfit / (2 * self.sigma**2)

    def maxima(self) -> tuple[float, ...]:
        return (0.0,)

    def h_derivatives(self, z: float) -> tuple[float, float, float]:
        sharpness = self.distance * self.s / self.sigma**2
        return -sharpness * math.cos(z), sharpness * math.sin(z), sharpness * math.cos(z)

    def log_g(self, z: Floats) -> Floats:
        return np.full_like(z, -2 * LOG_2PI - 2 * math.log(self.sigma))


def log_exact(integrand: Integrand, alpha: float) -> float:
    """Return ln F by quadrature."""
    return float(log_exact_over(integrand, np.array([alpha]))[0])


def log_exact_over(integrand: Integrand, alphas: Floats) -> Floats:
    """Return ln F at each α, by quadrature.

    The intervals grow away from each peak, so that none is missed.
    """
    steps = integrand.reach * 0.5 ** np.arange(24)
    places = np.array([integrand.whole_maxima(alpha) for alpha in alphas.tolist()])
    if (places == places[0]).all():  # then one set of nodes serves for every α
        places = places[:1]
    edges = np.add.outer(places, np.concatenate([-steps, [0], steps])).reshape(len(places), -1)
    z, weights = quadrature_rows(np.sort(edges), order=24)
    log_values = integrand.log_value(z, alphas[:, None])
    top = log_values.max(axis=1, keepdims=True)
    values = np.exp(np.maximum(log_values - top, -700))  # an exp that underflows is slow
    log_sums: Floats = top[:, 0] + np.log(np.vecdot(values, weights))
    return log_sums


def _peak(integrand: Integrand, alpha: float, z: float, extra_curvature: float = 0.0) -> Peak:
    curvature = -alpha * integrand.h_derivatives(z)[0] + extra_curvature
    return Peak(z, float(integrand.log_value(np.array(z), alpha)), curvature)


def laplace_peaks(integrand: Integrand, alpha: float) -> tuple[Peak, ...]:
    """Return a Gaussian at each maximum of h alone; none if a maximum has no curvature."""
    fits = tuple(_peak(integrand, alpha, z) for z in integrand.maxima())
    return fits if all(fit.curvature > 0 for fit in fits) else ()


def whole_peaks(integrand: Integrand, alpha: float) -> tuple[Peak, ...]:
    """Return a Gaussian at each maximum of the whole integrand; none if one has no curvature."""
    fits = []
    for z in integrand.whole_maxima(alpha):
        slope, bend = integrand.g_derivatives(z)
        fits.append(_peak(integrand, alpha, z, extra_curvature=slope**2 - bend))
    return tuple(fits) if all(fit.curvature > 0 for fit in fits) else ()


def log_total_area(fits: tuple[Peak, ...]) -> float | None:
    """Return Laplace's estimate of ln F from these Gaussians, or None if there are none."""
    return float(np.logaddexp.reduce([fit.log_area for fit in fits])) if fits else None


def correction(integrand: Integrand, z: float) -> float:
    """Return the c of F ≈ F₀(1 + c/α), at a maximum z of h."""
    second, third, fourth = integrand.h_derivatives(z)
    slope, bend = integrand.g_derivatives(z)
    a = -second
    return (
        bend / (2 * a)
        + slope * third / (2 * a**2)
        + fourth / (8 * a**2)
        + 5 * third**2 / (24 * a**3)
    )


def log_corrected(integrand: Integrand, alpha: float) -> float | None:
    """Return Laplace's estimate of ln F with its next term.

    It is None if there are no Gaussians, or if that term does not leave each one's area positive.
    """
    fits = laplace_peaks(integrand, alpha)
    factors = [1 + correction(integrand, fit.place) / alpha for fit in fits]
    if not fits or min(factors) <= 0:
        return None
    return float(np.logaddexp.reduce(np.log(factors) + [fit.log_area for fit in fits]))


def ring_log_evidence(s: Floats, distance: float, sigma: float) -> tuple[Floats, Floats, Floats]:
    """Return ln p(x | s) for the ring: exact, by Laplace's method, and from prior × fit alone.

    The last two differ by the generic-viewpoint term, √(2π/C) with C = distance·s/σ².
    """
    from scipy.special import i0e

    sharpness = distance * s / sigma**2
    fit = -((distance - s) ** 2) / (2 * sigma**2) - 2 * LOG_2PI - 2 * math.log(sigma)
    exact = fit + LOG_2PI + np.log(i0e(sharpness))
    laplace = fit + (LOG_2PI - np.log(sharpness)) / 2
    return exact, laplace, fit
