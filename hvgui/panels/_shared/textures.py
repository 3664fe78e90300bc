"""Real textures and a silhouette for generated scenes, from the CC0 pictures in scikit-image."""

import numpy as np

from hvgui.base.arrays import Floats, Mask, Pixels
from hvgui.base.cache import cached
from hvgui.inference.grids import resize_by_area, resize_nearest
from hvgui.panels._shared.photographs import sample_picture


@cached
def texture(name: str, side: int) -> Floats:
    """Return "brick", "grass" or "gravel" as (side, side), with mean 0 and standard deviation 1."""
    grey = resize_by_area(sample_picture(f"{name}.png").astype(np.float32), (side, side))
    value: Floats = (grey - grey.mean()) / grey.std()
    return value


def patch(name: str, side: int, shape: tuple[int, int], random: np.random.Generator) -> Floats:
    """Return a piece of the texture from a random place, mirrored where it runs out."""
    down, across = random.integers(side, size=2).tolist()
    rows, columns = shape
    mirrored = np.pad(texture(name, side), [(0, rows), (0, columns)], mode="symmetric")
    return mirrored[down : down + rows, across : across + columns]


def blotches(shape: tuple[int, int], size: float, random: np.random.Generator) -> Floats:
    """Return smooth noise with standard deviation 1, in blots wider than they are tall."""
    from scipy.ndimage import gaussian_filter

    field: Floats = gaussian_filter(
        random.standard_normal(shape, np.float32), (size / 1.5, 1.5 * size), truncate=3
    )
    value: Floats = field / field.std()
    return value


@cached
def _horse() -> Mask:
    value: Mask = sample_picture("horse.png")[..., 0] < 128
    return value


def horse(shape: tuple[int, int], left: int, top: int, width: int) -> Mask:
    """Return a mask of the given shape that holds a horse's silhouette, `width` pixels wide."""
    small = resize_nearest(_horse(), (round(0.82 * width), width))
    mask = np.zeros((shape[0] + len(small), shape[1] + width), bool)
    mask[top : top + len(small), left : left + width] = small
    return mask[: shape[0], : shape[1]]


def yard(shape: tuple[int, int], random: np.random.Generator) -> Pixels:
    """Return a backdrop of a pale brick wall over gravel."""
    bricks = patch("brick", 190, shape=shape[::-1], random=random).T
    wall = bricks + 0.4 * blotches(shape, 8, random)
    horizon = random.uniform(0.68, 0.76) * shape[0]
    ground = np.arange(shape[0])[:, None] > horizon
    gravel = patch("gravel", 400, shape=shape, random=random)
    shade = 1 + 0.07 * np.where(ground, gravel, wall)
    colours = np.where(ground[..., None], (196, 198, 192), (224, 208, 192)) * shade[..., None]
    return colours.clip(0, 255).astype(np.uint8)
