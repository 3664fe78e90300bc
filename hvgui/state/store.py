"""The store: it holds the document, and owns undo, redo, the autosave and "modified"."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from hvgui.lecture import Lecture
from hvgui.state.autosave import WorkingState
from hvgui.state.document import Document, Edit

_MOST_UNDO_STEPS = 200


class Activity(Enum):
    """Something that keeps changing a pane. All that it does is one step of undo."""

    DRAG = auto()
    PLAYBACK = auto()
    TRAINING = auto()


@dataclass(frozen=True)
class Change:
    """What a listener is told. It reads the rest from the store."""

    panes: frozenset[str] = frozenset()  # whose state or activities have changed
    jumped: frozenset[str] = frozenset()  # whose scene was replaced, by a preset or a slide, say
    layout: bool = False  # which panes are open, or what is in front
    lecture: bool = False  # its slides, the place in it, or its file
    stepped: bool = False  # the slide has just taken its next build step


Listener = Callable[[Change], None]
Stop = Callable[[], object]


def _same_work(first: Document, second: Document) -> bool:
    """Whether two documents differ at most in what is in front, which is no step of undo."""
    return replace(first, active=second.active, shows_words=second.shows_words) == second


def _changed_panes(before: Document, after: Document) -> frozenset[str]:
    old = {pane.id: pane for pane in before.panes}
    return frozenset(
        pane.id for pane in after.panes if old.get(pane.id) is not pane and old.get(pane.id) != pane
    )


def _layout(document: Document) -> tuple[object, ...]:
    open_ids = [pane.id for pane in document.panes if pane.is_open]
    return document.active, document.shows_words, open_ids


def _place_in_lecture(document: Document) -> tuple[object, ...]:
    return document.lecture, document.index, document.step, document.slide_panes


class Store:
    """Applies edits to the document, remembers its past, and tells listeners what has changed."""

    def __init__(self) -> None:
        self.document = Document.opening()
        self.path: Path | None = None  # the lecture's file
        self.digest = ""  # of that file, when it was opened or last saved
        self._saved: Lecture | None = ()
        self._past = [self.document]  # its last is the latest state that was recorded
        self._future: list[Document] = []
        self._merge_key: Hashable = None
        self._activities: dict[Stop, tuple[str, Activity]] = {}
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def close(self) -> None:
        """Tell nobody of anything more."""
        self._listeners.clear()

    # Edits

    def apply(self, edit: Edit, pane_id: str | None = None, merge_key: Hashable = None) -> None:
        """Apply an edit, which may be of a pane. A run with one `merge_key` is one step of undo."""
        self._commit(edit(self.document), pane_id, merge_key=merge_key)

    def jump(self, edit: Edit, pane_id: str | None = None) -> None:
        """Apply an edit that replaces a scene. Whatever was changing that scene stops first."""
        before = self.document
        after = edit(before)
        jumped = _changed_panes(before, after) | {pane_id or after.active}
        for stop, (owner, activity) in list(self._activities.items()):
            if owner in jumped or activity is Activity.DRAG or after.find_pane(owner) is None:
                self._stop(stop)
        if self.document is not before:  # stopping made an edit of its own
            after = edit(self.document)
        self._commit(after, pane_id, jumped=jumped)

    def retract(self, edit: Edit) -> None:
        """Apply an edit that takes back a change which failed. That change is no step to undo."""
        before = self.document
        self.document = edit(before)
        if len(self._past) > 1 and _same_work(self._past[-2], self.document):
            self._past.pop()
        self._announce(before)

    def rewrite(self, edit: Edit) -> None:
        """Apply an edit to the whole history, as if things had always been so."""
        self.stop_activities(activities=[Activity.DRAG, Activity.PLAYBACK])
        before = self.document
        self.document = edit(before)
        self._past = list(map(edit, self._past))
        self._future = list(map(edit, self._future))
        if self._saved is not None:
            self._saved = edit(replace(before, lecture=self._saved, index=None)).lecture
        self._announce(before, jumped=_changed_panes(before, self.document))

    # Undo

    def undo(self) -> None:
        self._stop_before_going_to(self._past[max(len(self._past) - 2, 0)])
        if len(self._past) > 1:
            undone = self._past.pop()
            self._future.append(undone)
            earlier = self._past[-1]
            # Show the pane in which the change was made, unless it was a move between slides.
            pane = earlier.find_pane(undone.active)
            if pane and pane.is_open and earlier.index == undone.index:
                earlier = replace(earlier, active=undone.active, shows_words=undone.shows_words)
            self._travel(earlier)

    def redo(self) -> None:
        self._stop_before_going_to((self._future or self._past)[-1])
        if self._future:
            self._past.append(self._future.pop())
            self._travel(self._past[-1])

    def forget_history(self) -> None:
        self._past = [self.document]
        self._future = []
        self._merge_key = None

    # Activities

    def begin_activity(self, pane_id: str, activity: Activity, stop: Stop) -> None:
        """Note that a pane is being changed. `stop` ends that early, and also names it."""
        self._activities[stop] = pane_id, activity

    def end_activity(self, stop: Stop) -> None:
        if stop in self._activities:
            pane_id, _ = self._activities.pop(stop)
            if not self.activities_in(pane_id):
                self._record(pane_id)
            self._notify(Change(panes=frozenset({pane_id})))

    def activities_in(self, pane_id: str | None) -> set[Activity]:
        return {activity for owner, activity in self._activities.values() if owner == pane_id}

    def stop_activities(
        self, pane_id: str | None = None, activities: Collection[Activity] = tuple(Activity)
    ) -> None:
        """Stop these activities, in one pane or in all."""
        for stop, (owner, activity) in list(self._activities.items()):
            if pane_id in (None, owner) and activity in activities:
                self._stop(stop)

    # The lecture's file, and the autosave

    @property
    def modified(self) -> bool:
        """Whether the lecture differs from its file."""
        return self.document.lecture != self._saved

    def mark_saved(self, path: Path | None, digest: str, lecture: Lecture | None) -> None:
        """Note what the lecture's file holds, or None if that is not known."""
        self.path = path
        self.digest = digest
        self._saved = lecture
        self._notify(Change(lecture=True))

    @property
    def working_state(self) -> WorkingState:
        """All that the autosave keeps."""
        return WorkingState(self.document, self.path, self.digest, modified=self.modified)

    def resume(self, state: WorkingState) -> None:
        """Go on from an autosave. Undo does not reach back past it."""
        self.jump(lambda _: state.document)
        self.forget_history()
        self.mark_saved(
            state.path, state.digest, None if state.modified else state.document.lecture
        )

    def _stop(self, stop: Stop) -> None:
        if stop in self._activities:
            stop()
            self.end_activity(stop)

    def _commit(
        self,
        after: Document,
        pane_id: str | None,
        merge_key: Hashable = None,
        jumped: frozenset[str] = frozenset(),
    ) -> None:
        before = self.document
        self.document = after
        if not self.activities_in(pane_id) and not _same_work(before, after):
            self._record(pane_id, merge_key)
        self._announce(before, jumped)

    def _record(self, pane_id: str | None, merge_key: Hashable = None) -> None:
        state = self._with_busy_panes(self.document, as_in=self._past[-1])
        if _same_work(self._past[-1], state):
            return
        pane = state.find_pane(pane_id) if pane_id else None
        if pane and pane.is_open:
            state = replace(state, active=pane.id)
        if merge_key is not None and merge_key == self._merge_key:
            self._past.pop()
        self._past = [*self._past[-_MOST_UNDO_STEPS:], state]
        self._future = []
        self._merge_key = merge_key

    def _with_busy_panes(self, document: Document, as_in: Document) -> Document:
        """Take from another document the panes that have an activity, whose step is unfinished."""
        for pane_id, _ in self._activities.values():
            if pane := as_in.find_pane(pane_id):
                document = document.with_pane(pane)
        return document

    def _stop_before_going_to(self, document: Document) -> None:
        """Stop every activity, except training in a pane that undo or redo leaves alone."""
        recorded = self._past[-1]
        for stop, (owner, activity) in list(self._activities.items()):
            will_change = document.find_pane(owner) != recorded.find_pane(owner)
            if will_change or owner == self.document.active or activity is not Activity.TRAINING:
                self._stop(stop)

    def _travel(self, document: Document) -> None:
        before = self.document
        document = self._with_busy_panes(document, as_in=before)
        self.document = document
        self._merge_key = None
        self._announce(before, jumped=_changed_panes(before, document))

    def _announce(self, before: Document, jumped: frozenset[str] = frozenset()) -> None:
        after = self.document
        change = Change(
            panes=_changed_panes(before, after) | jumped,
            jumped=jumped,
            layout=_layout(before) != _layout(after),
            lecture=_place_in_lecture(before) != _place_in_lecture(after),
            stepped=len(after.ways_back) == len(before.ways_back) + 1,
        )
        if change != Change():
            self._notify(change)

    def _notify(self, change: Change) -> None:
        for listener in list(self._listeners):
            listener(change)
