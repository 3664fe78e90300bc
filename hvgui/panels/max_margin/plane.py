"""The points, each as large as its pull, over the boundary, the margins and the probabilities."""

from functools import partial

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached
from hvgui.figure import (
    Axis,
    Contours,
    Handle,
    Mark,
    Mosaic,
    Plot,
    Points,
    Role,
    Rule,
    Text,
    literal,
    round_limits,
    series,
)
from hvgui.figure.style.theme import SERIES_SYMBOLS
from hvgui.inference.numerics import tempered_maximum
from hvgui.panels._shared.sample import drawn_points
from hvgui.panels.max_margin.examples import REACH
from hvgui.panels.max_margin.params import Params
from hvgui.panels.max_margin.solve import Result
from hvgui.panels.max_margin.task import Task, loss_matrix

LARGEST_DRAGGED_LOSS = 5.0
_SMALLEST = 0.36  # a marker with no pull, against the largest of an uncrowded plot
_SYMBOLS = {"x₁": "$x_1$", "x₂": "$x_2$"}
_HINT = "Drag the point, click it to change its class, or right-click to delete it"


@cached
def axes_of(task: Task) -> tuple[Axis, Axis]:
    """Return the two axes of the plot of points, in the table's own units."""
    if task.sample.table.built_in:
        across, up = (_SYMBOLS.get(name, literal(name)) for name in task.sample.columns)
        return Axis(across, -REACH, REACH), Axis(up, -REACH, REACH)
    axes = []
    for name, values in zip(task.sample.columns[:2], task.sample.x.T, strict=False):
        margin = 0.06 * np.ptp(values)
        axes.append(
            Axis(literal(name), *round_limits(values.min() - margin, values.max() + margin, 25))
        )
    if len(axes) == 1:
        axes.append(Axis("spread out, to be seen", 0, 1, ticks=()))
    return axes[0], axes[1]


def scores_at(result: Result, across: Floats, up: Floats) -> Floats:
    """Return the scores (classes, places) at places on the plot.

    Columns that are not drawn are at their means.
    """
    task = result.task
    columns = np.zeros((task.x.shape[1], len(across)))
    for column, drawn, centre, scale in zip(
        columns, (across, up), task.centre, task.scale, strict=False
    ):
        column[:] = (drawn - centre) / scale
    return result.classifier.scores(columns.T)


def probe_of(params: Params, task: Task) -> tuple[float, float]:
    """Return the probe's place in the plot's units."""
    x, y = axes_of(task)
    return x.low + params.probe_x * (x.high - x.low), y.low + params.probe_y * (y.high - y.low)


def _scores_on_grid(result: Result, x: Floats, y: Floats) -> Floats:
    """Return the scores (classes, rows, columns) for x (1, columns) and y (rows, 1)."""
    across, up = np.broadcast_arrays(x, y)
    return scores_at(result, across.ravel(), up.ravel()).reshape(-1, *across.shape)


def _shortfall(scores: Floats, own: int, margins: Floats) -> Floats:
    """Return how far a class is from leading every rival by its margin, given one per class."""
    shortfalls = scores - scores[own] + margins[:, None, None]
    worst: Floats = np.delete(shortfalls, own, axis=0).max(axis=0)
    return worst


def _shading(scores: Floats, temperature: float) -> tuple[Pixels, Pixels]:
    """Return the likeliest class at each place, and from 0 to 255 how sure it is."""
    count = len(scores)
    _, probabilities = tempered_maximum(scores, temperature)
    # From 0, where the classes are equally likely, to 1, where one is certain.
    confidence = (probabilities.max(axis=0) * count - 1) / (count - 1)
    return scores.argmax(axis=0).astype(np.uint8), (255 * confidence.clip(0)).astype(np.uint8)


