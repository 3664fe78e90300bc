"""Edits of panes. Each is a plain function that returns a new document, or raises InputError."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from hvgui.base.errors import InputError
from hvgui.figure.description.view import View
from hvgui.lecture import SlideText
from hvgui.lecture.slides import assets_of
from hvgui.model.kinds import Purpose
from hvgui.model.parameters import value_for, with_value_for
from hvgui.scene import Scene
from hvgui.state.document import Document, PaneState


def set_scene(document: Document, pane_id: str, scene: Scene) -> Document:
    pane = document.pane(pane_id)
    if scene == pane.loaded_scene:
        return document
    return document.with_pane(replace(pane, content=scene))


def set_params(document: Document, pane_id: str, params: Any) -> Document:
    return set_scene(document, pane_id, document.pane(pane_id).scene.with_params(params))


def set_view(document: Document, pane_id: str, view: View) -> Document:
    return set_scene(document, pane_id, replace(document.pane(pane_id).scene, view=view))


def pass_on_view(document: Document, pane_id: str, neighbour_id: str) -> Document:
    """Give a pane's view to its neighbour, if the two share their axes."""
    pane = document.pane(pane_id)
    neighbour = document.find_pane(neighbour_id)
    if neighbour and neighbour.shares_axes and pane.shares_axes:
        return set_view(document, neighbour_id, pane.scene.view)
    return document


def share_axes(document: Document, pane_ids: list[str], is_shared: bool) -> Document:
    """Make two panes zoom together, from the view of the first, or let them go their own ways."""
    for pane_id in pane_ids:
        document = document.with_pane(replace(document.pane(pane_id), shares_axes=is_shared))
    return pass_on_view(document, pane_ids[0], neighbour_id=pane_ids[1])


def record_answers(document: Document, pane_id: str, params: Any) -> Document:
    """Set parameters that hold answers which the class has just given."""
    document = set_params(document, pane_id, params)
    return document.with_pane(replace(document.pane(pane_id), has_new_answers=True))


def discard_answers(document: Document, pane_id: str) -> Document:
    params = with_value_for(document.pane(pane_id).scene.params, Purpose.ANSWERS, None)
    return set_params(document, pane_id, params)


def reset_pane(document: Document, pane_id: str) -> Document:
    """Put a pane back to its panel's opening scene."""
    return document.with_pane(PaneState.opening(pane_id, document.pane(pane_id).panel_id))


def load_preset(document: Document, pane_id: str, name: str) -> Document:
    """Go to a preset. The pin and the sweep stay, to compare by; a slide's words do not."""
    pane = document.pane(pane_id)
    panel = pane.scene.panel
    scene = replace(pane.scene.with_params(panel.preset(name)), hidden=frozenset(), view=View())
    preset = "" if name == panel.presets[0].name else name
    document = document.with_pane(replace(pane, preset=preset, text=SlideText()))
    return _replace_scene(document, pane_id, scene)


def activate(document: Document, pane_id: str) -> Document:
    """Make a pane the active one, and open it if it was closed."""
    pane = document.pane(pane_id)
    if not pane.is_open:
        document = document.with_pane(replace(pane, is_open=True))
    return replace(document, active=pane_id, shows_words=False)


def _unused_id(document: Document, panel_id: str) -> str:
    names = (panel_id if number == 1 else f"{panel_id}#{number}" for number in count(1))
    return next(name for name in names if document.find_pane(name) is None)


def open_panel(document: Document, panel_id: str) -> Document:
    """Activate a pane of the panel: the active one, or the first that is open, or a new one.

    If all its panes are closed, they all open again.
    """
    panes = [pane for pane in document.panes if pane.panel_id == panel_id]
    if panes:
        best = max(panes, key=lambda pane: (pane.id == document.active, pane.is_open))
        if not best.is_open:
            for pane in panes:
                document = activate(document, pane.id)
        return activate(document, best.id)
    pane = PaneState.opening(_unused_id(document, panel_id), panel_id)
    return activate(replace(document, panes=(*document.panes, pane)), pane.id)


def _with_copy(document: Document, pane: PaneState) -> tuple[Document, str]:
    """Add a pane under an unused id, after the others of its panel, and return that id too."""
    copy = replace(pane, id=_unused_id(document, pane.panel_id))
    alike = [place for place, each in enumerate(document.panes) if each.panel_id == pane.panel_id]
    after = alike[-1] + 1 if alike else len(document.panes)
    panes = (*document.panes[:after], copy, *document.panes[after:])
    return replace(document, panes=panes), copy.id


