"""The lecture on hidden variables: its numbers, its derivations and its claims are recomputed."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, special, stats

from hvgui.base.progress import finish
from hvgui.figure import Points
from hvgui.scene import evaluate
from tests.manual.lecture_checks import ShippedLecture, readouts

LECTURE = ShippedLecture("hidden-variables")
normal = stats.norm.pdf


def first(slide, **changes):
    """Return the readouts of the slide's last scene, before any step."""
    return readouts(slide.scenes[-1], **changes)


def last(slide, **changes):
    """Return the readouts of the slide's last scene, after every step."""
    return readouts(slide.finished.scenes[-1], **changes)


def rounds_to(printed):
    """Match any number that would be printed so."""
    return approx(float(printed), abs=0.5 * 10 ** -len(printed.partition(".")[2]))


def area(function, low=-20, high=20):
    points = np.linspace(low, high, 20_001)
    return integrate.trapezoid(function(points), points)


def peak(function, low, high):
    found = optimize.minimize_scalar(lambda at: -function(at), bounds=(low, high))
    return found.x, -found.fun


def slice_widths(found):
    return np.divide(found["slice_areas"], found["slice_heights"])


def laplace_error(found, estimate="log_laplace"):
    return math.expm1(found[estimate] - found["log_exact"])


# Part 1: Sum or maximise?


@LECTURE.check("party B wins with 56%, though A's veteran leads with 36%")
def _election(slide):
    table = slide.scenes[0].params
    assert table.b_favourite + table.b_challenger == approx(0.56)
    assert table.a_favourite == 0.36
    assert (last(slide)["joint_map"], last(slide)["marginal_map"]) == (0, 1)


@LECTURE.check("2.6 times as dense, but the lake is 6 times as wide", "Click: it does")
def _boat(slide):
    water = slide.scenes[0].params
    pond = water.circle_mass / water.circle_radius**2
    lake = (1 - water.circle_mass) / (water.ellipse_width * water.ellipse_height)
    assert pond / lake == rounds_to("2.6")
    assert water.ellipse_width / water.circle_radius == 6
    assert first(slide)["marginal_map"] == approx(water.ellipse_s)
    assert last(slide)["marginal_map"] == approx(water.circle_s)


@LECTURE.check("a pair that never happens", "The rules agree")
def _circle_and_ellipse(slide):
    assert first(slide)["density_at_modes"] == 0
    found = last(slide)
    assert found["joint_map"] == approx(found["marginal_map"]) == found["plug_in"]


@LECTURE.check("Both fit perfectly, yet integrating over the light can prefer one")
def _two_faces(slide):
    assert last(slide)["image_difference"] == approx(0, abs=1e-9)
    assert last(slide)["log_evidence_ratio"] > 0


@LECTURE.check(r"\frac{1}{|s|}", "Expect the answer 1")
def _evidence_of_a_product(_):
    for s in (-2, 0.5, 3):
        assert area(lambda h, s=s: normal(1, s * h, 0.2)) == approx(1 / abs(s))


@LECTURE.check("Double $s$, and the slice is half as wide")
def _slices(slide):
    before, after = (slide.after(step).scenes[0] for step in (0, 1))
    assert after.params.slice_b == 2 * before.params.slice_b
    assert slice_widths(readouts(after))[1] == approx(slice_widths(readouts(before))[1] / 2)
    wide, narrow = slice_widths(last(slide))
    assert narrow == approx(wide / 2)


@LECTURE.check("$x = 10$", "grows taller and narrower, and keeps its area")
def _less_noise(slide):
    assert slide.scenes[0].params.x == 10
    assert last(slide)["slice_areas"] == approx(first(slide)["slice_areas"])
    assert last(slide)["slice_heights"][0] > first(slide)["slice_heights"][0]


@LECTURE.check("the dark paper has 4 times the evidence", "would give both papers the same")
def _grey_patch(slide):
    dark, light = first(slide)["slice_areas"]
    assert dark / light == approx(4)
    patch = slide.scenes[0].params
    dark, light = (
        area(lambda log_h, s=s: normal(patch.x, s * np.exp(log_h), patch.sigma), -4, 4)
        for s in (patch.slice_a, patch.slice_b)
    )
    assert dark == approx(light)


