"""A scene is all that decides a picture: a panel, its parameters, and what is added or hidden."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from hvgui.base.errors import InputError, unknown_name
from hvgui.base.progress import Work
from hvgui.data import Asset, ReadOptions
from hvgui.figure.description.view import View
from hvgui.model import Panel, with_values
from hvgui.model.kinds import Number, Purpose, Seed
from hvgui.model.letters import letter_of
from hvgui.model.panel import PanelFile
from hvgui.model.parameters import checked_value, letter_names, value_for, with_value_for
from hvgui.model.readouts import declared_readouts
from hvgui.panels.registry import REGISTRY, find_panel

# What `Scene.hidden` calls them. The equation is hidden for a class that has not met it yet.
HEADLINE = "headline"
EQUATION = "equation"


def sweepable(panel: Panel[Any, Any], params: object = None) -> list[str]:
    """Return the names of the parameters that can be swept, with any free letters of `params`."""
    kinds = {name: parameter.kind for name, parameter in panel.parameters.items()}
    names = [
        name
        for name, kind in kinds.items()
        if isinstance(kind, Number) and not isinstance(kind, Seed)
    ]
    return names + (letter_names(params) if params else [])


def kind_of_sweep(panel: Panel[Any, Any], name: str) -> Number:
    """Return the kind of a parameter that can be swept, or say that it cannot."""
    kind = panel.parameter(name).kind if letter_of(name) or name in sweepable(panel) else None
    if not isinstance(kind, Number):
        raise unknown_name("numeric parameter", name, sweepable(panel))
    return kind


@dataclass(frozen=True)
class Sweep:
    """A range of one parameter, and the readout to plot against it, if it is to be plotted."""

    parameter: str
    low: float
    high: float
    readout: str

    @classmethod
    def checked(
        cls,
        panel: Panel[Any, Any],
        parameter: str,
        ends: tuple[object, object],
        readout: str | None,
    ) -> "Sweep":
        """Return the sweep, or say why the panel cannot have it. An animation needs no readout."""
        kind_of_sweep(panel, parameter)
        if readout is not None and readout not in declared_readouts(panel.result):
            raise unknown_name("readout", readout, declared_readouts(panel.result))
        low, high = (checked_value(panel.params, parameter, end) for end in ends)
        if low == high or None in (low, high):
            raise InputError(f"A sweep of {parameter} needs two different ends.")
        return cls(parameter, low, high, readout or "")


@dataclass(frozen=True)
class Scene:
    """A panel with values for its parameters. `pin` is a second set, drawn as a ghost."""

    panel: Panel[Any, Any]
    params: Any
    pin: Any = None
    hidden: frozenset[str] = frozenset()
    sweep: Sweep | None = None
    view: View = View()

    @classmethod
    def of(cls, panel_id: str) -> "Scene":
        """Return a panel's scene with its defaults, from which a script starts."""
        panel = find_panel(panel_id)
        return cls(panel, panel.params())

    @classmethod
    def opening(cls, panel: Panel[Any, Any]) -> "Scene":
        """Return the scene on which the window opens a panel: its first preset."""
        return cls(panel, panel.preset(panel.presets[0].name))

    def adjusted(
        self,
        preset: str | None,
        data: object,
        values: Mapping[str, object],
        options: ReadOptions | None = None,
    ) -> "Scene":
        """Start from the preset, then take the data, then set the values."""
        params = self.params if preset is None else self.panel.preset(preset)
        if data is None and options not in (None, ReadOptions()):
            raise InputError("Options for reading were given, but no data to read.")
        if data is not None:
            params = self.panel.with_data(params, data, options)
        view = self.view if preset is None and data is None else View()
        return replace(self, params=with_values(params, **values), view=view)

    @property
    def assets(self) -> list[Asset]:
        """The data and weights of its parameters and of its pin."""
        states = (self.params, self.pin) if self.pin else (self.params,)
        values = (getattr(state, name) for state in states for name in self.panel.parameters)
        return [value for value in values if isinstance(value, Asset)]

    def whole_sweep(self, parameter: str, readout: str | None = None) -> Sweep:
        """Return the sweep from one end of a parameter's slider to the other."""
        slider = self.panel.parameter(parameter).slider(self.params)
        return Sweep.checked(self.panel, parameter, (slider.low, slider.high), readout)

    def trained(self) -> Work["Scene"]:
        """Return the scene after the training that its parameters ask for, if any."""
        if not (self.panel.training and value_for(self.params, Purpose.TRAIN)):
            return self
        weights = yield from self.panel.training.run(self.params)
        params = with_value_for(self.params, Purpose.WEIGHTS, weights)
        return replace(self, params=with_value_for(params, Purpose.TRAIN, False))

    def with_params(self, params: Any) -> "Scene":
        """Return the scene with other parameters. A sweep of a whole slider follows its range."""
        changed = replace(self, params=params)
        sweep = self.sweep
        with suppress(InputError):  # nothing suits these data; solving will say why
            if sweep and sweep == self.whole_sweep(sweep.parameter, sweep.readout):
                return replace(changed, sweep=changed.whole_sweep(sweep.parameter, sweep.readout))
        return changed

    def with_values(self, /, **values: object) -> "Scene":
        return replace(self, params=with_values(self.params, **values))

    def values_of(self, params: Any) -> dict[str, Any]:
        """Return a set of this panel's parameters, by name."""
        return {name: getattr(params, name) for name in self.panel.parameters}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pack the scene for our own child processes. Its panel travels by name, or as code."""
        file = self.panel.file
        panel = file if file and file.code is not None else self.panel.id
        pin = None if self.pin is None else self.values_of(self.pin)
        return _unpacked, (
            panel,
            self.values_of(self.params),
            pin,
            self.hidden,
            self.sweep,
            self.view,
        )


def _unpacked(
    source: str | PanelFile,
    values: dict[str, Any],
    pinned: dict[str, Any] | None,
    hidden: frozenset[str],
    sweep: Sweep | None,
    view: View,
) -> Scene:
    panel = find_panel(source) if isinstance(source, str) else REGISTRY.from_code(source)
    pin = None if pinned is None else panel.params(**pinned)
    return Scene(panel, panel.params(**values), pin=pin, hidden=hidden, sweep=sweep, view=view)
