import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from hvgui.base.progress import finish
from hvgui.figure.text.markup import to_plain
from hvgui.panels.max_margin import PANEL, held_out
from hvgui.panels.max_margin.examples import random_points
from hvgui.panels.max_margin.task import task_of
from tests.cases import outcome_of
from tests.panels.claims import mixes, numbers, run


def with_bias(x):
    return np.column_stack([x, np.ones(len(x))])


def signed_features(x, labels):
    """Return y φ(x) for two classes, so that the margins are this times w."""
    return (2 * labels - 1)[:, None] * with_bias(x)


def points_of(params):
    task = task_of(params)
    return signed_features(task.x, task.y), task.y


def losses_at(u, temperature, margin):
    if temperature == 0:
        return np.maximum(margin - u, 0)
    return temperature * np.logaddexp(0, (margin - u) / temperature)


def fit(features, c, temperature, margin):
    """Return w and α / C by a general optimiser: on the dual when cold, and else on the primal."""
    if temperature == 0:
        gram = features @ features.T
        alpha = minimize(
            lambda a: (a @ gram @ a / 2 - (margin * a).sum(), gram @ a - margin),
            np.zeros(len(features)),
            jac=True,
            bounds=[(0, c)] * len(features),
            method="SLSQP",
            options={"ftol": 1e-14, "maxiter": 1000},
        ).x
        return alpha @ features, alpha / c

    def pulls(w):
        return expit((margin - features @ w) / temperature)

    w = minimize(
        lambda w: w @ w / 2 + c * losses_at(features @ w, temperature, margin).sum(),
        np.zeros(3),
        jac=lambda w: w - c * pulls(w) @ features,
        method="L-BFGS-B",
        options={"ftol": 1e-15, "gtol": 1e-11},
    ).x
    return w, pulls(w)


def equation_of(params):
    equations = outcome_of(PANEL, params).figure.equations
    return " ; ".join(to_plain(f"${latex}$") for latex in equations)


def two_class_mixes(varied, **fixed):
    for seed, example in enumerate(("fish", "blobs", "stray", "rings")):
        for c in (0.03, 1, 10):
            yield from mixes(
                "max-margin", 4, varied, example=example, count=17, seed=seed, c=c, **fixed
            )


def test_the_support_vectors_are_counted_and_the_rest_could_be_deleted():
    seen = set()
    for params, headline, _ in two_class_mixes(("margin",), temperature=0, tied=False):
        features, _ = points_of(params)
        w, pulls = fit(features, params.c, 0, params.margin)
        is_support = pulls > 1e-6
        assert ("The SVM" in headline) == (params.margin == 1)
        if "could be deleted" in headline:
            assert numbers("# of the # ", headline) == [is_support.sum(), 17]
            without, _ = fit(features[is_support], params.c, 0, params.margin)
            assert without == approx(w, abs=1e-4)
        else:
            assert "all 17" in headline
            assert is_support.all()
        seen.add("could be deleted" in headline)
    assert len(seen) == 2


def test_when_warm_every_point_pulls_and_the_objective_is_the_sum_of_its_terms():
    seen = set()
    for params, headline, _ in two_class_mixes(("temperature",)):
        features, labels = points_of(params)
        margin = 1 - params.temperature
        w, pulls = fit(features, params.c, params.temperature, margin)
        assert "all 17" in headline
        assert ("Logistic regression" in headline) == (params.temperature == 1)
        (faint,) = numbers("but # of them", headline) or [0]
        assert faint == (pulls < 0.01).sum()
        losses = params.c * losses_at(features @ w, params.temperature, margin)
        terms = [w @ w / 2, losses[labels == 0].sum(), losses[labels == 1].sum()]
        said = numbers(r"= # \+ # \+ # = #", equation_of(params))
        assert said == approx([*terms, sum(terms)], abs=0.0051)
        seen.add(faint > 0)
    assert len(seen) == 2


def test_with_no_margin_cooling_shrinks_the_weights_to_nothing():
    fixed = {"tied": False, "margin": 0, "temperature": 0.5}
    for params, headline, _ in mixes(
        "max-margin", 8, ("temperature", "example"), count=17, **fixed
    ):
        if params.example == "ten-in-three":
            continue
        features, _ = points_of(params)
        temperatures = params.temperature * np.array([1, 0.5, 0.1, 0.001])
        norms = [np.linalg.norm(fit(features, 1, each, 0)[0]) for each in temperatures]
        assert numbers(r"\| = #", headline) == approx(norms[:1], rel=0.006)
        assert (np.diff(norms) < 0).all()
        assert norms[-1] < 0.02
        cold = outcome_of(PANEL, replace(params, temperature=0))
        assert "$w$ = 0 is best" in cold.figure.headline


def test_the_l1_prior_keeps_the_weights_that_it_says():
    seen = set()
    fixed = {"prior": "l1", "example": "fish", "count": 17}
    for params, headline, _ in mixes("max-margin", 30, ("c",), **fixed):
        if params.c > 100:
            continue
        features, _ = points_of(params)
        split = np.hstack([features, -features])  # w is a positive part less a negative one
        parts = minimize(
            lambda v, c=params.c, x=split: v.sum() + c * np.logaddexp(0, -x @ v).sum(),
            np.zeros(6),
            jac=lambda v, c=params.c, x=split: 1 - c * expit(-x @ v) @ x,
            bounds=[(0, None)] * 6,
            options={"ftol": 1e-15, "gtol": 1e-11},
        ).x
        (kept,) = [0] if "w = 0 is best" in headline else numbers("keeps (?:all )?#", headline)
        assert kept == (np.abs(parts[:3] - parts[3:]) > 1e-6).sum()
        seen.add(kept)
    assert len(seen) >= 3


