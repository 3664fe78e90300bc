"""Reading Markdown as the lines that a slide shows. HTML stays text, and no address is opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from hvgui.figure.text.markup import TextRun

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

MOST_CHARACTERS = 10_000  # more than any slide can hold; the rest is kept, but not read
_BULLETS = "•–"


class LineStyle(Enum):
    TEXT = auto()
    TITLE = auto()
    HEADING = auto()
    FORMULA = auto()
    PICTURE = auto()


@dataclass(frozen=True)
class TextLine:
    """What one build step can reveal: a line as it was typed, a displayed formula or a picture.

    The one run of a picture is its name.
    """

    runs: tuple[TextRun, ...] = ()
    style: LineStyle = LineStyle.TEXT
    depth: int = 0  # how many lists it lies within
    marker: str = ""  # the bullet or number of the item that it begins
    is_quoted: bool = False
    continues: bool = False  # the paragraph of the line before

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # As in Pandoc, a dollar sign beside a space or before a digit closes nothing: "$5 or $6".
    return MarkdownIt("commonmark", {"html": False}).use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


def _printable(text: str) -> str:
    """Return the text with a space for each control character. Joiners, as in Persian, stay."""
    return "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text)


def _latex(source: str) -> TextRun:
    return TextRun(" ".join(_printable(source).split()), is_maths=True)


def _pieces(node: "SyntaxTreeNode", look: TextRun) -> Iterator[TextRun | TextLine]:
    """Yield the runs of a paragraph. A formula, a picture or a bare line break is a `TextLine`."""
    match node.type:
        case "softbreak" | "hardbreak":
            yield TextLine()
        case "math_inline":
            yield _latex(node.content)
        case "math_inline_double":
            yield TextLine((_latex(node.content),), LineStyle.FORMULA)
        case "image":
            name = _printable(unquote(str(node.attrs["src"])))
            yield TextLine((TextRun(name),), LineStyle.PICTURE)
        case "text" | "code_inline":
            yield look._replace(text=_printable(node.content))
        case _:
            is_bold = look.bold or node.type == "strong"
            is_italic = look.italic or node.type == "em"
            for child in node.children:
                yield from _pieces(child, look._replace(bold=is_bold, italic=is_italic))


def _paragraph(node: "SyntaxTreeNode", place: TextLine) -> list[TextLine]:
    lines = [place]
    for piece in _pieces(node, TextRun("")):
        if isinstance(piece, TextLine):
            follows_words = bool(lines[-1].text.strip()) and not piece.runs
            lines.append(replace(place, runs=piece.runs, style=piece.style))
            lines.append(replace(place, continues=follows_words))
        elif piece.text:
            lines[-1] = replace(lines[-1], runs=(*lines[-1].runs, piece))
    return [line for line in lines if line.text.strip()]


def _list(node: "SyntaxTreeNode", place: TextLine) -> list[TextLine]:
    lines = []
    for number, item in enumerate(node.children, start=int(node.attrs.get("start", 1))):
        bullet = _BULLETS[place.depth % len(_BULLETS)]
        marker = f"{number}." if node.type == "ordered_list" else bullet
        inner = replace(place, depth=place.depth + 1)
        first, *rest = _blocks(item.children, inner) or [inner]
        lines += [replace(first, marker=first.marker or marker), *rest]
    return lines


def _blocks(nodes: Sequence["SyntaxTreeNode"], place: TextLine) -> list[TextLine]:
    """Return the lines of some blocks, which lie within the lists and quotes that `place` gives."""
    lines = []
    for node in nodes:
        match node.type:
            case "paragraph":
                lines += _paragraph(node, place)
            case "heading":
                style = LineStyle.TITLE if node.tag == "h1" else LineStyle.HEADING
                lines += _paragraph(node, replace(place, style=style))
            case "bullet_list" | "ordered_list":
                lines += _list(node, place)
            case "blockquote":
                lines += _blocks(node.children, replace(place, is_quoted=True))
            case "math_block" if node.content.strip():
                lines.append(replace(place, runs=(_latex(node.content),), style=LineStyle.FORMULA))
            case "fence" | "code_block":
                for line in plain_lines(node.content):
                    lines.append(replace(place, runs=line.runs, continues=line.continues))
    return lines


def plain_lines(text: str) -> tuple[TextLine, ...]:
    """Return the lines of text in which no character has a special meaning."""
    lines = []
    continues = False
    for row in text[:MOST_CHARACTERS].splitlines():
        if row.strip():
            lines.append(TextLine((TextRun(_printable(row)),), continues=continues))
        continues = bool(row.strip())
    return tuple(lines)


@lru_cache(maxsize=256)
def markdown_lines(text: str) -> tuple[TextLine, ...]:
    from markdown_it.tree import SyntaxTreeNode

    tree = SyntaxTreeNode(_parser().parse(text[:MOST_CHARACTERS]))
    return tuple(_blocks(tree.children, TextLine()))


@lru_cache(maxsize=2048)
def title_runs(title: str) -> tuple[TextRun, ...]:
    """Return one line of Markdown, in which "1." begins no list."""
    from markdown_it.tree import SyntaxTreeNode

    tree = SyntaxTreeNode(_parser().parseInline(title[:MOST_CHARACTERS]))
    runs: list[TextRun] = []
    for piece in _pieces(tree, TextRun("")):
        runs += (piece.runs or [TextRun(" ")]) if isinstance(piece, TextLine) else [piece]
    return tuple(run for run in runs if run.text)
