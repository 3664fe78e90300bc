"""Axes: a faint grid, two quiet lines, numbers and labels."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from hvgui.figure.description.plots import Axis
from hvgui.figure.frame import Canvas, Frame
from hvgui.figure.geometry import separate_lines
from hvgui.figure.layout.ticks import ticks
from hvgui.figure.shapes import Shape, Stroke, Words
from hvgui.figure.style.theme import WIDTHS, Role
from hvgui.figure.text.typeset import LINE_HEIGHT, Block, typeset

NUMBER_SIZE = 0.8
_LABEL_SIZE = 0.88
_TICK_LENGTH = 0.25
_NUMBER_GAP = 0.42
_LEAST_SPACING = {"x": 3.6, "y": 2.1}
_COMPACT_Y_SPACING = 1.4


def _number(markup: str, canvas: Canvas, width: float = 1e9) -> Block:
    return typeset(markup, NUMBER_SIZE * canvas.em, canvas.theme.quiet, canvas.theme, width=width)


def _label(axis: Axis, length: float, canvas: Canvas) -> Block:
    return typeset(
        axis.label, _LABEL_SIZE * canvas.em, canvas.theme.ink, canvas.theme, width=length
    )


def _y_numbers(axis: Axis, height: float, canvas: Canvas) -> list[tuple[float, Block]]:
    """Return the value and words of each tick on the y axis."""
    spacing = _COMPACT_Y_SPACING if canvas.compact else _LEAST_SPACING["y"]
    most = min(int(height / canvas.em / spacing), 8)
    return [(value, _number(text, canvas)) for value, text in ticks(axis, most)]


def _x_numbers(frame: Frame, canvas: Canvas) -> list[tuple[float, Block]]:
    """Return the value and words of each tick on the x axis: as many as fit side by side."""
    numbers: list[tuple[float, Block]] = []
    most_intervals = min(int(frame.box.width / canvas.em / _LEAST_SPACING["x"]), 9) + 1
    for most in range(most_intervals, 0, -1):
        chosen = ticks(frame.x, most)
        gaps = np.diff(frame.to_page([value for value, _ in chosen], frame.y.low)[:, 0])
        room = 0.95 * gaps.min(initial=frame.box.width) if frame.x.ticks else 1e9
        numbers = [(value, _number(text, canvas, room)) for value, text in chosen]
        needed = [(a.width + b.width) / 2 + 0.6 * canvas.em for (_, a), (_, b) in pairwise(numbers)]
        if needed:  # the last is pushed in if it would leave the cell
            reach = frame.to_page(chosen[-1][0], frame.y.low)[0, 0] + numbers[-1][1].width / 2
            needed[-1] += max(reach - frame.cell.right - 0.3 * canvas.em, 0)
        if frame.x.ticks or (gaps >= needed).all():
            break
    return numbers


@lru_cache(maxsize=128)
def left_gutter(axis: Axis, height: float, canvas: Canvas) -> float:
    """Return the width that a y axis needs for its numbers and label."""
    widest = max((block.width for _, block in _y_numbers(axis, height, canvas)), default=0.0)
    return max(widest, canvas.em) + (_NUMBER_GAP + 0.35 + _LABEL_SIZE * LINE_HEIGHT) * canvas.em


def bottom_gutter(axis: Axis, canvas: Canvas) -> float:
    """Return the height that an x axis needs for its numbers and label."""
    label = _LABEL_SIZE * LINE_HEIGHT if axis.label else 0.0
    return (_NUMBER_GAP + NUMBER_SIZE * LINE_HEIGHT + label) * canvas.em


def _within(words: Words, left: float, right: float) -> Words:
    """Return the words, moved sideways to lie between `left` and `right`."""
    shift = max(left - words.box.left, 0) + min(right - words.box.right, 0)
    box = words.box._replace(left=words.box.left + shift, right=words.box.right + shift)
    return replace(words, box=box)


@lru_cache(maxsize=128)
def axes(frame: Frame, canvas: Canvas) -> tuple[tuple[Shape, ...], tuple[Shape, ...]]:
    """Return the shapes that go behind the marks, and those that go in front."""
    box = frame.box
    cell = frame.cell
    em = canvas.em
    theme = canvas.theme
    x_numbers = _x_numbers(frame, canvas)
    y_numbers = _y_numbers(frame.y, box.height, canvas)
    x_ticks = frame.to_page([value for value, _ in x_numbers], frame.y.low)
    y_ticks = frame.to_page(frame.x.low, [value for value, _ in y_numbers])
    tick_length = _TICK_LENGTH * em
    hair = WIDTHS["hair"] * em

    grid = Stroke(separate_lines(y_ticks, np.add(y_ticks, [box.width, 0])), theme.grid, hair)
    origin = [box.left, box.bottom]
    starts = np.vstack([origin, origin, x_ticks, y_ticks])
    ends = np.vstack(
        [
            [box.right, box.bottom],
            [box.left, box.top],
            np.add(x_ticks, [0, tick_length]),
            np.add(y_ticks, [-tick_length, 0]),
        ]
    )
    front: list[Shape] = [Stroke(separate_lines(starts, ends), theme.stroke(Role.MUTED), hair)]
    for (x, y), (_, block) in zip(x_ticks, x_numbers, strict=True):
        words = block.at(x, y + _NUMBER_GAP * em, across=0.5)
        front.append(_within(words, cell.left, cell.right))
    for (x, y), (_, block) in zip(y_ticks, y_numbers, strict=True):
        middle = min(y, box.bottom - 0.12 * em)
        front.append(block.at(x - _NUMBER_GAP * em, middle, across=1.0, down=0.5))

    middle_x, middle_y = box.centre
    x_label = _label(frame.x, box.width + 2 * (cell.right - box.right), canvas)
    label_bottom = box.bottom + bottom_gutter(frame.x, canvas)
    front.append(x_label.at(middle_x, label_bottom, across=0.5, down=1.0))
    y_label = _label(frame.y, box.height + 2 * em, canvas)
    front.append(y_label.upright_at(cell.left, middle_y))
    return (grid,), tuple(front)
