"""The search panel's parameters."""

import math
from dataclasses import dataclass, replace

from hvgui.data import Table
from hvgui.model import declare

TASKS = {
    "yes-no": "Is it there? (yes/no)",
    "2afc": "In which display? (2AFC)",
    "localise": "Where is it?",
    "detect-localise": "Is it there, and where?",
}
SHIFTED: dict[str, object] = {"target_mean": 2, "target_sd": 1, "both_ways": False}


def _is_gaussian(params: "Params") -> bool:
    return params.stimulus == "gaussian"


def is_typed(params: "Params") -> bool:
    return params.stimulus == "typed"


def _is_symbols(params: "Params") -> bool:
    return params.stimulus == "symbols"


def _compares_errors(params: "Params") -> bool:
    return params.view == "errors"


def _has_one_target(params: "Params") -> bool:
    return params.outliers == "one"


def _chooses_task(params: "Params") -> bool:
    return _compares_errors(params) and _has_one_target(params)


def _has_max_rule(params: "Params") -> bool:
    return (
        _chooses_task(params) and params.task in ("yes-no", "2afc") and params.stimulus != "symbols"
    )


def _is_reversible(params: "Params") -> bool:
    has_one_curve = params.view == "limit" or (_chooses_task(params) and params.task != "all")
    return params.one_feature and has_one_curve


