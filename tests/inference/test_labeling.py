from itertools import product

import numpy as np
import pytest
from skimage.color import rgb2lab
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from hvgui.inference import grids
from hvgui.inference.labeling import sites
from hvgui.inference.labeling.states import States, standard_states, standard_templates
from hvgui.inference.labeling.tree import Pin, Tree, cells_of
from hvgui.inference.learning import structured

TINY = Tree(States.of(2, standard_templates()[[0, 2, 7]]), levels=2)
ALL = 10**6


def problem(tree, seed):
    random, side = np.random.default_rng(seed), 8 * 2 ** (tree.levels - 1)
    told = random.normal(0, 4, (2 * tree.states.labels + 1, side, side))
    return random.normal(size=len(tree.start().flat())), cells_of(told, tree.levels)


def plain_score(weights, cells, root, leaves):
    """Of the tiny tree, straight from the definitions."""
    states, total = TINY.states, 0.0
    for level, node, state in [(0, 0, root), *((1, *each) for each in enumerate(leaves))]:
        labels = states.maps[state]
        total += (cells[level][node] * weights.data[level].T[labels.ravel()]).sum() / 64
        template, above, beside = np.split(weights.horizontal[level], [3, 7])
        upper, lower, left, right = labels[:-1], labels[1:], labels[:, :-1], labels[:, 1:]
        total += template[states.template[state]] + beside[1] * (left != right).sum() / 8
        total += above[2 * upper + lower][upper != lower].sum() / 8
        if level:
            over = states.maps[root].repeat(2, 0).repeat(2, 1).reshape(2, 8, 2, 8)
            total += weights.vertical[0][over[node // 2, :, node % 2], labels].mean()
    return total


def test_the_states_are_as_many_as_the_design_says():
    states = standard_states(9)
    assert np.bincount(standard_templates().max(axis=(1, 2))).tolist() == [1, 23, 6]
    assert len(states.maps) == len(np.unique(states.maps, axis=0)) == 4689


@pytest.mark.parametrize("seed", range(2))
def test_dynamic_programming_equals_enumeration(seed):
    w, cells = problem(TINY, seed)
    weights = TINY.split(w)
    scores = {
        each: plain_score(weights, cells, each[0], each[1:]) for each in product(range(6), repeat=5)
    }
    found, best = TINY.best(weights, cells, ALL), max(scores, key=scores.get)
    assert tuple(np.concatenate(found.parse)) == best
    assert found.score == pytest.approx(scores[best], abs=1e-4)
    pinned = max(score for each, score in scores.items() if each[3] == 1)
    assert TINY.best(weights, cells, ALL, Pin(1, 2, 1)).score == pytest.approx(pinned, abs=1e-4)


def test_the_score_is_w_dot_phi_and_pruning_never_raises_it():
    tree = Tree(standard_states(3))
    w, cells = problem(tree, 0)
    exact = tree.best(tree.split(w), cells, ALL).score
    for keep, pin in product((1, 5, 30, ALL), (None, Pin(2, 5, 1))):
        found = tree.best(tree.split(w), cells, keep, pin)
        assert found.score == pytest.approx(w @ tree.features(cells, found.parse), rel=1e-4)
        assert found.score <= exact + 1e-3
        assert pin is None or (tree.states.maps[found.parse[2][5]] == 1).all()


def test_with_no_vertical_terms_each_node_takes_its_own_best():
    w, cells = problem(TINY, 3)
    weights = TINY.split(w)._replace(vertical=np.zeros((1, 2, 2)))
    chosen = np.concatenate(TINY.best(weights, cells, 1).parse).tolist()
    for node in range(5):
        trials = [[*chosen[:node], state, *chosen[node + 1 :]] for state in range(6)]
        scores = [plain_score(weights, cells, each[0], each[1:]) for each in trials]
        assert np.argmax(scores) == chosen[node]


def test_the_perceptron_stops_once_a_separable_set_is_right():
    examples = []
    for seed in range(4):
        cells = problem(TINY, seed)[1]
        examples.append((cells, TINY.best(TINY.split(problem(TINY, 9)[0]), cells, ALL).parse))
    updates = list(structured.perceptron(TINY, examples * 150, TINY.start().flat()))
    assert any(update.loss for update in updates[:4])
    assert not any(update.loss for update in updates[-4:])
    assert (updates[-1].w == updates[-5].w).all()


def test_the_true_states_paint_the_truth_and_are_plain_where_it_is():
    tree, labels = Tree(standard_states(3)), np.zeros((64, 64), int)
    labels[20:], labels[40:, 10:] = 1, 2
    parse = tree.truth(np.equal.outer(range(3), labels).astype(float))
    assert (tree.painted(parse[-1]) == labels).all()
    assert tree.states.template[parse[-1][:16]].tolist() == [0] * 16


def test_the_local_classifier_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    features = random.normal(size=(6000, sites.FEATURES)).astype(np.float32)
    labels = (features[:, 0] * features[:, 1] + random.logistic(size=6000) > 0).astype(int)
    *_, classifier = sites.fit_sites(features, labels, 2)
    x = classifier.products(features)
    reference = LogisticRegression(C=2 / (1e-3 * len(x)), fit_intercept=False).fit(x, labels)
    ours, theirs = classifier.probabilities(features), reference.predict_proba(x)
    assert log_loss(labels, ours) == pytest.approx(log_loss(labels, theirs), rel=0.02)
    assert np.corrcoef(ours[:, 0], theirs[:, 0])[0, 1] > 0.98


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (200, 130)])
def test_a_blank_picture_of_any_shape_has_finite_features(shape):
    assert np.isfinite(sites.site_features(np.zeros((*shape, 3)))).all()


def test_resampling_keeps_the_mean_and_agrees_with_whole_blocks():
    values = np.random.default_rng(0).random((12, 18))
    assert grids.resize_by_area(values, (5, 31)).mean() == pytest.approx(values.mean(), rel=1e-5)
    assert grids.resize_by_area(values, (4, 6)) == pytest.approx(
        grids.block_means(values, 3), rel=1e-5
    )


def test_lab_colours_agree_with_scikit_image():
    rgb = np.random.default_rng(0).random((3, 20, 30), np.float32) ** 3
    assert sites.lab_from_rgb(rgb) == pytest.approx(rgb2lab(rgb, channel_axis=0), abs=1e-3)
    greys = sites.lab_from_rgb(np.tile([0, 0.5, 1], (3, 1, 1)))
    assert greys[0, 0, [0, 2]] == pytest.approx([0, 100], abs=1e-3)
    assert greys[1:] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("states", [standard_states(4), States.of(2, standard_templates()[:1])])
def test_totals_by_region_equal_sums_over_the_cells(states):
    random = np.random.default_rng(0)
    values = random.normal(size=(3, 64, states.labels))
    direct = values[:, np.arange(64), states.maps.reshape(-1, 64)].sum(axis=2)
    assert states.totals(values) == pytest.approx(direct)
    values = random.normal(size=(16, states.labels, 3))
    for (down, across), quadrant in states.by_quadrant.items():
        labels = states.maps.reshape(-1, 2, 4, 2, 4)[:, down, :, across].reshape(-1, 16)
        direct = values[np.arange(16), labels].sum(axis=1)
        assert quadrant.totals(values)[quadrant.shown] == pytest.approx(direct)
        assert (quadrant.totals(np.ones_like(values)) == 16).all()
