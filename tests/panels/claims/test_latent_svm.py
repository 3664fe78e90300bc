import inspect
import math
from itertools import permutations

import numpy as np
from pytest import approx
from scipy.special import logsumexp

from hvgui.base.progress import finish
from hvgui.figure.text.markup import to_plain
from hvgui.inference.learning import latent
from hvgui.inference.learning.structured import concave_convex
from hvgui.panels.latent_svm import PANEL
from hvgui.panels.latent_svm.solve import COOLING
from hvgui.panels.latent_svm.toy import ACROSS, GLYPH, TEST_IMAGES, images_of
from tests.cases import outcome_of
from tests.panels.claims import marks_of, mixes, numbers, run

PLACES = ACROSS**2
LOSSES = ("loss", "ramp", "hinge", "risk", "likelihood")


def scores_of(w, images):
    """Slide each template over each image: (images, classes, places)."""
    templates = w.reshape(2, 3, 3)
    return np.stack(
        [
            np.einsum("irc,yrc->iy", images.pixels[:, top : top + 3, left : left + 3], templates)
            for top, left in np.ndindex(6, 6)
        ],
        axis=-1,
    )


def smax(values, temperature, axis):
    if temperature == 0:
        return values.max(axis=axis)
    return temperature * logsumexp(values / temperature, axis=axis)


def accuracy_of(step, setup):
    test = images_of(setup.source, TEST_IMAGES, for_testing=True)
    class_scores = smax(scores_of(step.w, test), step.temperature, axis=2)
    return 100 * np.mean(class_scores.argmax(axis=1) == test.labels)


def parts_of_objective(step, setup):
    """Return the prior's part of J, each class's part, and the upper bound for the step's q."""
    labels = setup.images.labels
    scores = scores_of(step.w, setup.images)
    own = scores[range(len(labels)), labels]
    is_wrong = np.arange(2) != labels[:, None]
    augmented = smax(
        scores + (1 - step.temperature) * is_wrong[..., None], step.temperature, (1, 2)
    )
    losses = setup.c * (augmented - smax(own, step.temperature, axis=1))
    q = step.beliefs.T
    tangent = (q * (own - step.temperature * np.log(q + 1e-300))).sum(axis=1)
    prior = step.w @ step.w / 2
    bound = prior + setup.c * (augmented - tangent).sum()
    return prior, losses[labels == 0].sum(), losses[labels == 1].sum(), bound


def equation_of(params):
    return " ; ".join(
        to_plain(f"${latex}$") for latex in outcome_of(PANEL, params).figure.equations
    )


def test_the_accuracy_and_the_objective_at_the_end_of_a_run():
    seen = set()
    varied = ("temperature", "start", "noise", "c")
    for params, headline, _ in mixes("latent-svm", 12, varied, images=6):
        result = finish(PANEL.solve(params))
        (right,) = numbers("gets #% of new images right", headline)
        assert right == approx(accuracy_of(result.now, result.setup), abs=0.11)
        assert numbers("on the pixels, #%", headline) != [right]
        *parts, _ = parts_of_objective(result.now, result.setup)
        said = numbers(r"= # \+ # \+ # = #", equation_of(params))
        assert said == approx([*parts, sum(parts)], abs=0.0051)
        if stopped := numbers("Stopping at J = #", headline):
            assert stopped == said[-1:]
        assert ("latent SVM" in headline) == (params.temperature == 0)
        seen.add(bool(stopped))
    assert seen == {True, False}


def test_learners_that_tie_are_not_contrasted():
    blank = {"first_glyph": (0,) * 9, "second_glyph": (0,) * 9, "noise": 0, "images": 6}
    ((_, headline, _),) = mixes("latent-svm", 1, (), **blank)
    assert "50.0% of new images right; so does" in headline
    ((_, headline, _),) = mixes("latent-svm", 1, (), view="compare", **blank)
    assert headline.count("%") == 1


def test_each_step_says_what_became_of_the_bound():
    seen = set()
    fixed = {"images": 6, "start": "random", "cooling": True}
    steps = finish(PANEL.solve(PANEL.params(**fixed))).run
    for index in (1, 2, 3, *range(len(steps) - 24, len(steps) - 1)):
        ((params, headline, _),) = mixes("latent-svm", 1, (), step=index, **fixed)
        setup = finish(PANEL.solve(params)).setup
        *parts, bound = parts_of_objective(steps[index], setup)
        before = parts_of_objective(steps[index - 1], setup)[-1]
        assert numbers(r" #\.$", headline) == approx([bound], abs=0.0051)
        assert bound >= sum(parts) - 1e-9
        (verb,) = (verb for verb in ("falls", "stays", "starts") if verb in headline)
        if verb == "falls":
            assert round(bound, 2) < round(before, 2)
        elif verb == "stays":
            assert round(bound, 2) == round(before, 2)
        else:
            assert index == 1 or steps[index].temperature != steps[index - 1].temperature
        seen.add(verb)
    assert len(seen) == 3


