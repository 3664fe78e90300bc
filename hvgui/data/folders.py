"""Folders of examples to learn from: labelled pictures, or pairs of frames with their flow."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.errors import InputError
from hvgui.base.files import read_at_most
from hvgui.data.photograph import Photograph
from hvgui.data.pictures import opened, read_photograph
from hvgui.data.text import encoding_of

VOID, MOST_CLASSES = 255, 12
_MOST_BYTES = 200 * 10**6
_UNKNOWN_FLOW = 1e9


@dataclass(frozen=True)
class Folder:
    """Only its path is kept. `changed` tells one opening from the next, if its files differ."""

    path: Path
    changed: float = 0.0
    built_in = False
    summary = "a folder of examples"

    @classmethod
    def at(cls, path: Path) -> "Folder":
        files = (
            file for part in ("*.csv", "images/*", "labels/*", "flow/*") for file in path.glob(part)
        )
        return cls(path.resolve(), sum(file.lstat().st_mtime for file in files))

    @property
    def name(self) -> str:
        return self.path.name

    def file(self, relative: str) -> Path:
        if not (self.path / relative).is_file():
            raise InputError(f"{relative} is missing from the folder {self.name}.")
        return self.path / relative


def _pairs(folder: Folder, name: str, columns: tuple[str, str]) -> list[tuple[str, str]]:
    content = read_at_most(folder.file(name), _MOST_BYTES)
    text = content.decode(encoding_of(content) or "latin-1", "replace").replace("\0", "")
    separator = max(",;\t", key=text.count)
    try:
        rows = [
            [cell.strip() for cell in row]
            for row in csv.reader(io.StringIO(text, None), delimiter=separator)
        ]
    except csv.Error:
        rows = []
    for start, row in enumerate(rows):
        if set(columns) <= set(header := [cell.casefold() for cell in row]):
            first, second = map(header.index, columns)
            padded = (each + [""] * len(header) for each in rows[start + 1 :] if any(each))
            return [(each[first], each[second]) for each in padded]
    raise InputError(f"{name} in {folder.name} needs the columns {columns[0]} and {columns[1]}.")


def split_of(folder: Folder, files: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The ids to train and to test on. Each must have the `files`, with its id in place of {}."""
    parts: dict[str, list[str]] = {"train": [], "test": []}
    for name, part in _pairs(folder, "split.csv", ("id", "split")):
        if part.casefold() not in parts or not name or re.search(r"[/\\]", name):
            raise InputError(
                f"split.csv in {folder.name} has {name!r}, {part!r}. Give an id, and train or test."
            )
        for pattern in files:
            folder.file(pattern.format(name))
        parts[part.casefold()].append(name)
    for part, names in parts.items():
        if not names:
            raise InputError(f"split.csv in {folder.name} marks nothing as {part}.")
    return tuple(parts["train"]), tuple(parts["test"])


LABELLED_FILES = ("images/{}.png", "labels/{}.png")
FLOW_FILES = ("images/{}_0.png", "images/{}_1.png", "flow/{}.flo")


def classes_of(folder: Folder) -> tuple[str, ...]:
    named = {
        index: name
        for index, name in _pairs(folder, "classes.csv", ("index", "name"))
        if index != str(VOID)
    }
    if not 2 <= len(named) <= MOST_CLASSES or set(named) != set(map(str, range(len(named)))):
        raise InputError(
            f"classes.csv in {folder.name} must number 2 to {MOST_CLASSES} classes, from 0."
        )
    return tuple(named[str(index)] for index in range(len(named)))


def _same_size(size: tuple[int, int], name: str, first: Photograph) -> None:
    if size != first.size:
        raise InputError(f"{name} is {size[0]} × {size[1]}, but {first.name} is {first.summary}.")


def read_labelled(folder: Folder, name: str, classes: int) -> tuple[Photograph, Pixels]:
    picture, labels = (pattern.format(name) for pattern in LABELLED_FILES)
    photograph = read_photograph(folder.file(picture))
    with opened(folder.file(labels)) as image:
        _same_size(image.size, labels, photograph)
        values = np.asarray(image)
    if values.ndim != 2 or not ((values < classes) | (values == VOID)).all():
        raise InputError(f"{labels} must be grey, with values under {classes}, or {VOID} for void.")
    return photograph, values.astype(np.uint8)


def read_flow(path: Path) -> Floats:
    """Middlebury's format, as (2, rows, columns): right and down. Unknown is NaN."""
    content = read_at_most(path, _MOST_BYTES)
    width, height = np.frombuffer(content[4:12].ljust(8, b"\0"), "<i4").tolist()
    if content[:4] != b"PIEH" or min(width, height) < 1 or len(content) != 12 + 8 * width * height:
        raise InputError(f"{path.name} is cut short, or is not in Middlebury's flow format.")
    flow = np.frombuffer(content, "<f4", offset=12).reshape(height, width, 2).transpose(2, 0, 1)
    return np.where((np.abs(flow) < _UNKNOWN_FLOW).all(axis=0), flow, np.float32("nan"))


def read_frames(folder: Folder, name: str) -> tuple[Photograph, Photograph, Floats]:
    first, second, truth = (folder.file(pattern.format(name)) for pattern in FLOW_FILES)
    frames, flow = (read_photograph(first), read_photograph(second)), read_flow(truth)
    _same_size(frames[1].size, second.name, frames[0])
    _same_size((flow.shape[2], flow.shape[1]), truth.name, frames[0])
    if np.isnan(flow).all():
        raise InputError(f"{truth.name} has no known flow.")
    return *frames, flow
