"""Adding whole slides to a deck, and writing it."""

import gc
import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import qn
from pptx.parts.image import ImagePart
from pptx.util import Pt

from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.deck.blank import (
    BLANK,
    TITLE_ONLY,
    WITH_WORDS,
    check_slide_size,
    empty_deck,
    font_size,
    remove,
    rgb,
)
from hvgui.export.deck.editable import (
    PlacedLine,
    add_runs,
    fill_paragraph,
    list_starts,
    set_bullet,
)
from hvgui.export.deck.plain_text import describe_figures, note_lines, plain_line, storable
from hvgui.export.sheets import Sheet, slide_page
from hvgui.export.style import PageStyle
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Layer, Page
from hvgui.figure.shapes import Box, Fill, Words
from hvgui.figure.style.colour import Colour
from hvgui.figure.text.typeset import LINE_HEIGHT
from hvgui.figure.text.wrapping import reads_right_to_left
from hvgui.lecture import SlideState, SlideText
from hvgui.lecture.rendering import evaluate_scenes
from hvgui.lecture.words.layout import SlideLayout, lay_out_slide
from hvgui.lecture.words.markdown import LineStyle, TextLine
from hvgui.scene import Evaluation

# What PowerPoint allows.
_MOST_GAP_POINTS = 1584
_MOST_LEVEL = 8
_LONGEST_PROPERTY = 255

_SINGLE_SPACING = 1.2  # PowerPoint's height of a line, in ems


class _ScratchPicture(ImagePart):
    """A picture whose bytes stay on disk, except for the moment when they are saved."""

    def __init__(self, package: Any, path: Path) -> None:
        super().__init__(PackURI(f"/ppt/media/{path.name}"), CONTENT_TYPE.PNG, package, b"")
        self._path = path

    @property
    def blob(self) -> bytes:
        return self._path.read_bytes()

    @blob.setter
    def blob(self, content: bytes) -> None:
        self._path.write_bytes(content)


def _title_and_words(
    state: SlideState, layout: SlideLayout
) -> tuple[PlacedLine | None, list[PlacedLine]]:
    """Return the title and all the other lines. A title page's first line is its title."""
    lines = list(map(PlacedLine, state.text.lines, layout.lines))
    if state.text.title_runs:
        return PlacedLine(TextLine(state.text.title_runs, LineStyle.HEADING), layout.title), lines
    if state.scenes or state.hidden_lines >= len(lines):
        return None, lines
    first = lines[0].line
    # A picture may reach above the first line, and a list or a quotation has shapes of its own.
    has_pictures = any(each.line.style is LineStyle.PICTURE for each in lines)
    stands_alone = not (has_pictures or first.depth or first.is_quoted)
    if first.style is LineStyle.TITLE and stands_alone and lines[0].words:
        return lines[0], lines[1:]
    return None, lines


