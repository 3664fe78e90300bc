"""Slides as a PowerPoint deck, laid out as our own are.

Titles, notes and words without mathematics are text that can be edited. The rest of a slide is one
picture. Pages are measured in pixels, and a deck in EMUs, of which a point has 12,700.
"""

import gc
import hashlib
import html
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.oxml import serialize_part_xml
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.parts.image import ImagePart
from pptx.util import Pt

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.sheets import Sheet, slide_page
from hvgui.export.style import POINTS_PER_INCH, PageStyle
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Layer, Page
from hvgui.figure.shapes import Box, Fill, Words
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.theme import Role, Theme, series
from hvgui.figure.text import markup, mathml
from hvgui.figure.text.fonts import FAMILY
from hvgui.figure.text.markup import TextRun
from hvgui.figure.text.typeset import LINE_HEIGHT
from hvgui.figure.text.wrapping import reads_right_to_left
from hvgui.lecture import SlideState, SlideText
from hvgui.lecture.rendering import evaluate_scenes
from hvgui.lecture.words.layout import SlideLayout, lay_out_slide
from hvgui.lecture.words.markdown import MOST_CHARACTERS, LineStyle, TextLine, markdown_lines
from hvgui.scene import Evaluation

# What PowerPoint allows.
_SIDE_INCHES = 1, 56
_FONT_POINTS = 1, 4000
_MOST_GAP_POINTS = 1584
_MOST_LEVEL = 8
_LIST_NUMBERS = range(1, 32_768)
_LONGEST_PROPERTY = 255

_SERIF_FAMILY = "Times New Roman"  # few machines have STIX, which is a Times too
_SINGLE_SPACING = 1.2  # PowerPoint's height of a line, in ems
_WITH_WORDS, _TITLE_ONLY, _BLANK = "Title and Content", "Title Only", "Blank"
_SCRIPT_HEIGHTS = {"sub": "-25000", "sup": "30000"}
_MATHS_TAG = re.compile(r"(</?(?:i|sub|sup)>)")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WITHIN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")


def check_slide_size(style: PageStyle) -> None:
    """Refuse a size that PowerPoint would not open."""
    size = style.page_size
    width = size.width / POINTS_PER_INCH
    height = size.height / POINTS_PER_INCH
    least, most = _SIDE_INCHES
    if not all(least <= round(side, 6) <= most for side in (width, height)):
        raise InputError(
            f"Each side of a PowerPoint slide must be from {least} to {most} inches "
            f"({2.54 * least:g} to {2.54 * most:g} cm), and this is {width:.4g} × {height:.4g}."
        )


# Plain text, for notes and for screen readers.


def _storable(text: str) -> str:
    """Return the text with a space for each character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def _plain_run(run: TextRun) -> str:
    if not run.is_maths:
        return run.text
    with suppress(InputError):
        return mathml.to_plain(run.text)
    return f"${run.text}$"


def _plain_line(line: TextLine) -> str:
    text = "".join(map(_plain_run, line.runs))
    if line.style is LineStyle.PICTURE:
        text = f"[picture: {text}]"
    marker = f"{line.marker} " if line.marker else ""
    return _storable("    " * max(line.depth - 1, 0) + marker + text)


def _note_lines(notes: str) -> Iterator[TextLine]:
    """Yield all the lines of the notes, which may be longer than Markdown reads at once."""
    while len(notes) > MOST_CHARACTERS:
        breaks = (notes.rfind(gap, 1, MOST_CHARACTERS) for gap in ("\n\n", "\n", " "))
        end = next((place for place in breaks if place > 0), MOST_CHARACTERS)
        yield from markdown_lines(notes[:end])
        notes = notes[end:]
    yield from markdown_lines(notes)


def _describe_figures(evaluations: Sequence[Evaluation], page: Page) -> Iterator[str]:
    """Yield each figure's headline, and the titles of those of its plots that are on the page."""
    for evaluation, suffix in zip(evaluations, ("", "#2"), strict=False):
        figure = evaluation.figure
        titles = [plot.title for plot in figure.plots if plot.key + suffix in page.frames]
        yield f"Figure: {evaluation.scene.panel.title}"
        for text in filter(None, (figure.headline, *titles)):
            yield _plain_line(TextLine(markup.parse(text)))