@dataclass(frozen=True)
class Params:
    view: str = declare.choice(
        {
            "display": "The bare display",
            "posterior": "The display, solved",
            "criterion": "The criterion and the ROC",
            "errors": "Errors against set size",
            "limit": "Very many items",
        },
        "Show",
        "Which pictures to show. All but the errors are about yes/no, with one target.",
        default="errors",
        main=lambda p: not _compares_errors(p),
    )
    task: str = declare.choice(
        TASKS | {"all": "All four"},
        "Task",
        "Which error rate to plot. The readouts give all four.",
        when=_chooses_task,
        main=True,
    )
    stimulus: str = declare.choice(
        {
            "gaussian": "One feature: tilt",
            "symbols": "Two symbols",
            "redundant": "Redundant features",
            "conjunction": "A conjunction",
            "typed": "Your own densities",
        },
        "Items",
        "What tells a target from a distractor. With two features the noise is 1, "
        "and target_mean is d.",
        main=lambda p: not _is_gaussian(p),
    )
    target_density: str = declare.formula(
        "normal(x, 2, 1)",
        ("x",),
        "Target's density",
        "A formula in x. It is divided by its integral over the range.",
        when=is_typed,
        main=True,
    )
    distractor_density: str = declare.formula(
        "normal(x, 0, 1)",
        ("x",),
        "Distractors' density",
        "Likewise. Any other letter becomes a slider.",
        when=is_typed,
        main=True,
    )
    x_range: tuple[float, float] = declare.ends(
        (-math.inf, math.inf),
        "Range of $x$",
        "Where the densities hold. The ends may be -inf and inf.",
        may_be_infinite=True,
        when=is_typed,
        main=True,
    )
    let: tuple[tuple[str, float], ...] = declare.letters()
    set_size: int = declare.integer(
        8,
        (1, 64),
        label="Set size $n$",
        help="The number of items in a display.",
        scale="log",
        main=lambda p: p.view != "limit",
    )
    prevalence: float = declare.number(
        0.5,
        (0.001, 0.999),
        label="Prevalence $p$",
        help="The share of displays that hold a target, in the yes/no task.",
        when=lambda p: p.view != "limit",
        main=lambda p: p.view == "criterion",
        resets=("log_criterion",),
        span=(0.01, 0.99),
    )
    log_criterion: float | None = declare.auto_number(
        lambda p: math.log((1 - p.prevalence) / p.prevalence),
        (-10, 10),
        label=r"Criterion on $\ln Λ$",
        help="The observer says yes above it. Unset, it is the ideal one for the prevalence.",
        when=lambda p: p.view == "criterion",
        main=True,
    )
    target_mean: float = declare.number(
        0,
        (-6, 6),
        label="Target's mean",
        help="Distractors have mean 0.",
        when=lambda p: p.stimulus not in ("symbols", "typed"),
        main=True,
    )
    target_sd: float = declare.number(
        3,
        (0.2, 6),
        label="Target's spread",
        help="The standard deviation of the target's feature.",
        scale="log",
        when=_is_gaussian,
        main=lambda p: p.view != "criterion",
    )
    distractor_sd: float = declare.number(
        1,
        (0.2, 6),
        label="Distractors' spread",
        help="The standard deviation of a distractor's feature.",
        scale="log",
        when=_is_gaussian,
        main=lambda p: p.view != "criterion",
    )
    odd_one: str = declare.choice(
        {"plain": "Kind A", "mixed": "Kind B"},
        "The target is",
        "Which of the two kinds is the target.",
        when=_is_symbols,
        main=True,
    )
    a_upright: float = declare.number(
        1,
        (0, 1),
        label="Chance that A is upright",
        help="Otherwise it is level.",
        when=_is_symbols,
        main=_compares_errors,
    )
    b_upright: float = declare.number(
        0.5,
        (0, 1),
        label="Chance that B is upright",
        help="Otherwise it is level.",
        when=_is_symbols,
        main=_compares_errors,
    )
    both_ways: bool = declare.flag(
        True,
        "Both directions",
        "Also search with the roles of target and distractor swapped.",
        when=_is_reversible,
        main=True,
    )
    max_rule: str = declare.choice(
        {"off": "Not shown", "best": "At its best criterion", "log-n": "At the criterion ln n"},
        "Max rule",
        "Compare with keeping only the best place. 2AFC needs no criterion.",
        when=_has_max_rule,
        main=lambda p: p.max_rule != "off",
    )
    outliers: str = declare.choice(
        {"one": "One target", "exactly": "Exactly H", "independent": "Each item, by chance"},
        "Outliers",
        "How many items are odd. With several, the task is yes/no and its error is simulated.",
        when=_compares_errors,
        main=lambda p: not _has_one_target(p),
    )
    outlier_count: int = declare.integer(
        3,
        (1, 8),
        label="How many, $H$",
        help="The number of outliers; n, if that is fewer.",
        when=lambda p: _compares_errors(p) and p.outliers == "exactly",
        main=True,
    )
    outlier_chance: float = declare.number(
        0.2,
        (0.01, 0.95),
        label="Chance $p$",
        help="The probability that each item is an outlier.",
        when=lambda p: _compares_errors(p) and p.outliers == "independent",
        main=True,
    )
    data: Table | None = declare.table(
        "Real observers: set_size, present_trials, hits, absent_trials and false_alarms.",
        main=lambda p: _compares_errors(p) and p.stimulus not in ("symbols", "typed"),
    )
    answers: Table | None = declare.answers("The class's own trials, in the same form.")
    present: bool = declare.flag(
        True,
        "Target in the display",
        "Whether the display on show holds a target.",
        when=lambda p: p.view not in ("criterion", "limit"),
    )
    simulate: bool = declare.flag(
        False,
        "Simulated points",
        "Add error rates from simulated trials, with 95% intervals.",
        when=_chooses_task,
        main=lambda p: p.simulate,
    )
    trials: int = declare.integer(
        2000,
        (100, 50000),
        label="Pairs of trials",
        help="Simulated displays of each kind, for each point.",
        scale="log",
        when=lambda p: _compares_errors(p) and (p.simulate or not _has_one_target(p)),
    )
    # This one gives a display that shows the asymmetry plainly.
    seed: int = declare.seed(48, when=lambda p: p.view not in ("criterion", "limit"))

    @property
    def in_effect(self) -> "Params":
        """These parameters, with plain values for those that their view does not use."""
        if _compares_errors(self):
            return replace(self, log_criterion=None)
        return replace(
            self,
            task="yes-no",
            outliers="one",
            max_rule="off",
            simulate=False,
            prevalence=0.5 if self.view == "limit" else self.prevalence,
            log_criterion=self.log_criterion if self.view == "criterion" else None,
        )

    @property
    def one_feature(self) -> bool:
        """Whether a single feature tells a target from a distractor."""
        return self.stimulus in ("gaussian", "symbols", "typed")

    @property
    def shows_reverse(self) -> bool:
        """Whether the search is also shown with target and distractor swapped."""
        return self.both_ways and _is_reversible(self)

    @property
    def shows_max_rule(self) -> bool:
        """Whether the max rule is asked for, and applies to this task."""
        return self.max_rule != "off" and _has_max_rule(self)

    @property
    def plotted_task(self) -> str:
        """The chosen task, or yes/no if there can be several outliers."""
        return self.task if _has_one_target(self) else "yes-no"
