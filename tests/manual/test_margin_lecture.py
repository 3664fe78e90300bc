"""The lecture "From Probability to the Margin": its numbers, its derivations and its claims."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logsumexp, softmax
from scipy.stats import entropy

from hvgui.base.progress import finish
from hvgui.panels.parsing.leaf import chosen_joint, score_maps
from hvgui.scene import evaluate
from tests.manual.lecture_checks import ShippedLecture, readouts
from tests.panels.claims.test_latent_svm import (
    losses_by_enumeration,
    many_scores,
    parts_of_objective,
    smax,
)

LECTURE = ShippedLecture("probability-to-margin")


def scenes_of(slide, side=0):
    """Return one of a slide's scenes, as it starts and then after each step."""
    return [slide.after(step).scenes[side] for step in range(len(slide.steps) + 1)]


def solved(scene):
    return finish(scene.panel.solve(scene.params))


def curve_of(scene, plot, key):
    """Return the heights of a curve, even if the scene hides it."""
    figure = finish(evaluate(replace(scene, hidden=frozenset()))).default_figure
    (mark,) = (mark for mark in figure.plot(plot).marks if mark.key == key)
    return np.asarray(mark.y)


def two_class_fit(scene):
    """Return the weights, the signed features y φ(x), and each point's lead u."""
    result = solved(scene)
    task = result.task
    signed = (2 * task.y - 1)[:, None] * np.column_stack([task.x, np.ones(len(task.y))])
    return result.weights, signed, signed @ result.weights


def degrees_between(first, second):
    """Return the angle between the boundaries of two scenes."""
    normals = (complex(*readouts(scene)["weights"][:2]) for scene in (first, second))
    return abs(np.angle(next(normals) / next(normals), deg=True))


def held_out_percentages(scene):
    """Return the errors of logistic regression and of the SVM, at the scene's own C."""
    at = round(math.log10(scene.params.c / 0.001))  # C is tested at each power of ten
    return 100 * solved(scene).held_out.mean(axis=0)[:, at]


def random_scores():
    return 3 * np.random.default_rng(0).standard_normal((500, 5))


# Part 1


@LECTURE.check("ignores most of the fish", "They draw nearly the same line")
def _fish(slide):
    warm, cold = slide.scenes
    assert degrees_between(warm, cold) < 5
    assert readouts(cold)["support_vectors"] < cold.params.count / 2


@LECTURE.check("The two on the wrong side do")
def _hardest_pulls(slide):
    (scene,) = slide.scenes
    *_, leads = two_class_fit(scene)
    assert set(solved(scene).pulls.argsort()[-2:]) == set(np.flatnonzero(leads < 0))


@LECTURE.check(r"\tint{approximate}{\max s} + T \ln K")
def _soft_maximum_is_bounded(_):
    scores = random_scores()
    for temperature in (0.1, 0.5, 1):
        excess = smax(scores, temperature, axis=1) - scores.max(axis=1)
        assert -1e-12 < excess.min() <= excess.max() <= temperature * math.log(scores.shape[1])


@LECTURE.check("at $T = 1$ the length is about 1", "The weights shrink to nothing")
def _cooling_alone(slide):
    warm, *_, cold = scenes_of(slide)
    assert np.linalg.norm(readouts(warm)["weights"]) == approx(1, abs=0.02)
    assert not np.any(readouts(cold)["weights"])


@LECTURE.check(r"Sketch $\ell = T \ln(1 + e^{(m - u)/T})$", "It is the **hinge loss**")
def _two_class_loss(slide):
    for scene in scenes_of(slide):
        w, _, u = two_class_fit(scene)
        t = scene.params.temperature
        losses = t * np.log1p(np.exp((1 - t - u) / t)) if t else np.maximum(0, 1 - u)
        assert readouts(scene)["objective"] == approx(w @ w / 2 + scene.params.c * losses.sum())


@LECTURE.check("The hinge loss bounds the cost of a mistake")
def _hinge_bounds_any_cost(_):
    scores = random_scores()  # the true class is the first
    costs = np.random.default_rng(1).uniform(0, 4, scores.shape)
    costs[:, 0] = 0
    paid = costs[range(len(scores)), scores.argmax(axis=1)]
    assert (paid <= (scores + costs).max(axis=1) - scores[:, 0] + 1e-12).all()


@LECTURE.check(r"\frac{C}{1 + e^{(u_i - m)/T}}")
def _weights_are_a_sum_of_points(_):
    (scene,) = LECTURE.slide_with(["Under logistic regression"]).scenes
    for temperature in (1, 0.3):
        w, signed, u = two_class_fit(scene.with_values(temperature=temperature, c=2))
        alpha = 2 * expit((1 - temperature - u) / temperature)
        assert alpha @ signed == approx(w, abs=1e-4)


@LECTURE.check("33 of the 200 remain", "The boundary itself has hardly moved")
def _support_vectors(slide):
    warm, cold = scenes_of(slide)
    *_, leads = two_class_fit(cold)
    assert ((leads < 1 + 1e-6).sum(), len(leads)) == (33, 200)
    assert degrees_between(warm, cold) < 5


