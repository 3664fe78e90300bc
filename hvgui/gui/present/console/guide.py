"""What tells the lecturer where the lecture stands, and the menu that jumps within it."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from hvgui.lecture import Slide
from hvgui.panels.registry import REGISTRY
from hvgui.state import Document, LectureEditor, Store, pane_edits
from hvgui.state.lecture_edits import section_of
from hvgui.state.presenting import neighbour, position

_LONGEST_NAME = 70


def place_in_words(document: Document) -> str:
    if document.index is None:
        return ""
    place = f"Slide {document.index + 1} of {len(document.lecture)}"
    if not document.shows_slide:
        return f"Away from {place.lower()}; R returns"
    if isinstance(document.slide, Slide) and document.slide.steps:
        place += f", step {document.step} of {len(document.slide.steps)}"
    return place


def next_in_words(document: Document) -> str:
    here = position(document)
    there = neighbour(document.lecture, here, 1) if here else None
    if there is None:
        return "This is the end."
    slide = document.lecture[there.slide]
    if isinstance(slide, Slide) and there.step:
        return f"Next step: {slide.describe_step(there.step)}"
    return f"Next slide: {slide.title}"


def _item(text: str) -> str:
    return text[:_LONGEST_NAME].replace("&", "&&")


def jump_menu(store: Store, lecture: LectureEditor, parent: QWidget) -> QMenu:
    """Return a menu of the slides, by section, and of the panels."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for section, slides in groupby(enumerate(lecture.slides), lambda each: section_of(each[1])):
        holder = menu.addMenu(_item(section)) if section else menu
        for index, slide in slides:
            action = holder.addAction(
                _item(f"{index + 1}  {slide.title}"), partial(lecture.go_to, index)
            )
            action.setEnabled(isinstance(slide, Slide))
            action.setCheckable(index == lecture.index)
            action.setChecked(index == lecture.index)
    menu.addSeparator()
    panels = menu.addMenu("A panel")
    for entry in REGISTRY.entries():
        edit = partial(pane_edits.open_panel, panel_id=entry.id)
        panels.addAction(_item(entry.title), partial(store.apply, edit))
    return menu
