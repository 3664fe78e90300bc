"""Scenes and their changes as plain JSON values, and back. Nothing in a record is ever run."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from hvgui.base.errors import InputError, unknown_name
from hvgui.base.numerals import to_json
from hvgui.data import Asset
from hvgui.figure.description.view import LETTERS, AxisView, OwnLabel, View
from hvgui.lecture.assets import asset_from, asset_id, expect
from hvgui.model import Panel, with_values
from hvgui.model.failures import blaming
from hvgui.model.kinds import Data, Trigger
from hvgui.model.kinds.values import finite_number
from hvgui.model.parameters import checked_value
from hvgui.panels.registry import REGISTRY
from hvgui.scene import Scene, Sweep
from hvgui.scene.changes import SceneChange

Assets = dict[str, Any]  # by id: an Asset, or its record if it has not been read

_SCENE_PARTS = {"panel", "needs", "parameters", "pin", "hidden", "sweep", "view"}
_CHANGE_PARTS = {"parameters", "reveal", "hide", "pin", "sweep", "view"}


def asset_reference(asset: Asset, assets: Assets) -> dict[str, str]:
    """Return what stands for an asset in a record, and add the asset to `assets`."""
    assets[asset_id(asset)] = asset
    return {"asset": asset_id(asset), "name": asset.name}


def _params_record(values: dict[str, Any], assets: Assets) -> dict[str, Any]:
    return {
        name: asset_reference(value, assets) if isinstance(value, Asset) else to_json(value)
        for name, value in values.items()
    }


def _view_record(view: View) -> dict[str, Any]:
    record = {"axes": list(map(asdict, view.axes)), "enlarged": view.enlarged}
    return record | {"labels": list(map(asdict, view.labels))} if view.labels else record


def scene_record(scene: Scene, assets: Assets) -> dict[str, Any]:
    """Return a scene's record, and add the data that it uses to `assets`."""
    record: dict[str, Any] = {"panel": scene.panel.id}
    if file := scene.panel.file:
        record["needs"] = file.package or file.path.name
    if scene.view != View():
        record["view"] = _view_record(scene.view)
    return record | {
        "parameters": _params_record(scene.values_of(scene.params), assets),
        "pin": _params_record(scene.values_of(scene.pin), assets) if scene.pin else None,
        "hidden": sorted(scene.hidden),
        "sweep": asdict(scene.sweep) if scene.sweep else None,
    }


def change_record(change: SceneChange, assets: Assets) -> dict[str, Any]:
    """Return the record of a change, which names only what changes."""
    lists = {
        "parameters": _params_record(dict(change.values), assets),
        "reveal": sorted(change.revealed),
        "hide": sorted(change.hidden),
    }
    record: dict[str, Any] = {name: part for name, part in lists.items() if part}
    for name, part in change.parts:
        if part is None:
            record[name] = None
        elif name == "pin":
            record[name] = _params_record(dict(part), assets)
        else:
            record[name] = _view_record(part) if name == "view" else asdict(part)
    return record


def known_fields(record: object, known: set[str], what: str) -> dict[str, Any]:
    fields = expect(record, dict, what)
    if unknown := fields.keys() - known:
        raise InputError(f"It has a part, {min(unknown)!r}, that this hvgui does not know.")
    return fields


def _panel(fields: dict[str, Any]) -> Panel[Any, Any]:
    panel_id = expect(fields.get("panel"), str, "Its panel")
    needs = expect(fields.get("needs", ""), str, "What it needs")[:100]
    if REGISTRY.entry(panel_id):
        return REGISTRY.find(panel_id)
    if needs.lower().endswith(".py"):
        advice = f"Open {needs} with Panel > Open Panel File, or pass --panel {needs}."
    elif needs:
        advice = f"Its file says that it comes from the package {needs!r}."
    else:
        advice = "Install the package that has it, or get a newer hvgui."
    raise InputError(f"Unknown panel {panel_id[:100]!r}. {advice}")


def _sweep(panel: Panel[Any, Any], record: object) -> Sweep:
    fields = expect(record, dict, "Its sweep")
    ends = fields.get("low"), fields.get("high")
    return Sweep.checked(panel, str(fields.get("parameter")), ends, str(fields.get("readout")))


