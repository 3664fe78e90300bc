"""The edits of the lecture, bound to a store, for menus, buttons and the clicker."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from hvgui.base.errors import InputError
from hvgui.lecture import Lecture, Slide, UnreadableSlide
from hvgui.state import lecture_edits, pane_edits, presenting, slide_edits
from hvgui.state.document import Document, Edit
from hvgui.state.store import Store


class LectureEditor:
    """Reads and edits the lecture. It keeps no state; any complaint goes to `complain`.

    `side_by_side` returns the two panes that the user has put beside each other, if there are two.
    """

    def __init__(
        self,
        store: Store,
        complain: Callable[[str], object],
        side_by_side: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self._store = store
        self.complain = complain
        self._side_by_side = side_by_side

    @property
    def slides(self) -> Lecture:
        return self._store.document.lecture

    @property
    def index(self) -> int | None:
        return self._store.document.index

    @property
    def step(self) -> int:
        return self._store.document.step

    @property
    def slide(self) -> Slide | UnreadableSlide | None:
        return self._store.document.slide

    # Moving through it

    def begin(self, lecture: Lecture, index: int = 0) -> None:
        """Start on another lecture. Undo does not reach back into the old one."""
        self._jump(partial(lecture_edits.set_lecture, lecture=lecture, index=index))
        self._store.forget_history()

    def show(self, slide: Slide) -> None:
        """Show the one scene of a slide, as its steps leave it. It need not be in the lecture."""
        (scene,) = slide.finished.scenes
        self._store.jump(partial(pane_edits.show_scene, scene=scene, text=slide.text))

    def go_to(self, index: int, step: int = 0) -> None:
        self._jump(partial(presenting.go_to, index=index, step=step))

    def walk(self, direction: int) -> None:
        """Do the next thing (1), or undo the last (−1), as the clicker does."""
        here = presenting.position(self._store.document)
        if here and presenting.neighbour(self.slides, here, direction):
            self._jump(partial(presenting.advance, direction=direction))

    def back_to_saved(self) -> None:
        self._jump(lecture_edits.back_to_saved)

    def return_to_slide(self) -> None:
        """Show the current slide again, with any changes that its panes still hold."""
        self._apply(presenting.return_to_slide)

    # The list of slides. Where no indices are given, the current slide is meant.

    def add(self) -> None:
        """Add what is on view: one pane, two side by side, or else a slide of words."""
        self._apply(partial(lecture_edits.add_slide, pane_ids=self._panes_on_view()))

    def add_words(self) -> None:
        self._apply(partial(lecture_edits.add_slide, pane_ids=()))

    def insert(self, slides: Lecture) -> None:
        self._jump(partial(lecture_edits.insert_slides, slides=slides))

    def duplicate(self, indices: Collection[int] = ()) -> None:
        self._jump(partial(lecture_edits.duplicate_slides, indices=self._chosen(indices)))

    def delete(self, indices: Collection[int] = ()) -> None:
        chosen = self._chosen(indices)
        edit = partial(lecture_edits.delete_slides, indices=chosen)
        if len(self.slides) > len(chosen):
            self._jump(edit)
        else:  # no other slide takes their place, so nothing need stop
            self._apply(edit)

    def move(self, gap: int, indices: Collection[int] = (), section: str | None = None) -> None:
        chosen = self._chosen(indices)
        self._apply(partial(lecture_edits.move_slides, indices=chosen, gap=gap, section=section))

    def name_section(self, name: str) -> None:
        self._apply(partial(lecture_edits.name_section, name=name))

    # The current slide

    def update(self) -> None:
        self._apply(partial(slide_edits.update_slide, pane_ids=self._panes_on_view()))

    def reword(self, **parts: Any) -> None:
        """Set parts of the slide's text. A run of typing in one is one step of undo."""

        def edit(document: Document) -> Document:
            text = slide_edits.current_slide(document).text
            return slide_edits.set_text(document, replace(text, **parts))

        self._apply(edit, merge_key=(self.index, *parts))

    def set_notes(self, notes: str) -> None:
        self._apply(partial(slide_edits.set_notes, notes=notes), merge_key=(self.index, "notes"))

    def record_step(self) -> None:
        self._jump(slide_edits.record_step)

    def record_line(self) -> None:
        self._apply(slide_edits.record_line)

    def delete_step(self) -> None:
        self._jump(slide_edits.delete_step)

    def move_step(self, direction: int) -> None:
        self._jump(partial(slide_edits.move_step, direction=direction))

    def _chosen(self, indices: Collection[int]) -> Collection[int]:
        return indices or ([] if self.index is None else [self.index])

    def _panes_on_view(self) -> Sequence[str]:
        document = self._store.document
        if document.shows_words:
            return ()
        return self._side_by_side() or presenting.panes_on_show(document)

    def _apply(self, edit: Edit, merge_key: Hashable = None) -> None:
        try:
            self._store.apply(edit, merge_key=merge_key)
        except InputError as error:
            self.complain(str(error))

    def _jump(self, edit: Edit) -> None:
        try:
            self._store.jump(edit)
        except InputError as error:
            self.complain(str(error))
            return
        if isinstance(self.slide, UnreadableSlide):
            self.complain(f"This slide cannot be shown, but is kept. {self.slide.reason}")
