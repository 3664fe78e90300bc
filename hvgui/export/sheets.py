"""The pages that slides become: one for each slide, or one for each of its steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hvgui.base.progress import Work
from hvgui.export.formats import text_warnings
from hvgui.export.handout import SLIDE_ROOM, with_notes
from hvgui.export.style import PageStyle
from hvgui.figure import literal
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page
from hvgui.lecture import Slide, SlideState, SlideText
from hvgui.lecture.rendering import compose_slide, evaluate_scenes
from hvgui.lecture.words.layout import lay_out_slide
from hvgui.model.failures import blaming
from hvgui.scene import Evaluation


@dataclass(frozen=True)
class Sheet:
    """One page to be made: a slide, with its number from 1, after some of its steps or all."""

    number: int
    slide: Slide
    step: int | None = None

    @property
    def state(self) -> SlideState:
        return self.slide.finished if self.step is None else self.slide.after(self.step)

    @property
    def footer(self) -> str:
        place = f"Slide {self.number}"
        if self.step is not None and self.slide.steps:
            place += f", step {self.step} of {len(self.slide.steps)}"
        return f"{self.slide.section} · {place}" if self.slide.section else place

    def file_stem(self, digits: int) -> str:
        words = "-".join(re.findall(r"\w+", self.slide.text.label.lower()))[:60]
        words = words or "-".join(scene.panel.id for scene in self.slide.scenes) or "slide"
        step = f"-step{self.step:02}" if self.step is not None and self.slide.steps else ""
        return f"{self.number:0{digits}}-{words}{step}"


def sheets_of(slides: Sequence[Slide], each_step: bool) -> Iterator[Sheet]:
    for number, slide in enumerate(slides, start=1):
        if each_step:
            yield from (Sheet(number, slide, step) for step in range(len(slide.steps) + 1))
        else:
            yield Sheet(number, slide)


def slide_page(
    state: SlideState, evaluations: Sequence[Evaluation], style: PageStyle, canvas: Canvas
) -> tuple[Page, list[str]]:
    """Return the page of a slide whose scenes are evaluated, and what it cannot show whole."""
    if style.bare and state.scenes:
        state = replace(state, text=SlideText())
    layout = lay_out_slide(state.text, len(evaluations), canvas)
    warnings = list(layout.warnings)
    shown = []
    for evaluation, own in zip(evaluations, layout.canvases, strict=True):
        with blaming(evaluation.scene.panel.file):
            figure, more = style.arranged(evaluation.figure, own)
        shown.append(replace(evaluation, figure=figure))
        warnings += more
    page = compose_slide(state, shown, canvas).page()
    return page, warnings + text_warnings(page)


def sheet_page(
    sheet: Sheet, style: PageStyle, *, words: bool, notes: bool
) -> Work[tuple[Page, list[str]]]:
    """Return a sheet's page at the style's resolution, and what it cannot show whole."""
    state = sheet.state if words else replace(sheet.state, text=SlideText())
    evaluations = yield from evaluate_scenes(state)
    scale = style.pixels_per_point
    if not notes:
        return slide_page(state, evaluations, style, style.canvas(scale))
    whole = style.canvas()
    shrinking = min(SLIDE_ROOM[0] / whole.width, SLIDE_ROOM[1] / whole.height)
    page, warnings = slide_page(state, evaluations, style, style.canvas(scale * shrinking))
    page, more = with_notes(page, sheet.slide.notes, literal(sheet.footer), scale)
    return page, warnings + more