# The empty deck.


def _add_child(parent: Any, tag: str, **attributes: str) -> Any:
    child = parent.makeelement(qn(tag), attributes)
    parent.append(child)
    return child


def _remove(element: Any) -> None:
    element.getparent().remove(element)


def _rgb(colour: Colour) -> RGBColor:
    return RGBColor(*colour)  # type: ignore[no-untyped-call]


def _drop_leftovers(deck: Any) -> None:
    """Take out what python-pptx's template says of its maker, and the layouts that we never use."""
    unwanted = (
        RELATIONSHIP_TYPE.THUMBNAIL,
        RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
        RELATIONSHIP_TYPE.PRINTER_SETTINGS,
    )
    for relationships in (deck.part.package._rels, deck.part.rels):
        for key, relationship in list(relationships.items()):
            if relationship.reltype in unwanted:
                relationships.pop(key)
    properties = deck.core_properties
    properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for layout in list(deck.slide_layouts):
        if layout.name not in (_WITH_WORDS, _TITLE_ONLY, _BLANK):
            deck.slide_layouts.remove(layout)
    for master in (deck.slide_master, deck.notes_master, *deck.slide_layouts):
        for shape in list(master.placeholders):
            if shape.placeholder_format.type == PP_PLACEHOLDER.DATE:
                _remove(shape.element)


def _set_theme(master: Any, theme: Theme) -> None:
    """Give the deck our colours and typeface, so that slides added to it later match."""
    dark, light = (theme.paper, theme.ink) if theme.dark else (theme.ink, theme.paper)
    colours = {"dk1": dark, "lt1": light}
    colours["lt2" if theme.dark else "dk2"] = theme.text(Role.EXACT)
    colours["dk2" if theme.dark else "lt2"] = theme.chrome
    colours |= {f"accent{index + 1}": theme.stroke(series(index)) for index in range(6)}
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    root: Any = parse_xml(part.blob)
    for named in (root, *root.iter(*map(qn, ("a:clrScheme", "a:fontScheme", "a:fmtScheme")))):
        named.set("name", "hvgui")
    for name, colour in colours.items():
        slot = next(root.iter(qn(f"a:{name}")))
        slot.clear()
        _add_child(slot, "a:srgbClr", val=str(_rgb(colour)))
    for font in root.iter(qn("a:latin")):
        font.set("typeface", _SERIF_FAMILY if theme.serif else FAMILY)
    part.blob = serialize_part_xml(root)
    if theme.dark:
        swapped = {"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"}
        master.element.find(qn("p:clrMap")).attrib.update(swapped)


def _empty_deck(style: PageStyle) -> Any:
    deck: Any = Presentation()
    _drop_leftovers(deck)
    master = deck.slide_master
    _set_theme(master, style.colours)
    size = style.page_size
    across = Pt(size.width) / deck.slide_width
    down = Pt(size.height) / deck.slide_height
    for shape in master.placeholders:
        shape.left, shape.width = round(across * shape.left), round(across * shape.width)
        shape.top, shape.height = round(down * shape.top), round(down * shape.height)
    deck.slide_width = round(Pt(1) * size.width)
    deck.slide_height = round(Pt(1) * size.height)
    del deck.element.sldSz.attrib["type"]  # it says 4:3

    # The template's type is far larger than ours.
    shrinking = style.canvas().em / 24
    for font in master.element.xpath("p:txStyles//a:defRPr[@sz]"):
        font.set("sz", str(_font_size(shrinking * int(font.get("sz")) / 100).centipoints))
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title.find(qn("a:defRPr")).set("b", "1")
    next(title.iter(qn("a:schemeClr"))).set("val", "tx2")

    # python-pptx does not list the master of the notes, and some readers need it listed.
    listing = _add_child(deck.element, "p:notesMasterIdLst")
    key = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    _add_child(listing, "p:notesMasterId").set(qn("r:id"), key)
    deck.element.sldMasterIdLst.addnext(listing)
    return deck


# Text that can be edited.