def test_the_log_sum_exp_is_between_its_bounds():
    varied = ("temperature", "classes", "probe_x", "probe_y")
    fixed = {"view": "bounds", "example": "blobs", "count": 30, "classes": 3}
    seen = set()
    for params, headline, readouts in mixes("max-margin", 30, varied, **fixed):
        probe = [8 * params.probe_x - 4, 8 * params.probe_y - 4, 1]
        scores = np.array(readouts["weights"]) @ probe
        if params.classes == 2:
            scores = np.array([-scores, scores]) / 2
        total = params.temperature * logsumexp(scores / params.temperature)
        ceiling = scores.max() + params.temperature * math.log(params.classes)
        said = numbers("= #.*≤.*= #.*≤.*= #", equation_of(params))
        assert said == approx([scores.max(), total, ceiling], abs=0.0051)
        assert said == sorted(said)
        (excess,) = numbers("top score by (?:under )?#", headline)
        if "under" in headline:
            assert total - scores.max() < excess
        else:
            assert total - scores.max() == approx(excess, abs=0.0051)
        seen.add("under" in headline)
    assert len(seen) == 2
    ((_, headline, _),) = mixes("max-margin", 1, (), temperature=0, **fixed)
    assert "the bounds meet" in headline


def test_the_errors_under_unequal_losses_are_counted_in_every_class():
    for params, headline, _ in two_class_mixes(("temperature",), view="loss", losses=(1, 4)):
        features, labels = points_of(params)
        required = (1 - params.temperature) * np.array([1, 4])[labels]
        w, _ = fit(features, params.c, params.temperature, required)
        wrong = np.bincount(labels[features @ w <= 0], minlength=2)
        assert numbers(": # in class .*, # in class", headline) == list(wrong)
        assert ("plays no part" in headline) == (params.temperature == 1)
    ((params, headline, readouts),) = mixes(
        "max-margin", 1, (), view="loss", example="blobs", classes=6
    )
    task = task_of(params)
    guesses = (with_bias(task.x) @ np.transpose(readouts["weights"])).argmax(axis=1)
    assert numbers("# in all", headline) == [(guesses != task.y).sum()]


def errors_by_refitting(params, c):
    """Return the percentage of errors, (samples, learners)."""
    errors = np.zeros((held_out.SAMPLES, 2))
    for index, learner in np.ndindex(errors.shape):
        train = random_points(params.example, params.count, 2, seed=(params.seed, index, 1))
        test = random_points(params.example, held_out.TEST_POINTS, 2, seed=(params.seed, index, 2))
        w, _ = fit(signed_features(*train), c, temperature=1 - learner, margin=learner)
        errors[index, learner] = 100 * np.mean(signed_features(*test) @ w <= 0)
    return errors


@pytest.mark.parametrize("preset", ["few-points", "wrong-model"])
def test_a_learner_wins_only_by_a_sure_lead_of_half_a_point_and_no_c_is_called_best(preset):
    seen = set()
    for c in (0.001, 0.01, 0.1, 10):
        params = replace(PANEL.preset(preset), c=c)
        figure = outcome_of(PANEL, params).figure
        headline = to_plain(figure.headline)
        errors = errors_by_refitting(params, c)
        said = numbers("errs #% and SVM errs #%", headline)
        assert said is None or said[0] != said[1]
        said = said or 2 * numbers("both learners err #%", headline)
        assert said == approx(errors.mean(axis=0), abs=0.06)
        leads = errors[:, 1] - errors[:, 0]
        is_clear = abs(leads.mean()) > 2 * leads.std(ddof=1) / math.sqrt(len(leads))
        if is_clear and abs(leads.mean()) >= 0.5:
            assert ("logistic wins" if leads.mean() > 0 else "the SVM wins") in headline
        else:
            assert "wins" not in headline
        assert numbers("get down to #%", headline)[0] <= said[0]
        labels = [mark.label for mark in figure.plot("held-out").marks]
        assert "best" not in " ".join([headline, *labels])
        seen.add("wins" in headline)
    assert len(seen) == 2


def phrases_in_notes():
    def kept(c):
        return np.count_nonzero(run("max-margin", "sparse", c=c)["weights"])

    cold = run("max-margin", "svm")["support_vectors"]
    warm = run("max-margin", "svm", temperature=0.1)["support_vectors"]
    assert not np.any(run("max-margin", "no-loss", temperature=0)["weights"])
    logistic, svm = 100 * finish(PANEL.solve(PANEL.preset("few-points"))).held_out.mean(axis=0)
    return [
        f"Cold, {cold} points pull; warm, all {warm} do",
        "*An L1 prior drops weights*",
        f"There are {kept(1)}, and then all {kept(3)}.",
        f"at most {np.abs(logistic - svm).max():.1f} percentage points",
        f"from {svm.min():.1f}% to {svm.max():.1f}%",
    ]
