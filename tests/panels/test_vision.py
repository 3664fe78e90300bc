"""The panels that learn from folders, as scripts use them."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.base.progress import finish
from hvgui.lecture import BadScene, Scene, evaluate
from hvgui.lecture.files import open_lecture, save_lecture
from hvgui.panels import panel_for
from tests import folders

BARS = {
    "labeling": lambda r: r["pixel_accuracy"] >= 0.86 and r["class_mean_accuracy"] >= 0.81,
    "motion": lambda r: r["endpoint_error"] <= 0.26,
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
    save_lecture(file, (scene,))
    (again,) = open_lecture(file)
    assert finish(evaluate(again)).readouts == readouts
    shutil.rmtree(folder)
    outcome = finish(evaluate(again))
    assert "mine is not here" in outcome.warnings[0]
    assert "learnt on mine" in outcome.figure.note

    record = json.loads(file.read_text())
    weights = next(each for each in record["assets"].values() if each["kind"] == "weights")
    weights["arrays"]["train"] = [[1], "x"]
    file.write_text(json.dumps(record))
    assert isinstance(open_lecture(file)[0], BadScene)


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


def test_euclidean_slowness_moves_stripes_at_right_angles():
    def seen(**values):
        return hvgui.run("motion", preset="aperture", subpixel=False, **values).readouts[
            "median_flow"
        ]

    assert seen() == [2, 2]
    assert sum(seen(round_slowness=False)) == 4


def test_sparse_dots_need_the_upper_levels():
    one, four = (
        hvgui.run("motion", preset="dots", levels=n).readouts["endpoint_error"] for n in (1, 4)
    )
    assert four < one / 2


def test_frames_of_two_sizes_are_refused():
    with pytest.raises(hvgui.InputError, match="differ in size"):
        hvgui.run("motion", data=np.eye(20), second=np.eye(30))
