"""Text that can be edited in a deck, placed as on our own slides."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt

from hvgui.base.errors import InputError
from hvgui.export.deck.blank import add_child
from hvgui.export.deck.plain_text import plain_run, storable
from hvgui.figure.page import Layer
from hvgui.figure.shapes import Words
from hvgui.figure.text import mathml
from hvgui.figure.text.markup import TextRun
from hvgui.figure.text.typeset import LINE_HEIGHT
from hvgui.lecture.words.markdown import LineStyle, TextLine

# What PowerPoint allows.
_LIST_NUMBERS = range(1, 32_768)

_SCRIPT_HEIGHTS = {"sub": "-25000", "sup": "30000"}
_MATHS_TAG = re.compile(r"(</?(?:i|sub|sup)>)")
_WITHIN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True)
class PlacedLine:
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


def add_runs(paragraph: Any, text: str) -> list[Any]:
    """Add text to a paragraph. PowerPoint reads "_x0041_" as "A", unless it is in two runs."""
    runs = []
    for piece in filter(None, _WITHIN_ESCAPE.split(storable(text))):
        runs.append(paragraph.add_run())
        runs[-1].text = piece
    return runs


def _pieces(run: TextRun) -> Iterator[tuple[str, list[str]]]:
    """Yield a run's text, with the HTML tags in force. A formula has italics and scripts."""
    marked = ""
    with suppress(InputError):
        marked = mathml.to_html(run.text) if run.is_maths else ""
    if not marked:
        yield plain_run(run), ["i"] if run.italic else []
    tags: list[str] = []
    for token in _MATHS_TAG.split(marked):
        if token.startswith("</"):
            tags = tags[:-1]
        elif token.startswith("<"):
            tags = [*tags, token[1:-1]]
        else:
            yield html.unescape(token.replace("&nbsp;", " ")), tags


def fill_paragraph(paragraph: Any, line: TextLine, size: Pt) -> None:
    is_heading = line.style in (LineStyle.TITLE, LineStyle.HEADING)
    for run in line.runs:
        for text, tags in _pieces(run):
            for added in add_runs(paragraph, text):
                font = added.font
                font.size = size
                font.bold = (run.bold or is_heading) and not run.is_maths
                font.italic = "i" in tags
                if is_heading:
                    font.color.theme_color = MSO_THEME_COLOR.TEXT_2
                if script := next((tag for tag in tags if tag in _SCRIPT_HEIGHTS), None):
                    font._element.set("baseline", _SCRIPT_HEIGHTS[script])


def list_starts(lines: Sequence[TextLine]) -> Iterator[int | None]:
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


def set_bullet(properties: Any, marker: str, start: int | None) -> None:
    if not marker:
        add_child(properties, "a:buNone")
        return
    add_child(add_child(properties, "a:buClr"), "a:schemeClr", val="tx2")
    add_child(properties, "a:buFontTx")
    if start is None:
        add_child(properties, "a:buChar", char=marker)
    else:
        add_child(properties, "a:buAutoNum", type="arabicPeriod", startAt=str(start))
