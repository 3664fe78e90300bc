"""A typed loss ρ(r), and the global minimum of its sum over the points."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask
from hvgui.base.cache import cached
from hvgui.formula.function import Function
from hvgui.formula.tree import Tree
from hvgui.inference.integration import Doubt, Effort, integrate
from hvgui.inference.numerics import refine_maxima
from hvgui.inference.own_model import local_maxima
from hvgui.inference.peaks import brackets_in
from hvgui.inference.robust.location import Groups, total_energy
from hvgui.inference.robust.losses import Loss
from hvgui.model import with_values
from hvgui.model.functions import tree_of
from hvgui.model.parameters import refusal
from hvgui.panels._shared.typed import place_text
from hvgui.panels.robust.params import Params, written_loss

_SEARCH = Effort(tolerance=1e-6, most_rounds=40, most_cells=4000)
_DEPTH = 10.0  # to which the search scales the deepest valley, so that none is a needle
_BLOCK = 200_000  # residuals at a time
_REACH = 20  # beyond the points, in their range plus σ, that is searched
# From the middle of the points, in the same unit: close among them, and ever wider beyond.
_FIRST_CUTS = np.sinh(np.linspace(-4, 4, 64)) / 2
_VALLEYS = 6
_POWERS = np.linspace(0, 1, 5)
_HIGHEST_ENERGY = 1e200  # which an undefined one counts as
_SCAN_RESIDUALS = 4_000_000


@dataclass(frozen=True)
class TypedLoss(Loss):
    tree: Tree

    @cached_property
    def function(self) -> Function:
        return Function(self.tree)

    def energy(self, r: Floats) -> Floats:
        return np.fmin(self.function(r=r), _HIGHEST_ENERGY)

    def influence(self, r: Floats) -> Floats:
        return self.function.derivative("r")(r=r)

    def weight(self, r: Floats) -> Floats:
        bend = self.function.derivative("r").derivative("r")(r=r)
        with np.errstate(all="ignore"):
            return np.where(r == 0, bend, self.influence(r) / r)

    def trust(self, r: Floats) -> Floats:
        """Return each residual's weight, over the greatest weight between 1 and it."""
        sizes = np.maximum(np.abs(r), 1)[..., None] ** _POWERS
        with np.errstate(all="ignore"):
            right, left = self.influence(np.array([sizes, -sizes]))
            weights = (right - left) / sizes
            shares = np.nan_to_num(weights[..., -1] / weights.max(axis=-1)).clip(0, 1)
        return np.where(np.abs(r) <= 1, 1.0, shares)


