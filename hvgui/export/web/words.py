"""Words as HTML. All that a user has typed is escaped here, and so stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from hvgui.export.web.lettering import Lettering
from hvgui.export.web.maths import formula_html
from hvgui.export.web.pictures import webp_text
from hvgui.figure.style.theme import Role
from hvgui.figure.text.formulas import formula_fault
from hvgui.figure.text.markup import TextRun, parse
from hvgui.lecture import SlideText
from hvgui.lecture.words.markdown import MOST_CHARACTERS, LineStyle, TextLine
from hvgui.lecture.words.setting import formula_faults

_PICTURE_SIDE = 1280
_MOST_DEPTH = 4
_HEADINGS = {LineStyle.TITLE: "h2", LineStyle.HEADING: "h3"}


def _run_html(run: TextRun, lettering: Lettering, display: bool) -> str:
    if run.is_maths:
        content = formula_html(run.text, lettering, display)
    else:
        lettering.note(run.text, run.bold, run.italic)
        content = escape(run.text)
        if run.bold:
            content = f"<b>{content}</b>"
        if run.italic:
            content = f"<i>{content}</i>"
    return f'<span class="{run.role}">{content}</span>' if run.role else content


def markup_html(markup: str, lettering: Lettering) -> str:
    """Return a panel's markup, such as a headline or a label."""
    return "<br>".join(
        "".join(_run_html(run, lettering, display=False) for run in parse(line))
        for line in markup.split("\n")
    )


def typed_html(
    runs: Iterable[TextRun], lettering: Lettering, *, bold: bool = False, display: bool = False
) -> str:
    """Return a user's words. A faulty formula is as it was typed, in the colour of a warning."""
    parts = []
    for run in runs:
        if run.is_maths and formula_fault(run.text):
            run = TextRun(f"${run.text}$", Role.APPROXIMATE)
        parts.append(_run_html(run._replace(bold=run.bold or bold), lettering, display))
    return "".join(parts)


def _line_html(line: TextLine, text: SlideText, lettering: Lettering) -> str:
    runs = line.runs
    if line.style is LineStyle.PICTURE:
        if picture := text.picture(line.text):
            source = f"data:image/webp;base64,{webp_text(picture.pixels, _PICTURE_SIDE)}"
            return f'<p class="line picture"><img alt="{escape(line.text)}" src="{source}"></p>'
        runs = (TextRun(f"[picture: {line.text[:60]}]", Role.MUTED),)
    is_formula = line.style is LineStyle.FORMULA
    content = typed_html(runs, lettering, bold=line.style in _HEADINGS, display=is_formula)
    if line.marker:
        lettering.note(line.marker, bold=True)
        content = f'<b class="marker">{escape(line.marker)}</b>{content}'
    looks = {
        "line": True,
        "formula": is_formula,
        "quoted": line.is_quoted,
        "continues": line.continues,
        f"depth-{min(line.depth, _MOST_DEPTH)}": line.depth > 0,
    }
    classes = " ".join(name for name, applies in looks.items() if applies)
    tag = _HEADINGS.get(line.style, "p")
    return f'<{tag} class="{classes}" dir="auto">{content}</{tag}>'


def lines_html(text: SlideText, lettering: Lettering) -> str:
    """Return an element for each line that a build step can reveal."""
    return "\n".join(_line_html(line, text, lettering) for line in text.lines)


def word_warnings(text: SlideText) -> list[str]:
    """Return a sentence for whatever in the words cannot be shown."""
    lines: Sequence[TextLine] = text.lines
    warnings = formula_faults([TextLine(text.title_runs), *lines])
    for line in lines:
        if line.style is LineStyle.PICTURE and text.picture(line.text) is None:
            name = line.text[:60]
            warnings.append(f"The picture “{name}” is not in the lecture, and nothing is fetched.")
    if len(text.words) > MOST_CHARACTERS:
        warnings.append(f"Only the first {MOST_CHARACTERS:,} characters of the words are shown.")
    return warnings
