"""Typing a model in the window."""

import json

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from hvgui.cli import main
from hvgui.gui.shell.toolbar import Toolbar
from hvgui.model.panel import EDIT_FORMULA
from tests import driving
from tests.driving import settle, show_panel, wait_until


def type_into(pane, name, text, enter=True):
    control = pane.sidebar.form.controls[name]
    control.field.selectAll()
    QTest.keyClicks(control.field, text)
    if enter:
        QTest.keyClick(control.field, Qt.Key.Key_Return)
    return control


def drag_slider(pane, name, share):
    slider = pane.sidebar.form.controls[name].slider
    driving.drag(slider, slider.place_of(slider.value() / slider.maximum()), slider.place_of(share))
    settle(pane)


def press_edit(pane):
    next(button for button in pane.sidebar.form.buttons if button.text() == EDIT_FORMULA).click()


def test_a_typed_model_is_dragged_and_saved_and_runs_to_the_same_numbers(window, tmp_path, capsys):
    pane = show_panel(window, "own-model")
    assert type_into(pane, "f", "s/h").echo.latex == r"\frac{s}{h}"
    type_into(pane, "prior_h", "h^2 exp(-h/b)")
    type_into(pane, "s_range", "0 to 5")
    drag_slider(pane, "sigma", 0.6)
    drag_slider(pane, "let.b", 0.58)
    window.files.save_to(tmp_path / "mine")
    assert main(["run", str(tmp_path / "mine.hvgui")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == pane.view.evaluation.readouts
    assert printed["joint_map"] == pytest.approx(0.8 * 2 * dict(pane.editor.params.let)["b"])


def test_a_formula_is_tried_at_a_pause_and_half_of_one_keeps_the_picture(window):
    pane = show_panel(window, "own-model")
    control = type_into(pane, "f", "s + h", enter=False)
    wait_until(lambda: pane.view.evaluation.scene.params.f == "s + h")
    good = settle(pane).view.evaluation
    type_into(pane, "f", "s sine(h", enter=False)
    wait_until(control.fault.isVisible)
    assert "<u>sine</u>" in control.fault.text()
    assert "Did you mean sin?" in control.fault.text()
    assert (control.field.text(), settle(pane).view.evaluation) == ("s sine(h", good)


def test_a_fault_shows_markup_as_text(window):
    control = type_into(show_panel(window, "own-model"), "f", "<img src=x>")
    assert "<img" not in control.fault.text()


def test_a_prior_that_cannot_be_used_stays_in_its_field(window):
    pane = show_panel(window, "own-model")
    before = pane.editor.params
    control = type_into(pane, "prior_h", "h - 2")
    wait_until(control.fault.isVisible)
    assert (control.field.text(), pane.editor.params) == ("h - 2", before)


def test_undo_takes_the_field_back(window):
    pane = show_panel(window, "own-model")
    control = type_into(pane, "f", "s + h")
    settle(pane)
    window.store.undo()
    assert control.field.text() == settle(pane).editor.params.f == "s h"


def test_a_letter_has_a_slider_while_it_is_in_a_formula_and_can_be_swept(window):
    pane = show_panel(window, "laplace", "typed")
    type_into(pane, "g", "z^a")
    slider = settle(pane).sidebar.form.controls["let.a"].slider
    assert slider.isVisible()
    menu = window.findChild(Toolbar).buttons["Sweep"].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().endswith("Letter a")).trigger()
    wait_until(lambda: "sweep" in pane.view.page.frames)
    type_into(pane, "g", "z")
    assert settle(pane).view.evaluation.scene.params.g == "z"
    assert not slider.isVisible()


@pytest.mark.parametrize(
    ("panel", "field"), [("laplace", "h"), ("search", "target_density"), ("robust", "rho")]
)
def test_edit_this_formula_starts_from_the_model_on_show(window, panel, field):
    pane = show_panel(window, panel)
    before = pane.view.evaluation.readouts
    press_edit(pane)
    control = settle(pane).sidebar.form.controls[field]
    assert control.isVisible()
    assert control.field.text()
    name = next(name for name, value in before.items() if value is not None)
    assert pane.view.evaluation.readouts[name] == pytest.approx(before[name], abs=1e-6)


def test_phase_space_hands_its_model_to_the_panel_that_can_edit_it(window):
    pane = show_panel(window, "phase-space", "two-peaks")
    best = pane.view.evaluation.readouts["marginal_map"]
    press_edit(pane)
    own = settle(window.area.pane(window.area.active))
    assert own.editor.panel.id == "own-model"
    assert own.view.evaluation.readouts["marginal_map"] == pytest.approx(best, abs=1e-5)


class GreedyField(QLineEdit):
    """Claims every key, as a field claims Emacs's under X11. Offscreen it would claim none."""

    def event(self, event):
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


@pytest.mark.parametrize("letter", "DEKUA")
def test_a_field_leaves_the_menus_keys_to_the_menus(window, letter):
    field = GreedyField(window)
    field.show()
    window.activateWindow()
    field.setFocus()
    wait_until(field.hasFocus)
    key = QKeySequence(f"Ctrl+{letter}")[0]
    claim = QKeyEvent(QEvent.Type.ShortcutOverride, key.key(), key.keyboardModifiers())
    claim.ignore()
    QApplication.sendEvent(field, claim)
    assert claim.isAccepted() == (letter == "A")
