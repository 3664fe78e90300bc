"""What the pointer or the keyboard did to a figure."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from hvgui.model.parameters import declared, with_values

P = TypeVar("P")


@dataclass(frozen=True)
class Gesture:
    """`position` is in data units, with one value for each axis along which the mark moves.

    A click is on empty space: it has no mark, and both x and y. A tap is on a point.
    """

    kind: Literal["drag", "click", "tap", "delete"]
    plot: str
    mark: str = ""
    element: int = 0
    position: tuple[float, ...] = ()
    sets: tuple[str, ...] = ()


def nearest_values(params: P, /, **values: float) -> P:
    """Set numbers to the closest that their ranges allow."""
    known = declared(params.__class__)
    allowed = {name: known[name].slider(params).nearest(value) for name, value in values.items()}
    return with_values(params, **allowed)


def move_handle(params: P, gesture: Gesture) -> P:
    """The usual meaning of a gesture: a drag moves the parameters that its handle names."""
    return nearest_values(params, **dict(zip(gesture.sets, gesture.position, strict=False)))
