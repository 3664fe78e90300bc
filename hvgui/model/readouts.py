"""Readouts are the fields of a result that matter enough to show, print and export."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from hvgui.base.numerals import readout_text

Value = float | int | list["Value"] | None


@dataclass(frozen=True)
class Readout:
    """The declaration of one readout: its label, and a sentence that explains it."""

    label: str  # markup
    help: str
    in_words: Callable[[Any], str] | None = None

    def text(self, value: Value, separator: str = "\n") -> str:
        """Return a value as the window shows it. `separator` goes between the items of a list."""
        if self.in_words and value is not None:
            return self.in_words(value)
        return readout_text(value, separator)


def readout(label: str, help: str, in_words: Callable[[Any], str] | None = None) -> Any:
    """Declare a field of a result dataclass as a readout, to be shown, printed and exported.

    `label` is markup, and `help` is a sentence that explains the value. The field is given by
    keyword, and holds a number or an array of numbers. It is None unless given; None, NaN and
    infinity all mean that there is no answer. `in_words` gives the text that the window shows for a
    value; scripts get the number.
    """
    return field(default=None, kw_only=True, metadata={"readout": Readout(label, help, in_words)})


def declared_readouts(result_type: Any) -> dict[str, Readout]:
    """Return the readouts that a result class declares, by name and in order."""
    return {item.name: item.metadata["readout"] for item in fields(result_type) if item.metadata}


def _plain(value: object) -> Value:
    item = None if value is None else np.asarray(value).tolist()
    if isinstance(item, list):
        return [_plain(element) for element in item]
    if item is None or not math.isfinite(item):
        return None
    number: float = item + 0  # adding 0 clears a −0.0
    return number


def readouts_of(result: object) -> dict[str, Value]:
    """Return a result's readouts as plain values for JSON, with None, never NaN, for no answer."""
    return {name: _plain(getattr(result, name)) for name in declared_readouts(type(result))}
