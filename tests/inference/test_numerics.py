import numpy as np
from pytest import approx
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from hvgui.inference.normal import log_normal, log_normal_mass
from hvgui.inference.numerics import peaks, quadrature, tempered_maximum


def test_tempered_maximum_matches_scipy_and_falls_to_the_maximum():
    scores = np.random.default_rng(0).normal(size=(4, 7)) * 500
    value, weights = tempered_maximum(scores, 30)
    assert value == approx(30 * logsumexp(scores / 30, axis=0))
    assert weights == approx(softmax(scores / 30, axis=0))
    assert (value >= tempered_maximum(scores, 0)[0]).all()


def test_a_cold_tie_goes_to_the_first():
    assert tempered_maximum(np.array([[1.0], [2], [2]]), 0)[1].ravel().tolist() == [0, 1, 0]


def test_quadrature_takes_edges_in_any_order_and_repeated():
    x, weights = quadrature([2, 0, 1, 1], 3)
    assert weights @ x**5 == approx(2**6 / 6)


def test_peaks_include_an_end_and_come_best_first():
    places, _ = peaks(lambda x: np.cos(x) + x / 10, np.linspace(-2, 5.5, 30))
    assert places == approx([5.5, np.arcsin(0.1)], abs=1e-6)


def test_normal_density_and_mass_match_scipy_in_either_tail():
    assert log_normal(1.0, 3.0, 4.0) == approx(norm.logpdf(1, 3, 2))
    assert log_normal_mass([40, -90], [90, -40]) == approx([norm.logsf(40)] * 2)
