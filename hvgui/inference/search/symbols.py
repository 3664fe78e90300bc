"""Exact error rates for two symbols. Only the count of α's matters, so they are finite sums."""

import math
from functools import cache

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.search.items import SymbolItems

_MOST_EXACT = 64  # beyond this a binomial coefficient would soon overflow
_TIE = 1e-9


@cache
def _pascal_row(count: int) -> Floats:
    return np.array([math.comb(count, k) for k in range(count + 1)], float)


def _binomial(count: int, p: float) -> Floats:
    """Return the probability of each number of successes, from 0 to count."""
    if count <= _MOST_EXACT:
        k = np.arange(count + 1)
        probabilities: Floats = _pascal_row(count) * p**k * (1 - p) ** (count - k)
        return probabilities
    half = _binomial(count // 2, p)
    return np.convolve(np.convolve(half, half), _binomial(count % 2, p))


def count_probabilities(items: SymbolItems, n: int) -> tuple[Floats, Floats]:
    """Return the probability of each count of α's, with no target and with one."""
    others = _binomial(n - 1, items.distractor_alpha)
    present = np.convolve(others, [1 - items.target_alpha, items.target_alpha])
    return _binomial(n, items.distractor_alpha), present


def symbol_rates(items: SymbolItems, n: int, criterion: float = 0) -> tuple[float, float]:
    """Return the hit and false-alarm rates of saying "present" when ln Λ exceeds the criterion."""
    absent, present = count_probabilities(items, n)
    says_yes = present > absent * math.exp(criterion + _TIE)
    return float(present[says_yes].sum()), float(absent[says_yes].sum())


def symbol_errors(items: SymbolItems, n: int) -> tuple[float, float, float, float]:
    """Return the least error in yes/no, 2AFC, localise, and detect and localise.

    Ties share the credit.
    """
    alphas = np.arange(n + 1)
    absent = _binomial(n, items.distractor_alpha)
    others = _binomial(n - 1, items.distractor_alpha)
    target_is_alpha = items.target_alpha * np.concatenate([[0], others])
    target_is_beta = (1 - items.target_alpha) * np.concatenate([others, [0]])
    present = target_is_alpha + target_is_beta
    # Point at one of the α's or at one of the β's, whichever is likelier to be right.
    at_least_one = np.maximum(alphas, 1)
    localised = np.maximum(target_is_alpha / at_least_one, target_is_beta / at_least_one[::-1])
    pairs = np.outer(present, absent)
    return (
        float(np.minimum(absent, present).sum() / 2),
        float(np.minimum(pairs, pairs.T).sum() / 2),
        float(1 - localised.sum()),
        float(1 - np.maximum(absent, localised).sum() / 2),
    )
