"""The exact posterior, mean field's run towards it, and both against the prior's strength."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.inference import mean_field
from hvgui.inference.mean_field import FixedCountPrior, Prior
from hvgui.model import readout
from hvgui.model.parameters import refusal
from hvgui.panels.mean_field.params import COUPLINGS, MOST_ITEMS, PENALTIES, RATIOS, Params

_LOW_START = 0.01
_HIGH_START = 0.99
_LOW_AND_HIGH = (_LOW_START, _HIGH_START)
_MOST_SWEEPS_SHOWN = 40
_MOST_TOGETHER = 24
_CURVE_SWEEPS = 80  # near a critical coupling m creeps, but the bound has all but arrived
_SETTLED = 1e-4
SAME_MEANS = 0.02  # fixed points whose means are all this close count as one


@dataclass(frozen=True)
class MeanFieldRun:
    """The exact posterior, and the means and bound after each of mean field's updates."""

    exact: Floats  # (items,): the exact marginals
    log_evidence: float
    branches: Floats  # (items, 2): where the low and the high start end
    best_bound: float
    means: Floats  # (items, steps + 1)
    bounds: Floats
    settled: bool

    @property
    def has_two_branches(self) -> bool:
        """Whether the low and the high start end in different places."""
        return bool(np.ptp(self.branches, axis=1).max() > SAME_MEANS)


@dataclass(frozen=True)
class Result:
    """The whole run, and its readouts at one step."""

    ratios: Floats
    run: MeanFieldRun
    step: float
    log_evidence: float = readout("Log evidence $E$", "Exact, against “no item is an outlier”.")
    bound: float = readout("Best bound $B$", "The best that any start tried ends with.")
    gap: float = readout("Its gap", "E − B: the KL divergence from mean field to the posterior.")
    bound_at_step: float = readout("Bound at this step", "Of the run on show.")
    largest_error: float = readout(
        "Worst error in a mean",
        "The largest difference between a mean and the exact marginal, at this step.",
    )


@dataclass(frozen=True)
class StrengthCurves:
    """The log evidence and mean field's bounds, against the prior's strength."""

    parameter: str
    values: Floats
    log_evidence: Floats
    bounds: Floats  # (2, values): from the low and the high start


def ratios_of(params: Params) -> Floats:
    """Return each item's log likelihood ratio, or raise an InputError if there are too many."""
    ratios = np.array(params.log_ratios or RATIOS)
    if len(ratios) > MOST_ITEMS:
        raise refusal(params, "log_ratios", f"give at most {MOST_ITEMS} items, not {len(ratios)}.")
    return ratios


def _prior(params: Params, strength: Floats | None = None) -> Prior:
    """Return the chosen prior.

    With an array in place of the coupling or the penalty, one prior for each value.
    """
    coupling = params.coupling if strength is None else strength
    penalty = params.penalty if strength is None else strength
    if params.prior == "exactly":
        return FixedCountPrior(min(params.outliers, len(ratios_of(params))))
    if params.prior == "count":
        return mean_field.Quadratic(penalty, params.field)
    if params.prior == "chapter":
        return mean_field.chapter_chain(coupling)
    return mean_field.Chain(coupling, params.field)


def _run_updates(
    prior: Prior, ratios: Floats, start: Floats, together: bool
) -> tuple[Floats, bool]:
    """Return the means after each update, (items, steps + 1), and whether they settled."""
    per_sweep = 1 if together else len(ratios)
    most = _MOST_TOGETHER if together else per_sweep * _MOST_SWEEPS_SHOWN
    history = [start]
    updates = mean_field.updates(prior, ratios, start, together=together)
    for done, m in enumerate(islice(updates, most), start=1):
        history.append(m.copy())
        ends_sweep = done % per_sweep == 0
        if ends_sweep and np.abs(m - history[-1 - per_sweep]).max() < _SETTLED:
            return np.transpose(history), True
    return np.transpose(history), False


