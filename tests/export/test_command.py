"""The command that the export dialog copies makes the same scene, in the same style."""

from dataclasses import replace
from pathlib import Path

import pytest

from hvgui.cli import main
from hvgui.export import ExportTask
from hvgui.export.command import SCENE_FILE, export_arguments
from hvgui.figure.description.view import AxisView, OwnLabel, View
from hvgui.lecture import Slide
from hvgui.lecture.files import open_lecture
from hvgui.panels import all_panels
from hvgui.scene import Scene
from tests.slides import QUESTION, RIDGE


def arguments(scene, name="a.hvgui", **options):
    return export_arguments(ExportTask((Slide.of(scene),), Path(name), **options))


@pytest.mark.parametrize("panel", all_panels(), ids=lambda panel: panel.id)
def test_every_preset_is_named_and_not_spelt_out(panel):
    for preset in panel.presets:
        words = arguments(Scene(panel, panel.preset(preset.name)))
        assert (words[1], "--set" in words) == (panel.id, False)


@pytest.mark.parametrize(
    "scene",
    [
        replace(
            RIDGE.with_values(sigma=1 / 3, prior="box"),
            view=View(
                (AxisView("curves", "y", (-1.0, 2.5)),), labels=(OwnLabel("curves", "x", "$a=b$"),)
            ),
        ),
        Scene.of("em").with_values(start_means="-6,0.5,4", step=3),
        Scene.of("own-model").with_values(f="a s h^2", **{"let.a": 0.5}, h_range="-1,3"),
    ],
    ids=lambda scene: scene.panel.id,
)
def test_the_command_rebuilds_the_scene(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments(scene)) == 0
    assert open_lecture(tmp_path / "a.hvgui")[0].scenes == (scene,)


def test_the_style_becomes_flags_and_what_flags_cannot_say_needs_the_scenes_file():
    words = arguments(QUESTION, "a.pdf", size="8.6x6cm", font_size=8.0, bare=True)
    assert " ".join(words) == f"export {SCENE_FILE} --size 8.6x6cm --font-size 8 --bare -o a.pdf"
    assert arguments(Scene.of("em").with_values(data=[1, 2, 5, 6]))[1] == SCENE_FILE
