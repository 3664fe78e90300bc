"""A typed model, and its slices: for each s, the integral and the peaks over h."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.formula.function import Function
from hvgui.formula.rewriting import apply
from hvgui.formula.tree import Tree
from hvgui.inference.integration import CAREFUL, QUICK, Doubt, Effort, Integrals, defined
from hvgui.inference.normal import LOG_2PI
from hvgui.inference.peaks import Peaks, brackets_in, find_peaks
from hvgui.model.functions import tree_of
from hvgui.panels._shared.typed import Density, TypedIntegrands, density_of
from hvgui.panels.own_model.params import Params


@dataclass(frozen=True)
class Care:
    """How finely to work: for a finished picture, or for one frame of a drag."""

    effort: Effort
    samples: int  # of s
    peak_rounds: int
    zoom_rounds: int  # on an estimate of s


FINISHED = Care(CAREFUL, samples=161, peak_rounds=8, zoom_rounds=7)
ROUGH = Care(QUICK, samples=56, peak_rounds=1, zoom_rounds=0)


@dataclass(frozen=True)
class Model:
    """x = f(s, h) + noise, with a prior on each of s and h."""

    f: Tree
    prior_h: Density
    prior_s: Density
    h_range: tuple[float, float]
    s_range: tuple[float, float]
    x: float
    sigma: float

    @classmethod
    def of(cls, params: Params) -> "Model":
        return cls(
            tree_of(params, "f"),
            prior_h=density_of(params, "prior_h", "h", params.h_range),
            prior_s=density_of(params, "prior_s", "s", params.s_range),
            h_range=params.h_range,
            s_range=params.s_range,
            x=params.x,
            sigma=params.sigma,
        )

    @cached_property
    def log_likelihood(self) -> Function:
        """ln N(x; f(s, h), σ²)."""
        misfit = apply("^", apply("-", self.f, self.x), 2)
        constant = -LOG_2PI / 2 - math.log(self.sigma)
        return Function(apply("+", apply("*", misfit, -0.5 / self.sigma**2), constant))

    @cached_property
    def log_slice(self) -> Function:
        """ln[p(x | s, h) p(h)]."""
        return Function(apply("log of product", self.log_likelihood.tree, self.prior_h.log_tree))

    def log_prior_on_s(self, s: Floats) -> Floats:
        return defined(self.prior_s.log_function(s=s))

    def log_marginal(self, s: Floats) -> Floats:
        """Return ln p(x | s), with NaN where it cannot be trusted."""
        return TypedIntegrands(self.log_slice, "h", {"s": s}).integrate(self.h_range).trusted_logs

    def slices(self, s: Floats, care: Care) -> "Slices":
        ends = self.h_range
        step = None if care is FINISHED else 1e-5 * (ends[1] - ends[0])
        integrands = TypedIntegrands(self.log_slice, "h", {"s": s}, step)
        integrals = integrands.integrate(ends, care.effort)
        peaks = find_peaks(integrands, brackets_in(integrals.cells, *ends), ends, care.peak_rounds)
        return Slices(self, s, integrals, peaks, care)


@dataclass(frozen=True, eq=False)
class Slices:
    """The integrand over h at each of some values of s. Nothing here includes the prior on s."""

    model: Model
    s: Floats
    integrals: Integrals
    peaks: Peaks
    care: Care

    def between(self, start: int, stop: int) -> "Slices":
        """Return the slices from one index up to another."""
        old = self.integrals
        kept = (start <= old.cells.rows) & (old.cells.rows < stop)
        cells = old.cells.chosen(kept)._replace(rows=old.cells.rows[kept] - start)
        kept = (start <= self.peaks.rows) & (self.peaks.rows < stop)
        peaks = self.peaks.chosen(kept)._replace(rows=self.peaks.rows[kept] - start)
        rows = slice(start, stop)
        integrals = Integrals(old.logs[rows], old.doubts[rows], old.places[rows], cells)
        return Slices(self.model, self.s[rows], integrals, peaks, self.care)

    @property
    def is_doubted(self) -> bool:
        return self.care is FINISHED and bool(self.integrals.doubts.any())

    @property
    def log_marginal(self) -> Floats:
        """NaN where it cannot be trusted. A rough one is not judged."""
        return self.integrals.trusted_logs if self.care is FINISHED else self.integrals.logs

    @cached_property
    def _highest(self) -> Ints:
        return self.peaks.highest(len(self.s))

    @property
    def best_h(self) -> Floats:
        best: Floats = np.append(self.peaks.places, np.nan)[self._highest]
        return best

    @cached_property
    def log_profile(self) -> Floats:
        """NaN where it cannot be trusted, as at a pole of the prior."""
        heights = np.append(self.peaks.log_heights, -np.inf)[self._highest]
        if self.care is ROUGH:
            return np.asarray(heights, float)
        cells = self.integrals.cells
        at_top = cells.is_unbounded & (cells.logs.max(axis=1) > heights[cells.rows] - 30)
        is_unsure = (self.integrals.doubts != Doubt.NONE) | (np.bincount(cells.rows, at_top) > 0)
        return np.where(is_unsure, np.nan, heights)

    @cached_property
    def laplace(self) -> tuple[Floats, Ints]:
        """The log of Laplace's estimate, and the flaw that makes it NaN."""
        logs, flaws = self.peaks.laplace(len(self.s))
        return np.where(np.isnan(self.log_profile), np.nan, logs), flaws
