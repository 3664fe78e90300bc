"""Formulas as inline SVG, cut into parts between which a line may break. Lengths are in ems."""

from html import escape
from itertools import pairwise

from hvgui.export.web.lettering import SIGN_UNITS, Lettering
from hvgui.figure.text import mathml
from hvgui.figure.text.formulas import MathSymbol, formula, maths_scale

_OPERATORS = frozenset("=≈∝≤≥<>⇒→+−")
_OPENING = frozenset("([{⟨")
_CLOSING = frozenset(")]}⟩")
_ON_THE_BASELINE = 0.02
_SHORTEST_PART = 5.0


def _bars(letters: list[MathSymbol]) -> list[tuple[float, float]]:
    """Return the two ends of each bar of a fraction or a root."""
    ends = []
    for bar in (letter for letter in letters if not letter.character):
        length = max((numbers[0] for _, numbers in bar.outline.steps), default=0)
        ends.append((bar.x, bar.x + bar.size * length))
    return ends


def _breaks(letters: list[MathSymbol], width: float) -> list[float]:
    """Return where a line may break: before an operator that no bracket or bar holds."""
    places = [0.0]
    depth = 0
    bars = _bars(letters)
    for letter in sorted(letters, key=lambda letter: letter.x):
        depth += (letter.character in _OPENING) - (letter.character in _CLOSING)
        is_held = depth > 0 or any(left <= letter.x < right for left, right in bars)
        is_free = not is_held and abs(letter.y) < _ON_THE_BASELINE
        has_room = min(letter.x - places[-1], 2 * (width - letter.x)) >= _SHORTEST_PART
        if letter.character in _OPERATORS and is_free and has_room:
            places.append(letter.x)
    return places[1:]


def _use(letter: MathSymbol, lettering: Lettering) -> str:
    tint = f' class="{letter.role}"' if letter.role else ""
    place = f"{SIGN_UNITS * letter.x:.0f} {SIGN_UNITS * letter.y:.0f}"
    transform = f"translate({place})scale({letter.size:.3g})"
    return f'<use href="#s{lettering.sign(letter.outline)}" transform="{transform}"{tint}/>'


def formula_html(latex: str, lettering: Lettering, display: bool = False) -> str:
    """Return a formula, with its plain text for screen readers."""
    maths = formula(latex, display)
    letters = [
        letter._replace(x=piece.left + letter.x)
        for piece in maths.pieces
        for letter in piece.letters
    ]
    is_one_line = not any(command in latex for command in (r"\begin", r"\under"))
    breaks = _breaks(letters, maths.width) if is_one_line else []
    scale = maths_scale(lettering.serif)
    height = maths.ascent + maths.descent
    parts = []
    for left, right in pairwise([0.0, *breaks, maths.width]):
        own = (
            letter
            for letter in letters
            if (letter.x >= left or not left) and (letter.x < right or right == maths.width)
        )
        box = (left, -maths.ascent, right - left, height)
        parts.append(
            f'<svg viewBox="{" ".join(f"{SIGN_UNITS * side:.0f}" for side in box)}" '
            f'width="{scale * (right - left):.3f}em" height="{scale * height:.3f}em" '
            f'data-descent="{scale * maths.descent:.3f}">'
            f"{''.join(_use(letter, lettering) for letter in own)}</svg>"
        )
    label = escape(mathml.to_plain(latex))
    return f'<span class="maths" role="img" dir="ltr" aria-label="{label}">{"".join(parts)}</span>'
