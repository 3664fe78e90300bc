"""A typed h and g: the panel finds their peaks itself, and says when it cannot."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached
from hvgui.formula.function import Function
from hvgui.formula.rewriting import apply, logarithm
from hvgui.formula.tree import Letter, Tree
from hvgui.inference import laplace
from hvgui.inference.integration import Integrals, defined
from hvgui.inference.peaks import Flaw, Peaks, brackets, brackets_in, find_peaks
from hvgui.model import with_values
from hvgui.model.functions import tree_of
from hvgui.model.parameters import refusal
from hvgui.panels._shared.typed import TypedIntegrands, negative_place, place_text
from hvgui.panels.laplace.params import ALPHAS, Params

_NEGLIGIBLE = 40.0  # in the log


@dataclass(frozen=True)
class TypedIntegrand(laplace.Integrand):
    """g(z) exp(α h(z)) between two ends, with h and g as trees."""

    exponent: Tree
    factor: Tree
    ends: tuple[float, float]

    @cached_property
    def _h(self) -> Function:
        return Function(self.exponent)

    @cached_property
    def _log_g(self) -> Function:
        return Function(logarithm(self.factor))

    @cached_property
    def log_function(self) -> Function:
        scaled = apply("*", Letter("alpha"), self.exponent)
        return Function(apply("log of product", scaled, self._log_g.tree))

    def h(self, z: Floats) -> Floats:
        return self._h(z=z)

    def log_g(self, z: Floats) -> Floats:
        return self._log_g(z=z)

    def log_value(self, z: Floats, alpha: float | Floats) -> Floats:
        logs = defined(self.log_function(z=z, alpha=alpha))
        return np.where(z == z.clip(*self.ends), logs, -np.inf)

    def h_derivatives(self, z: float) -> tuple[float, float, float]:
        second = self._h.derivative("z").derivative("z")
        third = second.derivative("z")
        return second(z=z).item(), third(z=z).item(), third.derivative("z")(z=z).item()

    def g_derivatives(self, z: float) -> tuple[float, float]:
        first = self._log_g.derivative("z")
        slope = first(z=z).item()
        return slope, first.derivative("z")(z=z).item() + slope * slope

    def maxima(self) -> tuple[float, ...]:
        return tuple(self._tops.places[self._tops.flaws == Flaw.NONE].tolist())

    def over(self, alphas: Floats) -> TypedIntegrands:
        return TypedIntegrands(self.log_function, "z", {"alpha": alphas})

    @cached_property
    def _tops(self) -> Peaks:
        """The peaks of h alone, but for those that g makes negligible at every α."""
        alphas = np.array([ALPHAS[0], 5, ALPHAS[1]])
        z = np.unique(self.over(alphas).integrate(self.ends).cells.nodes)
        bracketed = brackets(np.zeros(len(z), int), z, defined(self.h(z)), *self.ends, depth=np.inf)
        tops = find_peaks(TypedIntegrands(self._h, "z"), bracketed, self.ends)
        heights = defined(self.log_function(z=tops.places, alpha=alphas[:, None]))
        highest = heights.max(axis=1, keepdims=True, initial=-np.inf)
        matters = (heights > highest - _NEGLIGIBLE).any(axis=0)
        reach = 1e-9 * np.maximum(np.abs(tops.places), 1)
        _, is_rough = self._log_g.bounds(z=np.array([tops.places - reach, tops.places + reach]))
        tops = tops._replace(
            flaws=np.where(is_rough & (tops.flaws == Flaw.NONE), Flaw.KINK, tops.flaws)
        )
        return tops.chosen(matters)

    def peaks_of_h(self, alphas: Floats) -> Peaks:
        """Return, with a row for each α, the Gaussians that are fitted where h peaks."""
        tops = self._tops
        return Peaks(
            np.repeat(np.arange(len(alphas)), len(tops.places)),
            np.tile(tops.places, len(alphas)),
            defined(self.log_function(z=tops.places, alpha=alphas[:, None])).ravel(),
            np.outer(alphas, tops.curvatures).ravel(),
            np.tile(tops.flaws, len(alphas)),
        )

    @cached_property
    def corrections(self) -> Floats:
        """The c of each peak of h, or 0 for one that no Gaussian fits."""
        values = np.zeros(len(self._tops.places))
        for index in np.flatnonzero(self._tops.flaws == Flaw.NONE).tolist():
            try:
                values[index] = laplace.correction(self, float(self._tops.places[index]))
            except ArithmeticError:
                values[index] = math.nan
        return values


@dataclass(frozen=True)
class TypedEstimates:
    """The integral and its estimates at each of some values of α. `logs` are by readout."""

    integrals: Integrals
    peaks: Peaks
    flaws: Ints
    whole_peaks: Peaks
    logs: dict[str, Floats]


def estimates_of(integrand: TypedIntegrand, alphas: Floats) -> TypedEstimates:
    count = len(alphas)
    integrands = integrand.over(alphas)
    integrals = integrands.integrate(integrand.ends)
    peaks = integrand.peaks_of_h(alphas)
    whole = find_peaks(integrands, brackets_in(integrals.cells, *integrand.ends), integrand.ends)
    log_laplace, flaws = peaks.laplace(count)
    factors = 1 + np.outer(1 / alphas, integrand.corrections).ravel()
    with np.errstate(all="ignore"):  # a factor that is not positive makes its row NaN
        corrected, _ = peaks._replace(log_heights=peaks.log_heights + np.log(factors)).laplace(
            count
        )
    one_peak = np.full(count, np.nan)
    if len(integrand.maxima()) > 1:
        highest = peaks.chosen(peaks.highest(count))
        one_peak, _ = highest.laplace(count)
    logs = {
        "log_exact": integrals.trusted_logs,
        "log_laplace": log_laplace,
        "log_corrected": np.where(np.isnan(log_laplace), np.nan, corrected),
        "log_whole": whole.laplace(count)[0],
        "log_one_peak": np.where(np.isnan(log_laplace), np.nan, one_peak),
    }
    return TypedEstimates(integrals, peaks, flaws, whole, logs)


def gaussians(peaks: Peaks) -> tuple[laplace.Peak, ...]:
    """Return the Gaussians of one row, the highest last."""
    order = np.argsort(peaks.log_heights, kind="stable")
    return tuple(
        laplace.Peak(
            float(peaks.places[at]), float(peaks.log_heights[at]), float(peaks.curvatures[at])
        )
        for at in order.tolist()
        if peaks.flaws[at] == Flaw.NONE and np.isfinite(peaks.log_heights[at])
    )


_kept = cached(TypedIntegrand)  # so that its peaks and derivatives outlast a drag of α


def typed_integrand(params: Params) -> TypedIntegrand:
    factor = tree_of(params, "g")
    if (place := negative_place(factor, "z", params.z_range)) is not None:
        raise refusal(
            params, "g", f"it is negative at {place_text('z', place)}, which the logs cannot show."
        )
    return _kept(tree_of(params, "h"), factor, params.z_range)


def as_typed(params: Params) -> Params:
    """Return the parameters with the built-in integrand written out, to be edited."""
    values: dict[str, object] = {"h": "z - exp(z)", "g": "1", "z_range": (-math.inf, math.inf)}
    if params.integrand == "skewed":
        values |= {"g": "normal(z, m, w)", "let": {"m": params.g_mean, "w": params.g_sd}}
    elif params.integrand == "two-peaks":
        values |= {"h": "-(z^2 - d^2)^2 + t z", "let": {"d": params.offset, "t": params.tilt}}
    elif params.integrand == "flat-top":
        values["h"] = "-z^4"
    elif params.integrand == "ring":
        values = {
            "h": "-(R^2 + s^2 - 2 R s cos z)/(2 sigma^2)",
            "g": "1/(2 pi sigma)^2",
            "z_range": (-math.pi, math.pi),
            "alpha": 1,
            "let": {"R": params.distance, "s": params.s, "sigma": params.sigma},
        }
    return with_values(params, integrand="typed", **values)
