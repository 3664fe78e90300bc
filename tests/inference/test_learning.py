from itertools import pairwise, product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from hvgui.base.progress import finish
from hvgui.inference.learning import convex, kernels, latent, structured
from hvgui.inference.learning.classes import Classes, classification
from hvgui.inference.numerics import tempered_maximum

D = np.array(
    [(1, 2), (2, 1), (2, 3), (3, 2.5), (-0.5, 0), (-1, -1), (0, -1.5), (-2, 0), (-2, -2), (1, 0.5)]
)
X, TWO, THREE = kernels.with_bias(D), np.repeat([1, 0], 5), np.array([0, 1, 0, 0, 2, 2, 1, 2, 2, 1])
STRIPS = np.array(
    [
        (0, 1, -1, 0),
        (1, -1, 0, 0.5),
        (0.5, 0, 1, -1),
        (0, 1, 1, 0),
        (1, 1, 0, -0.5),
        (-0.5, 0, 1, 1),
    ]
)
W0 = np.array([0.5, 0.5, 0.5, -0.5])


def problem_of(x, y, **options):
    return classification(Classes(x, y, y.max() + 1), **options)


def fit(x=X, y=TWO, **options):
    return finish(convex.minimise(problem_of(x, y, **options)))


def scikit_objective(x, y, temperature, c=1.0):
    """The objective, written out afresh, at scikit-learn's weights."""
    options = {"C": c, "fit_intercept": False, "tol": 1e-9, "max_iter": 10**7}
    many = {"multi_class": "crammer_singer"} if y.max() > 1 else {"loss": "hinge"}
    w = (
        (
            LogisticRegression(**options)
            if temperature
            else LinearSVC(**options, **many, random_state=0)
        )
        .fit(x, y)
        .coef_
    )
    scores = x @ (w if y.max() > 1 else np.vstack([0 * w, w])).T
    excess = scores - scores[range(len(y)), y, None]
    wrong = np.arange(y.max() + 1) != y[:, None]
    costs = np.log(np.exp(excess).sum(axis=1)) if temperature else (excess + wrong).max(axis=1)
    return (w**2).sum() / 2 + c * costs.sum()


@pytest.mark.parametrize(
    ("options", "objective"),
    [
        ({"temperature": 1}, 3.64568927),
        ({"temperature": 0.5}, 2.91717585),
        ({"temperature": 1, "margin": 1}, 6.36909936),
        ({"temperature": 0.1, "margin": 0}, 0.29227862),
        ({}, 3.0390625),
        ({"temperature": 1, "sparse": True}, 4.51356134),
        ({"sparse": True}, 3.9375),
        ({"x": kernels.pivoted_cholesky(kernels.Radial(1), D).features, "c": 10}, 7.38020865),
        ({"y": THREE, "temperature": 1}, 4.64790849),
        ({"y": THREE}, 2.04296296),
    ],
)
def test_reference_objectives(options, objective):
    found = fit(**options)
    assert (found.objective, found.gap) == approx((objective, 0), abs=1e-8)


def test_reference_weights():
    smax = [tempered_maximum(np.array([1.0, 2, 3]), temperature)[0] for temperature in (1, 0.5)]
    assert smax == approx([3.40760596, 3.07146581])
    assert fit(temperature=1).w == approx([0.4596137, 0.8579569, -0.2701104], abs=1e-6)
    assert fit().w == approx([0.375, 0.5, -0.25])
    assert fit().q[1 - TWO, range(10)] == approx(
        [0, 0.5078125, 0, 0, 1, 0, 0.328125, 0.4296875, 0, 1]
    )
    norms = [np.linalg.norm(fit(temperature=each, margin=0).w) for each in (1, 0.1, 0.01, 0)]
    assert norms == approx([1.01, 0.18, 0.023, 0], rel=0.02, abs=0)
    kept = [np.count_nonzero(fit(temperature=1, sparse=True, c=c).w) for c in (0.1, 0.3, 1, 3)]
    assert kept == [0, 1, 2, 3]


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("count", [2, 4])
def test_both_ends_agree_with_scikit_learn(count, temperature):
    random = np.random.default_rng(count)
    y = np.arange(120) % count
    x = kernels.with_bias(random.standard_normal((120, 3)) + random.standard_normal((count, 3))[y])
    assert fit(x, y, temperature=temperature, c=2).objective == approx(
        scikit_objective(x, y, temperature, 2), rel=1e-6
    )


