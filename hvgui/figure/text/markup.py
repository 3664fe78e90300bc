r"""The language of labels: words, with LaTeX between dollar signs.

`\tint{role}{…}` colours words or a term of a formula. Among words, a backslash makes the next
character plain.
"""

import html
import math
import re
from functools import lru_cache
from typing import NamedTuple

from hvgui.base.numerals import significant
from hvgui.figure.style.theme import Role
from hvgui.figure.text import mathml

_TOKEN = re.compile(r"\\tint\{(?P<role>\w+)\}\{|\\(?P<escaped>.)|\$(?P<maths>[^$]+)\$|[^\\$}]+|.")
_USERS_MATHS = re.compile(r"(\$(?=\S)[^$\n]+(?<=\S)\$(?!\d))")  # so "$5 or $6" is not
_ANSWER = re.compile(r"\\begin\{answer\}(.*?)\\end\{answer\}", re.DOTALL)


class TextRun(NamedTuple):
    """Words in one colour and style, or the LaTeX of one formula."""

    text: str
    role: Role | None = None
    is_maths: bool = False
    bold: bool = False
    italic: bool = False
    serif: bool = False


def literal(text: str) -> str:
    """Return markup that shows users' text just as it is, on one line."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return re.sub(r"([\\$}])", r"\\\1", printable)


def with_maths(text: str) -> str:
    """Return markup for users' text, in which only what lies between dollar signs is LaTeX."""
    parts = _USERS_MATHS.split(text)
    return "".join(part if at % 2 else literal(part) for at, part in enumerate(parts))


def abbreviated(text: str, most: int) -> str:
    """Return markup for users' text, with an ellipsis for its middle if it is over `most` long."""
    if len(text) <= most:
        return literal(text)
    end = (most - 1) // 3
    return literal(f"{text[: most - 1 - end]}…{text[len(text) - end :]}")


def tint(role: Role, markup: str) -> str:
    """Return words, or a term of a formula, in a role's colour, which ties them to a mark."""
    return rf"\tint{{{role}}}{{{markup}}}"


def answer(markup: str) -> str:
    """Return words, or a part of a formula, that become "?" while the answer is hidden."""
    return rf"\begin{{answer}}{markup}\end{{answer}}"


def without_answers(markup: str) -> str:
    """Return the markup with a question mark for each `answer` in it."""
    return _ANSWER.sub("?", markup)


def with_answers(markup: str) -> str:
    """Return the markup with each `answer` in it shown."""
    return _ANSWER.sub(r"\1", markup)


def number(printed: str) -> str:
    """Return LaTeX for a printed number, such as "−0.25", "31%" or "2.2e−45".

    When only such numbers change, a formula is not laid out again, which keeps a drag quick. That
    fails only for a number within a fraction or a root.
    """
    return rf"\num{{{printed}}}"


def answer_number(printed: str) -> str:
    """Return LaTeX for a printed result, which is withheld while the answer is hidden."""
    return answer(number(printed))


def exp_number(log_value: float, digits: int = 3) -> str:
    """Return LaTeX for exp(log_value), even where that would underflow."""
    if abs(log_value) < 9:
        return number(significant(math.exp(log_value), digits))
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa = round(10**fraction, digits - 1)
    if mantissa >= 10:
        mantissa = 1.0
        exponent = exponent + 1
    return number(f"{mantissa:.{digits - 1}f}e{exponent:.0f}")


def scientific(log_value: float, digits: int = 3) -> str:
    """Return markup for exp(log_value) in a sentence, even where that would underflow."""
    if abs(log_value) < 9:
        return significant(math.exp(log_value), digits)
    return f"${exp_number(log_value, digits)}$"


@lru_cache(maxsize=2048)
def parse(markup: str) -> tuple[TextRun, ...]:
    """Return the markup as runs of words and formulas."""
    runs: list[TextRun] = []
    role: Role | None = None
    for token in _TOKEN.finditer(with_answers(markup)):
        words = token["escaped"] or token[0]
        if token["role"]:
            role = Role(token["role"])
        elif token["maths"]:
            runs.append(TextRun(token["maths"], role, is_maths=True))
        elif token[0] == "}" and role:
            role = None
        elif runs and runs[-1].role == role and not runs[-1].is_maths:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + words)
        else:
            runs.append(TextRun(words, role))
    return tuple(runs)


@lru_cache(maxsize=512)
def to_plain(markup: str) -> str:
    """Return the markup as plain text, for files and screen readers."""
    return "".join(mathml.to_plain(run.text) if run.is_maths else run.text for run in parse(markup))


def to_html(markup: str) -> str:
    """Return the markup as HTML, for the labels of controls and for notes."""
    return "".join(
        mathml.to_html(run.text) if run.is_maths else html.escape(run.text) for run in parse(markup)
    )
