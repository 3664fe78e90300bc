"""The few operations that every formula is rewritten into, on arrays of numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _is_plain_factor(value: Any) -> bool:
    return isinstance(value, float) and 0 < abs(value) < np.inf


def _times(first: Any, second: Any) -> Any:
    """Multiply, with 0 for zero times anything, so that (h > 0) sqrt(h) is defined everywhere."""
    product = np.multiply(first, second)
    if not (_is_plain_factor(first) or _is_plain_factor(second)) and np.isnan(product).any():
        return np.where((first == 0) | (second == 0), 0.0, product)
    return product


def _over(first: Any, second: Any) -> Any:
    quotient = np.divide(first, second)
    if not _is_plain_factor(second) and np.isnan(second).any():
        return np.where(np.isnan(second) & (first == 0), 0.0, quotient)
    return quotient


def _log_of_product(first: Any, second: Any) -> Any:
    """Add two logs, with the same rule: the log of zero wins over anything."""
    total = np.add(first, second)
    if np.isnan(total).any():
        return np.where((first == -np.inf) | (second == -np.inf), -np.inf, total)
    return total


def _erf(value: Any) -> Any:
    from scipy.special import erf

    return erf(value)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": _times,
    "/": _over,
    "^": np.power,  # to a constant
    "neg": np.negative,
    # A comparison is 0 or 1, and undefined where either side is.
    "<": lambda first, second: np.heaviside(second - first, 0),
    "<=": lambda first, second: np.heaviside(second - first, 1),
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "asin": np.arcsin,
    "atan": np.arctan,
    "erf": _erf,
    "min": np.minimum,
    "max": np.maximum,
    "log of sum": np.logaddexp,  # of two things that are given by their logs
    "log of product": _log_of_product,
}
