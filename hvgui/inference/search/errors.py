"""Exact error rates for one target among continuous items. Set sizes n are arrays."""

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.numerics import refine_maxima
from hvgui.inference.search.items import ContinuousItems

_CELLS = 1024
_DAMPING = np.exp(-10 * np.arange(_CELLS) / _CELLS)  # against the FFT's wrap-around


def _sum_survival(items: ContinuousItems, top: float, n: Ints) -> Floats:
    """Pr(ΣL > s) with no target, as (len(n), cells), for s in each of the cells of [0, top]."""
    edges = np.linspace(0, top, _CELLS + 1)
    level = np.log(edges[1:])
    # A cell's mass is a difference of F_B, and its first moment one of F_A, because dF_A = L dF_B.
    mass = np.diff(items.cdf(level, target=False), prepend=0)
    moment = np.diff(items.cdf(level, target=True), prepend=0)
    # Share the mass between the cell's two ends so that its mean is kept.
    upper = (moment - mass * edges[:-1]) / edges[1]
    lattice = mass - upper
    lattice[1:] += upper[:-1]
    # What lies above `top` is dropped: terms are positive, so the law below it is unharmed.
    spectrum = np.fft.rfft(lattice * _DAMPING, 2 * _CELLS)
    law = np.fft.irfft(spectrum ** n[:, None])[:, :_CELLS] / _DAMPING
    survival: Floats = 1 - law.cumsum(axis=1)
    return survival


def sum_rule_yes_no(items: ContinuousItems, n: Ints) -> Floats:
    """The error of saying "present" when the mean of L exceeds 1: ½ E min(1, ΣL/n)."""
    errors = np.zeros(len(n))
    tops = 4.0 ** np.ceil(np.log2(n) / 2)  # the finest lattice that reaches n
    for top in np.unique(tops):
        sizes, cell = n[tops == top], top / _CELLS
        share_below = np.clip(sizes[:, None] / cell - np.arange(_CELLS), 0, 1)
        errors[tops == top] = (
            (_sum_survival(items, top, sizes) * share_below).sum(axis=1) * cell / (2 * sizes)
        )
    return errors.clip(0, 0.5)


def sum_rule_rates(items: ContinuousItems, n: Ints, criterion: float = 0) -> tuple[Floats, Floats]:
    """The hit and false-alarm rates of saying "present" when ln Λ exceeds the criterion.

    A miss has the probability E[ΣL/n; ΣL ≤ limit] with no target, because dF_A = L dF_B.
    """
    rates = []
    for size in n:
        limit = float(size * np.exp(criterion))
        cell = limit / (_CELLS - 1.5)  # the survival of a cell is that at its middle
        survival = _sum_survival(items, cell * _CELLS, size[None])[0, :-1]
        below = cell * (survival.sum() - survival[-1] / 2) - limit * survival[-1]
        rates.append((1 - below / size, survival[-1]))
    hits, false_alarms = np.clip(rates, 0, 1).T
    return hits, false_alarms


def sum_rule_2afc(items: ContinuousItems, n: Ints) -> Floats:
    """The error of choosing, of two displays, the one with the larger ΣL: ∫ Pr(ΣL > s)² ds / 2n."""
    integral = np.zeros(len(n))
    for power in range(-3, 9):
        # Each lattice serves (top/4, top], and the lowest reaches down to 0.
        top, first = 4.0**power, 0 if power == -3 else _CELLS // 4
        integral += (_sum_survival(items, top, n)[:, first:] ** 2).sum(axis=1) * top / _CELLS
    return (integral / (2 * n)).clip(0, 0.5)


def _found_and_placed(items: ContinuousItems, n: Ints, above: float = -np.inf) -> Floats:
    """The chance that the target has the largest l, and that this exceeds `above`."""
    level, weights = items.nodes(target=True, above=above)
    return items.cdf(level, target=False) ** (n[:, None] - 1) @ weights


def localise(items: ContinuousItems, n: Ints) -> Floats:
    """The error of pointing at the largest l, on displays that do hold a target."""
    return (1 - _found_and_placed(items, n)).clip(0, 1)


def max_rule_rates(items: ContinuousItems, n: Ints, criterion: Floats) -> tuple[Floats, Floats]:
    """The false-alarm and miss rates of saying "present" when any l exceeds the criterion."""
    quiet = items.cdf(criterion, target=False)
    return 1 - quiet**n, items.cdf(criterion, target=True) * quiet ** (n - 1)


def max_rule_yes_no(items: ContinuousItems, n: Ints, criterion: Floats) -> Floats:
    false_alarms, misses = max_rule_rates(items, n, criterion)
    return (false_alarms + misses) / 2


def best_criterion(items: ContinuousItems, n: Ints) -> Floats:
    """The criterion at which the max rule errs least. It lies between 0 and ln n."""
    return refine_maxima(
        lambda criteria: -max_rule_yes_no(items, n[:, None], criteria),
        np.zeros(len(n)),
        np.log(n),
        4,
    )[0]


def max_rule_2afc(items: ContinuousItems, n: Ints) -> Floats:
    """The error of choosing, of two displays, the one that holds the largest l."""
    level, weights = items.nodes(target=False)
    others = items.cdf(level, target=False) ** (2 * n[:, None] - 2)
    errors: Floats = n * ((others * items.cdf(level, target=True)) @ weights)
    return errors.clip(0, 0.5)


def detect_and_localise(items: ContinuousItems, n: Ints) -> Floats:
    """The error of pointing at the largest l if it exceeds ln n, and else saying "absent"."""
    false_alarms, _ = max_rule_rates(items, n, np.log(n))
    right = [_found_and_placed(items, size[None], np.log(size))[0] for size in n]
    errors: Floats = (false_alarms + 1 - np.array(right)) / 2
    return errors.clip(0, 0.5)
