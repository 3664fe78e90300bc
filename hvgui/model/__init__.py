"""What a panel is made of: parameters, readouts, gestures and the `Panel` record."""

from hvgui.model import declare
from hvgui.model.experiment import Experiment, Trial
from hvgui.model.gestures import Gesture, move_handle, nearest_values
from hvgui.model.panel import Action, Panel, Preset, Timeline, Training
from hvgui.model.parameters import resolved, with_values
from hvgui.model.readouts import readout

__all__ = [
    "Action",
    "Experiment",
    "Gesture",
    "Panel",
    "Preset",
    "Timeline",
    "Training",
    "Trial",
    "declare",
    "move_handle",
    "nearest_values",
    "readout",
    "resolved",
    "with_values",
]
