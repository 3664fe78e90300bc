"""Plain text for a deck: its notes, and what screen readers say of its pictures."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from hvgui.base.errors import InputError
from hvgui.figure.page import Page
from hvgui.figure.text import markup, mathml
from hvgui.figure.text.markup import TextRun
from hvgui.lecture.words.markdown import MOST_CHARACTERS, LineStyle, TextLine, markdown_lines
from hvgui.scene import Evaluation

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def storable(text: str) -> str:
    """Return the text with a space for each character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def plain_run(run: TextRun) -> str:
    if not run.is_maths:
        return run.text
    with suppress(InputError):
        return mathml.to_plain(run.text)
    return f"${run.text}$"


def plain_line(line: TextLine) -> str:
    text = "".join(map(plain_run, line.runs))
    if line.style is LineStyle.PICTURE:
        text = f"[picture: {text}]"
    marker = f"{line.marker} " if line.marker else ""
    return storable("    " * max(line.depth - 1, 0) + marker + text)


def note_lines(notes: str) -> Iterator[TextLine]:
    """Yield all the lines of the notes, which may be longer than Markdown reads at once."""
    while len(notes) > MOST_CHARACTERS:
        breaks = (notes.rfind(gap, 1, MOST_CHARACTERS) for gap in ("\n\n", "\n", " "))
        end = next((place for place in breaks if place > 0), MOST_CHARACTERS)
        yield from markdown_lines(notes[:end])
        notes = notes[end:]
    yield from markdown_lines(notes)


def describe_figures(evaluations: Sequence[Evaluation], page: Page) -> Iterator[str]:
    """Yield each figure's headline, and the titles of those of its plots that are on the page."""
    for evaluation, suffix in zip(evaluations, ("", "#2"), strict=False):
        figure = evaluation.figure
        titles = [plot.title for plot in figure.plots if plot.key + suffix in page.frames]
        yield f"Figure: {evaluation.scene.panel.title}"
        for text in filter(None, (figure.headline, *titles)):
            yield plain_line(TextLine(markup.parse(text)))
