import csv
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import hvgui
from hvgui.base.errors import InputError
from hvgui.base.progress import finish
from hvgui.figure import series
from hvgui.figure.text.markup import to_plain
from hvgui.inference.learning.kernels import with_bias
from hvgui.lecture import Slide, files
from hvgui.scene import Scene, evaluate
from tests.inference.test_learning import scikit_objective

POINTS = {"a": [1, 2, 7, 9, 3, 8], "kind": ["x", "x", "y", "y", "NA", "x"], "b": [5, 3, 1, 4, 2, 2]}


def readouts(panel="max-margin", **options):
    return hvgui.run(panel, **options).readouts


def figure_of(panel="max-margin", preset=None, data=None, **values):
    return finish(evaluate(Scene.of(panel).adjusted(preset, data, values))).figure


def marks_of(figure, plot):
    return {mark.key: mark for mark in figure.plot(plot).marks}


def test_the_slider_runs_from_logistic_regression_to_the_svm():
    warm, cold = readouts(), readouts(temperature=0)
    assert (warm["objective"], warm["support_vectors"]) == approx((3.64568927, 10))
    assert (cold["objective"], cold["support_vectors"], *cold["weights"]) == approx(
        (3.0390625, 5, 0.375, 0.5, -0.25)
    )
    assert readouts(temperature=0, tied=False, margin=0)["weights"] == [0, 0, 0]
    assert readouts(temperature=0, kernel="rbf", c=10)["objective"] == approx(7.38020865)


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize(
    ("name", "label", "columns"),
    [
        ("iris", "Species", "Petal.Length,Petal.Width"),
        ("iris", "Species", "Sepal.Length,Sepal.Width,Petal.Length,Petal.Width"),
        ("penguins", "species", "bill_length_mm,bill_depth_mm"),
        ("penguins", "sex", "bill_depth_mm,body_mass_g"),
    ],
)
def test_real_tables_agree_with_scikit_learn(real_table, name, label, columns, temperature):
    path, names = real_table(f"{name}.csv"), columns.split(",")
    rows = [
        row
        for row in csv.DictReader(path.read_text().splitlines())
        if all(row[key] not in ("", "NA") for key in (label, *names))
    ]
    x = np.array([[row[key] for key in names] for row in rows], float)
    y = np.unique([row[label] for row in rows], return_inverse=True)[1]
    found = readouts(data=path, label=label, columns=columns, temperature=temperature)
    assert found["objective"] == approx(
        scikit_objective(with_bias((x - x.mean(axis=0)) / x.std(axis=0)), y, temperature), rel=1e-6
    )


def test_a_label_may_be_words_or_numbers_and_units_do_not_matter():
    run = hvgui.run("max-margin", data=POINTS)
    numbers = np.array([[1e3, 5, 0], [2e3, 3, 0], [7e3, 1, 1], [9e3, 4, 1], [8e3, 2, 0]])
    assert readouts(data=numbers)["weights"] == approx(run.readouts["weights"])
    assert ["standardised" in run.warnings[-2], "Skipped 1 row" in run.warnings[-1]] == [True] * 2
    assert len(readouts(data=POINTS, columns="a")["weights"]) == 2


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"data": np.random.default_rng(0).random((20, 2))}, "has no label"),
        ({"data": POINTS, "label": "knid"}, "Did you mean 'kind'"),
        ({"data": POINTS, "label": "b", "columns": "a,b"}, "is the label"),
        ({"losses": [1, 2, 3]}, "up to 2 numbers"),
    ],
)
def test_what_cannot_be_fitted(options, complaint):
    with pytest.raises(InputError, match=complaint):
        readouts(**options)


def test_a_costlier_mistake_moves_the_boundary_and_the_matrix_may_have_its_zeros():
    even, costly = (
        readouts(preset="costly-miss", losses=losses) for losses in ([1, 1], [0, 1, 4, 0])
    )
    assert costly == readouts(preset="costly-miss")
    assert costly["weights"][2] > even["weights"][2] + 0.5


def test_held_out_error_nears_the_best_possible():
    found = readouts(view="held-out", example="blobs", count=100)
    assert (found["held_out_logistic"], found["held_out_svm"]) == approx(
        (0.052, 0.052), abs=0.005
    )  # Φ(−1.3/0.8)


def test_labels_are_saved_with_their_table():
    slide = Slide.of(Scene.of("max-margin").adjusted(None, POINTS, {}))
    text = files.to_bytes((slide,)).decode()
    assert files.parse(text, "talk") == (slide,)
    assert "damaged" in files.parse(text.replace('"0011.0"', '"0017.0"'), "talk")[0].reason


def test_the_hidden_place_takes_the_glyphs_from_chance_to_nearly_perfect():
    runs = [readouts("latent-svm", seed=seed) for seed in range(10)]
    assert np.mean([run["test_accuracy"] for run in runs]) >= 0.98
    assert np.mean([run["pixel_accuracy"] for run in runs]) < 0.6


