"""Classification as a convex problem: logistic regression when warm, and the SVM when cold."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.learning.convex import Problem


def codes(count: int) -> Floats:
    """Return how each class uses the blocks of w, (classes, blocks).

    Two classes share one block, as ±φ/2. More have one each.
    """
    return np.array([[-0.5], [0.5]]) if count == 2 else np.eye(count)


def class_scores(w: Floats, features: Floats, count: int) -> Floats:
    """Return each class's score for each point, (classes, points)."""
    return codes(count) @ w.reshape(-1, features.shape[1]) @ features.T


@dataclass(frozen=True, eq=False)
class Classes:
    """The `Outputs` of a classifier, for features (points, size) and labels 0 to count − 1."""

    features: Floats
    labels: Ints
    count: int

    @cached_property
    def truth(self) -> Floats:
        """Return the labels in one-hot form, (classes, points)."""
        return np.equal.outer(np.arange(self.count), self.labels).astype(float)

    @cached_property
    def _codes(self) -> Floats:
        return codes(self.count)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Floats]:
        """Return both classes of every pair, and the outer square of their codes' difference."""
        first, second = np.array(list(combinations(range(self.count), 2)), int).reshape(-1, 2).T
        differences = self._codes[first] - self._codes[second]
        return first, second, differences[:, :, None] * differences[:, None]

    @property
    def size(self) -> int:
        return int(self._codes.shape[1] * self.features.shape[1])

    def scores(self, w: Floats) -> Floats:
        raw = self._codes @ w.reshape(-1, self.features.shape[1]) @ self.features.T
        value: Floats = raw - np.einsum("ki,ki->i", raw, self.truth)
        return value

    def total(self, q: Floats) -> Floats:
        rivals = q - q * self.truth  # kept apart, because the true class may hold nearly all
        signed = rivals - self.truth * rivals.sum(axis=0)
        value: Floats = (self._codes.T @ signed @ self.features).ravel()
        return value

    def scatter(self, q: Floats) -> Floats:
        """Return the scatter as a sum over pairs of classes, in which nothing cancels."""
        first, second, squares = self._pairs
        x = self.features
        weights = q[first] * (q / q.sum(axis=0))[second]
        moments = np.array([(x.T * of_pair) @ x for of_pair in weights])
        blocks: Floats = np.einsum("pab,pij->aibj", squares, moments)
        return blocks.reshape(self.size, self.size)


def classification(
    classes: Classes,
    c: float = 1.0,
    temperature: float = 0.0,
    margin: float | None = None,
    losses: Floats | None = None,
    sparse: bool = False,
) -> Problem:
    """Return the convex problem of learning to classify these points.

    Unless given, the margin m is 1 − T and `losses`, with a row for each true class, is 0-1.
    """
    matrix = 1 - np.eye(classes.count) if losses is None else losses
    if margin is None:
        margin = 1 - temperature
    margins = margin * matrix.T[:, classes.labels]
    return Problem(
        classes, margins, c=c, temperature=temperature, sparse=sparse, truth=classes.truth
    )
