"""Setting markup as lines of text that fit a given width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from hvgui.figure.shapes import Box, Glyph, Span, Words
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.theme import Theme
from hvgui.figure.text.formulas import MathSymbol, formula, maths_scale
from hvgui.figure.text.markup import parse, to_plain
from hvgui.figure.text.wrapping import Runs, elide, line_width, run_width, wrap

LINE_HEIGHT = 1.28
_BASELINE = 0.98
_OVERHANG = 0.1  # by which a script may reach into the next line
_EQUATION_BASELINE = 0.6  # of the way down its line
_SHRINKING = (1.0, 0.94, 0.88, 0.82, 0.76, 0.7)

_LEGIBLE_SHRINKING = _SHRINKING[:4]
_MOST_CHARACTERS = 10_000  # more than any page can hold


@dataclass(frozen=True)
class Block:
    """Set text that has no place yet."""

    spans: tuple[Span, ...]
    width: float
    height: float
    cut_from: str = ""  # the whole text, if only part of it fits
    glyphs: tuple[Glyph, ...] = ()

    def at(self, x: float, y: float, across: float = 0.0, down: float = 0.0) -> Words:
        """Put the point `across` and `down` the block, as fractions of its size, at (x, y)."""
        left = x - across * self.width
        top = y - down * self.height
        box = Box(left, top, left + self.width, top + self.height)
        return Words(self.spans, box, cut_from=self.cut_from, glyphs=self.glyphs)

    def upright_at(self, left: float, middle: float) -> Words:
        """Turn the block to run up the page, with its left edge and its middle as given."""
        box = Box(left, middle - self.width / 2, left + self.height, middle + self.width / 2)
        return Words(self.spans, box, upright=True, cut_from=self.cut_from, glyphs=self.glyphs)


def _attempts(lines: int, most_lines: int) -> Iterator[tuple[int, float, bool]]:
    """Yield a number of lines, a scale and whether to split words, best look first."""
    for split_words in (False, True):
        for scale in _SHRINKING:
            yield lines, scale, split_words
    for count in range(lines + 1, most_lines + 1):
        for scale in _SHRINKING if count == most_lines else _LEGIBLE_SHRINKING:
            yield count, scale, True


def _fit(
    paragraphs: Sequence[Runs], ems: float, lines: int, most_lines: int
) -> tuple[list[Runs], float, bool]:
    """Return the lines, their scale, and whether the text was cut, which is the last resort."""
    wrapped: dict[tuple[float, bool], list[Runs]] = {}
    for count, scale, split in _attempts(lines, most_lines):
        if (scale, split) not in wrapped:
            wrapped[scale, split] = [
                line
                for paragraph in paragraphs
                for line in wrap(paragraph, ems=ems / scale, split_words=split)
            ]
        rows = wrapped[scale, split]
        room = int(count / scale)
        if len(rows) <= room and all(line_width(row) <= ems / scale for row in rows):
            return rows, scale, False
    *whole, last = rows[:room]
    return [*whole, elide(last, ems / scale)], scale, True


@lru_cache(maxsize=256)
def _glyphs(
    letters: tuple[MathSymbol, ...],
    origin: tuple[float, float],
    size: float,
    colour: Colour,
    theme: Theme,
) -> tuple[Glyph, ...]:
    """Return the glyphs of letters whose baseline starts at the origin."""
    left, baseline = origin
    return tuple(
        Glyph(
            letter.outline,
            left + size * letter.x,
            baseline + size * letter.y,
            size * letter.size,
            theme.text(letter.role) if letter.role else colour,
        )
        for letter in letters
    )


def _ascent_and_height(line: Runs) -> tuple[float, float]:
    """Return a line's height above its baseline, and in all. A tall formula makes both grow."""
    formulas = [formula(run.text) for run in line if run.is_maths]
    ascent = max([_BASELINE, *(each.ascent - _OVERHANG for each in formulas)])
    descent = max([LINE_HEIGHT - _BASELINE, *(each.descent - _OVERHANG for each in formulas)])
    return ascent, ascent + descent