def test_a_random_start_gets_stuck_and_cooling_rescues_it():
    stuck, cooled = (
        readouts("latent-svm", preset=preset) for preset in ("local-optimum", "cooling")
    )
    assert stuck["test_accuracy"] < 0.9 < 0.98 < cooled["test_accuracy"]
    assert cooled["objective"] < stuck["objective"] / 3


def test_glyphs_that_are_alike_or_blank_leave_it_at_chance():
    for glyph in ([0] * 9, [1, 1, 1, 0, 1, 0, 0, 1, 0]):
        found = readouts(
            "latent-svm", first_glyph=glyph, second_glyph=glyph, noise=0.25 * max(glyph)
        )
        assert found["test_accuracy"] == approx(0.5, abs=0.06)


def test_each_label_draws_the_rows_that_have_it():
    data = POINTS | {"sex": list("fmfmfm")}
    for label, count in (("sex", 6), ("kind", 5), ("sex", 6)):
        assert len(marks_of(figure_of(data=data, label=label), "points")["points"].x) == count


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"preset": "few-points", "c": 3}, "nearest tested value, C = 1,"),
        ({"preset": "few-points"}, "At C = 10,"),
        ({"prior": "l1", "c": 3}, "keeps all 3 weights."),
        ({"prior": "l1", "c": 1}, "2 of the 3 weights in w; the other is"),
        ({"preset": "svm"}, "could be deleted"),
        ({"preset": "svm", "data": POINTS, "c": 100}, "only set the columns' scaling"),
        ({"preset": "costly-miss"}, "A costlier mistake"),
        ({"preset": "costly-miss", "example": "ten"}, "costs the same"),
        ({"preset": "costly-miss", "temperature": 1}, "plays no part"),
        ({"preset": "costly-miss", "losses": [0, 0]}, "no loss for any mistake"),
    ],
)
def test_the_headline_claims_only_what_holds(options, words):
    assert words in to_plain(figure_of(**options).headline)


def test_one_class_has_no_boundary_and_three_points_have_three_folds():
    figure = figure_of(data={"a": [1, 2, 4, np.nan], "kind": list("xxxy")}, view="held-out")
    assert "nothing to separate" in figure.headline
    assert "boundary-1" not in marks_of(figure, "points")
    assert "3-fold" in figure.note


def test_with_no_losses_nothing_pulls_and_nothing_is_shaded():
    figure = figure_of(preset="costly-miss", losses=[0, 0])
    assert readouts(preset="costly-miss", losses=[0, 0])["support_vectors"] == 0
    assert np.ptp(marks_of(figure, "points")["points"].scale) == 0
    assert "Shading" not in figure.note


def test_with_unequal_losses_every_point_is_on_a_curve_and_none_is_cut_off_at_the_left():
    figure = figure_of(preset="costly-miss")
    curve, points = (marks_of(figure, "cost")[key] for key in ("now", "points"))
    gap = np.flatnonzero(np.isnan(curve.x))[0]
    misses = [
        np.abs(np.interp(points.x, curve.x[part], curve.y[part]) - points.y)
        for part in (slice(gap), slice(gap + 1, None))
    ]
    assert np.min(misses, axis=0) == approx(0, abs=1e-6)
    assert points.x.min() > figure.plot("cost").x.low


def test_nothing_is_left_on_the_hidden_curve_of_weights():
    scene = Scene.of("max-margin").adjusted("no-loss", None, {})
    figure = finish(evaluate(replace(scene, hidden=frozenset({"norms/norm"})))).figure
    marks = marks_of(figure, "norms")
    assert set(marks) == {"here", "temperature"}
    assert marks["temperature"].y == 0


def test_the_bound_is_said_to_fall_only_when_it_has():
    def headline(step):
        return figure_of("latent-svm", "cooling", step=step).headline

    marks = marks_of(figure_of("latent-svm", "cooling"), "objective")
    assert "bound starts at" in headline(1)
    assert "falls to" in headline(2)
    assert "a new bound starts" in headline(marks["bound-1"].x[0])


@pytest.mark.parametrize("temperature", [0, 0.1, 1])
def test_a_place_is_a_cloud_when_warm_and_a_box_when_cold(temperature):
    marks = marks_of(figure_of("latent-svm", temperature=temperature), "images")
    drawn = len(marks["cloud-0"].x) > 0, len(marks["box-0"].x) > 0
    assert drawn == (temperature > 0, temperature == 0)


def test_each_image_shows_its_class_from_the_start():
    marks = marks_of(figure_of("latent-svm", step=0), "images")
    assert [marks[f"frame-{at}"].role for at in range(12)] == [series(0), series(1)] * 6


def test_the_bounds_preset_tells_the_ramp_from_the_hinge():
    marks = marks_of(figure_of("latent-svm", "bounds"), "costs")
    assert marks["hinge-now"].y > marks["ramp-now"].y + 0.3