def test_the_comparison_gives_each_learners_own_accuracy():
    varied = ("start", "noise", "c")
    for params, headline, _ in mixes("latent-svm", 3, varied, view="compare", images=6):
        result = finish(PANEL.solve(params))
        for name, steps in result.runs.items():
            said = numbers(f"{name}[^;]*? #%", headline)
            assert said == approx([accuracy_of(steps[-1], result.setup)], abs=0.11)


def losses_by_enumeration(own, rival):
    """Return the five losses from their definitions. The places are on the first axis."""
    scores = np.stack([own, rival])
    delta = np.array([0, 1])[:, None, None]
    log_p = logsumexp(scores, axis=1) - logsumexp(scores, axis=(0, 1))
    top_augmented = (scores + delta).max(axis=(0, 1))
    return {
        "loss": scores.max(axis=1).argmax(axis=0),
        "ramp": top_augmented - scores.max(axis=(0, 1)),
        "hinge": top_augmented - own.max(axis=0),
        "risk": logsumexp(log_p + delta[:, 0], axis=0),
        "likelihood": -log_p[0],
    }


def many_scores():
    """Return scores from flat to one sharp peak, with leads from hopeless to certain."""
    random = np.random.default_rng(3)
    count = 10_000
    spreads = 10 ** random.uniform(-4, 3, (2, 1, count))
    scores = spreads * random.standard_normal((2, PLACES, count))
    own, rival = scores - scores.max(axis=1, keepdims=True)
    return own + random.standard_normal(count) * random.choice([1, 20], count), rival


def test_the_only_losses_that_always_bound_another_are_in_the_chain():
    losses = losses_by_enumeration(*many_scores())
    always = {
        (low, high)
        for low, high in permutations(LOSSES, 2)
        if (losses[low] <= losses[high] + 1e-9).all()
    }
    assert always == {("loss", "ramp"), ("ramp", "hinge"), ("loss", "hinge")}
    found = latent.costs(*many_scores())
    for name in LOSSES:
        assert np.allclose(getattr(found, name), losses[name], atol=1e-9)


def widest_gap():
    losses = losses_by_enumeration(*many_scores())
    return np.abs(losses["hinge"] - losses["likelihood"]).max()


def test_the_other_bounds_need_their_constants():
    assert 1 + math.log(PLACES) - 1e-3 < widest_gap() <= 1 + math.log(PLACES) + 1e-9
    losses = losses_by_enumeration(*many_scores())
    for name in ("risk", "ramp"):
        assert -1e-9 <= losses[name].min() <= losses[name].max() <= 1 + 1e-9
    is_clear = losses["likelihood"] > 1e-6  # of rounding
    factor = (losses["risk"][is_clear] / losses["likelihood"][is_clear]).max()
    assert factor == approx(math.e - 1, abs=1e-4)
    assert min(losses["hinge"].max(), losses["likelihood"].max()) > 50


def test_the_bounds_view_shows_one_images_own_losses():
    fixed = {"view": "bounds", "start": "random", "images": 6, "step": 2}
    for params, _, _ in mixes("latent-svm", 8, ("image", "noise", "c"), **fixed):
        result = finish(PANEL.solve(params))
        scores = scores_of(result.now.w, result.setup.images)[params.image - 1, ..., None]
        label = result.setup.images.labels[params.image - 1]
        losses = losses_by_enumeration(scores[label], scores[1 - label])
        expected = [losses["loss"], losses["ramp"], losses["hinge"]]
        expected.append(abs(losses["hinge"] - losses["likelihood"]))
        said = numbers("Δ = # ≤ ramp = # ≤ hinge = # .* = # ≤ 1", equation_of(params))
        assert said == approx(np.ravel(expected), abs=0.0051)


def numbers_given(params):
    return list(COOLING)


def phrases_in_notes():
    losses = losses_by_enumeration(*many_scores())
    rounds = inspect.signature(concave_convex).parameters["most"].default
    without_margin = latent.Templates(
        np.random.default_rng(0).random((4, 6, 2)), np.arange(6) % 2, 1, 0, 0
    )
    best = without_margin.refit(without_margin.impute(np.ones(4)), np.ones(4))
    marks = marks_of("latent-svm", "costs", "bounds")
    assert marks["risk-now"].y < marks["ramp-now"].y == approx(marks["loss-now"].y, abs=1e-14)
    stuck = run("latent-svm", "local-optimum")["objective"]
    cooled = run("latent-svm", "local-optimum", cooling=True)["objective"]
    return [
        f"stopped at {stuck:.2f}",
        f"cooling reaches {cooled:.2f}",
        f"a {GLYPH} × {GLYPH} template",
        f"the {losses['loss'].min()}-{losses['loss'].max()} loss",
        f"our {PLACES} places it is {widest_gap():.2f}",
        f"the largest loss, {max(losses['risk'].max(), losses['ramp'].max()):.0f}.",
        f"within {math.log(2 * PLACES):.2f} of the ramp",
        f"weights are all {np.abs(best).max():.3g}.",
        f"at most {rounds} rounds",
    ]
