"""Cutting a line into short separate segments, which Qt paints far faster than one wide path."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.figure.shapes import Box, Stroke

_LONGEST = 48.0  # the cost of an antialiased slanting segment grows with its bounding box


def _visible(start: Floats, end: Floats, bounds: Box) -> tuple[Floats, Floats]:
    """Drop the segments that are broken, or wholly on one side of the bounds."""
    corners = np.array(bounds)
    inside = (np.maximum(start, end) >= corners[:2]) & (np.minimum(start, end) <= corners[2:])
    if inside.all():
        return start, end
    keep = inside[:, 0] & inside[:, 1]
    return start.compress(keep, axis=0), end.compress(keep, axis=0)


def segments(stroke: Stroke, bounds: Box) -> Floats:
    """Pairs of end points (2n, 2), with any dashes cut out. They are meant for square caps."""
    start, end = _visible(stroke.points[:-1], stroke.points[1:], bounds)
    step = end - start
    if stroke.dashes or np.minimum(*np.abs(step).T).max(initial=0) > _LONGEST:
        start, end = _visible(*_cut(start, step, stroke), bounds)
    return np.concatenate([start, end], axis=1).reshape(-1, 2)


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
