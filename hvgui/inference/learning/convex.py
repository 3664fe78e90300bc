"""Minimising J(w) = R(w) + C Σ_i smax_T over k of (ψ_ik·w + c_ik), at any temperature.

ψ_ik is the features of example i's output k less those of its true output, and c_ik the loss asked
of it. The dual has a distribution q_i over each example's outputs. Where J is smooth, Newton's
method is tried first. Otherwise one interior-point method serves every T, because T ln q enters its
equations just as the barrier does. The gap between the primal and the dual says when to stop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.progress import Progress, Work
from hvgui.inference.numerics import tempered_maximum

_LEAST_SMOOTH_TEMPERATURE = 0.005
_MOST_NEWTON_STEPS = 25
_MOST_CUTS = 8  # of one Newton step
_BOLD_ITERATIONS = 40
_MOST_ITERATIONS = 120
_SHORT_OF_THE_EDGE = 0.995


class Outputs(Protocol):
    """The ψ_ik, as the products that a fit needs. Arrays over them are (outputs, examples)."""

    @property
    def size(self) -> int:
        """Return the length of w."""

    def scores(self, w: Floats) -> Floats:
        """Return ψ·w, (outputs, examples)."""

    def total(self, q: Floats) -> Floats:
        """Return Σ q ψ, (size,)."""

    def scatter(self, q: Floats) -> Floats:
        """Return Σ q (ψ − ψ̄)(ψ − ψ̄)ᵀ, where ψ̄ is each example's q-weighted mean."""


@dataclass(frozen=True, eq=False)
class ListedOutputs:
    """Outputs whose ψ are written out, as (outputs, examples, size)."""

    features: Floats

    @property
    def size(self) -> int:
        return int(self.features.shape[-1])

    def scores(self, w: Floats) -> Floats:
        return (self.features.reshape(-1, self.size) @ w).reshape(self.features.shape[:2])

    def total(self, q: Floats) -> Floats:
        return q.ravel() @ self.features.reshape(-1, self.size)

    def scatter(self, q: Floats) -> Floats:
        means = (q / q.sum(axis=0)).T[:, None] @ self.features.swapaxes(0, 1)
        centred = (self.features - means[:, 0]).reshape(-1, self.size)
        centred *= np.sqrt(q).reshape(-1, 1)
        value: Floats = centred.T @ centred
        return value


@dataclass(frozen=True, eq=False)
class Problem:
    """An objective J to minimise.

    R is |w|²/2; or Σ|w| if `sparse`, which needs a one-hot `truth`, where ψ and c are 0.
    """

    outputs: Outputs
    losses: Floats
    c: float = 1.0
    temperature: float = 0.0
    sparse: bool = False
    truth: Floats | None = None

    def costs(self, w: Floats) -> tuple[Floats, Floats]:
        """Return what each example adds to J over C, and the q that attains it."""
        return tempered_maximum(self.outputs.scores(w) + self.losses, self.temperature)

    def objective(self, w: Floats) -> float:
        """Return J(w)."""
        penalty = np.abs(w).sum() if self.sparse else w @ w / 2
        if self.temperature == 0:  # q is not needed, and is most of the work
            costs = (self.outputs.scores(w) + self.losses).max(axis=0)
        else:
            costs, _ = self.costs(w)
        return float(penalty + self.c * costs.sum())

    def dual(self, q: Floats) -> float:
        """Return the dual objective, which for any q is a lower bound on the least J."""
        pull = self.c * self.outputs.total(q)
        if self.sparse:
            # Its dual allows no pull above 1, so lean towards the truth, which has none.
            assert self.truth is not None
            q = self.truth + (q - self.truth) / max(np.abs(pull).max(), 1)
        gain = np.vdot(q, self.losses)
        if self.temperature:
            gain -= self.temperature * np.vdot(q, np.log(np.maximum(q, 1e-300)))
        penalty = 0 if self.sparse else pull @ pull / 2
        return float(self.c * gain - penalty)


@dataclass(frozen=True)
class Solution:
    """The fitted weights, with each example's distribution q over its outputs."""

    w: Floats
    q: Floats
    objective: float
    gap: float  # the objective is at most this far above its minimum


class _Pair(NamedTuple):
    """Variables that must stay positive, beside their slacks; or a step in both."""

    value: Floats
    slack: Floats


