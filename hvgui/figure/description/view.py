"""The user's view of a figure: limits, scales and own labels, and one plot enlarged."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from hvgui.base.errors import InputError
from hvgui.figure.description.marks import Facets, Image, Mosaic, Photo, Surface
from hvgui.figure.description.plots import Axis, Figure, Plot
from hvgui.figure.text.formulas import formula_fault
from hvgui.figure.text.markup import parse, with_maths

Letter = Literal["x", "y"]
LETTERS: tuple[Letter, ...] = ("x", "y")

LABEL_PARTS = ("title", "x", "y")

_LONGEST_LABEL = 300
_LARGEST_LIMIT = 1e100
_LEAST_RELATIVE_SPAN = 1e-7  # beyond it, ticks need more digits than fit
_DEFAULT_DECADES = 3  # of an axis that is made logarithmic, and began at zero or below


@dataclass(frozen=True)
class AxisView:
    """What the user chose for one axis of a plot. None leaves the panel's own choice."""

    plot: str
    letter: Letter
    limits: tuple[float, float] | None = None
    log: bool | None = None

    def __post_init__(self) -> None:
        if self.limits is None:
            return
        low, high = self.limits
        if not (math.isfinite(low) and math.isfinite(high)):
            raise InputError("Both limits of an axis must be finite numbers.")
        if low == high:
            raise InputError(f"The limits of an axis cannot both be {low:g}.")
        if low > high:
            raise InputError(f"The lower limit, {low:g}, is above the upper one, {high:g}.")
        size = max(abs(low), abs(high))
        if not 1 / _LARGEST_LIMIT <= size <= _LARGEST_LIMIT:
            raise InputError("The limits of an axis must be between 1e-100 and 1e100 in size.")
        if high - low < _LEAST_RELATIVE_SPAN * size:
            raise InputError("The limits of an axis must differ within their first seven digits.")

    def refusal(self, plot: Plot) -> str:
        """Return why the plot cannot be seen in this way, or "" if it can."""
        axis: Axis = getattr(plot, self.letter)
        is_log = axis.log if self.log is None else self.log
        if not can_zoom(plot):
            return "A 3-D view has no limits to set."
        if is_log != axis.log and not can_change_scale(plot, self.letter):
            return "This axis cannot change its scale: it has names, a picture or equal units."
        if is_log and self.limits and self.limits[0] < 1 / _LARGEST_LIMIT:
            return f"A logarithmic axis cannot reach {self.limits[0]:g}. Give a limit above 0."
        if is_log and not self.limits and axis.high <= 0:
            return "A logarithmic axis needs values above 0, and this axis has none."
        return ""

    def applied_to(self, axis: Axis) -> Axis:
        is_log = axis.log if self.log is None else self.log
        low, high = self.limits or (axis.low, axis.high)
        if is_log and low <= 0:
            low = high / 10**_DEFAULT_DECADES
        is_whole = axis.whole and high - low >= 2
        return replace(axis, low=low, high=high, log=is_log, whole=is_whole, chosen=True)


def can_zoom(plot: Plot) -> bool:
    return not any(isinstance(mark, Surface | Facets) for mark in plot.marks)


def can_change_scale(plot: Plot, letter: Letter) -> bool:
    has_picture = any(isinstance(mark, Image | Photo | Mosaic) for mark in plot.marks)
    return plot.axes and not (plot.equal or has_picture) and getattr(plot, letter).ticks is None


def are_linked(first: Plot, second: Plot, letter: Letter) -> bool:
    """Return whether two plots show one quantity along that axis, or are pictures of one place."""
    if first.key == second.key:
        return True
    if not (first.axes or second.axes):
        return (first.x, first.y) == (second.x, second.y)
    ours: Axis = getattr(first, letter)
    theirs: Axis = getattr(second, letter)
    is_same_range = (ours.low, ours.high, ours.log) == (theirs.low, theirs.high, theirs.log)
    return is_same_range and ours.name == theirs.name and first.axes and second.axes


@dataclass(frozen=True)
class OwnLabel:
    """The user's words for the `x`, `y` or `title` of a plot, with mathematics between $ signs."""

    plot: str
    part: str
    text: str

    def __post_init__(self) -> None:
        if self.part not in LABEL_PARTS:
            raise InputError(f"A label is for x, y or title, not {self.part!r}.")
        if len(self.text) > _LONGEST_LABEL:
            raise InputError(f"A label holds at most {_LONGEST_LABEL} characters.")
        for run in parse(with_maths(self.text)):
            if run.is_maths and (fault := formula_fault(run.text)):
                raise InputError(fault)

    def applied_to(self, plot: Plot) -> Plot:
        markup = with_maths(self.text)
        if self.part == "title":
            return replace(plot, title=markup)
        if self.part == "x":
            return replace(plot, x=replace(plot.x, label=markup))
        return replace(plot, y=replace(plot.y, label=markup))


@dataclass(frozen=True)
class View:
    """Each of `axes` also applies to the axes that are linked with it. The default is empty."""

    axes: tuple[AxisView, ...] = ()
    enlarged: str = ""  # the key of a plot that is shown alone
    labels: tuple[OwnLabel, ...] = ()

    def with_label(self, plot: str, part: str, text: str | None) -> "View":
        """Return the view with the user's words in one place or, for None, the panel's own."""
        kept = tuple(old for old in self.labels if (old.plot, old.part) != (plot, part))
        return replace(self, labels=kept if text is None else (*kept, OwnLabel(plot, part, text)))

    def of_axis(self, figure: Figure, plot: Plot, letter: Letter) -> AxisView | None:
        """Return the latest choice that the axis can obey, from among those of linked axes."""
        plots = {each.key: each for each in figure.plots}
        for choice in reversed(self.axes):
            source = plots.get(choice.plot)
            is_linked = source and choice.letter == letter and are_linked(source, plot, letter)
            if is_linked and not choice.refusal(plot):
                return choice
        return None

    def with_axis(self, figure: Figure, choice: AxisView) -> "View":
        """Return the view with a new choice, or say why the figure cannot have it.

        The figure is the panel's own, before any view. An empty choice puts the axis back.
        """
        plot = figure.plot(choice.plot)
        if refusal := choice.refusal(plot):
            raise InputError(refusal)
        linked = {each.key for each in figure.plots if are_linked(each, plot, choice.letter)}
        kept = [
            old for old in self.axes if not (old.letter == choice.letter and old.plot in linked)
        ]
        if choice.log == getattr(plot, choice.letter).log:
            choice = replace(choice, log=None)
        if choice.limits is not None or choice.log is not None:
            kept.append(choice)
        return replace(self, axes=tuple(kept))
