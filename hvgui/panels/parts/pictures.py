"""The pictures to search: generated, a shipped photograph, the user's own, or a folder's."""

import math
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Ints, Pixels
from hvgui.base.cache import cached
from hvgui.data import Folder, Photograph, folders
from hvgui.inference.parts.boxes import Truth
from hvgui.inference.parts.pyramid import HEIGHT, Pyramid
from hvgui.inference.parts.retouching import retouched_pyramid
from hvgui.model import with_values
from hvgui.panels._shared.examples import FromFolder, all_tests, folder_of, shown, split_of
from hvgui.panels._shared.occluder import Occluder
from hvgui.panels._shared.photographs import shipped_photograph
from hvgui.panels.parts import scenes
from hvgui.panels.parts.params import Params, is_photograph

TEST_SCENES = 10
_MOST_PIXELS = 600_000  # at the finest scale


@dataclass(frozen=True)
class GeneratedScene:
    """The recipe for a drawn scene of walkers or of toys."""

    seed: tuple[int, ...]
    jitter: float | None  # of toys; walkers have none


@dataclass(frozen=True)
class LonePhotograph:
    """A photograph, with the least share of its height that a person may fill."""

    photograph: Photograph
    shortest: float


Source = GeneratedScene | FromFolder | LonePhotograph


@dataclass(frozen=True, eq=False)
class BoxedPicture:
    """A picture to search, with its true boxes if they are known."""

    pixels: Pixels
    heights: tuple[float, float]  # of what is searched for
    truth: Truth | None = None
    kinds: Ints | None = None  # of each box; never shown to the learner

    def pyramid(self, pixels: Pixels) -> Pyramid:
        """Build the feature pyramid of `pixels`: this picture, perhaps mirrored or occluded."""
        shortest = max(self.heights[0], HEIGHT * math.sqrt(pixels.size / 3 / _MOST_PIXELS))
        return Pyramid.of(pixels, shortest, self.heights[1])


@cached
def _boxes_and_heights(folder: Folder) -> tuple[dict[str, Floats], Floats]:
    """Return a folder's boxes by name, and the heights to search, from its train split alone."""
    boxes = folders.boxes_of(folder)
    train, _ = split_of(folder, folders.PHOTOGRAPH_FILES)
    _, top, _, bottom, difficult = np.vstack([boxes[name] for name in train]).T
    return boxes, np.quantile((bottom - top)[difficult == 0], [0.02, 1])


@cached
def picture_of(source: Source) -> BoxedPicture:
    """Generate or read the source's picture."""
    if isinstance(source, LonePhotograph):
        pixels = source.photograph.pixels
        return BoxedPicture(pixels, heights=(source.shortest * len(pixels), len(pixels)))
    if isinstance(source, FromFolder):
        boxes_by_name, heights = _boxes_and_heights(source.folder)
        rows = boxes_by_name[source.name]
        pixels, reduced = folders.read_marked(
            source.folder, source.name, file="boxes.csv", points=rows[:, :4].reshape(-1, 2)
        )
        return BoxedPicture(
            pixels,
            heights=(reduced * heights[0], reduced * heights[1]),
            truth=Truth(reduced * rows[:, :4], rows[:, 4] > 0),
        )
    if source.jitter is None:
        pixels, boxes, _ = scenes.walkers(source.seed)
        return BoxedPicture(pixels, scenes.WALKER_HEIGHTS, Truth(boxes, np.zeros(len(boxes), bool)))
    pixels, boxes, kinds = scenes.toys(source.seed, source.jitter)
    return BoxedPicture(
        pixels, scenes.TOY_HEIGHTS, truth=Truth(boxes, np.zeros(len(boxes), bool)), kinds=kinds
    )


@cached
def pyramid_of(source: Source, occluder: Occluder) -> Pyramid:
    """Return the feature pyramid of the source's picture, under the occluder."""
    picture = picture_of(source)
    if not occluder.side:
        return picture.pyramid(picture.pixels)
    bare = pyramid_of(source, Occluder())
    return retouched_pyramid(bare, occluder.over(picture.pixels), occluder.box(picture.pixels))


def generated_scenes(params: Params, numbers: range) -> list[Source]:
    """Return the recipes for the scenes with those numbers."""
    jitter = params.jitter if params.scene == "toys" else None
    return [GeneratedScene((params.seed, number), jitter) for number in numbers]


def tests_of(params: Params) -> tuple[Source, ...]:
    """Return the sources of the pictures that are scored. A lone photograph has none."""
    if folder := folder_of(params.data):
        return tuple(all_tests(folder, folders.PHOTOGRAPH_FILES))
    if is_photograph(params):
        return ()
    return tuple(generated_scenes(params, range(TEST_SCENES)))


def source_of(params: Params) -> Source:
    """Return the source of the picture on show."""
    if folder := folder_of(params.data):
        return shown(folder, folders.PHOTOGRAPH_FILES, params.example)
    if isinstance(params.data, Photograph):
        return LonePhotograph(params.data, params.shortest)
    if is_photograph(params):
        return LonePhotograph(shipped_photograph(params.scene), params.shortest)
    return generated_scenes(params, range(1))[0]


def adopt(params: Params, data: Photograph | Folder) -> Params:
    """Take a photograph or a folder as the data. A bad folder is refused at once."""
    if isinstance(data, Folder):
        _boxes_and_heights(data)
    return with_values(params, data=data, scene="walkers")
