"""Laying out a formula with ziamath, as the outlines of its glyphs. Lengths are in ems.

That takes longer than a whole frame of a drag. So a formula is laid out once, with a zero in the
place of each live number, and today's numbers are then put into those slots.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple

from hvgui.base.errors import InputError
from hvgui.figure.shapes import Box, Outline
from hvgui.figure.style.theme import Role
from hvgui.figure.text.mathml import (
    NUMBER,
    bad_formula,
    number_latex,
    standard_latex,
    unknown_commands,
)

_SIZE = 24.0  # ziamath's own, to which its smallest scripts are tied
_ENLARGEMENT = 1.14  # so that its letters look as large as those of our words
_SCALE = _ENLARGEMENT / _SIZE
_TRACING_SIZE = 1000
_MOST_LATEX = 1000  # characters
_SLOT = "slot"
_STRETCHING = {"mrow", "mn", "msub", "msup"}  # a slot within only these can grow to the right
# ziamath would space it as a subtraction.
_SIGN_OF_A_TERM = re.compile(r"([=<>]|\\(?:le|ge|leq|geq|approx|propto))\s*(-|\\pm\b)")
_ITALICS = {"phi": "{𝜙}", "epsilon": "{𝜖}", "vartheta": "{𝜗}"}
_UPRIGHT_BY_MISTAKE = re.compile(rf"\\({'|'.join(_ITALICS)})(?![A-Za-z])")

ZIAMATH_LOCK = Lock()  # its fonts read from one open file


class MathSymbol(NamedTuple):
    """A glyph or a bar of a formula."""

    outline: Outline
    x: float
    y: float
    size: float
    role: Role | None
    character: str = ""


class Piece(NamedTuple):
    """A live number, or what lies between two. Its letters are placed from its `left`."""

    left: float
    right: float
    letters: tuple[MathSymbol, ...]


@dataclass(frozen=True)
class TypesetFormula:
    """A formula, placed from the left end of its baseline, with the box of each tinted term."""

    pieces: tuple[Piece, ...]
    terms: tuple[tuple[Role, Box], ...]
    ascent: float
    descent: float

    @property
    def width(self) -> float:
        return self.pieces[-1].right


@dataclass(frozen=True)
class _Layout:
    """All that ziamath makes of a formula. A slot that cannot grow is not among the `slots`."""

    letters: list[MathSymbol]
    slots: list[MathSymbol]
    terms: list[tuple[Role, Box]]
    box: Box


_OUTLINES: dict[str, Outline] = {}


def _traced(glyph: Any) -> Outline:
    svg = glyph.svgpath(scale_factor=_TRACING_SIZE / glyph.DFLT_SIZE_PT)
    paths = "" if svg is None else " ".join(path.get("d") for path in svg.iter("path"))
    return Outline(
        tuple(
            (letter, tuple(float(number) / _TRACING_SIZE for number in numbers.split()))
            for letter, numbers in re.findall("([MLQ])([^MLQZ]*)", paths)
        )
    )


def _outline(glyph: Any) -> Outline:
    if not glyph.operators:  # a bracket or a root that was built to its size
        return _traced(glyph)
    if glyph.id not in _OUTLINES:
        _OUTLINES[glyph.id] = _traced(glyph)
    return _OUTLINES[glyph.id]


def _bar(width: float, height: float) -> Outline:
    corners = (width, 0.0), (width, height), (0.0, height)
    return Outline((("M", (0.0, 0.0)), *(("L", corner) for corner in corners)))


def _walk(node: Any, x: float, y: float, above: tuple[Any, ...]) -> Iterator[Any]:
    """Yield each of ziamath's nodes with its place, and with the nodes that it lies within."""
    yield node, x, y, above
    for (across, down), child in zip(getattr(node, "nodexy", ()), node.nodes, strict=False):
        yield from _walk(child, x + _SCALE * across, y + _SCALE * down, (*above, node))


def _box(node: Any) -> Box:
    left, right, bottom, top = (_SCALE * side for side in node.bbox)
    return Box(left, -top, max(right, _SCALE * node.xadvance()), -bottom)


def _read(root: Any) -> _Layout:
    layout = _Layout([], [], [], _box(root))
    for node, x, y, above in _walk(root, 0.0, 0.0, ()):
        classes = [outer.element.get("class") for outer in above]
        role = next((Role(name) for name in reversed(classes) if name not in (None, _SLOT)), None)
        if hasattr(node, "glyph") and not node.phantom:
            letter = MathSymbol(_outline(node.glyph), x, y, node.size * _SCALE, role, node.char)
            is_slot = _SLOT in classes and all(outer.mtag in _STRETCHING for outer in above)
            if is_slot:
                layout.slots.append(letter)
            else:
                layout.letters.append(letter)
        elif hasattr(node, "length") and not node.phantom:
            layout.letters.append(MathSymbol(_bar(node.length, node.lw), x, y, _SCALE, role))
        elif hasattr(node, "element") and node.element.get("class", _SLOT) != _SLOT:
            layout.terms.append((Role(node.element.get("class")), _box(node).moved(x, y)))
    return layout