@LECTURE.check(r"\mathcal{N}(x;\, s h_k,\, \sigma^2 + s^2 \tau^2)")
def _variances_add(_):
    x, s, centre, sigma, tau = 1, 1.7, 0.5, 0.2, 0.3
    evidence = area(lambda h: normal(x, s * h, sigma) * normal(h, centre, tau))
    assert evidence == approx(normal(x, s * centre, math.hypot(sigma, s * tau)))


@LECTURE.check("maximising ties", "The left peak is 1.9 times as high")
def _broken_tie(slide):
    model = slide.scenes[0].params

    def marginal(s):
        spread = math.hypot(model.sigma, s * model.tau)
        return normal(model.x, s * np.array([model.h1, model.h2]), spread).mean()

    assert model.w1 == 0.5
    assert last(slide)["profile_map"] is None
    assert peak(marginal, 0.2, 0.8)[1] / peak(marginal, 1, 3)[1] == rounds_to("1.9")


@LECTURE.check("Maximising picks B, the taller slice", "It holds out until 0.66")
def _disagreement(slide):
    model = slide.scenes[0].params
    assert last(slide)["profile_map"] == approx(model.slice_b, abs=0.01)
    assert last(slide)["marginal_map"] == approx(model.slice_a, abs=0.01)
    assert last(slide, w1=0.655)["marginal_map"] < 1 < last(slide, w1=0.665)["marginal_map"]


@LECTURE.check("The more error in $h$ we forgive, the smaller the best $s$")
def _local_mass(slide):
    round_window = slide.scenes[0]
    best = readouts(round_window)["local_mass_map"][0]
    assert readouts(round_window, window_h=0.4)["local_mass_map"][0] < best
    assert last(slide)["local_mass_map"][0] < best


# Part 2: How wide is the peak?


@LECTURE.check("The error falls from 4.0% to 0.4%")
def _stirling(slide):
    for scene, percent in ((slide.scenes[0], "4.0"), (slide.finished.scenes[0], "0.4")):
        alpha = scene.params.alpha
        height_times_width = math.exp(-alpha) * math.sqrt(2 * math.pi / alpha)
        exact = math.gamma(alpha) / alpha**alpha
        assert 100 * (1 - height_times_width / exact) == rounds_to(percent)
        assert readouts(scene)["log_laplace"] == approx(math.log(height_times_width))


@LECTURE.check(r"16% at $\alpha = 2$", r"falls as $1/\alpha$", r"falls as $1/\alpha^2$")
def _rates_of_convergence(slide):
    assert slide.scenes[0].params.alpha == 2
    assert 100 * laplace_error(first(slide)) == rounds_to("16")
    few, many = last(slide, alpha=50), last(slide, alpha=500)
    for estimate, factor in (("log_laplace", 10), ("log_corrected", 100)):
        ratio = laplace_error(few, estimate) / laplace_error(many, estimate)
        assert ratio == approx(factor, rel=0.05)


@LECTURE.check("misses half of the evidence")
def _one_peak_of_two(slide):
    assert laplace_error(last(slide), "log_one_peak") == approx(-0.5, abs=0.005)
    assert laplace_error(last(slide)) == approx(0, abs=0.005)


@LECTURE.check(r"p(\theta_0)\, \sqrt{2\pi / C}")
def _occam_factor(_):
    sigma, best = 0.01, 0.7
    evidence = area(lambda at: normal(np.sin(best), np.sin(at), sigma) * normal(at), 0, 1.5)
    curvature = (np.cos(best) / sigma) ** 2
    occam = normal(best) * math.sqrt(2 * math.pi / curvature)
    assert evidence == approx(normal(0, 0, sigma) * occam, rel=1e-3)


@LECTURE.check("the evidence peaks at 0.87, and the fit at 1.00")
def _ring(slide):
    ring = slide.scenes[0].params

    def fit(s, angle=0.0):
        return np.exp(-(abs(s * np.exp(1j * angle) - ring.distance) ** 2) / (2 * ring.sigma**2))

    def evidence(s):
        return area(lambda angle: fit(s, angle), -math.pi, math.pi)

    assert peak(evidence, 0.3, 2)[0] == rounds_to("0.87")
    assert peak(fit, 0.3, 2)[0] == rounds_to("1.00")
    assert slide.finished.scenes[0].params.s == rounds_to("0.87")


@LECTURE.check(r"\frac{\sigma^2}{d^2}", "so their $K$ is 1")
def _share_of_views(_):
    def share(gap, sigma=0.05):
        def fit(angle):
            return np.exp(-((gap * np.sin(angle) / sigma) ** 2) / 2)

        return area(lambda angle: fit(angle) * np.sin(angle) / 2, 0, math.pi)

    assert share(gap=0) == approx(1)
    assert share(gap=2) == approx(0.05**2 / 2**2, rel=1e-3)


