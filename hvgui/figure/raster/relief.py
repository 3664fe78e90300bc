"""A height field seen from an angle, in numpy alone, by the floating horizon method.

Turn the page so that height points straight up it. Each column of pixels then sees one straight
line across the ground, and a sample on it is visible if it rises above all that are nearer.
"""

import math
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask, Pixels
from hvgui.base.cache import cached_latest

_SIDE_SHADE = 96  # of 255: the cut edge of the slab
_THICKNESS = 0.07
_CLEAR = 256  # the palette's extra entry


@dataclass(frozen=True)
class Camera:
    """An orthographic view, `slant` radians away from head-on."""

    slant: float
    towards: float  # the direction on the ground in which the view recedes

    @classmethod
    def turned(cls, yaw: float, pitch: float) -> "Camera":
        """Return the view of a surface turned `yaw` degrees to the right and `pitch` upward."""
        return cls(math.radians(min(math.hypot(yaw, pitch), 88.0)), math.atan2(pitch, yaw))

    def project(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        """Return the x and y at which points appear."""
        cosine = math.cos(self.towards)
        sine = math.sin(self.towards)
        shift = (x * cosine + y * sine) * (math.cos(self.slant) - 1) + z * math.sin(self.slant)
        return x + shift * cosine, y + shift * sine

    @property
    def reach(self) -> float:
        """Return half the extent of the square ground, along the view and also across it."""
        return abs(math.cos(self.towards)) + abs(math.sin(self.towards))


@dataclass(frozen=True)
class Relief:
    """Pixels that span `width` by `height`, turned clockwise by `angle` about `centre`."""

    pixels: Pixels
    centre: tuple[float, float]
    width: float
    height: float
    angle: float


@cached_latest(2)
def _sight_lines(
    camera: Camera, shape: tuple[int, ...], count: int
) -> tuple[Ints, Floats, Floats, Mask]:
    """Return where the samples along `count` lines of sight fall on a grid of that shape.

    Each of the n samples on the ground has a flat cell index (n,), and a place across (n,) and up
    (n,) that cell. Last comes the mask (lines, depths) of those samples.
    """
    steps = np.linspace(-camera.reach, camera.reach, count, dtype=np.float32)
    cosine = math.cos(camera.towards)
    sine = math.sin(camera.towards)
    x = cosine * steps + sine * steps[:, None]
    y = sine * steps - cosine * steps[:, None]
    on_ground = np.maximum(np.abs(x), np.abs(y)) <= 1.0001
    column = ((x + 1) / 2).clip(0, 0.99999) * (shape[1] - 1)
    row = ((y + 1) / 2).clip(0, 0.99999) * (shape[0] - 1)
    cell = row.astype(np.intp) * shape[1] + column.astype(np.intp)
    return cell[on_ground], (column % 1)[on_ground], (row % 1)[on_ground], on_ground


def _bilinear(grid: Floats, cell: Ints, across: Floats, up: Floats) -> Floats:
    """Return the grid (rows, columns) interpolated at places (n,) within the given cells."""
    flat = grid.astype(np.float32).ravel()
    stride = grid.shape[1]
    rise = np.diff(flat)
    lower = flat.take(cell) + across * rise.take(cell)
    upper = flat[stride:].take(cell) + across * rise[stride:].take(cell)
    value: Floats = lower + up * (upper - lower)
    return value


def rasterise(
    heights: Floats, brightness: Floats, camera: Camera, palette: Pixels, pixels_per_unit: float
) -> Relief:
    """Draw heights (rows, columns) over [−1, 1]², as the camera sees them.

    `brightness` (rows, columns), from 0 to 1, picks from the RGBA colours of `palette` (256, 4).
    """
    count = max(int(2 * camera.reach * pixels_per_unit), 8)
    cell, across, up, on_ground = _sight_lines(camera, heights.shape, count)
    depth = np.linspace(-camera.reach, camera.reach, count, dtype=np.float32)

    level = np.full(on_ground.shape, -np.inf, np.float32)
    level[on_ground] = _bilinear(heights, cell, across, up) * math.sin(camera.slant)
    level += depth * np.float32(math.cos(camera.slant))
    nearest = level[np.arange(count), on_ground.argmax(axis=1)]
    underside = nearest - _THICKNESS * math.sin(camera.slant)
    low = float(underside[np.isfinite(underside)].min())
    high = float(level.max())
    rows = min(max(int((high - low) * pixels_per_unit), 2), 3 * count)

    # Along each line: clear up to the slab, its cut edge, the samples, then clear to the top.
    tops = np.column_stack([underside, nearest, level, np.full(count, high, np.float32)])
    rows_per_unit = np.float32(rows / (high - low))
    tops = (np.maximum(tops - np.float32(low), 0) * rows_per_unit + 0.5).astype(np.int32)
    lengths = np.diff(np.maximum.accumulate(tops, axis=1), prepend=np.int32(0))
    shades = np.full(tops.shape, _CLEAR, np.int16)
    shades[:, 1] = _SIDE_SHADE
    shades[:, 2:-1][on_ground] = _bilinear(brightness.clip(0, 1), cell, across, up) * 255
    colours = np.vstack([palette, np.zeros((1, 4), np.uint8)]).view(np.uint32).ravel()
    lines = np.repeat(colours.take(shades.ravel()), lengths.ravel())

    # A clear border lets the outline be smoothed when the picture is turned.
    bordered = np.pad(lines.reshape(count, rows), 1)
    middle = (low + high) / 2
    return Relief(
        bordered.view(np.uint8).reshape(count + 2, rows + 2, 4),
        centre=(middle * math.cos(camera.towards), middle * math.sin(camera.towards)),
        width=(high - low) * (1 + 2 / rows),
        height=2 * camera.reach * (1 + 2 / count),
        angle=-math.degrees(camera.towards),
    )
