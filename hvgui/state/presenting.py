"""Where a presentation stands, and the edits that the clicker makes."""

from dataclasses import replace
from typing import NamedTuple

from hvgui.lecture import BuildStep, Lecture, Slide, SlideState
from hvgui.state.document import Document
from hvgui.state.pane_edits import activate, set_scene, show_scenes


class Position(NamedTuple):
    """A slide, by its index, and how many of its build steps have been taken."""

    slide: int
    step: int = 0


def position(document: Document) -> Position | None:
    return None if document.index is None else Position(document.index, document.step)


def neighbour(lecture: Lecture, here: Position, direction: int) -> Position | None:
    """Return where the clicker leads, forward (1) or back (−1), past any unreadable slide."""
    slide = lecture[here.slide]
    if isinstance(slide, Slide) and 0 <= here.step + direction <= len(slide.steps):
        return Position(here.slide, here.step + direction)
    for index in range(here.slide + direction, len(lecture) if direction > 0 else -1, direction):
        slide = lecture[index]
        if isinstance(slide, Slide):
            return Position(index, 0 if direction > 0 else len(slide.steps))
    return None


def panes_on_show(document: Document) -> tuple[str, ...]:
    """Return the panes that the audience sees: those of the slide, or else the active one."""
    return document.slide_panes if document.shows_slide else (document.active,)


def state_on_show(document: Document) -> SlideState:
    """Return what the audience sees, with whatever the lecturer has improvised."""
    scenes = tuple(document.pane(pane_id).scene for pane_id in panes_on_show(document))
    if document.shows_slide and isinstance(document.slide, Slide):
        return replace(document.slide.after(document.step), scenes=scenes)
    return SlideState(scenes, document.pane().text)


def differs_from_slide(document: Document) -> bool:
    """Return whether the panes on show are not as the current slide has them."""
    if not isinstance(document.slide, Slide):
        return False
    live = tuple(document.pane(pane_id).content for pane_id in panes_on_show(document))
    return live != document.slide.after(document.step).scenes


def state_at(document: Document, there: Position) -> SlideState:
    """Return what the audience would see if the clicker led there from where it stands."""
    slide = document.lecture[there.slide]
    assert isinstance(slide, Slide)
    direction = there.step - document.step
    if there.slide == document.index and abs(direction) == 1 and document.shows_slide:
        return state_on_show(_take_step(document, slide, direction))
    return slide.after(there.step)


def next_state(document: Document) -> SlideState | None:
    """Return what the next press of the clicker will show, or None at the end."""
    here = position(document)
    there = neighbour(document.lecture, here, 1) if here else None
    return state_at(document, there) if there else None


def nearby(document: Document) -> list[Position]:
    """Return the positions that may be wanted soon, the likeliest first."""
    here = position(document)
    if here is None or not isinstance(document.slide, Slide):
        return []
    lecture = document.lecture
    following = neighbour(lecture, here, 1)
    found = [
        following,
        neighbour(lecture, here, -1),
        neighbour(lecture, following, 1) if following else None,
        neighbour(lecture, Position(here.slide, len(document.slide.steps)), 1),
        here,
    ]
    return [each for each in found if each]


def go_to(document: Document, index: int, step: int = 0) -> Document:
    """Show a slide as it was saved. An index outside the lecture changes nothing."""
    if not 0 <= index < len(document.lecture):
        return document
    document = replace(document, index=index, step=0, ways_back=(), shows_words=False)
    slide = document.slide
    if not isinstance(slide, Slide):
        return replace(document, slide_panes=())
    step = min(max(step, 0), len(slide.steps))
    document, pane_ids = show_scenes(document, slide.after(step).scenes, slide.text)
    return replace(document, step=step, slide_panes=pane_ids, shows_words=not pane_ids)


def return_to_slide(document: Document) -> Document:
    """Show the current slide again. Its panes keep their changes, if they are still its own."""
    if document.index is None:
        return document
    if document.slide_panes and document.find_pane(document.slide_panes[0]):
        returned = activate(document, document.slide_panes[0])
        if returned.shows_slide:
            return returned
    return go_to(document, document.index, document.step)


def _take_step(document: Document, slide: Slide, direction: int) -> Document:
    """Make or take back one step. Whatever else the lecturer has changed stays as it is."""
    before = state_on_show(document).scenes
    if direction > 0:
        after = slide.steps[document.step].applied_to(before)
        ways_back = (*document.ways_back, BuildStep.between(after, before))
    else:
        now, earlier = (slide.after(step).scenes for step in (document.step, document.step - 1))
        way_back = document.ways_back[-1] if document.ways_back else BuildStep.between(now, earlier)
        after = way_back.applied_to(before)
        ways_back = document.ways_back[:-1]
    for pane_id, scene in zip(document.slide_panes, after, strict=True):
        document = set_scene(document, pane_id, scene)
    return replace(document, step=document.step + direction, ways_back=ways_back)


def advance(document: Document, direction: int) -> Document:
    """Do the next thing (1), which is a build step or else the next slide, or undo it (−1)."""
    here = position(document)
    there = neighbour(document.lecture, here, direction) if here else None
    if there is None:
        return document
    if there.slide == document.index and document.shows_slide:
        assert isinstance(document.slide, Slide)
        return _take_step(document, document.slide, direction)
    return go_to(document, *there)