@LECTURE.check("a miss costs 4 times as much", "no blue square is missed")
def _costly_miss(slide):
    equal, unequal = scenes_of(slide, side=1)
    false_alarm, miss = unequal.params.losses
    assert miss == 4 * false_alarm
    is_blue = solved(equal).task.y == 1
    assert two_class_fit(equal)[2][is_blue].min() < 0 < two_class_fit(unequal)[2][is_blue].min()


@LECTURE.check("First the bias goes", "Then the weight of $x_1$ goes")
def _sparse_weights(slide):
    kept = [np.flatnonzero(readouts(scene)["weights"]).tolist() for scene in scenes_of(slide)]
    assert kept == [[0, 1, 2], [0, 1], [1]]


@LECTURE.check("No straight line separates a ring from its core")
def _kernels(slide):
    for side in (0, 1):
        straight, bent = (readouts(scene)["training_error"] for scene in scenes_of(slide, side))
        assert bent < 0.05 < 0.3 < straight


@LECTURE.check("7.7% against 9.4%", "both err 5.5%")
def _few_points(slide):
    wide, _, narrow = scenes_of(slide)
    assert held_out_percentages(wide) == approx([7.7, 9.4], abs=0.05)
    assert held_out_percentages(narrow) == approx([5.5, 5.5], abs=0.05)


@LECTURE.check("it harms logistic regression more", "the two nearly agree again")
def _wrong_model(slide):
    wide, narrow = (np.subtract(*held_out_percentages(scene)) for scene in scenes_of(slide))
    assert wide > 3
    assert abs(narrow) < 0.2


# Part 2


@LECTURE.check("It gets 52.9%", "is nearly perfect")
def _pixels_are_not_enough(slide):
    found = readouts(*slide.finished.scenes)
    assert found["pixel_accuracy"] == approx(0.529, abs=5e-4)
    assert found["test_accuracy"] > 0.99


@LECTURE.check("A bound that touches", "times the Kullback-Leibler divergence")
def _jensen(_):
    scores = random_scores()
    q = np.random.default_rng(1).dirichlet(np.ones(scores.shape[1]), len(scores))
    temperature = 0.4
    tangent = (q * scores).sum(axis=1) + temperature * entropy(q, axis=1)
    divergence = entropy(q, softmax(scores / temperature, axis=1), axis=1)
    assert smax(scores, temperature, axis=1) - tangent == approx(temperature * divergence)


@LECTURE.check("It chooses the brightest patch", "so one refit is enough")
def _first_guesses(slide):
    result = solved(*slide.finished.scenes)
    images = result.setup.images
    _, first, _, last = result.run
    brightest = images.patches.sum(axis=2).argmax(axis=0)
    for places in (first.beliefs.argmax(axis=0), last.beliefs.argmax(axis=0), images.places):
        assert (places == brightest).all()


@LECTURE.check("Better templates gather the clouds", "Both lower the bound")
def _em(slide):
    result = solved(*slide.finished.scenes)
    steps = result.run[1:]
    bounds = [parts_of_objective(step, result.setup)[-1] for step in steps]
    assert (np.diff(bounds) < 1e-9).all()
    assert entropy(steps[-1].beliefs).mean() < entropy(steps[0].beliefs).mean() / 2


@LECTURE.check("From this good start both do well")
def _cloud_and_box(slide):
    assert all(readouts(scene)["test_accuracy"] > 0.9 for scene in slide.finished.scenes)


@LECTURE.check("$J = 18.81$, with only half of the boxes on their glyphs", "Only the T")
def _stuck(slide):
    result = solved(*slide.finished.scenes)
    images = result.setup.images
    is_placed = result.now.beliefs.argmax(axis=0) == images.places
    assert sum(parts_of_objective(result.now, result.setup)[:3]) == approx(18.81, abs=0.005)
    assert is_placed.mean() == 0.5
    assert is_placed[images.labels == 0].mean() > 0.9


@LECTURE.check("reaches $J = 2.76$", "stopped at $18.81$", "both glyphs while still warm")
def _annealing(slide):
    result = solved(*slide.finished.scenes)
    for name, objective in (("cooling", 2.76), ("CCCP", 18.81)):
        end = result.runs[name][-1]
        assert end.temperature == 0
        assert sum(parts_of_objective(end, result.setup)[:3]) == approx(objective, abs=0.005)
    assert result.placed == 1
    last_warm = [step for step in result.runs["cooling"] if step.temperature == 1][-1]
    assert (last_warm.beliefs.argmax(axis=0) == result.setup.images.places).mean() > 0.9


@LECTURE.check(r"\ln \sum_{y, h} e^{s + \Delta} - \ln \sum_{y, h} e^{s}")
def _risk_is_a_difference_of_sums(_):
    own, rival = many_scores()
    sums = [logsumexp([own, rival + cost], axis=(0, 1)) for cost in (1, 0)]
    assert np.allclose(losses_by_enumeration(own, rival)["risk"], sums[0] - sums[1])


