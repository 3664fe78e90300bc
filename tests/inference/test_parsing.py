"""The AND/OR graph, and the HOG and the distance transform that it shares with the detector."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

from hvgui.data.learnt import shipped
from hvgui.inference import hog
from hvgui.inference.grids import Moves, best_moves
from hvgui.inference.learning import structured
from hvgui.inference.parsing import body
from hvgui.inference.parsing.graph import NEAR, Graph, Parse
from hvgui.panels.parsing.model import Parser


def test_an_edge_votes_for_its_direction_whatever_its_contrast():
    def edge(low, high):
        return np.tile(np.repeat(np.uint8([low, high]), 16)[:, None], (32, 1, 3))

    strong, weak, turned, flat = (
        hog.hog(each, 4)[0]
        for each in (edge(0, 255), edge(140, 90), edge(0, 255).swapaxes(0, 1), edge(9, 9))
    )
    assert strong.shape == (8, 8, 13)
    assert strong[4, 4, :9].argmax() == 0
    assert turned[4, 4, 4] == approx(turned[4, 4, 5], abs=1e-5)  # 90° is between these
    assert weak == approx(strong, abs=1e-3)
    assert np.ptp(flat) == 0


def test_responses_are_correlations():
    from scipy.signal import correlate

    random = np.random.default_rng(0)
    cells, templates = random.normal(size=(9, 7, 13)), random.normal(size=(2, 4, 3, 13))
    expected = [correlate(cells, each, "valid")[..., 0] for each in templates]
    assert hog.responses(cells, templates) == approx(np.array(expected), abs=1e-4)


def test_the_distance_transform_is_a_grey_dilation():
    from scipy.ndimage import grey_dilation

    random = np.random.default_rng(0)
    scores, down, across = random.normal(size=(6, 8)), random.normal(size=5), random.normal(size=3)
    expected = grey_dilation(
        scores, structure=np.add.outer(down, across)[::-1, ::-1], mode="constant", cval=-np.inf
    )
    assert best_moves(scores, Moves(-2, down), Moves(-1, across)) == approx(expected)


def small(seed):
    """Four leaves, of which 1 and 3 are switches, on a 3 × 3 grid; and every parse."""
    random = np.random.default_rng(seed)
    leaf, parent = np.array([0, 1, 1, 2, 3, 3]), np.array([0, 0, 0, 0, 3, 3])
    graph = Graph(
        leaf,
        parent,
        np.array([0, 1, 2, 3, 1, 4]),
        random.normal(size=(6, 2)),
        random.uniform(1, 2, (6, 2)),
        np.tile([-2, 2], (6, 2, 1)),
    )
    w, cells = random.normal(size=len(graph.start().flat())), random.normal(0, 0.05, (7, 7, 13))
    return graph, w, cells


@pytest.mark.parametrize("margin", [0, 1])
def test_dynamic_programming_equals_enumeration(margin):
    graph, w, cells = small(margin)
    truth, weights = np.array([[0, 0], [2, 2], [0, 2], [2, 0]]), graph.split(w)
    parses = [
        Parse(np.array([0, first, 3, second]), np.array(places))
        for first, second in product((1, 2), (4, 5))
        for places in product(product(range(3), repeat=2), repeat=4)
    ]
    plain = np.array([w @ graph.features(cells, each) for each in parses])
    losses = np.array(
        [(np.square(each.places - truth).sum(axis=1) > NEAR).sum() for each in parses]
    )
    best = (plain + margin * losses).argmax()
    found, loss = graph.violator(weights, cells, truth, margin)
    assert (found.parts == parses[best].parts).all()
    assert (found.places == parses[best].places).all()
    assert loss == losses[best]
    in_context = graph.in_context(weights, graph.best(weights, graph.own(weights, cells))[1])
    assert in_context[4:].max(axis=0).ravel() == approx(plain.reshape(-1, 9).max(axis=0), abs=1e-4)


@pytest.fixture(scope="module")
def full_size():
    parser = Parser.of(shipped("parsing"), "graph")
    cells = body.cells_of(np.random.default_rng(0).integers(256, size=(120, 80, 3), dtype=np.uint8))
    return parser, cells, parser.graph.own(parser.weights, cells)


def test_the_graph_scores_as_the_best_of_its_hundred_trees(full_size):
    parser, cells, own = full_size
    graph, weights = parser.graph, parser.weights
    parse, scores = graph.best(weights, own)
    fixed = {
        taken: parser.score(cells, graph.best(weights, own, graph.rivals_of(taken))[0])
        for taken in product(*(body.branches_of(graph, limb) for limb in body.LIMBS))
    }
    assert len(fixed) == 100
    assert parser.score(cells, parse) == approx(scores[0].max(), abs=1e-3)
    assert parser.score(cells, parse) == approx(max(fixed.values()))
    ranked = {tuple(sorted(taken)): score for score, taken in graph.topologies(weights, own)}
    assert ranked == approx(fixed, abs=1e-3)


@pytest.mark.parametrize("keep", [1, 25, 400])
def test_pruning_never_gains(full_size, keep):
    parser, cells, own = full_size
    exact, pruned = (parser.graph.best(parser.weights, own, keep=each)[0] for each in (None, keep))
    assert parser.score(cells, pruned) <= parser.score(cells, exact) + 1e-6


def test_the_dual_climbs_to_the_primal_and_hinges_bound_losses():
    (graph, _, _), random, c = small(0), np.random.default_rng(1), 0.5
    examples = [
        (
            random.normal(0, 0.1, (7, 7, 13)),
            Parse(np.array([0, 1 + at % 2, 3, 4]), random.integers(3, size=(4, 2))),
        )
        for at in range(4)
    ]
    start = graph.start().flat()
    updates = list(
        structured.frank_wolfe(graph, examples, structured.shuffled_order(4, 100), start, c)
    )
    duals, w = [each.dual for each in updates], updates[-1].average
    hinges = [(guess := graph.guess(w, each, 1.0)).loss + w @ guess.excess for each in examples]
    primal = np.square(w - start).sum() / 2 + c * sum(hinges)
    assert np.diff(duals).min() >= -1e-9
    assert 0.95 * primal < duals[-1] <= primal
    assert all(
        hinge >= graph.guess(w, each).loss - 1e-5
        for hinge, each in zip(hinges, examples, strict=True)
    )


def test_mirroring_swaps_the_sides_and_undoes_itself():
    pose = np.random.default_rng(0).uniform(0, 99, (14, 2))
    assert body.mirrored(pose, 100)[6] == approx([99 - pose[11, 0], pose[11, 1]])
    assert body.mirrored(body.mirrored(pose, 100), 100) == approx(pose)


@pytest.mark.parametrize("keep", [None, 2])
def test_a_search_that_is_asked_again_answers_as_a_fresh_one(keep):
    graph, w, cells = small(2)
    weights = graph.split(w)
    own = graph.own(weights, cells)
    search = graph.search(weights, own, keep)
    for barred in [(), (1,), (2, 4), (5,), (1, 5), ()]:
        parse, upward = graph.best(weights, own, barred, keep)
        assert all(map(np.array_equal, graph.parse(search, barred), parse))
        assert np.array_equal(search.upward(barred), upward)
        assert not set(parse.parts) & set(barred)


def plain_hog(pixels, cell):
    """Straight from the definition, for a picture of whole cells."""
    roots = np.sqrt(np.pad(pixels / 255, [(1, 1), (1, 1), (0, 0)], "edge"))
    gradients = roots[1:-1, 2:] - roots[1:-1, :-2] + 1j * (roots[2:, 1:-1] - roots[:-2, 1:-1])
    strongest = np.take_along_axis(gradients, np.abs(gradients).argmax(2)[..., None], 2)
    apart = (np.angle(strongest) * 9 / np.pi - np.arange(9) + 4.5) % 9 - 4.5
    votes = np.abs(strongest) * (1 - np.abs(apart)).clip(0)
    down, across = (
        (1 - np.abs((np.arange(side) + 0.5) / cell - np.arange(side // cell)[:, None] - 0.5)).clip(
            0
        )
        for side in pixels.shape[:2]
    )
    histograms = np.einsum("ry,cx,yxo->rco", down, across, votes, optimize=True)
    energy = np.pad((histograms**2).sum(axis=2), 1, "edge")
    features = np.zeros((*histograms.shape[:2], 13))
    for row, column in np.ndindex(features.shape[:2]):
        for block, (y, x) in enumerate(product((row, row + 1), (column, column + 1))):
            norm = np.sqrt(energy[y : y + 2, x : x + 2].sum() + 1e-4)
            clipped = np.minimum(histograms[row, column] / norm, 0.2)
            features[row, column, :9] += clipped / 2
            features[row, column, 9 + block] = clipped.sum() / 3
    return features - 0.15


@pytest.mark.parametrize("shape", [(8, 8), (24, 40), (208, 200)])
def test_hog_follows_its_definition(shape):
    pixels = np.random.default_rng(0).integers(256, size=(*shape, 1), dtype=np.uint8)
    pixels = np.dstack([pixels // 3, pixels, pixels[::-1] // 2])
    for cell, features in zip((8, 4), hog.hog(pixels, 8, 4), strict=True):
        np.testing.assert_allclose(features, plain_hog(pixels, cell), atol=1e-4)
