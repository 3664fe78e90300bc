"""Gaussian blur as matrix products, which is quicker than scipy's to run and to load."""

import math
from functools import lru_cache

import numpy as np

from hvgui.base.arrays import Floats, Ints

_STRIP = 32  # rows that one product gives; more would mostly multiply by zeros


def _gaussian_kernel(sigma: float, order: int, radius: int) -> Floats:
    """Return the weights from −radius to radius that blur, and differentiate up to twice."""
    x = np.arange(-radius, radius + 1) / sigma
    bell = np.exp(-(x**2) / 2)
    factor = (1, x / sigma, (x**2 - 1) / sigma**2)[order]
    kernel: Floats = factor * bell / bell.sum()
    return kernel


@lru_cache(maxsize=64)
def _band_and_sources(rows: int, sigma: float, order: int, truncate: float) -> tuple[Floats, Ints]:
    """Return the band matrix that filters one strip, and the rows that each strip reads."""
    radius = int(truncate * sigma + 0.5)
    kernel = _gaussian_kernel(sigma, order, radius)
    band = np.zeros((_STRIP, _STRIP + 2 * radius), np.float32)
    for row in range(_STRIP):
        band[row, row : row + len(kernel)] = kernel
    starts = _STRIP * np.arange(math.ceil(rows / _STRIP))
    mirrored = np.pad(np.arange(rows), (radius, radius + _STRIP), "symmetric")
    return band, mirrored[starts[:, None] + np.arange(band.shape[1])]


def gaussian_blur(
    values: Floats, sigma: float, orders: tuple[int, int] = (0, 0), truncate: float = 4
) -> Floats:
    """Blur the last two axes, with the edges mirrored, as scipy's `gaussian_filter` does.

    `orders` has the derivatives to take down and across. The kernel ends `truncate` sigmas out.
    """
    for order in orders:
        *others, rows, columns = values.shape
        band, sources = _band_and_sources(rows, sigma, order, truncate)
        strips = band @ values.take(sources, axis=-2)
        # Transposed, so that the same steps then filter the other axis.
        values = strips.reshape(*others, -1, columns)[..., :rows, :].swapaxes(-1, -2)
    return np.ascontiguousarray(values)
