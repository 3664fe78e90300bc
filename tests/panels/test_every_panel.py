"""Checks that every panel must pass, as far as they need no window."""

import json
import re

import numpy as np
import pytest

from hvgui.base.cache import clear_cache
from hvgui.base.files import resource
from hvgui.figure import Axis
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.figure.text.markup import to_plain
from hvgui.model import kinds, with_values
from tests.cases import (
    every_panel,
    every_panel_in_turn,
    every_preset,
    extremes,
    outcome_of,
    preset_outcome,
    presets_where,
)
from tests.figures import same_picture

# Costly at their upper ends, where nothing new can go wrong but the wait.
SLOW_ENDS = {
    "trials": 400,
    "restarts": 3,
    "count": 12,
    "classes": 3,
    "images": 8,
    "starts": 64,
    "keep": 60,
}
CANVAS = Canvas(700, 500, 13, live=True, steady=True)


def assert_sound(panel, params):
    """Finite readouts and axes, and words without NaN. Any warning fails the test by itself."""
    outcome = outcome_of(panel, params)
    json.dumps(outcome.readouts, allow_nan=False)
    figure = outcome.figure
    assert figure.headline
    assert not re.search(r"\b(nan|inf|None)\b", to_plain(f"{figure.headline} {figure.note}")), (
        params
    )
    for axis in (axis for plot in figure.plots for axis in (plot.x, plot.y)):
        assert np.isfinite([axis.low, axis.high]).all(), params
        assert axis.low < axis.high, params
    assert compose(figure, CANVAS, draft=True).frames.keys() == {plot.key for plot in figure.plots}


@every_preset
def test_presets_are_sound_and_every_axis_is_labelled(panel, preset):
    assert_sound(panel, panel.preset(preset))
    for plot in preset_outcome(panel, preset).figure.plots:
        named = [isinstance(axis, Axis) and (axis.label or axis.ticks) for axis in (plot.x, plot.y)]
        assert all(named) or not plot.axes


@every_panel_in_turn
def test_each_parameter_is_sound_at_both_ends_and_at_every_choice(panel):
    for name, parameter in panel.parameters.items():
        states = presets_where(panel, name)
        for params in states[:1] + states[1:][len(states) // 2 :][:1]:
            for value in extremes(parameter.kind):
                assert_sound(panel, with_values(params, **{name: value}))


@every_panel_in_turn
def test_random_mixes_are_sound(panel):
    random = np.random.default_rng(0)
    for _ in range(12 if panel.training else 40):
        values = {}
        for name, parameter in panel.parameters.items():
            options = extremes(parameter.kind)
            if isinstance(parameter.kind, kinds.Number):
                options += [parameter.kind.at(random.random()) for _ in range(3)]
            if options and random.random() < (0.1 if name == "check" else 0.6):
                values[name] = options[random.integers(len(options))]
        values |= {
            name: min(values[name], most) for name, most in SLOW_ENDS.items() if name in values
        }
        assert_sound(panel, with_values(panel.params(), **values))


@every_panel_in_turn
def test_every_control_and_action_changes_the_figure(panel):
    def changes(params, changed):
        return not same_picture(outcome_of(panel, params).figure, outcome_of(panel, changed).figure)

    for name, parameter in panel.parameters.items():
        if options := extremes(parameter.kind):
            # A control that no preset shows appears after some choice.
            states = presets_where(panel, name) or [
                params
                for other, declared in panel.parameters.items()
                for value in extremes(declared.kind)
                if parameter.when(params := with_values(panel.params(), **{other: value}))
            ]
            assert any(
                changes(params, with_values(params, **{name: value}))
                for params in states
                for value in options
            ), name
    for action in (each for each in panel.actions if not each.opens):
        states = (panel.preset(preset.name) for preset in panel.presets)
        params = next(params for params in states if action.when(params))
        assert changes(params, action.run(params)), action.label


@every_panel_in_turn
def test_a_scene_gives_the_same_numbers_whatever_came_before(panel):
    states = [panel.preset(preset.name) for preset in panel.presets]
    clear_cache()
    forwards = [outcome_of(panel, params) for params in states]
    for params, first in zip(states[::-1], forwards[::-1], strict=True):
        remembered = outcome_of(panel, params)
        clear_cache()
        for again in (remembered, outcome_of(panel, params)):
            assert again.readouts == first.readouts
            assert same_picture(again.figure, first.figure)


@every_panel
def test_a_panel_opens_with_a_few_controls_and_its_defaults_are_a_preset(panel):
    presets = [panel.preset(preset.name) for preset in panel.presets]
    assert panel.params() in presets
    for params in (panel.params(), presets[0]):
        main = [
            item for item in panel.parameters.values() if item.when(params) and item.is_main(params)
        ]
        assert 3 <= len(main) <= 7


@every_panel
def test_notes_have_their_parts_and_name_real_presets(panel):
    text = resource("notes", f"{panel.id}.md").read_text("utf-8")
    parts = ["The question", "The derivation", "Exercises", "Answers"]
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == [*parts, "The source", "Where we differ"]
    for title in re.findall(r"[Cc]hoose \*([^*]+)\*", " ".join(text.split())):
        assert title in [preset.title for preset in panel.presets]


@pytest.mark.parametrize(
    "kind",
    [kinds.Number(0.05, 500, "log"), kinds.Number(0, 20, "square"), kinds.Integer(1, 64, "log")],
)
def test_a_slider_reaches_both_ends_and_returns_to_its_value(kind):
    assert (kind.at(0), kind.at(1)) == (kind.low, kind.high)
    assert kind.at(kind.fraction(kind.at(0.37))) == kind.at(0.37)
