import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad
from scipy.special import ive

from hvgui.inference import laplace
from hvgui.inference.laplace import Quartic, Ring, Skewed, Stirling


def estimates(integrand, alpha):
    """F, F₀, F₁ and F_w."""
    return np.exp(
        [
            laplace.log_exact(integrand, alpha),
            laplace.log_total_area(laplace.laplace_peaks(integrand, alpha)),
            laplace.log_corrected(integrand, alpha),
            laplace.log_total_area(laplace.whole_peaks(integrand, alpha)),
        ]
    )


@pytest.mark.parametrize(
    ("integrand", "alpha", "expected"),
    [
        (Skewed(), 2, [0.05008642944, 0.05804285916, 0.04595059684, 0.04984317513]),
        (Stirling(), 2, [0.25, 0.2398755439, 0.2498703583]),
        (Quartic(), 5, [0.8340588041, 0.7926654595, 0.8223904143]),
        (Ring(), 1, [0.1240984725, 0.1231884213]),
    ],
)
def test_reference_values(integrand, alpha, expected):
    assert estimates(integrand, alpha)[: len(expected)] == approx(expected, rel=1e-9)


def test_reference_values_of_a_sharp_peak():
    assert estimates(Skewed(), 100)[[0, 2]] * 1e45 == approx([2.247041785, 2.246938719], rel=1e-9)


def test_one_gaussian_for_two_peaks():
    assert math.exp(laplace.laplace_peaks(Quartic(), 5)[0].log_area) == approx(0.3963327298)


def test_flat_top_has_an_area_but_no_estimate():
    assert math.exp(laplace.log_exact(Quartic(0), 4)) == approx(1.281846676, rel=1e-9)
    assert laplace.laplace_peaks(Quartic(0), 4) == laplace.whole_peaks(Quartic(0), 4) == ()
    assert laplace.log_corrected(Quartic(0), 4) is None


def test_negative_correction_is_no_estimate():
    assert 1 + laplace.correction(Skewed(0.5, 0.7), 0) / 0.5 < 0
    assert laplace.log_corrected(Skewed(0.5, 0.7), 0.5) is None


@pytest.mark.parametrize("alpha", [0.05, 0.3, 7, 500, 2000])
def test_quadrature_matches_closed_forms(alpha):
    stirling = math.lgamma(alpha) - alpha * math.log(alpha)
    two_peaks = math.log(math.pi / 2 * (ive(-0.25, alpha / 2) + ive(0.25, alpha / 2)))
    assert laplace.log_exact(Stirling(), alpha) == approx(stirling, abs=1e-10)
    assert laplace.log_exact(Quartic(), alpha) == approx(two_peaks, abs=1e-10)


@pytest.mark.parametrize(("mean", "sd", "alpha"), [(2, 0.3, 0.05), (-2, 0.3, 30), (1, 5, 0.05)])
def test_quadrature_matches_scipy_when_g_pulls_the_peak_away(mean, sd, alpha):
    skewed = Skewed(mean, sd)
    (peak,) = laplace.whole_peaks(skewed, alpha)
    assert skewed.log_value(peak.place + np.array([-1e-4, 1e-4]), alpha).max() < peak.log_height
    area = quad(
        lambda z: math.exp(skewed.log_value(z, alpha) - peak.log_height),
        -60,
        12,
        points=[peak.place - 2, peak.place, peak.place + 2],
    )[0]
    assert laplace.log_exact(skewed, alpha) == approx(peak.log_height + math.log(area), abs=1e-8)


@pytest.mark.parametrize("integrand", [Skewed(), Skewed(-1, 2), Stirling(), Quartic(0.8)])
def test_errors_fall_as_one_over_alpha_and_its_square(integrand):
    near, far = (estimates(integrand, alpha) for alpha in (200, 400))
    assert (near[1:3] / near[0] - 1) / (far[1:3] / far[0] - 1) == approx([2, 4], rel=0.06)


def test_ring_curves_agree_with_the_general_method():
    exact, approximate, fit = laplace.ring_log_evidence(np.array(0.4), 1.2, 0.5)
    assert np.exp([exact, approximate]) == approx(estimates(Ring(0.4, 1.2, 0.5), 1)[:2])
    assert fit == approx(laplace.laplace_peaks(Ring(0.4, 1.2, 0.5), 1)[0].log_height)


@pytest.mark.parametrize("integrand", [Stirling(), Skewed(2, 0.5), Quartic(1, 0.4)])
def test_the_integral_over_many_alphas_is_scipys_at_each(integrand):
    alphas = np.array([0.3, 2.0, 40.0])

    def by_scipy(alpha):
        def value(z):
            return np.exp(integrand.log_value(np.array(z), alpha))

        return quad(value, -150, 10, points=[-5, -1, 0, 1], epsabs=0, limit=200)[0]

    expected = np.log([by_scipy(alpha) for alpha in alphas])
    assert laplace.log_exact_over(integrand, alphas) == pytest.approx(expected, abs=1e-7)
