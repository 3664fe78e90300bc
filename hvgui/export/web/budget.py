"""How many frames each slider gets. No clock is read, so the same slides give the same bytes."""

from collections.abc import Sequence
from typing import TypeVar

from hvgui.data import Photograph, Table
from hvgui.lecture import Slide
from hvgui.scene import Scene

T = TypeVar("T")

MOST_BYTES = 25 * 10**6  # what mail and course sites commonly accept
FRAME_BYTES = 20 * 10**6  # the rest is for words, typefaces and errors of estimate
MOST_POSITIONS = 25
SLOW_POSITIONS = 17
LEAST_POSITIONS = 5
MOST_SLIDERS = 150  # in a lecture with more, only each slide's last state has its sliders
_PROMISED = 0.6  # of an equal share, which is kept for every slider that is still to come
_MOST_BORROWED = 1 / 8  # of all that is not promised


def position_count(scene: Scene) -> int:
    """Return the most positions for a scene's slider. A panel that needs a sketch is slow."""
    has_data = any(isinstance(asset, Table | Photograph) for asset in scene.assets)
    return SLOW_POSITIONS if scene.panel.sketch or has_data else MOST_POSITIONS


def scenes_by_step(slide: Slide) -> list[tuple[Scene, ...]]:
    return [slide.after(step).scenes for step in range(len(slide.steps) + 1)]


def distinct_states(slide: Slide) -> list[tuple[Scene, ...]]:
    """Return each state of a slide's scenes once, the finished one first."""
    states: list[tuple[Scene, ...]] = []
    for scenes in reversed(scenes_by_step(slide)):
        if scenes not in states:
            states.append(scenes)
    return states


def evenly_chosen(items: Sequence[T], count: int) -> list[T]:
    """Return at most `count` of the items, with the first and the last among them."""
    if len(items) <= count:
        return list(items)
    return [items[round(at * (len(items) - 1) / (count - 1))] for at in range(count)]


class SizeBudget:
    """Shares the page's bytes among its sliders. Most need little, so one may borrow."""

    def __init__(self, slides: Sequence[Slide]) -> None:
        in_all_steps = sum(len(scenes) for slide in slides for scenes in distinct_states(slide))
        self.slides_every_step = in_all_steps <= MOST_SLIDERS
        in_last_steps = sum(len(slide.scenes) for slide in slides)
        self._sliders_left = in_all_steps if self.slides_every_step else in_last_steps
        self._bytes_left = FRAME_BYTES
        self._promised = _PROMISED * FRAME_BYTES / max(self._sliders_left, 1)

    def positions(self, first_bytes: int, further_bytes: int) -> int:
        """Return how many frames the next slider can have, given the cost of one and of another."""
        spare = self._bytes_left - self._promised * self._sliders_left
        equal_share = self._bytes_left / max(self._sliders_left, 1)
        share = max(equal_share, self._promised + _MOST_BORROWED * spare)
        return max(1 + int((share - first_bytes) / max(further_bytes, 1)), LEAST_POSITIONS)

    def spend(self, size: int, sliders: int) -> None:
        self._bytes_left -= size
        self._sliders_left -= sliders
