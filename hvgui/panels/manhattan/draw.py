"""The Manhattan figure: the picture and the posterior, beside the labels or the errors."""

from functools import lru_cache

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.numerals import fixed
from hvgui.figure import (
    Axis,
    Band,
    Bars,
    Curve,
    Figure,
    Grid,
    Handle,
    Mark,
    Plot,
    Role,
    Rule,
    Text,
    literal,
    round_limits,
)
from hvgui.inference.manhattan import model, search
from hvgui.inference.manhattan.camera import Angles, frame, wrap_compass
from hvgui.inference.manhattan.search import MOST_PITCH, MOST_ROLL
from hvgui.panels.manhattan import pictures, words
from hvgui.panels.manhattan.params import GUESSED_MM, Params
from hvgui.panels.manhattan.solve import LEAST_SCORE, CameraEstimate, Result, true_angles

_ERROR_REACH = 20
_DENSITY_PIXELS = 150  # the model's curve is a mean over this many
_LAYOUTS = {
    "labels": Grid(("picture labels", "picture posterior"), widths=(1.45, 1), heights=(1.35, 1)),
    "outliers": Grid(
        ("outliers picture edges", "outliers posterior posterior"), widths=(2.3, 1, 1)
    ),
    "errors": Grid(("picture errors", "posterior errors"), heights=(1.5, 1)),
}
_TALL_LAYOUTS = {
    "labels": Grid(("picture labels", "posterior posterior"), heights=(1.85, 1)),
    "outliers": Grid(("picture posterior", "edges outliers"), heights=(1, 1.1)),
}
_BLANK = "This picture has next to no edges, so it says nothing about the camera."


def _posterior_plot(
    params: Params, result: Result, estimate: CameraEstimate, *, angles: Angles, value: float
) -> Plot:
    """Plot the log posterior against the compass angle, with a handle that turns the grid.

    The grid is at `angles`, where the log posterior is `value`.
    """
    x = estimate.compasses
    curve = estimate.log_posterior
    best = estimate.angles.compass
    # A dragged handle stops at the edge; a turn beyond it comes back in on the other side.
    shown_compass = angles.compass if abs(angles.compass) < 45.1 else wrap_compass(angles.compass)
    threshold = LEAST_SCORE * len(estimate.pooled.edges.w)
    low, high = round_limits(curve.min(), max(curve.max(), threshold), 6)
    y = Axis("log posterior $L$", low, high + 0.1 * (high - low))

    @lru_cache(maxsize=1)  # the curve and the area under it ask for the same angles
    def curve_at(compasses: tuple[float, ...]) -> Floats:
        cameras = frame(np.array(compasses), estimate.angles.pitch, estimate.angles.roll)
        return search.compass_scores(estimate.pooled, cameras, result.density)

    marks: list[Mark] = [
        Band(
            "area",
            x,
            low,
            high=curve,
            opacity=0.15,
            role=Role.EXACT,
            function=lambda x: (low, curve_at(tuple(x))),
            costly=True,
        ),
        Curve(
            "posterior",
            x,
            curve,
            role=Role.EXACT,
            weight="bold",
            function=lambda x: curve_at(tuple(x)),
            costly=True,
        ),
    ]
    if estimate.score < LEAST_SCORE:
        marks += [
            Rule("least", y=threshold, role=Role.RIVAL),
            Text(
                "least-name",
                0,
                threshold,
                text="a grid would pass this",
                side="below",
                role=Role.RIVAL,
            ),
        ]
    if truth := true_angles(params):
        true_compass = wrap_compass(truth.compass)
        marks += [
            Rule("truth", x=true_compass, dash="dashed", weight="thin"),
            Text(
                "truth-name",
                true_compass,
                y.high,
                text="true",
                side="left" if true_compass > 0 else "right",
                gap=0.9,
            ),
        ]
    marks += [
        Rule("here", x=shown_compass, role=Role.MUTED, weight="thin"),
        Handle(
            "compass",
            shown_compass,
            value,
            along="x",
            sets=("turn",),
            hint="Drag the compass angle",
            spans=True,
            origin=(best, 0),
        ),
    ]
    return Plot(
        "posterior",
        "With the labels summed out",
        x=Axis("compass angle $Ψ$, degrees", -45, 45),
        y=y,
        marks=marks,
    )


