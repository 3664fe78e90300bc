"""The main picture: the integrand, with the fitted Gaussians over it."""

import math
from functools import partial

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.numerals import significant
from hvgui.figure import (
    Axis,
    Band,
    Curve,
    Handle,
    Mark,
    Plot,
    Points,
    Region,
    Role,
    Text,
    answer,
    round_limits,
    scientific,
)
from hvgui.inference.integration import Integrals, quantiles
from hvgui.inference.laplace import Peak
from hvgui.panels._shared.typed import latex_of
from hvgui.panels.laplace.params import Params, has_g, is_one_gaussian, is_typed
from hvgui.panels.laplace.solve import Result

_FORMULAS = {
    "skewed": r"g(z)\,e^{α(z - e^z)}",
    "stirling": r"e^{α(z - e^z)}",
    "two-peaks": r"e^{-α(z^2 - d^2)^2}",
    "flat-top": r"e^{-αz^4}",
    "ring": r"p(x \mid s, θ)\,p(θ)",
}
_TILTED = r"e^{-α(z^2 - d^2)^2 + αtz}"
_LOG_DEPTH = 6  # below the peak, that the log view shows
_MOST_DRAWN = 24  # Gaussians, the highest
_WIDEST = 24.0
_VISIBLE = 0.01  # as a share of the peak's height
_NEAR_THE_PEAK = 0.9  # likewise


def _counts_photons(params: Params) -> bool:
    """Return whether the integrand is told as the likelihood of a Poisson count."""
    return params.integrand == "stirling" and params.view == "both"


def _title(params: Params) -> str:
    if is_typed(params):
        title = f"$h = {latex_of(params, 'h', 'h(z)', most=60)}$"
        return (
            f"{title}, $g = {latex_of(params, 'g', 'g(z)', most=45)}$" if has_g(params) else title
        )
    formula = _FORMULAS[params.integrand]
    if params.integrand == "two-peaks" and params.tilt:
        formula = _TILTED
    if _counts_photons(params):
        return r"$α$ photons arrive in $α$ ms: likelihood $\propto e^{αh}$, with $h = z - e^z$"
    return f"The integrand ${formula}$"


def _fit_role(params: Params, result: Result) -> Role:
    is_one_of_two = is_one_gaussian(params) and len(result.peaks) > 1
    return Role.RIVAL if is_one_of_two else Role.APPROXIMATE


def drawn_peaks(params: Params, result: Result) -> tuple[Peak, ...]:
    """Return the fitted Gaussians that are on show: all of them, or only the last."""
    return result.peaks[-1:] if is_one_gaussian(params) else result.peaks[-_MOST_DRAWN:]


def _typed_samples(integrals: Integrals) -> Floats:
    """Return values of z where the mass is, and round about it. With no mass, they are near 0."""
    cells = integrals.cells
    if not np.isfinite(integrals.trusted_logs[0]):
        centre = np.clip(0, cells.lows[0], cells.highs[-1])
        is_bounded = cells.highs[-1] - cells.lows[0] < 1e10
        near = (max(centre - 6, cells.lows[0]), min(centre + 6, cells.highs[-1]))
        return np.linspace(*((cells.lows[0], cells.highs[-1]) if is_bounded else near), 400)
    bulk = quantiles(cells, np.linspace(0.004, 0.996, 120))
    around = np.linspace(2 * bulk[0] - bulk[-1], 2 * bulk[-1] - bulk[0], 200)
    return np.union1d(bulk, around.clip(cells.lows[0], cells.highs[-1]))


def _samples(result: Result) -> Floats:
    """Return the values of z at which to draw the integrand.

    They are fine near each peak, and reach far enough for whatever view a drag is holding.
    """
    if result.integrals:
        return _typed_samples(result.integrals)
    widths = [fit.curvature**-0.5 for fit in result.whole_peaks]
    width = min([*widths, result.alpha**-0.25])
    far = np.geomspace(4.5 * width, max(_WIDEST, 5 * width), 24)
    offsets = np.r_[-far, width * np.sinh(np.linspace(-2.2, 2.2, 141)), far]
    places = result.integrand.whole_maxima(result.alpha)
    return np.unique(np.add.outer(places, offsets))


