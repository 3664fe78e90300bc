"""Panels described from their declarations, for people and for programs."""

from collections.abc import Sequence
from typing import Any

from hvgui.model import Panel, resolved
from hvgui.model.parameters import Parameter
from hvgui.model.readouts import declared_readouts
from hvgui.panels import TITLES


def describe(panel: Panel[Any, Any]) -> dict[str, Any]:
    """A number that suits the data has the default that it takes on the panel's own example."""
    return {
        "id": panel.id,
        "title": TITLES[panel.id],
        "presets": [preset.name for preset in panel.presets],
        "parameters": [
            {"name": name, "kind": item.kind.name, "default": resolved(panel.params(), name)}
            | item.kind.limits()
            | ({"auto": True} if item.auto else {})
            for name, item in panel.parameters.items()
        ],
    }


def default_text(parameter: Parameter) -> str:
    value = parameter.default
    if isinstance(value, tuple):
        return ", ".join(f"{item:g}" for item in value)
    return (
        "auto"
        if value is None
        else f"{value:g}"
        if isinstance(value, float)
        else str(value).lower()
    )


def range_text(parameter: Parameter) -> str:
    limits = parameter.kind.limits()
    if "min" in limits:
        return f"{limits['min']:.10g} to {limits['max']:.10g}"
    return ", ".join(limits.get("choices", [parameter.kind.name]))


def overview(panels: Sequence[Panel[Any, Any]]) -> str:
    lines = [f"{panel.id:<14}{TITLES[panel.id]}" for panel in panels]
    return "\n".join([*lines, "", "'hvgui list PANEL' gives its presets, parameters and readouts."])


def detail(panel: Panel[Any, Any]) -> str:
    lines = [f"{panel.id}: {TITLES[panel.id]}", "", "Presets"]
    lines += [f"  {preset.name:<22}{preset.title}" for preset in panel.presets]
    lines += ["", "Parameters"]
    for name, parameter in panel.parameters.items():
        lines.append(f"  {name:<22}{parameter.help}")
        lines.append(f"  {'':<22}[{range_text(parameter)}; default {default_text(parameter)}]")
    lines += ["", "Readouts"]
    lines += [f"  {name:<22} {item.help}" for name, item in declared_readouts(panel.result).items()]
    return "\n".join(lines)
