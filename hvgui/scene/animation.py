"""The scenes that make an animation: of a panel's steps, or of a parameter's sweep."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from hvgui.base.errors import InputError
from hvgui.base.progress import Work, part_of
from hvgui.model.kinds import Purpose
from hvgui.model.parameters import with_value_for
from hvgui.scene.evaluation import evaluate
from hvgui.scene.scene import Scene, Sweep
from hvgui.scene.sweeps import values_between

FRAMES_PER_SECOND = 15
DURATION_RANGE = 0.1, 600.0  # seconds
RATE_RANGE = 0.1, 120.0  # frames a second
MOST_FRAMES = 10_000
_LEAST_FRAMES = 2  # the start and the end
_SWEEP_SECONDS = 4
_LONGEST_SECONDS = 10
_STEPS_PER_SECOND = 0.9
_HASTE = 5.0


def _check_range(what: str, value: object, limits: tuple[float, float], unit: str) -> None:
    low, high = limits
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Real) or value < low or not value <= high:
        raise InputError(f"{what} must be from {low:g} to {high:g} {unit}, not {value!r}.")


@dataclass(frozen=True)
class Timing:
    """The duration in seconds and the frame rate that were asked for. Either may be left to us."""

    duration: float | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        _check_range("The duration", self.duration, DURATION_RANGE, "seconds")
        _check_range("The frame rate", self.fps, RATE_RANGE, "frames a second")
        if self.duration is None:
            return
        count = round(self.duration * self._wanted_rate)
        if not _LEAST_FRAMES <= count <= MOST_FRAMES:
            raise InputError(
                f"An animation has from {_LEAST_FRAMES} to {MOST_FRAMES:,} frames, and "
                f"{float(self.duration):g} s at {self._wanted_rate:g} a second would be {count:,}."
            )

    @property
    def _wanted_rate(self) -> float:
        return float(self.fps or FRAMES_PER_SECOND)

    @property
    def is_default(self) -> bool:
        return self.duration is None and self.fps is None

    @property
    def rate(self) -> float:
        """Frames a second. If none was asked for, ours bends so that the duration is exact."""
        if self.fps is None and self.duration is not None:
            return self.frame_count(self.duration) / float(self.duration)
        return self._wanted_rate

    def frame_count(self, usual_seconds: float) -> int:
        """Return the number of frames, given how long they last if no duration was asked for."""
        return max(round((self.duration or usual_seconds) * self._wanted_rate), _LEAST_FRAMES)


DEFAULT_TIMING = Timing()


def pace(step: float) -> float:
    """Return the steps played in a second. It picks up, because later steps change less."""
    return float(_STEPS_PER_SECOND * (1 + (step / _HASTE) ** 1.5))


def sweep_scenes(scene: Scene, sweep: Sweep, timing: Timing = DEFAULT_TIMING) -> list[Scene]:
    """Return a scene for each frame of a sweep, from one of its ends to the other."""
    values = values_between(scene.panel, sweep, timing.frame_count(_SWEEP_SECONDS))
    return [scene.with_values(**{sweep.parameter: value}) for value in values]


def _frame_steps(last: int, timing: Timing) -> list[float]:
    """Return the step of each frame. It keeps the rhythm of playback, whatever the duration."""
    played = [0.0]
    while played[-1] < last:
        played.append(min(played[-1] + pace(played[-1]) / FRAMES_PER_SECOND, last))
    count = min(len(played), _LONGEST_SECONDS * FRAMES_PER_SECOND)
    if timing.is_default:
        return [played[index * (len(played) - 1) // max(count - 1, 1)] for index in range(count)]
    places = np.linspace(0, len(played) - 1, timing.frame_count(count / FRAMES_PER_SECOND))
    return [float(step) for step in np.interp(places, np.arange(len(played)), played)]


def step_scenes(scene: Scene, timing: Timing = DEFAULT_TIMING) -> Work[list[Scene]]:
    """Return a scene for each frame of the run: at the pace of playback, or faster if long."""
    timeline = (yield from part_of(evaluate(scene), "Computing", index=0, count=1)).timeline
    if timeline is None:
        raise InputError(
            f"The {scene.panel.id} panel has no steps to animate. Give --sweep NAME=FROM:TO."
        )
    return [
        replace(scene, params=with_value_for(scene.params, Purpose.STEP, step))
        for step in _frame_steps(timeline.last, timing)
    ]
