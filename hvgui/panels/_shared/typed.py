"""What the panels that take formulas share: integrands, densities, and the words for doubts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask
from hvgui.base.cache import cached
from hvgui.base.numerals import signed
from hvgui.formula.function import Function
from hvgui.formula.parser import parse
from hvgui.formula.printing import to_latex
from hvgui.formula.rewriting import apply, is_never_negative, logarithm
from hvgui.formula.tree import Tree
from hvgui.inference.integration import (
    CAREFUL,
    FARTHEST,
    Cells,
    Doubt,
    Effort,
    Integrals,
    integrate,
    quantiles,
)
from hvgui.inference.peaks import Flaw
from hvgui.model.functions import tree_of
from hvgui.model.parameters import refusal, resolved

FLAWS = {
    Flaw.END: "the peak is at an end of the range",
    Flaw.KINK: "the peak is a corner, a step or a pole",
    Flaw.FLAT: "the peak is flat, with no curvature to give it a width",
}

_FAR_TAIL = 100
_OUTERMOST = np.array([1e-9, 1 - 1e-9])  # shares of the mass
_ROUNDING = np.log(1e-12)  # a negative part that is smaller than this share is only rounding


@dataclass(frozen=True)
class TypedIntegrands:
    """A formula as log integrands over `variable`. Each other letter has one value for each row.

    Slopes are symbolic. With a `step` they are differences, which are rougher and quicker.
    """

    log_function: Function
    variable: str
    by_row: Mapping[str, Floats] = field(default_factory=dict)
    step: float | None = None

    def values(self, rows: Ints, z: Floats) -> Floats:
        others = {name: values[rows, None] for name, values in self.by_row.items()}
        return self.log_function(**others, **{self.variable: z})

    def bounds(self, rows: Ints, cells: Floats) -> tuple[Floats, Mask]:
        others = {name: values[np.array([rows, rows])] for name, values in self.by_row.items()}
        return self.log_function.bounds(**others, **{self.variable: cells})

    def slopes(self, rows: Ints, z: Floats) -> tuple[Floats, Floats]:
        if self.step:
            before, at, after = self.values(rows, z[:, None] + [-self.step, 0, self.step]).T
            return (after - before) / (2 * self.step), (after - 2 * at + before) / self.step**2
        place = {name: values[rows] for name, values in self.by_row.items()} | {self.variable: z}
        first = self.log_function.derivative(self.variable)
        return first(**place), first.derivative(self.variable)(**place)

    def integrate(self, ends: tuple[float, float], effort: Effort = CAREFUL) -> Integrals:
        count = max(map(len, self.by_row.values()), default=1)
        integrals = integrate(self, count, *ends, effort)
        return integrals if np.isfinite(ends).all() else self._doubting_overflow(integrals)

    def _doubting_overflow(self, integrals: Integrals) -> Integrals:
        """Doubt a tail that ends only because some part of the formula has grown too large."""
        doubts = integrals.doubts.copy()
        cells = integrals.cells
        for row in np.flatnonzero((doubts == Doubt.NONE) & np.isfinite(integrals.logs)).tolist():
            beyond = 1.01 * quantiles(cells.chosen(cells.rows == row), _OUTERMOST)
            others = {name: values[row] for name, values in self.by_row.items()}
            if self.log_function.overflows(**others, **{self.variable: beyond}):
                doubts[row] = Doubt.ROUNDING
        return replace(integrals, doubts=doubts)


def place_text(variable: str, place: float) -> str:
    return f"{variable} = {signed(f'{0 if abs(place) < 1e-9 else place:.4g}')}"


def why_doubted(integrals: Integrals, row: int, variable: str) -> str:
    """Return a clause that says why an integral cannot be trusted, or nothing if it can."""
    place = place_text(variable, integrals.places[row]).replace("inf", "∞")
    return {
        Doubt.NONE: "",
        Doubt.POLE: f"it has a pole at {place}, and may be infinite",
        Doubt.TAIL: f"it dies away too slowly, if at all, towards {place}",
        Doubt.DETAIL: f"it has more detail near {place} than can be followed",
        Doubt.ROUNDING: "its numbers are too large to compute with",
    }[Doubt(integrals.doubts[row])]


def undefined_part(function: Callable[[Floats], Floats], variable: str, cells: Cells) -> str:
    """Return words for where a formula is undefined, if anywhere. Far tails merely overflow."""
    is_undefined = np.isnan(function(cells.nodes)).any(axis=1)
    if not (is_undefined & (np.abs(cells.nodes).min(axis=1) < _FAR_TAIL)).any():
        return ""
    low, high = (
        signed(f"{round(end, 3):g}" if abs(end) < FARTHEST / 2 else f"{end * np.inf}").replace(
            "inf", "∞"
        )
        for end in (cells.lows[is_undefined][0], cells.highs[is_undefined][-1])
    )
    return f"at places from {variable} = {low} to {high}"


@dataclass(frozen=True, eq=False)
class Density:
    """A typed density, divided by its integral over its range."""

    log_tree: Tree
    log_function: Function
    cells: Cells
    undefined: str

    def quantiles(self, shares: Floats) -> Floats:
        return quantiles(self.cells, shares)


@cached
def negative_place(tree: Tree, variable: str, ends: tuple[float, float]) -> float | None:
    """Return a place in the range at which a formula is negative, if there is one."""
    if is_never_negative(tree):
        return None
    below, above = (
        TypedIntegrands(Function(apply("log", apply("max", part, 0))), variable).integrate(ends)
        for part in (apply("neg", tree), tree)
    )
    is_rounding = above.doubts[0] == Doubt.NONE and below.logs[0] < above.logs[0] + _ROUNDING
    if below.logs[0] == -np.inf or is_rounding:
        return None
    negative = below.cells.nodes[below.cells.logs > -np.inf]
    middle = quantiles(below.cells, np.array([0.5]))[0]
    return float(middle if abs(middle) < 1e6 else negative[np.abs(np.abs(negative) - 1).argmin()])


@cached
def _density(tree: Tree, variable: str, ends: tuple[float, float]) -> Density | str:
    """Return the density, or else the reason why there is none."""
    if (place := negative_place(tree, variable, ends)) is not None:
        return f"it is negative at {place_text(variable, place)}, and a density cannot be."
    log_tree = logarithm(tree)
    integrals = TypedIntegrands(Function(log_tree), variable).integrate(ends)
    if doubt := why_doubted(integrals, 0, variable):
        return f"it cannot be normalised, for {doubt}."
    (log_integral,) = integrals.logs.tolist()
    if log_integral == -np.inf:
        low, high = (signed(f"{end:g}") for end in ends)
        return f"it is zero, or undefined, all the way from {variable} = {low} to {high}."
    log_tree = apply("-", log_tree, log_integral)
    function = Function(log_tree)
    undefined = undefined_part(lambda z: function(**{variable: z}), variable, integrals.cells)
    return Density(log_tree, function, integrals.cells, undefined)


def density_of(params: object, name: str, variable: str, ends: tuple[float, float]) -> Density:
    """Return a formula as a density, or raise an InputError that says where it fails to be one."""
    density = _density(tree_of(params, name), variable, ends)
    if isinstance(density, str):
        raise refusal(params, name, density)
    return density


def latex_of(params: object, name: str, otherwise: str, most: int = 90) -> str:
    """Return a formula's LaTeX, or other LaTeX in its place if it is too long for a figure."""
    latex = to_latex(parse(resolved(params, name)))
    return latex if latex and len(latex) <= most else otherwise