def test_the_cold_l1_fit_with_any_losses_agrees_with_a_linear_programme():
    losses = np.array([[0, 3, 0.5], [1, 0, 2], [0.2, 1, 0]])
    rows = [
        (np.kron(np.eye(3)[k] - np.eye(3)[y], x), np.eye(10)[at], losses[y, k])
        for (at, (x, y)), k in product(enumerate(zip(X, THREE, strict=True)), range(3))
    ]
    found = linprog(
        np.r_[np.ones(18), np.full(10, 2)],
        [np.r_[psi, -psi, -slack] for psi, slack, _ in rows],
        [-loss for *_, loss in rows],
    )
    assert fit(y=THREE, c=2, losses=losses, sparse=True).objective == approx(found.fun)


def test_the_gap_closes_on_random_problems_and_no_q_passes_the_minimum():
    random = np.random.default_rng(0)
    for _ in range(80):
        count, kernel = (
            random.integers(2, 5),
            (None, kernels.Polynomial(3), kernels.Radial(1))[random.integers(3)],
        )
        y = np.arange(random.choice([5, 40])) % count
        points = (
            random.standard_normal((len(y), 2))
            + random.choice([0, 2, 8]) * random.standard_normal((count, 2))[y]
        )
        problem = problem_of(
            kernels.pivoted_cholesky(kernel, points).features
            if kernel
            else kernels.with_bias(points),
            y,
            c=10 ** random.uniform(-3, 3),
            temperature=random.choice([0, 1e-6, 0.02, 0.5]),
            margin=random.choice([0, 0.5, 1]),
            sparse=not kernel and random.random() < 0.5,
        )
        found = finish(convex.minimise(problem))
        assert found.gap <= 1e-7 * max(found.objective, 1e-3 * problem.c)
        assert problem.dual(random.dirichlet(np.ones(count), len(y)).T) <= found.objective + 1e-9


def test_points_that_coincide_or_a_class_with_no_points():
    assert fit(np.ones((4, 2)), np.arange(4) % 2).objective == approx(4)
    assert finish(convex.minimise(classification(Classes(X, TWO, 3)))).gap < 1e-9


@pytest.mark.parametrize("kernel", [kernels.Polynomial(3), kernels.Radial(0.8)])
def test_features_reproduce_their_kernel_at_old_and_new_points(kernel):
    x, new = np.random.default_rng(0).standard_normal((2, 150, 2))
    found = kernels.pivoted_cholesky(kernel, np.vstack([x, x[:5]]))
    assert found.extend(found.features[:150], new) == approx(kernel(x, new), abs=1e-3)
    assert found.features[:150] @ found.features[:150].T == approx(kernel(x, x), abs=1e-6)


def strips(temperature, margin):
    return latent.Templates(
        latent.patches_of(STRIPS[:, None], (1, 2)), np.repeat([1, 0], 3), 1, temperature, margin
    )


@pytest.mark.parametrize(
    ("temperature", "margin", "start", "first", "last"),
    [
        (1, 0, W0, 3.63452521, 3.44808902),
        (0.5, 0.5, W0, 2.68539465, 2.32554591),
        (0.5, 0.5, [0.1, 0.6, -0.2, 0.6], None, 3.20216688),
        (0, 1, W0, 2.75, 1.25),
        (0, 0, W0, 0.5, 0),
    ],
)
def test_reference_latent_objectives_and_that_the_bound_never_rises(
    temperature, margin, start, first, last
):
    run = list(structured.concave_convex(strips(temperature, margin), np.array(start), 0, 500))
    assert first is None or run[0].bound == approx(first)
    assert run[-1].bound == approx(last, abs=2e-6)
    assert all(after.bound <= before.bound + 1e-12 for before, after in pairwise(run))
    assert (temperature, margin) != (0, 1) or run[-1].w == approx([1, 0.5, 0.5, -1], abs=1e-3)


