"""Mean field for a row of items, each an outlier (U = 1) or not: a lower bound on the evidence.

The data enter as l, each item's log likelihood ratio. A prior is exp f(U)/Z. Means m have the items
on their first axis; any further axis holds separate problems, as may a prior's own numbers.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats
from hvgui.inference.numerics import logistic


class Prior(ABC):
    """A prior exp f(U)/Z on which of the items are outliers."""

    @abstractmethod
    def log_sum(self, ratios: Floats) -> Floats:
        """Return ln Σ_U exp(f(U) + l·U)."""

    @abstractmethod
    def marginals(self, ratios: Floats) -> Floats:
        """Return the exact P(U_i = 1 | data) for each item."""

    @abstractmethod
    def mean_score(self, m: Floats) -> Floats:
        """Return the mean of f when the items are independent, with means m."""

    @abstractmethod
    def field(self, m: Floats, site: int) -> Floats:
        """Return the derivative of `mean_score` along m[site]."""

    def log_evidence(self, ratios: Floats) -> Floats:
        """Return the exact log evidence, against the case in which no item is an outlier."""
        return self.log_sum(ratios) - self.log_sum(np.zeros_like(ratios))


@dataclass(frozen=True, eq=False)
class Chain(Prior):
    """The prior with f = h ΣU − (J/2) × (neighbours that differ).

    Each end has `ends` added to its h.
    """

    coupling: float | Floats
    h: float | Floats = 0.0
    ends: float | Floats = 0.0

    def _bias(self, site: int, count: int) -> float | Floats:
        """Return a site's own h. A lone site is both ends of its chain."""
        if 0 < site < count - 1:
            return self.h
        end_count = (0, count - 1).count(site)
        return self.h + self.ends * end_count

    def _messages(self, ratios: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Yield each site's log sums over all before it, given that it is 0 and that it is 1."""
        off = on = np.zeros(np.broadcast(self.coupling, self.h).shape)
        for site, ratio in enumerate(ratios):
            yield off, on
            on = on + ratio + self._bias(site, len(ratios))
            change = self.coupling / 2
            off, on = np.logaddexp(off, on - change), np.logaddexp(on, off - change)

    def log_sum(self, ratios: Floats) -> Floats:
        *_, (off, on) = self._messages(ratios)
        last_bias = self._bias(len(ratios) - 1, len(ratios))
        total: Floats = np.logaddexp(off, on + ratios[-1] + last_bias)
        return total

    def marginals(self, ratios: Floats) -> Floats:
        forward, backward = (
            np.array([on - off for off, on in self._messages(order)])
            for order in (ratios, ratios[::-1])
        )
        biases = [self._bias(site, len(ratios)) for site in range(len(ratios))]
        return logistic(forward + backward[::-1] + ratios + np.array(biases))

    def mean_score(self, m: Floats) -> Floats:
        differing = (m[:-1] + m[1:] - 2 * m[:-1] * m[1:]).sum(axis=0)
        score: Floats = self.h * m.sum(axis=0) + self.ends * (m[0] + m[-1])
        value: Floats = score - self.coupling / 2 * differing
        return value

    def field(self, m: Floats, site: int) -> Floats:
        left = m[site - 1] - 0.5 if site else 0.0
        right = m[site + 1] - 0.5 if site + 1 < len(m) else 0.0
        return cast(Floats, self._bias(site, len(m)) + self.coupling * (left + right))


def chapter_chain(coupling: float | Floats = 1.0) -> Chain:
    """Return the chain of eq. 3.77, in which outliers are rare as well as clumped.

    It has f = J Σ V_i V_(i+1), with V = 1 − U.
    """
    return Chain(coupling, h=-coupling, ends=coupling / 2)


def log_symmetric_sums(ratios: Floats) -> Floats:
    """Return ln e_k for k = 0 … n, where e_k sums exp(l·U) over the states with k outliers."""
    sums = np.r_[0, np.full(len(ratios), -np.inf)]
    for ratio in ratios:
        sums[1:] = np.logaddexp(sums[1:], sums[:-1] + ratio)
    value: Floats = sums
    return value


class CountPrior(Prior):
    """A prior whose f depends only on the count k = ΣU."""

    @abstractmethod
    def scores(self, counts: Floats) -> Floats:
        """Return f(k), with the counts on the last axis."""

    def _log_sum(self, ratios: Floats, already: int) -> Floats:
        """Return `log_sum` over these items, when `already` others are known to be outliers."""
        terms = self.scores(np.arange(len(ratios) + 1.0) + already) + log_symmetric_sums(ratios)
        total: Floats = np.logaddexp.reduce(terms, axis=-1)
        return total

    def log_sum(self, ratios: Floats) -> Floats:
        return self._log_sum(ratios, already=0)

    def marginals(self, ratios: Floats) -> Floats:
        others = [self._log_sum(np.delete(ratios, site), already=1) for site in range(len(ratios))]
        return np.exp(np.minimum(ratios + others - self.log_sum(ratios), 0))


@dataclass(frozen=True, eq=False)
class Quadratic(CountPrior):
    """The prior with f = h k − λ k².

    With λ = 0 the items are independent, and mean field is exact.
    """

    lam: float | Floats
    h: float = 0.0

    def scores(self, counts: Floats) -> Floats:
        value: Floats = self.h * counts - np.multiply.outer(self.lam, counts**2)
        return value

    def mean_score(self, m: Floats) -> Floats:
        count = m.sum(axis=0)
        score: Floats = self.h * count - self.lam * (count**2 + (m * (1 - m)).sum(axis=0))
        return score

    def field(self, m: Floats, site: int) -> Floats:
        value: Floats = self.h - self.lam * (1 + 2 * (m.sum(axis=0) - m[site]))
        return value


@dataclass(frozen=True, eq=False)
class FixedCountPrior(CountPrior):
    """The prior that allows exactly K outliers.

    Any fractional m gives weight to a forbidden count, so there is no sweeping.
    """

    count: int

    def scores(self, counts: Floats) -> Floats:
        return np.where(counts == self.count, 0.0, -np.inf)

    def mean_score(self, m: Floats) -> Floats:
        allowed = np.isin(m, (0, 1)).all(axis=0) & (m.sum(axis=0) == self.count)
        return np.where(allowed, 0.0, -np.inf)

    def field(self, m: Floats, site: int) -> Floats:
        return np.where(m[site] > 0.5, math.inf, -math.inf)

    def best_state(self, ratios: Floats) -> Floats:
        """Return the m that gives the best bound: 1 at the K largest ratios, and 0 elsewhere."""
        ranks = np.argsort(np.argsort(-ratios, kind="stable"))
        return (ranks < self.count).astype(float)


def bound(prior: Prior, ratios: Floats, m: Floats) -> Floats:
    """Return B(m), the lower bound on the log evidence.

    The log evidence exceeds it by the KL divergence from m to the posterior.
    """
    from scipy.special import entr

    entropy = (entr(m) + entr(1 - m)).sum(axis=0)
    value: Floats = np.einsum("i,i...->...", ratios, m) + entropy + prior.mean_score(m)
    return value - prior.log_sum(np.zeros_like(ratios))


def updates(
    prior: Prior, ratios: Floats, start: ArrayLike, together: bool = False
) -> Iterator[Floats]:
    """Yield m after each update, for ever. Each overwrites the last.

    Site by site, the bound never falls. With all sites `together` it can, and m may oscillate.
    """
    from scipy.special import expit

    m = np.array(start, float)
    while True:
        before = m.copy() if together else m
        for site, ratio in enumerate(ratios):
            m[site] = expit(ratio + prior.field(before, site))
            if not together:
                yield m
        if together:
            yield m


def fixed_point(
    prior: Prior, ratios: Floats, start: ArrayLike, most_sweeps: int = 500, tolerance: float = 1e-7
) -> Floats:
    """Sweep until m stops moving, and return it.

    B is then within about the tolerance squared of its peak.
    """
    sites = len(ratios)
    steps = updates(prior, ratios, start)
    sweeps = islice(steps, sites - 1, most_sweeps * sites, sites)
    last = np.array(start, float)
    for m in sweeps:
        moved = np.abs(m - last).max()
        last = m.copy()
        if moved < tolerance:
            break
    return last


OnCount = CountPrior  # its released name
Exactly = FixedCountPrior  # its released name
