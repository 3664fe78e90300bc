"""Placing words inside a plot, clear of its edges, its handles and one another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.figure.description.marks import (
    Curve,
    Handle,
    Image,
    Mark,
    Mosaic,
    Photo,
    Region,
    Segments,
    Side,
    Text,
)
from hvgui.figure.frame import Canvas, Frame
from hvgui.figure.shapes import Box, Words
from hvgui.figure.style.theme import Role
from hvgui.figure.text.typeset import Block, typeset

_DIRECTIONS: dict[Side, tuple[int, int]] = {
    "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0),
}  # fmt: skip
_HANDLE_CLEARANCE = 0.5
_COMPACT_SCALE = 0.9
_POINTS_A_SEGMENT = 50
_NO_POINTS = np.empty((0, 2))


def _candidates(side: Side) -> list[tuple[int, int, int]]:
    """Return the places to try, as (across, down, extra lines away), the side asked for first."""
    across, down = _DIRECTIONS[side]
    beside = [(across or x, down or y) for x, y in ((1, -1), (-1, 1))]
    near = [(across, down), *beside, (-across, -down), (1, 0), (-1, 0), (0, -1), (0, 1)]
    far = [(across, y, lines) for lines in (1, 2, 3, 4) for y in (-1, 1)]
    return [(x, y, 0) for x, y in near] + far


def _inside(words: Words, bounds: Box) -> Words:
    """Return the words, moved to lie within the bounds."""
    left, top, right, bottom = words.box
    dx = max(bounds.left - left, 0) + min(bounds.right - right, 0)
    dy = max(bounds.top - top, 0) + min(bounds.bottom - bottom, 0)
    return replace(words, box=Box(left + dx, top + dy, right + dx, bottom + dy))


def _slide(mark: Text, block: Block) -> float:
    """Return how far words must move sideways to clear others like them, at the same point."""
    if mark.side in ("above", "below") and block.width < 2 * block.height:
        return 0.55 * block.width
    return 0


def _curve_points(marks: Sequence[Mark], frame: Frame) -> Floats:
    """Return points along the lines that words should keep clear of."""
    points: list[Floats] = [_NO_POINTS]
    for mark in marks:
        if isinstance(mark, Curve | Region) and mark.role is not Role.GRID:
            points.append(frame.to_page(mark.x, mark.y))
        elif isinstance(mark, Segments):
            ends = frame.to_page(mark.x0, mark.y0), frame.to_page(mark.x1, mark.y1)
            points.append(np.linspace(*ends, _POINTS_A_SEGMENT).reshape(-1, 2))
    return np.vstack(points)


def _crossings(box: Box, points: Floats) -> int:
    if not len(points):
        return 0
    inner = box.grown(-0.15 * box.height)
    return int(((inner[:2] < points) & (points < inner[2:])).all(axis=1).sum())


def _place(
    mark: Text, block: Block, frame: Frame, canvas: Canvas, taken: list[Box], curves: Floats
) -> Words:
    """Return the words at the first place that is free, or else where they cover least."""
    x, y = frame.to_page(mark.x, mark.y)[0].tolist()
    em = canvas.mark_em
    bounds = frame.box.grown(-0.15 * em)
    if canvas.compact:  # a low plot has little room over its peak, so words may use its headroom
        bounds = bounds._replace(top=frame.box.top - 0.55 * canvas.em)
    tried = []
    for across, down, lines in _candidates(mark.side):
        offset_x = across * max(mark.gap * em, _slide(mark, block))
        offset_y = down * (mark.gap * em + lines * block.height)
        words = block.at(x + offset_x, y + offset_y, across=(1 - across) / 2, down=(1 - down) / 2)
        words = _inside(words, bounds)
        covered = sum(words.box.overlap(other) for other in taken)
        # Far from its point a label could mislead, which is worse than a curve across it.
        faults = covered, lines, _crossings(words.box, curves)
        if not any(faults):
            return words
        tried.append((faults, words))
        if not covered and lines:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def place_labels(marks: Sequence[Mark], frame: Frame, canvas: Canvas) -> dict[str, Words]:
    """Return the words of each text mark, by its key. Earlier marks choose their places first."""
    em = canvas.em
    theme = canvas.theme
    taken = [
        Box(x, y, x, y).grown(_HANDLE_CLEARANCE * em)
        for mark in marks
        if isinstance(mark, Handle)
        for x, y in frame.to_page(mark.x, mark.y)
    ]
    # In a small plot a backing would blot out much of a curve, and only a picture calls for one.
    may_back = not canvas.compact or any(isinstance(mark, Image | Photo | Mosaic) for mark in marks)
    curves = _NO_POINTS if may_back else _curve_points(marks, frame)
    placed = {}
    for mark in marks:
        if isinstance(mark, Text):
            block = typeset(
                mark.text,
                mark.size * em * (_COMPACT_SCALE if canvas.compact else 1),
                theme.text(mark.role),
                theme,
                bold=mark.bold,
                width=max(0.92 * frame.box.width, em),
                lines=4,
                centred=True,
            )
            words = _place(mark, block, frame, canvas, taken, curves)
            taken.append(words.box)
            is_backed = mark.backed and may_back
            placed[mark.key] = replace(words, backing=theme.paper) if is_backed else words
    return placed
