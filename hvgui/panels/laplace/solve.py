"""The exact integral and its approximations, at one α and across all of them."""

import math
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.inference import laplace
from hvgui.inference.integration import Integrals
from hvgui.inference.peaks import Flaw
from hvgui.model import readout
from hvgui.panels._shared.typed import FLAWS
from hvgui.panels.laplace.params import ALPHAS, Params, is_typed
from hvgui.panels.laplace.typed import TypedIntegrand, estimates_of, gaussians, typed_integrand

SWEPT_ALPHAS = np.geomspace(*ALPHAS, 100)
_SURE_ALPHAS = (0.01, 1e4)  # beyond these the quadrature's error would hide Laplace's
_ESTIMATES = ("log_laplace", "log_corrected", "log_whole", "log_one_peak")


@dataclass(frozen=True)
class Result:
    """The integral at one α, exactly and by each approximation.

    `peaks` are the Gaussians fitted where the exponent peaks, and `whole_peaks` those fitted where
    the whole integrand does.
    """

    integrand: laplace.Integrand
    alpha: float
    peaks: tuple[laplace.Peak, ...]
    whole_peaks: tuple[laplace.Peak, ...]
    failure: str = ""  # why no Gaussian fits, if none does
    integrals: Integrals | None = None  # of a typed integrand
    log_exact: float = readout(
        "ln $F$, exact", "The log of the integral, by quadrature; null if it cannot be trusted."
    )
    log_laplace: float | None = readout(
        "ln $F_0$, Laplace", "Laplace's estimate, summed over all peaks."
    )
    log_corrected: float | None = readout(
        "ln $F_1$, corrected", "With the next term; null if that is not positive."
    )
    log_whole: float | None = readout("ln $F_w$, whole", "From the peaks of the whole integrand.")
    log_one_peak: float | None = readout(
        "ln $F_0$, one peak", "From the higher peak alone, where there are two."
    )


def _integrand(params: Params) -> laplace.Integrand:
    if params.integrand == "skewed":
        return laplace.Skewed(params.g_mean, params.g_sd)
    if params.integrand == "stirling":
        return laplace.Stirling()
    if params.integrand == "two-peaks":
        return laplace.Quartic(params.offset if params.offset > 1e-12 else 0.0, params.tilt)
    if params.integrand == "flat-top":
        return laplace.Quartic(0.0)
    return laplace.Ring(params.s, params.distance, params.sigma)


def _estimates(integrand: laplace.Integrand, alpha: float, log_exact: float) -> Result:
    peaks = laplace.laplace_peaks(integrand, alpha)
    whole = laplace.whole_peaks(integrand, alpha)
    return Result(
        integrand,
        alpha,
        peaks=peaks,
        whole_peaks=whole,
        failure="" if peaks else "a flat top has no curvature to give it a width",
        log_exact=log_exact,
        log_laplace=laplace.log_total_area(peaks),
        log_corrected=laplace.log_corrected(integrand, alpha),
        log_whole=laplace.log_total_area(whole),
        log_one_peak=peaks[-1].log_area if len(peaks) > 1 else None,
    )


def _typed_estimates(integrand: TypedIntegrand, alpha: float) -> Result:
    found = estimates_of(integrand, np.array([alpha]))
    logs = {
        name: None if np.isnan(values[0]) else values.item() for name, values in found.logs.items()
    }
    failure = ""
    if logs["log_laplace"] is None:
        failure = FLAWS.get(
            Flaw(found.flaws[0]), "$h$ has no peak where $g$ is defined and above zero"
        )
    return Result(
        integrand,
        alpha,
        peaks=() if failure else gaussians(found.peaks),
        whole_peaks=() if logs["log_whole"] is None else gaussians(found.whole_peaks),
        failure=failure,
        integrals=found.integrals,
        log_exact=found.logs["log_exact"].item(),
        log_laplace=logs["log_laplace"],
        log_corrected=logs["log_corrected"],
        log_whole=logs["log_whole"],
        log_one_peak=logs["log_one_peak"],
    )


def solve(params: Params) -> Result:
    """Integrate the chosen integrand exactly and by Laplace's method. The ring ignores α."""
    if is_typed(params):
        return _typed_estimates(typed_integrand(params), params.alpha)
    alpha = 1.0 if params.integrand == "ring" else params.alpha
    integrand = _integrand(params)
    return _estimates(integrand, alpha, laplace.log_exact(integrand, alpha))


def relative_error(result: Result, estimate: str) -> float:
    """Return the signed relative error of the named readout, or NaN if it has no value."""
    log_estimate = getattr(result, estimate)
    return (
        math.nan if log_estimate is None else math.expm1(min(log_estimate - result.log_exact, 600))
    )


@cached
def _curves(integrand: laplace.Integrand, alphas: tuple[float, ...]) -> dict[str, Floats]:
    if isinstance(integrand, TypedIntegrand):
        logs = estimates_of(integrand, np.array(alphas).clip(*_SURE_ALPHAS)).logs
        exact = np.where(
            np.array(alphas) == np.clip(alphas, *_SURE_ALPHAS), logs["log_exact"], np.nan
        )
        with np.errstate(invalid="ignore"):
            errors = {name: np.expm1(np.minimum(logs[name] - exact, 600)) for name in _ESTIMATES}
        return errors | {"log_exact": exact}
    curves = {name: np.full(len(alphas), np.nan) for name in ("log_exact", *_ESTIMATES)}
    sure = [at for at, alpha in enumerate(alphas) if _SURE_ALPHAS[0] <= alpha <= _SURE_ALPHAS[1]]
    if sure:
        curves["log_exact"][sure] = laplace.log_exact_over(integrand, np.take(alphas, sure))
    for index in sure:
        result = _estimates(integrand, alphas[index], curves["log_exact"].item(index))
        for name in _ESTIMATES:
            curves[name][index] = relative_error(result, name)
    return curves


def curves_over(integrand: laplace.Integrand, alphas: Floats = SWEPT_ALPHAS) -> dict[str, Floats]:
    """Return a curve over α for each readout.

    The curve for "log_exact" is the log integral. The others are relative errors.
    """
    return _curves(integrand, tuple(alphas.tolist()))
