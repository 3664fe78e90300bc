"""Nothing is overwritten, forgotten or abandoned without a question."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton

from hvgui.export import ExportTask
from hvgui.gui.pane import trials
from hvgui.gui.pane.trials import TrialRunner
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.lecture import Slide
from hvgui.lecture.files import open_lecture, save_lecture
from hvgui.scene import Scene
from tests.driving import answer, question, run_events, settle, show_panel, wait_until

THEIRS = (Slide.of(Scene.of("laplace")),) * 3


@pytest.fixture(autouse=True)
def _qts_own_dialogs(qapp):
    """A test cannot type into the system's file dialog."""
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    yield
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs, False)


def type_name(window, path):
    chooser = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    chooser.selectFile(str(path))  # or a file that is selected in its list may win
    chooser.findChild(QLineEdit).setText(str(path))
    chooser.accept()


@pytest.fixture
def talk(window, tmp_path):
    """A lecture of one saved scene and one more that is not saved."""
    window.lecture.add()
    window.files.save_to(tmp_path / "talk.hvgui")
    window.lecture.add()
    return tmp_path / "talk.hvgui"


def test_save_as_asks_about_the_name_with_its_ending(window, tmp_path):
    save_lecture(path := tmp_path / "week3.2.hvgui", THEIRS)
    window.lecture.add()
    for reply, scenes in (("Cancel", 3), ("Replace", 1)):
        window.files.save_as()
        type_name(window, tmp_path / "week3.2")
        assert "week3.2.hvgui already exists" in question(window).text()
        answer(window, reply)
        assert len(open_lecture(path)) == scenes


@pytest.mark.parametrize(("kind", "name"), [("pdf", "fig3.11.pdf"), ("frames", "fig3.11-002.png")])
def test_an_export_asks_about_the_names_that_it_will_write(window, tmp_path, kind, name):
    (tmp_path / name).write_text("mine")
    pane = show_panel(window, "laplace")
    pane.choose_export()
    dialog = pane.findChild(ExportDialog)
    dialog.menus["format"].show_choice(kind)
    dialog.save.click()
    type_name(window, tmp_path / "fig3.11")
    assert f"{name} already exists" in question(window).text()
    answer(window, "Cancel")
    assert (window.exporter.running, (tmp_path / name).read_text()) == ([], "mine")


@pytest.mark.parametrize(
    ("reply", "on_disk", "in_window"), [("Keep Both", 3, 2), ("Reload", 3, 3), ("Overwrite", 2, 2)]
)
def test_a_file_that_changed_on_disk_is_asked_about(window, talk, reply, on_disk, in_window):
    save_lecture(talk, THEIRS)
    window.files.save()
    assert open_lecture(talk) == THEIRS
    answer(window, reply)
    assert (len(open_lecture(talk)), len(window.lecture.slides)) == (on_disk, in_window)
    assert open_lecture(window.store.path) == window.lecture.slides
    window.lecture.add()
    window.files.save()
    assert (question(window), window.store.modified) == (None, False)


def test_a_file_that_a_newer_release_rewrote_cannot_be_reloaded_and_nothing_is_lost(window, talk):
    talk.write_text(newer := '{"format": "hvgui lecture", "version": 99}')
    window.files.save()
    answer(window, "Reload")
    assert "newer hvgui" in window.area.pane().message.label.text()
    assert (talk.read_text(), len(window.lecture.slides)) == (newer, 2)


def test_a_read_only_lecture_is_saved_under_another_name(window, talk):
    talk.chmod(0o444)
    window.files.save()
    assert "read-only" in question(window).text()
    answer(window, "Save As…")
    type_name(window, talk.with_name("copy"))
    assert [len(open_lecture(each)) for each in (talk, talk.with_name("copy.hvgui"))] == [1, 2]


THREE_WINDOWS = """
import pathlib, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from hvgui.gui.shell.application import prepare
from hvgui.gui.shell.application import create_window
from tests import driving

prepare(QApplication([]))
home, windows = pathlib.Path(sys.argv[1]), []
for name in ("first", "second", "third"):
    settings = QSettings(str(home / "hvgui.ini"), QSettings.Format.IniFormat)
    windows.append(create_window(settings, home))
    windows[-1].lecture.add()
    windows[-1].files.save_to(home / name)
    windows[-1].lecture.reword(title=name)
driving.wait_until(lambda: not any(window.autosave.pending for window in windows))
print("ready", flush=True)
QApplication.exec()
"""


