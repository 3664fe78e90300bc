"""Exact error rates for one target among continuous items. Set sizes n are arrays."""

import math

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.normal import normal_cdf
from hvgui.inference.numerics import refine_maxima
from hvgui.inference.search.items import ContinuousItems

CELLS = 1024


def ideal_criterion(prevalence: float) -> float:
    """Return the ln Λ above which to say "present", if this share of displays holds a target."""
    return math.log((1 - prevalence) / prevalence)


def _damping(cells: int) -> Floats:
    """Return the decaying factors that suppress the FFT's wrap-around."""
    return np.exp(-10 * np.arange(cells) / cells)


def _spectra(items: ContinuousItems, tops: Floats, cells: int) -> np.ndarray:
    """Return, for each top, the transform of one distractor's L on a lattice over [0, top]."""
    widths = tops[:, None] / cells
    index = np.arange(cells)
    level = np.log(widths) + np.log1p(index)
    # A cell's mass is a difference of F_B, and its first moment one of F_A, because dF_A = L dF_B.
    below = np.array([items.cdf(level, target) for target in (False, True)])
    mass, moment = np.diff(below, prepend=0)
    # Share the mass between the cell's two ends so that its mean is kept.
    upper = moment / widths - mass * index
    lattice = mass - upper
    lattice[:, 1:] += upper[:, :-1]
    # What lies above the top is dropped: terms are positive, so the law below it is unharmed.
    return np.fft.rfft(lattice * _damping(cells), 2 * cells)


def _sum_survival(spectra: np.ndarray, n: Ints) -> Floats:
    """Return Pr(ΣL > s) with no target, for s in each cell. The spectra are broadcast against n."""
    cells = spectra.shape[-1] - 1
    masses = np.fft.irfft(spectra ** n[:, None])[..., :cells] / _damping(cells)
    value: Floats = 1 - masses.cumsum(axis=-1)
    return value


def sum_rule_yes_no(items: ContinuousItems, n: Ints, cells: int = CELLS) -> Floats:
    """Return the error of saying "present" when the mean of L exceeds 1: ½ E min(1, ΣL/n)."""
    tops, which = np.unique(4.0 ** np.ceil(np.log2(n) / 2), return_inverse=True)
    below = n / tops[which] * cells  # cells, on the finest lattice that reaches n
    share_below = (below[:, None] - np.arange(cells)).clip(0, 1)
    survival = _sum_survival(_spectra(items, tops, cells)[which], n)
    value: Floats = (np.vecdot(survival, share_below) / (2 * below)).clip(0, 0.5)
    return value


def sum_rule_rates(items: ContinuousItems, n: Ints, criterion: float = 0) -> tuple[Floats, Floats]:
    """Return the hit and false-alarm rates of saying "present" when ln Λ exceeds the criterion.

    A miss has the probability E[ΣL/n; ΣL ≤ limit] with no target, because dF_A = L dF_B.
    """
    rates = []
    for size in n:
        limit = float(size * np.exp(criterion))
        cell = limit / (CELLS - 1.5)  # the survival of a cell is that at its middle
        spectra = _spectra(items, np.array([cell * CELLS]), CELLS)
        survival = _sum_survival(spectra, size[None])[0, :-1]
        below = cell * (survival.sum() - survival[-1] / 2) - limit * survival[-1]
        rates.append((1 - below / size, survival[-1]))
    hits, false_alarms = np.clip(rates, 0, 1).T
    return hits, false_alarms


def sum_rule_curve(
    items: ContinuousItems, n: int, criteria: Floats, cells: int = CELLS
) -> tuple[Floats, Floats]:
    """Return `sum_rule_rates` at one set size for many criteria on ln Λ, which trace the ROC."""
    limits = n * np.exp(criteria)
    tops, which = np.unique(4.0 ** np.ceil(np.log2(1.01 * limits) / 2), return_inverse=True)
    survival = _sum_survival(_spectra(items, tops, cells), np.array([n]))
    # The integral of the survival up to the middle of each cell, where that survival holds.
    integrals = (survival.cumsum(axis=1) - survival / 2) * tops[:, None] / cells
    places = which * cells + limits / tops[which] * cells - 0.5
    at_limit, integral = (
        np.interp(places, np.arange(values.size), values.ravel())
        for values in (survival, integrals)
    )
    misses = (integral - limits * at_limit) / n
    return (1 - misses).clip(0, 1), at_limit.clip(0, 1)


