"""Five labels for each pixel: an edge along i, j or k, a stray edge, or no edge.

δ is the angle between a pixel's edge and the way that an axis runs there. Its density g has period
180° and mean 1, and is given sin²δ and cos²δ in any common scale, which spares all trigonometry.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.manhattan.camera import Angles, frame, line_directions
from hvgui.inference.manhattan.edges import Edges

# The labels' priors, given an edge.
ON_AXIS = 0.2
STRAY = 0.4
_TINY = 1e-12  # makes g = 1 on a vanishing point, where δ is undefined


class Lens(NamedTuple):
    """A focal length and a principal point, in pixels.

    The principal point is a column and a row, counted from 0.
    """

    focal: float
    cx: float
    cy: float


@dataclass(frozen=True)
class SmoothDensity:
    """The density g = a/(a² cos²δ + sin²δ), with a = tan(width)."""

    width: float = 2.0

    def __call__(self, sin2: Floats, cos2: Floats) -> Floats:
        a = math.tan(math.radians(self.width))
        # In place, because the search spends most of its time here.
        below = a**2 * cos2
        below += sin2
        below += _TINY
        g: Floats = sin2 + cos2
        g *= a
        g += _TINY
        g /= below
        return g


@dataclass(frozen=True)
class BoxDensity:
    """The chapter's density: all but a share ε of the errors are within the width."""

    width: float = 4.0
    epsilon: float = 0.1

    def __call__(self, sin2: Floats, cos2: Floats) -> Floats:
        inside = (1 - self.epsilon) * 90 / self.width
        outside = self.epsilon * 90 / (90 - self.width)
        within = sin2 < math.tan(math.radians(self.width)) ** 2 * cos2
        return np.where(within, np.float32(inside), np.float32(outside))


Density = SmoothDensity | BoxDensity


@dataclass(frozen=True, eq=False)
class Evidence:
    """Edges seen through a lens. For an axis d, sin δ and cos δ are as d·across and d·along."""

    edges: Edges
    lens: Lens
    across: Floats  # (3, pixels)
    along: Floats

    @classmethod
    def of(cls, edges: Edges, lens: Lens) -> "Evidence":
        """Return the evidence of these edges, seen through this lens."""
        u = (edges.columns - lens.cx) / lens.focal
        v = (lens.cy - edges.rows) / lens.focal
        x, y = edges.normals
        across = [x, y, -x * u - y * v]
        along = [-y, x, y * u - x * v]
        return cls(
            edges, lens, across=np.array(across, np.float32), along=np.array(along, np.float32)
        )

    def sines_and_cosines(self, frames: Floats) -> tuple[Floats, Floats]:
        """Return sin δ and cos δ, not normalised, for each frame: both (..., 3, pixels)."""
        axes = frames.swapaxes(-1, -2)
        flat = axes.reshape(-1, 3).astype(np.float32)
        shape = *axes.shape[:-1], len(self.edges.w)
        return (flat @ self.across).reshape(shape), (flat @ self.along).reshape(shape)

    def agreement(self, frames: Floats, density: Density) -> Floats:
        """Return g for each frame, axis and pixel, (..., 3, pixels). A frame may lack some axes."""
        sin, cos = self.sines_and_cosines(frames)
        return density(np.square(sin, out=sin), np.square(cos, out=cos))


def pooled_agreement(evidence: Evidence, g: Floats) -> Floats:
    """Return the log posterior, from each pixel's g summed over the axes, (..., pixels)."""
    w = evidence.edges.w
    total: Floats = np.log(1 - (1 - STRAY) * w + ON_AXIS * w * g).sum(axis=-1, dtype=float)
    return total


def log_posterior(evidence: Evidence, frames: Floats, density: Density) -> Floats:
    """Return the log posterior of each frame (..., 3, 3), with the labels summed out.

    Its constant is chosen so that it is 0 when there is no grid.
    """
    return pooled_agreement(evidence, evidence.agreement(frames, density).sum(axis=-2))


def label_probabilities(evidence: Evidence, angles: Angles, density: Density) -> Floats:
    """Return each pixel's posterior over the labels i, j, k, stray and no edge, (5, pixels)."""
    w = evidence.edges.w
    g = evidence.agreement(frame(*angles), density)
    terms = np.vstack([ON_AXIS * w * g, STRAY * w, 1 - w])
    probabilities: Floats = terms / terms.sum(axis=0)
    return probabilities


def nearest_errors(evidence: Evidence, angles: Angles) -> Floats:
    """Return each edge's δ from the nearest axis, in degrees, anticlockwise."""
    sin, cos = evidence.sines_and_cosines(frame(*angles))
    errors = (np.degrees(np.arctan2(sin, cos)) + 90) % 180 - 90
    nearest = np.abs(errors).argmin(axis=0)
    value: Floats = np.take_along_axis(errors, nearest[None], axis=0)[0]
    return value


def nearest_error_densities(
    evidence: Evidence, angles: Angles, density: Density, errors: Floats
) -> tuple[Floats, Floats]:
    """Return the density per degree of the nearest axis's δ: under the model, and with no grid.

    Taking the nearest of three axes makes small errors common even with no grid, so g alone would
    flatter the fit.
    """
    edges = evidence.edges
    focal, cx, cy = evidence.lens
    right, up = line_directions(angles, focal, u=edges.columns - cx, v=cy - edges.rows)
    directions = np.arctan2(up, right).astype(np.float32)
    # (measured from this axis, against that axis, pixel, error)
    offsets = (directions[:, None] - directions)[..., None] + np.radians(errors).astype(np.float32)
    sin2 = np.sin(offsets) ** 2
    nearest = sin2[range(3), range(3)] <= sin2.min(axis=1)
    model = nearest * (STRAY + ON_AXIS * density(sin2, 1 - sin2).sum(axis=1))
    weights = edges.w / edges.w.sum() / 180
    return weights @ model.sum(axis=0), weights @ nearest.sum(axis=0)


Smooth = SmoothDensity  # its released name
Box = BoxDensity  # its released name
