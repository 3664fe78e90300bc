"""Pairs of frames: generated, from scikit-image, the user's own, or a folder's."""

from dataclasses import dataclass, replace

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached
from hvgui.base.errors import InputError
from hvgui.data import Folder, Photograph, folders
from hvgui.data.images.photograph import on_one_scale
from hvgui.inference.grids import resize_by_area, resize_nearest
from hvgui.inference.motion.matching import high_pass
from hvgui.model import with_values
from hvgui.panels._shared.examples import FromFolder, folder_of, shown, split_of
from hvgui.panels._shared.photographs import sample_path, sample_picture
from hvgui.panels._shared.textures import horse, patch
from hvgui.panels.motion.params import Params

LONGEST_SIDE = 320
_SHORTEST_SIDE = 8
_SHAPE = (144, 256)
_FINE = 2  # layers move by halves of a pixel
_DOTS = 800
_FAST = 4  # times the speed of the ordinary layers
_FIXATION = 34  # the disparity, in the files' pixels, of what the camera keeps in view
_PARALLAX_SHAPE = (160, 228)


@dataclass(frozen=True)
class GeneratedPair:
    """The recipe for one of our own pairs of frames."""

    scene: str
    seed: tuple[int, ...]
    noise: float
    speed: int = 0
    coherence: float = 0.0


Source = GeneratedPair | FromFolder | tuple[Photograph, Photograph]


@dataclass(frozen=True, eq=False)
class FramePair:
    """Two grey frames, with the true flow between them if it is known."""

    frames: Floats  # (2, rows, columns), from 0 to 1
    truth: Floats | None = None  # (u and v, rows, columns)
    scale: float = 1.0  # of the frames, against the files
    colours: Pixels | None = None  # (2, rows, columns, 3), only for show


def _uniform_flow(u: float, v: float) -> Floats:
    value: Floats = np.reshape([u, v], (2, 1, 1)) * np.ones(_SHAPE)
    return value


def _layers(source: GeneratedPair, random: np.random.Generator) -> FramePair:
    """Make a wall under a faint sky, a disc and a horse, each with a velocity of its own."""
    fine = _FINE * _SHAPE[0], _FINE * _SHAPE[1]
    y, x = np.indices(fine)
    left, top, across, down = random.integers([30, 55, 380, 120], [70, 75, 420, 180]).tolist()
    wall = np.where(
        y < 60,
        0.8 + 0.02 * patch("gravel", 512, fine, random),
        0.5 + 0.08 * patch("brick", 400, fine, random) + 0.06 * patch("gravel", 512, fine, random),
    )
    # Each layer's mask, its grey levels, and the limits of its velocity.
    layers = (
        (y > -1, wall, ([-4, -1], [-1, 2])),
        (
            np.hypot(x - across, y - down) < 62,
            0.65 + 0.17 * patch("grass", 512, fine, random),
            ([-4, -8], [3, -4]),
        ),
        (
            horse(fine, left, top, width=250),
            0.25 + 0.1 * patch("gravel", 512, fine, random),
            ([6, 0], [13, 4]),
        ),
    )
    frames = np.zeros((2, *fine))
    flow = np.zeros((2, *fine))
    haste = _FAST if source.scene == "fast-layers" else 1
    for mask, grey, limits in layers:
        u, v = (haste * random.integers(*limits)).tolist()
        frames[0, mask] = grey[mask]
        flow[:, mask] = np.array([[u], [v]]) / _FINE
        moved = np.roll(mask, (v, u), (0, 1))
        frames[1, moved] = np.roll(grey, (v, u), (0, 1))[moved]
    return FramePair(resize_by_area(frames, _SHAPE), resize_nearest(flow, _SHAPE))


def _dots(source: GeneratedPair, random: np.random.Generator) -> FramePair:
    """Make random dots, of which a share move right together and the rest are scattered anew."""
    first, scattered = (random.random((2, _DOTS, 2)) * _SHAPE).astype(int)
    together = np.arange(_DOTS)[:, None] < source.coherence * _DOTS
    second = np.where(together, np.add(first, [0, source.speed]), scattered)
    frames = np.full((2, *_SHAPE), 0.1)
    for frame, dots in zip(frames, (first, second), strict=True):
        for offset in np.ndindex(2, 2):
            rows, columns = ((dots + offset) % _SHAPE).T
            frame[rows, columns] = 0.95
    return FramePair(frames, _uniform_flow(source.speed, 0))


def _grating(source: GeneratedPair, random: np.random.Generator) -> FramePair:
    """Make a grating that slides to the right, but whose stripes are oblique."""
    y, x = np.indices(_SHAPE)
    frames = [0.5 + 0.3 * np.sin((x - shift + y) * 2 * np.pi / 48) for shift in (0, source.speed)]
    return FramePair(np.array(frames), _uniform_flow(source.speed, 0))