def large_n_error(chi_square: float, n: Floats) -> Floats:
    """Return the limit of the yes/no error among many items, where χ² is a distractor's Var L.

    The target shifts Λ by χ²/n, while the distractors jitter it by √(χ²/n).
    """
    return normal_cdf(-np.sqrt(chi_square / n) / 2)


def sum_rule_2afc(items: ContinuousItems, n: Ints, cells: int = CELLS) -> Floats:
    """Return the error of choosing, of two displays, the one with the larger ΣL.

    It is ∫ Pr(ΣL > s)² ds / 2n.
    """
    tops = 4.0 ** np.arange(-3, 9)
    survival = _sum_survival(_spectra(items, tops, cells)[:, None], n)
    survival[1:, :, : cells // 4] = 0  # each lattice but the lowest serves only (top/4, top]
    value: Floats = (tops / cells @ np.vecdot(survival, survival) / (2 * n)).clip(0, 0.5)
    return value


def _p_target_is_largest(items: ContinuousItems, n: Ints, above: float = -np.inf) -> Floats:
    """Return the chance that the target has the largest l, and that this exceeds `above`."""
    level, weights = items.nodes(target=True, above=above)
    return items.cdf(level, target=False) ** (n[:, None] - 1) @ weights


def localise(items: ContinuousItems, n: Ints) -> Floats:
    """Return the error of pointing at the largest l, on displays that do hold a target."""
    return (1 - _p_target_is_largest(items, n)).clip(0, 1)


def max_rule_rates(items: ContinuousItems, n: Ints, criterion: Floats) -> tuple[Floats, Floats]:
    """Return the false-alarm and miss rates of the max rule.

    It says "present" when any l exceeds the criterion.
    """
    distractor_below = items.cdf(criterion, target=False)
    return 1 - distractor_below**n, items.cdf(criterion, target=True) * distractor_below ** (n - 1)


def max_rule_yes_no(
    items: ContinuousItems, n: Ints, criterion: Floats, prevalence: float = 0.5
) -> Floats:
    """Return the error of saying "present" when any l exceeds the criterion."""
    false_alarms, misses = max_rule_rates(items, n, criterion)
    return prevalence * misses + (1 - prevalence) * false_alarms


def best_criterion(items: ContinuousItems, n: Ints, prevalence: float = 0.5) -> Floats:
    """Return the criterion at which the max rule errs least.

    It lies between the sum rule's criterion, and that plus ln n.
    """
    least = ideal_criterion(prevalence)
    best, _ = refine_maxima(
        lambda criteria: -max_rule_yes_no(items, n[:, None], criteria, prevalence),
        low=np.full(len(n), least),
        high=least + np.log(n),
        rounds=4,
    )
    return best


def max_rule_2afc(items: ContinuousItems, n: Ints) -> Floats:
    """Return the error of choosing, of two displays, the one that holds the largest l."""
    level, weights = items.nodes(target=False)
    others = items.cdf(level, target=False) ** (2 * n[:, None] - 2)
    errors: Floats = n * ((others * items.cdf(level, target=True)) @ weights)
    return errors.clip(0, 0.5)


def detect_and_localise(items: ContinuousItems, n: Ints) -> Floats:
    """Return the error of pointing at the largest l if it exceeds ln n, and else at nothing."""
    false_alarms, _ = max_rule_rates(items, n, np.log(n))
    right = [_p_target_is_largest(items, size[None], above=np.log(size))[0] for size in n]
    errors: Floats = (false_alarms + 1 - np.array(right)) / 2
    return errors.clip(0, 0.5)
