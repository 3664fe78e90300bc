"""Flat-coloured quadrilaterals in the world, and a photograph of them from the origin."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats, Pixels
from hvgui.figure.raster.painting import Patch, paint
from hvgui.figure.style.colour import Colour
from hvgui.inference.manhattan.camera import Angles, frame

Quad = tuple[Floats, Colour]  # corners (4, 3)
_NEAREST = 0.3


@dataclass(frozen=True)
class Plane:
    """A flat surface with coordinates of its own."""

    origin: ArrayLike
    across: ArrayLike
    up: ArrayLike

    def place(self, points: ArrayLike) -> Floats:
        """Return the world coordinates (n, 3) of points (n, 2) in the plane."""
        placed: Floats = np.asarray(points, float) @ np.array([self.across, self.up]) + self.origin
        return placed

    def rectangle(self, left: float, low: float, width: float, height: float) -> Floats:
        """Return the corners (4, 3) of a rectangle in the plane."""
        right = left + width
        top = low + height
        return self.place([[left, low], [right, low], [right, top], [left, top]])

    def rods(self, path: ArrayLike, thickness: float) -> Iterator[Floats]:
        """Yield the corners (4, 3) of a thick line along each step of a path in the plane."""
        points = np.asarray(path, float)
        for start, end in pairwise(points):
            along = (end - start) * thickness / 2 / np.linalg.norm(end - start)
            side = along[::-1] * [1, -1]
            start = start - along / 4
            end = end + along / 4
            yield self.place([start + side, end + side, end - side, start - side])


@dataclass(frozen=True, eq=False)
class World:
    """A scene's quadrilaterals, from back to front as seen from the origin.

    Turning the camera does not change that order.
    """

    corners: Floats  # (quadrilaterals, 4, 3)
    colours: tuple[Colour, ...]

    @classmethod
    def of(cls, quads: Iterable[Quad]) -> "World":
        """Return the world of these quadrilaterals, which must be given from back to front."""
        corners, colours = zip(*quads, strict=True)
        return cls(np.array(corners), colours)


def _in_front(corners: Floats) -> Floats:
    """Return the part of a polygon (n, 3) that is in front of the camera."""
    kept = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        if start[2] >= _NEAREST:
            kept.append(start)
        if (start[2] >= _NEAREST) != (end[2] >= _NEAREST):
            kept.append(start + (end - start) * (_NEAREST - start[2]) / (end[2] - start[2]))
    return np.array(kept)


def photograph(
    world: World, angles: Angles, focal: float, size: tuple[int, int], sky: Colour
) -> Pixels:
    """Render the world through a pinhole camera at the origin, turned by the angles."""
    in_camera = world.corners @ frame(*angles).T
    centre = (np.array(size) - 1) / 2
    depth = in_camera[..., 2:]
    reach = (centre + 1) / focal
    xy = in_camera[..., :2]
    # A quadrilateral is out of sight if all its corners are beyond one face of the view frustum.
    beyond = np.concatenate([xy > reach * depth, xy < -reach * depth, depth < _NEAREST], axis=-1)
    beyond = np.ascontiguousarray(beyond.T)  # (faces, corners, quadrilaterals), to reduce quickly
    out_of_sight = beyond.all(axis=1).any(axis=0)
    needs_clipping = beyond[-1].any(axis=0).tolist()

    def projected(points: Floats) -> Floats:
        places: Floats = centre + points[..., :2] / points[..., 2:].clip(_NEAREST) * [focal, -focal]
        return places

    unclipped = projected(in_camera)
    patches: list[Patch] = []
    for index in np.flatnonzero(~out_of_sight).tolist():
        if needs_clipping[index]:
            outline = projected(_in_front(in_camera[index]))
        else:
            outline = unclipped[index]
        patches.append((outline, world.colours[index]))
    return paint(patches, size, sky, fineness=3)
