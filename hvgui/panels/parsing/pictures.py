"""The pictures to parse: our figure, a shipped photograph, the user's own, or a folder's."""

from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached
from hvgui.data import Folder, Photograph, folders
from hvgui.figure.raster.painting import Patch, paint
from hvgui.inference.parsing import body
from hvgui.model import with_values
from hvgui.panels._shared import puppet
from hvgui.panels._shared.examples import FromFolder, folder_of, shown, split_of
from hvgui.panels._shared.photographs import shipped_photograph
from hvgui.panels._shared.textures import yard
from hvgui.panels.parsing.params import MOST_CLUTTER, POSE, Params

_SHAPE = (184, 152)
_FINENESS = 3  # it is painted finer than it is parsed, for the screen
_NEAR_ENOUGH = 1.1


@dataclass(frozen=True)
class GeneratedFigure:
    """The recipe for a drawn figure, in front of a wall and some sticks."""

    angles: tuple[float, ...]
    clutter: int
    seed: tuple[int, ...]


Source = GeneratedFigure | FromFolder | Photograph | str


@dataclass(frozen=True, eq=False)
class PosedPicture:
    """A picture of a person, with the true joints if they are known."""

    pixels: Pixels
    truth: Floats | None = None
    scale: float | None = None  # that brings a person to the model's size, if it is known


def angles_of(params: Params) -> tuple[float, ...]:
    """Return the angles of the figure's bones, with the defaults for any that are not given."""
    given = (params.pose or ())[: len(POSE)]
    return given + POSE[len(given) :]


def random_figure(clutter: int, seed: tuple[int, ...]) -> GeneratedFigure:
    """Return the recipe for a figure in a random pose."""
    random = np.random.default_rng(seed)
    upper = random.uniform(5, [160, 160, 45, 45])
    lower = upper + random.uniform([-30, -30, -35, -35], [70, 70, 5, 5])
    angles = np.column_stack([upper, lower]) * [[-1], [1], [-1], [1]]
    return GeneratedFigure(tuple(angles.ravel().tolist()), clutter, seed)


@cached
def _wall_and_sticks(seed: tuple[int, ...]) -> tuple[Pixels, list[Patch]]:
    """Return the backdrop, and sticks enough for any clutter, which takes the first few."""
    from PIL import Image

    random = np.random.default_rng(seed)
    size = (_FINENESS * _SHAPE[1], _FINENESS * _SHAPE[0])
    wall = np.asarray(Image.fromarray(yard(_SHAPE, random)).resize(size))
    return wall, puppet.sticks(MOST_CLUTTER, size, height=_FINENESS * body.SIZE, random=random)


def _generated_picture(source: GeneratedFigure) -> PosedPicture:
    wall, sticks = _wall_and_sticks(source.seed)
    height = _FINENESS * body.SIZE
    size = wall.shape[1], len(wall)
    pose = puppet.posed(source.angles, np.multiply(size, [0.5, 0.54]), height)
    patches = puppet.patches(pose, height, np.random.default_rng(source.seed))
    pixels = paint([*sticks[: source.clutter], *patches], size, wall, fineness=1)
    return PosedPicture(pixels, truth=pose, scale=1 / _FINENESS)


@cached
def _poses_and_scale(folder: Folder) -> tuple[dict[str, Floats], float]:
    """Return a folder's poses by name, and the one scale that suits its train split."""
    poses = folders.joints_of(folder, body.JOINTS)
    train, _ = split_of(folder, folders.PHOTOGRAPH_FILES)
    sizes = [np.ptp(poses[name], axis=0).max() for name in train]
    scale = body.SIZE / float(np.median(sizes))
    if 1 / _NEAR_ENOUGH < scale < _NEAR_ENOUGH:
        scale = 1.0
    return poses, scale


@cached
def picture_of(source: Source) -> PosedPicture:
    """Generate or read the source's picture. A string names a shipped photograph."""
    if isinstance(source, GeneratedFigure):
        return _generated_picture(source)
    if isinstance(source, str):
        source = shipped_photograph(source)
    if isinstance(source, Photograph):
        return PosedPicture(source.pixels)
    poses, scale = _poses_and_scale(source.folder)
    pixels, reduced = folders.read_marked(
        source.folder, source.name, file="joints.csv", points=poses[source.name]
    )
    return PosedPicture(pixels, body.rescaled(poses[source.name], reduced), scale / reduced)


def source_of(params: Params) -> Source:
    """Return the source of the picture on show."""
    if folder := folder_of(params.data):
        return shown(folder, folders.PHOTOGRAPH_FILES, params.example)
    if isinstance(params.data, Photograph):
        return params.data
    if params.scene == "figure":
        return GeneratedFigure(angles_of(params), params.clutter, (params.seed,))
    return params.scene


def adopt(params: Params, data: Photograph | Folder) -> Params:
    """Take a photograph or a folder as the data. A bad folder is refused at once."""
    if isinstance(data, Folder):
        _poses_and_scale(data)
    return with_values(params, data=data)
