"""Edits of the list of slides. Each is a plain function that returns a new document."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from hvgui.lecture import Lecture, Slide, SlideText, UnreadableSlide
from hvgui.lecture.files import check_length
from hvgui.state.document import Document
from hvgui.state.pane_edits import load_preset
from hvgui.state.presenting import go_to


def set_lecture(document: Document, lecture: Lecture, index: int) -> Document:
    """Take another list of slides, and show the one at the index or the nearest to it."""
    check_length(lecture)
    document = replace(
        document, lecture=lecture, index=None, step=0, slide_panes=(), shows_words=False
    )
    return go_to(document, min(index, len(lecture) - 1))


def back_to_saved(document: Document) -> Document:
    """Return to the current slide as it was saved or, with no lecture, to the pane's preset."""
    if document.index is not None:
        return go_to(document, document.index, document.step)
    pane = document.pane()
    return load_preset(document, pane.id, pane.preset or pane.scene.panel.presets[0].name)


def section_of(slide: Slide | UnreadableSlide) -> str:
    return slide.section if isinstance(slide, Slide) else ""


def _in_section(slides: Lecture, section: str) -> Lecture:
    return tuple(
        replace(slide, section=section) if isinstance(slide, Slide) else slide for slide in slides
    )


def _spliced(lecture: Lecture, place: int, slides: Lecture, section: str | None) -> Lecture:
    """Put slides in. Unless they span sections of their own, they join one: by default, there."""
    if lecture and len(set(map(section_of, slides))) == 1:
        nearest = section_of(lecture[max(place - 1, 0)])
        slides = _in_section(slides, nearest if section is None else section)
    return (*lecture[:place], *slides, *lecture[place:])


def insert_slides(document: Document, slides: Lecture, after: int | None = None) -> Document:
    """Put slides after one, by default the current one, and show the first of them."""
    if not slides:
        return document
    after = document.index if after is None else after
    place = len(document.lecture) if after is None else after + 1
    return set_lecture(document, _spliced(document.lecture, place, slides, None), place)


def add_slide(document: Document, pane_ids: Sequence[str]) -> Document:
    """Add the panes as they stand, under the title of the first one's preset, or words only."""
    panes = [document.pane(pane_id) for pane_id in pane_ids]
    title = ""
    if panes:
        presets = panes[0].scene.panel.presets
        preset = next((each for each in presets if each.name == panes[0].preset), presets[0])
        title = preset.title
    return insert_slides(document, (Slide(tuple(pane.scene for pane in panes), SlideText(title)),))


def duplicate_slides(document: Document, indices: Collection[int]) -> Document:
    copies = tuple(document.lecture[index] for index in sorted(indices))
    return insert_slides(document, copies, after=max(indices, default=None))


def move_slides(
    document: Document, indices: Collection[int], gap: int, section: str | None = None
) -> Document:
    """Move slides to the gap before the one at that index. The current slide stays current."""
    if document.index is None or not indices or not 0 <= gap <= len(document.lecture):
        return document
    chosen = sorted(indices)
    others = [index for index in range(len(document.lecture)) if index not in indices]
    place = sum(index < gap for index in others)
    rest, moving = (tuple(document.lecture[index] for index in part) for part in (others, chosen))
    order = [*others[:place], *chosen, *others[place:]]
    lecture = _spliced(rest, place, moving, section)
    return replace(document, lecture=lecture, index=order.index(document.index))


def delete_slides(document: Document, indices: Collection[int]) -> Document:
    if not indices:
        return document
    rest = tuple(slide for index, slide in enumerate(document.lecture) if index not in indices)
    return set_lecture(document, rest, min(indices))


def name_section(document: Document, name: str) -> Document:
    """Begin a section at the current slide. With no name, it joins the section before."""
    if document.index is None:
        return document
    lecture = document.lecture
    start = document.index
    old = section_of(lecture[start])
    run = tuple(takewhile(lambda slide: section_of(slide) == old, lecture[start:]))
    name = " ".join(name.split()) or (section_of(lecture[start - 1]) if start else "")
    renamed = (*lecture[:start], *_in_section(run, name), *lecture[start + len(run) :])
    return replace(document, lecture=renamed)
