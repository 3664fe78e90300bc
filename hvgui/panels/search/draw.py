"""The search figure, in each of its views."""

from dataclasses import replace

from hvgui.base.numerals import percent
from hvgui.figure import Figure, Grid, literal
from hvgui.inference.search.errors import CELLS
from hvgui.model import resolved
from hvgui.panels._shared.observers import noting_other_stimuli
from hvgui.panels.search import people, typed, words
from hvgui.panels.search.criterion import criterion_figure
from hvgui.panels.search.error_plots import errors_plot, gain_plot
from hvgui.panels.search.experiment import describe_target
from hvgui.panels.search.features import features_plot
from hvgui.panels.search.limit import limit_figure
from hvgui.panels.search.params import Params, is_typed
from hvgui.panels.search.solve import Result
from hvgui.panels.search.stimulus import bare_plot, stimulus_plot


def _display_figure(params: Params, result: Result) -> Figure:
    """Return one large display, bare or solved, beside what its items may look like."""
    search = result.rates[0].search
    if params.view == "display":
        display = bare_plot(params, search)
        headline = words.bare_headline(params)
        share = percent(params.prevalence, 0 if params.prevalence >= 0.01 else 1)
        note = f"A target is in {share} of displays. It {describe_target(params)}."
    else:
        display = stimulus_plot("display", params, search)
        headline = words.solved_headline(params, result)
        note = words.note(params)
    return Figure(
        headline,
        [display, features_plot(params)],
        rows=("display features",),
        widths=(1.35, 1),
        equations=words.equations(params, result),
        note=note,
    )


def _people_figure(params: Params, result: Result) -> Figure:
    """Return the figure that compares real observers with the ideal one."""
    groups = result.people
    warnings = tuple(warning for group in groups for warning in group.tally.warnings)
    plots = [errors_plot(params, result), people.rates_plot(groups)]
    return Figure(
        people.headline(groups),
        plots,
        rows=("errors rates",),
        widths=(1.3, 1),
        note=people.note(groups),
        warnings=warnings,
    )


def _errors_figure(params: Params, result: Result) -> Figure:
    if result.people and params.plotted_task == "yes-no":
        return _people_figure(params, result)
    search = result.rates[0].search
    plots = [stimulus_plot("display", params, search)]
    if params.shows_reverse:
        plots.append(stimulus_plot("second-display", params, result.rates[1].search))
    elif search.task == "2afc":
        plots.append(stimulus_plot("second-display", params, search, other_interval=True))
    displays = [plot.key for plot in plots]
    plots += [features_plot(params), errors_plot(params, result)]
    widths: tuple[float, ...] = (1, 1, 1.55)
    if result.max_rule is not None:
        plots.append(gain_plot(params, result))
    rows = (f"{displays[0]} {displays[-1]} errors", f"features features {plots[-1].key}")
    heights = (1.2, 1.0)
    # With one display, the full height goes to it, unless there are many curves to tell apart.
    if len(plots) == 3 and len(result.rates) <= 2:
        rows = ("display features", "display errors")
        widths = (1, 1.2)
        heights = (1.0, 1.25)
    elif len(displays) == 1:
        widths = (1, 1, 2.1)
    warnings: tuple[str, ...] = ()
    if params.outliers != "one":
        warnings = ("With several outliers the error rates are simulated.",)
    # This layout is ignored unless the figure has exactly these plots.
    tall = Grid(("display second-display", "features errors"), widths=(1, 1), heights=(1, 1.15))
    return Figure(
        words.errors_headline(params, result),
        plots,
        rows,
        widths=widths,
        heights=heights,
        equations=words.equations(params, result),
        note=words.note(params),
        warnings=warnings,
        tall=tall,
    )


_VIEWS = {
    "display": _display_figure,
    "posterior": _display_figure,
    "criterion": criterion_figure,
    "errors": _errors_figure,
    "limit": limit_figure,
}


def draw(params: Params, result: Result) -> Figure:
    """Return the search figure."""
    figure = _VIEWS[params.view](params.in_effect, result)
    if is_typed(params):
        criterion = resolved(params.in_effect, "log_criterion")
        doubts = typed.warnings(params, criterion, is_finished=result.cells == CELLS)
        note = " ".join([*map(literal, doubts), figure.note])
        figure = replace(figure, note=note, warnings=(*figure.warnings, *doubts))
    if params.answers is None:
        return figure
    return noting_other_stimuli(figure, params.answers, people.stimulus(params))
