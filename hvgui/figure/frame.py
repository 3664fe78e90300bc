"""Where a plot sits on a page. Log scales are applied here and nowhere else."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.figure.plots import Axis
from hvgui.figure.shapes import Box
from hvgui.figure.theme import LIGHT, Theme

_FAR = 50.0  # plot lengths: well out of sight, yet a safe coordinate for any renderer


@dataclass(frozen=True)
class Canvas:
    """What a figure is composed for."""

    width: float
    height: float
    em: float  # the size of ordinary text, which every other length follows
    theme: Theme = LIGHT
    pixel_ratio: float = 1.0  # pixels to a page unit, for surfaces
    live: bool = False  # handles look draggable
    steady: bool = False  # words that may change keep room for all their lines

    @staticmethod
    def natural_em(width: float, height: float) -> float:
        """Text grows with the page, as on a slide."""
        return min(math.sqrt(width * height) / 49, width / 40, height / 30)


def _fraction(axis: Axis, values: ArrayLike) -> Floats:
    """How far along the axis. Zero on a log axis is far below it, not missing."""
    position: Floats = np.asarray(values, float)
    low, high = axis.low, axis.high
    if axis.log:
        position, low, high = np.log(np.maximum(position, 1e-300)), math.log(low), math.log(high)
    return np.minimum(np.maximum((position - low) / (high - low), -_FAR), _FAR)


def _value(axis: Axis, fraction: float) -> float:
    if axis.log:
        return float(axis.low * (axis.high / axis.low) ** fraction)
    return axis.low + (axis.high - axis.low) * fraction


@dataclass(frozen=True)
class Frame:
    """The box that a plot's axes span, inside the cell that also holds its titles."""

    box: Box
    cell: Box
    x: Axis
    y: Axis

    def page_x(self, x: ArrayLike) -> Floats:
        return self.box.left + self.box.width * _fraction(self.x, x)

    def page_y(self, y: ArrayLike) -> Floats:
        return self.box.bottom - self.box.height * _fraction(self.y, y)

    def to_page(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Page positions (n, 2). Either coordinate may be one number for all points."""
        across, down = self.page_x(x), self.page_y(y)
        points = np.empty((np.broadcast(across, down).size, 2))
        points[:, 0], points[:, 1] = across, down
        return points

    def to_data(self, x: float, y: float) -> tuple[float, float]:
        """The data position nearest to a page position, within the axes."""
        across = min(max((x - self.box.left) / self.box.width, 0.0), 1.0)
        up = min(max((self.box.bottom - y) / self.box.height, 0.0), 1.0)
        return _value(self.x, across), _value(self.y, up)
