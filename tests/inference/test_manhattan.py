import numpy as np
import pytest
from pytest import approx
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize, rosen
from scipy.spatial.transform import Rotation

from hvgui.inference.manhattan import camera, model, search
from hvgui.inference.manhattan.camera import Angles
from hvgui.inference.manhattan.edges import Edges, find_edges
from hvgui.inference.manhattan.simplex import nelder_mead

LENS = model.Lens(600, 320, 240)


def edges_of(angles, count=4000, stray=0.4, seed=0):
    """Drawn from the model itself, with Cauchy errors of half-width 2°."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(480, size=count), random.integers(640, size=count)
    right, up = camera.line_directions(angles, 600, columns - 320, 240 - rows)
    ways = np.arctan2(up, right)[random.integers(3, size=count), range(count)]
    ways += np.arctan(np.tan(np.radians(2)) * random.standard_cauchy(count))
    ways = np.where(random.random(count) < stray, random.uniform(0, np.pi, count), ways)
    return Edges(rows, columns, np.array([-np.sin(ways), np.cos(ways)]), np.ones(count, np.float32))


@pytest.mark.parametrize(
    ("angles", "points", "normals"),
    [
        (Angles(20), [[-218.38, 0], [1648.49, 0], [np.nan] * 2], [98.93, 88.15, 0]),
        (
            Angles(20, 10, 5),
            [[-211.69, -124.72], [1676.77, 40.5], [-296.57, 3389.82]],
            [119.27, 89.65, 6.77],
        ),
    ],
)
def test_reference_geometry(angles, points, normals):
    assert camera.vanishing_points(angles, 600) == approx(np.array(points), abs=0.006, nan_ok=True)
    right, up = camera.line_directions(angles, 600, np.array([100]), np.array([50]))
    apart = (np.degrees(np.arctan2(up, right)).ravel() + 90 - normals + 90) % 180 - 90
    assert apart == approx(0, abs=0.006)


def test_the_frame_is_three_turns_in_order():
    for compass, pitch, roll in np.random.default_rng(0).uniform(-60, 60, (10, 3)):
        forward, left, up = Rotation.from_euler("ZYX", [-compass, -pitch, roll], True).as_matrix().T
        assert camera.frame(compass, pitch, roll) == approx(np.array([-left, up, forward]))


@pytest.mark.parametrize(
    "density", [model.SmoothDensity(), model.SmoothDensity(10), model.BoxDensity()]
)
def test_an_error_density_has_mean_one(density):
    errors = np.radians(np.arange(0.005, 180, 0.01))
    assert density(7 * np.sin(errors) ** 2, 7 * np.cos(errors) ** 2).mean() == approx(1, rel=1e-4)


def test_the_posterior_agrees_with_trigonometry_and_repeats_every_quarter_turn():
    angles, edges = Angles(20, 10, 5), edges_of(Angles(22, 9, 5), 300)
    edges = Edges(edges.rows, edges.columns, edges.normals, np.linspace(0.2, 1, 300))
    right, up = camera.line_directions(angles, 600, edges.columns - 320, 240 - edges.rows)
    delta, a = (
        np.arctan2(up, right) - np.arctan2(*edges.normals[::-1]) + np.pi / 2,
        np.tan(np.radians(2)),
    )
    g = a / (a**2 * np.cos(delta) ** 2 + np.sin(delta) ** 2)
    terms = np.vstack([0.2 * edges.w * g, 0.4 * edges.w, 1 - edges.w])
    evidence = model.Evidence.of(edges, LENS)
    found = model.log_posterior(
        evidence, camera.frame([20, 110, -70], 10, 5), model.SmoothDensity()
    )
    assert found == approx([np.log(terms.sum(axis=0)).sum()] * 3, abs=0.01)
    labels = model.label_probabilities(evidence, angles, model.SmoothDensity())
    assert labels == approx(terms / terms.sum(axis=0), abs=1e-4)


@pytest.mark.parametrize("angles", [Angles(-31, 22, -6), Angles(44.6, -12, 3), Angles(3, 0, 0)])
def test_the_search_recovers_the_angles(angles):
    found = search.best_angles(edges_of(angles), LENS, model.SmoothDensity())
    assert (camera.wrap_compass(found.compass - angles.compass), *found[1:]) == approx(
        (0, *angles[1:]), abs=0.6
    )


def test_the_drawn_error_densities_are_those_of_simulated_edges():
    angles, bins = Angles(20, 10, 5), np.arange(-20, 21, 4.0)
    for stray, which in ((0.4, 0), (1, 1)):
        evidence = model.Evidence.of(edges := edges_of(angles, 100_000, stray), LENS)
        shares = np.histogram(model.nearest_errors(evidence, angles), bins)[0] / 100_000
        few, fine = model.Evidence.of(edges[:600], LENS), np.arange(-19.9, 20, 0.2)
        density = model.nearest_error_densities(few, angles, model.SmoothDensity(), fine)[which]
        assert 0.2 * density.reshape(10, -1).sum(axis=1) == approx(shares, abs=0.006)


def test_normals_point_up_the_gradient_with_v_up():
    rows, columns = np.mgrid[:60, :80]
    edges = find_edges(255 / (1 + np.exp(-(0.6 * (columns - 40) + 0.8 * (30 - rows)) / 2))).strong(
        99
    )
    assert approx(np.tile([0.6, 0.8], (99, 1)), abs=0.01) == edges.normals.T


@pytest.mark.parametrize("shape", [(50, 50), (3, 3), (1, 200)])
def test_a_blank_or_tiny_picture_has_no_edges(shape):
    assert len(find_edges(np.full(shape, 128.0)).w) == 0


def test_a_pixel_on_a_vanishing_point_is_neutral():
    edges = Edges(np.array([240]), np.array([320]), np.array([[1.0], [0.0]]), np.ones(1))
    assert model.Evidence.of(edges, LENS).agreement(camera.frame(0), model.SmoothDensity())[
        0
    ] == approx(1)


def test_edges_agree_with_scipys_gaussian_derivatives():
    grey = np.random.default_rng(0).uniform(0, 255, (40, 50))
    edges = find_edges(grey)
    right, down = (gaussian_filter(grey, 1.0, order) for order in ((0, 1), (1, 0)))
    strength = np.hypot(right, down)
    odds = (strength / np.percentile(strength[4:-4, 4:-4], 90)) ** 4
    at = edges.rows, edges.columns
    assert len(edges.w) == (odds / (1 + odds) > 0.04)[4:-4, 4:-4].sum()
    assert edges.w == approx(odds[at] / (1 + odds[at]), abs=1e-5)
    assert edges.normals == approx(np.array([right[at], -down[at]]) / strength[at], abs=1e-5)


@pytest.mark.parametrize("count", [0, 3000])
@pytest.mark.parametrize("density", [model.SmoothDensity(), model.BoxDensity()])
def test_sharing_the_vertical_axis_changes_no_score(density, count):
    evidence = model.Evidence.of(edges_of(Angles(20, 10, 5), count), LENS)
    frames = camera.frame(np.arange(-45, 45.0).reshape(2, -1), 10, 5)
    expected = search.scores(evidence, frames, density)
    assert search.compass_scores(evidence, frames, density) == approx(expected, abs=0.01)


def simplex_search(function, simplex, reach):
    return nelder_mead(function, simplex, reach, place_tolerance=1e-4, value_tolerance=1e-4)


@pytest.mark.parametrize("reach", [5, 0.8])
@pytest.mark.parametrize("function", [rosen, lambda x: np.sqrt(np.abs(x - 1)).sum()])
def test_the_simplex_search_ends_where_scipys_does_and_no_higher_than_it_began(function, reach):
    simplex = np.random.default_rng(0).uniform(-0.7, 0.7, (4, 3))
    place, value = simplex_search(function, simplex, np.full(3, reach))
    expected = minimize(
        function,
        simplex[0],
        method="Nelder-Mead",
        bounds=[(-reach, reach)] * 3,
        options={"initial_simplex": simplex, "maxiter": 600},
    )
    assert place == approx(expected.x, abs=1e-6)
    assert value == function(place) <= min(map(function, simplex))


def test_the_simplex_search_stays_put_on_a_level_function():
    place, value = simplex_search(lambda _: 7.0, np.eye(3, 2), np.ones(2))
    assert (*place, value) == (1, 0, 7)
