"""Two panes of one panel, closing and relaunching, and a panel of one's own in the window."""

import gc
import shutil
import subprocess
import sys
import weakref

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import hvgui
from hvgui.gui.controls.formulas import FormulaControl
from hvgui.gui.shell.recent_panes import MOST_KEPT_BEHIND
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.lecture import Slide, UnreadableSlide
from hvgui.lecture.files import open_lecture
from hvgui.state import Document, pane_edits
from hvgui.state.autosave import WorkingState, load_state, save_state
from tests import driving
from tests.cases import every_panel, forget_other_panels
from tests.driving import run_events, settle, show_panel, wait_until
from tests.lecture.test_files import FIXTURES

CONTROL = Qt.KeyboardModifier.ControlModifier
BOTH = CONTROL | Qt.KeyboardModifier.ShiftModifier


def alphas(window):
    panes = [pane for pane in window.store.document.panes if pane.panel_id == "laplace"]
    return [pane.scene.params.alpha for pane in panes]


def rewrite(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_two_panes_of_one_panel_side_by_side_through_undo_and_a_relaunch(open_window):
    window = open_window(780, 580)
    first = show_panel(window, "laplace")
    QTest.keyClick(window, Qt.Key.Key_D, BOTH)
    second = settle(window.area.pane())
    window.area.addDockWidget(
        Qt.DockWidgetArea.BottomDockWidgetArea, window.area.docks["laplace#2"]
    )
    window.area.activate("laplace")
    first.editor.set(alpha=5)
    second.editor.set(alpha=9)
    for pane, alpha in ((first, 5), (second, 9)):
        assert (
            settle(pane).view.evaluation.readouts
            == hvgui.run("laplace", preset="textbook", alpha=alpha).readouts
        )
    for travel, expected in (
        (window.store.undo, [[5, 2], [2, 2], [2]]),
        (window.store.redo, [[2, 2]]),
    ):
        for values in expected:
            travel()
            assert alphas(window) == values
    window.store.redo()
    window.store.redo()
    window.area.toggle_floating()
    window.close()

    later = open_window()
    assert (alphas(later), later.area.active) == ([5, 9], "laplace#2")
    assert later.area.docks["laplace#2"].isFloating()
    assert settle(later.area.pane()).view.evaluation.scene.params.alpha == 9
    assert not later.area.pane().message.isVisible()


def test_a_slide_is_shown_in_the_active_pane_of_its_panel(window):
    show_panel(window, "laplace").editor.set(alpha=5)
    window.lecture.add()
    window.area.duplicate_pane()
    for name, alpha in (("laplace", 6), ("laplace#2", 7)):
        window.area.pane(name).editor.set(alpha=alpha)
    window.lecture.back_to_saved()
    assert alphas(window) == [6, 5]


@every_panel
def test_closing_a_pane_frees_its_widgets_timers_and_jobs(window, panel):
    def alive():
        run_events(5)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(window.area.docks[panel.id].findChildren(QTimer)), reference()

    window.area.open_panel("marginals")  # the last pane cannot be closed
    pane = show_panel(window, panel.id)
    if pane.playback:
        pane.playback.toggle()
    if pane.training:
        pane.training.train.click()
    reference = weakref.ref(pane)
    del pane
    window.area.docks[panel.id].close()
    wait_until(lambda: alive() == (0, None), seconds=5)
    wait_until(lambda: not window.compute.busy())
    assert not window.store.activities_in(panel.id)


def test_the_layout_and_the_autosave_of_version_1_open_whole(open_window, tmp_path):
    shutil.copy(FIXTURES / "v1-layout.ini", tmp_path / "hvgui.ini")
    window = open_window()
    docks = window.area.docks
    assert settle(window.area.pane()).editor.panel.id == "search"
    assert (window.appearance.theme.name, window.sides.notes.isVisible()) == ("dark", True)
    assert (docks["gbr"].isHidden(), docks["em"].isFloating()) == (True, True)

    shutil.copytree(FIXTURES / "v1-autosave", tmp_path / "window-2")
    recovered = open_window()
    assert settle(recovered.area.pane()).view.evaluation.scene.params.alpha == 7
    assert (len(recovered.lecture.slides), recovered.store.modified) == (4, True)


def test_a_panel_file_gets_handles_undo_notes_slides_presenting_and_export(window, coin):
    window.area.open_panel_file(coin)
    pane = settle(window.area.pane())
    place, before = driving.grip_place(pane, "edge"), pane.view.evaluation.readouts
    driving.drag(pane.view, place, place - QPointF(200, 0))
    assert settle(pane).view.evaluation.readouts["integrated"] > before["integrated"]
    window.lecture.add()
    dragged = pane.editor.scene
    QTest.keyClick(window, Qt.Key.Key_Down, CONTROL)
    window.store.undo()
    assert pane.editor.scene == dragged
    window.sides.notes.show()
    wait_until(lambda: "odds on a bent coin" in window.notes.toPlainText())

    window.present()
    assert window.presenter.stage.words.page.words[0].spans[0].text == "13 heads"
    window.presenter.close()

    coin.write_text("The export must use the code that the window has.")
    settle(pane).choose_export()
    pane.findChild(ExportDialog).save_to(coin.with_suffix(".svg"))
    wait_until(lambda: not window.exporter.running)
    assert open_lecture(coin.with_suffix(".svg"))[0].scenes == (dragged,)


def test_reloading_takes_new_code_keeps_the_work_and_shows_a_fault_in_its_pane(window, coin):
    rewrite(coin, "TOSSES = 20", "TOSSES = twenty")
    window.area.open_panel_file(coin)
    dock = window.area.docks[window.area.active]
    dock.build()
    assert (dock.pane, "NameError" in dock.failure) == (None, True)
    QTest.keyClick(window, Qt.Key.Key_F5)
    assert "cannot be presented" in dock.message.label.text()
    show_panel(window, "laplace")

    rewrite(coin, "twenty", "20")
    window.area.activate(dock.pane_id)
    next(each for each in dock.findChildren(QPushButton) if each.text() == "Reload").click()
    window.area.pane().editor.set(heads=15)
    window.lecture.add()
    window.files.save_to(coin.with_name("talk"))
    before = settle(window.area.pane()).view.evaluation.readouts

    rewrite(coin, "TOSSES = 20", "TOSSES = (")
    window.area.reload()
    assert settle(window.area.pane()).view.evaluation.readouts == before
    assert "SyntaxError" in dock.failure

    rewrite(coin, "TOSSES = (", "TOSSES = 30")
    window.area.reload()
    assert settle(window.area.pane()).view.evaluation.readouts["maximised"] == pytest.approx(1)
    assert (dock.failure, window.store.modified) == ("", False)
    window.store.undo()
    window.store.undo()
    assert window.area.pane().editor.params.heads == 13
    assert window.area.pane().editor.panel.parameters["heads"].kind.high == 30


def test_a_lecture_waits_for_its_panel_and_a_dropped_file_is_not_run(window, coin):
    hvgui.run(coin, heads=15).export(talk := coin.with_name("talk.hvgui"))
    forget_other_panels()
    window.files.open(talk)
    driving.drop(window, coin)
    assert isinstance(window.lecture.slide, UnreadableSlide)
    assert "Open Panel File" in window.area.pane().message.label.text()
    window.area.open_panel_file(coin)
    assert (type(window.lecture.slide), window.store.modified) == (Slide, False)


@pytest.mark.parametrize(
    ("new_code", "words"),
    [
        ("    def __post_init__(self):\n        assert self.heads > 4\n", "AssertionError"),
        ('    heads: int = declare.integer(13, (5, 20), label="Heads", help="Of 20.")\n', "Heads"),
    ],
)
def test_reloading_says_which_value_the_new_code_refuses(window, coin, new_code, words):
    window.area.open_panel_file(coin)
    window.area.pane().editor.set(heads=3)
    head, _, tail = coin.read_text("utf-8").partition("\n\n\n@dataclass(frozen=True)\nclass Result")
    coin.write_text(f"{head}\n{new_code}\n\n@dataclass(frozen=True)\nclass Result{tail}", "utf-8")
    window.area.reload()
    pane = settle(window.area.pane())
    said = pane.message.label.text()
    assert (pane.editor.params.heads, "could not be kept" in said, words in said) == (
        13,
        True,
        True,
    )


SYSTEM_QUIT = """
import pathlib, sys
from PySide6.QtCore import QEvent, QSettings, QTimer
from hvgui.gui.common.qt_application import QtApplication
from hvgui.gui.shell.application import create_window

application, home = QtApplication([]), pathlib.Path(sys.argv[1])
window = create_window(QSettings(str(home / "hvgui.ini"), QSettings.Format.IniFormat), home)
window.show()
for _ in range(4):
    window.area.duplicate_pane()
    window.area.toggle_floating()
QTimer.singleShot(0, lambda: application.sendEvent(application, QEvent(QEvent.Type.Quit)))
application.exec()
"""


def test_a_request_from_the_desktop_to_quit_keeps_floating_duplicates(tmp_path):
    subprocess.run([sys.executable, "-c", SYSTEM_QUIT, tmp_path], check=True, timeout=60)
    state = load_state(tmp_path / "window-1")
    assert (state.was_quit, sum("#" in pane.id for pane in state.document.panes)) == (True, 4)


def test_a_killed_window_with_no_work_does_not_hide_the_panes_of_another(open_window, tmp_path):
    worked = pane_edits.load_preset(Document.opening(), "laplace", "ring")
    states = WorkingState(Document.opening()), WorkingState(worked, was_quit=True)
    for number, state in enumerate(states, 1):
        (folder := tmp_path / f"window-{number}").mkdir()
        save_state(folder, state)
    assert open_window().store.document.pane("laplace").preset == "ring"


def test_panes_long_out_of_sight_are_freed_and_come_back_as_they_were(window):
    first = show_panel(window, "laplace")
    first.editor.set(alpha=7)
    readouts = settle(first).view.evaluation.readouts
    typing = show_panel(window, "own-model")
    formula = next(iter(typing.findChildren(FormulaControl)))
    QTest.keyClicks(formula.field, " + (")
    show_panel(window, "detection")
    for _ in range(MOST_KEPT_BEHIND + 3):
        window.area.duplicate_pane()
        settle(window.area.pane())
    built = {pane_id for pane_id, dock in window.area.docks.items() if dock.is_built}
    assert len(built) == MOST_KEPT_BEHIND + 2  # with the one in front, and the one half typed
    assert "laplace" not in built
    assert window.area.docks["own-model"].pane is typing

    window.area.activate("laplace")
    again = settle(window.area.pane())
    assert again is not first
    assert again.editor.params.alpha == 7
    assert again.view.evaluation.readouts == readouts
