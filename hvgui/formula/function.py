"""A tree of plain operations, made ready to be evaluated many times."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats, Mask
from hvgui.formula.calculus import derivative
from hvgui.formula.intervals import BOUNDS, widened
from hvgui.formula.operations import OPERATIONS
from hvgui.formula.tree import Constant, Letter, Tree, nodes_of


class _Program(NamedTuple):
    """A tree laid out flat. Each node has a place in a list of results, and the root is last."""

    constants: list[float | None]  # by place
    letters: list[tuple[int, str]]
    calls: list[tuple[int, str, list[int]]]  # a place, an operation and its arguments' places


class Function:
    """A function of its letters, which are given by keyword. It is NaN where it is undefined."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._derivatives: dict[str, Function] = {}

    @cached_property
    def _program(self) -> _Program:
        nodes = nodes_of(self.tree)
        places = {id(node): place for place, node in enumerate(nodes)}
        program = _Program([None] * len(nodes), [], [])
        for place, node in enumerate(nodes):
            if isinstance(node, Constant):
                program.constants[place] = node.value
            elif isinstance(node, Letter):
                program.letters.append((place, node.name))
            else:
                arguments = [places[id(argument)] for argument in node.arguments]
                program.calls.append((place, node.function, arguments))
        return program

    @cached_property
    def _constant_intervals(self) -> list[Floats | None]:
        values = self._program.constants
        return [None if value is None else np.array([[value], [value]], float) for value in values]

    def _evaluate(self, values: dict[str, ArrayLike]) -> Floats:
        results: list[Any] = self._program.constants.copy()
        for place, name in self._program.letters:
            results[place] = np.asarray(values[name], float)
        for place, function, arguments in self._program.calls:
            results[place] = OPERATIONS[function](*[results[each] for each in arguments])
        result: Floats = np.asarray(results[-1])
        shape = np.broadcast(0, *values.values()).shape
        return result if result.shape == shape else np.broadcast_to(result, shape)

    def __call__(self, **values: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):
            return self._evaluate(values)

    def overflows(self, **values: ArrayLike) -> bool:
        """Return whether some part of it is too large for a float, at any of these values."""
        try:
            with np.errstate(all="ignore", over="raise"):
                self._evaluate(values)
        except FloatingPointError:
            return True
        return False

    def bounds(self, **intervals: Floats) -> tuple[Floats, Mask]:
        """Return its least and greatest values (2, cells), and the cells in which it is rough.

        Each letter is given as an interval (2, cells).
        """
        results: list[Any] = self._constant_intervals.copy()
        for place, name in self._program.letters:
            results[place] = intervals[name]
        shape = np.broadcast(*intervals.values()).shape
        rough = np.zeros(shape[1], bool)
        with np.errstate(all="ignore"):
            for place, function, arguments in self._program.calls:
                interval, is_rough = BOUNDS[function](*[results[each] for each in arguments])
                results[place] = widened(interval)
                if is_rough is not False:
                    rough |= is_rough
        result: Floats = results[-1]
        return result if result.shape == shape else np.broadcast_to(result, shape), rough

    def derivative(self, variable: str) -> "Function":
        if variable not in self._derivatives:
            self._derivatives[variable] = Function(derivative(self.tree, variable))
        return self._derivatives[variable]
