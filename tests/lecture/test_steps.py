"""Build steps: what they change, how they glide, and how they are saved."""

import json
import pickle
from dataclasses import replace
from itertools import pairwise

import pytest

from hvgui.base.progress import finish
from hvgui.figure.description.view import AxisView, View
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.lecture import BuildStep, Slide, UnreadableSlide, files
from hvgui.panels import all_panels
from hvgui.scene import Scene, evaluate
from hvgui.scene.changes import Glide, SceneChange
from tests.slides import ITERATION, LECTURE, MIXTURE, NOISY, PREDICTION, QUESTION, RIDGE


def saved_and_opened(*slides):
    return files.parse(files.to_bytes(slides).decode(), "talk.hvgui")


def test_slides_of_every_kind_survive_saving_and_a_child_process():
    assert saved_and_opened(*LECTURE) == LECTURE
    assert pickle.loads(pickle.dumps(LECTURE)) == LECTURE


@pytest.mark.parametrize("panel", all_panels(), ids=lambda panel: panel.id)
def test_a_step_can_lead_from_any_preset_to_the_next_and_is_saved(panel):
    scenes = [Scene(panel, panel.preset(preset.name)) for preset in panel.presets]
    steps = tuple(BuildStep.between((a,), (b,)) for a, b in pairwise(scenes))
    (slide,) = saved_and_opened(Slide((scenes[0],), steps=steps))
    assert [slide.after(step).scenes[0] for step in range(len(scenes))] == scenes
    assert all(slide.describe_step(number) for number in range(1, len(scenes)))


def test_a_step_can_pin_sweep_and_zoom():
    view = View((AxisView("curves", "x", (0.1, 0.5)),), enlarged="curves")
    after = replace(NOISY, pin=RIDGE.params, view=view, sweep=RIDGE.whole_sweep("x", "profile_map"))
    steps = BuildStep.between((RIDGE,), (after,)), BuildStep.between((after,), (RIDGE,))
    (slide,) = saved_and_opened(Slide((RIDGE,), steps=steps))
    assert [slide.after(step).scenes for step in (1, 2)] == [(after,), (RIDGE,)]


def test_a_change_leaves_alone_whatever_it_does_not_name():
    reveal = SceneChange.between(QUESTION, RIDGE)
    assert reveal.applied_to(QUESTION.with_values(x=2)) == RIDGE.with_values(x=2)


def test_steps_are_described():
    assert PREDICTION.describe_step(1) == "Reveal “marginal” and the answer"
    assert PREDICTION.describe_step(2) == "Glide noise σ to 0.3"
    assert ITERATION.describe_step(1) == "Play to step 1"


def test_a_glide_follows_its_slider_from_end_to_end():
    glide = Glide(NOISY, RIDGE)
    sigmas = [glide.at(fraction).params.sigma for fraction in (0, 0.5, 1)]
    assert sigmas == pytest.approx([0.3, (0.3 * 0.05) ** 0.5, 0.05])  # its scale is logarithmic


def test_a_run_plays_forward_to_its_end_and_a_choice_does_not_glide():
    assert Glide(MIXTURE, MIXTURE.with_values(step=None), last_step=2).at(0.5).params.step == 1
    assert Glide(MIXTURE.with_values(step=3), MIXTURE).seconds == 0
    assert Glide(RIDGE, NOISY.with_values(prior="box")).seconds == 0


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"lines": -1}, "whole number"),
        ({"scenes": [{}, {}]}, "each scene"),
        ({"scenes": [{"parameters": {"sigma": -1}}]}, "outside its range"),
        ({"scenes": [{"parameters": {"sigmaa": 1}}]}, "Did you mean"),
        ({"sound": "bell"}, "does not know"),
    ],
)
def test_a_bad_step_costs_only_its_slide_which_is_kept(step, reason):
    content = json.loads(files.to_bytes((PREDICTION, ITERATION)))
    content["slides"][0]["steps"].append(step)
    bad, good = files.parse(json.dumps(content), "talk.hvgui")
    assert (reason in bad.reason, good) == (True, ITERATION)
    assert json.loads(files.to_bytes((bad, good))) == content


def test_any_value_in_a_slide_or_a_step_gives_a_slide_or_a_reason():
    junk = [None, True, -1, 10**400, "x", [], [None], [{}], {}, {"asset": 1}]
    whole = json.loads(files.to_bytes((PREDICTION,)))
    (slide,) = whole["slides"]
    change = slide["steps"][1]["scenes"][0] | {"pin": None, "sweep": None, "view": {}, "hide": []}
    slide["steps"][1]["scenes"] = [change]
    slide["pictures"] = []
    kinds = set()
    for part in (slide, slide["steps"][1], change):
        for name, kept in part.items():
            for part[name] in junk:
                kinds.add(type(files.parse(json.dumps(whole), "talk.hvgui")[0]))
            part[name] = kept
    assert kinds == {Slide, UnreadableSlide}


def test_no_plot_moves_when_an_answer_is_revealed_and_the_equation_hides_alone():
    hall = Canvas(1280, 720, em=19, steady=True)
    no_equation = replace(RIDGE, hidden=frozenset({"equation"}))
    before, after, plain = (
        finish(evaluate(each)).figure for each in (QUESTION, RIDGE, no_equation)
    )
    assert compose(before, hall).frames == compose(after, hall).frames
    assert (plain.equations, plain.headline, plain.note) == ((), after.headline, after.note)
