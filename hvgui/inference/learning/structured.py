"""Learners for a model whose outputs are too many to list, but can be searched.

Each yields after every update, so that its caller can draw, pause or stop. None changes its input.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from hvgui.base.arrays import Floats

Example = TypeVar("Example", contravariant=True)
H = TypeVar("H")
E = TypeVar("E")


@dataclass(frozen=True)
class Guess:
    """An output, known by its features less those of the true output, and by its loss."""

    excess: Floats
    loss: float


class StructuredModel(Protocol[Example]):
    """A model that can search its outputs for the best one."""

    def guess(self, w: Floats, example: Example, margin: float = 0.0) -> Guess:
        """Return the output with the highest w·φ + margin × loss."""


@dataclass(frozen=True)
class Update:
    """A learner's state after one example.

    `average` is the w to predict with. `gap` is how far this example was from satisfied. `dual` is
    a lower bound on the least objective, where the learner has one.
    """

    w: Floats
    average: Floats
    loss: float
    gap: float
    dual: float = 0.0


def shuffled_order(examples: int, epochs: int, seed: int = 0) -> list[int]:
    """Return an order of visits that has every example once in each epoch."""
    random = np.random.default_rng(seed)
    return [index for _ in range(epochs) for index in random.permutation(examples).tolist()]


def perceptron(
    model: StructuredModel[E],
    examples: Iterable[E],
    start: Floats,
    step: float | Floats = 1.0,
    project: Callable[[Floats], Floats] = lambda w: w,
    burn_in: int = 0,
) -> Iterator[Update]:
    """Run the structured perceptron, and yield each update.

    w moves towards the truth's features and away from the guess's. It is averaged after the
    burn-in.
    """
    w = average = start
    for done, example in enumerate(examples, start=1):
        guess = model.guess(w, example)
        gap = float(w @ guess.excess)
        w = project(w - step * guess.excess)
        average = average + (w - average) / max(done - burn_in, 1)
        yield Update(w, average, loss=guess.loss, gap=gap)


def frank_wolfe(
    model: StructuredModel[E], examples: Sequence[E], order: Iterable[int], centre: Floats, c: float
) -> Iterator[Update]:
    """Minimise |w − centre|²/2 + C Σ hinge, by an exact step on one example's part of the dual.

    Over an epoch the updates' gaps add up to an estimate of the duality gap.
    """
    pulls = np.zeros((len(examples), len(centre)))
    gains = np.zeros(len(examples))
    w = average = centre
    for done, index in enumerate(order):
        guess = model.guess(w, examples[index], margin=1.0)
        direction = -c * guess.excess - pulls[index]
        rise = c * guess.loss - gains[index]
        gap = float(rise - direction @ w)
        length = min(max(gap / max(float(direction @ direction), 1e-300), 0), 1)
        pulls[index] += length * direction
        gains[index] += length * rise
        w = w + length * direction
        average = average + 2 / (done + 2) * (w - average)
        dual = gains.sum() - (w - centre) @ (w + centre) / 2
        yield Update(w, average, loss=guess.loss, gap=gap, dual=dual)


class HiddenModel(Protocol[H]):
    """An objective that is convex once the true outputs' hidden variables, H, are filled in."""

    def impute(self, w: Floats) -> H:
        """Return the filling that makes the bound touch the objective at w."""

    def refit(self, hidden: H, w: Floats) -> Floats:
        """Return weights that lower the bound. The search may start from w."""

    def bound(self, hidden: H, w: Floats) -> float:
        """Return the convex upper bound on the objective at w, for this filling."""


@dataclass(frozen=True)
class HalfStep(Generic[H]):
    """The state after imputing or after refitting."""

    w: Floats
    hidden: H
    bound: float


def concave_convex(
    model: HiddenModel[H],
    start: Floats,
    tolerance: float = 1e-6,
    most: int = 30,
    *,
    exact_refits: bool = False,
) -> Iterator[HalfStep[H]]:
    """Run the concave-convex procedure, and yield the state after each imputing and refitting.

    The bound never rises, and after imputing it is J(w). With `exact_refits`, each of which reaches
    its bound's minimum, it ends as soon as the filling repeats.
    """
    w = start
    last_hidden: Any = None
    before = np.inf
    for rounds in count():
        hidden = model.impute(w)
        objective = model.bound(hidden, w)
        yield HalfStep(w, hidden, objective)
        if rounds == most or before - objective <= tolerance * abs(objective):
            return
        if exact_refits and np.array_equal(last_hidden, np.asarray(hidden)):
            return
        last_hidden = hidden
        refitted = model.refit(hidden, w)
        before = objective
        if (lowered := model.bound(hidden, refitted)) >= objective:  # an inexact refit may not help
            return
        w = refitted
        yield HalfStep(w, hidden, lowered)


Model = StructuredModel  # its released name
shuffled = shuffled_order  # its released name
