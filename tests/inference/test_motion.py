from itertools import islice, product

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, shift

from hvgui.inference.blur import gaussian_blur
from hvgui.inference.grids import distance_transform
from hvgui.inference.motion import learning, matching
from hvgui.inference.motion.edges import edges_between
from hvgui.inference.motion.hierarchy import Hierarchy
from hvgui.inference.motion.horn_schunck import refine_blocks
from hvgui.inference.motion.pyramid import place_windows

W = np.array([1.2, 0.8, 0.01, 0.3, 0.2, 0.1, 0.05])


def costs(seed, *shape):
    return np.random.default_rng(seed).random((2, *shape), np.float32)


def energy(hierarchy, solution):
    return W @ hierarchy.features(solution)


def least_energy(table, families):
    """By listing every state of every leaf, and of a parent for each family."""
    velocities = np.array(list(np.ndindex(table.shape[1:3]))) - np.array(table.shape[1:3]) // 2
    own = np.tensordot(W[:2], table, 1).reshape(len(velocities), -1)
    own += W[2] * np.abs(velocities).sum(axis=1, keepdims=True)
    apart = W[3] * np.abs(velocities[:, None] - velocities).sum(axis=2)
    leaves = np.array(list(product(range(len(velocities)), repeat=own.shape[1])))
    total = own[leaves, np.arange(own.shape[1])].sum(axis=1)
    return (total + sum(apart[leaves[:, each]].sum(axis=1).min(axis=1) for each in families)).min()


def texture(seed=0):
    return 0.5 + gaussian_filter(np.random.default_rng(seed).normal(0, 0.5, (48, 64)), 1.2)


def test_the_distance_transform_is_the_direct_minimum():
    table, states = costs(0, 5, 7)[0], np.array(list(np.ndindex(5, 7)))
    direct = (table.ravel() + 0.13 * np.abs(states[:, None] - states).sum(axis=2)).min(axis=1)
    assert distance_transform(table, 0.13).ravel() == pytest.approx(direct, abs=1e-6)
    assert (distance_transform(table, 0) == table.min()).all()


@pytest.mark.parametrize("seed", range(5))
def test_on_a_tree_both_methods_equal_enumeration(seed):
    tree = Hierarchy(costs(seed, 3, 3, 2, 2), levels=1, loops=False)
    for run in (tree.quick(W), tree.propagate(W)):
        assert energy(tree, next(run)[0]) == pytest.approx(least_energy(tree.costs, [range(4)]))


def test_with_loops_the_energy_is_never_too_low_and_is_mostly_the_least():
    exact = 0
    for seed in range(40):
        graph = Hierarchy(costs(seed, 1, 3, 2, 3), levels=1)
        least = least_energy(graph.costs, [[0, 1, 3, 4], [1, 2, 4, 5], [3, 4], [4, 5]])
        for run in (graph.quick(W), graph.propagate(W)):
            *_, (solution, _) = islice(run, 10)
            assert energy(graph, solution) >= least - 1e-5
            exact += energy(graph, solution) < least + 1e-5
    assert exact > 40


def test_sweeps_never_raise_the_energy():
    graph = Hierarchy(costs(1, 5, 7, 13, 18))
    energies = [energy(graph, solution) for solution, _ in graph.quick(W, 6)]
    assert (np.diff(energies) <= 1e-4).all()
    assert energies[-1] < energies[0]


def test_with_no_smoothness_each_leaf_takes_its_own_best():
    graph, w = Hierarchy(costs(2, 3, 5, 6, 7)), np.r_[W[:3], 0, 0, 0, 0]
    *_, (solution, _) = graph.quick(w)
    assert (solution[0] == graph.best(graph.own(w))).all()


def test_a_shifted_texture_is_recovered_and_blank_frames_stand_still():
    graph = Hierarchy(matching.match_costs(texture(), np.roll(texture(), (-2, 7), (0, 1))))
    assert (next(graph.quick(W))[0][0][:, 2:-2, 3:-3].T == (7, -2)).all()
    blank = np.full((9, 14), 0.5)
    assert not next(Hierarchy(matching.match_costs(blank, blank)).quick(W))[0][0].any()
    assert not matching.lucas_kanade_step(blank, blank, np.zeros((2, 9, 14), int)).any()


def test_the_readout_finds_a_fraction_of_a_pixel():
    whole = np.ones((2, 48, 64), int) * [[[2]], [[0]]]
    flow = matching.lucas_kanade_step(
        texture(), shift(texture(), (-0.25, 2.3), mode="nearest"), whole
    )
    assert np.median(flow, axis=(1, 2)) == pytest.approx([2.3, -0.25], abs=0.07)


def test_learning_finds_a_prior_that_mends_noisy_matches():
    noise = np.random.default_rng(1).normal(0, 0.1, (48, 64))
    graph = Hierarchy(matching.match_costs(texture(), np.roll(texture(), 2, 1) + noise))
    truth = graph.truth(np.ones((2, 12, 16), int) * [[[2]], [[0]]])
    first, *_, last = learning.learn([(graph, truth)], 12)
    assert last.loss < first.loss / 4
    assert (last.w >= 0).all()
    assert last.w[:2].sum() == pytest.approx(2)


