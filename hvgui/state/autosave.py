"""The working state, kept in a folder so that it outlives the process."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hvgui.base.errors import InputError
from hvgui.base.writing import clear_abandoned_drafts, write_atomically
from hvgui.lecture import Slide, SlideText
from hvgui.lecture.files import asset_text
from hvgui.lecture.migrations import VERSION, migrate_slide
from hvgui.lecture.scene_records import Assets, scene_record
from hvgui.lecture.slide_records import SlideReader, assets_used_by, slide_record, text_record
from hvgui.panels.registry import REGISTRY
from hvgui.scene import Scene
from hvgui.state.document import Document, PaneState, StoredScene

_STATE_FILE = "state.json"
_ASSET_FILE = "asset-{}.json"


@dataclass(frozen=True)
class WorkingState:
    """A document, with what is known of its lecture's file."""

    document: Document
    path: Path | None = None
    digest: str = ""  # of that file, when it was opened or last saved
    modified: bool = False
    was_quit: bool = False  # rather than killed

    @property
    def holds_work(self) -> bool:
        return self.modified or not all(pane.is_untouched for pane in self.document.panes)

    def after_quitting(self) -> "WorkingState":
        """Return what a proper quit keeps: the panes, without the lecture or its words."""
        panes = tuple(
            replace(pane, text=SlideText(), has_new_answers=False) for pane in self.document.panes
        )
        return WorkingState(Document(panes, self.document.active), was_quit=True)


def _pane_record(pane: PaneState, assets: Assets) -> dict[str, Any]:
    if isinstance(pane.content, Scene):
        scene = scene_record(pane.content, assets)
    else:
        scene = pane.content.record
        for key, record in pane.content.assets.items():
            assets.setdefault(key, record)
    return {
        "id": pane.id,
        "slide": text_record(pane.text, assets) | {"scenes": [scene]},
        "preset": pane.preset,
        "open": pane.is_open,
        "new_answers": pane.has_new_answers,
        "shares_axes": pane.shares_axes,
    }


def save_state(folder: Path, state: WorkingState) -> None:
    """Write the state. Each asset is written once, so that a drag costs only a small file."""
    document = state.document
    assets: Assets = {}
    record = {
        "version": VERSION,
        "lecture": [slide_record(slide, assets) for slide in document.lecture],
        "index": document.index,
        "step": document.step,
        "slide_panes": document.slide_panes,
        "shows_words": document.shows_words,
        "panes": [_pane_record(pane, assets) for pane in document.panes],
        "active": document.active,
        "path": str(state.path) if state.path else None,
        "digest": state.digest,
        "unsaved": state.modified,
        "quit": state.was_quit,
    }
    # An unreadable slide's ids come from someone's file, so they are not used as names as they are.
    files = {key: _ASSET_FILE.format(key.encode(errors="replace").hex()[:80]) for key in assets}
    for key, name in files.items():
        if not (folder / name).exists():
            content = asset_text(assets[key]).encode(errors="backslashreplace")
            write_atomically(folder / name, content)
    write_atomically(folder / _STATE_FILE, json.dumps(record | {"assets": files}).encode())
    for old in folder.glob(_ASSET_FILE.format("*")):
        if old.name not in files.values():
            old.unlink(missing_ok=True)


def _read_pane(record: dict[str, Any], version: int, reader: SlideReader) -> PaneState:
    slide = migrate_slide(record["slide"], version)
    (scene,) = slide["scenes"]
    content = StoredScene(scene, assets_used_by(scene, reader.asset_records))
    return PaneState(
        str(record["id"]),
        content,
        text=reader.text(slide),
        preset=str(record.get("preset", "")),
        # The pane of a panel that is not here waits, closed, until that panel is opened.
        is_open=bool(record.get("open", True) and REGISTRY.entry(content.panel_id)),
        has_new_answers=bool(record.get("new_answers")),
        shares_axes=bool(record.get("shares_axes")),
    )


def _with_built_in_panes(saved: list[PaneState]) -> tuple[PaneState, ...]:
    """Put the panes in the order of their panels, and add any built-in panel that has none."""
    panes = []
    for opening in Document.opening().panes:
        panes += [pane for pane in saved if pane.panel_id == opening.panel_id] or [opening]
    placed = {pane.id for pane in panes}
    others = (pane for pane in saved if pane.id not in placed)
    return (*panes, *(pane for pane in others if pane.is_open or not pane.is_untouched))


def _at_saved_step(document: Document, record: dict[str, Any]) -> Document:
    slide = document.slide
    if not isinstance(slide, Slide):
        return document
    step = record.get("step")
    # Version 1 showed each scene in the one pane of its panel.
    panes = record.get("slide_panes", [scene.panel.id for scene in slide.scenes])
    return replace(
        document,
        step=int(step or 0) if step in range(len(slide.steps) + 1) else 0,
        slide_panes=tuple(map(str, panes)),
        shows_words=bool(record.get("shows_words")) and not slide.scenes,
    )


def _read_state(folder: Path) -> WorkingState:
    record = json.loads((folder / _STATE_FILE).read_bytes())
    version = record["version"]
    if version > VERSION:
        raise ValueError("it is from a newer hvgui")
    if version == 1:  # it had one pane for each panel, and kept only those that had changed
        record["panes"] = [{"id": scene["panel"], "slide": scene} for scene in record["scenes"]]
        record["active"] = record["panel"]
    assets = {
        key: json.loads((folder / name).read_bytes()) for key, name in record["assets"].items()
    }
    reader = SlideReader(assets)
    lecture = tuple(reader.slide(migrate_slide(slide, version)) for slide in record["lecture"])
    panes = _with_built_in_panes([_read_pane(pane, version, reader) for pane in record["panes"]])
    open_ids = [pane.id for pane in panes if pane.is_open]
    if not open_ids:
        panes = (replace(panes[0], is_open=True), *panes[1:])
        open_ids = [panes[0].id]
    document = Document(
        panes,
        active=record["active"] if record["active"] in open_ids else open_ids[0],
        lecture=lecture,
        index=record["index"] if record["index"] in range(len(lecture)) else None,
    )
    return WorkingState(
        _at_saved_step(document, record),
        path=Path(record["path"]) if record["path"] else None,
        digest=str(record.get("digest", "")),
        modified=bool(record["unsaved"]),
        was_quit=bool(record.get("quit")),
    )


def _files(folder: Path) -> list[Path]:
    return [*folder.glob(_STATE_FILE), *folder.glob(_ASSET_FILE.format("*"))]


def load_state(folder: Path) -> WorkingState | None:
    """Return the state that was left there, if any. One that cannot be read is set aside."""
    clear_abandoned_drafts(folder)
    if not (folder / _STATE_FILE).exists():
        return None
    try:
        return _read_state(folder)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        aside = Path(mkdtemp(prefix="unreadable-", dir=folder.parent))
        for file in _files(folder):
            file.replace(aside / file.name)
        raise InputError(
            f"The last working state could not be restored ({error}). It is kept in {aside}."
        ) from None


def delete_state(folder: Path) -> None:
    for file in _files(folder):
        file.unlink(missing_ok=True)