class _Point(NamedTuple):
    """An iterate of the interior-point method, or a step from one.

    The first pair is q. For a sparse w there is a second: w⁺ and w⁻, over C.
    """

    w: Floats
    level: Floats  # of each example's best output
    pairs: list[_Pair]

    def moved(self, step: "_Point", length: float) -> "_Point":
        pairs = [
            _Pair(here.value + length * change.value, here.slack + length * change.slack)
            for here, change in zip(self.pairs, step.pairs, strict=True)
        ]
        return _Point(self.w + length * step.w, self.level + length * step.level, pairs)

    def longest_step(self, step: "_Point") -> float:
        """Return how much of the step keeps every positive variable positive."""
        steepest = -1e-9
        for here, change in zip(self.pairs, step.pairs, strict=True):
            rates = np.minimum(change.value / here.value, change.slack / here.slack)
            steepest = min(float(rates.min()), steepest)
        return -1 / steepest

    @property
    def barrier(self) -> float:
        """Return the mean product of a positive variable and its slack."""
        products = 0.0
        count = 0
        for value, slack in self.pairs:
            products += float(np.vdot(value, slack))
            count += value.size
        return products / count


_SIGNS = np.array([[1.0], [-1.0]])


def _solver(system: Floats, diagonal: Floats | float) -> Callable[[Floats], Floats]:
    """Return a function that solves a positive definite system, with more on its diagonal.

    It is factored once. Near the end its diagonal spans many decades, so it is scaled first.
    """
    # LAPACK's Cholesky routines: at these sizes scipy's wrappers cost more than they do.
    from scipy.linalg.lapack import dpotrf, dpotrs

    scale = (system.diagonal() + diagonal) ** -0.5
    scaled = scale * system * scale[:, None]
    ridge = 1e-15
    while True:
        scaled.flat[:: len(scale) + 1] = 1 + ridge
        factor, has_failed = dpotrf(scaled)
        if not has_failed:
            return lambda rhs: scale * dpotrs(factor, scale * rhs)[0]
        if (ridge := 100 * ridge) > 1:
            raise np.linalg.LinAlgError("The system is not positive definite.")


def _linearised(problem: Problem, point: _Point) -> Callable[[Sequence[Floats | float]], _Point]:
    """Return a function that gives Newton's step towards value × slack = aim, for each pair.

    The equations are reduced to a system the size of w.
    """
    outputs = problem.outputs
    c = problem.c
    q, slack = point.pairs[0]
    pull = c * outputs.total(q)
    excess = outputs.scores(point.w) + problem.losses - point.level
    if problem.temperature:
        excess -= problem.temperature * np.log(q)
    compliance = q / (problem.temperature + slack)
    total_compliance = compliance.sum(axis=0)
    stiffness: Floats | float = 1.0
    if problem.sparse:
        parts, parts_slack = point.pairs[1]
        parts_excess = 1 + _SIGNS * pull - parts_slack
        stiffness = 1 / (c * parts / parts_slack).sum(axis=0)
    solve = _solver(c * outputs.scatter(compliance), stiffness)

    def response(push: Floats) -> tuple[Floats, Floats]:
        """Return the changes of q and of the level, which keeps each example's q summing to 1."""
        level = np.einsum("ki,ki->i", compliance, push) / total_compliance
        return compliance * (push - level), level

    def direction(aims: Sequence[Floats | float]) -> _Point:
        push = excess + aims[0] / q
        if problem.sparse:
            drift = (aims[1] - parts * (parts_slack + parts_excess)) / parts_slack
            wanted = stiffness * c * (drift[0] - drift[1])
        else:
            wanted = -point.w - pull
        w = solve(wanted - c * outputs.total(response(push)[0]))
        change, level = response(push + outputs.scores(w))
        pairs = [_Pair(change, slack=(aims[0] - slack * (q + change)) / q)]
        if problem.sparse:
            more_pull = _SIGNS * (wanted - stiffness * w)
            pairs.append(_Pair(drift - parts * more_pull / parts_slack, parts_excess + more_pull))
        return _Point(w, level, pairs)

    return direction


def _next_point(problem: Problem, point: _Point, careful: bool) -> _Point:
    """Return the point after one step of Mehrotra's predictor and corrector."""
    direction = _linearised(problem, point)
    barrier = point.barrier
    if careful:  # the bold steps below can, rarely, go round in a circle
        step = direction([0.2 * barrier] * len(point.pairs))
        return point.moved(step, min(0.9 * point.longest_step(step), 1))
    predictor = direction([0.0] * len(point.pairs))
    length = min(point.longest_step(predictor), 1)
    # A step that aims at 0 takes this share off each product, but for a term of second order.
    second_order = [length**2 * value * slack for value, slack in predictor.pairs]
    predicted_barrier = (1 - length) * barrier + length**2 * predictor.barrier
    aim = barrier * min(max(predicted_barrier / barrier, 0) ** 3 + 1e-4, 1)
    step = direction([aim - correction for correction in second_order])
    return point.moved(step, min(_SHORT_OF_THE_EDGE * point.longest_step(step), 1))


