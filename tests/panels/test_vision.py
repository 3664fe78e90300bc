"""The panels that learn from folders, as scripts use them."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.base.progress import finish
from hvgui.inference.hog import scaled
from hvgui.inference.parsing import body
from hvgui.lecture import Slide, UnreadableSlide
from hvgui.lecture.files import open_lecture, save_lecture
from hvgui.panels import find_panel, panel_for
from hvgui.panels.parsing import pictures as figures
from hvgui.panels.parts import scenes
from hvgui.scene import Scene, evaluate
from tests import folders

BARS = {
    "labeling": lambda r: r["pixel_accuracy"] >= 0.86 and r["class_mean_accuracy"] >= 0.81,
    "motion": lambda r: r["endpoint_error"] <= 0.26,
    "parsing": lambda r: r["pck"] >= 0.6,
    "parts": lambda r: r["ap50"] >= 0.94 and r["ap70"] >= 0.41,
}
every_system = pytest.mark.parametrize("panel", BARS)


@every_system
def test_the_shipped_weights_reach_the_bar_on_real_data(panel, real_data):
    assert BARS[panel](hvgui.run(panel, data=real_data(panel)).readouts)


@every_system
def test_a_folder_is_learnt_and_the_weights_outlive_it(panel, tmp_path):
    folder, file = getattr(folders, panel)(tmp_path / "mine"), tmp_path / "a.hvgui"
    assert panel_for(folder).id == panel
    scene = finish(Scene.of(panel).adjusted(None, folder, {"train": True}).trained())
    readouts = finish(evaluate(scene)).readouts
    assert BARS[panel](readouts)
    save_lecture(file, (Slide.of(scene),))
    (again,) = open_lecture(file)
    assert finish(evaluate(again.scenes[0])).readouts == readouts
    shutil.rmtree(folder)
    outcome = finish(evaluate(again.scenes[0]))
    assert "mine is not here" in outcome.warnings[0]
    assert "learnt on mine" in outcome.figure.note

    record = json.loads(file.read_text())
    weights = next(each for each in record["assets"].values() if each["kind"] == "weights")
    weights["arrays"]["train"] = [[1], "x"]
    file.write_text(json.dumps(record))
    assert isinstance(open_lecture(file)[0], UnreadableSlide)


_BOXES = "id,x0,y0,x1,y1,difficult\n"


def _write(text):
    return lambda path: path.write_text(text)


def _picture(width, height, value=0):
    return Image.new("L", (width, height), value).save


@pytest.mark.parametrize(
    ("panel", "file", "spoil", "message"),
    [
        ("labeling", "labels/b.png", None, "labels/b.png is missing"),
        ("labeling", "split.csv", None, "split.csv is missing"),
        ("labeling", "labels/d.png", _picture(9, 9), "labels/d.png is 9 × 9"),
        ("labeling", "labels/d.png", _picture(60, 40, 7), "labels/d.png must be grey"),
        ("labeling", "labels/a.png", _picture(60, 40, 255), "of a are all void"),
        ("labeling", "images/a.png", _write("no"), "a.png"),
        ("labeling", "classes.csv", _write("index,name\n1,x\n2,y\n"), "classes.csv"),
        ("motion", "split.csv", _write("id,split\na,train\n"), "nothing as test"),
        ("motion", "split.csv", _write("id,split\n../a,train\n"), "'../a'"),
        ("motion", "split.csv", _write("a\nb\n"), "columns id and split"),
        ("motion", "flow/d.flo", _write("PIEH"), "d.flo is cut short"),
        ("motion", "images/a_1.png", _picture(9, 9), "a_1.png is 9 × 9"),
        ("parsing", "images/d.jpg", None, "images/d.jpg is missing"),
        ("parsing", "images/a.jpg", _picture(20, 20), "joints.csv .* far outside a.jpg"),
        ("parsing", "joints.csv", _write("id,joint,x,y\na,0,1,2\n"), "0 to 13 of a, once each"),
        ("parsing", "joints.csv", _write("id,joint,x,y\na,0,1,nan\n"), "'nan' for y of a"),
        ("parts", "boxes.csv", _write("id,x0,y0\n"), "x1, y1 and difficult"),
        ("parts", "boxes.csv", _write(f"{_BOXES}a,9,0,5,9,0\n"), "give a x0 < x1"),
        ("parts", "boxes.csv", _write(f"{_BOXES}a,0,0,5,9,0\n"), "no box.* in the test split"),
    ],
)
def test_a_missing_or_mismatched_file_is_named(tmp_path, panel, file, spoil, message):
    folder = getattr(folders, panel)(tmp_path)
    (spoil or type(folder).unlink)(folder / file)
    with pytest.raises(hvgui.InputError, match=message):
        hvgui.run(panel, data=folder, train=True)


def test_a_split_saved_by_a_spreadsheet_is_the_same(tmp_path):
    before = hvgui.run("motion", data=folders.motion(tmp_path)).readouts
    text = '"Split";"ID";\r\nTrain; a;\r\n;;\r\nTEST;d;\r\ntest;e\r\n'
    (tmp_path / "split.csv").write_bytes(text.encode("utf-16"))
    assert hvgui.run("motion", data=tmp_path).readouts == before


def test_weights_for_other_classes_score_nothing(tmp_path):
    run = hvgui.run("labeling", data=folders.labeling(tmp_path))
    assert run.readouts["pixel_accuracy"] is None
    assert "Train first" in run.warnings[0]


def test_boxes_saved_with_decimal_commas_are_the_same(tmp_path):
    before, file = hvgui.run("parts", data=folders.parts(tmp_path)).readouts, tmp_path / "boxes.csv"
    file.write_text(file.read_text().replace(",", ";").replace(".", ","))
    assert hvgui.run("parts", data=tmp_path).readouts == before


@pytest.mark.parametrize("size", [0.6, 5])
def test_people_are_found_in_a_photograph_of_any_size(size):
    assert (
        hvgui.run("parts", data=scaled(scenes.walkers((0,)).pixels, size), threshold=0).readouts[
            "detections"
        ]
        == 3
    )


@pytest.mark.parametrize("size", [0.25, 2])
def test_a_person_who_fills_half_a_photograph_is_parsed(size):
    figure = figures.picture_of(
        figures.GeneratedFigure((-25, -15, 25, 15, -10, -5, 10, 5), 0, (0,))
    )
    wide = np.pad(figure.pixels, [(0, 300), (0, 500), (0, 0)], "median")
    panel = find_panel("parsing")
    result = finish(panel.solve(panel.with_data(panel.params(), scaled(wide, size))))
    shown = len(result.pixels) / len(wide)
    assert body.correct_joints(result.seen.pose(result.parse) / shown, figure.truth).mean() > 0.7


def test_a_pin_and_a_switch_are_obeyed_and_cost_score():
    panel = find_panel("parsing")
    free, held = (
        finish(panel.solve(panel.params(**each))) for each in ({}, {"pin": "b", "leg_a": 2})
    )
    assert (free.score_lost, free.pck) == (0, 1)
    assert held.score_lost > 0
    assert body.branches_of(held.parser.graph, "leg_a")[1] in held.parse.parts
    pin = np.multiply([panel.params().pin_x, panel.params().pin_y], held.pixels.shape[1::-1])
    assert np.abs(held.seen.pose(held.parse)[11] - pin).max() <= body.CELL / held.seen.scale[0]


def test_toys_are_sorted_by_kind_and_need_their_parts():
    run = hvgui.run("parts", preset="kinds", train=True)
    assert "sort 100% of the toys" in run.headline
    assert run.readouts["ap50"] > run.readouts["rigid_ap50"] + 0.1