@lru_cache(maxsize=1024)
def _laid_out(latex: str, display: bool) -> _Layout:
    import ziamath

    try:
        with ZIAMATH_LOCK:
            source = _SIGN_OF_A_TERM.sub(r"\1{\2}", standard_latex(latex))
            source = _UPRIGHT_BY_MISTAKE.sub(lambda found: _ITALICS[found[1]], source)
            return _read(ziamath.Latex(source, size=_SIZE, inline=not display).node)
    except Exception as error:  # neither it nor its converter has a common class of errors
        raise bad_formula(latex) from error


def maths_scale(serif: bool) -> float:
    """Return the factor that makes mathematics as large as the words around it."""
    return 1 / _ENLARGEMENT if serif else 1.0


def formula_fault(latex: str) -> str:
    """Return what is wrong with a formula that a user has typed, or "" if nothing is."""
    if len(latex) > _MOST_LATEX:
        return f"A formula is longer than the limit of {_MOST_LATEX:,} characters."
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        return f"The braces of ${latex}$ do not match."
    try:
        formula(latex)
        unknown = unknown_commands(latex)
    except InputError as error:
        return str(error)
    if unknown:
        return f"The formula ${latex}$ has a command, {unknown[0]}, that is not known."
    return ""


@cache
def _digit(digit: str) -> Outline:
    return _laid_out(digit, False).letters[0].outline


def _number(printed: str, slot: MathSymbol, left: float) -> Piece:
    """Return a number at a slot's size. All digits are equally wide, so zeros give its layout."""
    latex = number_latex(printed)
    zeros = _laid_out(re.sub(r"\d", "0", latex), False)
    digits = filter(str.isdigit, latex)
    scale = slot.size / _ENLARGEMENT
    letters = tuple(
        MathSymbol(
            _digit(next(digits)) if letter.character == "0" else letter.outline,
            scale * letter.x,
            slot.y + scale * letter.y,
            scale * letter.size,
            slot.role,
        )
        for letter in zeros.letters
    )
    return Piece(left, left + scale * zeros.box.right, letters)


@lru_cache(maxsize=256)
def _between_slots(latex: str, display: bool) -> list[Piece]:
    layout = _laid_out(latex, display)
    zero_width = _laid_out("0", False).box.right / _ENLARGEMENT if layout.slots else 0.0
    lefts = [0.0, *(slot.x + zero_width * slot.size for slot in layout.slots)]
    rights = [*(slot.x for slot in layout.slots), layout.box.right]
    groups: list[list[MathSymbol]] = [[] for _ in lefts]
    for letter in layout.letters:
        index = sum(slot.x < letter.x for slot in layout.slots)
        groups[index].append(letter._replace(x=letter.x - lefts[index]))
    return [
        Piece(left, right, tuple(group))
        for left, right, group in zip(lefts, rights, groups, strict=True)
    ]


@lru_cache(maxsize=1024)
def formula(latex: str, display: bool = False) -> TypesetFormula:
    """Return a formula, set within a line of words or, with `display`, on a line of its own."""
    numbers = NUMBER.findall(latex)
    template = NUMBER.sub(rf"\\class{{{_SLOT}}}{{0}}", latex)
    if len(_laid_out(template, display).slots) < len(numbers):
        template = latex
    layout = _laid_out(template, display)
    first, *others = _between_slots(template, display)
    pieces = [first]
    shifts = []  # the middle of each slot, and by how much it has grown
    for printed, slot, fixed in zip(numbers, layout.slots, others, strict=False):
        number = _number(printed, slot, left=pieces[-1].right)
        shifts.append(
            ((slot.x + fixed.left) / 2, (number.right - number.left) - (fixed.left - slot.x))
        )
        pieces += [
            number,
            Piece(number.right, number.right + fixed.right - fixed.left, fixed.letters),
        ]

    def moved(x: float) -> float:
        return x + sum(growth for place, growth in shifts if place < x)

    terms = [
        (role, box._replace(left=moved(box.left), right=moved(box.right)))
        for role, box in layout.terms
    ]
    return TypesetFormula(
        tuple(pieces), tuple(terms), ascent=-layout.box.top, descent=layout.box.bottom
    )
