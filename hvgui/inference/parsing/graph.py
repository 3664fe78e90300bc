"""An AND/OR graph of templates and springs: its score w·φ, and its best parses.

A part is an AND of its leaf and its children. Children that stand for the same leaf are the
branches of an OR. Places are cells, as (row, column).
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference import hog
from hvgui.inference.grids import Moves, best_moves
from hvgui.inference.learning.structured import Guess
from hvgui.inference.parsing.search import PRUNED_COST, Search

SIDE = 5  # of a template, in cells; the features are padded by half of it
NEAR = 5  # the squared distance, in cells, within which a leaf is right
_SPRING = -0.3


class Parse(NamedTuple):
    """One reading of a picture: for each leaf, the part that stands for it, and its place."""

    parts: Ints
    places: Ints


class GraphWeights(NamedTuple):
    """The vector w of an AND/OR graph, in its three shaped pieces."""

    templates: Floats
    springs: Floats  # (parts, axes, 2): on z² and on z
    biases: Floats

    def flat(self) -> Floats:
        """Return the pieces joined into the one vector w."""
        return np.concatenate([piece.ravel() for piece in self])


@dataclass(frozen=True, eq=False)
class Graph:
    """An AND/OR graph of parts, which is a `StructuredModel`.

    Each array has a row for each part; parents come before children.
    """

    leaf: Ints
    parent: Ints  # the root's is itself
    template: Ints
    mean: Floats  # of its offset from its parent
    spread: Floats
    reach: Ints  # (parts, axes, 2): the least and the greatest offset

    @cached_property
    def switches(self) -> list[list[list[int]]]:
        """Return, for each part, the branches of each OR under it. Most ORs have just one."""
        under: list[dict[int, list[int]]] = [{} for _ in self.leaf]
        for part in range(1, len(under)):
            under[self.parent[part]].setdefault(self.leaf[part], []).append(part)
        return [list(by_leaf.values()) for by_leaf in under]

    def start(self) -> GraphWeights:
        """Return the starting weights: springs as in the examples, and all else zero."""
        templates = np.zeros((self.template.max() + 1, SIDE, SIDE, hog.CHANNELS))
        springs = np.tile([1.0, 0], (len(self.leaf), 2, 1))
        return GraphWeights(templates, springs, biases=np.zeros(len(self.leaf)))

    def split(self, w: Floats) -> GraphWeights:
        """Return the vector w as its shaped pieces."""
        templates, springs, biases = np.split(w, [-5 * len(self.leaf), -len(self.leaf)])
        return GraphWeights(
            templates.reshape(-1, SIDE, SIDE, hog.CHANNELS), springs.reshape(-1, 2, 2), biases
        )

    def _spring_features(self, parse: Parse) -> Floats:
        """Return the features of each leaf's spring to its parent: (leaves, axes, 2)."""
        parts, places = parse
        parent_places = places[self.leaf[self.parent[parts]]]
        z = (places - parent_places - self.mean[parts]) / self.spread[parts]
        return _SPRING * np.stack([z**2, z], axis=-1)

    def leaf_scores(self, weights: GraphWeights, own: Floats, parse: Parse) -> Floats:
        """Return each leaf's share of a parse's score: its match, its spring and its bias."""
        parts, places = parse
        springs = (weights.springs[parts] * self._spring_features(parse)).sum(axis=(1, 2))
        links = np.where(parts == 0, 0, springs + weights.biases[parts])  # the root has no parent
        scores: Floats = own[parts, *places.T] + links
        return scores

    def features(self, cells: Floats, parse: Parse) -> Floats:
        """Return φ for a parse of a picture's cells, laid out like w."""
        templates, springs, biases = self.start()
        parts, places = parse
        for part, (row, column) in zip(parts.tolist(), places.tolist(), strict=True):
            templates[self.template[part]] += cells[row : row + SIDE, column : column + SIDE]
        springs[:] = 0
        springs[parts] = self._spring_features(parse)
        biases[parts] = 1
        springs[0] = biases[0] = 0  # the root is no one's branch
        return GraphWeights(templates, springs, biases).flat()

    def moves(self, weights: GraphWeights) -> list[tuple[Moves, Moves]]:
        """Return what each part gains by each offset from its parent, down and across.

        Half of its bias is on each axis.
        """
        first, last = self.reach[..., :1], self.reach[..., 1:]
        offsets = first + np.arange((last - first).max() + 1)
        z = (offsets - self.mean[..., None]) / self.spread[..., None]
        gains = _SPRING * (weights.springs[..., :1] * z + weights.springs[..., 1:]) * z
        gains = (gains + weights.biases[:, None, None] / 2).astype(np.float32)
        moves = []
        for reach, (down, across) in zip(self.reach.tolist(), gains, strict=True):
            (top, bottom), (left, right) = reach
            vertical = Moves(top, down[: bottom - top + 1])
            horizontal = Moves(left, across[: right - left + 1])
            moves.append((vertical, horizontal))
        return moves

    def own(self, weights: GraphWeights, cells: Floats) -> Floats:
        """Return each part's match at each place, (parts, rows, columns).

        A shared template is matched once.
        """
        return hog.responses(cells, weights.templates)[self.template]

    def pinned(self, own: Floats, leaf: int, place: tuple[int, int]) -> Floats:
        """Return the matches `own`, with a heavy cost on one leaf anywhere but at `place`."""
        elsewhere = np.full(own.shape[1:], 30 * PRUNED_COST, np.float32)
        elsewhere[place] = 0
        value: Floats = own - (self.leaf == leaf)[:, None, None] * elsewhere
        return value

    def search(self, weights: GraphWeights, own: Floats, keep: int | None = None) -> Search:
        """Return a search of the matches `own`, where a part passes up its `keep` best places."""
        return Search(self.switches, self.moves(weights), own, keep)

    def parse(self, search: Search, barred: Collection[int] = ()) -> Parse:
        """Return the search's best parse that has none of the barred parts."""
        placed = sorted(search.placed(barred), key=lambda each: self.leaf[each[0]])
        parts, places = zip(*placed, strict=True)
        return Parse(np.array(parts), np.array(places))

    def best(
        self,
        weights: GraphWeights,
        own: Floats,
        barred: Collection[int] = (),
        keep: int | None = None,
    ) -> tuple[Parse, Floats]:
        """Return the best parse, and each part's best score at each place.

        A part's score counts all that hangs from it. A part passes up only its `keep` best places,
        and one that is `barred` passes up nothing.
        """
        search = self.search(weights, own, keep)
        return self.parse(search, barred), search.upward(barred)

    def in_context(self, weights: GraphWeights, upward: Floats) -> Floats:
        """Return the score of the best parse that has each part at each place.

        These are the max-marginals. `upward` is the scores that `best` returns.
        """
        moves = self.moves(weights)
        whole = upward.copy()
        for part, switches in enumerate(self.switches):
            for branches in switches:
                messages = [best_moves(upward[branch], *moves[branch]) for branch in branches]
                rest = whole[part] - np.maximum.reduce(messages)
                for branch in branches:
                    # The same moves, from the child back to its parent.
                    down, across = (
                        Moves(1 - first - len(gains), gains[::-1]) for first, gains in moves[branch]
                    )
                    whole[branch] += best_moves(rest, down, across)
        return whole

    def topologies(self, weights: GraphWeights, own: Floats) -> list[tuple[float, tuple[int, ...]]]:
        """Return the best score of each setting of the switches, with its branches; best first."""
        return self.search(weights, own).topologies

    def rivals_of(self, taken: Collection[int]) -> set[int]:
        """Return the parts to bar, so that these branches are taken."""
        wanted = set(taken)
        rivals: set[int] = set()
        for switches in self.switches:
            for branches in switches:
                if wanted.intersection(branches):
                    rivals.update(branches)
        return rivals - wanted

    def violator(
        self, weights: GraphWeights, cells: Floats, truth: Ints, margin: float = 1.0
    ) -> tuple[Parse, int]:
        """Return the parse with the most score + margin × loss, and its loss.

        The loss is the number of leaves that are out of place.
        """
        own = self.own(weights, cells)
        rows, columns = (
            (np.arange(side) - truth[:, axis, None]) ** 2 for axis, side in enumerate(own.shape[1:])
        )
        wrong = rows[:, :, None] + columns[:, None] > NEAR
        parse = self.parse(self.search(weights, own + np.float32(margin) * wrong[self.leaf]))
        return parse, int(wrong[np.arange(len(wrong)), *parse.places.T].sum())

    def guess(self, w: Floats, example: tuple[Floats, Parse], margin: float = 0.0) -> Guess:
        """Return the `violator` under w, as a learner sees it."""
        cells, truth = example
        parse, loss = self.violator(self.split(w), cells, truth.places, margin)
        return Guess(self.features(cells, parse) - self.features(cells, truth), loss)


Weights = GraphWeights  # its released name
