"""Cases drawn from the list of panels, so that a new panel inherits every check."""

import atexit
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from hvgui.base.progress import finish
from hvgui.model import kinds
from hvgui.panels import all_panels
from hvgui.panels.catalogue import BUILT_IN
from hvgui.panels.registry import REGISTRY
from hvgui.scene import Scene, evaluate
from tests import folders

COIN = Path(__file__).parents[1] / "docs" / "examples" / "coin.py"
MAIN_PANELS = ("phase-space", "gbr", "laplace", "em", "search")


def slow_unless(is_quick):
    return () if is_quick else pytest.mark.slow


def _panels(is_quick):
    cases = [
        pytest.param(each, id=each.id, marks=slow_unless(is_quick(each))) for each in all_panels()
    ]
    return pytest.mark.parametrize("panel", cases)


def _presets(is_quick):
    cases = [
        pytest.param(
            panel, preset.name, id=f"{panel.id}:{preset.name}", marks=slow_unless(is_quick(index))
        )
        for panel in all_panels()
        for index, preset in enumerate(panel.presets)
    ]
    return pytest.mark.parametrize(("panel", "preset"), cases)


every_panel = _panels(lambda _: True)
every_preset = _presets(lambda _: True)
# For costly sweeps. `make test` takes the main panels, or each panel's opening preset, and
# `make test-slow` takes the rest.
every_panel_in_turn = _panels(lambda panel: panel.id in MAIN_PANELS)
every_preset_in_turn = _presets(lambda index: index == 0)


def forget_other_panels():
    """Leave the registry as a new process would have it, but for the built-in panels' code."""
    built_in = {listing.id for listing in BUILT_IN}
    for entry in REGISTRY.entries(installed=False):
        if entry.id not in built_in:
            del REGISTRY._entries[entry.id]
    REGISTRY._has_installed = False


@cache
def preset_outcome(panel, preset):
    """Shared by all the checks that only read it."""
    return outcome_of(panel, panel.preset(preset))


def outcome_of(panel, params):
    return finish(evaluate(Scene(panel, params)))


def extremes(kind):
    """Both ends of a range, or every choice."""
    match kind:
        case kinds.Number():
            return [kind.low, kind.high]
        case kinds.Choice():
            return list(kind.labels)
        case kinds.Flag():
            return [False, True]
        case kinds.Step():
            return [0, 0.5, 1, 2.5, 1e9]
        case kinds.Numbers():
            return [(0.5, 2.0), (1e-6, 1e6)]
        case kinds.Formula():
            first = kind.variables[0]
            if first == "r":  # a loss, where the others are densities or the like
                return ["|r|/a", "r^4"]
            return [f"exp(-|{first}|/a)", f"{first}^2 exp(-{first}^2)"]
        case kinds.Range():
            return [(0.25, 0.75), (0, 1e-3)]
    return []


_SCRATCH = tempfile.TemporaryDirectory()
atexit.register(_SCRATCH.cleanup)


@cache
def folder_for(panel_id):
    return getattr(folders, panel_id)(Path(_SCRATCH.name, panel_id))


def presets_where(panel, name):
    """The states to which a parameter applies: of each preset, and with the user's data."""
    states = [panel.preset(preset.name) for preset in panel.presets]
    if isinstance(panel.data_kind, kinds.HeightsData):
        states.append(panel.with_data(states[0], np.hanning(20) * np.hanning(30)[:, None]))
    if panel.training:
        states.append(panel.with_data(states[0], folder_for(panel.id)))
        states.append(panel.with_data(states[0], np.eye(40)))
    return [params for params in states if panel.parameters[name].when(params)]
