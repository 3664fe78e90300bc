"""Where a plot sits on a page. Log scales are applied here and nowhere else."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.figure.description.plots import Axis
from hvgui.figure.shapes import Box
from hvgui.figure.style.theme import LIGHT, Theme

_COMPACT_MARKS = 0.66
_FAR = 50.0  # plot lengths: well out of sight, yet a safe coordinate for any renderer
_FAR_WHEN_ZOOMED = 1e12  # so far that no line bends; shapes are then clipped


@dataclass(frozen=True)
class Canvas:
    """The size, text size and theme of the page that a figure is composed for."""

    width: float
    height: float
    em: float  # the size of ordinary text, which every other length follows
    theme: Theme = LIGHT
    pixel_ratio: float = 1.0  # pixels to a page unit, for surfaces
    live: bool = False  # handles look draggable
    steady: bool = False  # words that may change keep room for all their lines
    compact: bool = False  # the type is large for the page, so margins are slim and titles wrap
    transparent: bool = False
    main_plot_only: bool = False  # for a pane that has little room
    shared_axes: tuple[tuple[str, Axis, Axis], ...] = ()  # of another pane's plots, to be covered

    @property
    def mark_em(self) -> float:
        """The unit of pens and markers. Beside large type on a small page they are finer."""
        return _COMPACT_MARKS * self.em if self.compact else self.em

    @staticmethod
    def natural_em(width: float, height: float) -> float:
        """Return the text size that suits a page. Text grows with the page, as on a slide."""
        return min(math.sqrt(width * height) / 49, width / 40, height / 30)

    @staticmethod
    def lone_plot_em(width: float, height: float) -> float:
        """Return the text size for a figure that has room only for its main plot."""
        return min(width / 33, height / 28)


def _linearised(axis: Axis, values: ArrayLike) -> Any:
    """Return the quantity that is evenly spaced along the axis: the values, or their logarithms.

    Zero on a log axis is far below it, not missing.
    """
    return np.log(np.maximum(values, 1e-300)) if axis.log else values


def _value_at(axis: Axis, fraction: float) -> float:
    """Return the value that lies a fraction of the way along the axis."""
    if axis.log:
        with np.errstate(over="ignore"):
            return float(axis.low * np.float64(axis.high / axis.low) ** fraction)
    return axis.low + (axis.high - axis.low) * fraction


@dataclass(frozen=True)
class Frame:
    """The box that a plot's axes span, inside the cell that also holds its titles."""

    box: Box
    cell: Box
    x: Axis
    y: Axis

    @property
    def is_zoomed(self) -> bool:
        return self.x.chosen or self.y.chosen

    def moved(self, across: float, down: float) -> "Frame":
        return Frame(self.box.moved(across, down), self.cell.moved(across, down), self.x, self.y)

    def to_page(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Return the page positions (n, 2) of data. Either coordinate may be a single number."""
        points = np.empty((2, np.broadcast(x, y).size))
        scale, shift, low, high = self._affine
        points[0] = _linearised(self.x, x)
        points[1] = _linearised(self.y, y)
        points *= scale
        points += shift
        return np.minimum(np.maximum(points, low, out=points), high, out=points).T

    @cached_property
    def _affine(self) -> tuple[Floats, ...]:
        """Return a scale, a shift, and the least and greatest place allowed: (2, 1) each."""
        left, right = _linearised(self.x, [self.x.low, self.x.high])
        bottom, top = _linearised(self.y, [self.y.low, self.y.high])
        size = np.array([self.box.width, self.box.height])
        corner = np.array([self.box.left, self.box.bottom])
        scale = size / [right - left, bottom - top]
        shift = corner - scale * [left, bottom]
        far = _FAR_WHEN_ZOOMED if self.is_zoomed else _FAR
        low = corner - far * size
        high = corner + far * size
        return scale[:, None], shift[:, None], low[:, None], high[:, None]

    def to_data(self, x: float, y: float) -> tuple[float, float]:
        """Return the data position nearest to a page position, within the axes."""
        across = min(max((x - self.box.left) / self.box.width, 0.0), 1.0)
        up = min(max((self.box.bottom - y) / self.box.height, 0.0), 1.0)
        return _value_at(self.x, across), _value_at(self.y, up)

    def limits_of(self, box: Box) -> tuple[tuple[float, float], tuple[float, float]]:
        """Return the limits of x and of y that a box spans. It may reach beyond the axes."""
        left, right = ((x - self.box.left) / self.box.width for x in (box.left, box.right))
        bottom, top = ((self.box.bottom - y) / self.box.height for y in (box.bottom, box.top))
        x_limits = _value_at(self.x, left), _value_at(self.x, right)
        y_limits = _value_at(self.y, bottom), _value_at(self.y, top)
        return x_limits, y_limits


@dataclass(frozen=True)
class DrawingContext:
    """All that a mark's shapes depend on, besides the mark."""

    frame: Frame
    canvas: Canvas
    draft: bool = False
