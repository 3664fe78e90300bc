"""The record of a training, kept with its weights, and its plot."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.data import Learnt
from hvgui.figure import Axis, Curve, Mark, Plot, Points, Role


def curve_arrays(
    train: list[float], tests: list[tuple[float, ...]], updates: int
) -> dict[str, Floats]:
    """For a `Learnt`: a score for each update, some tests, and how many updates are planned."""
    return {"train": np.array(train), "tests": np.array(tests), "updates": np.array([updates])}


def progress_of(learnt: Learnt) -> tuple[int, int]:
    """Updates done, and planned."""
    return len(learnt.array("train", -1)), max(int(learnt.array("updates", 1)[0]), 1)


def tests_of(learnt: Learnt) -> Floats:
    """Each row is an update's number, and the scores of the latest and the averaged weights."""
    return learnt.array("tests", -1, 3)


def traced(key: str, x: Floats, y: Floats, role: Role, label: str = "") -> list[Mark]:
    """A curve with a dot at its growing end."""
    return [
        Curve(key, x, y, role=role, weight="bold", label=label),
        Points(f"{key}-now", x[-1:], y[-1:], role=role),
    ]


def curve_plot(learnt: Learnt, y: Axis, smoothing: int) -> Plot:
    """The training score is a running mean of that many updates."""
    train, (tested, latest, average) = learnt.array("train", -1), tests_of(learnt).T
    totals, done = np.r_[0, train.cumsum()], np.arange(0, len(train), len(train) // 200 + 1) + 1
    back = np.minimum(done, smoothing)
    marks = [
        *traced(
            "train", done * 1.0, (totals[done] - totals[done - back]) / back, Role.MUTED, "train"
        ),
        *traced("latest", tested, latest, Role.APPROXIMATE, "test, latest $w$"),
        *traced("average", tested, average, Role.EXACT, "test, averaged"),
    ]
    x = Axis("updates", 0, progress_of(learnt)[1], whole=True)
    return Plot("curve", "The learning curve", x, y, marks)
