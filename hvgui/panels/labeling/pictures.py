"""The pictures to label: generated, shipped, the user's own, or a folder's."""

from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Mask, Pixels
from hvgui.base.cache import cached, cached_latest
from hvgui.data import Folder, Photograph, folders, photograph_from_array
from hvgui.model import with_values
from hvgui.panels._shared.examples import FromFolder, folder_of, shown, split_of
from hvgui.panels._shared.photographs import sample_picture, shipped_photograph
from hvgui.panels._shared.textures import blotches, patch
from hvgui.panels.labeling.params import Params

CLASSES = ("building", "grass", "tree", "cow", "sheep", "sky", "aeroplane", "car", "road")
_SHAPE = (256, 384)
_FROM_SCIKIT_IMAGE = {"rocket": "rocket.jpg", "chelsea": "chelsea.png"}
# Each class's texture, the side that it is reduced to, its contrast, and its two colours.
_LOOKS = {
    "sky": ("gravel", 512, 0.004, (0.62, 0.77, 0.95), (0.93, 0.94, 0.97)),
    "building": ("brick", 200, 0.16, (0.62, 0.5, 0.43), (0.2, 0.24, 0.3)),
    "tree": ("gravel", 300, 0.36, (0.2, 0.29, 0.14), (0.38, 0.48, 0.2)),
    "grass": ("grass", 400, 0.1, (0.42, 0.55, 0.22), (0.47, 0.43, 0.3)),
    "road": ("gravel", 512, 0.04, (0.5, 0.49, 0.49), (0.4, 0.4, 0.42)),
    "cow": ("gravel", 512, 0.08, (0.33, 0.17, 0.1), (0.9, 0.87, 0.8)),
}


@dataclass(frozen=True)
class GeneratedField:
    """The recipe for a drawn scene of a cow in a field."""

    seed: tuple[int, ...]
    alike: float  # how far the colours are drained towards one grey


Source = GeneratedField | FromFolder | Photograph | str


@dataclass(frozen=True, eq=False)
class LabelledPicture:
    """A picture, with its true labels if they are known."""

    pixels: Pixels
    truth: Pixels | None = None
    classes: tuple[str, ...] = ()  # that the truth counts in


def _cow(y: Floats, x: Floats) -> Mask:
    """Return a cow's silhouette. Its body is centred on the origin, and is 2 long."""
    body = (x / 1.0) ** 4 + (y / 0.48) ** 4 < 1
    head = np.hypot((x - 1.15) / 1.3, y + 0.35 - 0.5 * (x - 1.15)) < 0.3
    legs = (np.abs(np.abs(np.abs(x) - 0.66) - 0.15) < 0.09) & (y > 0) & (y < 1.05)
    value: Mask = body | head | legs
    return value


@cached
def _field(seed: tuple[int, ...]) -> tuple[Floats, Floats, Pixels]:
    """Draw a scene, and return its shades, tints and true labels.

    Clouds, windows, shade and bare earth are there to mislead a local classifier.
    """
    random = np.random.default_rng(seed)
    y, x = np.indices(_SHAPE) / np.reshape(_SHAPE, (2, 1, 1))
    horizon, wall, roof, tilt, side, cow, size = random.uniform(
        [0.42, 0.3, 0.08, -0.1, 0, 0.35, 5], [0.52, 0.42, 0.16, 0.1, 1, 0.6, 6]
    )
    if side >= 0.5:
        x = 1 - x
    leafiness = 0.012 * patch("gravel", 128, _SHAPE, random)
    crown = np.hypot(1.5 * (x - 0.8), y - horizon + 0.14) + leafiness
    under_roof = y > roof + 0.35 * np.abs(x - 0.04 - wall / 2)
    masks = {
        "sky": y > -1,
        "building": (x > 0.04) & (x < 0.04 + wall) & under_roof,
        "tree": crown < random.uniform(0.24, 0.3),
        "grass": y > horizon,
        "road": y > 0.88 + tilt * (x - 0.5),
        "cow": _cow(size * (y - horizon - 0.15), 1.5 * size * (x - cow)),
    }
    windows = (x * 12 % 1 > 0.55) & (y * 7 % 1 < 0.5) & (y > roof + 0.08)
    shades = np.zeros((*_SHAPE, 1), np.float32)
    tints = np.zeros((*_SHAPE, 3), np.float32)
    truth = np.zeros(_SHAPE, np.uint8)
    for name, (texture, reduced_to, contrast, colour, blotch) in _LOOKS.items():
        blotched = (
            windows if name == "building" else (3 * blotches(_SHAPE, 9, random) - 2).clip(0, 1)
        )
        mask = masks[name]
        cast = random.normal(0, 0.015, 3)
        tints[mask] = colour + blotched[mask, None] * np.subtract(blotch, colour) + cast
        shades[mask, 0] = 1 + contrast * patch(texture, reduced_to, _SHAPE, random)[mask]
        truth[mask] = CLASSES.index(name)
    return shades, tints, truth


def _generated_picture(source: GeneratedField) -> LabelledPicture:
    shades, tints, truth = _field(source.seed)
    colours = shades * (tints + source.alike * (0.45 - tints))
    return LabelledPicture((255 * colours.clip(0, 1)).astype(np.uint8), truth, CLASSES)


classes_of = cached(folders.classes_of)


def _photograph_named(name: str) -> Photograph:
    if name in _FROM_SCIKIT_IMAGE:
        return photograph_from_array(sample_picture(_FROM_SCIKIT_IMAGE[name]))
    return shipped_photograph(name)


@cached
def picture_of(source: Source) -> LabelledPicture:
    """Generate or read the source's picture. A string names a shipped photograph."""
    if isinstance(source, GeneratedField):
        return _generated_picture(source)
    if isinstance(source, FromFolder):
        classes = classes_of(source.folder)
        photograph, truth = folders.read_labelled(source.folder, source.name, len(classes))
        return LabelledPicture(photograph.pixels, truth, classes)
    if isinstance(source, str):
        source = _photograph_named(source)
    return LabelledPicture(source.pixels)


@cached_latest(1)  # it is large, and only a drag asks for the same again
def _unit_noise(shape: tuple[int, ...], seed: int) -> Floats:
    return np.random.default_rng([seed, 9]).standard_normal(shape, np.float32)


def noisy(pixels: Pixels, noise: float, seed: int) -> Floats:
    """Return the colours from 0 to 1, with Gaussian noise of that standard deviation."""
    colours = pixels / np.float32(255)
    if noise:
        colours += noise * _unit_noise(pixels.shape, seed)
    return colours.clip(0, 1, out=colours)


def source_of(params: Params) -> Source:
    """Return the source of the picture on show."""
    if folder := folder_of(params.data):
        return shown(folder, folders.LABELLED_FILES, params.example)
    if isinstance(params.data, Photograph):
        return params.data
    if params.scene == "generated":
        return GeneratedField((params.seed,), params.alike)
    return params.scene


def adopt(params: Params, data: Photograph | Folder) -> Params:
    """Take a photograph or a folder as the data. A bad folder is refused at once."""
    if isinstance(data, Folder):
        classes_of(data)
        split_of(data, folders.LABELLED_FILES)
    return with_values(params, data=data)