@LECTURE.check("Double the gap, and a quarter as many views", "from 399 to 1599")
def _longer_gap(slide):
    assert slide.finished.scenes[0].params.gap == 2 * slide.scenes[0].params.gap
    assert [round(found["odds"]) for found in (first(slide), last(slide))] == [399, 1599]


@LECTURE.check("never above 2.8 to one", "ties with the bump")
def _rivals_of_the_bump(slide):
    odds = [last(slide, theta=theta)["odds"] for theta in range(0, 181, 15)]
    assert max(odds) == rounds_to("2.8")
    assert odds[-1] == approx(1)


@LECTURE.check("fits better, by 0.7 nats. Its Occam factor costs it 4.1 nats more")
def _plane_or_bump(slide):
    found = last(slide)
    occam = np.array(found["log_occam"])
    fit = found["log_evidences"] - occam
    assert slide.scenes[0].params.shown == "plane"
    assert (fit.argmax(), np.argmax(found["posterior"])) == (1, 0)
    assert fit[1] - fit[0] == rounds_to("0.7")
    assert occam[0] - occam[1] == rounds_to("4.1")


@LECTURE.check("Integrating makes fewer errors")
def _many_trials(slide):
    for found in (first(slide), last(slide)):
        assert found["accuracy_integrate"] > found["accuracy_maximise"]


@LECTURE.check(r"$$\frac{K'}{K} = \frac{1}{\det\, G} = \frac{1}{c^3 \lambda^2}$$")
def _volume_of_lights(_):
    """Without shadows, the integrand is a Gaussian in the light, of precision BᵀB."""
    c, lam = 1.3, 0.4
    facets = np.random.default_rng(0).normal(size=(20, 3))
    twin = facets @ (c * np.diag([lam, lam, 1]))
    original_volume, twin_volume = (np.linalg.det(b.T @ b) ** -0.5 for b in (facets, twin))
    assert twin_volume / original_volume == approx(1 / (c**3 * lam**2))


@LECTURE.check(r"The ratio is $\lambda^{-2}$ on the left, and $\lambda$ on the right")
def _conventions(slide):
    for scene, power in zip(slide.finished.scenes, (-2, 1), strict=True):
        assert readouts(scene)["log_evidence_ratio"] == approx(power * math.log(scene.params.lam))


@LECTURE.check("balance near the original depth", "the best face is flatter")
def _prior_on_the_light(slide):
    assert first(slide)["best_lam"] == approx(1, abs=0.1)
    assert last(slide)["best_lam"] < first(slide)["best_lam"]


# Part 3: Hidden labels


@LECTURE.check("Not knowing has a cost, whether the signals are broad or narrow")
def _set_of_signals(slide):
    for found in (first(slide), last(slide)):
        assert found["error_set"] > found["error_alone"]


@LECTURE.check("Noise has 0.40, the best phase 0.18, and all phases together 0.60")
def _whole_and_parts(slide):
    assert first(slide)["p_signal"] == rounds_to("0.60")
    assert first(slide)["p_best_phase"] == rounds_to("0.18")
    assert last(slide)["p_best_phase"] > 1 - last(slide)["p_signal"]


@LECTURE.check("More phases hardly move the sum rule, but they make the max rule timid")
def _more_phases(slide):
    few, many = (readouts(scene) for scene in slide.finished.scenes)
    assert many["hit_rate"] == approx(few["hit_rate"], abs=0.01)
    assert many["best_of_hit_rate"] < few["best_of_hit_rate"] - 0.2


@LECTURE.check(
    "With 16 phases, detection is 74% correct, and identification 30%",
    "With 4 phases, identification leads, by 85% to 74%",
)
def _detecting_and_identifying(slide):
    for step, expected in enumerate([(16, 74, 30), (4, 74, 85)]):
        (scene,) = slide.after(step).scenes
        found = readouts(scene)
        detected = (found["hit_rate"] + 1 - found["false_alarm_rate"]) / 2
        percentages = round(100 * detected), round(100 * found["p_identified"])
        assert (scene.params.phases, *percentages) == expected


@LECTURE.check("The points lie near 3", "a point that is far enough away has no say")
def _false_match(slide):
    found = last(slide)
    assert found["uniform_outliers"] == rounds_to("3.0")
    assert found["uniform_outliers"] == approx(found["truncated"], abs=0.01)
    assert found["mean"] > found["uniform_outliers"] + 0.5


