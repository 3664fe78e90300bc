"""A lecturer's paths through the window."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QByteArray, QPointF, QSettings, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

import hvgui
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.inference.manhattan.camera import Angles
from hvgui.panels.manhattan import street
from tests import driving
from tests.cases import every_panel_in_turn, outcome_of
from tests.driving import drop, settle, show_panel, wait_until
from tests.figures import same_picture

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def table(tmp_path):
    points = np.random.default_rng(0).normal(size=(80, 3)) + np.repeat(
        [[0, 0, 0], [7, 5, 9]], 40, axis=0
    )
    lines = [f"{at + 1},{x:.2f},{y:.2f},{z:.2f}" for at, (x, y, z) in enumerate(points)]
    path = tmp_path / "class.csv"
    path.write_text("\n".join(["n,<b>reach</b>,time,age", *lines, "81,,1,2"]))
    return path


def played_out(pane):
    pane.playback.speed.show_choice(4.0)
    wait_until(lambda: pane.playback.playing)
    wait_until(lambda: not pane.playback.playing)
    return settle(pane).view.evaluation


def assert_fresh(pane):
    """The picture is the one for the parameters, and there is no complaint."""
    editor = settle(pane).editor
    assert same_picture(pane.view.page.figure, outcome_of(editor.panel, editor.params).figure)
    assert not pane.message.isVisible()
    assert not pane.progress.isVisible()


def test_only_the_panel_on_show_is_built_and_computed(window):
    first = show_panel(window, "phase-space")
    assert [key for key, dock in window.area.docks.items() if dock.pane] == ["phase-space"]
    window.gallery.start()
    driving.run_events(1)
    cards = window.gallery.list
    driving.click(cards.viewport(), cards.visualItemRect(cards.item(4)).center())
    assert settle(window.area.pane()).editor.panel.id == "laplace"
    first.editor.set(sigma=1)
    assert not window.compute.busy(("phase-space", False, "render"))
    assert_fresh(show_panel(window, "phase-space"))


def test_axes_hold_still_during_a_drag(window):
    pane = show_panel(window, "laplace")
    slider, frames = pane.sidebar.form.controls["alpha"].slider, pane.view.page.frames
    driving.press(slider, slider.place_of(0.9))
    assert settle(pane).view.page.frames == frames
    driving.release(slider, slider.place_of(0.9))
    assert settle(pane).view.page.frames["integrand"].x != frames["integrand"].x


def test_a_dropped_table_animates_to_its_fit(window, table):
    drop(window, table)
    pane = window.area.pane()
    outcome = played_out(pane)
    assert outcome.readouts == hvgui.run("em", data=table).readouts
    assert (outcome.readouts["rows"], outcome.readouts["rows_skipped"]) == (80, 1)
    menus = pane.sidebar.form.controls["columns"].menus
    assert [menu.currentText() for menu in menus] == ["<b>reach</b>", "time"]
    QTest.keyClick(menus[1], Qt.Key.Key_Home)
    assert (
        settle(pane).view.evaluation.readouts
        == hvgui.run("em", data=table, columns="<b>reach</b>").readouts
    )


def test_old_faithful_dropped_on_the_window(window, real_table):
    drop(window, real_table("faithful.csv"))
    assert played_out(window.area.pane()).readouts["log_likelihood"] == pytest.approx(
        -1130.264, abs=5e-4
    )


@pytest.mark.parametrize(
    ("content", "complaint"), [("words\nonly\n", "no rows"), ("a\n2\n2\n2\n", "constant")]
)
def test_a_bad_table_leaves_the_panel_as_it_was(window, tmp_path, content, complaint):
    pane = show_panel(window, "em", "local-optimum")
    params = pane.editor.params
    (tmp_path / "bad.csv").write_text(content)
    drop(window, tmp_path / "bad.csv")
    wait_until(pane.message.isVisible)
    assert complaint in pane.message.label.text()
    assert settle(pane).editor.params == params


def test_points_are_added_moved_and_deleted(window):
    pane = show_panel(window, "em")
    canvas, frame = pane.view, pane.view.page.frames["mixture"]

    def points():
        return settle(pane).editor.params.data.values.ravel()

    driving.click(canvas, QPointF(*frame.to_page(-1.5, 0.1)[0]))
    assert points()[12:] == pytest.approx([-1.5], abs=0.02)
    driving.drag(
        canvas,
        driving.grip_place(pane, "points", 12),
        QPointF(*pane.view.page.frames["mixture"].to_page(3, 0)[0]),
    )
    assert points()[12:] == pytest.approx([3], abs=0.02)
    driving.click(canvas, driving.grip_place(pane, "points", 0), Qt.MouseButton.RightButton)
    assert (len(points()), points()[0]) == (12, -4.4)
    assert pane.view.evaluation.readouts["sds"] == [1, 1, 1]


def test_the_transport_steps_smoothly_and_scrubs(window):
    pane = show_panel(window, "em")
    bar, seen = pane.playback, []
    bar.rewind.click()
    window.store.subscribe(lambda _: seen.append(pane.editor.params.step))
    bar.forward.click()
    bar.forward.click()
    wait_until(lambda: pane.editor.params.step == 2)
    assert any(step % 1 for step in seen)
    assert (settle(pane).view.evaluation.readouts["free_energy"], bar.caption.text()) == (
        pytest.approx(36.1799561),
        "M step 1",
    )
    bar.back.click()
    wait_until(lambda: pane.editor.params.step == 1)
    driving.click(bar.scrubber, bar.scrubber.place_of(1))
    assert pane.editor.params.step is None


@pytest.mark.parametrize("interruption", ["preset", "table", "close", "slider"])
def test_interrupting_playback_leaves_no_stale_picture(window, table, interruption):
    pane = show_panel(window, "em")
    pane.playback.play.click()
    wait_until(lambda: pane.editor.params.step > 0.1)
    if interruption == "preset":
        QTest.keyClick(pane.sidebar.presets, Qt.Key.Key_Down)
    elif interruption == "close":
        playback = pane.playback
        window.area.docks["em"].close()
        assert not playback.playing
    else:
        drop(window, table) if interruption == "table" else pane.editor.set(components=1)
        played_out(pane)
    if interruption != "close":
        wait_until(lambda: not pane.playback.playing)
    assert_fresh(show_panel(window, "em"))


@every_panel_in_turn
def test_racing_through_presets_and_closing_leaves_no_stale_picture(window, panel):
    window.area.open_panel("marginals")  # the last pane cannot be closed
    pane = show_panel(window, panel.id)
    for preset in panel.presets:
        pane.editor.load_preset(preset.name)
        driving.run_events(2)
    window.area.docks[panel.id].close()
    driving.run_events(5)
    assert_fresh(show_panel(window, panel.id))


def test_long_work_shows_progress_lets_others_draw_and_can_be_cancelled(window):
    pane = show_panel(window, "gbr", "evidence")
    pane.editor.set(check=True, lights=16, shadows="cast")
    wait_until(pane.progress.isVisible)
    assert_fresh(show_panel(window, "laplace"))
    window.area.open_panel("gbr")
    pane.progress.cancel.click()
    assert not pane.progress.isVisible()
    assert settle(pane).editor.params == pane.view.evaluation.scene.params


def test_a_job_that_raises_troubles_only_its_own_panel(window, caplog, monkeypatch):
    pane = show_panel(window, "laplace")
    monkeypatch.setitem(vars(pane.editor.panel), "solve", lambda _: 1 / 0)
    pane.editor.set(alpha=9)
    wait_until(pane.message.isVisible)
    assert "ZeroDivisionError" in pane.message.label.text()
    assert "Traceback" in caplog.text
    assert pane.editor.params.alpha == 2
    assert_fresh(show_panel(window, "search"))


def test_export_through_the_dialog_matches_the_python_call(window, tmp_path):
    pane = show_panel(window, "laplace", "skewed")
    QTest.keyClick(window, Qt.Key.Key_E, CONTROL)
    dialog = pane.findChild(ExportDialog)
    dialog.choose_only("errors")
    dialog.style_form.size_field.setEditText("column")
    assert list(dialog.preview.view.page.frames) == ["errors"]
    dialog.save_to(tmp_path / "window.svg")
    wait_until(pane.message.isVisible)
    hvgui.run("laplace").export(tmp_path / "script.svg", plot="errors", size="column")
    assert (tmp_path / "window.svg").read_bytes() == (tmp_path / "script.svg").read_bytes()


def test_a_cancelled_export_leaves_no_file_and_no_process(window, tmp_path):
    pane = show_panel(window, "gbr")
    pane.choose_export()
    pane.findChild(ExportDialog).save_to(tmp_path / "face.pdf")
    wait_until(multiprocessing.active_children)
    window.exporter.cancel()
    wait_until(lambda: not multiprocessing.active_children())
    assert not list(tmp_path.glob("*.p*"))


def test_copy_puts_a_slide_on_the_clipboard(window):
    show_panel(window, "search")
    QTest.keyClick(window, Qt.Key.Key_C, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    assert QGuiApplication.clipboard().image().size().toTuple() == (1920, 1080)


def test_tab_walks_the_handles_and_then_leaves_the_figure(window):
    pane = show_panel(window, "phase-space", "flat")
    pane.view.setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyClick(pane.view, Qt.Key.Key_Tab)
    QTest.keyClick(pane.view, Qt.Key.Key_Right)
    assert (pane.editor.params.slice_a, pane.editor.params.slice_b) == (0.5, 2.08)
    for _ in range(2):
        QTest.keyClick(pane.view, Qt.Key.Key_Tab)
    assert not pane.view.hasFocus()


def test_the_tab_order_follows_the_eye(window):
    pane = show_panel(window, "em")
    sidebar = pane.sidebar
    expected = [sidebar.presets, sidebar.form.more, sidebar.readouts.more, pane.playback.scrubber]
    chain = [pane.view.nextInFocusChain()]
    while chain[-1] is not pane.view:
        chain.append(chain[-1].nextInFocusChain())
    assert [widget for widget in chain if widget in expected] == expected


def test_layout_theme_and_text_size_are_remembered_and_reset(open_window):
    first = open_window(780, 600)
    small = show_panel(first, "laplace").view.page.canvas.em
    first.appearance.set_theme("dark")
    first.appearance.step_text_scale(1)
    assert settle(first.area.pane()).view.page.canvas.em > small
    for panel_id in ("gbr", "em"):
        show_panel(first, panel_id)
    first.area.docks["gbr"].close()
    first.area.docks["em"].setFloating(True)
    show_panel(first, "search")
    first.close()
    second = open_window()
    docks = second.area.docks
    assert settle(second.area.pane()).view.page.canvas.theme.name == "dark"
    assert (docks["search"].is_in_front, second.appearance.text_scale) == (True, 1.15)
    assert (docks["gbr"].isHidden(), docks["em"].isFloating()) == (True, True)
    second.reset_layout()
    tabs = second.area.tabifiedDockWidgets(docks["em"])
    assert {dock.pane_id for dock in tabs if not dock.isHidden()} == {
        "phase-space",
        "laplace",
        "search",
    }


@pytest.mark.parametrize("junk", [QByteArray(b"\x00\x00\x00\xffjunk" * 9), "text", 7])
def test_a_corrupt_layout_gives_a_usable_window(open_window, tmp_path, junk):
    settings = QSettings(str(tmp_path / "hvgui.ini"), QSettings.Format.IniFormat)
    for key in ("geometry", "sides", "stage", "panel", "theme", "text_scale"):
        settings.setValue(key, junk)
    settings.sync()
    assert_fresh(open_window().area.pane())


def test_resetting_the_layout_does_not_stretch_the_window(window):
    for panel_id in window.area.docks:
        show_panel(window, panel_id)
    window.reset_layout()
    settle(window.area.pane())
    assert window.size().toTuple() == (1280, 720)


def test_a_layout_on_a_missing_monitor_comes_back(open_window):
    first = open_window(700, 500)
    show_panel(first, "em")
    first.area.toggle_floating()
    for widget in (first, first.area.docks["em"]):
        widget.move(9000, 7000)
    first.close()
    second = open_window()
    for widget in (second, settle(second.area.pane("em"))):
        assert QGuiApplication.screenAt(widget.mapToGlobal(widget.rect().center()))


QUIT_WHILE_BUSY = """
import pathlib, sys, tempfile
from tests.benchmarks.desktop import open_window
from tests import driving
from hvgui.export import ExportTask
from hvgui.lecture import Slide

