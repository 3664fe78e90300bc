"""Setting lines of a slide's words as shapes, one below the other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hvgui.figure.geometry import corners
from hvgui.figure.shapes import Box, Fill, Shape
from hvgui.figure.style.colour import blend
from hvgui.figure.style.theme import Role, Theme
from hvgui.figure.text.formulas import formula, formula_fault
from hvgui.figure.text.markup import TextRun
from hvgui.figure.text.typeset import LINE_HEIGHT, Block, set_formula, set_lines
from hvgui.figure.text.wrapping import elide, line_width, reads_right_to_left, wrap
from hvgui.lecture.words.markdown import LineStyle, TextLine

_SIZES = {LineStyle.TITLE: 1.8, LineStyle.HEADING: 1.1, LineStyle.FORMULA: 1.1}
_INDENT = 1.5  # lengths are in ems of the words
_MOST_DEPTH = 4
_QUOTE_PADDING = 0.6
_QUOTE_BAR = 0.18
_LEAST_FORMULA_SCALE = 0.6


@dataclass(frozen=True)
class SetLine:
    """The shapes of one line, which ends at `bottom`."""

    shapes: tuple[Shape, ...]
    bottom: float


@dataclass(frozen=True)
class Column:
    """Lines that have been set from the origin downwards."""

    lines: tuple[SetLine, ...]
    is_too_wide: bool = False

    @property
    def height(self) -> float:
        return self.lines[-1].bottom if self.lines else 0.0


def formula_faults(lines: Iterable[TextLine]) -> list[str]:
    runs = (run for line in lines for run in line.runs if run.is_maths)
    return list(dict.fromkeys(filter(None, (formula_fault(run.text) for run in runs))))


def _showable(line: TextLine, theme: Theme) -> TextLine:
    """Return the line with each faulty formula as it was typed, in the colour of a warning."""
    runs = tuple(
        TextRun(f"${run.text}$", Role.APPROXIMATE)
        if run.is_maths and formula_fault(run.text)
        else run
        for run in line.runs
    )
    if line.style is LineStyle.FORMULA and runs != line.runs:
        line = replace(line, style=LineStyle.TEXT)
    if line.style in (LineStyle.TITLE, LineStyle.HEADING):
        runs = tuple(run._replace(bold=True, role=run.role or Role.EXACT) for run in runs)
    return replace(line, runs=tuple(run._replace(serif=theme.serif) for run in runs))


def _block(
    line: TextLine, size: float, room: Box, theme: Theme, centred: bool
) -> tuple[Block, bool]:
    """Return a line wrapped within the room, and whether part of it had to be cut off."""
    size *= _SIZES.get(line.style, 1)
    if line.style is LineStyle.FORMULA:
        scale = min(room.width / max(size * formula(line.text, display=True).width, 1e-9), 1)
        return set_formula(line.text, scale * size, theme.ink, theme), scale < _LEAST_FORMULA_SCALE
    ems = room.width / size
    rows = wrap(line.runs, ems, split_words=True)
    most_rows = max(int(room.height / (size * LINE_HEIGHT)), 1)
    kept = [row if line_width(row) <= ems else elide(row, ems) for row in rows[:most_rows]]
    if len(rows) > most_rows:
        kept[-1] = elide(kept[-1], ems)
    right_to_left = reads_right_to_left(line.runs)
    block = set_lines(kept, size, theme.ink, theme, centred=centred, right_to_left=right_to_left)
    return block, kept != rows


def _gap(before: TextLine, line: TextLine) -> float:
    """Return the space between two lines, as a share of that between paragraphs."""
    if line.continues:
        return 0.25
    if LineStyle.FORMULA in (before.style, line.style) or before.is_quoted != line.is_quoted:
        return 1.15
    return 0.75 if before.depth and line.depth else 1.0


def _quote_backing(box: Box, size: float, theme: Theme, right_to_left: bool) -> list[Shape]:
    accent = theme.stroke(Role.EXACT)
    bar = box._replace(right=box.left + _QUOTE_BAR * size)
    if right_to_left:
        bar = bar.moved(box.width - bar.width, 0)
    return [Fill((corners(box),), blend(theme.paper, accent, 0.08)), Fill((corners(bar),), accent)]


def _placed(
    line: TextLine, size: float, room: Box, theme: Theme, centred: bool
) -> tuple[list[Shape], float, bool]:
    """Return a line's shapes at the top of the room, their height, and whether it was cut."""
    indent = _INDENT * size * min(line.depth, _MOST_DEPTH)
    block, is_cut = _block(line, size, room._replace(left=room.left + indent), theme, centred)
    right_to_left = reads_right_to_left(line.runs)
    start = room.right - indent if right_to_left else room.left + indent
    if line.style is LineStyle.FORMULA or (centred and not line.depth):
        words = block.at(room.centre[0], room.top, across=0.5)
    else:
        words = block.at(start, room.top, across=1.0 if right_to_left else 0.0)
    shapes: list[Shape] = [words]
    if line.marker:
        runs = [TextRun(line.marker, Role.EXACT, bold=True, serif=theme.serif)]
        marker = set_lines([runs], size, theme.ink, theme, right_to_left=right_to_left)
        top = room.top + (block.spans[0].y - marker.spans[0].y if block.spans else 0)
        if right_to_left:
            shapes.append(marker.at(start + 0.4 * size, top))
        else:
            shapes.append(marker.at(start - 0.4 * size, top, across=1.0))
    return shapes, block.height, is_cut


def set_column(
    lines: Sequence[TextLine],
    size: float,
    room: tuple[float, float],
    theme: Theme,
    *,
    spacing: float,
    centred: bool = False,
) -> Column:
    """Set the lines at one size, until they pass the room's height. `spacing` is in ems."""
    width, height = room
    done: list[SetLine] = []
    is_too_wide = False
    for before, line in zip(
        [None, *lines], (_showable(each, theme) for each in lines), strict=False
    ):
        last = done[-1].bottom if done else 0.0
        if last > height:
            break
        top = last + spacing * size * _gap(before, line) if before else 0.0
        padding = _QUOTE_PADDING * size if line.is_quoted else 0.0
        if before and before.is_quoted and line.is_quoted:
            top = last - 0.9 * padding  # the two share one backing
        inner = Box(1.5 * padding, top + padding, width - 1.5 * padding, max(height, top))
        shapes, block_height, is_cut = _placed(line, size, inner, theme, centred)
        bottom = inner.top + block_height + padding
        if line.is_quoted:
            box = Box(0, top, width, bottom)
            shapes = _quote_backing(box, size, theme, reads_right_to_left(line.runs)) + shapes
        done.append(SetLine(tuple(shapes), bottom))
        is_too_wide = is_too_wide or is_cut
    return Column(tuple(done), is_too_wide)
