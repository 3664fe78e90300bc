import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import i0e, logsumexp
from scipy.stats import ncx2, norm

from hvgui.inference import detection as d


def test_reference_posteriors():
    ratios = d.log_ratios([2, 0], 2, 16)
    assert d.log_mean_ratio(ratios) == approx(0.4249727962, rel=1e-9)
    assert d.posterior(ratios)[:2] == approx([0.3953274182, 0.1825685294], rel=1e-9)
    assert d.log_mean_ratio(d.log_ratios([1, 0], 2, 16)) == approx(-1.176006459, rel=1e-9)


def test_reference_rates():
    assert d.d_prime(0.5, 1, 32) == 2
    assert d.detection_rates(2, 16) == approx((0.7026629535, 0.2159346722), rel=1e-9)
    assert d.best_of_rates(2, 16) == approx((0.4344347498, 0.05592144215), rel=1e-9)
    assert d.p_identified(2, 16) == approx(0.3049389356, rel=1e-9)
    assert d.detection_rates(2, 1).correct() == approx(norm.cdf(1))
    assert d.detection_rates(5, 16).hit - d.best_of_rates(5, 16).hit < 0.01


@pytest.mark.parametrize(
    ("means", "sd", "error"),
    [
        ([-1.5, 1.5], 1.5, 0.1808168298),
        ([1.5], 1.5, 0.1735368823),
        ([-1.5, 1.5], 0.2, 0.02394744408),
        ([1.5], 0.2, 0.01441407064),
        ([0], 0.5, 0.5),
    ],
)
def test_reference_errors_in_one_dimension(means, sd, error):
    assert sum(d.line_errors(means, sd, 0.5)) == approx(error, rel=1e-8)


def test_a_broad_pair_is_never_much_harder_than_its_member():
    extra = [
        sum(d.line_errors([-m, m], 1.5, 0.5)) - sum(d.line_errors([m], 1.5, 0.5))
        for m in np.linspace(0.1, 4, 40)
    ]
    assert 0 <= min(extra) <= max(extra) <= 0.009


def test_the_plane_holds_all_that_the_pixels_say():
    image, sigma, phases = np.random.default_rng(0).normal(0, 1.7, 40), 1.7, np.arange(5) / 5
    templates = 0.8 * np.cos(2 * np.pi * (3 * np.arange(40) / 40 + phases[:, None]))
    direct = (norm.logpdf(image, templates, sigma) - norm.logpdf(image, 0, sigma)).sum(axis=1)
    u = d.patterns(40, 3) @ image / sigma
    assert d.log_ratios(u, d.d_prime(0.8, sigma, 40), 5) == approx(direct)


@pytest.mark.parametrize("strength", [0.01, 0.7, 3, 8])
def test_many_phases_give_marcums_q(strength):
    radius = brentq(lambda r: np.log(i0e(strength * r)) + strength * r - strength**2 / 2, 0.5, 20)
    expected = ncx2.sf(radius**2, 2, strength**2), np.exp(-(radius**2) / 2)
    assert d.detection_rates(strength, 256) == approx(expected, rel=1e-6)


@pytest.mark.parametrize("log_odds", [-1.5, 0, 0.8, 3])
@pytest.mark.parametrize("phases", [1, 2, 3, 7])
def test_rates_agree_with_simulated_trials(phases, log_odds):
    noise = np.random.default_rng(phases).standard_normal((2, 60_000))
    ratios = [d.log_ratios(np.add(noise, [[shift], [0]]), 1.6, phases) for shift in (1.6, 0)]
    level = np.log(phases) - log_odds
    summed, best = d.detection_rates(1.6, phases, log_odds), d.best_of_rates(1.6, phases, log_odds)
    assert summed == approx(
        [(logsumexp(each, axis=0) > level).mean() for each in ratios], abs=0.008
    )
    assert best == approx([(each.max(axis=0) > level).mean() for each in ratios], abs=0.008)
    assert d.p_identified(1.6, phases) == approx((ratios[0].argmax(axis=0) == 0).mean(), abs=0.008)
    prior = 1 / (1 + np.exp(-log_odds))
    assert summed.correct(prior) >= best.correct(prior) - 1e-12


def test_no_signal_leaves_the_prior_and_a_guess():
    assert d.posterior(d.log_ratios([1, 2], 0, 4)) == approx([0.5, *[0.125] * 4])
    assert d.p_identified(0, 16) == approx(1 / 16)
