"""Training in the real window."""

import pytest

from tests import driving, folders
from tests.driving import run_events, settle, show_panel, wait_until


@pytest.fixture
def pane(window, tmp_path):
    driving.drop(window, folders.motion(tmp_path / "mine"))
    pane = window.stage.pane()
    wait_until(lambda: pane.session.params.data)
    return settle(pane)


def updates(pane):
    learnt = pane.session.params.learnt
    return len(learnt.arrays["train"]) if learnt else 0


def test_it_steps_pauses_and_cancels_while_another_panel_follows_its_slider(window, pane):
    for count in (1, 2):
        pane.trainer.step.click()
        wait_until(lambda count=count: updates(pane) == count)
    assert "after 2 updates" in settle(pane).view.page.figure.headline
    other = show_panel(window, "laplace")
    pane.trainer.train.click()
    other.session.set(alpha=7)
    assert settle(other).session.shown.outcome.scene.params.alpha == 7
    assert pane.trainer.train.text() == "Pause"
    pane.trainer.train.click()
    wait_until(lambda: not pane.session.compute.busy(("motion", "train")))
    run_events(20)
    paused_at = updates(pane)
    run_events(100)
    assert 2 < updates(pane) == paused_at < 120
    pane.trainer.cancel.click()
    assert (pane.session.params.learnt, pane.trainer.train.text()) == (None, "Train")


def test_a_finished_training_is_kept_and_is_one_step_of_undo(window, pane):
    run_events(600)
    pane.trainer.train.click()
    wait_until(lambda: pane.trainer.train.text() == "Train")
    assert updates(settle(pane)) == 120
    window.workspace.undo()
    assert (pane.session.params.learnt, pane.session.params.data.name) == (None, "mine")
    window.workspace.redo()
    assert updates(pane) == 120


def test_a_fault_in_the_train_split_is_named(pane):
    (pane.session.params.data.path / "flow" / "b.flo").write_text("")
    pane.trainer.train.click()
    wait_until(pane.message.isVisible)
    assert "b.flo" in pane.message.label.text()
    assert pane.trainer.train.text() == "Train"


def test_two_frames_can_be_dropped_together(window, pane):
    images = pane.session.params.data.path / "images"
    driving.drop(window, images / "d_1.png", images / "d_0.png")
    wait_until(lambda: pane.session.params.second)
    assert settle(pane).session.shown.outcome.readouts["median_flow"] == pytest.approx([2, -1], 0.1)
