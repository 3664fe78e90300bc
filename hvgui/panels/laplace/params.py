"""The Laplace panel's parameters."""

from dataclasses import dataclass

from hvgui.model import declare

ALPHAS = (0.05, 500.0)


def _ring(params: "Params") -> bool:
    return params.integrand == "ring"


def _skewed(params: "Params") -> bool:
    return params.integrand == "skewed"


def _two_peaks(params: "Params") -> bool:
    return params.integrand == "two-peaks"


@dataclass(frozen=True)
class Params:
    integrand: str = declare.choice(
        {
            "skewed": "Skewed",
            "stirling": "Stirling",
            "two-peaks": "Two peaks",
            "flat-top": "Flat top",
            "ring": "Ring",
        },
        "Integrand",
        "Which g(z) exp(α h(z)) to integrate.",
        main=True,
    )
    alpha: float = declare.number(
        2,
        ALPHAS,
        "Sharpness $α$",
        "Like the amount of data: it narrows the peak. The ring ignores it.",
        "log",
        when=lambda p: not _ring(p),
        main=True,
    )
    gaussians: str = declare.choice(
        {"each": "One for each peak", "one": "Only one"},
        "Gaussians",
        "How many Gaussians to draw. The readouts always give both answers.",
        when=_two_peaks,
        main=True,
    )
    offset: float = declare.number(
        1,
        (0, 1.5),
        "Peaks at $±d$",
        "h = −(z² − d²)². At d = 0 the peaks merge.",
        when=_two_peaks,
        main=True,
    )
    correction: bool = declare.flag(
        False,
        "Correction term",
        "Show Laplace's estimate times (1 + c/α).",
        when=lambda p: p.integrand not in ("ring", "flat-top"),
        main=True,
    )
    whole: bool = declare.flag(
        False,
        "Fit the whole integrand",
        "Also fit a Gaussian at the peak of g exp(αh), not of h alone.",
        when=_skewed,
        main=True,
    )
    g_mean: float = declare.number(
        1, (-2, 2), "Mean of $g$", "The mean of the normal density g.", when=_skewed
    )
    g_sd: float = declare.number(
        1,
        (0.3, 5),
        "Spread of $g$",
        "The standard deviation of the normal density g.",
        "log",
        when=_skewed,
    )
    s: float = declare.number(
        0.7, (0.02, 2), "Radius $s$", "The ring's radius.", when=_ring, main=True
    )
    sigma: float = declare.number(
        0.2,
        (0.05, 1),
        "Noise $σ$",
        "The standard deviation of the noise on x.",
        "log",
        when=_ring,
        main=True,
    )
    distance: float = declare.number(
        1,
        (0.1, 1.8),
        "Distance $R$ of $x$",
        "How far the observation is from the centre.",
        when=_ring,
        main=True,
    )
