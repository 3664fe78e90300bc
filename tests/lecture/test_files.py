import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from hvgui.base.errors import InputError
from hvgui.base.progress import finish
from hvgui.lecture import Slide, SlideText, UnreadableSlide, files
from hvgui.lecture.slide_records import slide_record
from hvgui.panels import all_panels
from hvgui.scene import Scene, evaluate

FIXTURES = Path(__file__).parent / "fixtures"  # written by past releases: never edit or remake them
ONE_PANEL_EACH = sorted(set(FIXTURES.glob("v1-*.hvgui")) - {FIXTURES / "v1-lecture.hvgui"})
WITH_TABLE = Scene.of("em").adjusted(None, [[0.1, 2], [1, np.nan], [5, 1 / 3], [7, 8]], {})


def document(*scenes):
    slides = (Slide.of(each) if isinstance(each, Scene) else each for each in scenes)
    return json.loads(files.to_bytes(tuple(slides)))


def reopened(content):
    slides = files.parse(json.dumps(content), "talk.hvgui")
    return tuple(each.scenes[0] if getattr(each, "scenes", ()) else each for each in slides)


def assert_whole(slide, saved):
    """A later release may add parameters to a version 1 scene, but never change one."""
    again = json.loads(json.dumps(slide_record(slide, {})))
    again |= again.pop("scenes")[0] | {"caption": again.get("caption", "")}
    for part, value in saved.items():
        if isinstance(value, dict):
            assert value.items() <= again[part].items()
        else:
            assert value == again[part]


@pytest.mark.parametrize("path", ONE_PANEL_EACH, ids=lambda path: path.stem)
def test_version_1_files_open_whole(path):
    (slide,), (saved,) = files.open_lecture(path), json.loads(path.read_bytes())["scenes"]
    assert_whole(slide, saved)
    assert any(value is not None for value in finish(evaluate(slide.scenes[0])).readouts.values())


def test_a_version_1_lecture_is_whole_after_a_round_through_version_2(tmp_path):
    path = FIXTURES / "v1-lecture.hvgui"
    files.save_lecture(tmp_path / "again.hvgui", files.open_lecture(path))
    old, new = (json.loads(each.read_bytes()) for each in (path, tmp_path / "again.hvgui"))
    assert (old["version"], new["version"], new["assets"].keys()) == (1, 2, old["assets"].keys())
    lecture = files.open_lecture(tmp_path / "again.hvgui")
    for slide, saved in zip(lecture, old["scenes"], strict=True):
        assert_whole(slide, saved)
    assert [type(slide) for slide in lecture] == [Slide, Slide, UnreadableSlide, Slide]
    assert lecture[0].scenes[0].params.data.values.ravel().tolist() == [1.5, 2, 8, 9.25]
    assert [line.text for line in lecture[0].text.lines] == ["$5 or $6", "*plain*"]
    assert "the class is" in finish(evaluate(lecture[1].scenes[0])).figure.headline


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_the_scene_in_a_version_1_picture_opens_whole(ending):
    expected = Slide(
        (Scene.of("laplace").with_values(alpha=9),), SlideText("A title", "$5 or $6", is_plain=True)
    )
    assert files.open_lecture(FIXTURES / f"v1-picture.{ending}") == (expected,)


def test_every_preset_survives_saving_with_every_parameter_written(tmp_path):
    lecture = tuple(
        Slide.of(Scene(panel, panel.preset(preset.name), pin=panel.params()), words="σ \ud800\n")
        for panel in all_panels()
        for preset in panel.presets
    )
    files.save_lecture(tmp_path / "all.hvgui", lecture)
    assert files.open_lecture(tmp_path / "all.hvgui") == lecture
    for slide, saved in zip(lecture, document(*lecture)["slides"], strict=True):
        scene, (record,) = slide.scenes[0], saved["scenes"]
        assert record["parameters"].keys() == record["pin"].keys() == scene.panel.parameters.keys()


def test_a_table_is_embedded_exactly_and_once():
    lecture = WITH_TABLE, replace(WITH_TABLE.with_values(components=1), pin=WITH_TABLE.params)
    assert len(document(*lecture)["assets"]) == 1
    assert reopened(document(*lecture)) == lecture


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "damaged"),
        (b'{"format": "hvgui lecture", "version": 1, "scenes": [{"pa', "damaged.*line 1"),
        (b"\x00\x01\x02binary", "not text"),
        (b"[" * 100_000, "nests too deeply"),
        (b'{"cells": []}', "not an hvgui lecture"),
        (b'{"format": "hvgui lecture", "version": 3}', "format 3.*newer hvgui"),
        (b'{"format": "hvgui lecture", "version": 1, "scenes": 3}', "should be a list"),
        (
            b'{"format": "hvgui lecture", "version": 1, "scenes": [' + b"{}," * 1000 + b"{}]}",
            "1,001 slides",
        ),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_opened_says_why(tmp_path, content, complaint):
    (tmp_path / "talk.hvgui").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        files.open_lecture(tmp_path / "talk.hvgui")


def test_save_never_writes_what_open_would_refuse(tmp_path, monkeypatch):
    path = tmp_path / "talk.hvgui"
    files.save_lecture(path, (Slide.of(WITH_TABLE),))
    saved = path.read_bytes()
    with pytest.raises(InputError, match="at most 1,000 slides"):
        files.save_lecture(path, (Slide.of(WITH_TABLE),) * 1001)
    monkeypatch.setattr(files, "MOST_BYTES", len(saved) - 1)
    for refused in (
        lambda: files.save_lecture(path, (Slide.of(WITH_TABLE),)),
        lambda: files.open_lecture(path),
    ):
        with pytest.raises(InputError, match="larger than the limit"):
            refused()
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (saved, [path])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda scene: scene.update(panel="future"), "Unknown panel"),
        (lambda scene: scene["parameters"].update(components=99), "outside its range"),
        (lambda scene: scene["parameters"].update(novel=1), "Unknown parameter"),
        (lambda scene: scene.update(layers=[]), "does not know"),
        (lambda scene: scene.update(pin={"data": "table.csv"}), "reference to a table"),
    ],
)
def test_a_bad_scene_costs_no_other_and_is_saved_again_unchanged(spoil, reason):
    content = document(WITH_TABLE, Scene.of("gbr"))
    spoil(content["slides"][0]["scenes"][0])
    bad, good = reopened(content)
    assert reason in bad.reason
    assert good == Scene.of("gbr")
    assert document(bad, good) == content


def test_any_value_anywhere_gives_a_scene_or_a_reason():
    junk = [None, True, -1, 10**400, float("nan"), "x", "", [], [[1], 2], [None], {}, {"asset": 1}]
    whole = document(replace(WITH_TABLE, pin=WITH_TABLE.params))
    (slide,), (asset,) = whole["slides"], whole["assets"].values()
    (record,) = slide["scenes"]
    kinds = set()
    for part in (slide, record, record["parameters"], asset):
        for name, kept in part.items():
            for part[name] in junk:
                (entry,) = reopened(whole)
                kinds.add(type(entry))
                assert type(reopened(document(entry))[0]) is type(entry)
            part[name] = kept
    assert kinds == {Scene, Slide, UnreadableSlide}


def test_a_large_table_is_packed_exactly_and_damage_is_caught():
    values = np.random.default_rng(0).normal(size=(80_000, 2))
    values[5, 1] = np.nan
    scene = Scene.of("em").adjusted(None, values, {})
    content = document(scene)
    assert reopened(content) == (scene,)
    (table,) = content["assets"].values()
    table["packed"] = table["packed"][:-12]
    assert "damaged" in reopened(content)[0].reason
