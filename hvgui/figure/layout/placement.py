"""Dividing a page among its plots, so that neighbours' axes line up."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from hvgui.figure.description.plots import Figure, Plot
from hvgui.figure.frame import Canvas, Frame
from hvgui.figure.layout.axes import bottom_gutter, left_gutter
from hvgui.figure.layout.legend import LegendEntry, entries, legend
from hvgui.figure.shapes import Box, Shape
from hvgui.figure.text.typeset import LINE_HEIGHT, typeset

_COLUMN_GAP = 1.1
_ROW_GAP = 0.7
_RIGHT_GUTTER = 0.7
_TITLE_SIZE = 0.9
_COMPACT_TITLE_SIZE = 0.82
_HEADROOM = 0.6  # between a plot's heading and its top


@dataclass(frozen=True)
class _PlotCell:
    """A plot, with the part of the page that it may use."""

    plot: Plot
    cell: Box


def _track_starts(start: float, end: float, shares: tuple[float, ...], gap: float) -> list[float]:
    """Return where each row or column starts, and where one more would."""
    unit = (end - start + gap) / sum(shares)
    return [start + unit * total for total in accumulate(shares, initial=0.0)]


def _plot_cells(figure: Figure, area: Box, em: float) -> list[_PlotCell]:
    """Return each plot with the cells of the grid that it spans, as one box."""
    lines, widths, heights = figure.grid(area.width / max(area.height, 1))
    grid = [line.split() for line in lines]
    column_gap = _COLUMN_GAP * em
    row_gap = _ROW_GAP * em
    lefts = _track_starts(
        area.left, area.right, shares=widths or (1.0,) * len(grid[0]), gap=column_gap
    )
    tops = _track_starts(area.top, area.bottom, shares=heights or (1.0,) * len(grid), gap=row_gap)
    slots = []
    for plot in figure.plots:
        rows = [index for index, keys in enumerate(grid) if plot.key in keys]
        columns = [index for index, key in enumerate(grid[rows[0]]) if key == plot.key]
        right = lefts[columns[-1] + 1] - column_gap
        bottom = tops[rows[-1] + 1] - row_gap
        slots.append(_PlotCell(plot, Box(lefts[columns[0]], tops[rows[0]], right, bottom)))
    return slots


@lru_cache(maxsize=128)
def _heading(
    title: str, listed: tuple[LegendEntry, ...], cell: Box, centred: bool, canvas: Canvas
) -> tuple[tuple[Shape, ...], float]:
    theme = canvas.theme
    size = (_COMPACT_TITLE_SIZE if canvas.compact else _TITLE_SIZE) * canvas.em
    lines = 4 if canvas.compact else 1
    block = typeset(
        title, size, theme.ink, theme, bold=True, width=cell.width, lines=lines, centred=centred
    )
    title_height = size * LINE_HEIGHT if title else 0.0
    if canvas.compact:
        title_height = block.height
    x, across = (cell.centre[0], 0.5) if centred else (cell.left, 0.0)
    legend_shapes, legend_height = legend(
        listed,
        cell.left,
        top=cell.top + title_height,
        width=cell.width,
        canvas=canvas,
        centred=centred,
    )
    title_words = block.at(x, cell.top + title_height, across=across, down=1.0)
    return (title_words, *legend_shapes), title_height + legend_height


def heading(plot: Plot, cell: Box, canvas: Canvas) -> tuple[tuple[Shape, ...], float]:
    """Return the shapes of a plot's title and legend, at the top of its cell, and their height."""
    return _heading(plot.title, entries(plot.marks), cell, centred=not plot.axes, canvas=canvas)


def _with_equal_units(frame: Frame, centred: bool) -> Frame:
    """Return the frame, changed so that one unit is as long on both axes.

    Pictures shrink, and their headings stay with them; plots with axes show more.
    """
    box = frame.box
    x = frame.x
    y = frame.y
    unit = min(box.width / (x.high - x.low), box.height / (y.high - y.low))
    if not centred and x.chosen != y.chosen:  # the axis that the user chose is kept as it is
        unit = box.width / (x.high - x.low) if x.chosen else box.height / (y.high - y.low)
    spare_x = box.width - unit * (x.high - x.low)
    spare_y = box.height - unit * (y.high - y.low)
    if centred:
        box = Box(
            box.left + spare_x / 2,
            box.top + spare_y / 2,
            box.right - spare_x / 2,
            box.bottom - spare_y / 2,
        )
        return Frame(box, frame.cell._replace(top=frame.cell.top + spare_y / 2), x, y)
    return Frame(box, frame.cell, x=x.widened(spare_x / 2 / unit), y=y.widened(spare_y / 2 / unit))


def _widened_with(frame: Frame, old: Frame, new: Frame) -> Frame:
    """Return the frame with the `new` axis in place of any that it shares with `old`.

    A plot that lies along another's axis, as a marginal does, widens with it.
    """
    same_x = frame.x == old.x and frame.box[::2] == old.box[::2]  # left and right
    same_y = frame.y == old.y and frame.box[1::2] == old.box[1::2]  # top and bottom
    return replace(frame, x=new.x if same_x else frame.x, y=new.y if same_y else frame.y)


def frames(figure: Figure, area: Box, canvas: Canvas) -> dict[str, Frame]:
    """Return the frame of each plot, by its key."""
    em = canvas.em
    slots = _plot_cells(figure, area, em)
    with_axes = [slot for slot in slots if slot.plot.axes]

    def height_of_heading(slot: _PlotCell) -> float:
        return heading(slot.plot, slot.cell, canvas)[1]

    def top_and_bottom(slot: _PlotCell) -> tuple[float, float]:
        cell = slot.cell
        alike = [other for other in slots if other.plot.axes == slot.plot.axes]
        # Only plots that fill the same rows share a top: a tall one need not wait for a short one.
        beside = [other for other in alike if other.cell[1::2] == cell[1::2]]
        if not slot.plot.axes:  # pictures of one thing stay one size, wherever they are
            extent = slot.plot.x, slot.plot.y
            beside = [other for other in alike if (other.plot.x, other.plot.y) == extent]
        top = cell.top + max(map(height_of_heading, beside))
        if not slot.plot.axes:
            return top + 0.25 * em, cell.bottom
        level = [other for other in alike if other.cell.bottom == cell.bottom]
        bottom = cell.bottom - max(bottom_gutter(other.plot.x, canvas) for other in level)
        return top + _HEADROOM * em, bottom

    spans = {slot.plot.key: top_and_bottom(slot) for slot in slots}

    def gutter(slot: _PlotCell) -> float:
        top, bottom = spans[slot.plot.key]
        return left_gutter(slot.plot.y, round(bottom) - round(top), canvas)

    placed = {}
    for slot in slots:
        plot = slot.plot
        left = slot.cell.left
        right = slot.cell.right
        top, bottom = spans[plot.key]
        if plot.axes:
            left += max(gutter(other) for other in with_axes if other.cell.left == slot.cell.left)
            right -= _RIGHT_GUTTER * em
        # Whole units keep axis lines sharp; the least size keeps a crushed page well defined.
        box = Box(*map(round, (left, top, max(right, left + 2), max(bottom, top + 2))))
        placed[plot.key] = Frame(box, slot.cell, x=plot.x, y=plot.y)
    for plot in figure.plots:
        if plot.equal:
            old = placed[plot.key]
            new = _with_equal_units(old, centred=not plot.axes)
            placed = {key: _widened_with(frame, old, new) for key, frame in placed.items()}
            placed[plot.key] = new
    return placed
