"""Slides as plain JSON values, and back."""

import json
from collections.abc import Mapping
from typing import Any

from hvgui.base.errors import InputError
from hvgui.data import Photograph
from hvgui.lecture.assets import expect
from hvgui.lecture.scene_records import (
    Assets,
    SceneReader,
    asset_reference,
    change_record,
    known_fields,
    scene_record,
)
from hvgui.lecture.slides import MOST_SCENES, MOST_STEPS, BuildStep, Slide, UnreadableSlide
from hvgui.lecture.words.text import SlideText
from hvgui.scene import Scene

_SLIDE_PARTS = {"section", "title", "caption", "words", "pictures", "notes", "scenes", "steps"}


def text_record(text: SlideText, assets: Assets) -> dict[str, Any]:
    """Return the record of a slide's text. Its key tells plain text from Markdown."""
    record: dict[str, Any] = {"title": text.title}
    record["caption" if text.is_plain else "words"] = text.words
    if pictures := text.without_unused_pictures().pictures:
        record["pictures"] = [asset_reference(picture, assets) for picture in pictures]
    return record


def _step_record(step: BuildStep, assets: Assets) -> dict[str, Any]:
    record: dict[str, Any] = {"lines": step.lines} if step.lines else {}
    if step.changes:
        record["scenes"] = [change_record(change, assets) for change in step.changes]
    return record


def slide_record(slide: Slide | UnreadableSlide, assets: Assets) -> Any:
    """Return a slide's record, and add the data that it uses to `assets`."""
    if isinstance(slide, UnreadableSlide):
        for key, kept in slide.assets.items():
            assets.setdefault(key, kept)
        return slide.record
    record: dict[str, Any] = {"section": slide.section} if slide.section else {}
    record |= text_record(slide.text, assets)
    if slide.notes:
        record["notes"] = slide.notes
    record["scenes"] = [scene_record(scene, assets) for scene in slide.scenes]
    if slide.steps:
        record["steps"] = [_step_record(step, assets) for step in slide.steps]
    return record


def assets_used_by(record: Any, assets: Mapping[str, Any]) -> Assets:
    """Return those of the assets that a record mentions, whatever its shape."""
    text = json.dumps(record)
    return {key: asset for key, asset in assets.items() if json.dumps(key) in text}


class SlideReader(SceneReader):
    """Reads one file's slides."""

    def slide(self, record: Any) -> Slide | UnreadableSlide:
        """Return the slide, or else the record with the reason why it cannot be read."""
        try:
            return self._slide(known_fields(record, _SLIDE_PARTS, "A slide"))
        except InputError as error:
            title = record.get("title") if isinstance(record, dict) else ""
            return UnreadableSlide(
                title if isinstance(title, str) else "",
                reason=str(error),
                record=record,
                assets=assets_used_by(record, self.asset_records),
            )

    def text(self, fields: dict[str, Any]) -> SlideText:
        if "words" in fields and "caption" in fields:
            raise InputError("It has both words and a caption, and may have only one of them.")
        title = expect(fields.get("title", ""), str, "Its title")
        words = expect(fields.get("words", fields.get("caption", "")), str, "Its words")
        references = expect(fields.get("pictures", []), list, "Its pictures")
        return SlideText(
            title,
            words,
            # An exported picture leaves out the user's own. The slide then names what is missing.
            pictures=tuple(self._picture(each) for each in references if not self.lacks(each)),
            is_plain="words" not in fields and bool(title or words),
        )

    def _picture(self, reference: object) -> Photograph:
        picture = self.asset(reference, "picture")
        if not isinstance(picture, Photograph):
            raise InputError("One of its pictures is no picture.")
        return picture

    def _slide(self, fields: dict[str, Any]) -> Slide:
        records = expect(fields.get("scenes", []), list, "Its scenes")
        if len(records) > MOST_SCENES:
            raise InputError(f"It has {len(records)} scenes, and a slide holds {MOST_SCENES}.")
        steps = expect(fields.get("steps", []), list, "Its steps")
        if len(steps) > MOST_STEPS:
            raise InputError(f"It has {len(steps):,} steps; the limit is {MOST_STEPS}.")
        scenes = tuple(map(self.scene, records))
        return Slide(
            scenes,
            self.text(fields),
            steps=tuple(self._step(step, scenes) for step in steps),
            notes=expect(fields.get("notes", ""), str, "Its notes"),
            section=expect(fields.get("section", ""), str, "Its section"),
        )

    def _step(self, record: object, scenes: tuple[Scene, ...]) -> BuildStep:
        fields = known_fields(record, {"lines", "scenes"}, "A step")
        lines = fields.get("lines", 0)
        if type(lines) is not int or not 0 <= lines <= MOST_STEPS:
            raise InputError(f"A step's lines should be a whole number from 0 to {MOST_STEPS}.")
        changes = expect(fields.get("scenes", []), list, "A step's scenes")
        if changes and len(changes) != len(scenes):
            raise InputError("A step should have a change for each scene of its slide, or none.")
        panels = (scene.panel for scene in scenes)
        return BuildStep(tuple(map(self.change, panels, changes)), lines)


def reread(slide: Slide | UnreadableSlide) -> Slide | UnreadableSlide:
    """Read a slide again from its record, because a panel has arrived or changed."""
    assets: Assets = {}
    record = slide_record(slide, assets)
    return SlideReader(assets).slide(record)
