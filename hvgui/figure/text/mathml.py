"""A formula's LaTeX as MathML, and from that as one line of plain text or of HTML."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from hvgui.base.errors import InputError

NUMBER = re.compile(r"\\num\{([^}]*)\}")

_SPACED_SIGNS = set("=<>≤≥≈∝≠+−±∣→∼")
_LEADING_SIGNS = set("+−±")
_SIGNS = str.maketrans({"∣": "|", "\N{NO-BREAK SPACE}": " "})


@dataclass(frozen=True)
class _Notation:
    """Format strings for what one line of text cannot show by position."""

    letter: str
    below: str
    above: str


_PLAIN = _Notation(letter="{}", below="_{}", above="^{}")
_HTML = _Notation(letter="<i>{}</i>", below="<sub>{}</sub>", above="<sup>{}</sup>")


def number_latex(printed: str) -> str:
    """Return the LaTeX of a printed number, with any exponent as a power of ten."""
    mantissa, _, exponent = printed.replace("−", "-").replace("%", r"\%").partition("e")
    if not exponent:
        return mantissa
    return f"10^{{{exponent}}}" if mantissa == "1" else rf"{mantissa}{{\times}}10^{{{exponent}}}"


def standard_latex(latex: str) -> str:
    """Return LaTeX without our own commands. A tint becomes a `class`, which any part can carry."""
    numbers = NUMBER.sub(lambda found: "{" + number_latex(found[1]) + "}", latex)
    return numbers.replace(r"\tint{", r"\class{")


def bad_formula(latex: str) -> InputError:
    return InputError(f"The formula ${latex}$ is not valid LaTeX. Check its braces and scripts.")


@lru_cache(maxsize=1024)
def _element(latex: str) -> Element:
    from latex2mathml.converter import convert_to_element

    try:
        return convert_to_element(standard_latex(latex))
    except Exception as error:  # the converter's errors have no common class
        raise bad_formula(latex) from error


def unknown_commands(latex: str) -> list[str]:
    """Return the commands of a formula that mean nothing here, and would be printed as words."""
    texts = (element.text or "" for element in _element(latex).iter() if element.tag == "mi")
    return [text for text in texts if re.fullmatch(r"\\[A-Za-z]+", text)]


def _row(element: Element, notation: _Notation) -> str:
    text = ""
    for child in element:
        part = _line(child, notation)
        sign = html.unescape(child.text or "")
        is_leading = sign in _LEADING_SIGNS and text[-1:] in ("", " ", "(")
        is_function = child.tag in ("mi", "mo") and len(sign) > 1 and sign.isalpha()
        if sign in _SPACED_SIGNS and not is_leading:
            part = f" {part} "
        elif sign == "," or is_function:
            part = f"{part} "
        text = text.removesuffix(" ") if part[:1] in (" ", "(") and text[-2:-1].isalpha() else text
        text += part
    return text.strip()


def _grouped(element: Element, notation: _Notation) -> str:
    """Return a numerator, a denominator or a radicand, in brackets unless it is one thing."""
    text = _line(element, notation)
    while len(element) == 1:
        element = element[0]
    return f"({text})" if element.tag == "mrow" else text


def _line(element: Element, notation: _Notation) -> str:
    parts = [_line(child, notation) for child in element] if element.tag != "mrow" else []
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            text = html.unescape(element.text or "").translate(_SIGNS)
            text = html.escape(text) if notation is _HTML else text
            is_letter = element.tag == "mi" and re.fullmatch("[A-Za-zα-ω]", text)
            is_italic = is_letter and element.get("mathvariant") != "normal"
            return notation.letter.format(text) if is_italic else text
        case "mspace":
            return " "
        case "msup" if parts[1] in ("′", "″"):
            return "".join(parts)
        case "mover" if element.get("accent"):
            return parts[0] + "\N{COMBINING CIRCUMFLEX ACCENT}"
        case "msub" | "munder":
            return parts[0] + notation.below.format(parts[1])
        case "msup" | "mover":
            return parts[0] + notation.above.format(parts[1])
        case "msubsup" | "munderover":
            return parts[0] + notation.below.format(parts[1]) + notation.above.format(parts[2])
        case "mfrac":
            return "/".join(_grouped(child, notation) for child in element)
        case "msqrt":
            return "√" + _grouped(element[0], notation)
    return _row(element, notation)


@lru_cache(maxsize=1024)
def to_plain(latex: str) -> str:
    """Return a formula as plain text, with `_` and `^` before its scripts."""
    return _line(_element(latex), _PLAIN)


def to_html(latex: str) -> str:
    """Return a formula as HTML that Qt can show, with any fraction on one line."""
    return _line(_element(latex), _HTML).replace(" ", "&nbsp;")
