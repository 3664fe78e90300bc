"""Pins, hidden curves and sweeps, which every panel gets from the scene."""

from dataclasses import replace

import numpy as np
from pytest import approx

from hvgui.base.progress import finish
from hvgui.figure import Curve
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.figure.text.markup import to_plain
from hvgui.model.gestures import Gesture
from hvgui.scene import Scene, Sweep, evaluate
from hvgui.scene.pinning import differences
from hvgui.scene.scene import sweepable
from tests.cases import (
    every_panel_in_turn,
    every_preset_in_turn,
)


def outcome(scene):
    return finish(evaluate(scene))


def marks(figure, plot):
    return {mark.key: mark for mark in figure.plot(plot).marks}


def test_a_pin_freezes_curves_and_readouts():
    before = Scene.of("laplace")
    old, new = outcome(before), outcome(replace(before.with_values(alpha=20), pin=before.params))
    ghost = marks(new.figure, "integrand")["pinned-integrand"]
    assert ghost.ghost
    assert ghost.y == approx(marks(old.figure, "integrand")["integrand"].y)
    assert new.pinned_readouts == old.readouts != new.readouts
    assert "α went from 2 to 20. ln F, exact: was −2.994, now " in to_plain(new.figure.pinned)
    assert new.figure.plot("integrand").x.low <= old.figure.plot("integrand").x.low


@every_preset_in_turn
def test_any_preset_can_be_pinned_over_and_wholly_hidden(panel, preset):
    scene = Scene(panel, panel.preset(preset), pin=panel.params())
    shown = outcome(scene)
    hidden = outcome(
        replace(
            scene, pin=None, hidden=frozenset({"headline", *(item.key for item in shown.hideables)})
        )
    )
    for each in (shown, hidden):
        assert compose(each.figure, Canvas(600, 400, 10), draft=True).layers
    assert not any(map(str.isdigit, to_plain(hidden.figure.headline)))
    curves = [
        mark for plot in hidden.figure.plots for mark in plot.marks if isinstance(mark, Curve)
    ]
    assert all(mark.role in ("muted", "grid") for mark in curves if np.size(mark.x))


def test_hiding_a_curve_hides_what_would_give_it_away():
    scene = Scene.of("phase-space").adjusted("disagree", None, {})
    left = marks(outcome(replace(scene, hidden=frozenset({"curves/marginal"}))).figure, "curves")
    assert "profile" in left
    assert not {"under", "marginal-best"} & left.keys()
    assert len(left["marginal"].x) == 0


def test_a_sweep_fills_in_and_plots_the_true_readout():
    scene = Scene.of("gbr").with_values(mu=0.123)
    counts = []

    def count(progress):
        if progress.partial:
            counts.append(len(marks(progress.partial.figure, "sweep")["readout-0"].x))

    sweep = Sweep.checked(scene.panel, "lam", (0.25, 2), "log_evidence_ratio")
    curve = marks(finish(evaluate(replace(scene, sweep=sweep)), count).figure, "sweep")["readout-0"]
    assert counts == sorted(set(counts))
    assert len(counts) > 5
    assert (curve.x[0], curve.x[-1]) == (0.25, 2)
    assert curve.y == approx(-2 * np.log(curve.x))


@every_panel_in_turn
def test_readouts_can_be_swept(panel):
    scene = Scene.of(panel.id)
    name = next(name for name in sweepable(panel) if panel.parameters[name].when(scene.params))
    readouts = list(outcome(scene).readouts)
    for readout in readouts:
        swept = outcome(replace(scene, sweep=scene.whole_sweep(name, readout)))
        assert "sweep" in compose(swept.figure, Canvas(600, 400, 10), draft=True).frames


def test_a_point_can_be_added_to_a_pinned_mixture():
    # The edit keeps the example's starting means, which are whole numbers.
    scene = Scene.of("em")
    edited = scene.panel.edit(scene.params, Gesture("click", "fit", position=(1.5, 0.1)))
    pinned = replace(scene, params=edited, pin=scene.params)
    assert "the example (edited)" in outcome(pinned).figure.pinned
    assert "−1, 0, 1" in [ours for _, ours, _ in differences(pinned, scene.params)]