@cached
def _run(params: Params) -> MeanFieldRun:
    """Run mean field from the chosen start, and from the low and the high one for comparison."""
    ratios = ratios_of(params)
    prior = _prior(params)
    if isinstance(prior, FixedCountPrior):
        branches = np.tile(prior.best_state(ratios)[:, None], 2)
    else:
        # One at a time, for numpy is far quicker on single numbers than on pairs.
        starts = [np.full(len(ratios), level) for level in _LOW_AND_HIGH]
        branches = np.transpose([mean_field.fixed_point(prior, ratios, each) for each in starts])
    low_bound, high_bound = mean_field.bound(prior, ratios, branches).tolist()
    means = branches[:, :1]
    settled = True
    if not isinstance(prior, FixedCountPrior):
        patterns: dict[str, float | tuple[float, float]] = {
            "best": _HIGH_START if high_bound > low_bound + 1e-9 else _LOW_START,
            "low": _LOW_START,
            "high": _HIGH_START,
            "half": 0.5,
            "alternating": _LOW_AND_HIGH,
        }
        start = np.resize(patterns[params.start], len(ratios))
        means, settled = _run_updates(prior, ratios, start, together=params.together)
    bounds = mean_field.bound(prior, ratios, means)
    evidence = float(prior.log_evidence(ratios))
    best = max(low_bound, high_bound, float(bounds[-1]))
    return MeanFieldRun(
        prior.marginals(ratios),
        evidence,
        branches,
        best_bound=min(best, evidence),
        means=means,
        bounds=bounds,
        settled=settled,
    )


def log_evidence_at(params: Params, strengths: Floats) -> Floats:
    """Return the exact log evidence for each value of the prior's coupling or penalty."""
    return _prior(params, strengths).log_evidence(ratios_of(params))


def _relevant(params: Params) -> Params:
    """Return only the parameters that shape the curves, so that others do not defeat the cache."""
    return Params(prior=params.prior, field=params.field, log_ratios=params.log_ratios)


def bounds_at(params: Params, strengths: Floats) -> Floats:
    """Return mean field's bound (2, strengths) from a low start and from a high one."""
    return _bounds_at(_relevant(params), tuple(strengths.tolist()))


@cached
def _bounds_at(params: Params, strengths: tuple[float, ...]) -> Floats:
    ratios = ratios_of(params)
    prior = _prior(params, np.array(strengths))
    starts = np.broadcast_to(np.reshape(_LOW_AND_HIGH, (2, 1)), (len(ratios), 2, len(strengths)))
    means = mean_field.fixed_point(
        prior, ratios, start=starts, most_sweeps=_CURVE_SWEEPS, tolerance=_SETTLED
    )
    return mean_field.bound(prior, ratios, means)


def strength_curves(params: Params) -> StrengthCurves:
    """Return the curves for the chosen prior, over a range that includes its present strength."""
    low, high = COUPLINGS
    ends = min(low, math.floor(params.coupling)), max(high, math.ceil(params.coupling))
    return _strength_curves(_relevant(params), ends)


@cached
def _strength_curves(params: Params, couplings: tuple[float, float]) -> StrengthCurves:
    ratios = ratios_of(params)
    if params.prior == "exactly":
        priors = [FixedCountPrior(count) for count in range(len(ratios) + 1)]
        evidence = np.array([prior.log_evidence(ratios) for prior in priors])
        best = [mean_field.bound(prior, ratios, prior.best_state(ratios)) for prior in priors]
        return StrengthCurves(
            "outliers",
            np.arange(len(priors), dtype=float),
            log_evidence=evidence,
            bounds=np.array([best] * 2),
        )
    name, ends = ("penalty", PENALTIES) if params.prior == "count" else ("coupling", couplings)
    values = np.linspace(*ends, 61)
    return StrengthCurves(
        name,
        values,
        log_evidence=log_evidence_at(params, values),
        bounds=bounds_at(params, values),
    )


def solve(params: Params) -> Result:
    """Return the run, with its readouts at the chosen step."""
    run = _run(replace(params, step=None, view="bound"))
    last = len(run.bounds) - 1
    step = last if params.step is None else min(params.step, last)
    gap = run.log_evidence - run.best_bound
    return Result(
        ratios_of(params),
        run,
        step,
        log_evidence=round(run.log_evidence, 13),
        bound=round(run.best_bound, 13),
        gap=round(gap, 12),
        bound_at_step=run.bounds[int(step)],
        largest_error=round(float(np.abs(run.means[:, int(step)] - run.exact).max()), 12),
    )