def _start(problem: Problem) -> _Point:
    """Return the first point: w = 0 and a uniform q, well inside the constraints."""
    losses = problem.losses
    size = problem.outputs.size
    level = 2 * losses.max(axis=0) + 1
    pairs = [_Pair(np.full(losses.shape, 1 / len(losses)), slack=level - losses)]
    if problem.sparse:
        pairs.append(_Pair(np.full((2, size), 1 / problem.c), slack=np.ones((2, size))))
    return _Point(np.zeros(size), level, pairs)


def _with_exact_zeros(problem: Problem, w: Floats, gap: float) -> tuple[Floats, float]:
    """Return w with the zeros that it has all but reached made exact, and J there."""
    objective = problem.objective(w)
    for candidate in (np.where(np.abs(w) > 1e-7 * np.abs(w).max(), w, 0), 0 * w):
        if np.array_equal(candidate, w):
            continue
        if (candidate_objective := problem.objective(candidate)) <= objective + max(gap, 1e-13):
            w = candidate
            objective = candidate_objective
    return w, objective


def _interior_point(problem: Problem, tolerance: float) -> Work[Solution]:
    """Minimise J from inside its constraints, reporting progress."""
    point = best = _start(problem)
    least_gap = np.inf
    for iteration in range(_MOST_ITERATIONS):
        point = _next_point(problem, point, careful=iteration >= _BOLD_ITERATIONS)
        q = point.pairs[0].value
        q /= q.sum(axis=0)
        primal = problem.objective(point.w)
        barrier_gap = problem.c * point.barrier * q.size
        scale = max(abs(primal), 1e-3 * problem.c)
        if (gap := primal - problem.dual(q)) < least_gap:
            best = point
            least_gap = gap
        if gap <= tolerance * scale or barrier_gap < 1e-4 * tolerance * scale:
            break
        yield Progress("Fitting")
    # The method stays inside the constraints, so it never reaches a zero itself.
    w, objective = _with_exact_zeros(problem, best.w, least_gap)
    q, slack = best.pairs[0]
    gap = max(objective - problem.dual(q), 0)
    if problem.temperature == 0:
        q = np.where(q > np.minimum(slack, 1e-5), q, 0)
    return Solution(w, q / q.sum(axis=0), objective, gap)


def _newton(problem: Problem, w: Floats, tolerance: float) -> Work[Solution | None]:
    """Minimise a smooth J by Newton's method from w. Return None if a few steps are not enough."""
    outputs = problem.outputs
    c = problem.c

    def objective_and_q(w: Floats) -> tuple[float, Floats]:
        costs, q = problem.costs(w)
        return float(w @ w / 2 + c * costs.sum()), q

    objective, q = objective_and_q(w)
    for _ in range(_MOST_NEWTON_STEPS):
        gradient = w + c * outputs.total(q)
        # With q at its best for w, this is the duality gap.
        if (gap := float(gradient @ gradient) / 2) <= tolerance * abs(objective):
            return Solution(w, q, objective, gap)
        step = _solver(c / problem.temperature * outputs.scatter(q), 1.0)(gradient)
        ceiling = objective + 1e-14 * abs(objective)  # the last step's gain is lost in rounding
        for _ in range(_MOST_CUTS):  # shorten the step until it goes downhill
            objective, q = objective_and_q(w - step)
            if objective < ceiling:
                break
            step = step / 4
        else:
            return None
        w = w - step
        yield Progress("Fitting")
    return None


def minimise(
    problem: Problem, tolerance: float = 1e-11, start: Floats | None = None
) -> Work[Solution]:
    """Minimise J, reporting progress, and return the solution.

    It stops when the duality gap is within the tolerance of J, or rounding keeps the gap from
    closing. A smooth J is minimised sooner from a `start` that is near the solution.
    """
    if problem.temperature >= _LEAST_SMOOTH_TEMPERATURE and not problem.sparse:
        w = np.zeros(problem.outputs.size) if start is None else start
        if solution := (yield from _newton(problem, w, tolerance)):
            return solution
    return (yield from _interior_point(problem, tolerance))


Listed = ListedOutputs  # its released name
