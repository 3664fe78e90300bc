"""Breaking runs of words and formulas into lines, in any script. Lengths are in ems."""

import re
import unicodedata
from collections.abc import Sequence

from hvgui.figure.text.fonts import text_width
from hvgui.figure.text.formulas import formula, maths_scale
from hvgui.figure.text.markup import TextRun

# Chinese, Japanese and Thai have no spaces. A line may break before any letter, but not before
# punctuation, a small kana or a vowel sign.
_UNSPACED = (
    "\u4e00-\u9fff\u3400-\u4dbfあいうえおか-ぢつ-もやゆよ-んアイウエオカ-ヂツ-モヤユヨ-ンก-ฮ"
)
_PIECE = re.compile(f"(?: [{_UNSPACED}]?|[{_UNSPACED}]|^)[^ {_UNSPACED}]*")
_BREAK = re.compile(f"[ {_UNSPACED}]")

Runs = Sequence[TextRun]


def run_width(run: TextRun) -> float:
    if run.is_maths:
        return maths_scale(run.serif) * formula(run.text).width
    return text_width(run.text, run.bold, run.italic, run.serif)


def line_width(line: Runs) -> float:
    return sum(map(run_width, line))


def reads_right_to_left(runs: Runs) -> bool:
    """Return whether the first letter of the words is of a script such as Arabic or Hebrew."""
    characters = (character for run in runs if not run.is_maths for character in run.text)
    directions = map(unicodedata.bidirectional, characters)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _words(runs: Runs) -> list[list[TextRun]]:
    """Return the runs of each word, which starts with the space before it. "s = 1" is one word."""
    words: list[list[TextRun]] = [[]]
    before = ""
    for run in runs:
        if run.is_maths:
            words[-1].append(run)
            before = ""
            continue
        for piece in filter(None, _PIECE.findall(run.text)):
            if _BREAK.match(piece) and " =" not in (before, piece):
                words.append([])
            words[-1].append(run._replace(text=piece))
            before = piece
    return words


def _letters(line: Runs) -> list[TextRun]:
    """Return a run for each letter, with its accents and vowel signs. A formula stays whole."""
    letters: list[TextRun] = []
    for run in line:
        if run.is_maths:
            letters.append(run)
            continue
        for place, character in enumerate(run.text):
            if place and unicodedata.category(character).startswith("M"):
                letters[-1] = run._replace(text=letters[-1].text + character)
            else:
                letters.append(run._replace(text=character))
    return letters


def wrap(paragraph: Runs, ems: float, split_words: bool) -> list[Runs]:
    """Break one paragraph into lines. With `split_words`, even a word too long for a line."""
    if line_width(paragraph) <= ems:
        return [paragraph]
    words: list[list[TextRun]] = []
    for word in filter(None, _words(paragraph)):
        if split_words and line_width(word) > ems:
            words += [[letter] for letter in _letters(word)]
        else:
            words.append(word)
    rows: list[list[list[TextRun]]] = [[]]
    used = 0.0
    for word in words:
        width = line_width(word)
        if rows[-1] and used + width > ems:
            rows.append([])
            space = word[0]._replace(text=" ", is_maths=False)
            used = -run_width(space) if word[0].text.startswith(" ") else 0.0
        rows[-1].append(word)
        used += width
    # A last line of a word or two looks stranded.
    while len(rows) > 1 and len(rows[-1]) < 3 and len(rows[-2]) > 6:
        if sum(map(line_width, (rows[-2][-1], *rows[-1]))) > ems:
            break
        rows[-1].insert(0, rows[-2].pop())
    lines = [[run for word in row for run in word] for row in rows]
    return [[first._replace(text=first.text.lstrip(" ")), *rest] for first, *rest in lines]


def elide(line: Runs, ems: float) -> Runs:
    """Return as much of the line as fits in `ems` with an ellipsis after it."""
    ellipsis = line[-1]._replace(text="…", is_maths=False) if line else TextRun("…")
    kept = []
    room = ems - run_width(ellipsis)
    for letter in _letters(line):
        room -= run_width(letter)
        if room < 0:
            break
        kept.append(letter)
    return [*kept, ellipsis]