window = open_window(800, 600)
pane = driving.show_panel(window, "gbr", "evidence")
pane.editor.set(check=True, lights=16, shadows="cast")
driving.wait_until(pane.progress.isVisible)
window.exporter.export(ExportTask((Slide.of(pane.editor.scene),), pathlib.Path(sys.argv[1])))
driving.run_events(100)
assert window.compute.busy()
window.close()
driving.answer(window, "Quit Without It")
assert not window.isVisible()
print("closed", flush=True)
"""


def test_quitting_during_the_slowest_jobs_is_clean(tmp_path):
    command = [sys.executable, "-c", QUIT_WHILE_BUSY, tmp_path / "unfinished.png"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:
        assert process.stdout.readline() == "closed\n"
        assert process.wait(timeout=2) == 0
        assert "Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


def test_a_photograph_arrives_by_drop_or_paste_and_goes_to_its_panel(window, tmp_path):
    pixels = street.street(Angles(-30, 5, 0), bicycle=False)
    Image.fromarray(pixels).save(tmp_path / "street.png")  # large enough for the child process
    pane = window.area.pane("manhattan")
    driving.drop(window, tmp_path / "street.png")
    driving.wait_until(lambda: pane.editor.params.data)
    assert window.area.active == "manhattan"
    assert "no focal length" in settle(pane).view.page.figure.note
    assert (pane.editor.params.data.pixels == pixels).all()
    QGuiApplication.clipboard().setImage(QImage(str(tmp_path / "street.png")).copy(0, 0, 333, 200))
    window.paste()
    driving.wait_until(lambda: pane.editor.params.data.size == (333, 200))
    assert (pane.editor.params.data.pixels == pixels[:200, :333]).all()
    (tmp_path / "cut.png").write_bytes((tmp_path / "street.png").read_bytes()[:9000])
    driving.drop(window, tmp_path / "cut.png")
    driving.wait_until(pane.message.isVisible)
    assert "cut short" in pane.message.label.text()
    assert pane.editor.params.data.name == "the pasted picture"


def test_an_unset_number_shows_what_suits_the_data_and_can_be_unset_again(window):
    pane = show_panel(window, "robust")
    control = pane.sidebar.form.controls["sigma"]
    pane.editor.set(data=[100, 200, 300, 400, 9000])
    assert (control.field.text(), control.field.placeholderText()) == ("", "148.3")
    driving.click(control.slider, control.slider.place_of(1))
    assert pane.editor.params.sigma == pytest.approx(5 * 148.26, rel=0.01)
    control.field.selectAll()
    QTest.keyClick(control.field, Qt.Key.Key_Backspace)
    QTest.keyClick(control.field, Qt.Key.Key_Return)
    assert pane.editor.params.sigma is None


def test_a_sketch_gives_way_to_the_exact_figure_on_release(window):
    pane = show_panel(window, "em", "good-start")
    slider = pane.sidebar.form.controls["temperature"].slider
    driving.press(slider, slider.place_of(0.55))
    driving.wait_until(lambda: pane.view.evaluation.scene == pane.editor.scene)
    rough, exact = (
        pane.view.evaluation.readouts,
        outcome_of(pane.editor.panel, pane.editor.params).readouts,
    )
    assert rough["means"] != exact["means"] == pytest.approx(rough["means"], abs=0.02)
    value = pane.sidebar.readouts.rows["means"][1]
    assert not value.isEnabled()
    driving.release(slider, slider.place_of(0.55))
    assert settle(pane).view.evaluation.readouts == exact
    assert value.isEnabled()


def test_notes_come_to_rest(open_window):
    window, changes = open_window(1920, 1080), []
    show_panel(window, "em")
    window.sides.notes.show()
    driving.wait_until(lambda: window.notes.toPlainText().startswith("EM"))
    driving.run_events(400)
    window.notes.textChanged.connect(lambda: changes.append(1))
    driving.run_events(600)
    assert not changes


def test_a_handle_of_an_outdated_picture_does_nothing(window):
    pane = show_panel(window, "em")
    place = driving.grip_place(pane, "start-2")
    pane.editor.set(components=2)
    params = pane.editor.params
    driving.drag(pane.view, place, place * 0.9)
    assert settle(pane).editor.params == params


def test_a_view_that_was_covered_by_the_presenter_is_outdated_too(window):
    pane = show_panel(window, "em")
    place = driving.grip_place(pane, "start-2")
    window.present()
    pane.editor.set(components=2)
    params = settle(window.presenter.controls).editor.params
    window.presenter.close()
    driving.drag(pane.view, place, place * 0.9)
    assert settle(pane).editor.params == params
