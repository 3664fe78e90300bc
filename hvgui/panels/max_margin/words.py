"""The max-margin figure's headlines and equations."""

import math

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.numerals import fixed, percent, significant
from hvgui.figure import Role, abbreviated, answer_number, literal, series, tint
from hvgui.panels.max_margin import held_out
from hvgui.panels.max_margin.bounds import probe_scores
from hvgui.panels.max_margin.params import Params
from hvgui.panels.max_margin.solve import FAINT_PULL, Result, margins
from hvgui.panels.max_margin.task import is_cold_without_margin, mistake_losses

LEARNERS = (("logistic", Role.EXACT), ("SVM", Role.APPROXIMATE))
_MOST_LISTED_CLASSES = 4
_LEAST_LEAD = 0.005  # in error rate: many test points can make a smaller lead sure, but not useful


def _is_logistic(params: Params) -> bool:
    return params.temperature == 1 and params.used_margin == 0


def _is_svm(params: Params) -> bool:
    return params.temperature == 0 and params.used_margin == 1


def _nearest_tested(params: Params) -> int:
    """Return the index of the tested value of C that is nearest to the chosen one."""
    return int(np.abs(np.log(held_out.C_VALUES / params.c)).argmin())


def _held_out_verdict(errors: Floats) -> str:
    """Name the winner, from errors (splits, learners), if its lead is sure and worth having."""
    logistic, svm = errors.mean(axis=0)
    if percent(logistic) == percent(svm):
        return f"both learners err {percent(logistic)}"
    scores = " and ".join(
        tint(role, f"{name} errs {percent(error)}")
        for (name, role), error in zip(LEARNERS, (logistic, svm), strict=True)
    )
    if abs(svm - logistic) <= 2 * held_out.standard_error(errors[:, 1] - errors[:, 0]):
        return f"{scores}: too close to call"
    if abs(svm - logistic) < _LEAST_LEAD:
        return f"{scores}: too close to matter"
    return f"{scores}: {'logistic' if logistic < svm else 'the SVM'} wins"


def _held_out_headline(params: Params, errors: Floats) -> str:
    nearest = _nearest_tested(params)
    tested = held_out.C_VALUES[nearest]
    where = "At" if math.isclose(tested, params.c) else "At the nearest tested value,"
    logistic, svm = map(percent, errors.mean(axis=0).min(axis=1))
    least = f"both get down to {svm}"
    if logistic != svm:
        least = f"they get down to {logistic} and {svm}"
    return (
        f"{where} $C$ = {tested:g}, {_held_out_verdict(errors[..., nearest])}. "
        f"Over the range tested, {least}."
    )


def _why_no_weights(params: Params, count: int) -> str:
    if is_cold_without_margin(params, count):
        return "With no loss for any mistake" if params.used_margin else "With no margin to ask for"
    # A Gaussian prior is flat at 0, so it cannot be what holds the weights there.
    return "Under this prior" if params.prior == "l1" else "As the points' pulls cancel"


def _bounds_headline(params: Params, result: Result) -> str:
    scores, total, _ = probe_scores(params, result)
    soft = tint(Role.EXACT, "the log-sum-exp")
    top = tint(Role.APPROXIMATE, "the top score")
    if params.temperature == 0:
        return f"At $T$ = 0 the bounds meet, and {soft} is {top}."
    excess = fixed(total - scores.max())
    if float(excess) == 0:
        excess = "under 0.01"
    return (
        f"At the probe {soft} exceeds {top} by {excess}. "
        f"It never does by more than $T$ ln {len(scores)}."
    )


def _loss_claim(params: Params, count: int) -> str:
    if params.used_margin == 0:
        return "At $m$ = 0 the loss plays no part."
    if len(mistake_losses(params, count)) == 1:
        return "Every mistake costs the same."
    return "A costlier mistake asks for a wider margin."


def _loss_headline(params: Params, result: Result) -> str:
    task = result.task
    is_wrong = margins(task, result.classifier) <= 0
    errors = f"{is_wrong.sum():,} in all"
    if task.count <= _MOST_LISTED_CLASSES:
        counts = np.bincount(task.y[is_wrong], minlength=task.count)
        errors = ", ".join(
            f"{count:,} in class {abbreviated(word, 30)}"
            for count, word in zip(counts, task.label.words, strict=True)
        )
    return f"{_loss_claim(params, task.count)} Training errors: {errors}."


def _sparse_headline(w: Floats) -> str:
    kept = np.count_nonzero(w)
    if kept == len(w):
        return f"The L1 prior keeps all {kept} weights. A low enough $C$ drops them."
    rest = "the other is" if kept == len(w) - 1 else "the rest are"
    return f"The L1 prior keeps {kept} of the {len(w)} weights in $w$; {rest} exactly 0."


def _learner_name(params: Params) -> str:
    if _is_logistic(params):
        return tint(Role.EXACT, "Logistic regression")
    if _is_svm(params):
        return tint(Role.APPROXIMATE, "The SVM")
    return f"At $T$ = {params.temperature:g} and margin {params.used_margin:.3g}"


