"""Readouts are the fields of a result that matter enough to show, print and export."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

Value = float | int | list["Value"] | None


@dataclass(frozen=True)
class Readout:
    label: str  # markup
    help: str


def readout(label: str, help: str) -> Any:
    """Declare a field of a result dataclass as a readout. It is None unless given."""
    return field(default=None, kw_only=True, metadata={"readout": Readout(label, help)})


def declared_readouts(result_type: Any) -> dict[str, Readout]:
    return {item.name: item.metadata["readout"] for item in fields(result_type) if item.metadata}


def _plain(value: object) -> Value:
    item = np.asarray(value).tolist()
    if isinstance(item, list):
        return [_plain(element) for element in item]
    return item + 0 if item is not None and math.isfinite(item) else None  # + 0 clears a −0.0


def readouts_of(result: object) -> dict[str, Value]:
    """Plain Python values, ready for JSON: None where there is no answer, never NaN."""
    return {name: _plain(getattr(result, name)) for name in declared_readouts(type(result))}
