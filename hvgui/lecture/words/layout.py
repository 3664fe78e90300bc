"""Laying out a slide: its title, its words and pictures, and the room that is left for figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from hvgui.data import Photograph
from hvgui.figure import Figure
from hvgui.figure.frame import Canvas
from hvgui.figure.geometry import corners
from hvgui.figure.layout.margins import MARGIN
from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import Box, Fill, Picture, Shape, Words, moved
from hvgui.figure.style.theme import Role
from hvgui.figure.text.markup import TextRun
from hvgui.figure.text.typeset import LINE_HEIGHT
from hvgui.lecture.words.markdown import MOST_CHARACTERS, LineStyle, TextLine
from hvgui.lecture.words.setting import Column, formula_faults, set_column
from hvgui.lecture.words.text import SlideText

_SHRINKING = (1.0, 0.93, 0.86, 0.79, 0.72)  # smaller than this, the back row could not read it
_SPARSE = 0.68  # of the room; words that fill less are set larger, and further apart
_SPARSE_GROWTH = 1.1
_CAPTION_SHARE = 0.4  # of the slide's height, which the words under a figure may take
_PICTURE_SHARE = 0.42  # of the width, for pictures that stand beside words
_CAPTION_PICTURE_SHARE = 0.22
_USUAL_FIGURE_SHARE = 0.9  # of the slide's height; with less, a figure's text shrinks
NO_FIGURE = Figure("", [], ())


@dataclass(frozen=True)
class _Sizes:
    """The lengths of one kind of slide, in ems."""

    side: float
    top: float
    title: float
    below_title: float
    words: float
    spacing: float


_WORDS_ONLY = _Sizes(side=3.0, top=1.7, title=1.7, below_title=1.3, words=1.4, spacing=0.75)
_WITH_FIGURES = _Sizes(side=MARGIN, top=0.5, title=1.2, below_title=0, words=1.08, spacing=0.35)


@dataclass(frozen=True)
class SlideLayout:
    """A slide's own shapes, line by line, and a box and a canvas for each of its figures."""

    canvas: Canvas
    title: Layer
    lines: tuple[Layer, ...]
    boxes: tuple[Box, ...]
    canvases: tuple[Canvas, ...]
    warnings: tuple[str, ...]

    def veils(self, hidden_lines: int) -> Layer:
        """Return what to lay over the whole slide, so that its last lines look still to come."""
        hidden = self.lines[max(len(self.lines) - hidden_lines, 0) :]
        shapes = (shape for line in hidden for shape in line.shapes)
        boxes = (shape.box for shape in shapes if isinstance(shape, Words | Picture))
        return Layer([Fill((corners(box),), self.canvas.theme.paper, 0.65) for box in boxes])

    def page(self, hidden_lines: int = 0, figures: Sequence[Page] = ()) -> Page:
        """Return the slide without its last lines, and with the figures' pages in their boxes."""
        layers: dict[Key, Layer] = {("", ".title"): self.title}
        for number, line in enumerate(self.lines[: max(len(self.lines) - hidden_lines, 0)]):
            layers["", f".line{number}"] = line
        frames = {}
        for side, (page, box) in enumerate(zip(figures, self.boxes, strict=False)):
            suffix = f"#{side + 1}" if side else ""
            for (plot, name), layer in page.layers.items():
                layers[plot + suffix, name] = layer.moved(box.left, box.top)
            for plot, frame in page.frames.items():
                frames[plot + suffix] = frame.moved(box.left, box.top)
        return Page(figures[0].figure if figures else NO_FIGURE, self.canvas, frames, layers)


def _fitted(
    lines: Sequence[TextLine], size: float, room: Box, canvas: Canvas, spacing: float, centred: bool
) -> tuple[Column, bool]:
    """Return the lines at the largest size that fits the room, and whether any size does."""
    for scale in _SHRINKING:
        column = set_column(
            lines,
            scale * size,
            (room.width, room.height),
            canvas.theme,
            spacing=spacing,
            centred=centred,
        )
        is_whole = len(column.lines) == len(lines) and not column.is_too_wide
        if is_whole and column.height <= room.height:
            return column, True
    inside = tuple(line for line in column.lines if line.bottom <= room.height)
    return Column(inside), False


