"""Writing the page: its template, and then a slide at a time, so that memory does not grow."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template, printable

from hvgui.base.files import resource
from hvgui.base.progress import Progress, Work, relay
from hvgui.export.style import PageStyle
from hvgui.export.web.budget import MOST_BYTES, SizeBudget
from hvgui.export.web.lettering import Lettering
from hvgui.export.web.scenes import SceneWriter
from hvgui.export.web.words import lines_html, typed_html, word_warnings
from hvgui.figure.style.colour import hex_code
from hvgui.figure.style.theme import Role, Theme
from hvgui.lecture import Slide, SlideText
from hvgui.lecture.words.markdown import LineStyle
from hvgui.scene import Sweep

_SCRIPTS = "painter.js", "scene.js", "lecture.js"
_SLIDES = "<!-- slides -->"
_LABEL = "Making the web page"


def _source(name: str) -> str:
    return resource("web", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    """Return the name by which the page's security policy allows one script or style sheet."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _theme_css(theme: Theme) -> str:
    names = "paper", "chrome", "ink", "quiet", "border"
    colours = {name: getattr(theme, name) for name in names} | {"accent": theme.text(Role.EXACT)}
    settings = [f"--{name}: {hex_code(colour)};" for name, colour in colours.items()]
    settings.append(f"--typeface: Lecture, {'serif' if theme.serif else 'sans-serif'};")
    settings.append(f"--words: {1.12 if theme.serif else 1}rem;")  # STIX is small for its size
    settings.append(f"color-scheme: {'dark' if theme.dark else 'light'};")
    tints = [f".{role} {{ color: {hex_code(theme.text(role))}; }}" for role in Role]
    return "\n".join([f":root {{ {' '.join(settings)} }}", *tints, ""])


def _contents(slides: Sequence[Slide]) -> Iterator[str]:
    numbered = enumerate(slides, start=1)
    for section, run in groupby(numbered, key=lambda pair: pair[1].section):
        if section:
            yield f'<h3 dir="auto">{escape(section)}</h3>'
        yield "<ol>"
        for number, slide in run:
            title = escape(slide.title or "Untitled")
            yield f'<li><a href="#{number}"><span>{number}</span><bdi>{title}</bdi></a></li>'
        yield "</ol>"


def _template_parts(slides: Sequence[Slide], theme: Theme, title: str) -> list[str]:
    """Return what comes before the slides, and what comes after."""
    css = _theme_css(theme) + _source("page.css")
    script = "\n".join(map(_source, _SCRIPTS))
    values = {
        "title": escape(title),
        "style": css,
        "style_digest": _digest(css),
        "script": script,
        "script_digest": _digest(script),
        "contents": "\n".join(_contents(slides)),
    }
    return [Template(part).substitute(values) for part in _source("page.html").split(_SLIDES)]


def _slide_html(slide: Slide, data: str, lettering: Lettering) -> str:
    text = slide.text
    kind = ("words-only", "one-scene", "two-scenes")[len(slide.scenes)]
    if not slide.scenes and text.lines and text.lines[0].style is LineStyle.TITLE:
        kind += " title-page"
    held_back = " ".join(str(slide.after(at).hidden_lines) for at in range(len(slide.steps) + 1))
    parts = [
        f'<section class="slide {kind}" data-held-back="{held_back}" '
        f'data-section="{escape(slide.section)}" hidden>'
    ]
    if text.title_runs:
        parts.append(f'<h1 dir="auto">{typed_html(text.title_runs, lettering, bold=True)}</h1>')
    if slide.scenes:
        parts.append(f'<div class="scenes"></div><script type="text/plain">{data}</script>')
    if text.lines:
        parts.append(f'<div class="words">{lines_html(text, lettering)}</div>')
    if slide.notes:
        notes = lines_html(SlideText(words=slide.notes), lettering)
        parts.append(f'<details class="notes"><summary>Speaker’s notes</summary>{notes}</details>')
    return "\n".join([*parts, "</section>\n"])


def _as_published(slide: Slide, style: PageStyle, notes: bool) -> Slide:
    """Return the slide without what was not asked for. A lone panel goes by its own title."""
    if not notes:
        slide = replace(slide, notes="")
    if style.bare and slide.scenes:
        return replace(slide, text=SlideText())
    if slide.scenes and not (slide.text.title or slide.text.words):
        return replace(slide, text=SlideText(slide.title, is_plain=True))
    return slide


def _in_order(work: Work[str], index: int, count: int) -> Work[str]:
    """Report one slide's work as part of the whole, with a bar that never goes back."""
    done = 0.0

    def scaled(step: Progress) -> Progress:
        nonlocal done
        done = max(done, step.fraction or 0)
        return Progress(_LABEL, (index + done) / count)

    return relay(work, scaled)


def write_web_page(
    slides: Sequence[Slide],
    style: PageStyle,
    path: Path,
    title: str,
    sweep: Sweep | None = None,
    notes: bool = False,
) -> Work[list[str]]:
    """Write the slides as one page, and return any warnings. `sweep` chooses the slider."""
    lettering = Lettering(serif=style.colours.serif)
    lettering.note(printable)
    budget = SizeBudget(slides)
    before, after = _template_parts(slides, style.colours, title)
    warnings = []
    # The digests are of the exact text, so line ends must be left as they are.
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(before)
        for index, slide in enumerate(_as_published(each, style, notes) for each in slides):
            yield Progress(_LABEL, index / len(slides))
            found = word_warnings(slide.text) + word_warnings(SlideText(words=slide.notes))
            data = ""
            if slide.scenes:
                writer = SceneWriter(slide, style, sweep, lettering, budget)
                data = yield from _in_order(writer.text(), index, len(slides))
                found += writer.warnings
            file.write(_slide_html(slide, data, lettering))
            place = f"Slide {index + 1}: " if len(slides) > 1 else ""
            warnings += [place + warning for warning in dict.fromkeys(found)]
        yield Progress(_LABEL, 1.0)
        file.writelines(lettering.html())
        file.write(after)
    if (size := path.stat().st_size) > MOST_BYTES:
        warnings.append(
            f"The page is {size / 10**6:.0f} MB, which may be too large to send. "
            "Export the lecture in parts."
        )
    return warnings
