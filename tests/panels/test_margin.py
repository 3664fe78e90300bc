import csv

import numpy as np
import pytest
from pytest import approx

import hvgui
from hvgui.base.errors import InputError
from hvgui.inference.learning.kernels import with_bias
from hvgui.lecture import Scene, files
from tests.inference.test_learning import scikit_objective

POINTS = {"a": [1, 2, 7, 9, 3, 8], "kind": ["x", "x", "y", "y", "NA", "x"], "b": [5, 3, 1, 4, 2, 2]}


def readouts(panel="max-margin", **options):
    return hvgui.run(panel, **options).readouts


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
    scene = Scene.of("max-margin").adjusted(None, POINTS, {})
    text = files.to_bytes((scene,)).decode()
    assert files.parse(text, "talk") == (scene,)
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