class _DeckBuilder:
    """A deck that grows a slide at a time, with its pictures in a scratch folder."""

    def __init__(self, style: PageStyle, scratch: Path) -> None:
        self.deck = empty_deck(style)
        self._style = style
        self._scratch = scratch
        self._canvas: Canvas = style.canvas(style.pixels_per_point)
        self._pictures: dict[bytes, _ScratchPicture] = {}

    def add_slide(
        self, state: SlideState, evaluations: Sequence[Evaluation], notes: str
    ) -> list[str]:
        """Add a slide, and return a sentence for whatever it cannot show whole."""
        page, warnings = slide_page(state, evaluations, self._style, self._canvas)
        layout = lay_out_slide(state.text, len(evaluations), self._canvas)
        title, lines = _title_and_words(state, layout)
        shown = lines[: max(len(lines) - state.hidden_lines, 0)]
        # Lines that are still to come count too, so that all the steps of a slide look alike.
        is_editable = all(line.is_whole_text for line in lines)
        written = shown if is_editable else []
        painted = [] if is_editable else shown

        name = WITH_WORDS if written else TITLE_ONLY if title else BLANK
        slide = self.deck.slides.add_slide(self.deck.slide_layouts.get_by_name(name))
        area = self._text_area(len(evaluations))
        first = next(iter(state.text.lines), TextLine())
        is_centred = not evaluations and first.style is LineStyle.TITLE
        if title:
            is_first_line = not state.text.title_runs
            self._write_title(slide.shapes.title, title, area, centred=is_first_line)
        elif written:
            remove(slide.shapes.title.element)
        if written:
            self._add_backings(slide, written)
            self._write(slide.placeholders[1], written, area, centred=is_centred)

        if evaluations or any(line.layer.shapes for line in painted):
            top = title.words[0].box.bottom if title and title.words else 0.0
            bottom = layout.boxes[0].bottom if is_editable else self._canvas.height
            sentences = [*describe_figures(evaluations, page)]
            sentences += [plain_line(each.line) for each in painted]
            as_text = [each.layer for each in (title, *written) if each]
            self._add_picture(slide, page, (top, bottom), as_text, "\n".join(sentences))
        if notes.strip():
            _add_notes(slide, notes)
        return warnings

    def _text_area(self, figure_count: int) -> Box:
        """Return the room between the margins, which we read off a title of one letter."""
        canvas = self._canvas
        sample = PlacedLine(TextLine(), lay_out_slide(SlideText("I"), figure_count, canvas).title)
        box = sample.words[0].box if sample.words else Box(0, 0, 0, canvas.em)
        return box._replace(right=canvas.width - box.left)

    def _points(self, pixels: float) -> float:
        return pixels / self._style.pixels_per_point

    def _emus(self, pixels: float) -> int:
        return round(Pt(1) * self._points(pixels))

    def _place_of(self, box: Box) -> tuple[int, ...]:
        return tuple(map(self._emus, (box.left, box.top, max(box.width, 1), max(box.height, 1))))

    def _write_title(self, shape: Any, title: PlacedLine, area: Box, centred: bool) -> None:
        if not title.words:  # it had no room, but the outline still needs it
            title = replace(title, layer=Layer([Words((), area)]))
        self._write(shape, [title], area, centred)
        if not title.is_whole_text:  # its width is not the one that we measured
            shape.text_frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE

    def _write(self, shape: Any, lines: Sequence[PlacedLine], area: Box, centred: bool) -> None:
        """Fill a placeholder with a paragraph for each line, each where our layout has it."""
        bottom = lines[0].words[0].box.top
        box = area._replace(top=bottom, bottom=lines[-1].words[0].box.bottom)
        shape.left, shape.top, shape.width, shape.height = self._place_of(box)
        frame = shape.text_frame
        frame.margin_left = frame.margin_top = frame.margin_right = frame.margin_bottom = 0
        frame.vertical_anchor = MSO_ANCHOR.TOP
        frame.auto_size = MSO_AUTO_SIZE.NONE
        frame.word_wrap = True
        starts = list_starts([each.line for each in lines])
        for index, (placed, start) in enumerate(zip(lines, starts, strict=True)):
            paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
            own = placed.words[0].box
            paragraph.line_spacing = round(LINE_HEIGHT / _SINGLE_SPACING, 2)
            gap = self._points(own.top - bottom)
            paragraph.space_before = Pt(min(max(gap, 0), _MOST_GAP_POINTS))
            bottom = own.bottom
            self._indent(paragraph, placed, area, centred and not placed.line.depth)
            set_bullet(paragraph._pPr, placed.line.marker, start)
            fill_paragraph(paragraph, placed.line, font_size(self._points(placed.size)))

    def _indent(self, paragraph: Any, placed: PlacedLine, area: Box, centred: bool) -> None:
        right_to_left = reads_right_to_left(placed.line.runs)
        # These are measured from where reading starts: first the text, and last any bullet.
        starts = [
            max(area.right - each.box.right if right_to_left else each.box.left - area.left, 0)
            for each in placed.words
        ]
        paragraph.level = min(max(placed.line.depth - 1, 0), _MOST_LEVEL)
        paragraph.alignment = PP_ALIGN.RIGHT if right_to_left else PP_ALIGN.LEFT
        if centred:
            paragraph.alignment = PP_ALIGN.CENTER
            starts = [0.0]
        paragraph._pPr.set("marL", str(self._emus(starts[0])))
        paragraph._pPr.set("indent", str(self._emus(starts[-1] - starts[0])))
        paragraph._pPr.set("rtl", str(int(right_to_left)))

    def _add_backings(self, slide: Any, lines: Sequence[PlacedLine]) -> None:
        """Add the band under a figure and the tint of a quotation, as rectangles at the back."""
        fills = [shape for line in lines for shape in line.layer.shapes if isinstance(shape, Fill)]
        for fill in reversed(fills):
            (polygon,) = fill.polygons
            box = Box(*polygon.min(axis=0), *polygon.max(axis=0))
            self._add_rectangle(slide, box, fill.colour)

    def _add_rectangle(self, slide: Any, box: Box, colour: Colour) -> None:
        shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *self._place_of(box))
        shape.name = "Backing"
        shape.fill.solid()
        shape.fill.fore_color.rgb = rgb(colour)
        remove(shape.element.find(qn("p:style")))  # the template's outline and shadow
        slide.shapes.element.grpSpPr.addnext(shape.element)

    def _add_picture(
        self,
        slide: Any,
        page: Page,
        span: tuple[float, float],
        leave_out: Sequence[Layer],
        description: str,
    ) -> None:
        """Add the strip of the page between two heights, without the layers that are text."""
        from hvgui.export.picture import to_bytes

        top = math.floor(span[0])
        height = max(round(span[1]) - top, 1)
        layers = {
            key: layer.moved(0, -top)
            for key, layer in page.layers.items()
            if not any(layer is other for other in leave_out)
        }
        strip = replace(page, canvas=replace(page.canvas, height=height), layers=layers)
        part = self._picture_part(to_bytes(strip, "png", self._style.page_size.dpi))
        gc.collect()  # a matplotlib figure is all cycles, and holds its pixels
        key = slide.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        number = 1 + max((shape.shape_id for shape in slide.shapes), default=1)
        bottom = min(top + height, page.canvas.height)
        place = self._place_of(Box(0, top, page.canvas.width, bottom))
        picture = slide.shapes.element.add_pic(number, "Picture", "", key, *place)
        picture.nvPicPr.cNvPr.set("descr", storable(description))

    def _picture_part(self, content: bytes) -> _ScratchPicture:
        """Return the part that holds a picture. Steps that only reveal words share one."""
        digest = hashlib.sha256(content).digest()
        if digest not in self._pictures:
            path = self._scratch / f"image{len(self._pictures) + 1}.png"
            self._pictures[digest] = _ScratchPicture(self.deck.part.package, path)
            self._pictures[digest].blob = content
        return self._pictures[digest]


