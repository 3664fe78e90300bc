import numpy as np
import pytest
from pytest import approx
from scipy.integrate import dblquad, quad

from hvgui.inference.numerics import peaks
from hvgui.inference.phase_space import (
    BoxPrior,
    FlatPrior,
    TwoGaussianPrior,
    best_scales,
    local_mass,
    log_likelihood,
)

TWO_PEAKS = TwoGaussianPrior(0.5, 2, 0.5, 0.15)
BOX = BoxPrior(0, 4)


def marginal(prior, s, sigma, x=1.0):
    return np.exp(prior.log_marginal(x, np.array(s, float), sigma))


def profile(prior, s, sigma, x=1.0):
    return np.exp(prior.log_profile(x, np.array(s, float), sigma))


def maxima(prior, sigma, grid):
    places, heights = peaks(lambda s: prior.log_marginal(1, s, sigma), grid)
    return places, np.exp(heights)


def test_flat_prior_reference():
    assert marginal(FlatPrior(), [-0.5, 2], 0.2) == approx([2, 0.5])


def test_box_prior_reference():
    assert marginal(BOX, 0.5, 0.2) == approx(0.4999997133, abs=1e-10)
    assert best_scales(lambda s: BOX.log_marginal(1, s, 0.2), 0, 4) == approx([0.3214656], abs=1e-7)
    assert marginal(BOX, 0.3214656, 0.2) == approx(0.7182280344, abs=1e-10)


def test_two_gaussian_reference():
    assert marginal(TWO_PEAKS, [0.5, 2], 0.15) == approx([1.189470077, 0.5947080387], abs=1e-9)
    places, heights = maxima(TWO_PEAKS, 0.15, np.linspace(0, 4, 401))
    assert places == approx([0.4972126, 1.8441947], abs=1e-7)
    assert heights == approx([1.190132502, 0.6147552563], abs=1e-9)
    assert profile(TWO_PEAKS, [0.5, 2], 0.15) == approx([3.536776513] * 2, abs=1e-9)


@pytest.mark.parametrize(("width", "count"), [(0.363367, 2), (0.363370, 1)])
def test_second_peak_disappears_at_the_reference_noise(width, count):
    prior = TwoGaussianPrior(0.5, 2, 0.5, width)
    assert len(maxima(prior, width, np.linspace(0.01, 4, 40001))[0]) == count


def test_local_mass_reference():
    mass = local_mass(FlatPrior(), 1, 0.2, np.array([1.0, 2]), np.array([1.0, 0.5]), 0.2, 0.2)
    assert np.diag(mass) == approx([1.146891016, 0.8734454699], abs=1e-8)


@pytest.mark.parametrize("prior", [BOX, TwoGaussianPrior(0.4, 1.1, 0.3, 0.4)])
@pytest.mark.parametrize("s", [-0.7, 0.0, 1e-9, 0.3, 2.5])
def test_marginal_and_profile_agree_with_brute_force(prior, s):
    def joint(h):
        return np.exp(log_likelihood(1, s, h, 0.3) + prior.log_density(np.asarray(h)))

    assert marginal(prior, s, 0.3) == approx(quad(joint, -6, 8, points=[0, 1, 4])[0], rel=1e-7)
    assert profile(prior, s, 0.3) == approx(joint(np.linspace(-4, 6, 200001)).max(), rel=1e-7)


def test_profile_of_overlapping_components_is_never_beaten():
    random, h = np.random.default_rng(0), np.linspace(-6, 10, 40001)
    for _ in range(40):
        h1, h2, w1, tau, sigma, s = random.uniform([-1, -1, 0, 0.2, 0.2, -2], [3, 3, 1, 1, 1, 3])
        prior = TwoGaussianPrior(h1, h2, w1, tau)
        brute = (log_likelihood(1, s, h, sigma) + prior.log_density(h)).max()
        assert brute - 1e-9 <= prior.log_profile(1, np.array(s), sigma) <= brute + 1e-4


def test_local_mass_counts_nothing_outside_the_box():
    def under_window(h, s):
        window = np.exp(-((s - 0.3) ** 2 / 0.04 + (h - 3.9) ** 2 / 0.09) / 2) / (2 * np.pi * 0.06)
        return np.exp(log_likelihood(1, s, h, 0.2)) * window / 4

    mass = local_mass(BOX, 1, 0.2, np.array([0.3]), np.array([3.9]), 0.2, 0.3)
    assert mass.item() == approx(dblquad(under_window, -1.2, 1.8, 0, 4)[0], rel=1e-6)


def test_box_marginal_survives_far_in_the_tail():
    assert BOX.log_marginal(12, np.array(0.1), 0.01) == approx(-(11.6**2) / 2e-4, rel=1e-4)


def test_flat_profile_jumps_at_zero():
    assert profile(FlatPrior(), [0, 1e-9], 0.5) == approx(
        np.array([np.exp(-2), 1]) / np.sqrt(np.pi / 2)
    )


def test_ties_and_plateaus_are_not_broken_by_the_grid():
    assert best_scales(lambda s: TWO_PEAKS.log_profile(1, s, 0.15), 0, 4) == approx([0.5, 2])
    assert best_scales(lambda s: BOX.log_profile(1, s, 0.2), 0, 4) == ()
