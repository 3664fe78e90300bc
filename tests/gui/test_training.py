"""Training in the real window."""

import pytest

from tests import driving, folders
from tests.driving import run_events, settle, show_panel, wait_until


@pytest.fixture
def pane(window, tmp_path):
    driving.drop(window, folders.motion(tmp_path / "mine"))
    pane = window.area.pane()
    wait_until(lambda: pane.editor.params.data)
    return settle(pane)


def updates(pane):
    learnt = pane.editor.params.learnt
    return len(learnt.arrays["train"]) if learnt else 0


def test_it_steps_pauses_and_cancels_while_another_panel_follows_its_slider(window, pane):
    for count in (1, 2):
        pane.training.step.click()
        wait_until(lambda count=count: updates(pane) == count)
    assert "after 2 updates" in settle(pane).view.page.figure.headline
    other = show_panel(window, "laplace")
    pane.training.train.click()
    other.editor.set(alpha=7)
    assert settle(other).view.evaluation.scene.params.alpha == 7
    assert pane.training.train.text() == "Pause"
    pane.training.train.click()
    wait_until(lambda: not window.compute.busy(pane.training.job_key))
    run_events(20)
    paused_at = updates(pane)
    run_events(100)
    assert 2 < updates(pane) == paused_at < 120
    pane.training.cancel.click()
    assert (pane.editor.params.learnt, pane.training.train.text()) == (None, "Train")


def test_a_finished_training_is_kept_and_is_one_step_of_undo(window, pane):
    run_events(600)
    pane.training.train.click()
    wait_until(lambda: pane.training.train.text() == "Train")
    assert updates(settle(pane)) == 120
    window.store.undo()
    assert (pane.editor.params.learnt, pane.editor.params.data.name) == (None, "mine")
    window.store.redo()
    assert updates(pane) == 120


def test_a_fault_in_the_train_split_is_named(pane):
    (pane.editor.params.data.path / "flow" / "b.flo").write_text("")
    pane.training.train.click()
    wait_until(pane.message.isVisible)
    assert "b.flo" in pane.message.label.text()
    assert pane.training.train.text() == "Train"


def test_two_frames_can_be_dropped_together(window, pane):
    images = pane.editor.params.data.path / "images"
    driving.drop(window, images / "d_1.png", images / "d_0.png")
    wait_until(lambda: pane.editor.params.second)
    assert settle(pane).view.evaluation.readouts["median_flow"] == pytest.approx([2, -1], 0.1)
