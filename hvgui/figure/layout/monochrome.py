"""Telling a figure's marks apart without colour: each role gets a dash and a symbol of its own."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from hvgui.figure.description.marks import Curve, Line, Mark, Points, Region, Segments
from hvgui.figure.description.plots import Figure, Plot
from hvgui.figure.style.theme import ROLE_DASHES, SERIES_SYMBOLS, Dash, Role, Symbol

Look = TypeVar("Look", bound=Hashable)

_SCAFFOLDING = (Role.MUTED, Role.GRID)  # these are paler than any data


def _dash(mark: Mark) -> Dash | None:
    """Return the dash of a line that carries data. Short strokes would not show one."""
    is_drawn = isinstance(mark, Line) and not (isinstance(mark, Region) and not mark.outlined)
    if not is_drawn or isinstance(mark, Segments) or mark.role in _SCAFFOLDING:
        return None
    assert isinstance(mark, Line)
    return mark.dash or ROLE_DASHES.get(mark.role, "solid")


def _symbol(mark: Mark) -> tuple[Symbol, bool] | None:
    """Return the look of points that only a legend, or their colour, can name."""
    if not isinstance(mark, Points) or mark.mix is not None or mark.role in _SCAFFOLDING:
        return None
    return mark.symbol, mark.hollow


def _distinct(
    figure: Figure, look_of: Callable[[Mark], Look | None], spare: Sequence[Look]
) -> dict[tuple[Role, Look], Look]:
    """Return a look for each pairing of role and look, which no other in any of its plots has."""
    plots = [
        [(mark.role, look) for mark in plot.marks if (look := look_of(mark))]
        for plot in figure.plots
    ]
    marks = (mark for plot in figure.plots for mark in plot.marks)
    # Curves choose first, and of those the ones in a legend.
    order = sorted(marks, key=lambda mark: (not isinstance(mark, Curve), not mark.label))
    chosen: dict[tuple[Role, Look], Look] = {}
    for mark in order:
        look = look_of(mark)
        if look is None or (mark.role, look) in chosen:
            continue
        beside = (other for plot in plots if (mark.role, look) in plot for other in plot)
        taken = {chosen[other] for other in beside if other in chosen}
        chosen[mark.role, look] = next((each for each in (look, *spare) if each not in taken), look)
    return chosen


def _needs_keys(plot: Plot) -> bool:
    """A picture with no legend names its parts by their places, and is clearer with plain lines."""
    return plot.axes or any(mark.label for mark in plot.marks)


def without_colour(figure: Figure) -> Figure:
    """Return the figure with other dashes and symbols wherever only colour told marks apart."""
    dashes = _distinct(figure, _dash, get_args(Dash))
    symbols = _distinct(figure, _symbol, [(symbol, False) for symbol in SERIES_SYMBOLS])

    def restyled(mark: Mark) -> Mark:
        if isinstance(mark, Line) and (dash := _dash(mark)):
            return replace(mark, dash=dashes[mark.role, dash])
        if isinstance(mark, Points) and (look := _symbol(mark)):
            symbol, hollow = symbols[mark.role, look]
            return replace(mark, symbol=symbol, hollow=hollow)
        return mark

    plots = [
        replace(plot, marks=list(map(restyled, plot.marks))) if _needs_keys(plot) else plot
        for plot in figure.plots
    ]
    return replace(figure, plots=plots)
