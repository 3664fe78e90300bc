"""The headline, equations, note and warnings of a model of one's own."""

import numpy as np

from hvgui.base.cache import cached
from hvgui.base.numerals import significant
from hvgui.figure import Role, answer, exp_number, literal, number, tint
from hvgui.formula.function import Function
from hvgui.formula.tree import Tree
from hvgui.inference.own_model import Maximum, Top
from hvgui.inference.peaks import Flaw
from hvgui.panels._shared.typed import FLAWS, latex_of, place_text, why_doubted
from hvgui.panels.own_model.iterations import PATH_STEPS
from hvgui.panels.own_model.params import Params
from hvgui.panels.own_model.plots import LAPLACE, PROBE
from hvgui.panels.own_model.solve import Result


def _place(params: Params, s: float) -> str:
    """Format a value of s to a thousandth of its range or better. Mere rounding is 0."""
    span = params.s_range[1] - params.s_range[0]
    if abs(s) < 1e-6 * span:
        return "0"
    return significant(s, 3 + max(0, int(np.log10(abs(s) / span) + 0.5)))


def _verdict(params: Params, estimate: Maximum) -> str:
    match estimate.top:
        case Top.PEAK:
            return f"picks $s$ = {_place(params, estimate.place)}"
        case Top.END:
            return f"runs into the end of the range, at $s$ = {_place(params, estimate.place)}"
        case Top.HIDDEN_END:
            return "runs into the end of the range of $h$"
        case Top.LEVEL:
            return "cannot choose, for its curve has a level top"
        case Top.TIE:
            return "ties between separate peaks"
        case Top.CROWDED:
            return "has more peaks than can be followed"
    return "has no answer that can be trusted"


def _em_sentence(params: Params, result: Result) -> str:
    if result.em_limit is None:
        return ""
    place = _place(params, result.em_limit)
    if result.marginal_map is not None and place == _place(params, result.marginal_map):
        return " EM climbs to the marginal's peak."
    return f" From this start, EM climbs to the peak at {place}."


def headline(params: Params, result: Result) -> str:
    curves = result.curves
    if np.all(curves.log_posterior == -np.inf):
        return "Nothing in these ranges can give this observation: the model is zero or undefined."
    integrating = _verdict(params, curves.by_marginal)
    maximising = _verdict(params, curves.by_joint)
    first = tint(Role.EXACT, f"Integrating over $h$ {integrating}")
    if integrating == maximising:
        both = f"{first}, and {tint(Role.APPROXIMATE, 'the same goes for maximising')}."
    else:
        both = f"{first}; {tint(Role.APPROXIMATE, f'maximising {maximising}')}."
    if curves.by_marginal.top is Top.END:
        return f"{both} Try a wider range of $s$."
    return both + _em_sentence(params, result)


def equations(params: Params, result: Result) -> tuple[str, ...]:
    model = rf"x = {latex_of(params, 'f', 'f(s, h)', most=60)} + \text{{noise}}"
    area = rf"p(x \mid s = {number(significant(params.probe))}) = \int p(x \mid s, h)\,p(h)\,dh"
    log_marginal = result.at_probe.log_marginal.item()
    if log_marginal == -np.inf:
        area += f" = {answer('0')}"
    elif not np.isnan(log_marginal):
        area += f" = {answer(exp_number(log_marginal))}"
    area = tint(PROBE, area)
    if not np.isnan(log_laplace := result.at_probe.laplace[0].item()):
        area += r",\;" + tint(LAPLACE, rf"\text{{Laplace }}{answer(exp_number(log_laplace))}")
    return model, area


@cached
def _where_undefined(f: Tree, s_range: tuple[float, float], h_range: tuple[float, float]) -> str:
    """Return one place where f is undefined, if they make up more than a line of the plane."""
    s, h = np.meshgrid(*(np.linspace(*ends, 121)[1::2] for ends in (s_range, h_range)))
    places = np.flatnonzero(np.isnan(Function(f)(s=s, h=h)))
    if len(places) <= len(s):
        return ""
    middle = places[len(places) // 2]
    return f"{place_text('s', s.flat[middle])}, {place_text('h', h.flat[middle])}"


def warnings(params: Params, result: Result) -> tuple[str, ...]:
    """Return, in plain text, all that qualifies the readouts."""
    model = result.model
    found = []
    for slices in (result.at_probe, result.curves.slices):
        if slices.is_doubted:
            row = int(np.flatnonzero(slices.integrals.doubts)[0])
            why = why_doubted(slices.integrals, row, "h")
            found.append(
                f"The integral cannot be trusted at {place_text('s', slices.s[row])}: {why}."
            )
            break
    else:
        if np.isnan(result.curves.log_joint).any():
            found.append("The joint density has a pole, so it has no maximum.")
    if flaw := result.at_probe.laplace[1][0]:
        found.append(f"Laplace's method fails at the slice: {FLAWS[Flaw(flaw)]}.")
    for name, density in (("p(h)", model.prior_h), ("p(s)", model.prior_s)):
        if density.undefined:
            found.append(f"{name} is undefined {density.undefined}; those have no mass.")
    if place := _where_undefined(model.f, model.s_range, model.h_range):
        found.append(f"f is undefined in places, such as {place}; those have no mass.")
    return tuple(found)


def note(said: tuple[str, ...]) -> str:
    method = (
        "Each prior is divided by its integral over its range. "
        f"The paths show {PATH_STEPS} iterations; EM's is at the mean of $h$."
    )
    return " ".join([*map(literal, said), method])
