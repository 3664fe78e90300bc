"""Choosing the parameter that a scene's slider moves, and the values at which it stops."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from hvgui.base.errors import InputError
from hvgui.base.numerals import round_to_digits, signed
from hvgui.base.progress import Work
from hvgui.export.web.budget import position_count
from hvgui.figure import Figure, Plot
from hvgui.model import resolved
from hvgui.model.kinds import Integer, Purpose
from hvgui.model.parameters import value_for
from hvgui.scene import Evaluation, Scene, Sweep, evaluate
from hvgui.scene.scene import kind_of_sweep, sweepable
from hvgui.scene.sweeps import values_between

_SHORT_RUN = 40  # a run of no more steps than this is given whole


@dataclass(frozen=True)
class SliderStops:
    """The values of one parameter, in order. `own` is the scene's, and is among them."""

    parameter: str
    values: tuple[float, ...]
    own: float

    def scene_at(self, scene: Scene, value: float) -> Scene:
        """Return the scene at a stop. It stays at its step, though the window would rewind it."""
        if value == self.own:
            return scene
        step = scene.panel.name_for(Purpose.STEP)
        kept = {step: value_for(scene.params, Purpose.STEP)} if step else {}
        return scene.with_values(**(kept | {self.parameter: value}))


def value_text(value: float) -> str:
    return signed(f"{value:.6g}")


def _tidy_values(scene: Scene, sweep: Sweep) -> list[float]:
    """Return the values of a sweep, rounded so that the number on show is the one in use."""
    first, *inner, last = values_between(scene.panel, sweep, position_count(scene))
    kind = kind_of_sweep(scene.panel, sweep.parameter)
    span = abs(last - first)
    if kind.scale == "linear" and not isinstance(kind, Integer):
        inner = [round(value, 2 - math.floor(math.log10(span))) + 0 for value in inner]
    elif not isinstance(kind, Integer):
        digits = 3 + max(math.floor(math.log10(max(abs(first), abs(last)) / span)), 0)
        inner = [round_to_digits(value, digits) for value in inner]
    return [first, *inner, last]


def _with_own(parameter: str, values: list[float], own: float) -> SliderStops:
    """Put the scene's own value in the place of its nearest neighbour, unless that is an end."""
    ordered = sorted(set(values))
    nearest = min(ordered, key=lambda value: abs(value - own))
    if nearest not in (ordered[0], ordered[-1]):
        ordered.remove(nearest)
    return SliderStops(parameter, tuple(sorted({*ordered, own})), own)


def _sweep_stops(scene: Scene, sweep: Sweep) -> SliderStops:
    values = _tidy_values(scene, sweep)
    own = resolved(scene.params, sweep.parameter)
    if own is None:  # the panel works it out, so no number stands for the scene as it is
        raise InputError(f"Give {sweep.parameter} a value, for its slider to start from.")
    return _with_own(sweep.parameter, values, own)


def _step_stops(scene: Scene, name: str, last: int) -> SliderStops:
    steps: list[float] = list(range(last + 1))
    if last > _SHORT_RUN:  # most happens early in a long run
        count = position_count(scene)
        steps = [max(at, round(last * (at / (count - 1)) ** 2.5)) for at in range(count)]
    step = value_for(scene.params, Purpose.STEP)
    own = last if step is None else min(step, last)
    return SliderStops(name, tuple(sorted({*steps, own})), own)


def _candidates(evaluation: Evaluation) -> Iterator[SliderStops]:
    """Yield the sliders that apply: the main control, other main numbers, steps, and the rest."""
    scene = evaluation.scene
    panel = scene.panel
    numbers = sweepable(panel, scene.params)
    main = [name for name in numbers if panel.parameter(name).is_main(scene.params)]
    step = panel.name_for(Purpose.STEP)
    for name in dict.fromkeys([panel.main_control, *main, step, *numbers]):
        if not name or not panel.parameter(name).when(scene.params):
            continue
        if name == step and evaluation.timeline:
            yield _step_stops(scene, name, evaluation.timeline.last)
        elif name in numbers:
            with suppress(InputError):  # it has no range or no value here
                yield _sweep_stops(scene, scene.whole_sweep(name))


def _same_plot(one: Plot, other: Plot) -> bool:
    return (
        (one.x, one.y) == (other.x, other.y)
        and len(one.marks) == len(other.marks)
        and all(ours.same_as(theirs) for ours, theirs in zip(one.marks, other.marks, strict=True))
    )


def _changes(figure: Figure, other: Figure, keys: list[str]) -> bool:
    theirs = {plot.key: plot for plot in other.plots}
    shown = (plot for plot in figure.plots if plot.key in keys)
    return not all(plot.key in theirs and _same_plot(plot, theirs[plot.key]) for plot in shown)


def choose_slider(scene: Scene, sweep: Sweep | None, plots: list[str]) -> Work[SliderStops | None]:
    """Return the slider of the sweep, or else the first that changes one of those plots."""
    if sweep:
        return _sweep_stops(scene, sweep)
    if scene.sweep:
        with suppress(InputError):
            return _sweep_stops(scene, scene.sweep)
    # With nothing hidden, so that a reveal does not change which slider it is.
    plain = replace(scene, hidden=frozenset(), pin=None, sweep=None)
    evaluation = yield from evaluate(plain)
    for stops in _candidates(evaluation):
        values = stops.values
        for value in dict.fromkeys((values[len(values) // 3], values[0], values[-1])):
            with suppress(InputError):
                moved = yield from evaluate(stops.scene_at(plain, value))
                if _changes(evaluation.figure, moved.figure, plots):
                    return stops
    return None
