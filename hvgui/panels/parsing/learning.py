"""Pictures of the learning: the duality gap, the joints got right, and the worst violator."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.data import Learnt
from hvgui.figure import Axis, Band, Curve, Plot, Role
from hvgui.inference.parsing.graph import SIDE
from hvgui.panels.glyphs import glyphs
from hvgui.panels.learning_curve import progress_of, traced
from hvgui.panels.parsing import skeleton
from hvgui.panels.parsing.solve import Result


def bounds_of(learnt: Learnt) -> tuple[Floats, Floats, Floats]:
    """The updates at which the primal was measured; and the primal and the dual there."""
    (tested, primal), dual = learnt.array("tests", -1, 4).T[:2], learnt.array("train", -1)
    return tested, primal, np.interp(tested, np.arange(len(dual)) + 1, dual)


def _curves(learnt: Learnt) -> list[Plot]:
    (tested, primal, _), (done, planned) = bounds_of(learnt), progress_of(learnt)
    known, unknown = learnt.array("tests", -1, 4).T[2:]
    x, some = (
        Axis("updates", 0, planned, whole=True),
        np.unique(np.linspace(0, done - 1, 150).astype(int)),
    )
    updates, dual = some + 1.0, learnt.array("train", -1)[some]
    above = np.exp(np.interp(updates, tested, np.log(primal.clip(1e-6)), right=np.nan))
    gap = [
        Band(
            "gap",
            updates,
            np.where(above > 0, dual.clip(1e-6), np.nan),
            above,
            0.15,
            role=Role.MUTED,
        ),
        *traced("primal", tested, primal, Role.EXACT, "primal"),
        *traced("dual", updates, dual, Role.APPROXIMATE, "dual"),
    ]
    right = [
        *traced("test", tested, unknown, Role.EXACT, "test"),
        Curve("train", tested, known, role=Role.MUTED, weight="thin", label="train"),
    ]
    top = 1.3 * max(primal.max(), 1)
    return [
        Plot(
            "gap",
            "The duality gap",
            x,
            Axis("objective", min(top / 100, max(primal[-1], 1e-3) / 4), top, log=True),
            gap,
        ),
        Plot("curve", "The learning curve", x, Axis("joints right", 0, 1.04, percent=True), right),
    ]


def plots(result: Result) -> list[Plot]:
    graph, weights, (parts, places) = result.parser.graph, result.parser.weights, result.parse
    corners = places - SIDE // 2
    (top, left), (bottom, right) = corners.min(axis=0), corners.max(axis=0) + SIDE
    edges = glyphs("edges", weights.templates[graph.template[parts]], corners, 1, Role.TRUTH)
    if result.truth is None:
        first = skeleton.small_plot("picture", "The best parse", result, result.parse)
    else:
        violator, loss = graph.violator(
            weights, result.seen.cells, result.seen.places(result.truth)
        )
        first = skeleton.small_plot("picture", f"Worst violator: loss {loss}", result, violator)
    return [
        first,
        Plot.picture("templates", "The templates", (left, right, -bottom, -top), [edges]),
        *_curves(result.learnt),
    ]
