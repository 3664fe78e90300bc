"""The scene as a picture. The fit never sees it: it has only the detected points."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached
from hvgui.figure.raster.painting import Patch, paint
from hvgui.figure.style.colour import blend, rgb
from hvgui.inference import octagon
from hvgui.panels.stop_sign.params import Params
from hvgui.panels.stop_sign.scene import SignScene, scene_of

_SIDE = 640
_SKY = rgb("A9CFF0")
_HAZE = rgb("EAF3FA")
_GRASS = rgb("C5DBA8")
_POST = rgb("8A929C")
_TRUNK = rgb("8B6B4A")
_RED = rgb("D0202A")
_WHITE = rgb("FFFFFF")
_SHADE = rgb("3F7D44")
_LEAF = rgb("7DB660")
# Each letter is one stroke through a box two wide and six high.
_LETTERS = (
    ((2, 5), (1.4, 6), (0.6, 6), (0, 5.2), (0, 4), (2, 2), (2, 0.8), (1.4, 0), (0.6, 0), (0, 1)),
    ((0, 6), (2, 6), (1, 6), (1, 0)),
    ((0.6, 0), (0, 0.8), (0, 5.2), (0.6, 6), (1.4, 6), (2, 5.2), (2, 0.8), (1.4, 0), (0.6, 0)),
    ((0, 0), (0, 6), (1.4, 6), (2, 5.2), (2, 3.6), (1.4, 2.8), (0, 2.8)),
)
_DISC = octagon.rotation(np.linspace(0, 2 * np.pi, 24, endpoint=False))[..., 0]


def _box(left: float, right: float, low: float, high: float) -> Floats:
    return np.array([[left, low], [right, low], [right, high], [left, high]])


def _posed(pose: Floats, points: Floats) -> Floats:
    """Return points (n, 2) moved by an affine pose (2, 3)."""
    return points @ pose[:, :2].T + pose[:, 2]


def _lettering() -> Iterator[Floats]:
    """Yield the polygons that spell STOP, in the template's units."""
    for index, stroke in enumerate(_LETTERS):
        path = 0.105 * np.add(stroke, [3.45 * index - 6.175, -3])
        yield from (point + 0.045 * _DISC for point in path)
        for start, end in pairwise(path):
            across = 0.045 * (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
            yield np.array([start + across, end + across, end - across, start - across])


def _leaves() -> Iterator[Patch]:
    """Yield the bush's leaves within the unit disc: a sunflower's spiral, from the rim inwards."""
    for leaf in range(60):
        place = 0.82 * np.sqrt(1 - leaf / 60) * np.array([np.cos(2.4 * leaf), np.sin(2.4 * leaf)])
        shade = blend(_SHADE, _LEAF, 0.45 + 0.3 * place[1] + 0.25 * np.sin(5 * leaf))
        yield place + 0.2 * _DISC, shade


_LETTERING = tuple(_lettering())
_LEAVES = tuple(_leaves())


def _patches(scene: SignScene) -> Iterator[Patch]:
    """Yield the scene's coloured polygons from back to front: sky, grass, posts, sign and bush."""
    for low, high in pairwise(np.linspace(0, 1, 33).tolist()):
        yield _box(0, 1, low=low, high=high), blend(_HAZE, _SKY, low)
    x = np.linspace(0, 1, 40)
    horizon = np.column_stack([x, 0.13 + 0.025 * np.sin(7 * x)])
    yield np.vstack([horizon, [1, 0], [0, 0]]), _GRASS
    for pose, colour in ((scene.bush, _TRUNK), (scene.truth, _POST)):
        across, up = pose[:, 2].tolist()
        yield _box(across - 0.012, across + 0.012, low=min(0.03, up), high=up), colour
    for size, colour in ((1, _WHITE), (0.93, _RED)):
        yield _posed(scene.truth, size * octagon.TEMPLATE[:, :2]), colour
    yield from ((_posed(scene.truth, part), _WHITE) for part in _LETTERING)
    yield _posed(scene.bush, 0.9 * _DISC), _SHADE
    yield from ((_posed(scene.bush, leaf), shade) for leaf, shade in _LEAVES)


def picture_of(params: Params) -> Pixels:
    """Return the picture of the scene, which depends only on the seed and the bush."""
    return _picture(params.seed, params.hidden, right=params.occluder_x, up=params.occluder_y)


@cached
def _picture(seed: int, hidden: int, right: float, up: float) -> Pixels:
    scene = scene_of(Params(seed=seed, hidden=hidden, occluder_x=right, occluder_y=up))
    # The scene's y runs up the unit square, and a picture's rows run down.
    patches = (
        (_SIDE * (corners * [1, -1] + [0, 1]) - 0.5, colour) for corners, colour in _patches(scene)
    )
    return paint(patches, (_SIDE, _SIDE), _HAZE, fineness=2)