def test_the_costs_keep_their_bounds_and_match_the_objective():
    own, rival = np.random.default_rng(0).normal(0, 3, (2, 36, 500))
    found, slack = latent.costs(own, rival), 1e-12
    assert (found.hinge - np.log(36) <= found.soft_hinge).all()
    assert (found.soft_hinge <= found.hinge + np.log(72)).all()
    assert (np.abs(found.risk - found.ramp) <= np.log(72)).all()
    assert (np.diff([found.loss, found.ramp, found.hinge], axis=0) >= -slack).all()
    assert max(found.risk.max(), found.ramp.max()) <= 1 + slack
    scores, labels = latent.scores(W0, strips(1, 0).patches), strips(1, 0).labels
    each = latent.costs(scores[:, labels, range(6)], scores[:, 1 - labels, range(6)])
    assert (0.5 + each.likelihood.sum(), 0.5 + each.hinge.sum()) == approx((3.63452521, 2.75))


class Searched:
    """Three classes, as a model that can only be asked for its best output."""

    def guess(self, w, example, margin=0.0):
        x, y = example
        best = (w.reshape(3, -1) @ x + margin * (np.arange(3) != y)).argmax()
        return structured.Guess(np.kron(np.eye(3)[best] - np.eye(3)[y], x), float(best != y))


def test_frank_wolfe_reaches_the_exact_svm():
    order = structured.shuffled_order(10, 400)
    *_, last = run = list(
        structured.frank_wolfe(Searched(), list(zip(X, THREE, strict=True)), order, np.zeros(9), 1)
    )
    assert problem_of(X, THREE).objective(last.average) == approx(2.04296296, rel=0.01)
    assert min(update.gap for update in run) > -1e-9


def test_the_perceptron_stops_erring_on_separable_points_and_averages_after_its_burn_in():
    examples = [(X[at], THREE[at]) for at in structured.shuffled_order(10, 30)]
    run = list(structured.perceptron(Searched(), examples, np.zeros(9), 0.5, burn_in=4))
    assert sum(update.loss for update in run[-10:]) == 0
    assert all(after.loss or (after.w == before.w).all() for before, after in pairwise(run))
    assert run[-1].average == approx(np.mean([update.w for update in run[4:]], axis=0))
    assert list(structured.perceptron(Searched(), [], np.zeros(9))) == []


@pytest.mark.parametrize("temperature", [0.01, 0.2, 1])
def test_newtons_method_agrees_with_the_interior_point_method(temperature):
    problem = problem_of(X, THREE, temperature=temperature)
    found = finish(convex._newton(problem, np.zeros(9), 1e-11))
    expected = finish(convex._interior_point(problem, 1e-11))
    assert found.w == approx(expected.w, abs=1e-5)
    assert found.gap == approx(found.objective - problem.dual(found.q), abs=1e-12)


def test_a_smooth_fit_whose_pulls_cancel_has_no_weights():
    assert not fit(np.ones((4, 2)), np.arange(4) % 2, temperature=1).w.any()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("largest", [0, 1, 1e12])
def test_placed_outputs_agree_with_the_same_outputs_written_out(classes, largest):
    random = np.random.default_rng(0)
    patches = random.standard_normal((5, 7, 4))
    labels = np.arange(7) % classes
    hidden = random.dirichlet(np.ones(5), 7).T
    features = np.einsum("yb,hip->yhibp", np.eye(classes), patches).reshape(classes, 5, 7, -1)
    filled = np.einsum("hi,ihd->id", hidden, features[labels, :, range(7)])
    listed = convex.ListedOutputs((features - filled).reshape(-1, *filled.shape))
    placed = latent.Templates(patches, labels, 1, 0, 1, classes)._convex(hidden).outputs
    w = random.standard_normal(4 * classes)
    q = random.random((5 * classes, 7))
    q[:5] *= largest > 0  # a class with no mass
    q[0] = largest  # or an output with nearly all of it
    assert placed.scores(w) == approx(listed.scores(w))
    assert placed.total(q) == approx(listed.total(q))
    assert placed.scatter(q) == approx(listed.scatter(q), abs=1e-6)
    assert np.linalg.eigvalsh(placed.scatter(q)).min() > -1e-9


def test_stopping_when_the_filling_repeats_changes_no_step():
    runs = [
        [half.bound for half in structured.concave_convex(strips(0, 1), W0, exact_refits=exact)]
        for exact in (False, True)
    ]
    assert runs[0] == runs[1]