def _add_notes(slide: Any, notes: str) -> None:
    frame = slide.notes_slide.notes_text_frame
    for index, line in enumerate(note_lines(notes)):
        add_runs(frame.add_paragraph() if index else frame.paragraphs[0], plain_line(line))


def write_deck(
    sheets: Sequence[Sheet], style: PageStyle, path: Path, *, words: bool = True
) -> Work[list[str]]:
    """Write a deck with a slide for each sheet, and return any warnings."""
    check_slide_size(style)
    is_lecture = len({sheet.number for sheet in sheets}) > 1
    warnings = []
    with TemporaryDirectory(dir=path.parent) as scratch:
        builder = _DeckBuilder(style, Path(scratch))
        for index, sheet in enumerate(sheets):
            yield Progress("Drawing slides", index / len(sheets))
            state = sheet.state
            if not words or (style.bare and state.scenes):
                state = replace(state, text=SlideText())
            work = part_of(evaluate_scenes(state), "Drawing slides", index, count=len(sheets))
            found = builder.add_slide(state, (yield from work), sheet.slide.notes)
            place = f"Slide {sheet.number}: " if is_lecture else ""
            warnings += [place + warning for warning in found]
        yield Progress("Saving the deck", 1.0)
        title = sheets[0].slide.title if sheets else ""
        builder.deck.core_properties.title = storable(title)[:_LONGEST_PROPERTY]
        builder.deck.save(str(path))
    return warnings
