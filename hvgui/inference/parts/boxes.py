"""Boxes, as rows of (left, top, right, bottom), and how well a ranked list of them does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask

APART = 0.3  # boxes that overlap less than this are of different things
_INSIDE = 0.7


class Truth(NamedTuple):
    """The true boxes of a picture. A difficult box counts neither for nor against."""

    boxes: Floats
    difficult: Mask

    def mirrored(self, width: int) -> "Truth":
        """Return the boxes as they are in the mirror image of a picture of that width."""
        boxes = [width, 0, width, 0] + self.boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1]
        return Truth(boxes, self.difficult)


def _area(boxes: Floats) -> Floats:
    sides = np.maximum(boxes[..., 2:] - boxes[..., :2], 0)
    return sides[..., 0] * sides[..., 1]


def _intersection_area(first: Floats, second: Floats) -> Floats:
    width, height = (
        np.minimum(first[..., axis + 2], second[..., axis + 2])
        - np.maximum(first[..., axis], second[..., axis])
        for axis in (0, 1)
    )
    area: Floats = np.maximum(width, 0) * np.maximum(height, 0)
    return area


def intersection_over_union(first: Floats, second: Floats) -> Floats:
    """Return the intersection over union of boxes (..., 4). All but the last axes are broadcast."""
    shared = _intersection_area(first, second)
    return shared / (_area(first) + _area(second) - shared)


def non_max_suppression(boxes: Floats, scores: Floats, most: int) -> list[int]:
    """Return the indices of up to `most` boxes, best first, by non-maximum suppression.

    A box is left out if it overlaps a better one that is kept, or is mostly inside it.
    """
    order = np.argsort(-scores, kind="stable")
    ranked = np.asfortranarray(boxes[order])  # each side's values together
    areas = _area(ranked)
    is_waiting = np.ones(len(order), bool)
    kept: list[int] = []
    while is_waiting.any() and len(kept) < most:
        best = is_waiting.argmax()
        kept.append(int(order[best]))
        shared = _intersection_area(ranked, ranked[best])
        union = areas + areas[best] - shared
        is_waiting &= (shared <= APART * union) & (shared <= _INSIDE * areas)
    return kept


def match_detections(boxes: Floats, truth: Truth, needed: float) -> Ints:
    """Return 1 for each hit, −1 for each false alarm, and 0 for each box that is ignored.

    The boxes are in order of score. A hit overlaps a true box by `needed`, and is the first to do
    so.
    """
    outcomes = np.full(len(boxes), -1)
    taken = set()
    for index, overlap in enumerate(intersection_over_union(boxes[:, None], truth.boxes)):
        if overlap.max(initial=0) >= needed and (nearest := overlap.argmax()) not in taken:
            if truth.difficult[nearest]:
                outcomes[index] = 0
            else:
                outcomes[index] = 1
                taken.add(nearest)
    return outcomes


class Ranking(NamedTuple):
    """A precision-recall curve: both values as the threshold falls past each score."""

    scores: Floats
    recall: Floats
    precision: Floats

    @classmethod
    def of(
        cls, found: Sequence[tuple[Floats, Floats]], truths: Sequence[Truth], needed: float
    ) -> "Ranking":
        """Return the curve for each picture's boxes and their scores, which come best first."""
        outcomes = np.concatenate(
            [
                match_detections(boxes, truth, needed)
                for (boxes, _), truth in zip(found, truths, strict=True)
            ]
        )
        counted = outcomes != 0
        scores = np.concatenate([scores for _, scores in found])[counted]
        order = np.argsort(-scores, kind="stable")
        hits = (outcomes[counted][order] > 0).cumsum()
        true_count = sum(int((~truth.difficult).sum()) for truth in truths)
        recall = hits / max(true_count, 1)
        precision = hits / np.arange(1, len(hits) + 1)
        return cls(scores[order], recall, precision)

    @property
    def average_precision(self) -> float:
        """Return the area under the curve, once precision is made non-increasing."""
        envelope = np.maximum.accumulate(self.precision[::-1])[::-1]
        return float(np.diff(self.recall, prepend=0) @ envelope)

    def at(self, threshold: float) -> tuple[float, float]:
        """Return the recall and precision at a threshold."""
        last = int((self.scores >= threshold).sum()) - 1
        if last < 0:
            return 0.0, 1.0
        return float(self.recall[last]), float(self.precision[last])


overlaps = intersection_over_union  # its released name
distinct = non_max_suppression  # its released name
verdicts = match_detections  # its released name