def test_windows_far_apart_give_the_same_costs_as_one_wide_window():
    frames = np.array([texture(0), texture(1)])
    centres = np.random.default_rng(0).integers(-3, 4, (2, 12, 16))
    narrow = matching.window_costs(frames, centres, reach=2)
    wide = matching.match_costs(*frames, reach=(5, 5))
    for row, column in product(range(2, 10), range(2, 14)):  # whose windows stay in the frame
        u, v = centres[:, row, column] + 3
        expected = wide[:, v : v + 5, u : u + 5, row, column]
        assert narrow[..., row, column] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_on_a_tree_with_windows_apart_both_methods_equal_enumeration(seed):
    centres = np.random.default_rng(seed).integers(-4, 5, (2, 2, 2))
    tree = Hierarchy(costs(seed, 3, 3, 2, 2), levels=1, loops=False, centres=centres)
    window = np.array(list(product((-1, 0, 1), repeat=2)))[:, ::-1]
    velocities = centres.reshape(2, 4).T[:, None] + window  # (leaves, states, u and v)
    own = np.tensordot(W[:2], tree.costs, 1).reshape(9, 4).T + W[2] * np.abs(velocities).sum(axis=2)
    least = min(
        (own + W[3] * np.abs(velocities - parent).sum(axis=2)).min(axis=1).sum()
        for parent in np.median(centres, axis=(1, 2)).round() + window
    )
    for run in (tree.quick(W), tree.propagate(W)):
        assert energy(tree, next(run)[0]) == pytest.approx(least)


def test_transposed_frames_get_transposed_windows():
    frames = np.array([texture(), np.roll(texture(), (3, -13), (0, 1))])
    wide = place_windows(frames, W).centres
    tall = place_windows(frames.swapaxes(1, 2), W).centres
    assert np.median(wide, axis=(1, 2)) == pytest.approx([-13, 3], abs=1)
    assert (wide == tall[::-1].swapaxes(1, 2)).mean() > 0.9


@pytest.mark.parametrize("exposure", [0, 0.1])
def test_horn_and_schunck_find_a_fraction_of_a_pixel_whatever_the_exposure(exposure):
    second = shift(texture(), (-0.25, 2.3), mode="nearest") + exposure
    details = np.array([matching.high_pass(texture()), matching.high_pass(second)])
    flow = refine_blocks(details, np.ones((2, 12, 16), int) * [[[2]], [[0]]])
    assert np.median(flow, axis=(1, 2)) == pytest.approx([2.3, -0.25], abs=0.05)


def test_blocks_that_leave_the_frame_follow_their_neighbours_and_no_others_change():
    true = np.reshape([9, -6], (2, 1, 1)) * np.ones((2, 20, 30), int)
    found = true.copy()
    found[:, :, -2:] = 0
    found[:, :2] = 0
    assert (matching.extrapolate_to_border(found) == true).all()
    assert (matching.extrapolate_to_border(-found) == -found).all()
    assert (matching.extrapolate_to_border(true[:, :1, :1]) == true[:, :1, :1]).all()


@pytest.mark.parametrize("shape", [(1, 1), (3, 70), (2, 64, 33)])
@pytest.mark.parametrize("orders", [(0, 0), (0, 1), (1, 1), (2, 0)])
def test_the_blur_agrees_with_scipy(shape, orders):
    values = np.random.default_rng(0).random(shape, np.float32)
    for sigma, truncate in ((0.7, 4), (2, 3), (6, 4)):
        expected = gaussian_filter(values, sigma, orders, truncate=truncate, axes=(-2, -1))
        assert gaussian_blur(values, sigma, orders, truncate) == pytest.approx(expected, abs=1e-6)
        assert gaussian_blur(values, sigma).mean() == pytest.approx(values.mean(), rel=1e-5)


@pytest.mark.parametrize("loops", [True, False])
@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (7, 6)])
def test_every_form_of_the_edges_joins_each_parent_to_the_children_about_it(shape, loops):
    below, above = Hierarchy(costs(0, 1, 1, *shape), levels=1, loops=loops).shapes
    offsets = (-1, 0, 1) if loops else (0, 1)
    expected = {
        (child, parent)
        for child, (y, x) in enumerate(np.ndindex(below))
        for parent, (row, column) in enumerate(np.ndindex(above))
        if y - 2 * row in offsets and x - 2 * column in offsets
    }
    edges = edges_between(below, above, loops)
    assert sorted(zip(*edges.ends, strict=True)) == sorted(expected)
    nodes, is_present = edges.parents
    assert set(zip(is_present.nonzero()[1], nodes[is_present], strict=True)) == expected
    nodes, is_present = edges.children
    assert set(zip(nodes[is_present], is_present.nonzero()[1], strict=True)) == expected


def test_when_the_sweeps_have_settled_no_one_node_can_lower_the_energy():
    graph = Hierarchy(costs(3, 3, 3, 6, 7), levels=2)
    *_, solution = graph.quick_solutions(W, sweeps=12)
    least = energy(graph, solution)
    for level, flow in enumerate(solution):
        for node, velocity in product(np.ndindex(flow.shape[1:]), product((-1, 0, 1), repeat=2)):
            changed = [each.copy() for each in solution]
            changed[level][:, *node] = velocity
            assert energy(graph, changed) >= least - 1e-4
