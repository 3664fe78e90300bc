"""The points under one model's densities, the energy of each location, and the outlier's pull."""

from functools import partial

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached
from hvgui.figure import (
    Axis,
    Band,
    Curve,
    Handle,
    Mark,
    Plot,
    Points,
    Role,
    Rule,
    Text,
    answer,
    round_limits,
)
from hvgui.inference.robust.location import sensitivity_curve, total_energy
from hvgui.inference.robust.losses import HiddenLabelLoss, Loss
from hvgui.panels._shared.sample import Sample, histogram
from hvgui.panels.robust.models import INLIER, OUTLIER
from hvgui.panels.robust.points import CLICK_HINT, LocationFit, farthest, without_farthest
from hvgui.panels.robust.solve import groups_of
from hvgui.panels.robust.typed import TypedLoss, typed_sensitivity

_MANY_POINTS = 20  # this many get a histogram
_RUG_HEIGHT = 0.2  # of the densities' height


def _densities(fit: LocationFit, key: str) -> tuple[list[Mark], float]:
    """Draw a fitted model's density, and return the marks and its greatest height.

    It is scaled to an area of 1 over the axis, which the uniform outliers fill.
    """
    x = fit.grid(fit.estimates[key])
    name, role, dash, loss = fit.models[key]

    def unscaled(x: Floats) -> Floats:
        # A typed loss may be far from 0 at its least.
        least = (
            loss.energy(fit.residuals(fit.grid(fit.estimates[key]), key)).min()
            if key == "typed"
            else 0
        )
        return np.exp(np.minimum(least - loss.energy(fit.residuals(x, key)), 600))

    whole = unscaled(x)
    area = max(float(np.trapezoid(whole, x)), 1e-200)
    marks: list[Mark] = []
    if isinstance(loss, HiddenLabelLoss):

        def edges(label: int, x: Floats) -> tuple[float, Floats]:
            return 0, np.exp(-loss.label_energies(fit.residuals(x, key))[label]) / area

        inliers = partial(edges, 0)
        outliers = partial(edges, 1)
        marks = [
            Band(
                "inliers",
                x,
                *inliers(x),
                opacity=0.4,
                role=INLIER,
                label="inliers",
                function=inliers,
            ),
            Band(
                "outliers",
                x,
                *outliers(x),
                opacity=0.55,
                role=OUTLIER,
                label="outliers",
                function=outliers,
            ),
        ]
        name = "the larger" if key == "truncated" else "their mixture"
    marks.append(
        Curve(
            "model",
            x,
            whole / area,
            role=role,
            dash=dash,
            weight="bold",
            label=name,
            function=lambda x: unscaled(x) / area,
        )
    )
    return marks, max(float(whole.max()) / area, 1e-100)


def _rug_levels(x: Floats) -> Floats:
    """Return a level from 0 to 1 for each point, so that neighbours do not hide one another."""
    if len(x) < _MANY_POINTS:
        return np.full(len(x), 0.5)
    ranks = np.argsort(np.argsort(x, kind="stable"))
    return ranks * 0.618 % 1  # steps of the golden ratio spread evenly


def density_plot(fit: LocationFit) -> Plot:
    """Plot the points under the chosen model's density, with its estimate and the mean."""
    key = fit.params.loss
    marks, tallest = _densities(fit, key)
    if len(fit.x) >= _MANY_POINTS:
        bars = histogram(fit.points)
        marks.insert(0, bars)
        tallest = max(tallest, float(np.max(bars.height)))
    top = round_limits(0, 1.25 * tallest, 5)[1]
    for shown in dict.fromkeys((key, "gaussian")):
        estimate = fit.estimates[shown]
        role = fit.models[shown].role
        noun = "mean" if shown == "gaussian" else "estimate"
        words = f"{noun} {answer(fit.number(estimate))}"
        leftmost = estimate < max(fit.estimates[key], fit.estimates["gaussian"])
        marks += [
            Rule(f"{shown}-line", x=estimate, role=role, dash="solid"),
            Text(
                f"{shown}-value",
                estimate,
                0.93 * top,
                text=words,
                side="left" if leftmost else "right",
                role=role,
            ),
        ]
    rug_y = -_RUG_HEIGHT * top * (0.25 + 0.5 * _rug_levels(fit.x))
    marks.append(fit.markers(rug_y, key))
    y = Axis("density", -_RUG_HEIGHT * top, top, lowest_tick=0)
    title = "The points, and the fitted model"
    if fit.shows_stereo:
        title = "Stereo matches on one flat wall, and the fitted model"
    return Plot(
        "densities",
        title,
        x=fit.axis,
        y=y,
        marks=marks,
        click_hint=CLICK_HINT,
    )


