"""Moving a document on to the new code of a panel whose file has been loaded again."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from hvgui.base.errors import InputError
from hvgui.lecture import Slide, UnreadableSlide
from hvgui.lecture.slide_records import reread
from hvgui.model import Panel, with_values
from hvgui.model.failures import blaming
from hvgui.scene import Scene, Sweep
from hvgui.state.document import Document, PaneState, StoredScene


def _carried_params(old: Scene, params: Any, panel: Panel[Any, Any]) -> tuple[Any, list[str]]:
    """Keep the values that the user has changed, and say why the new panel refuses any."""
    carried = panel.params()
    refusals = []
    for name, value in old.values_of(params).items():
        if value == old.panel.parameters[name].default:
            continue
        try:
            with blaming(panel.file):
                # Alone, so that it resets none of the others.
                checked = getattr(with_values(carried, **{name: value}), name)
                carried = replace(carried, **{name: checked})
        except InputError as error:
            refusals.append(f"One of your values could not be kept. {error.on_screen}")
    return carried, refusals


def _carried_scene(old: Scene, panel: Panel[Any, Any]) -> Scene:
    params, _ = _carried_params(old, old.params, panel)
    scene = Scene(panel, params, hidden=old.hidden, view=old.view)
    if old.pin is not None:
        pin, _ = _carried_params(old, old.pin, panel)
        scene = replace(scene, pin=pin)
    if sweep := old.sweep:
        with suppress(InputError):
            ends = sweep.low, sweep.high
            scene = replace(scene, sweep=Sweep.checked(panel, sweep.parameter, ends, sweep.readout))
    return scene


class Reload:
    """An edit for every state in the history. A slide that no longer fits is kept, unreadable."""

    def __init__(self, old_id: str, panel: Panel[Any, Any]) -> None:
        self._old_id = old_id
        self._panel = panel
        self._opening = StoredScene({"panel": panel.id})
        self._slides: dict[Slide | UnreadableSlide, Slide | UnreadableSlide] = {}

    def __call__(self, document: Document) -> Document:
        return replace(
            document,
            ways_back=(),
            panes=tuple(map(self._pane, document.panes)),
            lecture=tuple(map(self._slide, document.lecture)),
        )

    def refusals(self, document: Document) -> list[str]:
        """Return a sentence for each value in the document's panes that the new code refuses."""
        sentences = []
        for pane in document.panes:
            if pane.panel_id == self._old_id and (scene := pane.loaded_scene):
                _, refused = _carried_params(scene, scene.params, self._panel)
                sentences += refused
        return sentences

    def _pane(self, pane: PaneState) -> PaneState:
        if pane.panel_id != self._old_id:
            return pane
        if pane.is_untouched:
            return replace(pane, content=self._opening)
        if pane.loaded_scene is None:
            return pane
        has_preset = any(preset.name == pane.preset for preset in self._panel.presets)
        return replace(
            pane,
            content=_carried_scene(pane.loaded_scene, self._panel),
            preset=pane.preset if has_preset else "",
        )

    def _slide(self, slide: Slide | UnreadableSlide) -> Slide | UnreadableSlide:
        if isinstance(slide, Slide) and all(each.panel.id != self._old_id for each in slide.scenes):
            return slide
        if slide not in self._slides:  # once, so that equal lectures stay equal
            self._slides[slide] = reread(slide)
        return self._slides[slide]
