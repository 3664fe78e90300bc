import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, norm

import hvgui
from hvgui.base.errors import InputError
from hvgui.data import Table
from hvgui.inference.proportions import wilson_interval
from hvgui.inference.search import errors
from hvgui.inference.search.items import GaussianItems
from hvgui.model import Experiment
from hvgui.panels import all_panels
from tests.cases import outcome_of
from tests.figure.test_pages import VIEWS, Canvas, compose, faults

SIZES = np.array([1, 3, 8, 20])
COUNTS = {
    "Set size": [2, 2, 4],
    "Hits": [8, 6, 5],
    "Misses": [2, 4, 5],
    "False alarms": [1, 3, 4],
    "CR": [9, 7, 6],
}


def simulated(d_prime, criterion, trials=40_000):
    """How often the sum rule says yes, with a target and without, at each size."""
    random, said_yes = np.random.default_rng(0), []
    for size in SIZES:
        x = random.standard_normal((2, trials, size))
        x[0, :, 0] += d_prime
        said_yes.append(
            (np.exp(d_prime * x - d_prime**2 / 2).mean(axis=2) > np.exp(criterion)).sum(axis=1)
        )
    return np.transpose(said_yes)


@pytest.mark.parametrize(("d_prime", "criterion"), [(0.6, 0.1), (2, -0.7), (3, 1)])
def test_the_fit_recovers_a_simulated_observer(d_prime, criterion):
    hits, false_alarms = said_yes = simulated(d_prime, criterion)
    rates = errors.sum_rule_rates(GaussianItems(d_prime), SIZES, criterion)
    assert np.array(rates) == approx(said_yes / 40_000, abs=0.008)
    trials = dict.fromkeys(("present_trials", "absent_trials"), [40_000] * 4)
    found = hvgui.run(
        "search", data={"n": SIZES, "hits": hits, "false_alarms": false_alarms, **trials}
    ).readouts
    assert (found["d_prime"], found["fitted_criterion"]) == approx((d_prime, criterion), abs=0.02)


def test_the_rates_are_those_of_one_item_and_add_up_to_the_error():
    hits, false_alarms = errors.sum_rule_rates(GaussianItems(2), SIZES)
    assert (hits[0], false_alarms[0]) == approx(norm.cdf([1, -1]), abs=1e-4)
    assert (1 - hits + false_alarms) / 2 == approx(
        errors.sum_rule_yes_no(GaussianItems(2), SIZES), abs=1e-4
    )


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (3, 10), (900, 1000), (7, 7)])
def test_intervals_agree_with_scipy(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson_interval(np.array(successes), np.array(trials)) == approx(tuple(expected))


def test_observers_are_pooled_whatever_the_columns_are_called():
    found = hvgui.run("search", data=COUNTS).readouts
    assert (found["hit_rates"], found["false_alarm_rates"]) == ([0.7, 0.5], [0.2, 0.4])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"Hits": [0.8, 0.6, 0.5]}, "Row 1 .* whole numbers"),
        ({"Misses": [2, -4, 5]}, "Row 2"),
        ({"Set size": [0, 2, 4]}, "from 1 to 64"),
        ({"Hits": ["a", "b", "c"]}, "holds text"),
    ],
)
def test_what_is_no_table_of_counts(change, complaint):
    with pytest.raises(InputError, match=complaint):
        hvgui.run("search", data=COUNTS | change)
    with pytest.raises(InputError, match="no column 'amplitude'"):
        hvgui.run("detection", data=COUNTS)


@pytest.mark.parametrize(
    "panel", [each for each in all_panels() if each.experiment], ids=lambda each: each.id
)
def test_any_block_of_answers_makes_a_clean_figure_from_any_preset(panel):
    experiment, random = panel.experiment, np.random.default_rng(0)
    for index, preset in enumerate(panel.presets):
        params = panel.preset(preset.name)
        trials = experiment.trials(params, 16, random)
        assert sum(trial.right for trial in trials) == 8
        answer = (lambda right: right, lambda right: 1 - right, lambda right: 1)[index % 3]
        rows = [(trial.level, trial.right, answer(trial.right), 0.5, 1) for trial in trials]
        results = Table("trials", Experiment.COLUMNS, np.array(rows[: (16, 1, 5, 16)[index % 4]]))
        figures = (
            experiment.briefing(params),
            outcome_of(panel, experiment.record(params, results)).figure,
        )
        assert "the class is" in figures[1].headline
        for figure, (width, height) in zip(figures * 2, VIEWS, strict=False):
            canvas = Canvas(width, height, Canvas.natural_em(width, height), live=True, steady=True)
            assert faults(compose(figure, canvas)) == []