def _stereo_pair() -> tuple[Pixels, Pixels, Floats]:
    """Read scikit-image's left and right views of a motorcycle, and their disparity."""
    with np.load(sample_path("motorcycle_disp.npz")) as arrays:
        disparity = arrays["arr_0"]
    return sample_picture("motorcycle_left.png"), sample_picture("motorcycle_right.png"), disparity


def _stereo_flow(disparity: Floats, shape: tuple[int, int]) -> Floats:
    """Return a disparity as a sideways flow between frames of that shape; NaN where unknown."""
    shift = resize_nearest(disparity, shape) * shape[1] / disparity.shape[1]
    return np.where(np.isfinite(shift), [-shift, np.zeros(shape)], np.nan)


def _motorcycle(source: GeneratedPair, random: np.random.Generator) -> FramePair:
    """Read scikit-image's stereo pair, at a sixth of its size."""
    *views, disparity = _stereo_pair()
    shape = len(disparity) // 6, disparity.shape[1] // 6
    frames = resize_by_area(np.array([_grey(view) for view in views]), shape)
    return FramePair(frames, _stereo_flow(disparity, shape))


def _parallax(source: GeneratedPair, random: np.random.Generator) -> FramePair:
    """Crop the stereo pair as if the camera turned while it stepped, to hold the middle distance.

    Nearer things then move left, and farther things right.
    """
    left, right, disparity = _stereo_pair()
    views = np.array([left[:, _FIXATION:], right[:, :-_FIXATION]], np.float32)
    planes = resize_by_area(np.moveaxis(views, -1, 0), _PARALLAX_SHAPE)
    colours = np.moveaxis(planes, 0, -1)
    truth = _stereo_flow(disparity[:, _FIXATION:] - _FIXATION, _PARALLAX_SHAPE)
    return FramePair(_grey(colours), truth, colours=colours.round().astype(np.uint8, order="C"))


def _grey(pixels: np.ndarray) -> Floats:
    value: Floats = pixels @ np.array([0.299, 0.587, 0.114], np.float32) / 255
    return value


def _reduced_pair(first: Photograph, second: Photograph, truth: Floats | None) -> FramePair:
    """Return two photographs as grey frames, no longer than `LONGEST_SIDE`."""
    if first.size != second.size or first.pixels.shape != second.pixels.shape:
        raise InputError(
            f"The frames differ in size: {first.name} is {first.summary}, and {second.name} "
            f"is {second.summary}."
        )
    scale = min(LONGEST_SIDE / max(first.size), 1)
    shape = round(scale * first.size[1]), round(scale * first.size[0])
    if min(shape) < _SHORTEST_SIDE:
        raise InputError(f"{first.name} is too small, or too narrow, to show any motion.")
    frames = resize_by_area(_grey(on_one_scale(first, second)), shape)
    if truth is not None:
        truth = scale * resize_nearest(truth, shape)
    return FramePair(frames, truth, scale)


_MAKERS = {
    "layers": _layers,
    "fast-layers": _layers,
    "dots": _dots,
    "grating": _grating,
    "motorcycle": _motorcycle,
    "parallax": _parallax,
}


@cached
def _clean_pair_and_noise(source: GeneratedPair) -> tuple[FramePair, Floats]:
    """Return the pair without noise, and noise of unit size for it."""
    random = np.random.default_rng(source.seed)
    pair = _MAKERS[source.scene](source, random)
    return pair, random.standard_normal(pair.frames.shape)


@cached
def pair_of(source: Source) -> FramePair:
    """Generate or read the source's frames."""
    if isinstance(source, FromFolder):
        return _reduced_pair(*folders.read_frames(source.folder, source.name))
    if isinstance(source, tuple):
        return _reduced_pair(*source, truth=None)
    pair, unit_noise = _clean_pair_and_noise(replace(source, noise=0))
    frames = (pair.frames + source.noise * unit_noise).clip(0, 1)
    return FramePair(frames, pair.truth, colours=None if source.noise else pair.colours)


@cached
def details_of(pair: FramePair) -> Floats:
    """Return the fine detail of both frames."""
    return np.array([high_pass(frame) for frame in pair.frames])


def source_of(params: Params) -> Source:
    """Return the source of the pair on show. A lone first frame is paired with itself."""
    if folder := folder_of(params.data):
        return shown(folder, folders.FLOW_FILES, params.example)
    if isinstance(params.data, Photograph):
        return params.data, params.second or params.data
    return GeneratedPair(
        params.scene,
        (params.seed,),
        noise=params.noise,
        speed=params.speed,
        coherence=params.coherence,
    )


def scene_on_show(params: Params) -> str | None:
    """Return the name of our own scene that is on show, or None if the frames are the user's."""
    source = source_of(params)
    return source.scene if isinstance(source, GeneratedPair) else None


def adopt(params: Params, data: Photograph | Folder) -> Params:
    """Take a folder as the data, or photographs in turn as the first frame and the second."""
    if isinstance(data, Folder):
        split_of(data, folders.FLOW_FILES)
    elif isinstance(params.data, Photograph) and params.second is None:
        return with_values(params, second=data)
    return with_values(params, data=data, second=None)
