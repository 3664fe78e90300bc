"""Cases drawn from the list of panels, so that a new panel inherits every check."""

import atexit
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from hvgui.base.progress import finish
from hvgui.lecture import Scene, evaluate
from hvgui.model import kinds
from hvgui.panels import all_panels
from tests import folders

every_panel = pytest.mark.parametrize("panel", all_panels(), ids=lambda panel: panel.id)
every_preset = pytest.mark.parametrize(
    ("panel", "preset"),
    [
        pytest.param(panel, preset.name, id=f"{panel.id}:{preset.name}")
        for panel in all_panels()
        for preset in panel.presets
    ],
)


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


def same_picture(first, second):
    def parts(figure):
        plots = [(plot.key, plot.title, plot.x, plot.y, len(plot.marks)) for plot in figure.plots]
        return figure.headline, figure.note, plots

    return parts(first) == parts(second) and all(
        mark.same_as(twin)
        for plot, other in zip(first.plots, second.plots, strict=True)
        for mark, twin in zip(plot.marks, other.marks, strict=True)
    )