@dataclass(frozen=True)
class _PlacedLine:
    """A line of a slide, with the shapes that our own layout gave it."""

    line: TextLine
    layer: Layer

    @property
    def words(self) -> list[Words]:
        """Its text, and then its bullet if it has one. There is none if it had no room."""
        return [shape for shape in self.layer.shapes if isinstance(shape, Words)]

    @property
    def is_whole_text(self) -> bool:
        """Whether it has no mathematics or picture, and none of it was cut off."""
        if not self.words or any(run.is_maths for run in self.line.runs):
            return False
        number = self.line.marker.removesuffix(".")
        if number.isdigit() and int(number) not in _LIST_NUMBERS:
            return False
        shown = "".join(span.text for span in self.words[0].spans)
        return "".join(shown.split()) == "".join(self.line.text.split())

    @property
    def size(self) -> float:
        """The size of its type."""
        spans = (span for words in self.words for span in words.spans)
        return max((span.size for span in spans), default=self.words[0].box.height / LINE_HEIGHT)


def _font_size(points: float) -> Pt:
    least, most = _FONT_POINTS
    return Pt(min(max(round(points, 1), least), most))


def _add_runs(paragraph: Any, text: str) -> list[Any]:
    """Add text to a paragraph. PowerPoint reads "_x0041_" as "A", unless it is in two runs."""
    runs = []
    for piece in filter(None, _WITHIN_ESCAPE.split(_storable(text))):
        runs.append(paragraph.add_run())
        runs[-1].text = piece
    return runs


def _pieces(run: TextRun) -> Iterator[tuple[str, list[str]]]:
    """Yield a run's text, with the HTML tags in force. A formula has italics and scripts."""
    marked = ""
    with suppress(InputError):
        marked = mathml.to_html(run.text) if run.is_maths else ""
    if not marked:
        yield _plain_run(run), ["i"] if run.italic else []
    tags: list[str] = []
    for token in _MATHS_TAG.split(marked):
        if token.startswith("</"):
            tags = tags[:-1]
        elif token.startswith("<"):
            tags = [*tags, token[1:-1]]
        else:
            yield html.unescape(token.replace("&nbsp;", " ")), tags


def _fill_paragraph(paragraph: Any, line: TextLine, size: Pt) -> None:
    is_heading = line.style in (LineStyle.TITLE, LineStyle.HEADING)
    for run in line.runs:
        for text, tags in _pieces(run):
            for added in _add_runs(paragraph, text):
                font = added.font
                font.size = size
                font.bold = (run.bold or is_heading) and not run.is_maths
                font.italic = "i" in tags
                if is_heading:
                    font.color.theme_color = MSO_THEME_COLOR.TEXT_2
                if script := next((tag for tag in tags if tag in _SCRIPT_HEIGHTS), None):
                    font._element.set("baseline", _SCRIPT_HEIGHTS[script])


def _list_starts(lines: Sequence[TextLine]) -> Iterator[int | None]:
    """Yield where each numbered line's count starts. PowerPoint counts on only while unbroken."""
    counts: dict[int, tuple[int, int]] = {}  # by depth: the first number, and the latest
    for line in lines:
        before = counts.get(line.depth)
        counts = {depth: count for depth, count in counts.items() if depth < line.depth}
        if not line.marker.endswith("."):
            yield None
            continue
        number = int(line.marker[:-1])
        start = before[0] if before and before[1] == number - 1 else number
        counts[line.depth] = start, number
        yield start


def _set_bullet(properties: Any, marker: str, start: int | None) -> None:
    if not marker:
        _add_child(properties, "a:buNone")
        return
    _add_child(_add_child(properties, "a:buClr"), "a:schemeClr", val="tx2")
    _add_child(properties, "a:buFontTx")
    if start is None:
        _add_child(properties, "a:buChar", char=marker)
    else:
        _add_child(properties, "a:buAutoNum", type="arabicPeriod", startAt=str(start))