@dataclass(frozen=True)
class _Likelihood:
    """Minus the total energy, as an integrand over s. Its quadrature then finds every valley."""

    loss: TypedLoss
    groups: Groups
    sigma: float

    @cached_property
    def _scale(self) -> float:
        """How far a usual place among the points lies above the best one, in energy."""
        x = self.groups.x
        s = np.r_[x[:: len(x) // 50 + 1], np.linspace(x[0] - self.sigma, x[-1] + self.sigma, 64)]
        energies = total_energy(self.loss, self.groups, self.sigma, s)
        least = energies.min()
        rises = energies[energies > least] - least
        return float(np.quantile(rises, 0.25)) if len(rises) else 1.0

    def _blocks(self, size: int) -> list[tuple[Floats, Floats]]:
        counts = self.groups.counts * _DEPTH / self._scale
        step = max(_BLOCK // size, 1)
        return [
            (self.groups.x[at : at + step], counts[at : at + step])
            for at in range(0, len(counts), step)
        ]

    def values(self, rows: Ints, z: Floats) -> Floats:
        total = np.zeros_like(z)
        for x, counts in self._blocks(z.size):
            total -= total_energy(self.loss, Groups(x, counts), self.sigma, z)
        return total

    def bounds(self, rows: Ints, cells: Floats) -> tuple[Floats, Mask]:
        total = np.zeros_like(cells)
        is_rough = np.zeros(len(rows), bool)
        for x, counts in self._blocks(cells.size):
            residuals = (x - cells[::-1, :, None]) / self.sigma
            energies, rough = self.loss.function.bounds(r=residuals.reshape(2, -1))
            total -= (energies.reshape(residuals.shape) @ counts)[::-1]
            is_rough |= rough.reshape(len(rows), -1).any(axis=1)
        return total, is_rough


def _ends_of_bottom(
    is_above: Callable[[Floats], Mask], farthest: float, parts: int
) -> Floats | None:
    """Return the offsets, one each way from 0, at which the energy rises above its least.

    `is_above` takes offsets (2, samples). Each round cuts both brackets into `parts`.
    """
    outer = np.array([-1e-6, 1e-6])
    while not (has_risen := is_above(outer[:, None])[:, 0]).all():
        outer[~has_risen] *= 8
        if np.abs(outer).max() >= farthest:
            return None
    inner = np.zeros(2)
    width = outer
    for _ in range(math.ceil(math.log(1e9, parts))):
        width = width / parts
        has_risen = is_above(inner[:, None] + width[:, None] * np.arange(1, parts))
        inner += width * np.where(has_risen.any(axis=1), has_risen.argmax(axis=1), parts - 1)
    ends: Floats = inner + width / 2
    return ends


def _middle_of_bottom(
    loss: TypedLoss, x: Floats, sigma: float, start: float, reach: float
) -> tuple[float, float]:
    """Return a valley's least energy over all the points, and the middle of where it is reached."""
    from scipy.optimize import minimize_scalar

    residuals = (x - start) / sigma

    def energy(offset: float) -> float:
        return float(loss.energy(residuals - offset).sum())

    found = minimize_scalar(energy, bounds=(-reach, reach), options={"xatol": 1e-10})
    least, bottom = min((energy(0), 0.0), (float(found.fun), float(found.x)), key=itemgetter(0))
    level = least + 1e-12 * abs(least) + 1e-300

    def is_above(offsets: Floats) -> Mask:
        energies: Floats = loss.energy(residuals - (bottom + offsets[..., None])).sum(axis=-1)
        return energies > level

    # Over a few points, many offsets cost no more than one.
    parts = min(max(1000 // len(x), 2), 64)
    ends = _ends_of_bottom(is_above, farthest=_REACH * (1 + np.ptp(residuals)), parts=parts)
    return least, np.nan if ends is None else start + sigma * (bottom + ends.sum() / 2)


def _dips_near(loss: TypedLoss, x: Floats, sigma: float, place: float) -> list[tuple[float, float]]:
    """Return each local minimum over all the points near a place, and how far it may be off, in σ.

    A loss with a cusp dips at every point, so the nearest points are tried too.
    """
    count = int(np.clip(_SCAN_RESIDUALS / len(x), 16, 200))
    offsets = (x - place) / sigma
    nearest = offsets[np.argsort(np.abs(offsets))[:count]].clip(-0.2, 0.2)
    scan = np.unique(np.r_[np.linspace(-0.2, 0.2, count), nearest].round(6))
    energies = np.array([loss.energy(offsets - offset).sum() for offset in scan])
    dips = local_maxima(-np.maximum(energies, energies.min() + 1e-12 * abs(energies.min())))
    return [(place + sigma * scan[at], 0.4 / (count - 1)) for at in dips]


def global_minimum(loss: TypedLoss, x: Floats, groups: Groups, sigma: float) -> float | str:
    """Return the s at which Σρ is least, or else the reason why there is none.

    Where the minimum is an interval this is its middle, and of equal minima it is the lowest.
    """
    reach = _REACH * (np.ptp(x) + sigma)
    low, high = float(x.min() - reach), float(x.max() + reach)
    likelihood = _Likelihood(loss, groups, sigma)
    cuts = (low + high) / 2 + reach / _REACH * _FIRST_CUTS
    integrals = integrate(likelihood, 1, low, high, _SEARCH, cuts=cuts)
    cells = integrals.cells
    rows, left, right = brackets_in(cells, low, high)
    if not len(rows) or (cells.is_unbounded & (cells.log_masses > -np.inf)).any():
        return "it falls without limit somewhere, so its sum has no minimum."
    if integrals.doubts[0] == Doubt.DETAIL and (cells.log_errors > integrals.logs[0] - 3).any():
        return "it has more detail than can be followed, so its minimum cannot be trusted."
    places, heights = refine_maxima(lambda s: likelihood.values(rows, s), left, right, rounds=7)
    deepest = [
        places[at]
        for at in np.lexsort((places, -heights.round(9)))[:_VALLEYS]
        if heights[at] > heights.max() - 0.5
    ]
    starts = [(place, 1e-6) for place in deepest]
    if len(groups.x) < len(np.unique(x)):
        by_valley = [_dips_near(loss, x, sigma, place) for place in deepest]
        if max(map(len, by_valley)) > _VALLEYS:
            return "its sum over so many points is jagged, so its minimum cannot be trusted."
        starts = [dip for dips in by_valley for dip in dips]
    bottoms = [_middle_of_bottom(loss, x, sigma, *start) for start in starts]
    least = min(energy for energy, _ in bottoms)
    best = min(place for energy, place in bottoms if energy <= least + 1e-10 * abs(least))
    if not low + reach / 2 < best < high - reach / 2:
        return "its sum is least far from all the points, or everywhere, so it locates nothing."
    return float(best)


def typed_sensitivity(loss: TypedLoss, rest: Groups, sigma: float, positions: Floats) -> Floats:
    """Return the estimate when one more point is at each of the positions, well enough to draw."""

    def energies(s: Floats) -> Floats:
        return total_energy(loss, rest, sigma, s) + loss.energy((positions[:, None] - s) / sigma)

    both = np.r_[positions, rest.x]
    grid = np.union1d(np.linspace(both.min() - 3 * sigma, both.max() + 3 * sigma, 160), rest.x)
    best = energies(grid).argmin(axis=1)
    left, right = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, len(grid) - 1)]
    places, _ = refine_maxima(lambda s: -energies(s), left, right, rounds=2)
    return places


@cached  # so that its derivatives outlast a drag
def _checked_loss(tree: Tree) -> TypedLoss | float:
    """Return the loss, or else an ordinary residual at which it has no value."""
    loss = TypedLoss(tree)
    r = np.arange(0, 81)[:, None] / 8 * [1, -1]
    missing = r[~np.isfinite(loss.function(r=r))]
    return float(missing[0]) if len(missing) else loss


def typed_loss(params: Params) -> TypedLoss:
    """Return the typed loss, or refuse one that has no value at some ordinary residual."""
    loss = _checked_loss(tree_of(params, "rho"))
    if not isinstance(loss, TypedLoss):
        place = place_text("r", loss)
        raise refusal(
            params, "rho", f"it has no finite value at {place}. A residual may have either sign."
        )
    return loss


def as_typed(params: Params) -> Params:
    """Return the parameters with the chosen loss written out, to be edited."""
    rho, letters = written_loss(params)
    return with_values(params, loss="typed", rho=rho, let=letters)
