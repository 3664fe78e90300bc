import math

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from scipy.optimize import minimize_scalar

import hvgui
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.inference.laplace import Stirling, correction
from hvgui.scene import Scene
from tests.cases import outcome_of
from tests.panels.claims import marks_of, mixes, numbers, run

_Z = np.sinh(np.linspace(-7.5, 7.5, 300_001))


def exponent(params, z):
    if params.integrand == "two-peaks":
        return params.alpha * (params.tilt * z - (z**2 - params.offset**2) ** 2)
    return params.alpha * (z - np.exp(np.minimum(z, 50)))


def log_g(params, z):
    return stats.norm.logpdf(z, params.g_mean, params.g_sd) * (params.integrand == "skewed")


def said_ratio(subject, headline):
    if said := numbers(f"{subject} # times too high", headline):
        return said[0]
    high, low = (numbers(f"{subject} #% too {side}", headline) for side in ("high", "low"))
    return 1 + (high[0] if high else -low[0]) / 100


def test_each_estimate_is_as_far_off_as_is_said():
    varied = ("alpha", "offset", "tilt", "g_mean", "g_sd")
    for integrand in ("skewed", "stirling", "two-peaks"):
        for params, headline, _ in mixes("laplace", 12, varied, integrand=integrand):
            logs = exponent(params, _Z)
            whole = logs + log_g(params, _Z)
            log_exact = whole.max() + np.log(np.trapezoid(np.exp(whole - whole.max()), _Z))
            ratios = []
            for z in _Z[1:-1][(logs[1:-1] > logs[:-2]) & (logs[1:-1] > logs[2:])]:
                before, top, after = exponent(params, z + np.array([-1e-3, 0, 1e-3]))
                width = np.sqrt(2 * np.pi / ((2 * top - before - after) / 1e-6))
                ratios.append(np.exp(top + log_g(params, z) - log_exact) * width)
            claims = {"estimate is": sum(ratios)}
            if len(ratios) == 2:
                claims = {"two Gaussians are": sum(ratios), "one Gaussian is": max(ratios[-1:])}
            for subject, ratio in claims.items():
                assert said_ratio(subject, headline) - 1 == approx(ratio - 1, rel=0.05, abs=2e-4), (
                    params
                )


def test_the_rings_best_radius_is_contrasted_only_when_it_prints_differently():
    seen = set()
    s = np.linspace(0, 2.5, 25_001)
    for params, headline, _ in mixes("laplace", 60, ("sigma", "distance", "s"), integrand="ring"):
        sharpness = params.distance * s / params.sigma**2
        best = s[
            np.argmax(
                np.log(special.i0e(sharpness)) - (params.distance - s) ** 2 / (2 * params.sigma**2)
            )
        ]
        (by_fit,) = numbers("Fit alone prefers s = #", headline)
        if said := numbers("evidence prefers #", headline):
            assert said[0] == approx(best, abs=0.0052)
            assert 0 < said[0] < by_fit
            seen.add("smaller")
        elif "a point" in headline:
            assert best < 0.005
            seen.add("point")
        else:
            assert by_fit == approx(best, abs=0.0052)
            seen.add("same")
    assert len(seen) == 3
    assert "but" not in hvgui.run("laplace", preset="ring", sigma=0.05).headline


def test_in_the_log_the_approximation_is_a_parabola_that_touches_the_curve():
    marks = marks_of("laplace", "log-integrand", "parabola")
    z = np.array([-0.01, 0, 0.01])
    assert marks["laplace-0"].function(z) == approx(marks["exact"].function(z), abs=1e-6)
    assert np.diff(marks["laplace-0"].function(np.arange(5.0)), 3) == approx(0)


def phrases_in_notes():
    def error(preset, estimate, **values):
        found = run("laplace", preset, **values)
        return 100 * math.expm1(found[estimate] - found["log_exact"])

    def shrinking(preset, estimate):
        first, second = (run("laplace", preset, alpha=alpha)[estimate] for alpha in (1, 16))
        return first - second

    assert abs(error("unequal", "log_one_peak", alpha=500)) < 0.1
    best = minimize_scalar(
        lambda s: -run("laplace", "generic-viewpoint", s=s)["log_exact"], bounds=(0.5, 1.2)
    ).x
    # Without the residual's term the curvature is s²/σ², in place of Rs/σ².
    without_residual = (1 + error("ring", "log_laplace") / 100) / math.sqrt(0.7) - 1
    return [
        "$α$ = 10",
        f"$c$ = 1/{1 / correction(Stirling(), 0):.0f},",
        f"is {-error('textbook', 'log_laplace', alpha=10):.2f}% too low",
        f"stays {-error('one-of-two', 'log_one_peak', alpha=500):.0f}% too low",
        "grows 16-fold",
        f"By {math.exp(shrinking('flat-top', 'log_exact')):.0f},",
        f"would shrink by {math.exp(shrinking('two-peaks', 'log_one_peak')):.0f}",
        f"best fit is at 1.00, and the most evidence at {best:.2f}",
        f"is {100 * without_residual:.0f}% too high",
    ]


@pytest.mark.parametrize("view", ["areas", "both", "log"])
def test_the_width_is_written_clear_of_the_peak(view):
    scene = Scene.of("laplace").with_values(integrand="stirling", view=view)
    figure = outcome_of(scene.panel, scene.params).figure
    page = compose(figure, Canvas(1280, 720, em=19))
    (label,) = (words for words in page.words for span in words.spans if "width 1.77" in span.text)
    _, peak = page.frames["integrand"].to_page(0, 1).ravel()
    assert label.box.bottom < peak
