"""A photograph: checked once, then immutable and known by a hash of its content."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from hvgui.base.arrays import Pixels


@dataclass(frozen=True)
class Photograph:
    """`pixels` (rows, columns, 3) are upright, and may be a reduced copy.

    `size` is the width and height of the file as it displays. `focal` is in those pixels, if the
    camera recorded it.
    """

    name: str
    pixels: Pixels = field(compare=False, repr=False)
    size: tuple[int, int]
    focal: float | None = None
    built_in: bool = False
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        pixels = np.array(self.pixels, np.uint8, order="C")
        pixels.flags.writeable = False
        object.__setattr__(self, "pixels", pixels)
        object.__setattr__(self, "digest", hashlib.sha256(pixels.data).hexdigest())

    @property
    def summary(self) -> str:
        return f"{self.size[0]} × {self.size[1]}"
