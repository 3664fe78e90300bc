"""Scenes and tables as plain JSON values, and back. Nothing in a record is ever run or opened."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np

from hvgui.base.errors import InputError
from hvgui.data import Table
from hvgui.lecture.scene import BadScene, Entry, Scene, Sweep
from hvgui.model import Panel, with_values
from hvgui.model.kinds import Data
from hvgui.panels import find_panel

T = TypeVar("T")
Assets = dict[str, Any]  # by id: a Table, or the record of one that only a bad scene uses

_JSON_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


def expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{what} should be {_JSON_NAMES[kind]}.")
    return value


def table_id(table: Table) -> str:
    identity = json.dumps([table.name, table.columns, table.unusable, table.built_in, table.digest])
    return hashlib.sha256(identity.encode()).hexdigest()[:20]


def table_record(table: Table) -> dict[str, Any]:
    return {
        "kind": "table",
        "name": table.name,
        "built_in": table.built_in,
        "columns": table.columns,
        "unusable": dict(table.unusable),
        "values": np.where(np.isnan(table.values), np.array(None), table.values).T.tolist(),
    }


def _table(record: object) -> Table:
    fields = expect(record, dict, "Its table")
    columns = tuple(
        expect(name, str, "A column's name")
        for name in expect(fields.get("columns"), list, "Its columns")
    )
    try:
        values = np.array(fields.get("values"), float)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if (
        values.ndim != 2
        or not values.size
        or len(values) != len(set(columns))
        or len(values) != len(columns)
        or np.isinf(values).any()
    ):
        raise InputError("Its table is damaged.")
    unusable = tuple(
        (name, str(why))
        for name, why in expect(fields.get("unusable", {}), dict, "unusable").items()
    )
    name = expect(fields.get("name"), str, "Its table's name")
    return Table(name, columns, values.T, unusable, built_in=fields.get("built_in") is True)


def _params_record(panel: Panel[Any, Any], params: object, assets: Assets) -> dict[str, Any]:
    record = {name: getattr(params, name) for name in panel.parameters}
    for name, value in record.items():
        if isinstance(value, Table):
            assets[table_id(value)] = value
            record[name] = {"asset": table_id(value), "name": value.name}
    return record


def entry_record(entry: Entry, assets: Assets) -> Any:
    """The entry's record. The tables that it uses are added to `assets`."""
    if isinstance(entry, BadScene):
        for key, record in entry.assets.items():
            assets.setdefault(key, record)
        return entry.record
    return {
        "title": entry.title,
        "caption": entry.caption,
        "panel": entry.panel.id,
        "parameters": _params_record(entry.panel, entry.params, assets),
        "pin": entry.pin and _params_record(entry.panel, entry.pin, assets),
        "hidden": sorted(entry.hidden),
        "sweep": entry.sweep and asdict(entry.sweep),
    }


class Reader:
    """Reads one file's scenes, and each table once. `at_hand` are tables already open."""

    def __init__(self, assets: Mapping[str, Any], at_hand: Mapping[str, Table]) -> None:
        self._assets, self._tables = assets, dict(at_hand)

    def entry(self, record: Any) -> Entry:
        try:
            return self._scene(expect(record, dict, "A scene"))
        except InputError as error:
            text = json.dumps(record)
            title = record.get("title") if isinstance(record, dict) else ""
            used = {key: asset for key, asset in self._assets.items() if json.dumps(key) in text}
            return BadScene(title if isinstance(title, str) else "", str(error), record, used)

    def _asset(self, reference: object) -> Table:
        # Only a reference will do: a path here would let a lecture read the student's files.
        fields = expect(reference, dict, "A reference to a table")
        key = expect(fields.get("asset"), str, "A table's id")
        if key not in self._tables:
            if key not in self._assets:
                raise InputError(
                    f"Its table, {fields.get('name', key)}, is not included. Open that table first."
                )
            self._tables[key] = _table(self._assets[key])
        return self._tables[key]

    def _params(self, panel: Panel[Any, Any], record: object) -> Any:
        values = dict(expect(record, dict, "Its parameters"))
        for name, parameter in panel.parameters.items():
            if isinstance(parameter.kind, Data) and values.get(name) is not None:
                values[name] = self._asset(values[name])
        return with_values(panel.params(), **values)

    def _scene(self, record: dict[str, Any]) -> Scene:
        unknown = record.keys() - {
            "title",
            "caption",
            "panel",
            "parameters",
            "pin",
            "hidden",
            "sweep",
        }
        if unknown:
            raise InputError(f"It has a part, {min(unknown)!r}, that this hvgui does not know.")
        panel, sweep = (
            find_panel(expect(record.get("panel"), str, "Its panel")),
            record.get("sweep"),
        )
        if sweep is not None:
            name, readout = (
                str(expect(sweep, dict, "Its sweep").get(key)) for key in ("parameter", "readout")
            )
            sweep = Sweep.checked(panel, name, (sweep.get("low"), sweep.get("high")), readout)
        hidden = expect(record.get("hidden", []), list, "What it hides")
        return Scene(
            panel,
            self._params(panel, record.get("parameters", {})),
            pin=None if record.get("pin") is None else self._params(panel, record["pin"]),
            hidden=frozenset(expect(key, str, "A hidden curve") for key in hidden),
            sweep=sweep,
            title=expect(record.get("title", ""), str, "Its title"),
            caption=expect(record.get("caption", ""), str, "Its caption"),
        )