def _title(text: SlideText, size: float, area: Box, canvas: Canvas) -> tuple[Layer, float, bool]:
    """Return the title at the top of the area, its height, and whether it is whole."""
    if not text.title_runs:
        return Layer([]), 0.0, True
    lines = [TextLine(text.title_runs, LineStyle.HEADING)]
    for rows in (1, 3):
        room = area._replace(bottom=area.top + 1.2 * rows * LINE_HEIGHT * size)
        column, fits = _fitted(lines, size, room, canvas, spacing=0, centred=False)
        if fits:
            break
    shapes = [shape for line in column.lines for shape in line.shapes]
    return Layer(shapes).moved(area.left, area.top), column.height, fits


def _picture(photograph: Photograph, cell: Box) -> Picture:
    """Return the photograph as large as fits in the middle of the cell."""
    rows, columns, _ = photograph.pixels.shape
    scale = max(min(cell.width / columns, cell.height / rows), 1e-3)
    x, y = cell.centre
    box = Box(0, 0, scale * columns, scale * rows)
    pixels = np.dstack([photograph.pixels, np.full((rows, columns), 255, np.uint8)])
    return Picture(pixels, box.moved(x - box.width / 2, y - box.height / 2))


def _pictures(photographs: Sequence[Photograph], area: Box, gap: float) -> list[Picture]:
    """Return the photographs in a row or in a column, whichever shows them larger."""
    count = len(photographs)
    width = (area.width + gap) / max(count, 1)
    height = (area.height + gap) / max(count, 1)
    across = area._replace(right=area.left + width - gap)
    down = area._replace(bottom=area.top + height - gap)
    row = [_picture(each, across.moved(at * width, 0)) for at, each in enumerate(photographs)]
    column = [_picture(each, down.moved(0, at * height)) for at, each in enumerate(photographs)]
    return max(row, column, key=lambda pictures: sum(each.box.width for each in pictures))


def _with_missing_pictures_named(text: SlideText) -> tuple[list[TextLine], list[str]]:
    lines = []
    warnings = []
    for line in text.lines:
        if line.style is LineStyle.PICTURE and text.picture(line.text) is None:
            warnings.append(
                f"The picture “{line.text[:60]}” is not in the lecture, and nothing is fetched. "
                "Add it with Insert Picture."
            )
            line = TextLine((TextRun(f"[picture: {line.text[:60]}]", Role.MUTED),))
        lines.append(line)
    return lines, warnings


def _body(
    text: SlideText, lines: list[TextLine], area: Box, canvas: Canvas, is_caption: bool
) -> tuple[list[Layer], float, bool]:
    """Return a layer for each line, the top of the room that they take, and whether they fit."""
    em = canvas.em
    sizes = _WITH_FIGURES if is_caption else _WORDS_ONLY
    written = [line for line in lines if line.style is not LineStyle.PICTURE]
    named = (text.picture(line.text) for line in lines if line.style is LineStyle.PICTURE)
    photographs = [each for each in named if each]
    room = area
    is_beside = bool(photographs) and (is_caption or len(written) > 2)
    if is_beside:
        share = _CAPTION_PICTURE_SHARE if is_caption else _PICTURE_SHARE
        room = area._replace(right=area.right - share * area.width - em)
    elif photographs:
        room = area._replace(bottom=area.centre[1])
    is_title_page = not is_caption and bool(written) and written[0].style is LineStyle.TITLE
    column, fits = _fitted(written, sizes.words * em, room, canvas, sizes.spacing, is_title_page)

    if not is_caption and not photographs and column.height < _SPARSE * area.height:
        roomier, is_whole = _fitted(
            written,
            _SPARSE_GROWTH * sizes.words * em,
            room,
            canvas,
            1.3 * sizes.spacing,
            is_title_page,
        )
        column = roomier if is_whole and fits else column

    top = area.top
    if is_caption:
        top = area.bottom - max(column.height, 0.6 * area.height if photographs else 0)
    elif is_beside or not photographs:  # a few lines look lost at the very top
        top += (0.45 if is_title_page else 0.3) * (area.height - column.height)
    if is_beside:
        gallery = Box(room.right + em, top if is_caption else area.top, area.right, area.bottom)
    else:
        gallery = area._replace(top=top + column.height + (em if written else 0))
    pictures = iter(_pictures(photographs, gallery, gap=0.6 * em))
    set_lines = iter(column.lines)
    layers = []
    for line in lines:
        shapes: list[Shape] = []
        if line.style is LineStyle.PICTURE:
            shapes = [next(pictures)]
        elif done := next(set_lines, None):
            shapes = [moved(shape, area.left, top) for shape in done.shapes]
        layers.append(Layer(shapes))
    return layers, top, fits


