"""The key to a plot's labelled marks. It sits above the plot, so it never covers a curve."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from hvgui.base.numerals import signed
from hvgui.figure.description import marks
from hvgui.figure.frame import Canvas
from hvgui.figure.geometry import corners
from hvgui.figure.layout.mark_shapes import dots, stroke
from hvgui.figure.shapes import Box, Fill, Picture, Shape
from hvgui.figure.style.theme import Dash, Ramp, Role, Symbol, Weight
from hvgui.figure.text.typeset import Block, typeset

_TEXT_SIZE = 0.8
_ROW_HEIGHT = 1.2
_MOST_LINES = 2  # of a long name
_GAP = 0.35
_SPACING = 1.0


@dataclass(frozen=True)
class LegendEntry:
    """What the legend needs of a mark: its looks, without its data."""

    label: str
    role: Role
    line: tuple[Weight, Dash | None] | None = None
    opacity: float | None = None
    marker: tuple[Symbol, bool] | None = None
    scale: tuple[Ramp, float, float] | None = None
    ghost: bool = False

    def sample_ems(self, canvas: Canvas) -> float:
        """Return the width of the sample. Without colour, a line must show its whole pattern."""
        if self.scale:
            return 3.5
        if self.line and self.opacity is None:
            return 2.0 if canvas.theme.monochrome else 1.5
        return 0.9


def _is_stroked(mark: marks.Mark) -> TypeGuard[marks.Line]:
    return isinstance(mark, marks.Line) and getattr(mark, "outlined", True)


def _entries_of(mark: marks.Mark) -> Iterator[LegendEntry]:
    if isinstance(mark, marks.Mosaic):
        for name, role in zip(mark.names, mark.roles, strict=False):
            yield LegendEntry(name, role, opacity=1.0)
    elif mark.label:
        yield LegendEntry(
            mark.label,
            mark.role,
            line=(mark.weight, mark.dash) if _is_stroked(mark) else None,
            opacity=getattr(mark, "opacity", None),
            marker=(mark.symbol, mark.hollow) if isinstance(mark, marks.Points) else None,
            scale=(mark.ramp, *mark.limits) if isinstance(mark, marks.Image) else None,
            ghost=mark.ghost,
        )


def entries(plot_marks: Iterable[marks.Mark]) -> tuple[LegendEntry, ...]:
    """Return the legend's entries for a plot's marks, in order."""
    return tuple(entry for mark in plot_marks for entry in _entries_of(mark))


def _sample(entry: LegendEntry, box: Box, canvas: Canvas) -> list[Shape]:
    """Return the shapes that show, within the box, how an entry's mark looks."""
    x, y = box.centre
    shapes: list[Shape] = []
    if entry.scale:
        return [Picture(canvas.theme.ramp(entry.scale[0])[None], box)]
    if entry.opacity is not None:
        shapes.append(Fill((corners(box),), canvas.theme.wash(entry.role), entry.opacity))
    if entry.opacity is not None and canvas.theme.monochrome and not entry.line:
        shapes.append(stroke(marks.Line("", weight="hair"), corners(box)[[0, 1, 2, 3, 0]], canvas))
    if entry.line:
        weight, dash = entry.line
        if entry.opacity is None:
            path = np.array([[box.left, y], [box.right, y]])
        else:  # the outline of the shaded box
            path = corners(box)[[0, 1, 2, 3, 0]]
            weight = "thin"
        pen = marks.Line("", role=entry.role, weight=weight, dash=dash, ghost=entry.ghost)
        shapes.append(stroke(pen, path, canvas))
    if not shapes:
        symbol, hollow = entry.marker or ("circle", False)
        point = marks.Points("", (), (), symbol=symbol, hollow=hollow, role=entry.role)
        shapes.append(dots(point, np.array([[x, y]]), canvas))
    return shapes


def _texts(entry: LegendEntry, width: float, canvas: Canvas) -> tuple[Block, Block]:
    """Return the words before the sample and those after it."""
    before = ""
    after = entry.label
    theme = canvas.theme
    em = canvas.em
    if entry.scale:
        low, after = (signed(f"{limit:.4g}") for limit in entry.scale[1:])
        before = f"{entry.label}  {low}"
    room = max(width - (entry.sample_ems(canvas) + 2 * _GAP) * em, em)
    size = _TEXT_SIZE * em
    last = typeset(after, size, theme.ink, theme, width=room, most_lines=_MOST_LINES)
    first = typeset(before, size, theme.ink, theme, width=max(room - last.width, em))
    return first, last


@dataclass(frozen=True)
class _LegendItem:
    """An entry whose words have been set, ready to be placed in a row."""

    entry: LegendEntry
    before: Block
    after: Block
    canvas: Canvas

    @property
    def lead(self) -> float:
        """Return the distance from the item's left end to its sample."""
        return self.before.width + _GAP * self.canvas.em if self.before.width else 0.0

    @property
    def length(self) -> float:
        return (
            self.lead
            + (self.entry.sample_ems(self.canvas) + _GAP) * self.canvas.em
            + self.after.width
        )

    def at(self, x: float, y: float) -> list[Shape]:
        """Return the item's shapes, starting at x and centred on y."""
        em = self.canvas.em
        start = x + self.lead
        box = Box(
            start, y - 0.32 * em, start + self.entry.sample_ems(self.canvas) * em, y + 0.32 * em
        )
        return [
            self.before.at(x, y, down=0.5),
            *_sample(self.entry, box, self.canvas),
            self.after.at(box.right + _GAP * em, y, down=0.5),
        ]


def legend(
    listed: tuple[LegendEntry, ...],
    left: float,
    top: float,
    width: float,
    canvas: Canvas,
    centred: bool,
) -> tuple[list[Shape], float]:
    """Return a legend's shapes, in as many rows as they need, and their height."""
    spacing = _SPACING * canvas.em
    row_height = _ROW_HEIGHT * canvas.em

    def length(row: list[_LegendItem]) -> float:
        return sum(item.length + spacing for item in row) - spacing

    rows: list[list[_LegendItem]] = []
    for entry in listed:
        item = _LegendItem(entry, *_texts(entry, width, canvas), canvas)
        if not rows or length([*rows[-1], item]) > width:
            rows.append([])
        rows[-1].append(item)
    shapes: list[Shape] = []
    height = 0.0
    for row in rows:
        x = left + (width - length(row)) / 2 if centred else left
        tallest = max(row_height, *(item.after.height for item in row))
        for item in row:
            shapes += item.at(x, top + height + tallest / 2)
            x += item.length + spacing
        height += tallest
    return shapes, height