def _decision_marks(params: Params, result: Result) -> list[Mark]:
    """Return the shading of the likeliest class, the boundaries and the margins."""
    count = result.task.count
    x_axis, y_axis = axes_of(result.task)
    if result.task.sample.table.built_in:
        # With equal units one axis grows to fill the page, and the shading must reach its ends.
        beyond = 0.75 * REACH
        cells = 88
    else:
        beyond = 0
        cells = 64
    x = np.linspace(x_axis.low - beyond, x_axis.high + beyond, cells)
    y = np.linspace(y_axis.low - beyond, y_axis.high + beyond, cells)
    scores = _scores_on_grid(result, x[None, :], y[:, None])
    half_x = (x[1] - x[0]) / 2
    half_y = (y[1] - y[0]) / 2
    extent = x[0] - half_x, x[-1] + half_x, y[0] - half_y, y[-1] + half_y
    costly = params.used_kernel != "linear"

    def shading_at(x: Floats, y: Floats) -> tuple[Pixels, Pixels]:
        return _shading(_scores_on_grid(result, x, y), params.temperature)

    marks: list[Mark] = [
        Mosaic(
            "belief",
            *_shading(scores[:, ::-1], params.temperature),  # its first row is its top
            extent=extent,
            roles=tuple(series(code) for code in range(count)),
            opacity=0.2,
            function=shading_at,
            costly=True,
        )
    ]
    if count == 2 and params.used_kernel == "linear":
        # The lines are straight, so the grid's corners settle them.
        corners = slice(None, None, cells - 1)
        x = x[corners]
        y = y[corners]
        scores = scores[:, corners, corners]
    required_margins = params.used_margin * loss_matrix(params, count)
    no_margins = np.zeros(count)

    def shortfall_at(own: int, margins: Floats, x: Floats, y: Floats) -> Floats:
        return _shortfall(_scores_on_grid(result, x, y), own, margins)

    for own in range(count):
        if own > 0 or count > 2:  # two classes share one boundary
            label = "boundary" if own == count - 1 else ""
            marks.append(
                Contours(
                    f"boundary-{own}",
                    x,
                    y,
                    values=_shortfall(scores, own, no_margins),
                    function=partial(shortfall_at, own, no_margins),
                    costly=costly,
                    levels=(0,),
                    weight="bold",
                    label=label,
                )
            )
        margins = required_margins[own]
        if margins.any():
            label = "margins" if own == count - 1 else ""
            marks.append(
                Contours(
                    f"margin-{own}",
                    x,
                    y,
                    values=_shortfall(scores, own, margins),
                    function=partial(shortfall_at, own, margins),
                    costly=costly,
                    levels=(0,),
                    weight="thin",
                    dash="dashed",
                    label=label,
                )
            )
    return marks


def point_marks(
    key: str, result: Result, x: Floats, y: Floats, size: float, draggable: bool = False
) -> Points:
    """Return the drawn points, in their classes' colours, with an area that grows with α."""
    task = result.task
    shown = drawn_points(task.sample)
    # A crowd shrinks only the markers that pull: the others are as small as can be seen.
    if len(shown) <= 20:
        largest = 1.0
    elif len(shown) <= 60:
        largest = 0.8
    else:
        largest = 0.7
    least_area = (_SMALLEST / largest) ** 2
    return Points(
        key,
        x,
        y,
        size=size * largest,
        mix=np.eye(task.count)[task.y[shown]],
        scale=np.sqrt(least_area + (1 - least_area) * result.pulls[shown]),
        along="xy" if draggable else None,
        hint=_HINT,
        tappable=draggable,
    )


def plane_plot(params: Params, result: Result) -> Plot:
    """Plot the labelled points over the classifier's decisions, with the probe if it is in use."""
    task = result.task
    shown = drawn_points(task.sample)
    x = task.sample.x[shown, 0]
    # One column has no second axis, so steps of the golden ratio spread its points out evenly.
    y = task.sample.x[shown, 1] if task.x.shape[1] > 1 else 0.2 + 0.6 * (shown * 0.618 % 1)
    marks: list[Mark] = []
    if result.has_boundary:
        marks += _decision_marks(params, result)
    # These are empty: they only name the classes in the legend.
    marks += [
        Points(
            f"class-{code}",
            (),
            (),
            symbol=SERIES_SYMBOLS[code],
            role=series(code),
            label=literal(word),
        )
        for code, word in enumerate(task.label.words)
    ]
    marks.append(point_marks("points", result, x, y, size=1.6, draggable=True))
    if params.view == "bounds":
        across, up = probe_of(params, task)
        marks += [
            Rule("path", y=up, role=Role.EXACT, weight="thin"),
            Text("probe-name", across, up, text="probe", gap=1.0, role=Role.EXACT, bold=True),
            Handle("probe", across, up, along="xy", hint="Drag the probe", role=Role.EXACT),
        ]
    x_axis, y_axis = axes_of(task)
    return Plot(
        "points",
        "Points sized by their dual variable $α$",
        x=x_axis,
        y=y_axis,
        marks=marks,
        equal=task.sample.table.built_in,  # a table's columns have units of their own
        click_hint="Click to add a point",
    )
