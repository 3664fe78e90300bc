"""The six losses with the panel's settings, and how each looks."""

from typing import NamedTuple

from hvgui.figure import Role, series
from hvgui.figure.theme import Dash
from hvgui.inference.robust import losses
from hvgui.panels.robust.params import Params

INLIER, OUTLIER = series(1), series(0)
GAUSSIAN = series(7)  # the model that trusts everything, in every view


class Model(NamedTuple):
    name: str
    role: Role
    dash: Dash
    loss: losses.Loss


def models(params: Params) -> dict[str, Model]:
    """By the choices of `loss`. Summing the labels is exact, and minimising approximates it."""
    return {
        "gaussian": Model("Gaussian", GAUSSIAN, "solid", losses.Gaussian()),
        "contaminated": Model(
            "contaminated", Role.RIVAL, "dotted", losses.Contaminated(params.epsilon, params.k)
        ),
        "huber": Model("Huber", Role.REFINED, "dash-dot", losses.Huber(params.c)),
        "student-t": Model("Student t", series(6), "dashed", losses.StudentT(params.nu)),
        "uniform": Model(
            "Gaussian + uniform", Role.EXACT, "solid", losses.UniformOutliers(params.lam)
        ),
        "truncated": Model("truncated", Role.APPROXIMATE, "dashed", losses.Truncated(params.lam)),
    }
