"""A page of a handout: a slide on A4 paper, over its speaker's notes."""

from hvgui.figure.frame import Canvas
from hvgui.figure.geometry import corners
from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import Box, Stroke
from hvgui.figure.text.typeset import typeset
from hvgui.lecture.words.layout import lay_out_notes

A4 = 595.0, 842.0  # lengths are in points
_MARGIN = 42.0
_NOTES_SIZE = 10.5
_FOOTER_SIZE = 8.0
SLIDE_ROOM = A4[0] - 2 * _MARGIN, 0.45 * A4[1]


def with_notes(slide: Page, notes: str, footer: str, scale: float) -> tuple[Page, list[str]]:
    """Return the page, with `scale` units to a point, and a warning if the notes are cut."""
    theme = slide.canvas.theme
    canvas = Canvas(scale * A4[0], scale * A4[1], em=scale * _NOTES_SIZE, theme=theme)
    area = Box(0, 0, canvas.width, canvas.height).grown(-scale * _MARGIN)
    left = (canvas.width - slide.canvas.width) / 2
    box = Box(0, 0, slide.canvas.width, slide.canvas.height).moved(left, area.top)
    layers: dict[Key, Layer] = {
        key: layer.moved(box.left, box.top) for key, layer in slide.layers.items()
    }
    outline = corners(box)[[0, 1, 2, 3, 0]]
    layers["", ".border"] = Layer([Stroke(outline, theme.border, width=0.75 * scale)])
    room = area._replace(top=box.bottom + 2 * canvas.em)
    layers["", ".notes"], _, fits = lay_out_notes(notes, room, canvas)
    words = typeset(footer, scale * _FOOTER_SIZE, theme.quiet, theme, width=area.width)
    layers["", ".footer"] = Layer([words.at(area.right, area.bottom + canvas.em, across=1.0)])
    warnings = [] if fits else ["The speaker's notes are too long to show whole."]
    return Page(slide.figure, canvas, {}, layers), warnings
