"""Estimates of s for any model with one hidden variable, from curves that can be evaluated."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from hvgui.base.arrays import Floats

_TIE = 1e-7  # in the log
_SETTLED = 1e-7  # a step of a path, as a share of the range
_ZOOM = np.linspace(0, 1, 9)


class Top(Enum):
    """The shape of a curve where it is greatest."""

    PEAK = auto()
    TIE = auto()
    LEVEL = auto()
    END = auto()  # of the range
    HIDDEN_END = auto()  # of the range of h
    CROWDED = auto()  # it has more peaks than can be followed
    UNKNOWN = auto()  # the curve is zero, or cannot be trusted


@dataclass(frozen=True)
class Maximum:
    """Where a curve over s is greatest. Only at a single peak is that `place` an estimate."""

    top: Top
    place: float = np.nan

    @property
    def value(self) -> float | None:
        return self.place if self.top is Top.PEAK else None


def maximise_rows(
    objective: Callable[[Floats], Floats], left: Floats, right: Floats, rounds: int
) -> tuple[Floats, Floats]:
    """Return the place and value of the maximum in each bracket. Each round narrows it fourfold.

    The objective takes places (brackets, samples). A parabola through the last three finishes.
    """
    rows = np.arange(len(left))
    for _ in range(rounds):
        places = left[:, None] + (right - left)[:, None] * _ZOOM
        values = np.fmax(objective(places), -np.inf)
        best = values.argmax(axis=1)
        around = np.maximum(best - 1, 0), np.minimum(best + 1, len(_ZOOM) - 1)
        left, right = (places[rows, index] for index in around)
    before, after = (values[rows, index] for index in around)
    top = values[rows, best]
    with np.errstate(all="ignore"):
        shift = (right - left) / 4 * (after - before) / (2 * top - before - after)
    is_inside = (best > 0) & (best < len(_ZOOM) - 1) & np.isfinite(shift)
    return places[rows, best] + np.where(is_inside, shift, 0), top


def local_maxima(logs: Floats) -> list[int]:
    """Return the indices of a sampled curve's local maxima, the highest first. Its ends count."""
    padded = np.concatenate([[-np.inf], logs, [-np.inf]])
    found = np.flatnonzero((logs > padded[:-2]) & (logs >= padded[2:]))
    indices: list[int] = found[np.argsort(-logs[found])].tolist()
    return indices


def refined(
    log_curve: Callable[[Floats], Floats], s: Floats, indices: list[int], rounds: int
) -> tuple[Floats, Floats]:
    """Return the places and heights of the peaks near some of a curve's samples."""
    left = s[np.maximum(np.array(indices) - 1, 0)]
    right = s[np.minimum(np.array(indices) + 1, len(s) - 1)]
    return maximise_rows(
        lambda places: log_curve(places.ravel()).reshape(places.shape), left, right, rounds
    )


def classified(s: Floats, logs: Floats, place: float, height: float) -> Maximum:
    """Say what kind of top a curve has at a place, from its samples round about."""
    is_level = np.abs(logs - height) < _TIE
    index = int(np.abs(s - place).argmin())
    nearby = s[index - min(index, 3) : index + 4][is_level[index - min(index, 3) : index + 4]]
    if len(nearby) > 2 and np.ptp(nearby) > 1e-3 * np.ptp(s):
        return Maximum(Top.LEVEL, place)
    if min(place - s[0], s[-1] - place) < 1e-7 * np.ptp(s):
        return Maximum(Top.END, s[0] if place - s[0] < s[-1] - place else s[-1])
    return Maximum(Top.PEAK, place)


def best_of(s: Floats, logs: Floats, places: Floats, heights: Floats) -> Maximum:
    """Return the highest of a curve's refined peaks, unless another one ties with it."""
    best = int(heights.argmax())
    estimate = classified(s, logs, float(places[best]), float(heights[best]))
    rivals = (heights > heights[best] - _TIE) & (np.abs(places - places[best]) > 1e-5 * np.ptp(s))
    if estimate.top is not Top.LEVEL and rivals.any():
        return Maximum(Top.TIE, estimate.place)
    return estimate


def path_of(step: Callable[[float], Any], start: float, count: int, span: float) -> Floats:
    """Return a start and its iterates. They stop changing once a step is tiny beside `span`."""
    path = [float(start)]
    for _ in range(count):
        path.append(float(step(path[-1])))
        if abs(path[-1] - path[-2]) < _SETTLED * span:
            break
    return np.array(path + path[-1:] * (count + 1 - len(path)))


def climb(s: Floats, logs: Floats, start: float) -> int:
    """Return the index of the peak that is reached from a start by going uphill."""
    index = int(np.abs(s - start).argmin())
    while True:
        neighbours = [near for near in (index - 1, index + 1) if 0 <= near < len(s)]
        higher = max(neighbours, key=lambda near: logs[near])
        if not logs[higher] > logs[index] + 1e-12:
            return index
        index = higher