def _axis_view(record: object) -> AxisView:
    fields = known_fields(record, {"plot", "letter", "limits", "log"}, "A view of an axis")
    letter = fields.get("letter")
    if letter not in LETTERS:
        raise InputError("A view of an axis must have the letter x or y.")
    limits = fields.get("limits")
    if limits is not None:
        if not isinstance(limits, list | tuple) or len(limits) != 2:
            raise InputError("The limits of an axis must be two numbers.")
        limits = tuple(map(finite_number, limits))
    log = None if fields.get("log") is None else expect(fields["log"], bool, "An axis's scale")
    return AxisView(expect(fields.get("plot"), str, "An axis's plot"), letter, limits, log=log)


def _label(record: object) -> OwnLabel:
    fields = known_fields(record, {"plot", "part", "text"}, "A label")
    plot, part, text = (
        expect(fields.get(name), str, f"A label's {name}") for name in ("plot", "part", "text")
    )
    return OwnLabel(plot, part, text)


def _view(record: object) -> View:
    fields = known_fields(record, {"axes", "enlarged", "labels"}, "Its view")
    return View(
        tuple(map(_axis_view, expect(fields.get("axes", []), list, "Its view's axes"))),
        enlarged=expect(fields.get("enlarged", ""), str, "Its enlarged plot"),
        labels=tuple(map(_label, expect(fields.get("labels", []), list, "Its view's labels"))),
    )


def _hidden(record: object) -> frozenset[str]:
    keys = expect(record, list, "What it hides")
    return frozenset(expect(key, str, "A hidden curve") for key in keys)


class SceneReader:
    """Reads one file's scenes, and each asset once. Those `at_hand` are already open."""

    def __init__(self, assets: Mapping[str, Any], at_hand: Iterable[Asset] = ()) -> None:
        self.asset_records = assets
        self._read = {asset_id(asset): asset for asset in at_hand}

    def scene(self, record: Any) -> Scene:
        fields = known_fields(record, _SCENE_PARTS, "A scene")
        panel = _panel(fields)
        with blaming(panel.file):
            return Scene(
                panel,
                self._params(panel, fields.get("parameters", {})),
                pin=None if fields.get("pin") is None else self._params(panel, fields["pin"]),
                hidden=_hidden(fields.get("hidden", [])),
                sweep=None if fields.get("sweep") is None else _sweep(panel, fields["sweep"]),
                view=_view(fields.get("view", {})),
            )

    def change(self, panel: Panel[Any, Any], record: Any) -> SceneChange:
        fields = known_fields(record, _CHANGE_PARTS, "A step's change")
        parts = {name: fields[name] for name in ("pin", "sweep", "view") if name in fields}
        with blaming(panel.file):
            if parts.get("pin") is not None:
                pin = self._params(panel, parts["pin"])
                parts["pin"] = tuple((name, getattr(pin, name)) for name in panel.parameters)
            if parts.get("sweep") is not None:
                parts["sweep"] = _sweep(panel, parts["sweep"])
            if "view" in parts:
                parts["view"] = _view(parts["view"])
            values = self._values(panel, fields.get("parameters", {}))
            for name, value in values.items():
                if name not in panel.parameters:
                    raise unknown_name("parameter", name, panel.parameters)
                values[name] = checked_value(panel.params, name, value)
        return SceneChange(
            tuple(values.items()),
            revealed=_hidden(fields.get("reveal", [])),
            hidden=_hidden(fields.get("hide", [])),
            parts=tuple(parts.items()),
        )

    def lacks(self, reference: object) -> bool:
        """Return whether this is a sound reference to an asset that is not included."""
        key = reference.get("asset") if isinstance(reference, dict) else None
        return isinstance(key, str) and key not in self._read and key not in self.asset_records

    def asset(self, reference: object, noun: str) -> Asset:
        # Only a reference will do: a path here would let a lecture read the student's files.
        fields = expect(reference, dict, f"A reference to a {noun}")
        key = expect(fields.get("asset"), str, f"A {noun}'s id")
        if self.lacks(reference):
            name = fields.get("name", key)
            raise InputError(f"Its {noun}, {name}, is not included. Open that {noun} first.")
        if key not in self._read:
            record = self.asset_records[key]
            self._read[key] = record if isinstance(record, Asset) else asset_from(record)
        return self._read[key]

    def _values(self, panel: Panel[Any, Any], record: object) -> dict[str, Any]:
        values = dict(expect(record, dict, "Its parameters"))
        for name, parameter in panel.parameters.items():
            if isinstance(parameter.kind, Trigger):
                values.pop(name, None)
            if isinstance(parameter.kind, Data) and values.get(name) is not None:
                values[name] = self.asset(values[name], parameter.kind.name)
        return values

    def _params(self, panel: Panel[Any, Any], record: object) -> Any:
        return with_values(panel.params(), **self._values(panel, record))
