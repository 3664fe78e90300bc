"""The document: the lecture, the place in it, and the panes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from hvgui.data import Asset
from hvgui.lecture import BuildStep, Lecture, Slide, SlideText, UnreadableSlide
from hvgui.lecture.scene_records import SceneReader
from hvgui.lecture.slides import assets_of
from hvgui.panels.catalogue import BUILT_IN
from hvgui.scene import Scene


class StoredScene:
    """A scene that is still a record, so that its panel is imported only when it is shown."""

    def __init__(self, record: dict[str, Any], assets: Mapping[str, Any] | None = None) -> None:
        self.record = record
        self.assets = assets or {}
        self.panel_id = str(record.get("panel"))
        self.scene: Scene | None = None  # once it has been read

    @property
    def is_untouched(self) -> bool:
        return self.record.keys() == {"panel"}

    def read(self) -> Scene:
        if self.scene is None:
            scene = SceneReader(self.assets).scene(self.record)
            self.scene = Scene.opening(scene.panel) if self.is_untouched else scene
        return self.scene

    def __eq__(self, other: object) -> bool:
        """It equals the scene that it was read as, so a drag there and back is no change."""
        return other is self or (self.scene is not None and self.scene == other)


@dataclass(frozen=True)
class PaneState:
    """One scene on screen, with an identity of its own. Two panes may show the same panel.

    The text is that of the slide that the scene came from.
    """

    id: str
    content: Scene | StoredScene
    text: SlideText = SlideText()
    preset: str = ""  # the one that Reset returns to; the first, if this is empty
    is_open: bool = True
    has_new_answers: bool = False  # the class gave them here, and they may be in no slide
    shares_axes: bool = False  # with a pane of its panel that stands beside it

    @classmethod
    def opening(cls, pane_id: str, panel_id: str) -> "PaneState":
        return cls(pane_id, StoredScene({"panel": panel_id}))

    @property
    def panel_id(self) -> str:
        content = self.content
        return content.panel.id if isinstance(content, Scene) else content.panel_id

    @property
    def is_untouched(self) -> bool:
        return isinstance(self.content, StoredScene) and self.content.is_untouched

    @property
    def scene(self) -> Scene:
        """The scene, which loads its panel. Raises InputError if that is missing or broken."""
        return self.content if isinstance(self.content, Scene) else self.content.read()

    @property
    def loaded_scene(self) -> Scene | None:
        """The scene, if it can be had without loading anything."""
        return self.content if isinstance(self.content, Scene) else self.content.scene

    @property
    def slide(self) -> Slide:
        return Slide((self.scene,), self.text)


@dataclass(frozen=True)
class Document:
    """Everything that undo restores and the autosave keeps. The active pane is always open."""

    panes: tuple[PaneState, ...]
    active: str
    lecture: Lecture = ()
    index: int | None = None  # of the current slide
    step: int = 0  # how many of its build steps have been taken
    slide_panes: tuple[str, ...] = ()  # those that its scenes were put into
    shows_words: bool = False  # it has no scene, and the user has turned to no pane since
    # What takes back each of the latest steps, where the lecturer may have improvised before it.
    ways_back: tuple[BuildStep, ...] = field(default=(), compare=False)

    @classmethod
    def opening(cls) -> "Document":
        """Return the document of a first launch: a pane for each built-in panel, the first open."""
        first, *others = (PaneState.opening(each.id, each.id) for each in BUILT_IN)
        return cls((first, *(replace(pane, is_open=False) for pane in others)), active=first.id)

    def find_pane(self, pane_id: str) -> PaneState | None:
        return self._panes_by_id.get(pane_id)

    @cached_property
    def _panes_by_id(self) -> dict[str, PaneState]:
        return {pane.id: pane for pane in self.panes}

    def pane(self, pane_id: str | None = None) -> PaneState:
        """Return a pane that exists; by default, the active one."""
        pane = self.find_pane(pane_id or self.active)
        assert pane is not None, f"there is no pane {pane_id}"
        return pane

    def with_pane(self, pane: PaneState) -> "Document":
        """Return the document with this pane in place of the one that has its id."""
        return replace(self, panes=tuple(pane if old.id == pane.id else old for old in self.panes))

    @property
    def slide(self) -> Slide | UnreadableSlide | None:
        return None if self.index is None else self.lecture[self.index]

    @property
    def shows_slide(self) -> bool:
        """Whether the current slide is on show, and not another pane or preset."""
        slide = self.slide
        if not isinstance(slide, Slide):
            return False
        if not slide.scenes:
            return self.shows_words
        panes = [pane for pane in map(self.find_pane, self.slide_panes) if pane and pane.is_open]
        found = [(pane.panel_id, pane.text) for pane in panes]
        expected = [(scene.panel.id, slide.text) for scene in slide.scenes]
        return self.active in self.slide_panes and found == expected

    @property
    def assets(self) -> list[Asset]:
        """The data and weights that are open, in panes or in the lecture."""
        scenes = (pane.loaded_scene for pane in self.panes)
        in_panes = [asset for scene in scenes if scene for asset in scene.assets]
        return in_panes + assets_of(self.lecture)


Edit = Callable[[Document], Document]