@LECTURE.check("it is $r$ times the posterior probability of being an inlier")
def _influence(_):
    r, lam = np.linspace(-6, 6, 2001), 3
    slope = np.gradient(-np.logaddexp(-(r**2) / 2, -lam), r)
    assert slope == approx(r * special.expit(lam - r**2 / 2), abs=1e-3)


@LECTURE.check("both rules now accept it, and nearly agree")
def _borderline_point(slide):
    assert first(slide)["uniform_outliers"] != approx(first(slide)["truncated"], abs=0.1)
    found = last(slide)
    assert [found["uniform_outliers"], found["truncated"]] == approx([found["mean"]] * 2, abs=0.01)


@LECTURE.check("A cue that is far off is vetoed")
def _cue_veto(slide):
    assert first(slide)["cue_valid"] > 0.9
    assert last(slide)["cue_valid"] < 0.1


@LECTURE.check("Both models find the face", "It leaves the face altogether")
def _glare(slide):
    assert first(slide)["gaussian_miss"] == first(slide)["robust_miss"] == 0
    assert last(slide)["robust_miss"] == 0
    assert last(slide)["gaussian_miss"] > 20


@LECTURE.check(
    "errs on 16% of trials with one item",
    "with 64 items it errs on 39%",
    "With 8 items it adds 1.46 points of error, or 0.46 with its criterion tuned",
)
def _set_size(slide):
    assert 100 * first(slide, set_size=1)["error_yes_no"] == rounds_to("16")
    assert 100 * first(slide, set_size=64)["error_yes_no"] == rounds_to("39")
    assert slide.scenes[0].params.set_size == 8
    for found, points in ((last(slide), "1.46"), (last(slide, max_rule="best"), "0.46")):
        assert 100 * (found["error_max_rule"] - found["error_yes_no"]) == rounds_to(points)


@LECTURE.check("With one item the tasks are equally hard; with 8 the errors are 32% and 42%")
def _asymmetry(slide):
    alone, among_eight = last(slide, set_size=1), last(slide, set_size=8)
    assert alone["error_yes_no"] == approx(alone["error_reversed"], abs=1e-3)
    assert 100 * among_eight["error_yes_no"] == rounds_to("32")
    assert 100 * among_eight["error_reversed"] == rounds_to("42")


@LECTURE.check("A redundant feature helps. A conjunction hurts")
def _second_feature(slide):
    redundant, single, conjunction = (
        last(slide, stimulus=stimulus)["error_localise"]
        for stimulus in ("redundant", "gaussian", "conjunction")
    )
    assert redundant < single < conjunction


# Part 4: Many labels at once


@LECTURE.check(
    r"$$p = \underbrace{1 - w}_{\text{no edge}} + \underbrace{0.4\, w}_{\text{outlier}}"
    r" + \underbrace{0.2\, w\, (g_i + g_j + g_k)}_{\text{on the grid}}$$"
)
def _weights_of_the_labels(slide):
    (scene,) = LECTURE.slide_with(["Fig. 3.12:"]).finished.scenes
    equation = finish(evaluate(scene)).figure.equations[0]
    weights = re.findall(r"0\.\d", slide.text.words)
    assert weights == re.findall(r"0\.\d", equation)
    outlier, axis = map(float, weights)
    assert outlier + 3 * axis == approx(1)


@LECTURE.check("assumes a level camera, and is 11° off")
def _tilted_camera(slide):
    level, tilted = (
        abs(readouts(scene)["compass"] - scene.params.camera_compass) for scene in slide.scenes
    )
    assert level == rounds_to("11")
    assert tilted < 0.5


@LECTURE.check(r"\sum_i \mathrm{KL}\left(q_i \,\|\, p(a \mid x_i)\right)")
def _free_energy(_):
    random = np.random.default_rng(0)
    joint, q = random.uniform(size=(5, 3)), random.dirichlet(np.ones(3), size=5)
    likelihoods = joint.sum(axis=1, keepdims=True)
    divergence = stats.entropy(q, joint / likelihoods, axis=1).sum()
    assert (q * np.log(q / joint)).sum() == approx(divergence - np.log(likelihoods).sum())


