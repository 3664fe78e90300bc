"""The change from one scene to another of the same panel: making it, gliding it, and naming it."""

from dataclasses import dataclass, replace
from typing import Any

from hvgui.figure.text.markup import to_plain
from hvgui.model.kinds import Integer, Purpose
from hvgui.model.parameters import name_for, resolved, value_for, value_of
from hvgui.scene.pinning import differences, in_sentence
from hvgui.scene.scene import EQUATION, HEADLINE, Scene, sweepable

Pairs = tuple[tuple[str, Any], ...]

_GLIDE_SECONDS = 1.6
_SECONDS_PER_STEP = 0.8
_LONGEST_SECONDS = 4.0
_FEW_CHOICES = 8
_MOST_NAMED = 2


@dataclass(frozen=True)
class SceneChange:
    """Only what changes, so that it can be made to a scene in which other things have moved.

    `values` are parameters. `parts` are any of "pin", "sweep" and "view"; a pin is held as pairs.
    """

    values: Pairs = ()
    revealed: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    parts: Pairs = ()

    @classmethod
    def between(cls, before: Scene, after: Scene) -> "SceneChange":
        old = before.values_of(before.params)
        new = after.values_of(after.params)
        parts: dict[str, Any] = {
            name: getattr(after, name)
            for name in ("pin", "sweep", "view")
            if getattr(after, name) != getattr(before, name)
        }
        if parts.get("pin") is not None:
            parts["pin"] = tuple(after.values_of(after.pin).items())
        return cls(
            values=tuple((name, value) for name, value in new.items() if value != old[name]),
            revealed=before.hidden - after.hidden,
            hidden=after.hidden - before.hidden,
            parts=tuple(parts.items()),
        )

    def __bool__(self) -> bool:
        return self != SceneChange()

    def applied_to(self, scene: Scene) -> Scene:
        parts = dict(self.parts)
        if parts.get("pin") is not None:
            parts["pin"] = scene.panel.params(**dict(parts["pin"]))
        return replace(
            scene,
            params=replace(scene.params, **dict(self.values)),
            hidden=(scene.hidden - self.revealed) | self.hidden,
            **parts,
        )


@dataclass(frozen=True)
class Glide:
    """The way from one scene to another. Numbers slide, and all else changes at the start."""

    start: Scene
    end: Scene
    last_step: int = 0  # of the panel's run, for a scene that stands at its end

    def _slides(self, name: str) -> bool:
        if value_of(self.start.params, name) == value_of(self.end.params, name):
            return False
        start, end = (resolved(scene.params, name) for scene in (self.start, self.end))
        if start is None or end is None or start == end:
            return False
        # A few whole numbers are choices, such as a class, and those between are beside the point.
        is_whole = isinstance(self.end.panel.parameter(name).kind, Integer)
        return not is_whole or abs(end - start) > _FEW_CHOICES

    @property
    def _sliding(self) -> list[str]:
        return list(filter(self._slides, sweepable(self.end.panel, self.end.params)))

    @property
    def _steps(self) -> tuple[float, float]:
        start, end = (value_for(scene.params, Purpose.STEP) for scene in (self.start, self.end))
        if start == end:
            return 0, 0
        return self.last_step if start is None else start, self.last_step if end is None else end

    @property
    def seconds(self) -> float:
        """How long it should take, or 0 if nothing can slide."""
        old = self.start.values_of(self.start.params)
        changed = {name for name, value in old.items() if value != getattr(self.end.params, name)}
        if changed - {*self._sliding, "let", name_for(self.end.panel.params, Purpose.STEP)}:
            return 0.0  # with other data or another choice, the numbers between may mean nothing
        first, last = self._steps
        playing = min(_SECONDS_PER_STEP * max(last - first, 0), _LONGEST_SECONDS)
        return max(playing, _GLIDE_SECONDS if self._sliding else 0.0)

    def at(self, fraction: float) -> Scene:
        """Return the scene that lies a fraction of the way along."""
        values: dict[str, Any] = {}
        for name in self._sliding:
            start, end = (resolved(scene.params, name) for scene in (self.start, self.end))
            kind = self.end.panel.parameter(name).slider(self.end.params)
            way = replace(kind, low=min(start, end), high=max(start, end))
            share = fraction if start < end else 1 - fraction
            if isinstance(way, Integer):
                values[name] = way.at(share)
            else:
                values[name] = min(max(way.exactly_at(share), way.low), way.high)
        first, last = self._steps
        if last > first:
            # Of a long run, the early steps, in which most happens, get most of the time.
            share = fraction**2 if last - first > 4 else fraction
            step = name_for(self.end.panel.params, Purpose.STEP)
            values[str(step)] = first + share * (last - first)
        resets = (other for name in values for other in self.end.panel.parameter(name).resets)
        kept = {name: getattr(self.end.params, name) for name in resets}
        return self.end.with_values(**(kept | values))


def _curve_names(keys: frozenset[str]) -> str:
    parts = {HEADLINE: "the answer", EQUATION: "the equation"}
    names = (parts.get(key, f"“{key.partition('/')[2].replace('-', ' ')}”") for key in sorted(keys))
    return " and ".join(dict.fromkeys(names))


def describe_change(before: Scene, after: Scene) -> list[str]:
    """Return a phrase in plain text for each thing that has changed."""
    change = SceneChange.between(before, after)
    parts = dict(change.parts)
    phrases = []
    if "pin" in parts:
        phrases.append("unpin" if after.pin is None else "pin")
    if change.revealed:
        phrases.append(f"reveal {_curve_names(change.revealed)}")
    if change.hidden:
        phrases.append(f"hide {_curve_names(change.hidden)}")
    step_name = name_for(after.panel.params, Purpose.STEP)
    if step_name in dict(change.values):
        step = value_for(after.params, Purpose.STEP)
        phrases.append("play to the end" if step is None else f"play to step {step:g}")
        before = replace(before, params=replace(before.params, **{str(step_name): step}))
    verb = "glide" if Glide(before, after).seconds else "set"
    found = differences(after, before.params)
    for label, value, _ in found[:_MOST_NAMED]:
        phrases.append(to_plain(f"{verb} {in_sentence(label).removesuffix(' to')} to {value}"))
    if len(found) > _MOST_NAMED:
        phrases.append(f"{verb} {len(found) - _MOST_NAMED} more")
    if "sweep" in parts:
        phrases.append("plot a sweep" if after.sweep else "remove the sweep")
    if "view" in parts:
        phrases.append("change the view")
    return phrases
