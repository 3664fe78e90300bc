"""Dynamic programming over an AND/OR graph, which sends each distinct message only once."""

from collections.abc import Collection
from functools import cached_property, reduce

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.grids import Moves, best_moves

PRUNED_COST = 1e3  # so that a pruned place is taken only if nothing else is in reach

Place = tuple[int, int]
Topology = tuple[int, ...]  # the branches that it takes


class Search:
    """The best scores in one picture, with any parts barred.

    A part's message depends only on what is barred below it, so the best parse, its rivals and the
    ranking of topologies share most of theirs.
    """

    def __init__(
        self,
        switches: list[list[list[int]]],
        moves: list[tuple[Moves, Moves]],
        own: Floats,
        keep: int | None = None,
    ) -> None:
        """Take a `Graph`'s switches, moves and matches. A part passes up its `keep` best places."""
        self._switches = switches
        self._moves = moves
        self._own = own
        self._keep = keep
        self._below = [set[int]() for _ in switches]
        for part in reversed(range(len(switches))):
            for branches in switches[part]:
                self._below[part].update(branches, *(self._below[branch] for branch in branches))
        self._scores: dict[tuple[int, ...], Floats] = {}
        self._messages: dict[tuple[int, ...], Floats] = {}

    def _key(self, part: int, barred: Collection[int]) -> tuple[int, ...]:
        return part, *sorted(self._below[part].intersection(barred))

    def scores(self, part: int, barred: Collection[int] = ()) -> Floats:
        """Return a part's best score at each place, counting all that hangs from it."""
        key = self._key(part, barred)
        if key not in self._scores:
            scores = self._own[part].copy()
            for branches in self._switches[part]:
                allowed = (branch for branch in branches if branch not in barred)
                scores += reduce(np.maximum, (self.message(branch, barred) for branch in allowed))
            if self._keep and self._keep < scores.size:
                worst = np.argpartition(scores, -self._keep, axis=None)[: -self._keep]
                scores.ravel()[worst] -= PRUNED_COST
            self._scores[key] = scores
        return self._scores[key]

    def message(self, part: int, barred: Collection[int] = ()) -> Floats:
        """Return the most that a part can add to its parent, at each of the parent's places."""
        key = self._key(part, barred)
        if key not in self._messages:
            self._messages[key] = best_moves(self.scores(part, barred), *self._moves[part])
        return self._messages[key]

    def upward(self, barred: Collection[int] = ()) -> Floats:
        """Return the `scores` of every part: (parts, rows, columns)."""
        return np.array([self.scores(part, barred) for part in range(len(self._own))])

    def placed(self, barred: Collection[int] = ()) -> list[tuple[int, Place]]:
        """Return the parts of the best parse with their places, from the root down."""
        root = self.scores(0, barred)
        placed = [(0, divmod(int(root.argmax()), root.shape[1]))]
        for part, place in placed:  # it grows as we go down
            for branches in self._switches[part]:
                offered = {
                    branch: self.message(branch, barred)[place]
                    for branch in branches
                    if branch not in barred
                }
                child = max(offered, key=offered.__getitem__)  # of equals, the first
                landing = _landing(self.scores(child, barred), place, *self._moves[child])
                placed.append((child, landing))
        return placed

    def _scores_by_topology(self, part: int) -> dict[Topology, Floats]:
        """Return the part's scores at each place, for each setting of the switches below it."""
        table: dict[Topology, Floats] = {(): self._own[part]}
        for branches in self._switches[part]:
            messages = {}
            for branch in branches:
                choice = (branch,) if len(branches) > 1 else ()
                for taken, message in self._messages_by_topology(branch).items():
                    messages[choice + taken] = message
            table = {
                earlier + later: total + message
                for earlier, total in table.items()
                for later, message in messages.items()
            }
        return table

    def _messages_by_topology(self, part: int) -> dict[Topology, Floats]:
        switches = (
            branches for each in (part, *self._below[part]) for branches in self._switches[each]
        )
        if all(len(branches) == 1 for branches in switches):
            return {(): self.message(part)}
        return {
            taken: best_moves(scores, *self._moves[part])
            for taken, scores in self._scores_by_topology(part).items()
        }

    @cached_property
    def topologies(self) -> list[tuple[float, Topology]]:
        """Return each topology's best score, best first. The search must be unpruned."""
        by_topology = self._scores_by_topology(0)
        best_scores = [(float(scores.max()), taken) for taken, scores in by_topology.items()]
        return sorted(best_scores, reverse=True)


def _landing(scores: Floats, place: Place, down: Moves, across: Moves) -> Place:
    """Return where the best move from a place ends."""
    spans = []
    gains = []
    for start, side, (first, gain) in zip(place, scores.shape, (down, across), strict=True):
        low = max(start + first, 0)
        high = min(start + first + len(gain), side)
        spans.append(slice(low, high))
        gains.append(gain[low - start - first : high - start - first])
    totals = scores[*spans] + gains[1] + gains[0][:, None]
    row, column = divmod(int(totals.argmax()), totals.shape[1])
    return spans[0].start + row, spans[1].start + column
