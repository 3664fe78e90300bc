"""The evidence in a picture: each pixel's gradient, and its chance of being an edge."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.blur import gaussian_blur

BORDER = 4
_FAINTEST = 0.04  # no label but "no edge" can win below this
_POOLED = 0.2  # the w above which a pixel is worth pooling


@dataclass(frozen=True, eq=False)
class Edges:
    """Pixels that may be edges, in a fixed random order, with unit normals (right, up)."""

    rows: Ints
    columns: Ints
    normals: Floats  # (2, pixels)
    w: Floats  # P(edge | gradient)

    def __getitem__(self, chosen: Ints | slice) -> "Edges":
        return Edges(
            self.rows[chosen],
            self.columns[chosen],
            normals=self.normals[:, chosen],
            w=self.w[chosen],
        )

    def strong(self, most: int) -> "Edges":
        """Return a random share, no more than `most`, of the pixels that are worth pooling."""
        return self[np.flatnonzero(self.w > _POOLED)[:most]]


@lru_cache(maxsize=1)
def _shuffled(count: int) -> Ints:
    """Return a fixed random order of the pixels.

    The order belongs to the places, so a slight change in the picture changes few choices.
    """
    return np.random.RandomState(0).permutation(count).astype(np.int32)


def find_edges(grey: Floats) -> Edges:
    """Return the possible edges in grey levels 0 to 255, (rows, columns), with row 0 on top."""
    levels = grey.astype(np.float32)
    inner = (slice(BORDER, -BORDER),) * 2
    right, down = (gaussian_blur(levels, 1.0, orders)[inner] for orders in ((0, 1), (1, 0)))
    strength = np.sqrt(right * right + down * down)
    typical = max(float(np.percentile(strength, 90)), 1.0) if strength.size else 1.0
    odds = np.square(np.square(strength / typical))
    w = odds / (1 + odds)
    shuffled = _shuffled(w.size)
    chosen = shuffled.compress((w > _FAINTEST).take(shuffled)).astype(int)
    rows, columns = np.divmod(chosen, max(w.shape[1], 1))
    normals = np.array([right.take(chosen), -down.take(chosen)]) / strength.take(chosen)
    return Edges(rows + BORDER, columns + BORDER, normals=normals, w=w.take(chosen))
