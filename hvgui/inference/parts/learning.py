"""The latent SVM by CCCP: impute the positives, mine hard negatives, refit, and again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.parts import svm, tree
from hvgui.inference.parts.boxes import APART, Truth, intersection_over_union
from hvgui.inference.parts.detector import Detector
from hvgui.inference.parts.pyramid import Pyramid

_CLOSE = 0.7  # the overlap that lets a window stand for a true box
_NEARBY = 0.5
_NEAREST = 3
_RIDGE = 50  # for correcting boxes
_RANDOM = 6
_MINED = 8
_EASY = 1.05


class Example(NamedTuple):
    """A training picture, as its pyramid and its true boxes."""

    pyramid: Pyramid
    truth: Truth


@dataclass
class Learner:
    """The state of a latent SVM in training.

    Its long steps yield often, and every step leaves its results in the fields.
    """

    examples: Sequence[Example]
    components: int
    size: int  # of a component's weights
    c: float
    random: np.random.Generator
    layers: int = 3
    positives: dict[tuple[int, int], svm.Placing] = field(default_factory=dict)
    negatives: list[svm.Placing] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Share out the positives among the components by their boxes' shapes; ties, at random."""
        boxes = np.vstack([truth.boxes[~truth.difficult] for _, truth in self.examples])
        shapes = np.divide(*(boxes[:, 2:] - boxes[:, :2]).T)
        order = np.lexsort((self.random.random(len(shapes)), shapes.round(3)))
        self._first_components = np.argsort(order) * self.components // len(order)
        groups = np.array_split(order, self.components)
        self.aspects = np.array(
            [np.median(shapes[group] if len(group) else shapes) for group in groups]
        )
        self.w = svm.prior(self.components, self.size)
        self._misses: dict[tuple[int, int, int], tuple[int, Floats, Floats]] = {}

    @property
    def assigned(self) -> Ints:
        """Return each positive's component."""
        return np.array([placing.component for placing in self.positives.values()])

    def objective(self, negatives: list[svm.Placing] | None = None) -> float:
        """Return the SVM's objective over the positives and these negatives, or the cached ones."""
        if negatives is None:
            negatives = self.negatives
        return svm.objective(self.w, [*self.positives.values(), *negatives], self.c)

    def _overlaps(self, index: int) -> tuple[dict[int, Floats], Ints]:
        """Return one example's overlaps, and the windows that are clear enough to be negatives.

        Each positive box has an overlap with every window, (components, windows).
        """
        pyramid, truth = self.examples[index]
        overlap = intersection_over_union(
            pyramid.boxes(self.aspects[:, None]), truth.boxes[:, None, None]
        )
        clear = np.flatnonzero(overlap.max(axis=(0, 1), initial=0) < APART)
        return {box: overlap[box] for box in np.flatnonzero(~truth.difficult).tolist()}, clear

    def start(self) -> Iterator[None]:
        """Cache the windows that fit best, and some negatives at random, with all parts at rest."""
        rest = np.zeros((tree.NODES, 2), int) if self.size > tree.RIGID_SIZE else None
        for index, (pyramid, _) in enumerate(self.examples):
            fits, clear = self._overlaps(index)
            for box, fit in fits.items():
                component = int(self._first_components[len(self.positives)])
                features = tree.features(pyramid, int(fit[component].argmax()), rest)
                self.positives[index, box] = svm.Placing(
                    (index, box, True), sign=1, component=component, features=features
                )
            for window in self.random.permutation(clear)[:_RANDOM].tolist():
                features = tree.features(pyramid, window, rest)
                self.negatives += [
                    svm.Placing((index, window), sign=-1, component=component, features=features)
                    for component in range(self.components)
                ]
            yield

    def search(self, at: int) -> tree.PyramidSearch:
        """Score every window of example `at` with the present weights."""
        pyramid = self.examples[at].pyramid
        levels = (level.in_precision(np.float32) for level in pyramid.levels)  # it may be compact
        matches = [tree.matches(self.w, level) for level in levels]
        return tree.PyramidSearch.of(pyramid, matches, tree.gains_of(self.w, layers=self.layers))

    def impute(self, at: int, search: tree.PyramidSearch) -> None:
        """Give each positive the best component, window and parts that are close to its box."""
        for box, fit in self._overlaps(at)[0].items():
            allowed = np.where(fit >= min(_CLOSE, fit.max()), search.scores, -np.inf)
            placing = self.positives[at, box]
            component, window = divmod(int(allowed.argmax()), allowed.shape[1])
            placing.component = component
            moves = search.moves(component, window)
            placing.features = tree.features(search.pyramid, window, moves)

    def note_misses(self, at: int, search: tree.PyramidSearch) -> None:
        """Record how far the best windows near each positive are from its box."""
        pyramid, truth = self.examples[at]
        for box, fit in self._overlaps(at)[0].items():
            near = np.argwhere(fit >= _NEARBY)
            best = near[np.argsort(-search.scores[*near.T])[:_NEAREST]]
            for rank, (component, window) in enumerate(best):
                window_box = pyramid.boxes(self.aspects[component], window)
                miss = (truth.boxes[box] - window_box) / pyramid.heights[window]
                root_features = tree.features(pyramid, window, moves=None)
                self._misses[at, box, rank] = component, root_features, miss

    def detector(self) -> Detector:
        """Return the detector, with a ridge regression of the misses on the root's features."""
        corrections = np.zeros((self.components, tree.RIGID_SIZE, 4))
        for component in range(self.components):
            samples = [
                (features, miss)
                for owner, features, miss in self._misses.values()
                if owner == component
            ]
            if samples:
                x = np.array([features for features, _ in samples])
                y = np.array([miss for _, miss in samples])
                corrections[component] = x.T @ np.linalg.solve(x @ x.T + _RIDGE * np.eye(len(x)), y)
        return Detector(self.w, self.aspects, corrections)

    def mine(self, at: int, search: tree.PyramidSearch, most: int = _MINED) -> None:
        """Cache the negatives that are deepest inside the margin, with parts at their best."""
        clear = self._overlaps(at)[1]
        scores = search.scores.max(axis=0)
        clear = clear[scores[clear] > -1]
        for window in clear[np.argsort(-scores[clear])[:most]].tolist():
            component = int(search.scores[:, window].argmax())
            features = tree.features(search.pyramid, window, search.moves(component, window))
            self.negatives.append(
                svm.Placing((at, window), sign=-1, component=component, features=features)
            )

    def refit(self, tolerance: float = 0.01) -> Iterator[None]:
        """Fit w to the cached placings, and then forget the easy negatives."""
        cache = [*self.positives.values(), *self.negatives]
        for w in svm.fit(cache, self.w.shape, c=self.c, random=self.random, tolerance=tolerance):  # noqa: B007
            yield
        self.w = w
        self.negatives = [
            placing for placing in self.negatives if placing.dual or placing.margin(w) < _EASY
        ]
