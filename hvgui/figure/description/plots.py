"""A figure is a headline over a grid of plots."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hvgui.base.errors import unknown_name
from hvgui.figure.description.marks import Curve, Mark
from hvgui.figure.geometry import rectangle
from hvgui.figure.style.theme import Role

_TALL_ASPECT = 1.55  # width over height, below which an area counts as tall


@dataclass(frozen=True)
class Axis:
    """One axis of a plot: its label, in markup, and the range from `low` to `high`.

    With `log` the scale is logarithmic, and with `percent` 0.25 is shown as 25%. Marks give their
    plain values either way. `ticks` are pairs of position and markup, which replace the automatic
    numbers.
    """

    label: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    whole: bool = False  # ticks at whole numbers only
    lowest_tick: float = -math.inf  # below it the axis only makes room
    ticks: tuple[tuple[float, str], ...] | None = None
    chosen: bool = False  # by the user's view, and not by the panel

    @property
    def name(self) -> str:
        """The label without any gloss after a comma, as in "$s$, the quantity we want"."""
        for comma in re.finditer(", ", self.label):
            name = self.label[: comma.start()]
            if name.count("$") % 2 == 0 and name.count("(") == name.count(")"):
                return name
        return self.label

    def measures(self, other: "Axis") -> bool:
        """Return whether the two axes show the same quantity in the same way."""
        return (self.label, self.log, self.ticks) == (other.label, other.log, other.ticks)

    def covering(self, other: "Axis") -> "Axis":
        """Return this axis, extended to cover the other's range too."""
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))

    def widened(self, margin: float) -> "Axis":
        """Return this axis, extended by `margin` at each end."""
        return replace(self, low=self.low - margin, high=self.high + margin)


@dataclass(frozen=True)
class Plot:
    """A titled pair of axes, with the marks that are drawn on them.

    `key` names the plot in its figure's `rows`, in gestures and in exports. The title is markup.
    Marks are drawn in order, the last on top, but text and handles always lie over the rest.
    """

    key: str
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    axes: bool = True  # False for a picture
    equal: bool = False  # one unit is as long on both axes
    click_hint: str = ""  # set if a click on empty space is a gesture

    @classmethod
    def picture(
        cls, key: str, title: str, extent: tuple[float, ...], marks: Sequence[Mark]
    ) -> "Plot":
        """Return a plot with no axes and a faint border around (left, right, bottom, top)."""
        left, right, bottom, top = extent
        border = Curve("border", *rectangle(*extent), role=Role.GRID, weight="hair")
        x = Axis("", left, right)
        y = Axis("", bottom, top)
        return cls(key, title, x, y, [*marks, border], axes=False, equal=True)


class Grid(NamedTuple):
    """An arrangement of plots. The fields mean what they do in `Figure`."""

    rows: tuple[str, ...]
    widths: tuple[float, ...] = ()
    heights: tuple[float, ...] = ()


@dataclass(frozen=True)
class Figure:
    """All that a panel draws: a headline, a grid of plots, and a note beneath them.

    Each of `rows` lists plot keys from left to right, with spaces between. A repeated key spans
    cells: ("a b", "a c") puts plot a beside both b and c. `widths` and `heights` are the relative
    sizes of the columns and rows, which are equal by default. `tall` is another arrangement of the
    same plots, for a page that is not much wider than it is high.

    `equations` are the LaTeX of what the picture is about, with today's numbers. A term that is
    tinted with a role lights the marks of that role when it is pointed at, and they light it.

    The headline and the note are markup. The note names every floor, subsample, simulation and
    approximation. `warnings` repeats, as plain text, the parts of it that someone who sees only the
    readouts must still be told.
    """

    headline: str
    plots: Sequence[Plot]
    rows: tuple[str, ...]
    widths: tuple[float, ...] = ()
    heights: tuple[float, ...] = ()
    note: str = ""
    warnings: tuple[str, ...] = ()
    tall: Grid | None = None
    equations: tuple[str, ...] = ()
    pinned: str = ""  # this and the next are the scene's, not the panel's
    withheld_note: str = ""  # its room is kept, so that no plot moves when it is revealed

    def plot(self, key: str) -> Plot:
        """Return the plot with that key. Raise InputError if there is none."""
        by_key = {plot.key: plot for plot in self.plots}
        if key not in by_key:
            raise unknown_name("plot", key, by_key)
        return by_key[key]

    def percent_of_page(self, key: str) -> int:
        """Return how much of the grid a plot has."""
        cells = np.array([row.split() for row in self.rows])
        heights = self.heights or np.ones(cells.shape[0])
        widths = self.widths or np.ones(cells.shape[1])
        areas = np.outer(heights, widths)
        return round(100 * float(areas[cells == key].sum() / areas.sum()))

    @property
    def main_plot(self) -> str:
        """The key of the largest plot or, among equals, of the first."""
        return max((plot.key for plot in self.plots), key=self.percent_of_page)

    def grid(self, aspect: float) -> Grid:
        """Return the arrangement for an area that is `aspect` times as wide as it is high."""
        keys = {plot.key for plot in self.plots}
        if self.tall and aspect < _TALL_ASPECT and set(" ".join(self.tall.rows).split()) == keys:
            return self.tall
        return Grid(self.rows, self.widths, self.heights)

    def only(self, *keys: str) -> "Figure":
        """Return a figure of these plots, in a row. It keeps the note, which may qualify them."""
        return replace(
            self,
            headline="",
            equations=(),
            plots=list(map(self.plot, keys)),
            rows=(" ".join(keys),),
            widths=(),
            heights=(),
        )
