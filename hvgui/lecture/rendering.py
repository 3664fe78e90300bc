"""From the state of a slide to its page: its words, with each scene's figure in its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hvgui.base.progress import Progress, Work, part_of
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose
from hvgui.lecture.slides import SlideState
from hvgui.lecture.words.layout import SlideLayout, lay_out_slide
from hvgui.model.failures import blaming
from hvgui.scene import Evaluation, evaluate


@dataclass(frozen=True)
class Rendering:
    """A scene, evaluated and laid out as a page."""

    evaluation: Evaluation
    page: Page


@dataclass(frozen=True)
class SlideRendering:
    """The state of a slide, with its layout and a rendering of each of its scenes."""

    state: SlideState
    layout: SlideLayout
    figures: tuple[Rendering, ...]

    def page(self) -> Page:
        return self.layout.page(self.state.hidden_lines, [each.page for each in self.figures])


def sharing_axes(canvas: Canvas, other: Evaluation | None) -> Canvas:
    """Return the canvas for a figure whose axes are to cover those of another."""
    plots = other.default_figure.plots if other else ()
    return replace(canvas, shared_axes=tuple((plot.key, plot.x, plot.y) for plot in plots))


def compared_with(evaluations: Sequence[Evaluation | None], side: int) -> Evaluation | None:
    """Return the evaluation beside this one, if it is of the same panel, and so on one scale."""
    if len(evaluations) != 2:
        return None
    ours = evaluations[side]
    theirs = evaluations[1 - side]
    return theirs if ours and theirs and ours.scene.panel is theirs.scene.panel else None


def evaluate_scenes(state: SlideState) -> Work[list[Evaluation]]:
    evaluations = []
    for index, scene in enumerate(state.scenes):
        work = part_of(evaluate(scene), "Computing", index, count=len(state.scenes))
        evaluations.append((yield from work))
    return evaluations


def compose_slide(
    state: SlideState, evaluations: Sequence[Evaluation], canvas: Canvas
) -> SlideRendering:
    layout = lay_out_slide(state.text, len(evaluations), canvas)
    figures = []
    for side, (evaluation, own) in enumerate(zip(evaluations, layout.canvases, strict=True)):
        own = sharing_axes(own, compared_with(evaluations, side))
        with blaming(evaluation.scene.panel.file):
            figures.append(Rendering(evaluation, compose(evaluation.figure, own)))
    return SlideRendering(state, layout, tuple(figures))


def render_slide(state: SlideState, canvas: Canvas) -> Work[SlideRendering]:
    evaluations = yield from evaluate_scenes(state)
    yield Progress("Setting the words")
    return compose_slide(state, evaluations, canvas)
