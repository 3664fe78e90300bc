"""Holding axes still along a slider, for as far as that leaves the curves large enough to see."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hvgui.figure import Axis, Figure, Image, Mosaic, Photo, Plot

# How many times longer than its own an axis may become. A curve is only computed across its own x.
_MOST_STRETCH = {"x": 1.6, "y": 3.0}


def _length(axis: Axis) -> float:
    return math.log(axis.high / axis.low) if axis.log else axis.high - axis.low


def held_axes(axes: Sequence[Axis], start: int, most_stretch: float) -> list[Axis]:
    """Return an axis for each of these. Runs of neighbours share one, first that around `start`."""
    if not axes:
        return []
    shared = axes[start]
    shortest = _length(shared)
    run = [start]
    for index in sorted(range(len(axes)), key=lambda index: abs(index - start)):
        axis = axes[index]
        if index not in (min(run) - 1, max(run) + 1) or not axis.measures(shared):
            continue
        if _length(shared.covering(axis)) <= most_stretch * min(shortest, _length(axis)):
            shared = shared.covering(axis)
            shortest = min(shortest, _length(axis))
            run.append(index)
    before = held_axes(axes[: min(run)], min(run) - 1, most_stretch)
    after = held_axes(axes[max(run) + 1 :], 0, most_stretch)
    return [*before, *[shared] * len(run), *after]


def _can_widen(plot: Plot) -> bool:
    """Return whether it has axes that no image fills: an image would be left with a margin."""
    return plot.axes and not any(isinstance(mark, Image | Mosaic | Photo) for mark in plot.marks)


def steadied(figures: Sequence[Figure], own: int) -> list[Figure]:
    """Return the figures of a slider, which starts at `own`, on axes that seldom move."""
    plots = [{plot.key: plot for plot in figure.plots} for figure in figures]
    for key in (plot.key for plot in figures[own].plots if _can_widen(plot)):
        having = [index for index, each in enumerate(plots) if key in each]
        across, up = (
            held_axes([getattr(plots[at][key], side) for at in having], having.index(own), stretch)
            for side, stretch in _MOST_STRETCH.items()
        )
        for index, x, y in zip(having, across, up, strict=True):
            plots[index][key] = replace(plots[index][key], x=x, y=y)
    return [
        replace(figure, plots=list(each.values()))
        for figure, each in zip(figures, plots, strict=True)
    ]
