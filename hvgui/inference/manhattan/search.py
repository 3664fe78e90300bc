"""Finding the angles with the highest posterior."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.manhattan.camera import Angles, frame, wrap_compass
from hvgui.inference.manhattan.edges import Edges
from hvgui.inference.manhattan.model import (
    Density,
    Evidence,
    Lens,
    SmoothDensity,
    log_posterior,
    pooled_agreement,
)
from hvgui.inference.manhattan.simplex import nelder_mead
from hvgui.inference.numerics import refine_maxima

POOLED_PIXELS = 8000
_COARSE_PIXELS = 2000
MOST_PITCH = 30.0
MOST_ROLL = 10.0
_CELL = 5.0
_LEVEL_PEAKS = 3
_BATCH = 24_000  # pixels times frames: what fits in the processor's cache


def scores(evidence: Evidence, frames: Floats, density: Density) -> Floats:
    """Return the log posterior of many frames (..., 3, 3), computed in batches."""
    flat = frames.reshape(-1, 3, 3)
    batch_size = max(_BATCH // max(len(evidence.edges.w), 1), 1)
    batches = [
        log_posterior(evidence, flat[start : start + batch_size], density)
        for start in range(0, len(flat), batch_size)
    ]
    return np.concatenate(batches).reshape(frames.shape[:-2])


def compass_scores(evidence: Evidence, frames: Floats, density: Density) -> Floats:
    """Return the `scores` of frames (..., 3, 3) that differ only in their compass angle.

    They all see the vertical axis alike, so its agreement is computed once.
    """
    flat = frames.reshape(-1, 3, 3)
    vertical = evidence.agreement(flat[0, :, 2:], density)[0]
    batch_size = max(_BATCH // max(len(evidence.edges.w), 1), 1)
    batches = []
    for start in range(0, len(flat), batch_size):
        g = evidence.agreement(flat[start : start + batch_size, :, :2], density)
        batches.append(pooled_agreement(evidence, g[:, 0] + g[:, 1] + vertical))
    return np.concatenate(batches).reshape(frames.shape[:-2])


def level_angles(edges: Edges, lens: Lens, density: Density) -> Angles:
    """Return the angles with the best compass angle, if the camera is taken to be level."""
    evidence = Evidence.of(edges.strong(POOLED_PIXELS), lens)
    grid = np.arange(-45.0, 45.0)
    values = compass_scores(evidence, frame(grid), density)
    # A tilted camera splits the peak, and the grid may rank its parts wrongly.
    is_peak = (values >= np.roll(values, 1)) & (values >= np.roll(values, -1))
    peaks = grid[is_peak][np.argsort(-values[is_peak])[:_LEVEL_PEAKS]]
    compasses, heights = refine_maxima(
        lambda angles: compass_scores(evidence, frame(angles), density),
        low=peaks - 1,
        high=peaks + 1,
        rounds=2,
    )
    return Angles(wrap_compass(float(compasses[heights.argmax()])))


def _best_cells(edges: Edges, lens: Lens, count: int) -> list[Floats]:
    """Return the best cells of a coarse grid of angles, no two of them adjacent.

    They are scored with a density as wide as a cell.
    """
    ranges = ((-45, 45), (-MOST_PITCH, MOST_PITCH + 1), (-MOST_ROLL, MOST_ROLL + 1))
    compasses, pitches, rolls = (np.arange(low, high, _CELL) for low, high in ranges)
    cells = np.reshape(np.meshgrid(pitches, rolls, compasses, indexing="ij"), (3, -1))[[2, 0, 1]]
    evidence = Evidence.of(edges.strong(_COARSE_PIXELS), lens)
    by_tilt = frame(*cells).reshape(-1, len(compasses), 3, 3)
    values = np.concatenate(
        [compass_scores(evidence, frames, SmoothDensity(_CELL)) for frames in by_tilt]
    )
    chosen = []
    for _ in range(count):
        chosen.append(cells[:, values.argmax()])
        distance = np.abs(cells - chosen[-1][:, None])
        distance[0] = np.minimum(distance[0], 90 - distance[0])
        values[distance.max(axis=0) <= _CELL] = -np.inf
    return chosen


def is_at_limit(angles: Angles) -> bool:
    """Return whether the pitch or the roll is as far out as `best_angles` can go."""
    overshoot = max(abs(angles.pitch) - MOST_PITCH, abs(angles.roll) - MOST_ROLL)
    return overshoot > _CELL / 2 - 0.05


def best_angles(edges: Edges, lens: Lens, density: Density, starts: int = 3) -> Angles:
    """Return the best compass, pitch and roll, refined from the best cells of a coarse grid.

    Pitch and roll may end up to half a cell beyond their searched ranges.
    """
    evidence = Evidence.of(edges.strong(POOLED_PIXELS), lens)
    fits = [
        nelder_mead(
            lambda angles: -float(log_posterior(evidence, frame(*angles), density)),
            simplex=cell + 2 * np.eye(4, 3, -1),
            reach=np.array([90, MOST_PITCH, MOST_ROLL]) + _CELL / 2,
            place_tolerance=0.02,
            value_tolerance=0.5,
        )
        for cell in _best_cells(edges, lens, starts)
    ]
    best, _ = min(fits, key=lambda fit: fit[1])
    compass, pitch, roll = best.tolist()
    return Angles(wrap_compass(compass), pitch, roll)
