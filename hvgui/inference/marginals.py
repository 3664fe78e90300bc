"""Three ways to report s from a joint posterior p(s, h), for a table and for two uniform blobs.

The joint rule takes the best pair. The marginal rule sums h out first. The plug-in rule takes the
best h, and then the best s for it.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats, Mask
from hvgui.inference.numerics import refine_maxima

_TIE = 1e-9  # relative


def _is_greatest(values: Floats, axis: int | None = None) -> Mask:
    """Return a mask of the values that tie for the greatest, overall or along an axis."""
    value: Mask = np.greater_equal(values, values.max(axis=axis, keepdims=True) * (1 - _TIE))
    return value


def table_choices(table: Floats) -> dict[str, Mask]:
    """Return the cells of a table (s, h) that each rule names: several, where it meets a tie."""
    best_s = _is_greatest(table.sum(axis=1))
    best_h = _is_greatest(table.sum(axis=0))
    return {
        "joint": _is_greatest(table),
        "plug-in": _is_greatest(table, axis=0) & best_h,
        "marginal": _is_greatest(table, axis=1) & best_s[:, None],
    }


def table_chances(table: Floats, chosen: Mask) -> tuple[float, float]:
    """Return the chances that the pair is right and that s is, if a fair draw settles any tie."""
    rows, columns = np.nonzero(chosen)
    return float(table[rows, columns].mean()), float(table.sum(axis=1)[rows].mean())


class JointEstimate(NamedTuple):
    """A value of h together with a value of s."""

    h: float
    s: float


def _area_under_arc(end: float) -> float:
    """Return the area under the unit circle, from 0 to `end`."""
    return (end * math.sqrt(1 - end**2) + math.asin(end)) / 2


def _corner_area(x: float, y: float) -> float:
    """Return the signed area of the unit disc inside the rectangle from the origin to (x, y)."""
    width, height = min(abs(x), 1), min(abs(y), 1)
    level = min(width, math.sqrt(1 - height**2))
    return math.copysign(height * level + _area_under_arc(width) - _area_under_arc(level), x * y)


@dataclass(frozen=True)
class Blob:
    """Mass spread evenly over an ellipse at (h, s), with semi-axes a along h and b along s."""

    mass: float
    h: float
    s: float
    a: float
    b: float

    @property
    def density(self) -> float:
        """Return p(s, h) inside the ellipse, from this blob alone."""
        return self.mass / (math.pi * self.a * self.b)

    def transposed(self) -> "Blob":
        """Return the blob with h and s exchanged, so that what holds for s can be had for h."""
        return Blob(self.mass, h=self.s, s=self.h, a=self.b, b=self.a)

    def half_chord(self, s: ArrayLike) -> Floats:
        """Return half of the blob's width along h, at each s."""
        width: Floats = self.a * np.sqrt(np.maximum(1 - (np.subtract(s, self.s) / self.b) ** 2, 0))
        return width

    def mass_near(self, pair: JointEstimate, reach_h: float, reach_s: float) -> float:
        """Return the blob's mass in the rectangle that reaches this far each way from the pair."""
        left, right = ((pair.h + side * reach_h - self.h) / self.a for side in (-1, 1))
        low, high = ((pair.s + side * reach_s - self.s) / self.b for side in (-1, 1))
        if left >= 1 or right <= -1 or low >= 1 or high <= -1:
            return 0.0
        area = (
            _corner_area(right, high)
            - _corner_area(left, high)
            - _corner_area(right, low)
            + _corner_area(left, low)
        )
        return self.mass * area / math.pi if area > 1e-12 else 0.0


Blobs = tuple[Blob, Blob]


def transposed(blobs: Blobs) -> Blobs:
    """Return both blobs with h and s exchanged."""
    return blobs[0].transposed(), blobs[1].transposed()


def joint_density(blobs: Blobs, pair: JointEstimate) -> float:
    """Return p(s, h) at the pair."""
    return sum(blob.density for blob in blobs if abs(pair.h - blob.h) < blob.half_chord(pair.s))


