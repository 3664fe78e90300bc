"""Arranging a figure anew for a page whose type cannot shrink, such as a column of a paper."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from hvgui.figure.description.plots import Figure, Grid, Plot
from hvgui.figure.frame import Canvas, Frame
from hvgui.figure.layout.margins import lay_out_margins
from hvgui.figure.layout.placement import frames
from hvgui.figure.shapes import Box

# The least that looks at ease, in ems: of a plot's axes, and of the mean side of a picture.
_EASY_WIDTH = 9.0
_EASY_HEIGHT = 5.0
_EASY_PICTURE = 6.5
_LEGIBLE = 0.66  # of those
_WORTH_A_LOSS = 0.85  # once something has to go, or one plot is left, the rest should have room
_OWN_GRID_BONUS = 1.2  # the panel's own arrangement means something, so it wins a near tie
_MAIN_SHARE = 1.4  # the main plot needs this much more
_DOMINANCE = 1.4
_MOST_REARRANGED = 7  # plots; the arrangements double with each one more


def _ease(plot: Plot, frame: Frame, em: float) -> float:
    """Return how much room a plot has, where 1 is just enough to be at ease."""
    box = frame.box
    if plot.equal or not plot.axes:  # what counts is the room of its own extent, not of the spare
        across = (plot.x.high - plot.x.low) / (frame.x.high - frame.x.low)
        up = (plot.y.high - plot.y.low) / (frame.y.high - frame.y.low)
        return math.sqrt(max(across * box.width * up * box.height, 0)) / (_EASY_PICTURE * em)
    width = box.width / (_EASY_WIDTH * em)
    height = box.height / (_EASY_HEIGHT * em)
    tight = min(width, height)  # spare room the other way makes up for a little, and no more
    return math.pow(tight, 0.85) * math.pow(min(max(width, height), 2 * tight), 0.15)


def _evenness(figure: Figure, placed: dict[str, Frame]) -> float:
    """Return 1 if pictures of one extent are of one size, as they must be to compare, or less."""
    pictures = [plot for plot in figure.plots if not plot.axes]
    ratios = (
        placed[first.key].box.width / placed[second.key].box.width
        for first, second in product(pictures, repeat=2)
        if (first.x, first.y) == (second.x, second.y) and placed[second.key].box.width > 0
    )
    return max(min(ratios, default=1.0), 0) ** 2


def _dominant(figure: Figure) -> str:
    """Return the key of the plot that the panel made clearly the largest, or "" if none is."""
    *others, most = sorted(figure.percent_of_page(plot.key) for plot in figure.plots)
    return figure.main_plot if most >= _DOMINANCE * max(others, default=0) else ""


def _with_grid(figure: Figure, grid: Grid) -> Figure:
    return replace(figure, rows=grid.rows, widths=grid.widths, heights=grid.heights, tall=None)


def _grid_of(rows: Sequence[Sequence[str]]) -> Grid:
    """Return the grid in which the plots of each row share it equally."""
    columns = math.lcm(*map(len, rows))
    lines = (" ".join(key for key in row for _ in range(columns // len(row))) for row in rows)
    return Grid(tuple(lines))


def _grids(figure: Figure, main: str) -> Iterator[Grid]:
    """Yield each way to break the plots into rows, and the main one beside all the others."""
    first, *rest = keys = [plot.key for plot in figure.plots]
    for breaks in product((False, True), repeat=min(len(rest), _MOST_REARRANGED - 1)):
        rows = [[first]]
        for key, begins_row in zip(rest, breaks * len(keys), strict=False):
            if begins_row:
                rows.append([])
            rows[-1].append(key)
        yield _grid_of(rows)
    if len(keys) > 2 and main:
        yield Grid(tuple(f"{main} {key}" for key in keys if key != main))


def _with_fair_heights(figure: Figure, main: str, area: Box, canvas: Canvas) -> Figure:
    """Give each row what its titles and labels need, and share out the rest."""
    roomy = area._replace(bottom=area.top + 100 * canvas.em * len(figure.rows))
    placed = frames(replace(figure, heights=()), roomy, canvas)
    needs = []
    shares = []
    for row in figure.rows:
        own = [key for key in row.split() if sum(key in each.split() for each in figure.rows) == 1]
        with_axes = [placed[key] for key in own if figure.plot(key).axes]
        # A picture's cell is cut to begin at its heading.
        headings = [placed[key].box.top - placed[key].cell.top for key in own]
        fixed = [frame.cell.height - frame.box.height for frame in with_axes]
        needs.append(max([0.0, *headings, *fixed]) + 0.7 * canvas.em)
        shares.append(_MAIN_SHARE if main in own else 1.0)
    spare = max(area.height + 0.7 * canvas.em - sum(needs), canvas.em)
    heights = (
        need + spare * share / sum(shares) for need, share in zip(needs, shares, strict=True)
    )
    return replace(figure, heights=tuple(heights))


def _best_arrangement(figure: Figure, main: str, canvas: Canvas) -> tuple[Figure, float]:
    """Return the arrangement whose tightest plot has the most room, and that plot's ease."""
    _, area = lay_out_margins(figure, canvas)
    own = _with_grid(figure, figure.grid(area.width / max(area.height, 1)))

    def ease_of(candidate: Figure) -> float:
        placed = frames(candidate, area, canvas)
        return _evenness(candidate, placed) * min(
            _ease(plot, placed[plot.key], canvas.em) / (_MAIN_SHARE if plot.key == main else 1)
            for plot in candidate.plots
        )

    # A single row may be no more than the order in which plots were chosen.
    if len(figure.plots) == 1 or (len(own.rows) > 1 and ease_of(own) >= 1):
        return own, ease_of(own)
    grids = (own, *(_with_grid(figure, grid) for grid in _grids(figure, main)))
    candidates = [own, *(_with_fair_heights(each, main, area, canvas) for each in grids)]
    scores = list(map(ease_of, candidates))
    bonus = _OWN_GRID_BONUS if len(own.rows) > 1 or own.widths else 1
    best = max(range(len(scores)), key=lambda at: scores[at] * (bonus if at < 2 else 1))
    return candidates[best], scores[best]


