"""Edits of the current slide: its words, its scenes and its build steps."""

from collections.abc import Sequence
from dataclasses import replace

from hvgui.base.errors import InputError
from hvgui.lecture import BuildStep, Slide, SlideText
from hvgui.lecture.slides import MOST_STEPS
from hvgui.scene import Scene
from hvgui.scene.changes import SceneChange
from hvgui.state.document import Document
from hvgui.state.presenting import go_to, state_on_show


def current_slide(document: Document) -> Slide:
    if not isinstance(document.slide, Slide):
        raise InputError("There is no slide to change. Press Add slide first.")
    return document.slide


def _with_slide(document: Document, slide: Slide) -> Document:
    assert document.index is not None
    lecture = list(document.lecture)
    lecture[document.index] = slide
    return replace(document, lecture=tuple(lecture))


def _shown_at(document: Document, slide: Slide, step: int) -> Document:
    assert document.index is not None
    return go_to(_with_slide(document, slide), document.index, step)


def set_text(document: Document, text: SlideText) -> Document:
    """Set the slide's words, there and in the panes that show it."""
    slide = current_slide(document)
    for pane in map(document.find_pane, document.slide_panes):
        if pane and pane.text == slide.text:
            document = document.with_pane(replace(pane, text=text))
    return _with_slide(document, replace(slide, text=text))


def set_notes(document: Document, notes: str) -> Document:
    return _with_slide(document, replace(current_slide(document), notes=notes))


def _panels(scenes: Sequence[Scene]) -> list[str]:
    return [scene.panel.id for scene in scenes]


def _carried_over(step: BuildStep, old: Sequence[Scene], new: Sequence[Scene]) -> BuildStep:
    """Return a step for other scenes. It keeps its change on each side whose panel stays."""
    kept = {
        (side, scene.panel.id): change
        for side, (scene, change) in enumerate(zip(old, step.changes, strict=False))
    }
    changes = tuple(kept.get(place, SceneChange()) for place in enumerate(_panels(new)))
    return replace(step, changes=changes if any(changes) else ())


def update_slide(document: Document, pane_ids: Sequence[str]) -> Document:
    """Put the panes' scenes into the slide: into its start, or into the step that it stands at."""
    slide = current_slide(document)
    scenes = tuple(document.pane(pane_id).scene for pane_id in pane_ids)
    number = document.step
    if number and _panels(scenes) == _panels(slide.scenes):
        steps = list(slide.steps)
        before = slide.after(number - 1).scenes
        steps[number - 1] = BuildStep.between(before, scenes, lines=steps[number - 1].lines)
        return _shown_at(document, replace(slide, steps=tuple(filter(None, steps))), number)
    carried = (_carried_over(step, slide.scenes, scenes) for step in slide.steps)
    return _shown_at(document, replace(slide, scenes=scenes, steps=tuple(filter(None, carried))), 0)


def can_record_step(document: Document) -> bool:
    """Return whether the panes on show are of the slide's own panels."""
    slide = document.slide
    if not isinstance(slide, Slide) or not slide.scenes:
        return False
    return document.shows_slide or [document.pane().panel_id] == _panels(slide.scenes)


def _with_new_step(slide: Slide, step: BuildStep, after: int) -> Slide:
    if len(slide.steps) >= MOST_STEPS:
        raise InputError(f"A slide holds at most {MOST_STEPS} steps.")
    return replace(slide, steps=(*slide.steps[:after], step, *slide.steps[after:]))


def record_step(document: Document) -> Document:
    """Add what has been done to the panes, since the slide was shown, as its next step."""
    slide = current_slide(document)
    if not can_record_step(document):
        raise InputError("A step changes the slide's own panel. Go back to it, and change it.")
    step = BuildStep.between(slide.after(document.step).scenes, state_on_show(document).scenes)
    if not step:
        raise InputError("Do the step first: reveal a curve, move a slider or play a step.")
    return _shown_at(document, _with_new_step(slide, step, document.step), document.step + 1)


def record_line(document: Document) -> Document:
    """Hold back one more line from the end of the words, and add a step that reveals a line."""
    slide = current_slide(document)
    if slide.after(0).hidden_lines >= len(slide.text.lines):
        raise InputError("Every line has its step already. Write another line first.")
    document = _with_slide(document, _with_new_step(slide, BuildStep(lines=1), document.step))
    return replace(document, step=document.step + 1, ways_back=())


def delete_step(document: Document) -> Document:
    """Delete the step that the slide stands at."""
    slide = current_slide(document)
    if not document.step:
        raise InputError("Choose the step to delete first.")
    steps = (*slide.steps[: document.step - 1], *slide.steps[document.step :])
    return _shown_at(document, replace(slide, steps=steps), document.step - 1)


def move_step(document: Document, direction: int) -> Document:
    """Swap the step that the slide stands at with the next (1) or the one before (−1)."""
    slide = current_slide(document)
    target = document.step + direction
    if not (document.step and 1 <= target <= len(slide.steps)):
        return document
    steps = list(slide.steps)
    steps.insert(target - 1, steps.pop(document.step - 1))
    return _shown_at(document, replace(slide, steps=tuple(steps)), target)