def _summed_height(fits: tuple[Peak, ...], log_top: float, z: Floats) -> Floats:
    """Return the sum of the Gaussians at each z, relative to the height exp(`log_top`)."""
    return sum((np.exp(fit.log_value(z) - log_top) for fit in fits), np.zeros_like(z))


def _gaussians(
    key: str, fits: tuple[Peak, ...], log_top: float, role: Role, label: str
) -> list[Mark]:
    """Draw each fitted Gaussian, relative to the integrand's peak height exp(`log_top`)."""
    marks: list[Mark] = []
    for index, fit in enumerate(fits):
        z = fit.place + np.linspace(-4, 4, 101) / math.sqrt(fit.curvature)
        height = partial(_summed_height, (fit,), log_top)
        marks.append(
            Curve(
                f"{key}-{index}",
                z,
                height(z),
                function=height,
                log_divisor=log_top,
                role=role,
                label=label if index == 0 else "",
            )
        )
    return marks


def _height_and_width(fit: Peak, log_top: float, role: Role, summit: float) -> list[Mark]:
    """Draw the rectangle that has the Gaussian's height and area.

    The integrand is highest at z = `summit`. The width is written over that peak or, if the peak is
    much the higher, at the corner away from it.
    """
    height = math.exp(fit.log_height - log_top)
    half = math.sqrt(math.pi / 2 / fit.curvature)
    x = fit.place + half * np.array([-1, -1, 1, 1])
    y = [0, height, height, 0]
    if height > _NEAR_THE_PEAK:
        width_at = fit.place, max(height, 1)
    else:
        width_at = x[0] if summit > fit.place else x[2], height
    return [
        Region(
            "rectangle",
            x,
            y,
            opacity=0.07,
            role=role,
            weight="hair",
            dash="solid",
            label="height × width",
        ),
        Text(
            "height",
            x[2],
            height,
            f"height {answer(scientific(fit.log_height))}",
            "right",
            role=role,
        ),
        Text("width", *width_at, f"width {answer(significant(2 * half))}", role=role),
    ]


def _z_axis(params: Params, result: Result, z: Floats, y: Floats) -> Axis:
    """Return an axis that holds the visible part of the integrand and of the drawn Gaussians."""
    if params.integrand == "ring":
        return Axis(
            "hidden angle $θ$",
            -math.pi,
            math.pi,
            ticks=((-math.pi, "$-π$"), (0, "0"), (math.pi, "$π$")),
        )
    is_visible = y > _VISIBLE
    shown = list(z[is_visible][[0, -1]] if is_visible.sum() > 1 else z[[0, -1]])
    span = shown[1] - shown[0]
    fits = drawn_peaks(params, result)
    for fit in fits:
        if fit.log_height > max(each.log_height for each in fits) + math.log(_VISIBLE):
            reach = min(3.2 / math.sqrt(fit.curvature), span)
            shown += [fit.place - reach, fit.place + reach]
    if params.integrand == "skewed":
        shown.append(params.g_mean)
    low, high = round_limits(min(shown) - 0.1 * span, max(shown) + 0.1 * span, 20)
    if not math.isfinite(result.log_exact):  # there is no bulk to frame
        low, high = z[0], z[-1]
    return Axis(
        "hidden log rate $z$" if _counts_photons(params) else "hidden variable $z$", low, high
    )


def _g_marks(params: Params) -> list[Mark]:
    """Draw the skewed integrand's factor g at a fixed height, with a handle on its mean."""
    z = params.g_mean + params.g_sd * np.linspace(-4, 4, 61)
    height = 0.3

    def g(z: Floats) -> Floats:
        values: Floats = height * np.exp(-(((z - params.g_mean) / params.g_sd) ** 2) / 2)
        return values

    return [
        Curve(
            "g",
            z,
            g(z),
            function=g,
            role=Role.MUTED,
            weight="thin",
            label="$g$, not to scale",
        ),
        Handle(
            "g-mean",
            params.g_mean,
            height,
            along="x",
            sets=("g_mean",),
            hint="Drag g",
            role=Role.MUTED,
            only_live=True,
        ),
    ]


def _exact_curve(result: Result, z: Floats) -> Curve:
    """Draw the integrand, divided by its peak."""
    log_value = partial(result.integrand.log_value, alpha=result.alpha)
    log_y = log_value(z)
    log_top = max(float(log_y.max()), -1e300)
    return Curve(
        "integrand",
        z,
        np.exp(log_y - log_top),
        function=lambda z: np.exp(np.minimum(log_value(z) - log_top, 600)),
        log_divisor=log_top,
        role=Role.EXACT,
        weight="bold",
        label="exact",
    )