def _reductions(figure: Figure, keep_plots: bool) -> Iterator[tuple[Figure, list[str]]]:
    """Yield the figure with less and less in it, and the names of what has gone."""
    yield figure, []
    reduced = figure
    gone: list[str] = []
    keys = [plot.key for plot in figure.plots]
    by_rank = sorted(keys, key=lambda key: key != _dominant(figure))
    for count in () if keep_plots else range(len(keys) - 1, 0, -1):
        kept = [key for key in keys if key in by_rank[:count]]
        reduced = replace(figure.only(*kept), headline=figure.headline, equations=figure.equations)
        left_out = ", ".join(repr(key) for key in keys if key not in kept)
        gone = [f"plot {left_out}" if count == len(keys) - 1 else f"plots {left_out}"]
        yield reduced, gone
    for name, field, nothing in (
        ("equation", "equations", ()),
        ("footnote", "note", ""),
        ("pin's summary", "pinned", ""),
        ("headline", "headline", ""),
    ):
        if getattr(reduced, field):
            reduced = replace(reduced, **{field: nothing})  # type: ignore[arg-type]
            gone = [*gone, name]
            yield reduced, gone


def fitted(figure: Figure, canvas: Canvas, keep_plots: bool) -> tuple[Figure, list[str]]:
    """Return as much of the figure as can be read on the canvas, and say what had no room."""
    for reduced, gone in _reductions(figure, keep_plots):
        arranged, ease = _best_arrangement(reduced, _dominant(figure), canvas)
        if ease >= (_WORTH_A_LOSS if gone or len(reduced.plots) == 1 else _LEGIBLE):
            break
    warnings = []
    if gone:
        warnings.append(
            f"There is no room at this size for the {', the '.join(gone)}. "
            "Make the page taller or the type smaller, or choose plots yourself."
        )
    if ease < _LEGIBLE:
        warnings.append("The plots are crowded. Make the page larger or the type smaller.")
    return arranged, warnings
