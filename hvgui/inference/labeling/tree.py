"""The quadtree: its score w·φ, and the best states by pruned dynamic programming.

Level d has 2^d × 2^d nodes, row by row. A parse is an array of states for each level.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.grids import block_means
from hvgui.inference.labeling.states import CELLS, Quadrant, States
from hvgui.inference.learning.structured import Guess

Parse = list[Ints]
Cells = Sequence[Floats]  # for each level, (nodes, cells, channels)

KEPT = 30
_BATCH = 256  # children's states at once, so that their totals stay in the processor's cache


def cells_of(sites: Floats, levels: int) -> list[Floats]:
    """Return each node's view of values (channels, side, side), level by level from the root.

    The side is 8 × 2^(levels − 1).
    """
    views = []
    for level in reversed(range(levels)):
        side = 2**level
        blocks = sites.reshape(len(sites), side, CELLS, side, CELLS).transpose(1, 3, 2, 4, 0)
        views.append(blocks.reshape(4**level, CELLS**2, -1).astype(np.float32))
        sites = block_means(sites, 2)
    return views[::-1]


def _batches(kept: Ints) -> list[slice]:
    """Split the nodes, with their kept states (nodes, kept), into batches."""
    step = max(_BATCH // kept.shape[1], 1)
    return [slice(first, first + step) for first in range(0, len(kept), step)]


class QuadtreeWeights(NamedTuple):
    """The vector w of a quadtree, in three pieces, each with the levels on its first axis."""

    data: Floats  # (levels, channels, labels)
    horizontal: Floats
    vertical: Floats  # (levels − 1, the parent's label, the child's)

    def flat(self) -> Floats:
        """Return the pieces joined into the one vector w."""
        return np.concatenate([part.ravel() for part in self])


class ScoreTerms(NamedTuple):
    """The score w·φ of a parse, by kind of term."""

    data: float
    horizontal: float
    vertical: float


class Pin(NamedTuple):
    """A demand that one node take one label, all over."""

    level: int
    node: int
    label: int


@dataclass(frozen=True)
class BestParse:
    """The best parse that the search found, with its score."""

    parse: Parse
    score: float
    upward: list[Floats]  # each state's best score with all that is below it, (nodes, states)


@dataclass(frozen=True)
class Tree:
    """The quadtree as a `StructuredModel`, whose example is a picture's cells and true parse."""

    states: States
    levels: int = 4

    def start(self) -> QuadtreeWeights:
        """Return the starting weights.

        They believe the local odds, agree with the parent, and prefer a plain template.
        """
        labels = self.states.labels
        templates = self.states.template.max() + 1
        horizontal = np.zeros((self.levels, self.states.horizontal.shape[1]))
        horizontal[:, 1:templates] = -0.1
        data = np.tile(np.eye(2 * labels + 1, labels), (self.levels, 1, 1))
        vertical = np.tile(np.eye(labels), (self.levels - 1, 1, 1))
        return QuadtreeWeights(data, horizontal, vertical)

    def split(self, w: Floats) -> QuadtreeWeights:
        """Return the vector w as its shaped pieces."""
        shaped = self.start()
        data, horizontal, vertical = np.split(
            w, np.cumsum([shaped.data.size, shaped.horizontal.size])
        )
        return QuadtreeWeights(
            data.reshape(shaped.data.shape),
            horizontal.reshape(shaped.horizontal.shape),
            vertical.reshape(shaped.vertical.shape),
        )

    def _patterns(self, parse: Parse, level: int) -> Ints:
        """Return the pattern that each node of a level has over it, in its parent."""
        side = 2 ** (level - 1)
        quadrants = self.states.quadrants[:, :, parse[level - 1]]
        return quadrants.reshape(2, 2, side, side).transpose(2, 0, 3, 1).ravel()

    def features(self, cells: Cells, parse: Parse) -> Floats:
        """Return φ for a parse of a picture's cells, laid out like w."""
        states = self.states
        one_hot = np.eye(self.states.labels, dtype=np.float32)
        data = [
            view.reshape(-1, view.shape[2]).T @ one_hot[states.maps[chosen].ravel()] / CELLS**2
            for view, chosen in zip(cells, parse, strict=True)
        ]
        vertical = []
        for level in range(1, self.levels):
            parents = states.patterns[self._patterns(parse, level)].reshape(-1, states.labels)
            children = states.coarse[parse[level]].reshape(-1, states.labels)
            vertical.append(parents.T @ children / 16)
        horizontal = [states.horizontal[chosen].sum(axis=0) for chosen in parse]
        pieces = QuadtreeWeights(np.array(data), np.array(horizontal), np.array(vertical))
        return pieces.flat().astype(float)

    def terms(self, weights: QuadtreeWeights, cells: Cells, parse: Parse) -> ScoreTerms:
        """Return the three terms whose sum is a parse's score."""
        features = self.split(self.features(cells, parse))
        pieces = zip(weights, features, strict=True)
        return ScoreTerms(*(float(np.vdot(w, phi)) for w, phi in pieces))

    def own_scores(self, weights: QuadtreeWeights, cells: Cells, level: int) -> Floats:
        """Return the data and horizontal terms of each state of a level: (nodes, states)."""
        data = weights.data[level].astype(np.float32)
        horizontal = weights.horizontal[level].astype(np.float32)
        by_label = cells[level] @ (data / CELLS**2)
        scores = self.states.totals(by_label)
        scores += self.states.horizontal @ horizontal
        return scores

    def _agreement(self, kept: Ints, vertical: Floats) -> Floats:
        """Return the kept states' vertical terms under any label: (nodes, kept, 16 × labels)."""
        shares = self.states.coarse[kept].reshape(-1, self.states.labels)
        return (shares @ (vertical.T / 16)).reshape(*kept.shape, -1)

    def _messages(self, quadrant: Quadrant, kept: Ints, scores: Floats, vertical: Floats) -> Floats:
        """Return each child's best total under each state of its parent: (children, states).

        The children are all in one quadrant, and `scores` are those of their kept states.
        """
        best = np.empty((len(kept), quadrant.parts.shape[1]), np.float32)
        for batch in _batches(kept):
            agreement = self._agreement(kept[batch], vertical).reshape(-1, 16, self.states.labels)
            totals = quadrant.totals(agreement.transpose(1, 2, 0))
            totals += scores[batch].ravel()
            best[batch] = totals.T.copy().reshape(-1, kept.shape[1], len(totals)).max(axis=1)
        return best.take(quadrant.shown, axis=1)

    def _choices(self, patterns: Ints, kept: Ints, scores: Floats, vertical: Floats) -> Ints:
        """Return each child's best kept state, under the pattern that its parent has over it."""
        totals = scores.copy()
        for batch in _batches(kept):
            agreement = self._agreement(kept[batch], vertical)
            totals[batch] += (agreement @ self.states.patterns[patterns[batch], :, None])[..., 0]
        chosen: Ints = kept[np.arange(len(kept)), totals.argmax(axis=1)]
        return chosen

    def best(
        self, weights: QuadtreeWeights, cells: Cells, keep: int = KEPT, pin: Pin | None = None
    ) -> BestParse:
        """Return the best parse, by dynamic programming up the tree and then down.

        Each node passes up its `keep` best states; under a pin, its plain ones too.
        """
        states = self.states
        vertical = weights.vertical.astype(np.float32)
        upward = [self.own_scores(weights, cells, level) for level in range(self.levels)]
        if pin:
            upward[pin.level][pin.node, np.arange(len(states.maps)) != pin.label] = -np.inf
        passed = []
        keep = min(keep, len(states.maps))
        for level in reversed(range(1, self.levels)):
            kept = np.argpartition(upward[level], -keep, axis=1)[:, -keep:]
            side = 2 ** (level - 1)
            if pin:
                kept = np.hstack([kept, np.tile(np.arange(states.labels), (len(kept), 1))])
            scores = np.take_along_axis(upward[level], kept, axis=1)
            nodes = np.arange(len(kept)).reshape(2 * side, 2 * side)
            for (down, across), quadrant in states.by_quadrant.items():
                children = nodes[down::2, across::2].ravel()
                upward[level - 1] += self._messages(
                    quadrant, kept[children], scores[children], vertical[level - 1]
                )
            passed.append((kept, scores))
        parse = [upward[0].argmax(axis=1)]
        for level, (kept, scores) in enumerate(reversed(passed), start=1):
            patterns = self._patterns(parse, level)
            parse.append(self._choices(patterns, kept, scores, vertical[level - 1]))
        return BestParse(parse, float(upward[0].max()), upward)

    def truth(self, shares: Floats) -> Parse:
        """Return the true parse, from each label's share of each site.

        Each node takes the state that agrees most; of equals, the plainest.
        """
        is_unused = self.states.parts == self.states.parts.max()
        plainness = np.float32(1e-3) * is_unused.sum(axis=0, dtype=np.float32)
        return [
            (self.states.totals(view) + plainness).argmax(axis=1)
            for view in cells_of(shares, self.levels)
        ]

    def painted(self, chosen: Ints) -> Ints:
        """Return the label map that one level's states make."""
        side = math.isqrt(len(chosen))
        blocks = self.states.maps[chosen].reshape(side, side, CELLS, CELLS)
        return blocks.swapaxes(1, 2).reshape(side * CELLS, -1)

    def guess(self, w: Floats, example: tuple[Cells, Parse], margin: float = 0.0) -> Guess:
        """Return the best parse, as the perceptron sees it. The margin must be 0.

        The loss is the share of the leaves' cells that are wrong.
        """
        if margin:
            raise NotImplementedError("The quadtree has no loss-augmented search.")
        cells, truth = example
        parse = self.best(self.split(w), cells).parse
        wrong = self.states.maps[parse[-1]] != self.states.maps[truth[-1]]
        return Guess(self.features(cells, parse) - self.features(cells, truth), float(wrong.mean()))


Weights = QuadtreeWeights  # its released name
Found = BestParse  # its released name
