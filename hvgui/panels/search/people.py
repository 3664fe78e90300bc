"""Real observers beside the ideal one: a table's, the class's, and the d′ that fits each."""

import zlib
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.base.errors import InputError
from hvgui.base.numerals import fixed, percent
from hvgui.data import Table
from hvgui.figure import Axis, Curve, Mark, Plot, Role, literal, tint
from hvgui.figure.style.theme import Symbol
from hvgui.inference.proportions import wilson_interval
from hvgui.inference.search.errors import sum_rule_rates
from hvgui.inference.search.items import GaussianItems
from hvgui.inference.search.observers import D_PRIMES, fit_observer
from hvgui.model import with_values
from hvgui.panels._shared.observers import LOOKS, Tally, answers_to, observed, stimulus_of, tally
from hvgui.panels.search.params import SHIFTED, Params

_LARGEST_SET = 64
_RESPONSE_SYMBOLS: dict[str, Symbol] = {"hits": "up", "false alarms": "down"}


@dataclass(frozen=True, eq=False)
class ObserverGroup:
    """Real observers' pooled answers, with the d′ and criterion that fit them."""

    tally: Tally
    name: str
    role: Role
    symbol: Symbol
    d_prime: float
    criterion: float
    sizes: Floats  # of the fitted curves
    fitted: Floats  # (2, sizes): the rates of hits and of false alarms


@cached
def _fit_group(table: Table, name: str) -> ObserverGroup:
    """Pool a table's trials by set size, and fit one d′ and one criterion to them."""
    counts = tally(table, "set_size")
    if not np.isin(counts.levels, np.arange(_LARGEST_SET) + 1).all():
        raise InputError(
            f"The set sizes in {table.name} must be whole numbers from 1 to {_LARGEST_SET}."
        )
    d_prime, criterion = fit_observer(counts.levels.astype(int), counts.said_yes, counts.trials)
    between = np.geomspace(counts.levels[0], counts.levels[-1], 12).round()
    sizes = np.unique(np.r_[counts.levels, between])
    fitted = np.array(sum_rule_rates(GaussianItems(d_prime), sizes.astype(int), criterion))
    role, symbol = LOOKS[name]
    return ObserverGroup(
        counts,
        name,
        role=role,
        symbol=symbol,
        d_prime=d_prime,
        criterion=criterion,
        sizes=sizes,
        fitted=fitted,
    )


def stimulus(params: Params) -> dict[str, float]:
    """Return all that decides the displays of the class's trials."""
    names = ("stimulus", "target_mean", "target_sd", "distractor_sd", "odd_one")
    found = stimulus_of(params, (*names, "a_upright", "b_upright"))
    if params.stimulus == "typed":  # a table holds only numbers, so formulas go by a checksum
        typed = params.target_density, params.distractor_density, params.x_range, params.let
        return found | {"formulas": float(zlib.crc32(repr(typed).encode()))}
    return found | {"formulas": 0.0}


def groups_of(params: Params) -> tuple[ObserverGroup, ...]:
    """Return the table's observers and then the class, leaving out either if it has no trials."""
    class_answers = answers_to(params.answers, stimulus(params)) if params.answers else None
    tables = zip(LOOKS, (params.data, class_answers), strict=True)
    return tuple(_fit_group(table, name) for name, table in tables if table)


def with_observers_task(params: Params) -> Params:
    """Return the parameters set to the task that people were given: is there one target?"""
    return with_values(
        params,
        view="errors",
        prevalence=0.5,
        task="yes-no",
        outliers="one",
        both_ways=False,
        max_rule="off",
    )


def adopt(params: Params, table: Table) -> Params:
    """Return the parameters with a table of real observers' trials loaded.

    The fit is of a shifted target, so the opening picture's wide one gives way to that.
    """
    tally(table, "set_size")  # raises if the table cannot be read as trials
    shifted = SHIFTED if params.target_mean == 0 and params.answers is None else {}
    return with_values(with_observers_task(params), data=table, **shifted)


def error_marks(group: ObserverGroup) -> list[Mark]:
    """Return the marks for a group's error rates and for the curve fitted to them."""
    counts = group.tally
    hits, false_alarms = group.fitted
    key = group.name.removeprefix("the ")
    errors = counts.total - counts.correct
    return [
        Curve(
            f"{key}-fit",
            group.sizes,
            (1 - hits + false_alarms) / 2,
            role=group.role,
            dash="dashed",
            weight="thin",
        ),
        *observed(
            key,
            counts.levels,
            successes=errors,
            trials=counts.total,
            role=group.role,
            symbol=group.symbol,
            label=group.name,
        ),
    ]


def highest_error(group: ObserverGroup) -> float:
    """Return the height that the error axis needs to hold a group's intervals."""
    counts = group.tally
    _, upper = wilson_interval(counts.total - counts.correct, counts.total)
    return float(upper.max()) + 0.02


def rates_plot(groups: tuple[ObserverGroup, ...]) -> Plot:
    """Plot each group's hits and false alarms against set size, with the fitted curves."""
    marks: list[Mark] = []
    for index, group in enumerate(groups):
        counts = group.tally
        for row, (name, symbol) in enumerate(_RESPONSE_SYMBOLS.items()):
            key = f"{name.replace(' ', '-')}-{index}"
            label = "" if index else name
            marks.append(
                Curve(
                    f"{key}-fit",
                    group.sizes,
                    group.fitted[row],
                    role=group.role,
                    dash="dashed",
                    weight="thin",
                )
            )
            x = counts.levels * (1 + index * (0.03 + 0.03 * row))  # apart, where sizes are shared
            marks += observed(
                key,
                x,
                successes=counts.said_yes[row],
                trials=counts.trials[row],
                role=group.role,
                symbol=symbol,
                label=label,
            )
    sizes = np.unique(np.concatenate([group.tally.levels for group in groups]))
    ticks = tuple((size, f"{size:g}") for size in sizes[:: len(sizes) // 7 + 1].tolist())
    x_axis = Axis("set size $n$", sizes[0] / 1.15, sizes[-1] * 1.15, log=True, ticks=ticks)
    return Plot(
        "rates",
        "How often they said yes",
        x=x_axis,
        y=Axis("“yes”", 0, 1.02, percent=True),
        marks=marks,
    )


def headline(groups: tuple[ObserverGroup, ...]) -> str:
    """Return a sentence that gives each group's accuracy and fitted d′."""
    parts = []
    for group in groups:
        d_prime = fixed(group.d_prime)
        if group.d_prime > 0.99 * D_PRIMES[1]:  # the fit reached the end of its range
            d_prime = f"at least {d_prime}"
        correct = percent(group.tally.share_correct, 0)
        parts.append(tint(group.role, f"{group.name} is {correct} correct, as if $d'$ = {d_prime}"))
    criterion = groups[0].criterion
    bias = ""
    if len(groups) == 1 and abs(criterion) > 0.1:
        favoured = "yes" if criterion < 0 else "no"
        bias = f", and leans to “{favoured}”"
    return f"In all, {'; '.join(parts)}{bias}."


def note(groups: tuple[ObserverGroup, ...]) -> str:
    """Return the note that says which trials were pooled, and what was fitted."""
    sources = " and ".join(
        f"{group.tally.total.sum():,.0f} trials of {literal(group.tally.name)}" for group in groups
    )
    skipped = (warning for group in groups for warning in group.tally.warnings)
    method = "Dashes fit one $d'$ and one criterion, with identical distractors."
    pooling = f"Markers pool {sources}, with 95% intervals that ignore differences between people."
    return " ".join([pooling, method, *skipped])
