"""All that the audience reads on a slide, apart from its figures."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from urllib.parse import quote

from hvgui.base.errors import InputError
from hvgui.data import Photograph
from hvgui.figure.text import mathml
from hvgui.figure.text.markup import TextRun
from hvgui.lecture.words.markdown import (
    LineStyle,
    TextLine,
    markdown_lines,
    plain_lines,
    title_runs,
)


def _plain(run: TextRun) -> str:
    if run.is_maths:
        with suppress(InputError):
            return mathml.to_plain(run.text)
    return run.text


@dataclass(frozen=True)
class SlideText:
    """A title and words, in Markdown, with the pictures that the words name.

    Text that was written before slides knew Markdown `is_plain`, and is shown just as it is.
    """

    title: str = ""
    words: str = ""
    pictures: tuple[Photograph, ...] = ()
    is_plain: bool = False

    @property
    def title_runs(self) -> tuple[TextRun, ...]:
        title = " ".join(self.title.split())
        if self.is_plain or not title:
            return tuple(run for line in plain_lines(title) for run in line.runs)
        return title_runs(title)

    @property
    def lines(self) -> tuple[TextLine, ...]:
        if self.is_plain or not self.words:
            return plain_lines(self.words)
        return markdown_lines(self.words)

    @property
    def label(self) -> str:
        """The title or else the first line, as plain text, for lists and the names of files."""
        runs = self.title_runs or next((line.runs for line in self.lines), ())
        return "".join(map(_plain, runs))

    def picture(self, name: str) -> Photograph | None:
        return next((picture for picture in self.pictures if picture.name == name), None)

    def with_picture(self, picture: Photograph) -> tuple["SlideText", str]:
        """Return the text holding one more picture, and the Markdown that shows that picture."""
        stem = re.sub(r"[\s()<>\\%&]+", "-", picture.name)
        names = (stem if number == 1 else f"{number}-{stem}" for number in count(1))
        name = next(name for name in names if self.picture(name) is None)
        pictures = (*self.pictures, replace(picture, name=name))
        link = name if name.isprintable() and ":" not in name else quote(name)
        return replace(self, pictures=pictures), f"![]({link})"

    def without_unused_pictures(self) -> "SlideText":
        if not self.pictures:
            return self
        named = {line.text for line in self.lines if line.style is LineStyle.PICTURE}
        return replace(self, pictures=tuple(each for each in self.pictures if each.name in named))
