"""Our own typefaces, so that a line breaks in the same place on screen and in a file.

They come with matplotlib, and have the Greek and mathematical signs. STIX is a Times, and matches
the mathematics.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

FAMILY = "DejaVu Sans"
SERIF_FAMILY = "STIXGeneral"
_MEASURING_SIZE = 1024  # large, so that hinting does not matter
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufeff]")
_ARABIC = re.compile("[\u0620-\u06ff]")


@cache
def font_file(bold: bool, italic: bool, serif: bool = False) -> Path:
    """Return the path of the typeface's file for a style."""
    package = find_spec("matplotlib")  # found without the cost of importing it
    assert package is not None
    assert package.origin is not None
    style = ("Bold" if bold else "") + ("Oblique" if italic else "")
    name = f"DejaVuSans-{style}.ttf" if style else "DejaVuSans.ttf"
    if serif:
        style = ("Bol" if bold else "") + ("Ita" if italic else "")
        name = "STIXGeneralItalic.ttf" if style == "Ita" else f"STIXGeneral{style}.ttf"
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name


@cache
def _font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, _MEASURING_SIZE, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _advance(character: str, bold: bool, italic: bool, serif: bool) -> float:
    """Return the width of one character, in ems."""
    if unicodedata.category(character) in ("Mn", "Cf"):  # it lies over a letter, or is unseen
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":  # drawn from a fallback font
        return 1.0
    is_in_stix = not _RIGHT_TO_LEFT.match(character)
    file = font_file(bold, italic, serif and is_in_stix)
    return _font(file).getlength(character) / _MEASURING_SIZE


@cache
def _form(letter: str, position: str) -> str:
    """Return an Arabic letter as it is written at a position in its word, or "" if it has none."""
    try:
        return unicodedata.lookup(f"{unicodedata.name(letter)} {position} FORM")
    except (KeyError, ValueError):
        return ""


def _joined(text: str) -> str:
    """Return the text with its Arabic letters in their joined forms, which are narrower."""
    positions = {(False, True): "INITIAL", (True, True): "MEDIAL", (True, False): "FINAL"}
    letters = []
    for before, letter, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        joins_before = bool(_form(before, "INITIAL"))
        joins_after = bool(_form(letter, "INITIAL") and _form(after, "FINAL"))
        letters.append(_form(letter, positions.get((joins_before, joins_after), "")) or letter)
    return "".join(letters)


@lru_cache(maxsize=8192)
def text_width(text: str, bold: bool, italic: bool = False, serif: bool = False) -> float:
    """Return the width of the text in ems, without kerning."""
    if _ARABIC.search(text):
        text = _joined(text)
    return sum([_advance(each, bold, italic, serif) for each in text])
