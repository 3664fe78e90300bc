from itertools import pairwise, product

import numpy as np
import pytest
from pytest import approx

from hvgui.inference.parts import svm, tree
from hvgui.inference.parts.boxes import Ranking, Truth, intersection_over_union, non_max_suppression
from hvgui.inference.parts.learning import Example, Learner
from hvgui.inference.parts.pyramid import Pyramid
from hvgui.inference.parts.retouching import retouched_matches, retouched_pyramid
from hvgui.panels.parts.scenes import walkers


@pytest.mark.parametrize("seed", range(3))
def test_dynamic_programming_equals_enumeration(seed):
    """One window: a root, two parts, and two subparts of each. They move only sideways."""
    random = np.random.default_rng(seed)
    found = [random.normal(size=(1, count, side, side)) for count, side in ((1, 1), (2, 3), (4, 5))]
    gains = random.normal(size=(1, 6, 2, 3))
    gains[:, :, 0] = [-99, 0, -99]
    roots, parts, subparts = (each[0] for each in found)

    def score(moves):
        own = [parts[at, 1, 1 + moves[at]] for at in range(2)]
        own += [subparts[at, 2, 2 + moves[at // 2] + moves[2 + at]] for at in range(4)]
        return roots.item() + sum(own) + gains[0, range(6), 1, np.add(moves, 1)].sum()

    best, totals = max(product((-1, 0, 1), repeat=6), key=score), tree.upward_pass(found, gains)
    assert totals[0].item() == approx(score(best))
    assert tree.downward_pass(totals, gains, 0, np.zeros(2, int)).tolist() == [
        [0, each] for each in best
    ]


def searched(**springs):
    random = np.random.default_rng(0)
    pyramid = Pyramid.of(random.integers(256, size=(130, 90, 3), dtype=np.uint8), 90, 110)
    w = random.normal(0, 0.1, (2, tree.SIZE))
    w[:, tree.SQUARES] = random.uniform(0.01, 0.1, (2, 90))
    return w, tree.PyramidSearch.of(
        pyramid, [tree.matches(w, level) for level in pyramid.levels], tree.gains_of(w, **springs)
    )


def test_a_windows_score_is_that_of_its_parts_features():
    w, search = searched()
    for component, window in np.ndindex(search.scores.shape):
        moves = search.moves(component, window)
        assert moves.any()
        assert w[component] @ tree.features(search.pyramid, window, moves) == approx(
            search.scores[component, window], abs=1e-3
        )


@pytest.mark.parametrize("springs", [{"stiffness": 1e9}, {"layers": 1}])
def test_infinite_stiffness_is_one_rigid_template(springs):
    w, search = searched(**springs)
    rest = [
        tree.features(search.pyramid, at, np.zeros((45, 2), int))
        for at in range(len(search.pyramid.heights))
    ]
    assert search.scores == approx(w @ np.transpose(rest), abs=1e-3)


def test_the_convex_step_agrees_with_a_general_optimiser():
    from scipy.optimize import check_grad, minimize

    random, c = np.random.default_rng(0), 0.5
    x = np.zeros((30, tree.SIZE), np.float32)
    used = np.r_[:5, tree.SQUARES.start : tree.SQUARES.start + 7]  # some have floors
    x[:, used], y = random.normal(size=(30, 12)), random.choice([-1, 1], 30)
    cache, prior = (
        [svm.Placing(at, y[at], 0, x[at]) for at in range(30)],
        svm.prior(1, tree.SIZE)[0, used],
    )

    def slacks(v):
        return np.maximum(1 - y * (x[:, used] @ v), 0)

    def value(v):
        return np.square(v - prior).sum() / 2 + c * np.square(slacks(v)).sum()

    def gradient(v):
        return v - prior - 2 * c * (y * slacks(v)) @ x[:, used]

    assert check_grad(value, gradient, random.normal(size=12)) < 1e-4
    best = minimize(
        value,
        prior,
        jac=gradient,
        bounds=[(0.01 if each else None, None) for each in prior],
        tol=1e-12,
    )
    *_, w = svm.fit(cache, (1, tree.SIZE), c, random, 1e-5, 2000)
    assert w[0, used] == approx(best.x, abs=1e-3)
    assert svm.objective(w, cache, c) == approx(best.fun, rel=1e-4)
    assert best.x[prior > 0].min() == approx(0.01)


def test_a_round_of_cccp_never_raises_the_objective_on_fixed_windows():
    pixels, boxes, _ = walkers((0,))
    example = Example(Pyramid.of(pixels, 120, 140), Truth(boxes, np.zeros(3, bool)))
    learner = Learner([example], 2, tree.SIZE, 0.03, np.random.default_rng(0))
    list(learner.start())
    windows = sorted({each.example[1] for each in learner.negatives})

    def maximised():
        search = learner.search(0)
        return [
            svm.Placing(
                (0, at), -1, best, tree.features(example.pyramid, at, search.moves(best, at))
            )
            for at, best in zip(windows, search.scores[:, windows].argmax(axis=0), strict=True)
        ]

    objectives = []
    for _ in range(3):
        for _ in range(12):  # until the cache holds each negative's best placing
            list(learner.refit(1e-4))
            learner.negatives += maximised()
        objectives.append(learner.objective(maximised()))
        learner.impute(0, learner.search(0))
        objectives.append(learner.objective(maximised()))
    assert all(after <= before * 1.001 for before, after in pairwise(objectives))
    assert objectives[-1] < objectives[0]


def test_average_precision_of_a_list_worked_by_hand():
    """Hit, duplicate, difficult, miss, hit; and a third box is never found."""
    boxes = np.array([[20.0 * at, 0, 20 * at + 10, 10] for at in range(5)])
    truth = Truth(boxes[:4], np.array([False, True, False, False]))
    ranking = Ranking.of([(boxes[[0, 0, 1, 4, 2]], -np.arange(5.0))], [truth], 0.5)
    assert ranking.precision == approx([1, 1 / 2, 1 / 3, 2 / 4])
    assert ranking.average_precision == approx((1 + 1 / 2) / 3)
    assert (ranking.at(-1), ranking.at(9)) == ((1 / 3, 1 / 2), (0, 1))


def test_a_box_that_overlaps_a_better_one_is_dropped():
    boxes = np.array([[0.0, 0, 10, 10], [5, 0, 15, 10], [11, 0, 21, 10]])
    assert intersection_over_union(boxes[0], boxes) == approx([1, 1 / 3, 0])
    assert non_max_suppression(boxes, np.array([1.0, 2, 0]), 9) == [1, 2]


@pytest.mark.parametrize("seed", range(12))
def test_a_retouched_picture_has_the_pyramid_and_the_matches_of_a_fresh_one(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(30, 330, 2)
    pixels = random.integers(256, size=(*shape, 3), dtype=np.uint8)
    heights = random.uniform(40, 110), 200
    box = np.sort(random.integers(-20, shape + 20, (2, 2)), axis=0).clip(0, shape)
    if seed < 2:  # nothing, and everything
        box = np.array([[0, 0], seed * shape])
    changed = pixels.copy()
    changed[box[0, 0] : box[1, 0], box[0, 1] : box[1, 1]] = 150
    before, fresh = Pyramid.of(pixels, *heights), Pyramid.of(changed, *heights)
    after = retouched_pyramid(before, changed, box)
    w = random.normal(0, 0.1, (2, tree.RIGID_SIZE if seed == 2 else tree.SIZE))
    for old, level, expected in zip(before.levels, after.levels, fresh.levels, strict=True):
        np.testing.assert_allclose(level.coarse, expected.coarse, atol=1e-6)
        np.testing.assert_allclose(level.fine, expected.fine, atol=1e-6)
        found = retouched_matches(w, level, old, tree.matches(w, old))
        for layer, expected_layer in zip(found, tree.matches(w, expected), strict=True):
            np.testing.assert_allclose(layer, expected_layer, atol=1e-5)


def test_a_compact_pyramid_takes_half_the_memory_and_scores_alike():
    pixels, boxes, _ = walkers((0,))
    pyramid = Pyramid.of(pixels, 120, 140)
    compact = pyramid.compact()
    truth, random = Truth(boxes, np.zeros(3, bool)), np.random.default_rng(0)
    examples = [Example(pyramid, truth), Example(compact, truth)]
    learner = Learner(examples, 2, tree.SIZE, 0.03, random)
    learner.w += random.normal(0, 0.02, learner.w.shape)
    exact, rounded = (learner.search(at).scores for at in range(2))
    assert 2 * compact.levels[0].fine.nbytes == pyramid.levels[0].fine.nbytes
    assert np.abs(rounded - exact).max() < 0.005 * exact.std()