def test_the_work_of_every_killed_window_is_offered(open_window, tmp_path):
    command = [sys.executable, "-c", THREE_WINDOWS, tmp_path]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout.readline().strip() == b"ready"
        finally:
            process.kill()
    for folder in (tmp_path, tmp_path / "window-3"):
        (folder / ".hvgui-0123456789ab.part").write_text("half")
        if sys.platform == "win32":  # there, only its age shows that a draft is abandoned
            os.utime(folder / ".hvgui-0123456789ab.part", (0, 0))
    save_lecture(tmp_path / "second.hvgui", THEIRS)

    window = open_window()
    offers = [each for each in window.findChildren(QPushButton) if each.text() == "Open it"]
    assert (window.lecture.slide.title, len(offers)) == ("first", 2)
    assert not list(tmp_path.rglob("*.part"))
    offers[0].click()
    answer(window, "Save")
    assert open_lecture(tmp_path / "first.hvgui")[0].title == "first"
    assert window.lecture.slide.title == "second"
    window.files.save()  # the recovered copy is older than the file
    answer(window, "Keep Both")
    wait_until(lambda: not window.compute.busy())
    window.close()

    later = open_window()
    assert (later.lecture.slide.title, later.autosave.others) == ("third", [])


def answer_two_trials(window, pane):
    pane.sidebar.form.observe.click()
    runner = next(each for each in window.findChildren(TrialRunner) if each.isVisible())
    QTest.keyClick(runner, Qt.Key.Key_Space)
    for _ in range(2):
        wait_until(lambda: runner.stage == "flash")
        QTest.keyClick(runner, "Y")
    QTest.keyClick(runner, Qt.Key.Key_Escape)
    return settle(pane).view.page.figure.note


@pytest.mark.parametrize(("panel", "name"), [("search", "target_sd"), ("detection", "sigma")])
def test_answers_stay_with_their_stimulus_and_out_of_saved_scenes(window, monkeypatch, panel, name):
    for pause in ("FIXATION_MS", "FEEDBACK_MS"):
        monkeypatch.setattr(trials, pause, 1)
    pane, lecture = show_panel(window, panel), window.lecture
    lecture.add()
    saved = lecture.slides
    pane.editor.set(**{name: 2})
    assert "pool 2 trials" in answer_two_trials(window, pane)
    assert lecture.slides == saved

    lecture.back_to_saved()
    note = settle(pane).view.page.figure.note
    assert ("pool" in note, "another stimulus" in note) == (False, True)
    assert "pool 2 trials" in answer_two_trials(window, pane)

    window.close()
    answer(window, "Add Them as a Slide")
    answer(window, "Cancel")
    assert (lecture.slides[0], lecture.slides[1].scenes[0].params) == (saved[0], pane.editor.params)


def test_quitting_during_an_export_asks_and_can_wait_for_it(window, tmp_path):
    pane = show_panel(window, "laplace")
    window.exporter.export(ExportTask((Slide.of(pane.editor.scene),), tmp_path / "a.pdf"))
    window.close()
    assert (window.isVisible(), "a.pdf is still" in question(window).text()) == (True, True)
    answer(window, "Finish, Then Quit")
    wait_until(lambda: not window.isVisible())
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_large_lecture_is_saved_while_work_goes_on(window, tmp_path):
    table = np.random.default_rng(0).random(300_000)
    window.lecture.insert((Slide.of(Scene.of("robust").adjusted(None, table, {})),))
    window.files.save_to(path := tmp_path / "big.hvgui")
    assert (path.exists(), window.store.modified) == (False, True)
    window.lecture.reword(title="Typed meanwhile")
    window.close()
    run_events(1)
    assert window.isVisible()
    wait_until(lambda: question(window))
    assert open_lecture(path)[0].text.title == ""
    answer(window, "Save")
    wait_until(lambda: not window.isVisible())
    assert open_lecture(path)[0].title == "Typed meanwhile"
