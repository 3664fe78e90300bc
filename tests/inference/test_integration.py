import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad

from hvgui.inference.integration import Doubt, integrate
from hvgui.panels._shared.typed import TypedIntegrands
from tests.formula import function_of


def integrals_of(log_formula, low, high, **options):
    return integrate(TypedIntegrands(function_of(log_formula), "z"), 1, low, high, **options)


@pytest.mark.parametrize(("a", "b"), [(0.3, 1.5), (1.2, 0.7), (3, 4)])
def test_singular_ends_give_the_beta_function_on_cells_that_tile_the_range(a, b):
    found = integrals_of(f"({a} - 1) log(z) + ({b} - 1) log(1 - z)", 0, 1)
    expected = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    assert found.trusted_logs[0] == approx(expected, abs=1e-6)
    cells = found.cells
    assert (cells.lows < cells.highs).all()
    assert [0, *cells.highs] == [*cells.lows, 1]


@pytest.mark.parametrize("log_formula", ["-log(z)", "-log(1 - z)"])
def test_a_pole_at_an_end_is_doubted(log_formula):
    assert integrals_of(log_formula, 0, 1).doubts[0] == Doubt.POLE


def test_an_end_is_cut_no_finer_than_it_needs_where_rounding_would_make_a_pole():
    found = integrals_of("log(-log(log(1 + z)))", 0, 1)
    expected, _ = quad(lambda z: -math.log(math.log1p(z)), 0, 1)
    assert found.trusted_logs[0] == approx(math.log(expected), abs=1e-6)


@pytest.mark.parametrize("cuts", [[], [0.3, 0.3, 1], [-50, 0, 50]])
def test_first_cuts_change_no_integral(cuts):
    found = integrals_of("-z^2", -10, 10, cuts=np.array(cuts, float))
    assert found.trusted_logs[0] == approx(math.log(math.pi) / 2, abs=1e-8)
