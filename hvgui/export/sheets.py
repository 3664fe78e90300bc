"""The pages that slides become: one for each slide, or one for each of its steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hvgui.base.progress import Work
from hvgui.export.formats import PageStyle, text_warnings
from hvgui.export.handout import SLIDE_ROOM, with_notes
from hvgui.figure import literal
from hvgui.figure.page import Page
from hvgui.lecture import Slide, SlideState, SlideText
from hvgui.lecture.rendering import compose_slide, evaluate_scenes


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


def sheet_page(
    sheet: Sheet, style: PageStyle, file_format: str, *, words: bool, notes: bool
) -> Work[tuple[Page, list[str]]]:
    """Return a sheet's page, and a sentence for any text that it cannot show whole."""
    state = sheet.state if words else replace(sheet.state, text=SlideText())
    evaluations = [
        replace(evaluation, figure=style.chosen_from(evaluation.figure))
        for evaluation in (yield from evaluate_scenes(state))
    ]
    scale = style.pixels_per_point
    if notes:
        whole = style.canvas()
        scale *= min(SLIDE_ROOM[0] / whole.width, SLIDE_ROOM[1] / whole.height)
    rendering = compose_slide(state, evaluations, style.canvas(scale))
    page = rendering.page()
    warnings = list(rendering.layout.warnings)
    if notes:
        footer = literal(sheet.footer)
        page, more = with_notes(page, sheet.slide.notes, footer, style.pixels_per_point)
        warnings += more
    return page, warnings + text_warnings(page, file_format)