def _errors_plot(result: Result, estimate: CameraEstimate, angles: Angles) -> Plot:
    """Plot a histogram of the edges' angles from the nearest axis, under the model's density."""
    pooled = estimate.pooled
    bins = np.arange(-_ERROR_REACH - 0.5, _ERROR_REACH + 1)
    weights = pooled.edges.w / pooled.edges.w.sum()
    shares, _ = np.histogram(model.nearest_errors(pooled, angles), bins, weights=weights)
    x = np.linspace(-_ERROR_REACH, _ERROR_REACH, 121)
    subsample = model.Evidence.of(pooled.edges[:_DENSITY_PIXELS], pooled.lens)
    expected, chance = model.nearest_error_densities(
        subsample, angles, density=result.density, errors=x
    )
    marks: list[Mark] = [
        Bars(
            "errors",
            bins[:-1] + 0.5,
            shares,
            width=0.85,
            opacity=0.6,
            role=Role.MUTED,
            label="the edges",
        ),
        Curve("model", x, expected, weight="bold", label="the model"),
        Curve("chance", x, chance, role=Role.RIVAL, label="no grid"),
    ]
    _, top = round_limits(0, 1.05 * max(shares.max(), expected.max(), 0.01), 5)
    x_axis = Axis("degrees from the nearest axis", -_ERROR_REACH, _ERROR_REACH)
    return Plot(
        "errors",
        "The orientation errors",
        x=x_axis,
        y=Axis("share per degree", 0, top, percent=True),
        marks=marks,
    )


def _warnings(params: Params, estimate: CameraEstimate) -> tuple[str, ...]:
    warnings = []
    _, pitch, roll = estimate.angles
    if estimate.score < LEAST_SCORE:
        warnings.append(
            f"This picture shows no grid: its score is {fixed(estimate.score)}, "
            f"under {LEAST_SCORE}."
        )
    elif abs(pitch) > MOST_PITCH or abs(roll) > MOST_ROLL:
        warnings.append(
            f"The search covers only {MOST_PITCH:g}° of pitch and {MOST_ROLL:g}° of roll."
        )
    if params.data and params.focal is None and params.data.focal is None:
        warnings.append(
            f"The file gives no focal length, so that of a {GUESSED_MM} mm lens is assumed."
        )
    return tuple(warnings)


def draw(params: Params, result: Result) -> Figure:
    """Return the Manhattan figure, with the grid turned by `params.turn` from the estimate."""
    estimate = result.estimate
    if estimate is None:
        return Figure(_BLANK, [pictures.photo_plot(result, None)], ("picture",), warnings=(_BLANK,))
    angles = estimate.angles._replace(compass=estimate.angles.compass + params.turn)
    value = float(model.log_posterior(estimate.pooled, frame(*angles), result.density))
    plots = [
        pictures.photo_plot(result, angles),
        _posterior_plot(params, result, estimate, angles=angles, value=value),
    ]
    if params.view == "outliers":
        plots += pictures.outlier_plots(result, angles)
    elif params.view == "errors":
        plots.append(_errors_plot(result, estimate, angles))
    else:
        plots.append(pictures.labels_plot(result, angles))
    warnings = _warnings(params, estimate)
    method = (
        f"We pool {len(estimate.pooled.edges.w):,} random edge pixels as if they were independent, "
        "so the peak's width is no error bar. $w$ is the probability of an edge, and $g$ the "
        "density of its angle from an axis."
    )
    if params.view == "outliers":
        method += f" The map leaves out posteriors under {pictures.FAINTEST_OUTLIER:g}."
    layout = _LAYOUTS[params.view]
    return Figure(
        words.headline(params, result, estimate, value=value),
        plots,
        layout.rows,
        widths=layout.widths,
        heights=layout.heights,
        note=" ".join([*map(literal, warnings), method]),
        warnings=warnings,
        tall=_TALL_LAYOUTS.get(params.view),
        equations=words.equations(params, result, estimate, angles=angles, value=value),
    )
