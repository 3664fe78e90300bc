"""Interval arithmetic: bounds on each operation over whole cells, and not only at samples.

An interval is an array (2, cells) of least and greatest values. Each operation also says in which
cells it is *rough*: where it may have a step, a kink, a pole, or a feature narrower than the cell.
So nothing can hide between the samples of a cell that no operation calls rough.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.formula.operations import OPERATIONS

Bounds = tuple[Floats, Any]  # an interval, and where it is rough: a mask, or False

_SMOOTH_SPAN = 6.0  # of the argument of exp, sin and their like
_SMOOTH_RATIO = 8.0  # of the ends of the argument of log or 1/x
_SATURATED = 40.0  # exp(−40) is lost beside 1
_UNBOUNDED = np.array([[-np.inf], [np.inf]])


def _span(interval: Floats) -> Any:
    return interval[1] - interval[0]


def _holds_zero(interval: Floats) -> Any:
    return (interval[0] < 0) & (interval[1] > 0)


def _size(interval: Floats) -> Floats:
    low, high = interval[0], interval[1]
    return np.abs([np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high)])


def _nears_zero(interval: Floats) -> Any:
    """Return where an interval holds 0, or one end is many times nearer to it than the other."""
    low, high = interval[0], interval[1]
    return (high > _SMOOTH_RATIO * low) & (_SMOOTH_RATIO * high > low)


def _plain_factor(interval: Floats) -> float | None:
    """Return the one number that an interval is in every cell, unless that is 0 or infinite."""
    if interval.size != 2:
        return None
    low, high = interval.ravel().tolist()
    return float(low) if low == high and 0 < abs(low) < math.inf else None


def _times(first: Floats, second: Floats) -> Bounds:
    for interval, other in ((first, second), (second, first)):
        if factor := _plain_factor(other):
            return factor * (interval if factor > 0 else interval[::-1]), False
    products = (first[:, None] * second).reshape(4, -1)
    products[np.isnan(products)] = 0
    return np.array([products.min(axis=0), products.max(axis=0)]), False


def _reciprocal(interval: Floats) -> Floats:
    low, high = interval
    has_pole = _holds_zero(interval)
    least = np.where(has_pole | (high == 0), -np.inf, 1 / high)
    return np.array([least, np.where(has_pole | (low == 0), np.inf, 1 / low)])


def _over(first: Floats, second: Floats) -> Bounds:
    if divisor := _plain_factor(second):
        return (first if divisor > 0 else first[::-1]) / divisor, False
    return _times(first, _reciprocal(second))[0], _nears_zero(second)


def _power(base: Floats, exponent: Floats) -> Bounds:
    power = float(exponent[0, 0])
    if power % 2 == 0:
        raised = _size(base) ** abs(power)
    else:
        raised = (base if power % 2 == 1 else base.clip(0)) ** abs(power)
    is_polynomial = power % 1 == 0 and 0 <= power <= 16
    rough = False if is_polynomial else _nears_zero(base)
    if abs(power) > 16:  # it changes as quickly as an exponential
        rough = rough | _exp(abs(power) * np.log(_size(base)))[1]
    return (raised if power > 0 else _reciprocal(raised)), rough


def _less(first: Floats, second: Floats, or_equal: bool) -> Bounds:
    compare = np.less_equal if or_equal else np.less
    truth = compare(first[::-1], second) * 1.0
    return truth, truth[0] != truth[1]


def _exp(interval: Floats) -> Bounds:
    return np.exp(interval), (_span(interval) > _SMOOTH_SPAN) & (interval[1] > -_SATURATED)


def _log(interval: Floats) -> Bounds:
    return np.log(np.maximum(interval, 0)), _nears_zero(interval)


def _cos(interval: Floats) -> Bounds:
    ends = np.cos(interval)
    turns = interval / (2 * math.pi)
    has_crest = np.floor(turns[1]) >= turns[0]
    has_trough = np.floor(turns[1] - 0.5) >= turns[0] - 0.5
    least = np.where(has_trough, -1, ends.min(axis=0))
    return np.array([least, np.where(has_crest, 1, ends.max(axis=0))]), _span(
        interval
    ) > _SMOOTH_SPAN


def _sigmoid(function: str, interval: Floats) -> Bounds:
    """Bound a rising function that turns near 0, and is slow far from it."""
    return OPERATIONS[function](interval), (_span(interval) > _SMOOTH_SPAN) & _nears_zero(interval)


def _asin(interval: Floats) -> Bounds:
    return np.arcsin(interval.clip(-1, 1)), _nears_zero(1 - _size(interval)[::-1])


def _extreme(function: str, first: Floats, second: Floats) -> Bounds:
    return OPERATIONS[function](first, second), _holds_zero(first - second[::-1])


def _log_of_sum(first: Floats, second: Floats) -> Bounds:
    lead = first - second[::-1]
    may_turn = (_span(lead) > _SMOOTH_SPAN) & (_size(lead)[0] < _SATURATED)
    return np.logaddexp(first, second), may_turn


def _log_of_product(first: Floats, second: Floats) -> Bounds:
    is_zero = (first[1] == -np.inf) | (second[1] == -np.inf)
    return np.where(is_zero, -np.inf, first + second), False


BOUNDS: dict[str, Callable[..., Bounds]] = {
    "+": lambda first, second: (first + second, False),
    "-": lambda first, second: (first - second[::-1], False),
    "*": _times,
    "/": _over,
    "^": _power,
    "neg": lambda interval: (-interval[::-1], False),
    "<": partial(_less, or_equal=False),
    "<=": partial(_less, or_equal=True),
    "exp": _exp,
    "log": _log,
    "abs": lambda interval: (_size(interval), _holds_zero(interval)),
    "sin": lambda interval: _cos(interval - math.pi / 2),
    "cos": _cos,
    "tanh": partial(_sigmoid, "tanh"),
    "asin": _asin,
    "atan": partial(_sigmoid, "atan"),
    "erf": partial(_sigmoid, "erf"),
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "log of sum": _log_of_sum,
    "log of product": _log_of_product,
}


def widened(interval: Floats) -> Floats:
    """Return an interval with no bound at an end that came out as NaN, as ∞ − ∞ does."""
    unknown = np.isnan(interval)
    return np.where(unknown, _UNBOUNDED, interval) if np.count_nonzero(unknown) else interval