def duplicate_pane(document: Document) -> Document:
    """Open a copy of the active pane. From here on each has its own parameters."""
    document, copy_id = _with_copy(
        document, replace(document.pane(), has_new_answers=False, shares_axes=False)
    )
    return activate(document, copy_id)


def duplicate_to_compare(document: Document) -> Document:
    """Open a copy of the active pane that shares its axes."""
    original_id = document.active
    document = duplicate_pane(document)
    return share_axes(document, [original_id, document.active], is_shared=True)


def keep_panes(document: Document, panes: Iterable[PaneState]) -> Document:
    """Bring in those of another document's panes that hold work, beside any that do so here."""
    for pane in panes:
        if pane.is_untouched:
            continue
        namesake = document.find_pane(pane.id)
        if namesake and namesake.is_untouched:
            document = document.with_pane(replace(pane, is_open=pane.is_open or namesake.is_open))
        else:
            document, _ = _with_copy(document, pane)
    return document


def close_pane(document: Document, pane_id: str) -> Document:
    """Close a pane. A panel's only pane keeps its scene, for when the panel is next opened."""
    closing = document.pane(pane_id)
    others = [pane for pane in document.panes if pane.is_open and pane is not closing]
    if not others:
        raise InputError("The last pane cannot be closed.")
    alike = [pane for pane in others if pane.panel_id == closing.panel_id]
    if document.active == pane_id:
        later = document.panes[document.panes.index(closing) :]
        neighbour = next((pane for pane in others if pane in later), others[-1])
        document = replace(document, active=(alike[0] if alike else neighbour).id)
    if alike and closing not in panes_with_unkept_answers(document):
        return replace(
            document, panes=tuple(pane for pane in document.panes if pane is not closing)
        )
    return document.with_pane(replace(closing, is_open=False))


def _answers(pane: PaneState) -> Any:
    scene = pane.loaded_scene
    return value_for(scene.params, Purpose.ANSWERS) if scene else None


def panes_with_unkept_answers(document: Document) -> list[PaneState]:
    """Return the panes in which the class has given answers that no slide holds."""
    answered = [pane for pane in document.panes if pane.has_new_answers and _answers(pane)]
    kept = assets_of(document.lecture) if answered else []
    return [pane for pane in answered if _answers(pane) not in kept]


def _nearest_preset(scene: Scene) -> str:
    def differences(name: str) -> int:
        preset = scene.values_of(scene.panel.preset(name))
        return sum(value != getattr(scene.params, key) for key, value in preset.items())

    return min((preset.name for preset in scene.panel.presets), key=differences)


def _replace_scene(document: Document, pane_id: str, scene: Scene) -> Document:
    """Set a pane's scene, and keep any answers of the class that no slide holds.

    They join the new scene or, if that has answers of its own, move to a second pane.
    """
    pane = document.pane(pane_id)
    if pane in panes_with_unkept_answers(document):
        if value_for(scene.params, Purpose.ANSWERS) is None:
            params = with_value_for(scene.params, Purpose.ANSWERS, _answers(pane))
            return set_scene(document, pane_id, replace(scene, params=params))
        document, _ = _with_copy(document, pane)
    return set_scene(document.with_pane(replace(pane, has_new_answers=False)), pane_id, scene)


def _show_in_active_pane(document: Document, scene: Scene, text: SlideText) -> Document:
    document = _replace_scene(document, document.active, scene)
    preset = _nearest_preset(scene)
    if preset == scene.panel.presets[0].name:
        preset = ""
    return document.with_pane(replace(document.pane(), text=text, preset=preset))


def show_scene(document: Document, scene: Scene, text: SlideText) -> Document:
    """Show a scene in a pane of its panel."""
    return _show_in_active_pane(open_panel(document, scene.panel.id), scene, text)


def show_scenes(
    document: Document, scenes: Sequence[Scene], text: SlideText
) -> tuple[Document, tuple[str, ...]]:
    """Show each scene in a pane of its own, and return those panes. The first becomes active."""
    pane_ids: list[str] = []
    for scene in scenes:
        document = open_panel(document, scene.panel.id)
        if len(scenes) > 1:
            alike = (pane for pane in document.panes if pane.panel_id == scene.panel.id)
            free = next((pane.id for pane in alike if pane.id not in pane_ids), None)
            document = activate(document, free) if free else duplicate_pane(document)
        document = _show_in_active_pane(document, scene, text)
        pane_ids.append(document.active)
    return activate(document, pane_ids[0]) if pane_ids else document, tuple(pane_ids)