def integrand_plot(params: Params, result: Result) -> Plot:
    """Plot the integrand, scaled to a peak of 1, with the fitted Gaussians over it."""
    z = _samples(result)
    if params.integrand == "ring":
        z = z[np.abs(z) < 1.2 * math.pi]
    exact = _exact_curve(result, z)
    log_top = exact.log_divisor
    assert log_top is not None
    fits = drawn_peaks(params, result)
    role = _fit_role(params, result)
    if len(result.peaks) < 2:
        name = "Laplace's Gaussian"
    elif len(fits) > 1:
        name = "each peak"
    else:
        name = "one peak"
    marks: list[Mark] = [
        Band.under("area", exact),
        exact,
        *_gaussians("laplace", fits, log_top, role=role, label=name),
    ]
    if len(fits) == 1 and params.integrand != "ring" and not (params.whole or params.correction):
        marks += _height_and_width(fits[0], log_top, role, summit=z[np.argmax(exact.y)])
    summed = partial(_summed_height, fits, log_top)
    total = summed(z)
    if len(fits) > 1 and np.interp((fits[0].place + fits[-1].place) / 2, z, total) > 0.2:
        marks.append(
            Curve(
                "sum",
                z,
                total,
                function=summed,
                log_divisor=log_top,
                role=role,
                dash="solid",
                label="summed",
            )
        )
    if has_g(params):
        if params.whole:
            marks += _gaussians(
                "whole", result.whole_peaks, log_top, role=Role.RIVAL, label="whole fit"
            )
        if fits:  # g moves the integrand's own peak away from here
            tops = np.exp([fit.log_height - log_top for fit in fits])
            places = [fit.place for fit in fits]
            marks.append(Points("fitted", places, tops, role=role, label="peak of the exponent"))
    if params.integrand == "skewed":
        marks += _g_marks(params)
    if params.integrand == "two-peaks":
        marks.append(
            Handle(
                "offset",
                params.offset,
                1,
                along="x",
                sets=("offset",),
                hint="Drag the peaks together",
                role=Role.EXACT,
                only_live=True,
            )
        )
    if not result.peaks and not is_typed(params):
        marks.append(
            Text(
                "failure",
                0,
                1,
                text=answer("$h'' = 0$ here: no Gaussian fits"),
                role=Role.APPROXIMATE,
                size=1,
                gap=0.8,
            )
        )
    # Beside the log this plot is short, so the words over the peak need a larger share of it.
    top = 1.4 if params.view == "log" else 1.15
    return Plot(
        "integrand",
        _title(params),
        x=_z_axis(params, result, z, np.asarray(exact.y)),
        y=Axis("height ÷ peak", 0, top if total.max() < 1.1 else 2.2),
        marks=marks,
    )


def log_plot(params: Params, result: Result, z_axis: Axis) -> Plot:
    """Plot the log of the integrand, in which each fitted Gaussian is a parabola."""
    z = np.union1d(_samples(result), np.linspace(z_axis.low, z_axis.high, 80))
    log_value = partial(result.integrand.log_value, alpha=result.alpha)
    exact = log_value(z)
    marks: list[Mark] = [
        Curve("exact", z, exact, function=log_value, role=Role.EXACT, weight="bold", label="exact")
    ]
    fits = [("laplace", fit, _fit_role(params, result)) for fit in drawn_peaks(params, result)]
    if params.whole and has_g(params):
        fits += [("whole", fit, Role.RIVAL) for fit in result.whole_peaks]
    for index, (key, fit, role) in enumerate(fits):
        label = "parabola" if index == 0 else ""
        marks += [
            Curve(
                f"{key}-{index}",
                z,
                fit.log_value(z),
                function=fit.log_value,
                role=role,
                label=label,
            ),
            Points(f"{key}-{index}-top", fit.place, fit.log_height, role=role),
        ]
    top = float(exact.max())
    y = Axis("log height", top - _LOG_DEPTH, top + 0.1 * _LOG_DEPTH)
    return Plot("log-integrand", "In the log, a Gaussian is a parabola", z_axis, y, marks)
