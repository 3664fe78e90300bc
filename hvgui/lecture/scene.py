"""A scene is all that decides a picture."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hvgui.base.progress import Progress, Work, relay
from hvgui.figure import Figure
from hvgui.model import Panel, Timeline, with_values
from hvgui.model.readouts import Value, readouts_of
from hvgui.panels import find_panel


@dataclass(frozen=True)
class Scene:
    panel: Panel[Any, Any]
    params: Any

    @classmethod
    def build(
        cls, panel_id: str, preset: str | None, data: object, values: Mapping[str, object]
    ) -> "Scene":
        """Start from the preset, then take the data, then set the values."""
        panel = find_panel(panel_id)
        params = panel.params() if preset is None else panel.preset(preset)
        if data is not None:
            params = panel.with_table(params, data)
        return cls(panel, with_values(params, **values))


@dataclass(frozen=True)
class Outcome:
    scene: Scene
    figure: Figure
    readouts: dict[str, Value]
    timeline: Timeline | None


def evaluate(scene: Scene) -> Work[Outcome]:
    """Solve and draw. Partial results along the way are outcomes too."""
    panel, params = scene.panel, scene.params

    def outcome(result: object) -> Outcome:
        timeline = panel.timeline(params, result) if panel.timeline else None
        return Outcome(scene, panel.draw(params, result), readouts_of(result), timeline)

    def drawn(step: Progress) -> Progress:
        return step if step.partial is None else replace(step, partial=outcome(step.partial))

    solution = panel.solve(params)
    if isinstance(solution, Generator):
        solution = yield from relay(solution, drawn)
    return outcome(solution)
