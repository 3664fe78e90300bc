"""A square that hides part of a picture, and can be dragged over it."""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from hvgui.base.arrays import Ints, Pixels
from hvgui.figure import Handle, Mark
from hvgui.model import Gesture, declare, nearest_values

P = TypeVar("P")
_GREY = 150


def declare_size(main: bool = False) -> float:
    """Declare the parameter for the occluder's side, where 0 means no occluder."""
    return declare.number(
        0,
        (0, 0.6),
        label="Occluder",
        help="Its side, as a share of the picture's height.",
        main=main,
    )


def declare_place(default: float, way: str) -> float:
    """Declare one coordinate of the occluder's centre; `way` names it in the label."""
    return declare.number(
        default,
        (0, 1),
        label=f"Occluder, {way}",
        help="As a share of the picture. Or drag it.",
        when=lambda params: params.occluder > 0,
    )


class Occluder(NamedTuple):
    """A grey square over a picture.

    Its side is a share of the picture's height, and its centre is in shares of the picture.
    """

    side: float = 0.0
    across: float = 0.0
    down: float = 0.0

    @classmethod
    def of(cls, params: Any) -> "Occluder":
        """Build it from the parameters `occluder`, `occluder_x` and `occluder_y`."""
        if not params.occluder:
            return cls()
        return cls(params.occluder, params.occluder_x, params.occluder_y)

    def _square(self, pixels: Pixels) -> tuple[float, float, float]:
        """Return the centre's x and y, and half of the side, in pixels."""
        rows, columns, _ = pixels.shape
        return self.across * columns, self.down * rows, self.side * rows / 2

    def box(self, pixels: Pixels) -> Ints:
        """Return the pixels that the square hides, as ((top, left), (bottom, right))."""
        x, y, half = self._square(pixels)
        corners = [[round(y - half), round(x - half)], [round(y + half), round(x + half)]]
        box: Ints = np.clip(corners, 0, pixels.shape[:2])
        return box

    def over(self, pixels: Pixels) -> Pixels:
        """Return the picture with the square painted over it. The original is left as it is."""
        if not self.side:
            return pixels
        (top, left), (bottom, right) = self.box(pixels)
        occluded = np.array(pixels)
        occluded[top:bottom, left:right] = _GREY
        return occluded

    def handles(self, pixels: Pixels) -> list[Mark]:
        """Return the handle that drags the square, if there is a square."""
        x, y, half = self._square(pixels)
        if not half:
            return []
        return [
            Handle(
                "occluder",
                x,
                -y,
                along="xy",
                hint="Drag the occluder",
                only_live=True,
                body=(half, half),
                knob=False,
            )
        ]


def placed(params: P, name: str, gesture: Gesture, pixels: Pixels) -> P:
    """Return the parameters with `name`_x and `name`_y at the gesture, as shares of the picture."""
    x, y = gesture.position
    rows, columns, _ = pixels.shape
    return nearest_values(params, **{f"{name}_x": x / columns, f"{name}_y": -y / rows})
