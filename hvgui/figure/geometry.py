"""Small constructions on arrays of points, where a row of NaN lifts the pen."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.figure.shapes import Box


def separate_lines(*corners: Floats) -> Floats:
    """Return one broken line through corners[0][i], corners[1][i], ... for each i in turn.

    Each of `corners` is (n, 2).
    """
    points = np.full((len(corners[0]), len(corners) + 1, 2), np.nan)
    for index, corner in enumerate(corners):
        points[:, index] = corner
    return points.reshape(-1, 2)


def unbroken_parts(points: Floats) -> tuple[Floats, ...]:
    """Return the runs of points (n, 2) between rows of NaN, except those of a single point."""
    breaks = [-1, *np.flatnonzero(np.isnan(points).any(axis=1)), len(points)]
    return tuple(points[start + 1 : end] for start, end in pairwise(breaks) if end - start > 2)


def grown(polygons: Floats, margin: float) -> Floats:
    """Return convex polygons (..., n, 2) with each edge moved outwards. Sharp corners move less."""
    order = np.arange(polygons.shape[-2])
    edges = polygons - polygons[..., order - 1, :]
    lengths = np.linalg.norm(edges, axis=-1, keepdims=True).clip(1e-9)
    normals = edges[..., ::-1] * [1, -1] / lengths
    outwards = polygons - polygons.mean(axis=-2, keepdims=True)
    normals *= np.copysign(1, (normals * outwards).sum(axis=(-2, -1), keepdims=True))
    following = normals[..., (order + 1) % len(order), :]
    cosines = (normals * following).sum(axis=-1, keepdims=True)
    moved: Floats = polygons + margin * (normals + following) / (1 + cosines).clip(0.25)
    return moved


def corners(box: Box) -> Floats:
    """Return the corners (4, 2) of a box, clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


@cache
def _unit_circle(sides: int) -> Floats:
    """Return x and y (2, sides + 2) of a closed polygon, with a NaN after it."""
    angles = np.append(np.linspace(0, 2 * np.pi, sides + 1), np.nan)
    return np.stack([np.cos(angles), np.sin(angles)])


def ellipse(centre: ArrayLike, covariance: ArrayLike, radius: float = 1.0) -> tuple[Floats, Floats]:
    """Return x and y of the closed curve that is `radius` standard deviations from the centre."""
    variances, directions = np.linalg.eigh(np.asarray(covariance, float))
    semi_axes = radius * directions * np.sqrt(variances.clip(0))
    x, y = semi_axes @ _unit_circle(72)[:, :-1] + np.reshape(centre, (2, 1))
    return x, y


def circle(x: float, y: float, radius: float) -> tuple[Floats, Floats]:
    """Return x and y of one closed circle."""
    return circles([x], [y], [radius])


def circles(x: ArrayLike, y: ArrayLike, radii: ArrayLike, sides: int = 64) -> tuple[Floats, Floats]:
    """Return x and y of several closed circles, with a NaN after each."""
    cosines, sines = _unit_circle(sides)
    centre_x, centre_y, radius = (np.reshape(values, (-1, 1)) for values in (x, y, radii))
    return (centre_x + radius * cosines).ravel(), (centre_y + radius * sines).ravel()


def rectangle(left: float, right: float, bottom: float, top: float) -> tuple[Floats, Floats]:
    """Return x and y of a rectangle's closed outline."""
    return np.array([left, right, right, left, left]), np.array([bottom, bottom, top, top, bottom])