def _support_headline(params: Params, result: Result) -> str:
    """Say which of the points the boundary depends on."""
    learner = _learner_name(params)
    count = len(result.pulls)
    points = "fish" if params.shows_fish else "points"
    if params.temperature > 0:
        faint = int((result.pulls < FAINT_PULL).sum())
        fading = f", but {faint:,} of them hardly at all" if faint else ""
        return f"{learner}: all {count:,} {points} pull on the boundary{fading}."
    if result.support_vectors == count:
        return f"{learner}: all {count:,} {points} are support vectors."
    verb = "is a support vector" if result.support_vectors == 1 else "are support vectors"
    held = f"{learner}: {result.support_vectors:,} of the {count:,} {points} {verb}."
    if result.task.sample.table.built_in:
        return f"{held} The rest could be deleted."
    # Deleting any row of a table changes how its columns are standardised, and so the fit.
    return f"{held} The rest only set the columns' scaling."


def headline(params: Params, result: Result) -> str:
    """Say what the chosen view shows about the fit."""
    task = result.task
    w = result.classifier.solution.w
    if task.has_one_class:
        word = literal(task.label.words[task.y[0]])
        return f"Every point is in class {word}: there is nothing to separate."
    if result.held_out is not None:
        return _held_out_headline(params, result.held_out)
    if not w.any():
        return f"{_why_no_weights(params, task.count)}, $w$ = 0 is best: there is no boundary."
    if params.view == "bounds":
        return _bounds_headline(params, result)
    if params.view == "loss":
        return _loss_headline(params, result)
    if params.prior == "l1":
        return _sparse_headline(w)
    if params.used_margin == 0 and params.temperature < 1:
        norm = significant(float(np.linalg.norm(w)))
        return f"With no margin, cooling shrinks the weights towards 0: $|w|$ = {norm}."
    return _support_headline(params, result)


def _point_loss(params: Params, count: int) -> str:
    """Return the loss of one point, in the role of its curve."""
    if count > 2:
        maximum = r"{\max}_y" if params.temperature == 0 else r"\mathrm{smax}_y"
        return rf"\ell_i = {maximum}\,(s_y + mΔ) - s_{{y_i}}"
    has_unit_losses = (mistake_losses(params, count) == 1).all()
    if _is_logistic(params):
        return tint(Role.EXACT, r"\ell = \ln(1 + e^{-u})")
    if _is_svm(params) and has_unit_losses:
        return tint(Role.APPROXIMATE, r"\ell = \max(0,\,1 - u)")
    margin = "m" if has_unit_losses else "mΔ"
    if params.temperature == 0:
        return tint(Role.TRUTH, rf"\ell = \max(0,\,{margin} - u)")
    return tint(Role.TRUTH, rf"\ell = T \ln(1 + e^{{({margin} - u)/T}})")


def _objective(params: Params, result: Result) -> str:
    """Return the objective, as the regulariser plus the losses of each class's points."""
    task = result.task
    w = result.classifier.solution.w
    if params.prior == "l1":
        regulariser = r"\|w\|_1"
        penalty = np.abs(w).sum()
    else:
        regulariser = r"\tfrac{1}{2}\|w\|^2"
        penalty = w @ w / 2
    losses = params.c * result.classifier.problem.costs(w)[0]
    terms = [answer_number(fixed(penalty))]
    if task.count <= _MOST_LISTED_CLASSES:
        for code in range(task.count):
            terms.append(tint(series(code), answer_number(fixed(losses[task.y == code].sum()))))
    else:
        terms.append(answer_number(fixed(losses.sum())))
    total = answer_number(fixed(result.objective))
    return rf"J = {regulariser} + C\,{{\sum}}_i \ell_i = {' + '.join(terms)} = {total}"


def _bounds_equation(params: Params, result: Result) -> str:
    """Return the log-sum-exp of the scores at the probe, between its two bounds."""
    scores, total, _ = probe_scores(params, result)
    top = float(scores.max())
    ceiling = top + params.temperature * math.log(len(scores))
    lower = tint(Role.APPROXIMATE, rf"\max\,s = {answer_number(fixed(top))}")
    soft = r"T \ln {\sum}_y e^{s_y/T}" if params.temperature else r"\mathrm{smax}\,s"
    middle = tint(Role.EXACT, f"{soft} = {answer_number(fixed(total))}")
    upper = tint(Role.TRUTH, rf"\max\,s + T \ln {len(scores)} = {answer_number(fixed(ceiling))}")
    return rf"{lower} \:\le\: {middle} \:\le\: {upper}"


def _held_out_equation(params: Params, errors: Floats) -> str:
    """Return the difference of the learners' errors, with its standard error over the splits."""
    logistic, svm = errors[..., _nearest_tested(params)].T
    names = []
    means = []
    for (name, role), learner_errors in zip(LEARNERS, (logistic, svm), strict=True):
        names.append(tint(role, rf"\text{{{name} error}}"))
        means.append(tint(role, answer_number(percent(learner_errors.mean()))))
    difference = answer_number(percent((logistic - svm).mean()))
    spread = answer_number(percent(float(held_out.standard_error(logistic - svm))))
    return rf"{' - '.join(names)} = {' - '.join(means)} = {difference} \pm {spread}"


def equations(params: Params, result: Result) -> tuple[str, ...]:
    """Return what the chosen view is about, with the present numbers."""
    if result.held_out is not None:
        return (_held_out_equation(params, result.held_out),)
    if params.view == "bounds":
        return (_bounds_equation(params, result),)
    return _point_loss(params, result.task.count), _objective(params, result)
