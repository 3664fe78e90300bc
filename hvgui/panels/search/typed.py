"""Typed densities for the target and the distractors."""

import math

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.formula.function import Function
from hvgui.formula.rewriting import apply
from hvgui.inference.integration import Cells
from hvgui.inference.search.errors import CELLS, sum_rule_2afc, sum_rule_curve
from hvgui.inference.search.tabulated import LogDensity, TabulatedItems
from hvgui.model import with_values
from hvgui.panels._shared.typed import Density, TypedIntegrands, density_of
from hvgui.panels.search.params import Params

_ATOMS = 8000  # into which each density's mass is cut, at least
_PARTS = 200  # of each cell of a quadrature that has any mass to speak of
_MOST_PARTS = 30_000
_TRUSTED_ERROR = 5e-5


def _fine_edges(cells: Cells) -> Floats:
    masses = np.exp(cells.log_masses - np.logaddexp.reduce(cells.log_masses))
    has_mass = masses > 1e-11
    least = min(_PARTS, _MOST_PARTS // has_mass.sum() + 1)
    counts = np.maximum(np.ceil(_ATOMS * masses), least * has_mass).astype(int).clip(1)
    starts = np.r_[0, counts.cumsum()]
    return np.interp(np.arange(starts[-1] + 1), starts, np.r_[cells.lows, cells.highs[-1]])


def _within(density: Density, ends: tuple[float, float]) -> LogDensity:
    def log_density(x: Floats) -> Floats:
        logs = density.log_function(x=x)  # the one point of a pole has no mass
        return np.where((x == x.clip(*ends)) & np.isfinite(logs), logs, -np.inf)

    return log_density


@cached
def _items(distractor: Density, target: Density, ends: tuple[float, float]) -> TabulatedItems:
    def chi_square(is_swapped: bool) -> float:
        """Return ∫ P_A²/P_B − 1, or infinity if that cannot be shown to be finite."""
        upper, lower = (distractor, target) if is_swapped else (target, distractor)
        ratio = apply("log of product", apply("*", 2, upper.log_tree), apply("neg", lower.log_tree))
        log_mean = TypedIntegrands(Function(ratio), "x").integrate(ends).trusted_logs[0]
        return max(math.expm1(log_mean), 0.0) if log_mean < 600 else math.inf

    edges = np.union1d(_fine_edges(distractor.cells), _fine_edges(target.cells))
    return TabulatedItems.of(
        _within(distractor, ends), _within(target, ends), edges, cached(chi_square)
    )


@cached  # one picture asks for them many times
def _densities(params: Params) -> list[Density]:
    names = "distractor_density", "target_density"
    return [density_of(params, name, "x", params.x_range) for name in names]


def typed_items(params: Params) -> TabulatedItems:
    distractor, target = _densities(params)
    return _items(distractor, target, params.x_range)


@cached
def _uncertainty(items: TabulatedItems, n: int, criterion: float) -> float:
    """Return how far the error rates move on a finer lattice, or round a tie."""
    spread = min(math.sqrt(items.chi_square() / n), 1)  # of Λ
    criteria = criterion + max(spread, 1e-6) * np.array([0, -1e-3, 1e-3])
    lattices = CELLS, 8 * CELLS
    coarse, fine = (np.array(sum_rule_curve(items, n, criteria, cells)) for cells in lattices)
    jump = float(np.ptp(fine, axis=1).max())
    if jump > 0.02:
        return jump
    bend = fine[:, 1] + fine[:, 2] - 2 * fine[:, 0]
    choices = [sum_rule_2afc(items, np.array([n]), cells).item() for cells in lattices]
    return float(np.abs([*(coarse - fine)[:, 0], *bend, choices[1] - choices[0]]).max())


def warnings(params: Params, criterion: float, is_finished: bool) -> tuple[str, ...]:
    """Return, in plain text, what qualifies the error rates of typed densities."""
    found = [
        f"The {kind} density is undefined {density.undefined}; those have no mass."
        for kind, density in zip(("distractors'", "target's"), _densities(params), strict=True)
        if density.undefined
    ]
    if is_finished:
        uncertainty = _uncertainty(typed_items(params), params.set_size, criterion)
        if uncertainty > _TRUSTED_ERROR:
            accuracy = f" to better than {2 * uncertainty:.1g}" if uncertainty < 0.2 else ""
            found.append(
                f"The error rates cannot be trusted{accuracy}: "
                "many displays tie, or nearly, with each other or with the criterion."
            )
    return tuple(found)


def as_typed(params: Params) -> Params:
    """Return the parameters with the two Gaussians written out, to be edited."""
    return with_values(
        params,
        stimulus="typed",
        target_density="normal(x, m, a)",
        distractor_density="normal(x, 0, b)",
        x_range=(-math.inf, math.inf),
        let={"m": params.target_mean, "a": params.target_sd, "b": params.distractor_sd},
    )
