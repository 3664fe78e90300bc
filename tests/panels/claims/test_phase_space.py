import numpy as np
from pytest import approx
from scipy import optimize, signal, stats

import hvgui
from tests.panels.claims import marks_of, mixes, numbers, run

_FINE = np.linspace(-7, 7, 281)
_S = np.r_[0, np.geomspace(1e-3, 1e4, 1500)]


def log_prior(params, h):
    if params.prior == "box":
        return stats.uniform.logpdf(h, 0, params.box_high)
    if params.prior == "flat":
        return np.zeros_like(h)
    with np.errstate(divide="ignore"):
        first = np.log(params.w1) - ((h - params.h1) / params.tau) ** 2 / 2
        second = np.log(1 - params.w1) - ((h - params.h2) / params.tau) ** 2 / 2
    return np.logaddexp(first, second) - np.log(params.tau * np.sqrt(2 * np.pi))


def brute_force(params, s):
    """Return the log marginal and profile at each s, from a fine grid in h round every feature."""
    s = np.asarray(s, float)[:, None]
    safe = np.where(s == 0, 1e-9, s)
    grids = [(params.x + params.sigma * _FINE) / safe]
    if params.prior == "box":
        near_ends = params.box_high * np.geomspace(1e-7, 1, 200)
        grids = [
            np.clip(grids[0], 0, params.box_high),
            0 * s + np.r_[0, near_ends, params.box_high - near_ends],
        ]
    elif params.prior == "two-gaussians":
        precision = (s / params.sigma) ** 2 + params.tau**-2
        pulls = (s * params.x / params.sigma**2 + h / params.tau**2 for h in (params.h1, params.h2))
        grids = [pull / precision + _FINE / np.sqrt(precision) for pull in pulls]
    h = np.sort(np.hstack(grids), axis=1)
    logs = log_prior(params, h) - ((params.x - s * h) / params.sigma) ** 2 / 2
    profile = logs.max(axis=1)
    marginal = profile + np.log(np.trapezoid(np.exp(logs - profile[:, None]), h))
    prior = stats.norm.logpdf(s[:, 0], params.s_mean, params.s_sd) * (params.s_prior == "gaussian")
    return marginal + prior, profile + prior


def test_what_each_method_picks_is_its_best_on_the_whole_line():
    varied = ("x", "sigma", "tau", "h1", "h2", "w1", "box_high", "negative_s", "s_prior", "s_mean")
    seen = set()
    for prior in ("box", "two-gaussians"):
        for params, headline, readouts in mixes("phase-space", 25, varied, prior=prior):
            s = np.r_[-_S[:0:-1], _S] if params.negative_s else _S
            clauses = headline.split("; ")
            for method, curve in enumerate(brute_force(params, s)):
                clause = clauses[min(method, len(clauses) - 1)]
                best = readouts[("marginal_map", "profile_map")[method]]
                slack = 0.01 + 1e-4 * abs(curve.max())
                if said := numbers("picks s = #", clause):
                    assert said[0] == approx(best, abs=0.0051), params
                    assert brute_force(params, [best])[method] > curve.max() - slack, params
                    assert best > 0 or params.negative_s
                elif said := numbers("ties between # and #", clause):
                    assert said[0] != said[1]
                    for place in said:
                        near = place + np.linspace(-0.005, 0.005, 21)
                        assert brute_force(params, near)[method].max() > curve.max() - slack, params
                elif "limit s = 0" in clause:
                    assert curve[0] > curve.max() - slack, params
                elif "level" in clause:
                    assert (curve > curve.max() - 1e-6).sum() > 20, params
                else:
                    assert "rises for ever" in clause
                    assert max(curve[0], curve[-1]) > curve.max() - 1e-6, params
                seen.add(
                    next(w for w in ("picks", "ties", "limit", "level", "rises") if w in clause)
                )
    assert seen == {"picks", "ties", "limit", "level", "rises"}


