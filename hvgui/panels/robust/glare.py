"""A face among blotches, a patch of glare, and the search for the face.

Brightness is in standard deviations of the pixel noise, and row 0 is lowest.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.panels.robust.models import NoiseModel, models
from hvgui.panels.robust.params import Params

WIDTH = 64
HEIGHT = 48
SIDE = 19
TRUE_CENTRE = (41, 28)


@dataclass(frozen=True)
class TemplateMatch:
    """One model's energy at every place of the template, and the best place's centre."""

    model: NoiseModel
    energies: Floats  # for each place of the template, per pixel
    centre: tuple[int, int]

    @property
    def miss(self) -> float:
        """Return the distance from the best place to the true one, in pixels."""
        return math.dist(self.centre, TRUE_CENTRE)

    @property
    def energy_at_face(self) -> float:
        """Return the energy with the template at the true place."""
        x, y = TRUE_CENTRE
        return float(self.energies[y - SIDE // 2, x - SIDE // 2])


@cached
def template() -> Floats:
    """Return the face to search for, as (SIDE, SIDE)."""
    offsets = np.arange(SIDE) - SIDE // 2
    x, y = np.meshgrid(offsets, offsets)

    def inside(depth: Floats) -> Floats:
        """Return how much of a pixel a shape covers, given how far inside its edge it lies."""
        value: Floats = np.clip(depth + 0.5, 0, 1)
        return value

    head = inside(8.5 - np.hypot(x, y))
    eyes = inside(1.6 - np.hypot(np.abs(x) - 3.2, y - 2.5))
    mouth = inside(0.8 - np.abs(np.hypot(x, y) - 5)) * inside(-1.5 - y)
    face: Floats = 8 * head * (1 - np.maximum(eyes, mouth)) - 4
    return face


@cached
def _scene(seed: int) -> Floats:
    """Return the face among blotches, with pixel noise but no glare, as (HEIGHT, WIDTH)."""
    from scipy.ndimage import gaussian_filter

    blotches, noise = np.random.default_rng(seed).standard_normal((2, HEIGHT, WIDTH))
    picture: Floats = gaussian_filter(blotches, 2.5)
    picture *= 2.5 / picture.std()
    left, bottom = (place - SIDE // 2 for place in TRUE_CENTRE)
    picture[bottom : bottom + SIDE, left : left + SIDE] = template()
    picture += noise
    return picture


def picture_of(params: Params) -> Floats:
    """Return the scene with the glare added, as (HEIGHT, WIDTH)."""
    x, y = np.meshgrid(np.arange(WIDTH) - params.glare_x, np.arange(HEIGHT) - params.glare_y)
    patch: Floats = np.exp(-((np.hypot(x, y) / params.glare_radius) ** 4))
    return _scene(params.seed) + params.glare * patch


def matches(params: Params) -> tuple[TemplateMatch, TemplateMatch]:
    """Search for the face with the Gaussian loss, and with the chosen one."""
    picture = picture_of(params).astype(np.float32)
    places = HEIGHT - SIDE + 1, WIDTH - SIDE + 1
    # What lies under each pixel of the template at every place: (SIDE, SIDE, rows, columns).
    under = sliding_window_view(picture, places)
    face = template().astype(np.float32)[..., None, None]

    def best(model: NoiseModel) -> TemplateMatch:
        energies = np.zeros(places)
        for seen, expected in zip(under, face, strict=True):  # a row fits in the processor's cache
            energies += model.loss.energy(seen - expected).sum(axis=0, dtype=float)
        energies /= SIDE**2
        row, column = divmod(int(energies.argmin()), places[1])
        return TemplateMatch(model, energies, (column + SIDE // 2, row + SIDE // 2))

    return best(models(params)["gaussian"]), best(models(params)[params.loss])
