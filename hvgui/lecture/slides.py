"""A slide is words over no scene, one or two, with build steps. A lecture is a list of slides."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hvgui.base.errors import InputError
from hvgui.base.numerals import counted
from hvgui.data import Asset
from hvgui.lecture.words.text import SlideText
from hvgui.scene import Scene
from hvgui.scene.changes import SceneChange, describe_change

MOST_SCENES = 2
MOST_STEPS = 100


@dataclass(frozen=True)
class BuildStep:
    """What one press of the clicker does: it reveals lines of the words, and changes scenes.

    There is a change for each of the slide's scenes, or none at all.
    """

    changes: tuple[SceneChange, ...] = ()
    lines: int = 0

    @classmethod
    def between(
        cls, before: tuple[Scene, ...], after: tuple[Scene, ...], lines: int = 0
    ) -> "BuildStep":
        changes = tuple(map(SceneChange.between, before, after))
        return cls(changes if any(changes) else (), lines)

    def __bool__(self) -> bool:
        return bool(self.changes or self.lines)

    def applied_to(self, scenes: tuple[Scene, ...]) -> tuple[Scene, ...]:
        if not self.changes:
            return scenes
        pairs = zip(self.changes, scenes, strict=True)
        return tuple(change.applied_to(scene) for change, scene in pairs)


@dataclass(frozen=True)
class SlideState:
    """What the audience sees at one moment. The last `hidden_lines` of the words are to come."""

    scenes: tuple[Scene, ...]
    text: SlideText = SlideText()
    hidden_lines: int = 0


@dataclass(frozen=True)
class Slide:
    """The scenes are as they stand before the first step. A run of one `section` is a section."""

    scenes: tuple[Scene, ...] = ()
    text: SlideText = SlideText()
    steps: tuple[BuildStep, ...] = ()
    notes: str = ""  # the speaker's, in Markdown
    section: str = ""

    @classmethod
    def of(cls, scene: Scene, title: str = "", words: str = "") -> "Slide":
        return cls((scene,), SlideText(title, words))

    @property
    def title(self) -> str:
        """What lists call it, as plain text."""
        return self.text.label or " and ".join(scene.panel.title for scene in self.scenes)

    @property
    def assets(self) -> list[Asset]:
        """The data, weights and pictures that it holds."""
        states = (self.after(step) for step in range(len(self.steps) + 1))
        used = (asset for state in states for scene in state.scenes for asset in scene.assets)
        return list(dict.fromkeys((*used, *self.text.pictures)))

    def after(self, steps: int) -> SlideState:
        """Return the slide as it stands after that many of its steps."""
        scenes = self.scenes
        for step in self.steps[:steps]:
            scenes = step.applied_to(scenes)
        return SlideState(scenes, self.text, sum(step.lines for step in self.steps[steps:]))

    @property
    def finished(self) -> SlideState:
        return self.after(len(self.steps))

    def only_scene(self, purpose: str) -> Scene:
        """Return its one scene as its steps leave it, or say that the purpose needs one."""
        if len(self.scenes) != 1:
            has = "two scenes" if self.scenes else "words only"
            raise InputError(f"{purpose} needs a slide with one scene, and this slide has {has}.")
        return self.finished.scenes[0]

    def with_scene(self, scene: Scene) -> "Slide":
        """Return the slide with another scene, which no step changes again."""
        return replace(self, scenes=(scene,), steps=())

    def describe_step(self, number: int) -> str:
        """Return what a step does, counting from 1, as a sentence in plain text."""
        lines = self.steps[number - 1].lines
        phrases = [f"reveal {'a line' if lines == 1 else counted(lines, 'line')}"] if lines else []
        sides = (" on the left", " on the right") if len(self.scenes) > 1 else ("",)
        states = self.after(number - 1), self.after(number)
        for before, after, side in zip(states[0].scenes, states[1].scenes, sides, strict=False):
            phrases += [phrase + side for phrase in describe_change(before, after)]
        sentence = ", ".join(phrases) or "change nothing"
        return sentence[0].upper() + sentence[1:]


@dataclass(frozen=True, eq=False)
class UnreadableSlide:
    """A slide that could not be read. It is kept as it was found, and saved again unchanged."""

    title: str
    reason: str
    record: Any
    assets: Mapping[str, Any]


Lecture = tuple[Slide | UnreadableSlide, ...]


def readable_slides(lecture: Lecture) -> tuple[Slide, ...]:
    return tuple(slide for slide in lecture if isinstance(slide, Slide))


def assets_of(lecture: Lecture) -> list[Asset]:
    """Return the data, weights and pictures that the lecture's slides use."""
    return [asset for slide in readable_slides(lecture) for asset in slide.assets]