def test_the_more_probable_paper_is_named_with_its_odds():
    varied = ("x", "sigma", "slice_a", "slice_b", "prior", "s_prior", "s_mean")
    fixed = {"view": "lightness", "x": 0.4, "slice_a": 0.2, "slice_b": 0.8}
    for params, headline, _ in mixes("phase-space", 60, varied, **fixed):
        marginal, profile = brute_force(params, [params.slice_a, params.slice_b])
        log_odds = marginal[0] - marginal[1]
        if said := numbers("# times", headline):
            assert np.log(said[0]) == approx(abs(log_odds), rel=1e-3, abs=0.06)
            assert said[0] > 1
            assert (", A," in headline) == (log_odds > 0)
            assert ("darker" in headline) == ((log_odds > 0) == (params.slice_a < params.slice_b))
        else:
            assert abs(log_odds) < 0.06
        if "equally well" in headline:
            assert profile[0] == approx(profile[1], abs=0.06)


def test_the_flat_priors_slices_have_one_height_and_the_areas_that_are_said():
    for params, headline, _ in mixes("phase-space", 20, ("x", "sigma", "slice_a", "slice_b")):
        marginal, profile = brute_force(params, [params.slice_a, params.slice_b])
        (ratio,) = numbers("# times", headline) or [1]
        assert profile[0] == approx(profile[1])
        assert ratio == approx(np.exp(abs(marginal[0] - marginal[1])), rel=0.05)


def test_the_best_window_beats_every_other_in_view():
    varied = ("sigma", "window_s", "window_h", "prior")
    s, h = np.linspace(-5, 10, 1200), np.linspace(-5, 10, 1200)[:, None]
    for params, headline, _ in mixes("phase-space", 6, varied, local_mass=True):
        density = np.exp(log_prior(params, h) - ((params.x - s * h) / params.sigma) ** 2 / 2)

        def masses(s0, h0, params=params, density=density):
            across = stats.norm.pdf(s[:, None], s0, params.window_s)
            return stats.norm.pdf(h, h0, params.window_h).T @ density @ across

        everywhere = masses(np.linspace(0, 4, 81), np.linspace(0, 3, 61))
        if said := numbers("at s = #, h = #", headline):
            assert masses(*said).item() > 0.97 * everywhere.max()


def test_a_peak_beyond_the_old_range_is_found():
    run = hvgui.run("phase-space", preset="two-peaks", x=10)
    assert (
        run.headline == "Integrating over h picks s = 4.97; maximising ties between 5.00 and 20.00."
    )


def test_at_zero_the_whole_of_each_slice_shows():
    for key, area in (("slice-a", 2), ("slice-b", 0.5)):
        curve = marks_of("phase-space", key, x=0)["slice"]
        assert np.trapezoid(curve.y, curve.x) == approx(area, rel=0.01)


def phrases_in_notes():
    def picks_larger_s(name, w1):
        return run("phase-space", "two-peaks", w1=w1)[name] - 1

    def has_two_peaks(spread):
        s = np.linspace(0.01, 4, 4000)
        sd = spread * np.hypot(1, s)
        evidence = stats.norm.pdf(1, 0.5 * s, sd) + stats.norm.pdf(1, 2 * s, sd)
        return len(signal.find_peaks(evidence)[0]) - 1.5

    a, b = run("phase-space", "lightness", slice_a=0.25)["slice_areas"]
    areas = run("phase-space", "light-paper")["slice_areas"] * stats.norm.pdf([0.2, 0.8], 0.8, 0.25)
    turns = [
        optimize.bisect(lambda w1, name=name: picks_larger_s(name, w1), 0.31, 0.8, xtol=1e-4)
        for name in ("profile_map", "marginal_map")
    ]
    return [
        "A moves to 0.25",
        f"so {a / b:.1f} times",
        f"B, by {areas[1] / areas[0]:.1f} times",
        f"changes at {turns[0]:.1f}, and integrating only at {turns[1]:.2f}",
        f"$s$ = {run('phase-space', 'tall-window')['local_mass_map'][0]:.2f}, as",
        f"below {optimize.bisect(has_two_peaks, 0.2, 0.5, xtol=1e-5):.3f}",
    ]


def numbers_given(params):
    """The light that each paper needs."""
    return [params.x / params.slice_a, params.x / params.slice_b]
