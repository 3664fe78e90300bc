"""A camera's angles, in degrees, and where the world's axes i, j, k (up) run in its picture.

u points right and v up, from the principal point. Compass turns right, pitch looks up, and roll
dips the right side; they apply in that order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats


class Angles(NamedTuple):
    """A camera's orientation, in degrees."""

    compass: float
    pitch: float = 0.0
    roll: float = 0.0


def wrap_compass(compass: float) -> float:
    """Return the compass angle wrapped into [−45°, 45°). A quarter turn only exchanges i and j."""
    return (compass + 45) % 90 - 45


def frame(compass: ArrayLike, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Floats:
    """Return the camera's frame for each set of angles, (..., 3, 3).

    The rows are right, up and forward, so column a is how axis a is seen.
    """
    radians = np.radians(np.array(np.broadcast_arrays(compass, pitch, roll), float))
    cos_c, cos_p, cos_r = np.cos(radians)
    sin_c, sin_p, sin_r = np.sin(radians)
    right = np.array([-sin_c, -cos_c, 0 * sin_c])
    forward = np.array([cos_p * cos_c, -cos_p * sin_c, sin_p])
    up = np.array([-sin_p * cos_c, sin_p * sin_c, cos_p])
    rows = np.array([cos_r * right - sin_r * up, sin_r * right + cos_r * up, forward])
    return rows.transpose(*range(2, rows.ndim), 0, 1)


def vanishing_points(angles: Angles, focal: float) -> Floats:
    """Return (u, v) for each of i, j, k, as (3, 2). A point at infinity is NaN."""
    dx, dy, dz = frame(*angles)
    depth = np.where(np.abs(dz) < 1e-12, np.nan, dz)
    return np.transpose(focal * np.array([dx, dy]) / depth)


def line_directions(angles: Angles, focal: float, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Return t, the direction in which each axis runs through each pixel.

    Its parts to the right and up are each (3, pixels).
    """
    dx, dy, dz = frame(*angles)[..., None]
    return focal * dx - u * dz, focal * dy - v * dz


wrapped = wrap_compass  # its released name