def marginal(blobs: Blobs, s: ArrayLike) -> Floats:
    """Return p(s), to which each blob adds a semicircle. For p(h), transpose the blobs."""
    first, second = (2 * blob.density * blob.half_chord(s) for blob in blobs)
    return first + second


def _shared_range(blobs: Blobs) -> tuple[float, float]:
    """Return the ends of the range of s that both blobs cover; out of order if there is none."""
    return max(blob.s - blob.b for blob in blobs), min(blob.s + blob.b for blob in blobs)


def marginal_mode(blobs: Blobs) -> float | None:
    """Return the s that maximises p(s), or None for a tie."""
    places = [blob.s for blob in blobs]
    low, high = _shared_range(blobs)
    if low < high:  # the sum is concave where both blobs add to it
        peak, _ = refine_maxima(lambda s: marginal(blobs, s), low, high, rounds=7)
        places += peak.tolist()
    best = np.array(places)[_is_greatest(marginal(blobs, places))]
    return float(best[0]) if np.ptp(best) < 1e-3 else None


def _shared_chord(blobs: Blobs, s: Floats) -> tuple[Floats, Floats]:
    """Return the ends of the range of h that both blobs cover, at each s."""
    left = np.maximum(*(blob.h - blob.half_chord(s) for blob in blobs))
    right = np.minimum(*(blob.h + blob.half_chord(s) for blob in blobs))
    return left, right


def overlap(blobs: Blobs) -> tuple[Floats, Floats, Floats] | None:
    """Return where both blobs have mass, or None if they nowhere do.

    The region is given as slices: s, and the left and right ends along h.
    """
    low, high = _shared_range(blobs)
    if low >= high or not all(blob.mass for blob in blobs):
        return None
    s = np.linspace(low, high, 801)[1:-1]
    left, right = _shared_chord(blobs, s)
    inside = left < right
    return (s[inside], left[inside], right[inside]) if inside.any() else None


def _densest(blobs: list[Blob]) -> list[Blob]:
    """Return the densest of the blobs, with any that tie with it."""
    densities = np.array([blob.density for blob in blobs])
    return [blob for blob, best in zip(blobs, _is_greatest(densities), strict=True) if best]


def joint_mode(blobs: Blobs) -> JointEstimate | None:
    """Return the centre of the highest plateau of p(s, h), or None if two are level."""
    if slices := overlap(blobs):
        s, left, right = slices
        middle = np.average([(left + right) / 2, s], axis=1, weights=right - left)
        return JointEstimate(*middle.tolist())
    first, *tied = _densest(list(blobs))
    return None if tied else JointEstimate(first.h, first.s)


def best_h_at(blobs: Blobs, s: float) -> float | None:
    """Return the centre of the highest plateau of p(s, h) along h, or None if two are level."""
    crossed = [blob for blob in blobs if blob.mass and blob.half_chord(s) > 0]
    left, right = _shared_chord(blobs, np.array(s))
    if len(crossed) == 2 and left < right:
        return float(left + right) / 2
    first, *tied = _densest(crossed)
    return None if tied else first.h


def blob_choices(blobs: Blobs) -> dict[str, JointEstimate | None]:
    """Return the pair that each rule names, and the pair of marginal modes. None is a tie."""
    s = marginal_mode(blobs)
    h = marginal_mode(transposed(blobs))

    def pair(h: float | None, s: float | None) -> JointEstimate | None:
        return None if h is None or s is None else JointEstimate(h, s)

    return {
        "joint": joint_mode(blobs),
        "plug-in": None if h is None else pair(h, best_h_at(transposed(blobs), h)),
        "marginal": None if s is None else pair(best_h_at(blobs, s), s),
        "modes": pair(h, s),
    }


def blob_chances(blobs: Blobs, pair: JointEstimate, reach: float) -> tuple[float, float]:
    """Return the chances that both h and s are within reach of the truth, and that s is."""
    both = sum(blob.mass_near(pair, reach_h=reach, reach_s=reach) for blob in blobs)
    s_alone = sum(blob.mass_near(pair, reach_h=1e9, reach_s=reach) for blob in blobs)
    return both, s_alone


Pair = JointEstimate  # its released name
