"""The letters that a page uses: the signs of its formulas, and subsets of our typefaces."""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from hvgui.figure.shapes import Outline
from hvgui.figure.text.fonts import font_file

SIGN_UNITS = 1000  # of an outline's path, to its size


@lru_cache(maxsize=2048)
def _path(outline: Outline) -> str:
    return "".join(
        letter + " ".join(str(round(SIGN_UNITS * number)) for number in numbers)
        for letter, numbers in outline.steps
    )


@lru_cache(maxsize=8)
def _subset(file: Path, characters: frozenset[str]) -> str:
    """Return a WOFF file of just these characters, in base 64."""
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    options = subset.Options(hinting=False, name_IDs=["*"])  # the names hold the licence
    options.drop_tables += ["FFTM", "MATH", "kern"]
    # Text was measured without these.
    options.layout_features = sorted(set(options.layout_features) - {"kern", "liga"})
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=sorted(map(ord, characters)))
    out = io.BytesIO()
    with ttLib.TTFont(file, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(out)
    return base64.b64encode(out.getvalue()).decode()


class Lettering:
    """Notes each sign and character as it is used, so that the page can hold it once."""

    def __init__(self, serif: bool) -> None:
        self.serif = serif
        self._signs: dict[str, int] = {}
        self._characters: defaultdict[tuple[bool, bool], set[str]] = defaultdict(set)

    def sign(self, outline: Outline) -> int:
        """Return the number by which the page knows an outline."""
        return self._signs.setdefault(_path(outline), len(self._signs))

    def note(self, text: str, bold: bool = False, italic: bool = False) -> None:
        self._characters[bold, italic].update(text)

    def html(self) -> Iterator[str]:
        yield '<svg id="signs" aria-hidden="true"><defs>'
        yield from (f'<path id="s{number}" d="{path}"/>' for path, number in self._signs.items())
        yield "</defs></svg>\n"
        for (bold, italic), characters in sorted(self._characters.items()):
            weight = "bold" if bold else "normal"
            slant = "italic" if italic else "normal"
            content = _subset(font_file(bold, italic, self.serif), frozenset(characters))
            yield (
                f'<script type="text/plain" class="typeface" data-weight="{weight}" '
                f'data-style="{slant}">{content}</script>\n'
            )