def energy_plot(fit: LocationFit, keys: tuple[str, ...], shifted: bool) -> Plot:
    """Plot the total energy of each location under the named models.

    If `shifted`, each curve is 0 at its estimate. Unshifted, the energies can be compared with one
    another.
    """
    groups = groups_of(fit.points)

    def energy(key: str, s: Floats) -> Floats:
        with_estimate = np.r_[s, fit.estimates[key]]
        totals = total_energy(fit.models[key].loss, groups, sigma=fit.sigma, s=with_estimate)
        return totals[:-1] - (totals[-1] if shifted else 0.0)

    s = fit.grid(*(fit.estimates[key] for key in keys))
    marks: list[Mark] = []
    curves: list[Floats] = []
    for key in keys:
        name, role, dash, _ = fit.models[key]
        estimate = fit.estimates[key]
        energies = energy(key, np.r_[s, estimate])
        curve = energies[:-1]
        least = energies[-1]
        curves.append(curve)
        label = name if shifted else ""  # unshifted, the plot of the labels names them
        marks += [
            Curve(
                key,
                s,
                curve,
                role=role,
                dash=dash,
                weight="bold",
                label=label,
                function=partial(energy, key),
            ),
            Points(f"{key}-best", estimate, least, role=role),
        ]
    low, high = round_limits(min(0, float(np.min(curves))), 1.1 * curves[-1].max(), 5)
    x = Axis("location $s$", fit.axis.low, fit.axis.high)
    y = Axis("extra energy" if shifted else "total energy", low, high)
    return Plot("energy", "The energy of each location", x, y, marks)


def _sensitivity(loss: Loss, points: Sample, sigma: float, positions: Floats) -> Floats:
    if isinstance(loss, TypedLoss):
        return typed_sensitivity(loss, without_farthest(points), sigma, positions)
    return sensitivity_curve(loss, without_farthest(points), sigma, positions)


def _after_jumps(estimates: Floats) -> Ints:
    """Return the index after each jump: a step much larger than the steps on both sides of it."""
    steps = np.abs(np.diff(estimates))
    padded = np.concatenate([[0], steps, [0]])
    neighbouring_steps = np.maximum(padded[:-2], padded[2:])
    return np.flatnonzero(steps > 2.5 * neighbouring_steps + 1e-3 * np.ptp(estimates)) + 1


@cached
def _pull_curve(loss: Loss, points: Sample, sigma: float, axis: Axis) -> tuple[Floats, Floats]:
    """Return positions of the outlier along the axis, and the estimate for each.

    NaN breaks the curve where the estimate jumps.
    """
    positions = np.linspace(axis.low, axis.high, 91)
    estimates = _sensitivity(loss, points, sigma, positions)
    jumps = _after_jumps(estimates)
    if not len(jumps):
        return positions, estimates
    return np.insert(positions, jumps, np.nan), np.insert(estimates, jumps, np.nan)


def _pull_at(loss: Loss, points: Sample, sigma: float, positions: Floats) -> Floats:
    """Return the estimate for each position of the outlier, with NaN just after a jump."""
    estimates = _sensitivity(loss, points, sigma, positions)
    estimates[_after_jumps(estimates)] = np.nan
    return estimates


def pull_plot(fit: LocationFit, keys: tuple[str, ...]) -> Plot:
    """Plot each named model's estimate against the position of the outlier."""
    outlier_x = float(fit.points.x[farthest(fit.points), 0])
    marks: list[Mark] = [Rule("here", x=outlier_x, role=Role.MUTED, weight="thin")]
    curves = {
        key: _pull_curve(fit.models[key].loss, fit.points, sigma=fit.sigma, axis=fit.axis)
        for key in keys
    }
    for key in keys:
        name, role, dash, loss = fit.models[key]
        chosen = key in (fit.params.loss, "gaussian")
        marks += [
            Curve(
                key,
                *curves[key],
                function=partial(_pull_at, loss, fit.points, fit.sigma),
                costly=True,
                role=role,
                dash=dash,
                weight="bold" if chosen else "normal",
                label=name,
            ),
            Points(f"{key}-now", outlier_x, fit.estimates[key], size=0.5, role=role),
        ]
    # The mean may leave the plot, or it would flatten the others.
    robust_estimates = [estimates for key, (_, estimates) in curves.items() if key != "gaussian"]
    values = np.r_[*(robust_estimates or [curves["gaussian"][1]]), fit.estimates["gaussian"]]
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    y = Axis("estimate", *round_limits(low, high + 0.05 * (high - low), 14))
    marks.append(
        Handle(
            "outlier",
            outlier_x,
            y.low,
            along="x",
            hint="Drag the outlier",
            spans=True,
            only_live=True,
        )
    )
    x = Axis("the outlier's position", fit.axis.low, fit.axis.high)
    return Plot("pull", "Sensitivity to one point", x, y, marks)
