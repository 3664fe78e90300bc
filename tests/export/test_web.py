"""What a web page holds, read without a browser."""

import base64
import json
import re
import zlib
from dataclasses import replace

import pytest

import hvgui
from hvgui.base.files import resource
from hvgui.base.progress import finish
from hvgui.export.tasks import ExportTask, export_files
from hvgui.export.web import budget, document
from hvgui.export.web.sliders import choose_slider
from hvgui.export.web.steadying import held_axes
from hvgui.figure import Axis
from hvgui.lecture import Slide, SlideText
from hvgui.lecture.files import open_lecture
from hvgui.panels import find_panel
from hvgui.scene import Scene, evaluate
from tests.slides import DERIVATION, PREDICTION, QUESTION, RIDGE


@pytest.fixture(autouse=True)
def _few_positions(monkeypatch):
    monkeypatch.setattr(budget, "MOST_POSITIONS", 7)


@pytest.fixture
def export(tmp_path):
    def written(*slides, **options):
        task = ExportTask(slides, tmp_path / "talk.html", **options)
        warnings = finish(export_files(task))
        return task.path.read_text(encoding="utf-8"), warnings

    return written


def unpacked(html):
    """Return the parts of the first slide with a scene, and that scene after each step."""
    packed = re.search(r'<script type="text/plain">(.*?)</script>', html)[1]
    *parts, contents = map(json.loads, zlib.decompress(base64.b64decode(packed)).splitlines())
    return parts, [contents["states"][state][0] for state in contents["steps"]]


def stops_of(scene):
    plots = [plot.key for plot in finish(evaluate(scene)).figure.plots]
    return finish(choose_slider(scene, None, plots))


def test_the_same_slides_give_the_same_bytes_and_notes_stay_private(export):
    html, warnings = export(DERIVATION, PREDICTION)
    assert (html, warnings) == (export(DERIVATION, PREDICTION)[0], [])
    assert "Press D." not in html


def test_what_is_hidden_is_in_no_frame_until_its_step(export):
    parts, (question, answer, _) = unpacked(export(PREDICTION)[0])
    assert len(question["frames"]) == len(answer["frames"]) > 1
    for hidden, shown in zip(question["frames"], answer["frames"], strict=True):
        assert "What do you expect?" in parts[hidden["texts"]["headline"]]
        assert parts[hidden["texts"]["readouts"]] == parts[hidden["texts"]["note"]] == ""
        assert parts[shown["texts"]["readouts"]]
        for layout in ("wide", "narrow"):
            assert len(hidden[layout]["layers"]) < len(shown[layout]["layers"])


def test_a_sweep_is_the_slider_and_the_style_is_obeyed(tmp_path):
    path = tmp_path / "ridge.html"
    run = hvgui.run("phase-space", sigma=0.237)
    run.export(path, sweep=("sigma", 0.1, 0.5), theme="dark", plot=run.plots[0], bare=True)
    html = path.read_text(encoding="utf-8")
    parts, (series,) = unpacked(html)
    values = [frame["value"] for frame in series["frames"]]
    assert (values[0], values[series["own"]], values[-1]) == ("0.1", "0.237", "0.5")
    assert {parts[part] for part in series["frames"][0]["texts"].values()} == {""}
    assert "color-scheme: dark" in html


def test_a_panel_whose_main_control_is_its_step_plays_each_step():
    scene = Scene.opening(find_panel("latent-svm"))
    stops = stops_of(scene)
    assert stops.parameter == "step"
    assert stops.values == tuple(range(finish(evaluate(scene)).timeline.last + 1))


def test_a_main_control_that_does_not_apply_gives_way_to_another():
    panel = find_panel("marginals")
    applies = panel.parameter(panel.main_control).when
    presets = (panel.preset(preset.name) for preset in panel.presets)
    params = next(params for params in presets if not applies(params))
    assert panel.parameter(stops_of(Scene(panel, params)).parameter).when(params)


def test_a_reveal_does_not_change_the_slider():
    assert stops_of(QUESTION) == stops_of(RIDGE)


def test_axes_hold_still_until_a_curve_would_be_too_small():
    axes = [Axis("y", 0, high) for high in (1, 2, 3, 20, 40)]
    assert [axis.high for axis in held_axes(axes, start=1, most_stretch=3)] == [3, 3, 3, 40, 40]


def test_a_shipped_lecture_keeps_to_its_budget_though_its_frames_are_large():
    frame_bytes = 15_000  # several times the usual
    slides = open_lecture(resource("lectures", "hidden-variables.hvgui"))
    shares = budget.SizeBudget(slides)
    total = 0
    for _ in (
        each for slide in slides for state in budget.distinct_states(slide) for each in state
    ):
        size = frame_bytes * min(shares.positions(frame_bytes, frame_bytes), 25)
        shares.spend(size, sliders=1)
        total += size
    assert total <= budget.FRAME_BYTES < budget.MOST_BYTES


def test_with_no_room_a_slider_keeps_its_ends_and_earlier_steps_wait(export, monkeypatch):
    monkeypatch.setattr(budget, "FRAME_BYTES", 0)
    monkeypatch.setattr(budget, "MOST_SLIDERS", 1)
    monkeypatch.setattr(document, "MOST_BYTES", 1000)
    html, (warning,) = export(PREDICTION)
    _, (first, _, last) = unpacked(html)
    assert len(first["frames"]) == 1
    assert first["label"] == last["label"] != ""
    assert len(last["frames"]) - budget.LEAST_POSITIONS in (0, 1)
    assert last["frames"][last["own"]]["value"] == "0.3"
    assert "Export the lecture in parts" in warning


def test_faults_in_the_words_are_named(export):
    faulty = replace(DERIVATION, text=SlideText(words="$\\frac{1$\n\n![](far.png)"), steps=())
    html, warnings = export(DERIVATION, faulty)
    assert [warning[:20] for warning in warnings] == [
        "Slide 2: The braces ",
        "Slide 2: The picture",
    ]
    assert "[picture: far.png]" in html


def test_progress_rises_and_a_cancelled_export_leaves_nothing(tmp_path):
    work = export_files(ExportTask((PREDICTION, Slide((RIDGE,))), tmp_path / "talk.html"))
    fractions = [next(work).fraction for _ in range(30)]
    work.close()
    assert fractions == sorted(fractions)
    assert 0 < fractions[-1] < 1
    assert list(tmp_path.iterdir()) == []