def _figure_places(count: int, area: Box, canvas: Canvas) -> list[tuple[Box, Canvas]]:
    """Return a box of whole pixels for each figure. Two side by side show their main plots."""
    places = []
    for side in range(count):
        left, right = (round(area.width * edge / count) for edge in (side, side + 1))
        box = Box(left, round(area.top), right, round(area.bottom))
        em = canvas.em * min(box.height / (_USUAL_FIGURE_SHARE * canvas.height), 1)
        if count > 1:
            em = min(0.88 * canvas.em, Canvas.lone_plot_em(box.width, box.height))
            canvas = replace(canvas, steady=True, main_plot_only=True)  # so that the two line up
        own = replace(canvas, width=box.width, height=box.height, em=em)
        places.append((box, own))
    return places


@lru_cache(maxsize=16)
def lay_out_slide(text: SlideText, figure_count: int, canvas: Canvas) -> SlideLayout:
    """Lay out all the lines, so that none moves when another is revealed."""
    em = canvas.em
    whole = Box(0, 0, canvas.width, canvas.height)
    if figure_count == 1 and not (text.title or text.words):
        return SlideLayout(canvas, Layer([]), (), (whole,), (canvas,), warnings=())
    sizes = _WITH_FIGURES if figure_count else _WORDS_ONLY
    area = whole.grown(-sizes.top * em)._replace(
        left=sizes.side * em, right=canvas.width - sizes.side * em
    )
    title, title_height, title_fits = _title(text, sizes.title * em, area, canvas)
    top = area.top + title_height + sizes.below_title * em if title_height else 0.0
    room = area._replace(top=max(top, area.top))
    if figure_count:
        room = area._replace(top=area.bottom - _CAPTION_SHARE * canvas.height)
    lines, warnings = _with_missing_pictures_named(text)
    layers, words_top, fits = _body(text, lines, room, canvas, is_caption=figure_count > 0)
    if not title_fits:
        warnings.append("The title is too long to show whole.")
    if not fits or len(text.words) > MOST_CHARACTERS:
        start = " ".join(text.words[:200].split())[:30]
        warnings.append(f"The words that begin “{start}” are too long to show whole.")
    on_show = [line for line, layer in zip(lines, layers, strict=True) if layer.shapes]
    warnings += formula_faults([TextLine(text.title_runs), *on_show])
    between = whole._replace(top=top)
    if figure_count and lines:  # a band sets the lecturer's words apart from the figure's own
        band = whole._replace(top=round(words_top - sizes.top * em))
        layers[0] = Layer([Fill((corners(band),), canvas.theme.chrome), *layers[0].shapes])
        between = between._replace(bottom=band.top)
    places = _figure_places(figure_count, between, canvas)
    return SlideLayout(
        canvas,
        title,
        tuple(layers),
        boxes=tuple(box for box, _ in places),
        canvases=tuple(own for _, own in places),
        warnings=tuple(warnings),
    )


def slide_em(width: float, height: float) -> float:
    """Return the text size of a slide in the hall: room for words, and plots still worth seeing."""
    return min(width / 52, height / 38)


def lay_out_notes(notes: str, room: Box, canvas: Canvas) -> tuple[Layer, float, bool]:
    """Return the speaker's notes at the top of the room, their height, and whether they fit."""
    lines, _ = _with_missing_pictures_named(SlideText(words=notes))
    column, fits = _fitted(lines, canvas.em, room, canvas, spacing=0.6, centred=False)
    shapes = [shape for line in column.lines for shape in line.shapes]
    is_whole = fits and len(notes) <= MOST_CHARACTERS
    return Layer(shapes).moved(room.left, room.top), column.height, is_whole