@LECTURE.check("the 0-1 loss, the ramp, the hinge", "It is the hinge, capped at $1$")
def _chain_of_bounds(_):
    losses = losses_by_enumeration(*many_scores())
    assert (np.diff([losses[name] for name in ("loss", "ramp", "hinge")], axis=0) > -1e-9).all()
    assert np.allclose(losses["ramp"], np.minimum(losses["hinge"], 1))


@LECTURE.check("falls from 0.995 to 0.867", "no better than rigid templates")
def _frozen_parts(slide):
    moving, frozen = map(readouts, scenes_of(slide))
    assert [moving["ap50"], frozen["ap50"]] == approx([0.995, 0.867], abs=5e-4)
    assert frozen["ap50"] <= frozen["rigid_ap50"]


# Part 3


@LECTURE.check("With 9 labels on a grid of 64 by 64 sites, there are over $10^{3900}$")
def _label_maps(_):
    result = solved(*LECTURE.slide_with(["A quadtree goes from the gist"]).scenes)
    labels = len(result.learnt.words)
    assert (labels, result.labels.shape) == (9, (64, 64))
    assert 3900 < result.labels.size * math.log10(labels) < 3910


@LECTURE.check("among 4,689 states, and passes only its best 30")
def _states(slide):
    (scene,) = slide.scenes
    assert len(solved(scene).labeller.tree.states.maps) == 4689
    assert scene.params.keep == 30


@LECTURE.check("no leaf changes", "8 times as strong, and 5 leaves change")
def _forced_label(slide):
    _, as_learnt, strong = scenes_of(slide)
    assert (as_learnt.params.vertical, strong.params.vertical) == (1, 8)
    results = map(solved, (as_learnt, strong))
    assert [(each.found.parse[-1] != each.free.parse[-1]).sum() for each in results] == [0, 5]


@LECTURE.check("the mean gets 87% right, and the latest 73%", "The latest weights keep jumping")
def _averaged_perceptron(slide):
    mean, latest = (curve_of(*slide.scenes, "curve", key) for key in ("average", "latest"))
    assert [mean[-1], latest[-1]] == approx([0.87, 0.73], abs=0.005)
    assert np.diff(latest).std() > 5 * np.diff(mean).std()


@LECTURE.check("They move horizontally", "the model makes the same mistake")
def _aperture(slide):
    (scene,) = slide.finished.scenes
    assert readouts(scene)["median_flow"] == approx([scene.params.speed / 2] * 2)


@LECTURE.check("falls from 1.10 to 0.45 pixels")
def _smoothness(slide):
    errors = [readouts(scene)["endpoint_error"] for scene in scenes_of(slide)]
    assert errors == approx([1.10, 0.45], abs=0.005)


@LECTURE.check("falls from 1.77 to 0.15 pixels", "3 times the learnt smoothness")
def _pooling(slide):
    scenes = scenes_of(slide)[-2:]
    assert [scene.params.smoothness for scene in scenes] == [3, 3]
    errors = [readouts(scene)["endpoint_error"] for scene in scenes]
    assert errors == approx([1.77, 0.15], abs=0.005)


@LECTURE.check("its seven weights", "first update does nearly all", "Slowness is almost zero")
def _learnt_prior(slide):
    (scene,) = slide.scenes
    weights = readouts(scene)["weights"]
    errors = curve_of(scene, "curve", "average")
    assert len(weights) == 7
    assert weights[2] < 0.01
    assert errors[0] - errors[1] > 0.95 * (errors[0] - errors[-1])


@LECTURE.check("a hundred bodies", "the 14 variants cost, and not what their 100 combinations")
def _sharing(slide):
    switches = np.array([setting for _, setting in solved(*slide.scenes).ranked])
    assert len(switches) == 100
    assert sum(len(set(limb)) for limb in switches.T if len(set(limb)) > 1) == 14


@LECTURE.check("The best match, $p$, is clutter", "the true wrist $q$ wins")
def _wrist(slide):
    (scene,) = slide.scenes
    result = solved(scene)
    maps = score_maps(scene.params, result)
    cell = len(result.pixels) / len(maps[0])
    wrist = result.truth[chosen_joint(scene.params)][::-1] / cell  # as a row and a column
    alone, in_context = (np.unravel_index(each.argmax(), each.shape) for each in maps)
    assert math.dist(in_context, wrist) < 2 < 5 < math.dist(alone, wrist)


@LECTURE.check("its minimum lies between the two curves")
def _duality_gap(slide):
    primal, dual = (curve_of(*slide.scenes, "gap", key) for key in ("primal", "dual"))
    assert np.nanmax(dual) < primal.min()


@pytest.mark.parametrize("passages", LECTURE.checks, ids=lambda passages: passages[0])
def test_what_the_lecture_says_is_true(passages):
    LECTURE.checks[passages](LECTURE.slide_with(passages))


def test_no_number_goes_unchecked():
    assert LECTURE.unchecked_numbers() == []


def test_each_part_fills_a_class():
    minutes = dict.fromkeys((slide.section for slide in LECTURE.slides), 0)
    for slide in LECTURE.slides:
        minutes[slide.section] += int(re.search(r"(\d+) min\b", slide.notes)[1])
    assert len(minutes) == 3
    assert all(45 <= total <= 52 for total in minutes.values())
