"""Placing words inside a plot, clear of its edges, its handles and one another."""

from collections.abc import Sequence
from dataclasses import replace

from hvgui.figure.description.marks import Handle, Mark, Side, Text
from hvgui.figure.frame import Canvas, Frame
from hvgui.figure.shapes import Box, Words
from hvgui.figure.text.typeset import Block, typeset

_DIRECTIONS: dict[Side, tuple[int, int]] = {
    "above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0),
}  # fmt: skip
_HANDLE_CLEARANCE = 0.5
_COMPACT_SCALE = 0.9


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


def _place(mark: Text, block: Block, frame: Frame, em: float, taken: list[Box]) -> Words:
    """Return the words at the first place that is free, or else where they cover least."""
    x, y = frame.to_page(mark.x, mark.y)[0].tolist()
    bounds = frame.box.grown(-0.15 * em)
    tried = []
    for across, down, lines in _candidates(mark.side):
        offset_x = across * max(mark.gap * em, _slide(mark, block))
        offset_y = down * (mark.gap * em + lines * block.height)
        words = block.at(x + offset_x, y + offset_y, across=(1 - across) / 2, down=(1 - down) / 2)
        words = _inside(words, bounds)
        covered = sum(words.box.overlap(other) for other in taken)
        if not covered:
            return words
        tried.append((covered, words))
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
            words = _place(mark, block, frame, em, taken)
            taken.append(words.box)
            placed[mark.key] = replace(words, backing=theme.paper) if mark.backed else words
    return placed