# Whole slides.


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
) -> tuple[_PlacedLine | None, list[_PlacedLine]]:
    """Return the title and all the other lines. A title page's first line is its title."""
    lines = list(map(_PlacedLine, state.text.lines, layout.lines))
    if state.text.title_runs:
        return _PlacedLine(TextLine(state.text.title_runs, LineStyle.HEADING), layout.title), lines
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
        self.deck = _empty_deck(style)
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

        name = _WITH_WORDS if written else _TITLE_ONLY if title else _BLANK
        slide = self.deck.slides.add_slide(self.deck.slide_layouts.get_by_name(name))
        area = self._text_area(len(evaluations))
        first = next(iter(state.text.lines), TextLine())
        is_centred = not evaluations and first.style is LineStyle.TITLE
        if title:
            is_first_line = not state.text.title_runs
            self._write_title(slide.shapes.title, title, area, centred=is_first_line)
        elif written:
            _remove(slide.shapes.title.element)
        if written:
            self._add_backings(slide, written)
            self._write(slide.placeholders[1], written, area, centred=is_centred)

        if evaluations or any(line.layer.shapes for line in painted):
            top = title.words[0].box.bottom if title and title.words else 0.0
            bottom = layout.boxes[0].bottom if is_editable else self._canvas.height
            sentences = [*_describe_figures(evaluations, page)]
            sentences += [_plain_line(each.line) for each in painted]
            as_text = [each.layer for each in (title, *written) if each]
            self._add_picture(slide, page, (top, bottom), as_text, "\n".join(sentences))
        if notes.strip():
            _add_notes(slide, notes)
        return warnings

    def _text_area(self, figure_count: int) -> Box:
        """Return the room between the margins, which we read off a title of one letter."""
        canvas = self._canvas
        sample = _PlacedLine(TextLine(), lay_out_slide(SlideText("I"), figure_count, canvas).title)
        box = sample.words[0].box if sample.words else Box(0, 0, 0, canvas.em)
        return box._replace(right=canvas.width - box.left)

    def _points(self, pixels: float) -> float:
        return pixels / self._style.pixels_per_point

    def _emus(self, pixels: float) -> int:
        return round(Pt(1) * self._points(pixels))

    def _place_of(self, box: Box) -> tuple[int, ...]:
        return tuple(map(self._emus, (box.left, box.top, max(box.width, 1), max(box.height, 1))))

    def _write_title(self, shape: Any, title: _PlacedLine, area: Box, centred: bool) -> None:
        if not title.words:  # it had no room, but the outline still needs it
            title = replace(title, layer=Layer([Words((), area)]))
        self._write(shape, [title], area, centred)
        if not title.is_whole_text:  # its width is not the one that we measured
            shape.text_frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE

    def _write(self, shape: Any, lines: Sequence[_PlacedLine], area: Box, centred: bool) -> None:
        """Fill a placeholder with a paragraph for each line, each where our layout has it."""
        bottom = lines[0].words[0].box.top
        box = area._replace(top=bottom, bottom=lines[-1].words[0].box.bottom)
        shape.left, shape.top, shape.width, shape.height = self._place_of(box)
        frame = shape.text_frame
        frame.margin_left = frame.margin_top = frame.margin_right = frame.margin_bottom = 0
        frame.vertical_anchor = MSO_ANCHOR.TOP
        frame.auto_size = MSO_AUTO_SIZE.NONE
        frame.word_wrap = True
        starts = _list_starts([each.line for each in lines])
        for index, (placed, start) in enumerate(zip(lines, starts, strict=True)):
            paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
            own = placed.words[0].box
            paragraph.line_spacing = round(LINE_HEIGHT / _SINGLE_SPACING, 2)
            gap = self._points(own.top - bottom)
            paragraph.space_before = Pt(min(max(gap, 0), _MOST_GAP_POINTS))
            bottom = own.bottom
            self._indent(paragraph, placed, area, centred and not placed.line.depth)
            _set_bullet(paragraph._pPr, placed.line.marker, start)
            _fill_paragraph(paragraph, placed.line, _font_size(self._points(placed.size)))

    def _indent(self, paragraph: Any, placed: _PlacedLine, area: Box, centred: bool) -> None:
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

    def _add_backings(self, slide: Any, lines: Sequence[_PlacedLine]) -> None:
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
        shape.fill.fore_color.rgb = _rgb(colour)
        _remove(shape.element.find(qn("p:style")))  # the template's outline and shadow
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
        picture.nvPicPr.cNvPr.set("descr", _storable(description))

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
    for index, line in enumerate(_note_lines(notes)):
        _add_runs(frame.add_paragraph() if index else frame.paragraphs[0], _plain_line(line))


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
        builder.deck.core_properties.title = _storable(title)[:_LONGEST_PROPERTY]
        builder.deck.save(str(path))
    return warnings
