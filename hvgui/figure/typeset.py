"""Setting markup as lines of text that fit a given width."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from hvgui.figure.colour import Colour
from hvgui.figure.fonts import text_width
from hvgui.figure.markup import Run, parse
from hvgui.figure.shapes import Box, Span, Words
from hvgui.figure.theme import Theme

LINE_HEIGHT = 1.28
_BASELINE = 0.98
_SCRIPT_SIZE = 0.72
_SCRIPT_DROP = {1: -0.38, 0: 0.0, -1: 0.2}
_SHRINKING = (1.0, 0.94, 0.88, 0.82, 0.76, 0.7)

_Line = list[Run]


@dataclass(frozen=True)
class Block:
    """Set text that has no place yet."""

    spans: tuple[Span, ...]
    width: float
    height: float

    def at(self, x: float, y: float, across: float = 0.0, down: float = 0.0) -> Words:
        """Put the point `across` and `down` the block, as fractions of its size, at (x, y)."""
        left, top = x - across * self.width, y - down * self.height
        return Words(self.spans, Box(left, top, left + self.width, top + self.height))

    def upright_at(self, left: float, middle: float) -> Words:
        box = Box(left, middle - self.width / 2, left + self.height, middle + self.width / 2)
        return Words(self.spans, box, upright=True)


def _run_width(run: Run, bold: bool) -> float:
    return text_width(run.text, bold, run.italic) * (_SCRIPT_SIZE if run.script else 1)


def _line_width(line: _Line, bold: bool) -> float:
    return sum(_run_width(run, bold) for run in line)


def _words(markup: str) -> list[_Line]:
    """The runs of each word, which starts with the space before it. "s = 1" is one word."""
    words: list[_Line] = [[]]
    before = ""
    for run in parse(markup):
        for piece in re.findall(" [^ ]*|[^ ]+", run.text):
            if piece.startswith(" ") and " =" not in (before, piece):
                words.append([])
            words[-1].append(Run(piece, run.italic, run.script, run.role))
            before = piece
    return words


def _wrap(markup: str, bold: bool, ems: float) -> list[_Line]:
    whole = list(parse(markup))
    if _line_width(whole, bold) <= ems:
        return [whole]
    rows: list[list[_Line]] = [[]]
    used = 0.0
    for word in filter(None, _words(markup)):
        if rows[-1] and used + _line_width(word, bold) > ems:
            rows.append([])
            used = -text_width(" ", bold, False)
        rows[-1].append(word)
        used += _line_width(word, bold)
    # A last line of a word or two looks stranded.
    while len(rows) > 1 and len(rows[-1]) < 3 and len(rows[-2]) > 6:
        rows[-1].insert(0, rows[-2].pop())
    lines = [[run for word in row for run in word] for row in rows]
    return [[replace(first, text=first.text.lstrip(" ")), *rest] for first, *rest in lines]


def _elide(line: _Line, bold: bool, ems: float) -> _Line:
    kept: _Line = []
    room = ems - text_width("…", bold, False)
    for letter in (replace(run, text=character) for run in line for character in run.text):
        room -= _run_width(letter, bold)
        if room < 0:
            break
        kept.append(letter)
    return [*kept, Run("…")]


def _fit(markup: str, bold: bool, ems: float, most_lines: int) -> tuple[list[_Line], float]:
    """The lines and their scale. Text wraps first, then shrinks, and is cut as a last resort."""
    for scale in _SHRINKING:
        lines = _wrap(markup, bold, ems / scale)
        too_long = [_line_width(line, bold) > ems / scale for line in lines]
        if len(lines) <= int(most_lines / scale) and not any(too_long):
            return lines, scale
    count = int(most_lines / scale)
    too_long[:count] = [*too_long[: count - 1], True] if len(lines) > count else too_long
    cut = zip(lines[:count], too_long, strict=False)
    return [_elide(line, bold, ems / scale) if long else line for line, long in cut], scale


@lru_cache(maxsize=1024)
def typeset(
    markup: str,
    size: float,
    colour: Colour,
    theme: Theme,
    *,
    bold: bool = False,
    width: float = 1e9,
    lines: int = 1,
    centred: bool = False,
) -> Block:
    """Set text within `width` and the height of `lines` lines."""
    if not markup:
        return Block((), 0.0, 0.0)
    rows, scale = _fit(markup, bold, width / size, lines)
    size *= scale
    widths = [_line_width(row, bold) * size for row in rows]
    spans: list[Span] = []
    for index, row in enumerate(rows):
        x = (max(widths) - widths[index]) / 2 if centred else 0.0
        for run in row:
            span = Span(
                run.text,
                x,
                size * (index * LINE_HEIGHT + _BASELINE + _SCRIPT_DROP[run.script]),
                size * (_SCRIPT_SIZE if run.script else 1),
                bold,
                run.italic,
                theme.text(run.role) if run.role else colour,
            )
            if spans and spans[-1][2:] == span[2:]:  # the same line and style
                span = spans[-1]._replace(text=spans.pop().text + span.text)
            spans.append(span)
            x += _run_width(run, bold) * size
    return Block(tuple(spans), max(widths), len(rows) * size * LINE_HEIGHT)
