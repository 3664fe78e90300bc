"""The words around the plots: headline and equation above; note and pin below."""

from hvgui.figure.description.plots import Figure
from hvgui.figure.frame import Canvas
from hvgui.figure.shapes import Box, Words
from hvgui.figure.text.markup import with_answers
from hvgui.figure.text.typeset import LINE_HEIGHT, Block, typeset, typeset_equation

EQUATION_LAYER = ".equation"
MARGIN = 0.9  # lengths are in ems

_SLIM_MARGIN = 0.35
_HEADLINE_SIZE = 1.25
_COMPACT_HEADLINE_SIZE = 1.0
_COMPACT_EQUATION_SCALE = 0.8
_MOST_COMPACT_LINES = 8
_EQUATION_SIZE = 1.2
_EQUATION_HEIGHT = 3.0
_EQUATION_GAP = 2.2  # between two that stand side by side
_NOTE_SIZE = 0.72
_PIN_SIZE = 0.85
_WIDE_PAGE = 46  # ems; on a narrower page everything gets one more line


def _equations(figure: Figure, canvas: Canvas, area: Box) -> tuple[list[Words], float]:
    """Return the equations at the top of the area, and their height.

    They stand side by side, or on a narrow page one above the other.
    """
    em = canvas.em * (_COMPACT_EQUATION_SCALE if canvas.compact else 1)
    parts = [with_answers(latex) for latex in figure.equations]
    if parts and canvas.width >= _WIDE_PAGE * em:
        parts = [rf"\hspace{{{_EQUATION_GAP}em}}".join(parts)]
    height = _EQUATION_HEIGHT * em * (1 if len(parts) == 1 else 0.8)
    words = []
    for row, latex in enumerate(parts):
        line = area._replace(bottom=area.top + height).moved(0, row * height)
        words += typeset_equation(latex, _EQUATION_SIZE * em, canvas.theme, line)
    return words, len(parts) * height


def lay_out_margins(figure: Figure, canvas: Canvas) -> tuple[dict[str, list[Words]], Box]:
    """Return the words by the name of their layer, and the area that is left between them."""
    em = canvas.em
    theme = canvas.theme
    margin = _SLIM_MARGIN if canvas.compact else MARGIN
    left, top, right, bottom = Box(0, 0, canvas.width, canvas.height).grown(-margin * em)
    width = right - left
    lines = 2 if canvas.width >= _WIDE_PAGE * em else 3
    words = {}
    size = (_COMPACT_HEADLINE_SIZE if canvas.compact else _HEADLINE_SIZE) * em
    if canvas.compact and not canvas.steady:  # more lines, and not smaller type
        lines = _MOST_COMPACT_LINES
    headline = typeset(figure.headline, size, theme.ink, theme, width=width, lines=lines)
    headline_room = (
        lines * size * LINE_HEIGHT if canvas.steady and figure.headline else headline.height
    )
    words[".headline"] = headline.at(left, top + headline_room / 2 - 0.2 * em, down=0.5)

    bottom += 0.3 * em
    text = figure.note or (figure.withheld_note if canvas.steady else "")
    note = typeset(text, _NOTE_SIZE * em, theme.quiet, theme, width=width, lines=lines + 1)
    words[".note"] = (note if figure.note else Block((), 0, 0)).at(left, bottom, down=1.0)
    if (
        canvas.main_plot_only and not canvas.compact
    ):  # it stands beside another, whose note may be longer
        bottom -= max(note.height, lines * _NOTE_SIZE * em * LINE_HEIGHT) + 0.35 * em
    elif text:
        bottom -= note.height + 0.35 * em

    pinned = typeset(figure.pinned, _PIN_SIZE * em, theme.ink, theme, width=width, lines=lines - 1)
    words[".pinned"] = pinned.at(left, bottom, down=1.0)
    if figure.pinned:
        room = 0 if canvas.compact else (lines - 1) * _PIN_SIZE * em * LINE_HEIGHT
        bottom -= max(pinned.height, room) + 0.35 * em

    top += headline_room
    equations, equations_height = _equations(figure, canvas, Box(left, top, right, bottom))
    if headline_room or equations:
        top += equations_height + 0.6 * em
    area = Box(left, top, right, bottom - 0.3 * em)
    layers = {key: [shape] for key, shape in words.items()} | {EQUATION_LAYER: equations}
    return layers, area
