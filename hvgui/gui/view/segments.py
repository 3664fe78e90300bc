"""Cutting a line into short separate segments, which Qt paints far faster than one wide path."""

import math

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.figure.shapes import Box, Stroke

_LONGEST = 48.0  # the cost of an antialiased slanting segment grows with its bounding box
_FEW = 40


def _bounding_box(points: Floats) -> Box:
    """Return the least box round some points (n, 2). It is not finite if any point is not."""
    if len(points) < _FEW:  # numpy's calls would cost more than its loops save
        x, y = points.T.tolist()
        if math.isfinite(sum(x) + sum(y)):
            return Box(min(x), min(y), max(x), max(y))
    rows = np.ascontiguousarray(points.T)  # it is slow to reduce across short ones
    return Box(*rows.min(axis=1).tolist(), *rows.max(axis=1).tolist())


def _visible(start: Floats, end: Floats, bounds: Box) -> tuple[Floats, Floats]:
    """Drop the segments that are broken, or wholly on one side of the bounds."""
    corners = np.array(bounds)
    inside = (np.maximum(start, end) >= corners[:2]) & (np.minimum(start, end) <= corners[2:])
    if inside.all():
        return start, end
    keep = inside[:, 0] & inside[:, 1]
    return start.compress(keep, axis=0), end.compress(keep, axis=0)


def segments(stroke: Stroke, bounds: Box) -> tuple[Floats, Box | None]:
    """Return the ends (n, 4) of the segments within the bounds, and the box round them, if any.

    Dashes are cut out. The segments are meant for square caps.
    """
    start = stroke.points[:-1]
    end = stroke.points[1:]
    if not len(start):
        return np.empty((0, 4)), None
    box = _bounding_box(stroke.points)
    is_whole = bounds.contains(box.left, box.top) and bounds.contains(box.right, box.bottom)
    if not is_whole:
        start, end = _visible(start, end, bounds)
    may_slant = not is_whole or min(box.width, box.height) > _LONGEST
    if stroke.dashes or (may_slant and _longest_slant(end - start) > _LONGEST):
        start, end = _cut(start, end - start, stroke)
        if not is_whole:
            start, end = _visible(start, end, bounds)
    ends = np.concatenate([start, end], axis=1)
    if not len(ends):
        return ends, None
    return ends, box if is_whole else _bounding_box(ends.reshape(-1, 2))


def _longest_slant(steps: Floats) -> float:
    across, down = np.abs(steps).T
    return float(np.minimum(across, down).max(initial=0))


def _cut(start: Floats, step: Floats, stroke: Stroke) -> tuple[Floats, Floats]:
    lengths = np.hypot(step[:, 0], step[:, 1])
    travelled = np.concatenate([[0], lengths.cumsum()])
    pattern = np.array(stroke.dashes or (_LONGEST, 0.0))
    if stroke.dashes:  # caps will lengthen each dash
        caps = np.minimum(pattern[::2] - 0.01, stroke.width)
        pattern[::2] -= caps
        pattern[1::2] += caps
    switches = np.tile(pattern, int(travelled[-1] / pattern.sum()) + 1).cumsum()
    switches += stroke.width / 2  # so that a cap, not a bare end, falls where a dash should start
    cuts = np.unique(np.concatenate([travelled, switches[switches < travelled[-1]]]))
    middles = (cuts[:-1] + cuts[1:]) / 2
    inked = np.searchsorted(switches, middles) % 2 == 0
    owner = (np.searchsorted(travelled, middles[inked]) - 1).clip(0)
    direction = step[owner] / lengths[owner, None].clip(1e-12)
    near, far = (ends[inked, None] - travelled[owner, None] for ends in (cuts[:-1], cuts[1:]))
    return start[owner] + near * direction, start[owner] + far * direction