def typeset_equation(latex: str, size: float, theme: Theme, line: Box) -> list[Words]:
    """Set a formula on a line of its own, as large as fits. Its baseline stays in one place.

    Each live number is set apart from the rest, which then need not be painted again.
    """
    maths = formula(latex, display=True)
    size *= maths_scale(theme.serif)
    above = _EQUATION_BASELINE * line.height
    below = line.height - above
    fitting = min(line.width / maths.width, above / maths.ascent, below / max(maths.descent, 1e-9))
    while size > max(fitting, 1e-3):  # in steps, so that one more digit seldom changes the size
        size *= 0.95
    words = [
        Words(
            (),
            line._replace(left=line.left + size * piece.left, right=line.left + size * piece.right),
            glyphs=_glyphs(piece.letters, (0.0, above), size, theme.ink, theme),
        )
        for piece in maths.pieces
    ]
    terms = tuple(
        (role, Box(*(size * side for side in box)).moved(0, above)) for role, box in maths.terms
    )
    return [*words, Words((), line._replace(right=line.left), terms=terms)]


def set_formula(latex: str, size: float, colour: Colour, theme: Theme) -> Block:
    """Set a formula in the style of a line of its own, at exactly that size."""
    maths = formula(latex, display=True)
    glyphs: list[Glyph] = []
    for piece in maths.pieces:
        origin = size * piece.left, size * maths.ascent
        glyphs += _glyphs(piece.letters, origin, size, colour, theme)
    height = size * (maths.ascent + maths.descent)
    return Block((), size * maths.width, height, glyphs=tuple(glyphs))


def _look(span: Span) -> tuple[Colour, bool, bool]:
    return span.colour, span.bold, span.italic


def set_lines(
    rows: Sequence[Runs],
    size: float,
    colour: Colour,
    theme: Theme,
    *,
    centred: bool = False,
    right_to_left: bool = False,
) -> Block:
    """Set lines that have been broken already, at exactly that size."""
    widths = [line_width(row) * size for row in rows]
    width = max(widths)
    spans: list[Span] = []
    glyphs: list[Glyph] = []
    top = 0.0
    for row, row_width in zip(rows, widths, strict=True):
        along = (width - row_width) / 2 if centred else 0.0  # in the direction of reading
        ascent, height = _ascent_and_height(row)
        y = top + size * ascent
        can_extend = False  # the last span, because no formula has come since
        for run in row:
            run_colour = theme.text(run.role) if run.role else colour
            length = run_width(run) * size
            x = width - along if right_to_left else along
            if run.is_maths:
                left = x - length if right_to_left else x
                maths_size = size * maths_scale(run.serif)
                for piece in formula(run.text).pieces:
                    origin = left + maths_size * piece.left, y
                    glyphs += _glyphs(piece.letters, origin, maths_size, run_colour, theme)
            else:
                span = Span(
                    run.text,
                    x,
                    y,
                    size,
                    run.bold,
                    run_colour,
                    italic=run.italic,
                    serif=run.serif,
                    right_to_left=right_to_left,
                )
                if can_extend and _look(spans[-1]) == _look(span):
                    spans[-1] = spans[-1]._replace(text=spans[-1].text + run.text)
                else:
                    spans.append(span)
            can_extend = not run.is_maths
            along += length
        top += size * height
    return Block(tuple(spans), width, top, glyphs=tuple(glyphs))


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
    most_lines: int = 0,
    centred: bool = False,
) -> Block:
    """Set text within `width` and the height of `lines` lines, or of `most_lines` if it must.

    It wraps first, then shrinks, and then takes more lines.
    """
    if not markup:
        return Block((), 0.0, 0.0)
    paragraphs: list[Runs] = list(map(parse, markup[:_MOST_CHARACTERS].split("\n")))
    if bold or theme.serif:
        paragraphs = [
            [run._replace(bold=bold, serif=theme.serif) for run in runs] for runs in paragraphs
        ]
    rows, scale, is_cut = _fit(paragraphs, ems=width / size, lines=lines, most_lines=most_lines)
    block = set_lines(rows, size * scale, colour, theme, centred=centred)
    return replace(block, cut_from=to_plain(markup)) if is_cut else block