@LECTURE.check("from 68.03 to 36.18 in that M step, and to 30.20", "all stop short")
def _first_steps(slide):
    found = [readouts(slide.after(step).scenes[0]) for step in (1, 2, 3)]
    assert [round(each["free_energy"], 2) for each in found] == [68.03, 36.18, 30.20]
    start, moved, end = (np.array(each["means"]) for each in (*found[:2], last(slide)))
    assert ((moved - start) * (end - moved) > 0).all()


@LECTURE.check("ends at 26.46 on the left, and at 35.08 on the right")
def _two_starts(slide):
    energies = [readouts(scene)["free_energy"] for scene in slide.finished.scenes]
    assert energies == [rounds_to("26.46"), rounds_to("35.08")]


@LECTURE.check("Above $T = 13.2$ there is one cluster", "Little changes")
def _temperature(slide):
    scenes = [slide.after(step).scenes[0] for step in range(3)]
    cold, warm, hot = (readouts(replace(scene, sweep=None)) for scene in scenes)
    assert [scene.params.temperature for scene in scenes[:2]] == [0, 1]
    assert warm["means"] == approx(cold["means"], abs=0.02)
    assert hot["critical_temperature"] == rounds_to("13.2")
    assert np.ptp(hot["means"]) < 0.01


@LECTURE.check("EM ends at 1.65, and alternating maximisation at 2.00")
def _two_climbs(slide):
    found = last(slide)
    assert found["em_limit"] == rounds_to("1.65")
    assert found["em_limit"] == approx(found["marginal_map"], abs=1e-3)
    assert found["joint_map"] == rounds_to("2.00")


@LECTURE.check("Both fits are wrong", "scores higher, so yes. On the right, no")
def _wrong_poses(slide):
    failed, misled = (readouts(scene) for scene in slide.scenes)
    rescued = readouts(slide.scenes[0], starts=64)
    assert rescued["corner_error"] < 0.04 < min(failed["corner_error"], misled["corner_error"])
    assert failed["log_likelihood_from_truth"] > failed["log_likelihood"]
    assert misled["log_likelihood_from_truth"] < misled["log_likelihood"]


@LECTURE.check(r"l_i + J \sum_{j \sim i} \left(m_j - \frac{1}{2}\right)")
def _mean_field_update(_):
    """The update gives the mean that brings q nearest to the posterior of a short chain."""
    ratios, coupling, left, right = np.array([-1, 0.4, 0.8]), 2, 0.3, 0.9
    labels = np.array(list(itertools.product((0, 1), repeat=3)))
    posterior = special.softmax(labels @ ratios - coupling / 2 * abs(np.diff(labels)).sum(axis=1))

    def nearness(middle):
        q = stats.bernoulli.pmf(labels, [left, middle, right]).prod(axis=1)
        return -stats.entropy(q, posterior)

    update = special.expit(ratios[1] + coupling * ((left - 0.5) + (right - 0.5)))
    assert peak(nearness, 0, 1)[0] == approx(update, abs=1e-4)


@LECTURE.check("With no coupling, mean field is exact", "pixel 5, which looks clear")
def _coupling(slide):
    before, itself, after = slide.scenes[0].params.log_ratios[3:6]
    assert itself < 0 < min(before, after)
    assert first(slide)["gap"] == approx(0, abs=1e-9)
    assert last(slide)["bound"] < last(slide)["log_evidence"]


@LECTURE.check("Mean field commits to one explanation")
def _two_optima(slide):
    low, high = (readouts(scene) for scene in slide.finished.scenes)
    assert low["bound_at_step"] != approx(high["bound_at_step"], abs=0.01)
    assert min(low["largest_error"], high["largest_error"]) > 0.4


@pytest.mark.parametrize("passages", LECTURE.checks, ids=lambda key: LECTURE.checks[key].__name__)
def test_what_a_slide_says_is_true(passages):
    LECTURE.checks[passages](LECTURE.slide_with(passages))


def test_every_number_is_checked():
    assert LECTURE.unchecked_numbers() == []


def test_each_part_takes_about_fifty_minutes():
    for _, part in itertools.groupby(LECTURE.slides, key=lambda slide: slide.section):
        assert 45 <= sum(int(re.search(r"(\d+) min", slide.notes)[1]) for slide in part) <= 52


def test_no_dot_is_left_on_the_marginal_that_the_class_is_to_predict():
    (scene,) = LECTURE.slide_with(["Fig. 3.6:"]).scenes
    marks = finish(evaluate(scene)).figure.plot("curves").marks
    assert [mark.key for mark in marks if isinstance(mark, Points)] == ["profile-best"]
