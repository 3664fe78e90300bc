"""Runs of imputing and refitting, and one moment of one.

Step 0 is the start. After it the steps alternate, beginning with an imputation at each temperature.
"""

from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached, cached_work
from hvgui.base.progress import Progress, Work, finish
from hvgui.inference.learning import convex, latent
from hvgui.inference.learning.classes import Classes, class_scores, classification
from hvgui.inference.learning.kernels import with_bias
from hvgui.inference.learning.structured import concave_convex
from hvgui.model import readout
from hvgui.panels.latent_svm.params import Params
from hvgui.panels.latent_svm.toy import GLYPH, TEST_IMAGES, Images, ToySettings, images_of

COOLING = (1.0, 0.5, 0.25, 0.1)
RIVALS = {"EM": (1.0,), "CCCP": (0.0,), "cooling": (*COOLING, 0.0)}


@dataclass(frozen=True)
class Setup:
    """The training problem and its start: all that fixes a run but its temperatures."""

    source: ToySettings
    count: int
    c: float
    start: str

    @property
    def images(self) -> Images:
        return images_of(self.source, self.count)

    def model(self, temperature: float) -> latent.Templates:
        """Return the objective at temperature T, whose margin is 1 − T."""
        return latent.Templates(
            self.images.patches,
            self.images.labels,
            c=self.c,
            temperature=temperature,
            margin=1 - temperature,
        )


@dataclass(frozen=True)
class LearningStep:
    """The state of the learner at the start, or after imputing or refitting."""

    kind: str  # start, impute or refit
    temperature: float
    w: Floats
    beliefs: Floats  # (places, images)
    bound: float


Run = tuple[LearningStep, ...]


@dataclass(frozen=True)
class Result:
    setup: Setup
    runs: dict[str, Run]  # the readouts are of the last
    step: float
    objective: float = readout(
        "Objective $J$", "Of the templates at this step, at its temperature."
    )
    test_accuracy: float = readout("Test accuracy", f"On {TEST_IMAGES:,} new images.")
    placed: float = readout(
        "Placed exactly", "The share of training glyphs whose best-scoring place is right."
    )
    pixel_accuracy: float = readout(
        "Pixel SVM's accuracy", "A linear SVM on the 64 pixels, with no hidden place."
    )

    @property
    def run(self) -> Run:
        """Return the last of the runs, which the readouts describe."""
        return next(reversed(self.runs.values()))

    @property
    def last_step(self) -> int:
        """Return the number of the last step of the longest run."""
        return _last_step(self.runs)

    @property
    def now(self) -> LearningStep:
        """Return the step on show."""
        return self.step_of(self.run)

    def step_of(self, run: Run) -> LearningStep:
        """Return a run's step on show, or its last if it has stopped."""
        return _step_at(run, self.step)


def _last_step(runs: dict[str, Run]) -> int:
    return max(map(len, runs.values())) - 1


def _step_at(run: Run, step: float) -> LearningStep:
    return run[min(int(step), len(run) - 1)]


def _first_step(setup: Setup, temperature: float) -> LearningStep:
    """Return the starting weights, with no beliefs and no bound yet."""
    size = 2 * GLYPH**2
    if setup.start == "ones":
        w = np.ones(size)
    else:
        w = 0.1 * np.random.default_rng([setup.source.seed, 2]).standard_normal(size)
    beliefs = np.zeros(setup.images.patches.shape[:2])
    return LearningStep("start", temperature, w=w, beliefs=beliefs, bound=np.nan)


@cached_work
def _run(setup: Setup, temperatures: tuple[float, ...]) -> Work[Run]:
    """Learn at each temperature in turn, and return every step.

    A longer schedule goes on from the cached run of a shorter one.
    """
    *earlier, temperature = temperatures
    if earlier:
        earlier_steps = yield from _run(setup, tuple(earlier))
        steps = list(earlier_steps)
    else:
        steps = [_first_step(setup, temperature)]
    half_steps = concave_convex(setup.model(temperature), steps[-1].w, 1e-5, exact_refits=True)
    for index, half in enumerate(half_steps):
        kind = "refit" if index % 2 else "impute"
        steps.append(
            LearningStep(kind, temperature, w=half.w, beliefs=half.hidden, bound=half.bound)
        )
        yield Progress("Learning")
    return tuple(steps)


@cached
def _accuracy(source: ToySettings, w: tuple[float, ...], temperature: float) -> float:
    test = images_of(source, TEST_IMAGES, for_testing=True)
    return float((latent.predict(np.array(w), test.patches, temperature) == test.labels).mean())


def accuracy(setup: Setup, step: LearningStep) -> float:
    """Return the share of test images that a step's templates classify rightly."""
    return _accuracy(setup.source, tuple(step.w.tolist()), step.temperature)


@cached
def _pixel_accuracy(setup: Setup) -> float:
    """Return the test accuracy of a linear SVM on the raw pixels."""
    train = setup.images
    test = images_of(setup.source, TEST_IMAGES, for_testing=True)
    train_x = with_bias(train.pixels.reshape(len(train.labels), -1))
    test_x = with_bias(test.pixels.reshape(len(test.labels), -1))
    problem = classification(Classes(train_x, train.labels, 2), setup.c)
    w = finish(convex.minimise(problem)).w
    return float((class_scores(w, test_x, 2).argmax(axis=0) == test.labels).mean())


def _schedules(params: Params) -> dict[str, tuple[float, ...]]:
    """Return the temperatures of each run that the view needs, by the run's name."""
    if params.view == "compare":
        return RIVALS
    if params.cooling:
        warmer = [temperature for temperature in COOLING if temperature > params.temperature]
        return {"": (*warmer, params.temperature)}
    return {"": (params.temperature,)}


def solve(params: Params) -> Work[Result]:
    """Run the learners, and score the last of them at the step on show."""
    setup = Setup(ToySettings.of(params), 2 * params.images, c=params.c, start=params.start)
    runs = {}
    for name, temperatures in _schedules(params).items():
        run = yield from _run(setup, temperatures)
        runs[name] = run
    last = _last_step(runs)
    step = last if params.step is None else min(params.step, last)
    now = _step_at(run, step)
    model = setup.model(now.temperature)
    return Result(
        setup,
        runs,
        step,
        objective=model.objective(now.w),
        test_accuracy=accuracy(setup, now),
        placed=float((model.impute(now.w).argmax(axis=0) == setup.images.places).mean()),
        pixel_accuracy=_pixel_accuracy(setup),
    )
