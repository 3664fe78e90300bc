"""A picture's HOG at several scales, and the windows that slide over it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints, Pixels
from hvgui.inference import hog

WINDOW = (12, 6)  # in coarse cells, which are twice the size of fine ones
COARSE = 8
HEIGHT = 80  # in a level's pixels: a cell, and the box that a window reports
PER_OCTAVE = 5
_OVERHANG = 2  # coarse cells by which a window may leave the picture
_MOVES = 2  # fine cells that a subpart can stray


class Level(NamedTuple):
    """A picture's coarse and fine HOG features at one scale."""

    scale: float
    coarse: Floats
    fine: Floats

    @property
    def windows(self) -> tuple[int, int]:
        """Return the number of rows and of columns of windows."""
        return len(self.coarse) - WINDOW[0] + 1, self.coarse.shape[1] - WINDOW[1] + 1

    def in_precision(self, dtype: type[np.floating]) -> "Level":
        """Return the level with its features as that type of number."""
        coarse = self.coarse.astype(dtype, copy=False)
        return Level(self.scale, coarse, fine=self.fine.astype(dtype, copy=False))


def level_of(small: Pixels, scale: float) -> Level:
    """Return the level of the picture as resized. A small one is extended to hold a window."""
    lacking = (COARSE * (np.array(WINDOW) - 2 * _OVERHANG) - small.shape[:2]).clip(0)
    if lacking.any():
        small = np.pad(small, [(0, lacking[0]), (0, lacking[1]), (0, 0)], "edge")
    coarse, fine = hog.hog(small, COARSE, COARSE // 2)
    return Level(scale, hog.padded(coarse, _OVERHANG), hog.padded(fine, 2 * _OVERHANG + _MOVES))


@dataclass(frozen=True, eq=False)
class Pyramid:
    """A picture's levels, and all their windows, numbered through the levels row by row."""

    levels: tuple[Level, ...]
    places: Ints  # for each window: its level, row and column
    centres: Floats  # x and y, in the picture's pixels
    heights: Floats

    @classmethod
    def of(cls, pixels: Pixels, shortest: float, tallest: float) -> "Pyramid":
        """Return the pyramid for finding things between those heights, in pixels."""
        count = max(round(PER_OCTAVE * np.log2(tallest / shortest)), 0) + 1
        scales = HEIGHT / shortest / 2 ** (np.arange(count) / PER_OCTAVE)
        levels = tuple(map(level_of, hog.scaled_copies(pixels, scales.tolist()), scales.tolist()))
        places = np.vstack(
            [
                np.add(np.indices((1, *level.windows)).reshape(3, -1).T, [index, 0, 0])
                for index, level in enumerate(levels)
            ]
        )
        window_scales = scales[places[:, :1]]
        centres = COARSE * (places[:, 1:] - _OVERHANG + np.divide(WINDOW, 2)) / window_scales
        return cls(levels, places, centres=centres[:, ::-1], heights=HEIGHT / window_scales[:, 0])

    def compact(self) -> "Pyramid":
        """Return the pyramid in half the memory, with its features to three digits."""
        return replace(self, levels=tuple(level.in_precision(np.float16) for level in self.levels))

    def boxes(self, aspects: Floats | float, windows: Ints | slice = slice(None)) -> Floats:
        """Return the boxes (..., 4) that these windows report, in the picture's pixels.

        An aspect is a width over a height. The aspects are broadcast against the windows.
        """
        centres = self.centres[windows]
        heights = self.heights[windows]
        halves = np.stack(np.broadcast_arrays(aspects * heights, heights), axis=-1) / 2
        return np.concatenate([centres - halves, centres + halves], axis=-1)
