"""The evening before, the hall, and accidents."""

import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QPushButton

import hvgui
from hvgui.gui.lecture.file_actions import INTRODUCTION
from hvgui.gui.shell.toolbar import Toolbar
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.lecture import Slide
from hvgui.lecture.files import open_lecture
from hvgui.scene import Scene
from hvgui.state.autosave import load_state
from tests import driving
from tests.driving import (
    CONTROL,
    KEY,
    drop,
    key,
    push,
    run_events,
    settle,
    show_panel,
    slide_to,
    wait_until,
)


def answer(window, button):
    box = next(box for box in window.findChildren(QMessageBox) if box.isVisible())
    push(box.button(button))
    run_events(1)


def work_in(window):
    panes = window.store.document.panes
    scenes = [pane.scene for pane in panes if pane.id in ("phase-space", "em")]
    return window.lecture.slides, scenes


def titles(window):
    return [scene.title for scene in window.lecture.slides]


def test_the_evening_before(open_window, tmp_path):
    window = open_window(1600, 900)
    window.sides.show_lecture()
    organiser, editor = window.organiser, window.workspace.editor
    toolbar, pane = window.findChild(Toolbar), show_panel(window, "laplace")
    push(toolbar.buttons["Add slide"])
    push(organiser.buttons["Edit words"])
    editor.title.selectAll()
    QTest.keyClicks(editor.title, "First")
    QTest.keyClicks(editor.words, "Watch the width.")
    push(toolbar.buttons["Pin"])
    assert settle(pane).isVisible()
    slide_to(pane.sidebar.form.controls["alpha"], 0.5, 0.7)
    push(organiser.slides.changed.buttons["Update"])
    show_panel(window, "em")
    driving.click(window.area.pane().view, window.area.pane().view.rect().center() / 1.5)
    push(toolbar.buttons["Add slide"])
    for name in ("Duplicate", "Delete"):
        push(organiser.buttons[name])
    key(KEY.Key_PageUp, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    assert titles(window) == ["Step through it: E, then M", "First"]
    wait_until(lambda: len(organiser.slides.thumbnails.icons) == 2)
    assert window.isWindowModified()

    key(KEY.Key_S, CONTROL)
    chooser = window.findChild(QFileDialog)
    chooser.findChild(QLineEdit).setText(str(tmp_path / "talk.hvgui"))
    chooser.accept()
    edited, pinned = open_lecture(tmp_path / "talk.hvgui")
    assert (edited, pinned) == window.lecture.slides
    assert len(edited.scenes[0].params.data.values) == 13
    assert (pinned.scenes[0].pin.alpha, pinned.text.words) == (2, "Watch the width.")
    assert not window.isWindowModified()

    student = open_window(1600, 900)
    drop(student, tmp_path / "talk.hvgui")
    scenes = student.organiser.slides
    QTest.mouseClick(
        scenes.viewport(), driving.LEFT, pos=scenes.visualItemRect(scenes.item(1)).center()
    )
    assert settle(student.area.pane()).view.evaluation.scene == pinned.scenes[0]
    assert student.files.recent == [tmp_path / "talk.hvgui"]


def test_undo_and_redo_cover_every_change_and_a_drag_is_one_step(window):
    lecture, pane = window.lecture, show_panel(window, "phase-space")
    place = driving.grip_place(pane, "slice_a")
    changes = [
        lambda: slide_to(pane.sidebar.form.controls["sigma"], 0.2, 0.3, 0.4),
        lambda: driving.drag(driving.settle(pane).view, place, place * 1.3),
        lambda: key(KEY.Key_Down, CONTROL),
        lambda: key(KEY.Key_K, CONTROL),
        lambda: pane.editor.toggle_hidden("curves/profile"),
        lambda: key(KEY.Key_L, CONTROL),
        lambda: lecture.reword(title="Another title"),
        lambda: show_panel(window, "em"),
        lambda: window.area.pane().editor.set(components=2),
        lecture.delete,
    ]
    states = [work_in(window)]
    for change in changes:
        change()
        states.append(work_in(window))
    for modifiers, expected in (
        (CONTROL, states[-2::-1]),
        (CONTROL | Qt.KeyboardModifier.ShiftModifier, states[1:]),
    ):
        for state in expected:
            QTest.keyClick(window, KEY.Key_Z, modifiers)
            assert work_in(window) == state


def test_a_change_that_fails_is_no_step_to_undo(window):
    pane = show_panel(window, "em", "plane")
    pane.editor.set(start_means="1,2,3")
    wait_until(pane.message.isVisible)
    window.store.undo()
    assert pane.editor.params == pane.editor.panel.preset("by-hand")


def test_a_scene_is_copied_and_pasted_as_text(window):
    scene = show_panel(window, "gbr", "why").editor.scene
    key(KEY.Key_C, CONTROL)
    assert '"view": "nudge"' in QGuiApplication.clipboard().text()
    show_panel(window, "em")
    key(KEY.Key_V, CONTROL)
    assert (window.lecture.slides, window.area.active) == ((Slide.of(scene),), "gbr")


def test_dropping_an_exported_picture_restores_its_scene(window, tmp_path):
    hvgui.run("search", set_size=20).export(tmp_path / "slide.png")
    drop(window, tmp_path / "slide.png")
    assert settle(window.area.pane()).editor.scene == Scene.of("search").with_values(set_size=20)


def test_unsaved_work_is_asked_about_and_survives_a_failed_save(window, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    pane, path = show_panel(window, "laplace"), tmp_path / "talk.hvgui"
    key(KEY.Key_L, CONTROL)
    window.files.save_to(path)
    key(KEY.Key_D, CONTROL)
    wait_until(lambda: not window.autosave.pending)
    window.close()
    answer(window, QMessageBox.StandardButton.Cancel)
    assert window.isVisible()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        window.close()
        answer(window, QMessageBox.StandardButton.Save)
    assert "No space left" in pane.message.label.text()
    assert (window.isVisible(), window.store.modified, len(open_lecture(path))) == (True, True, 1)
    window.close()
    answer(window, QMessageBox.StandardButton.Save)
    assert (window.isVisible(), len(open_lecture(path))) == (False, 2)


WORK_THEN_WAIT = """
import pathlib, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from hvgui.gui.shell.application import prepare
from hvgui.gui.lecture.file_actions import INTRODUCTION
from hvgui.gui.shell.application import create_window
from tests import driving

prepare(QApplication([]))
home = pathlib.Path(sys.argv[1])
window = create_window(QSettings(str(home / "hvgui.ini"), QSettings.Format.IniFormat), home)
window.show()
window.files.open(INTRODUCTION)
panels = [[scene.panel.id for scene in slide.scenes] for slide in window.lecture.slides]
slides = enumerate(window.lecture.slides)
window.lecture.go_to(next(at for at, slide in slides if panels[at] == ["em"] and slide.steps))
window.lecture.walk(1)
window.lecture.reword(words="Not saved yet")
window.area.pane().editor.set(data=[1.5, 2, 8, 9.25], temperature=3)
driving.wait_until(lambda: not window.autosave.pending)
print("ready", flush=True)
QApplication.exec()
"""


def test_a_killed_window_comes_back_where_it_was(open_window, tmp_path):
    command = [sys.executable, "-c", WORK_THEN_WAIT, tmp_path]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout.readline().strip() == b"ready"
        finally:
            process.kill()
    window = open_window()
    params = settle(window.area.pane()).view.evaluation.scene.params
    assert (params.temperature, params.data.values.ravel().tolist()) == (3, [1.5, 2, 8, 9.25])
    assert (window.lecture.slide.scenes[0].panel.id, window.lecture.slide.text.words) == (
        "em",
        "Not saved yet",
    )
    assert (window.store.path, window.store.modified) == (INTRODUCTION, True)
    assert (window.lecture.step, window.store.document.shows_slide) == (1, True)
    window.close_without_asking()
    assert open_window().lecture.slides == ()


def test_the_introduction_is_offered_once(open_window):
    first = open_window()
    first.offer_introduction()
    push(next(button for button in first.findChildren(QPushButton) if button.text() == "Open it"))
    assert len(first.lecture.slides) >= 20
    first.close()
    second = open_window()
    second.offer_introduction()
    assert "Open it" not in [button.text() for button in second.findChildren(QPushButton)]


def test_sweeping_from_the_menu_and_dragging_along_it(window):
    pane = show_panel(window, "em", "good-start")
    menu = window.findChild(Toolbar).buttons["Sweep"].menu()

    def action_of(menu, text):
        menu.aboutToShow.emit()
        return next(action for action in menu.actions() if action.text() == text)

    action_of(menu, "Plot against Temperature T").trigger()
    wait_until(lambda: pane.tools.evaluation.varying)
    action_of(driving.submenu(menu, action_of(menu, "Readout to plot")), "Means").trigger()
    place = driving.grip_place(settle(pane), "value")
    driving.drag(pane.view, place, place * 2)
    assert settle(pane).editor.params.temperature > 1
    assert (
        sum(mark.key.startswith("readout") for mark in pane.view.page.figure.plot("sweep").marks)
        == 3
    )


def test_an_animation_exports_while_the_window_draws(window, tmp_path):
    pane = show_panel(window, "em", "symmetric-start")
    pane.choose_export()
    dialog = pane.findChild(ExportDialog)
    dialog.menus["format"].show_choice("gif")
    dialog.save_to(tmp_path / "steps.gif")
    pane.editor.set(components=2)
    assert len(settle(pane).view.evaluation.readouts["means"]) == 2
    assert window.export_progress.isVisible()
    wait_until((tmp_path / "steps.gif").exists, seconds=120)
    assert (tmp_path / "steps.gif").read_bytes().startswith(b"GIF")


def test_saving_at_the_prompt_before_reopening_the_same_file_loses_nothing(window, tmp_path):
    window.lecture.add()
    window.files.save_to(tmp_path / "talk.hvgui")
    window.lecture.duplicate()
    window.files.open(tmp_path / "talk.hvgui")
    answer(window, QMessageBox.StandardButton.Save)
    assert len(window.lecture.slides) == len(open_lecture(tmp_path / "talk.hvgui")) == 2


def test_changes_are_kept_while_a_parameter_plays(window, tmp_path):
    pane = show_panel(window, "phase-space")
    wait_until(lambda: not window.autosave.pending)
    pane.tools.oscillator.start("sigma")
    pane.editor.set(x=8)
    wait_until(
        lambda: (
            (found := load_state(tmp_path / "window-1"))
            and found.document.pane().scene.params.x == 8
        )
    )
    assert pane.editor.is_changing


def test_clicking_the_current_scene_returns_to_its_panel(open_window):
    window = open_window(1600, 900)
    window.lecture.add()
    show_panel(window, "laplace")
    scenes = window.organiser.slides
    QTest.mouseClick(
        scenes.viewport(), driving.LEFT, pos=scenes.visualItemRect(scenes.item(0)).center()
    )
    assert window.area.active == "phase-space"
