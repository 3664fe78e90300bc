"""In the hall: the clicker, the presenter's screen, and the pen."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hvgui.gui.lecture.file_actions import SHIPPED
from hvgui.gui.present.audience import Mirror
from hvgui.gui.present.stage.ink import InkLayer
from tests import driving
from tests.driving import KEY, key, pixels_of, run_events, settle, slide_to, wait_until
from tests.slides import LECTURE, NOISY, PAIR, RELIEF, RIDGE


def settled(window, index=None):
    if index is not None:
        window.lecture.go_to(index)
    run_events(1)
    wait_until(lambda: window.presenter.is_settled)
    return window.presenter


@pytest.fixture
def hall(open_window):
    """One display, which the audience sees."""
    window = open_window(1024, 768)
    window.lecture.begin(LECTURE)
    run_events(1)
    key(KEY.Key_F5)
    settled(window)
    return window


@pytest.fixture
def two_windows(hall):
    """The presenter's screen and the audience's. A test has one display, which must hold both."""
    hall.presenter.start(hall.screen(), hall.screen())
    settled(hall)
    return hall


def test_the_clicker_shows_each_slide_finished_at_once(hall):
    assert hall.presenter.isFullScreen()
    for index in (0, 1, 2, 3):
        hall.lecture.go_to(index, step=99)
        stage = settled(hall).stage
        QTest.keyClick(QApplication.focusWidget(), KEY.Key_PageDown)
        assert stage.is_settled  # before any event is run
        assert tuple(each.evaluation.scene for each in stage.figures) == LECTURE[index + 1].scenes
        assert [each.page.canvas.height for each in stage.figures] == [
            each.height() for each in stage.figures
        ]
    key(KEY.Key_PageDown)
    assert hall.lecture.slide == LECTURE[-1]


def test_a_step_glides_while_the_document_is_already_there(hall):
    hall.lecture.go_to(1, step=1)
    (figure,) = settled(hall).stage.figures
    seen = []
    figure.updater.rendered.connect(lambda each: seen.append(each.evaluation.scene.params.sigma))
    key(KEY.Key_PageDown)
    assert figure.editor.scene == NOISY
    settled(hall)
    assert (seen == sorted(seen), len(set(seen)) > 2, seen[-1]) == (True, True, 0.3)
    key(KEY.Key_PageUp)
    assert figure.evaluation.scene == RIDGE


def test_the_clicker_never_moves_a_control(hall):
    for name, widget in (("x", "slider"), ("x", "field"), ("prior", "menu")):
        getattr(settled(hall, 1).controls.controls[name], widget).setFocus()
        key(KEY.Key_PageDown)
        assert (hall.lecture.step, hall.store.document.pane().scene) == (1, RIDGE)


def test_typing_and_dragging_do_not_carry_into_the_next_slide(hall):
    hall.lecture.go_to(1, step=2)
    controls = settled(hall).controls.controls
    field, slider = controls["x"].field, controls["sigma"].slider
    field.setFocus()
    QTest.keyClicks(field, "1")
    driving.press(slider, slider.place_of(0.1))
    key(KEY.Key_PageDown)
    driving.move(slider, slider.place_of(0.2))
    assert (settled(hall).controls.editor.scene, field.text()) == (PAIR.scenes[0], "0.4")


def test_improvising_in_the_hall(hall):
    presenter, lecture = settled(hall, 4), hall.lecture
    for blanker in (KEY.Key_B, KEY.Key_Period):
        key(blanker)
        assert presenter.shade.isVisible()
        key(KEY.Key_PageUp)
        assert (presenter.shade.isVisible(), lecture.index) == (False, 4)
    key(KEY.Key_Question)
    assert presenter.rect().contains(presenter.key_list.geometry())
    key(KEY.Key_Escape)
    key(KEY.Key_Space)
    wait_until(lambda: presenter.controls.editor.params.lam != 0.5)
    key(KEY.Key_R)
    run_events(50)
    assert presenter.controls.editor.scene == RELIEF.scenes[0]
    key(KEY.Key_H)
    assert "What do you expect?" in settle(presenter.controls).view.page.figure.headline
    slide_to(presenter.controls.controls["lam"], 0.9)
    improvised = presenter.controls.editor.scene
    key(KEY.Key_Escape)
    assert not presenter.isVisible()
    assert settle(hall.area.pane()).view.evaluation.scene == improvised


def test_space_plays_the_steps(hall):
    controls = settled(hall, 3).controls
    key(KEY.Key_Space)
    wait_until(lambda: controls.editor.params.step > 0.2)
    key(KEY.Key_Space)
    assert not controls.playback.playing


def test_a_click_gives_the_controls_to_either_of_two_figures_on_one_scale(hall):
    left, right = settled(hall, 2).stage.figures
    assert [frame.y for frame in left.page.frames.values()] == [
        frame.y for frame in right.page.frames.values()
    ]
    driving.click(right, QPointF(5, 5))
    slide_to(settled(hall).controls.controls["sigma"], 0.9)
    assert (left.editor.scene == RIDGE, right.editor.scene == NOISY) == (True, False)


def test_a_guess_is_sketched_on_the_axes_and_the_truth_is_revealed_over_it(hall):
    stage = settled(hall, 1).stage
    (figure,) = stage.figures
    guess = [(0.3, 6.0), (0.9, 2.0)]
    places = figure.page.frames["curves"].to_page(*np.transpose(guess))
    key(KEY.Key_D)
    sheet = stage.findChild(InkLayer)
    driving.drag(sheet, *(QPointF(*place) + figure.pos() for place in places))
    driving.drag(sheet, QPointF(10, 10), QPointF(90, 10))
    assert (figure.editor.scene.hidden != set(), len(stage.ink.strokes)) == (True, 1)
    key(KEY.Key_PageDown)
    page = settled(hall).stage.figures[0].page
    drawn = page.layers["curves", ".guess"].shapes[0].points[[0, -1]]
    assert drawn == pytest.approx(page.frames["curves"].to_page(*np.transpose(guess)))
    order = list(page.layers)
    assert order.index(("curves", ".guess")) < order.index(("curves", "marginal"))
    assert settled(hall, 2).stage.ink.strokes == []
    assert len(settled(hall, 1).stage.ink.strokes) == 1
    key(KEY.Key_C)
    assert (stage.ink.strokes, ("curves", ".guess") in figure.page.layers) == ([], False)


@pytest.mark.parametrize(
    ("tool", "there", "elsewhere"), [(KEY.Key_L, (230, 30, 40), 255), (KEY.Key_S, (255,) * 3, 105)]
)
def test_the_audience_sees_the_pointer_and_the_spotlight(two_windows, tool, there, elsewhere):
    stage, audience = two_windows.presenter.stage, two_windows.presenter.audience
    key(tool)
    driving.move(stage.words, QPointF(0.8 * stage.width(), 0.8 * stage.height()), driving.NONE)
    pixels = pixels_of(audience)
    assert tuple(pixels[int(0.8 * audience.height()), int(0.8 * audience.width())]) == there
    assert pixels[2, 2, 0] == elsewhere


def test_the_presenter_sees_all_and_the_audience_only_the_slide(two_windows):
    presenter = settled(two_windows, 1)
    console = presenter.console
    assert console.place.text() == "Slide 2 of 5, step 0 of 2"
    assert console.coming.text() == "Next step: Reveal “marginal” and the answer"
    assert "darker sheet" in console.next_view.view.page.figure.headline
    wait_until(lambda: console.notes.view.page)
    assert console.notes.view.page.words[0].spans[0].text == "Press D."
    assert console.clocks.timer.text().startswith("0 min")
    before = pixels_of(presenter.audience)
    presenter.controls.editor.set(sigma="no number")
    assert presenter.stage.figures[0].message.isVisible()
    assert np.array_equal(pixels_of(presenter.audience), before)
    slide_to(presenter.controls.sidebar.form.controls["sigma"], 0.8)
    (figure,) = settled(two_windows).stage.figures
    assert figure.page in [each.page for each in presenter.audience.findChildren(Mirror)]
    assert not np.array_equal(pixels_of(presenter.audience), before)


def test_a_frozen_audience_sees_nothing_of_what_is_tried(two_windows):
    presenter = settled(two_windows, 1)
    before = pixels_of(presenter.audience)
    key(KEY.Key_F)
    key(KEY.Key_PageDown)
    assert np.array_equal(pixels_of(settled(two_windows).audience), before)
    assert "frozen" in presenter.console.status.text()
    key(KEY.Key_F)
    assert not np.array_equal(pixels_of(presenter.audience), before)


def test_a_rehearsal_jumps_to_a_slide_and_takes_letters_in_a_field(hall):
    hall.rehearse()
    presenter = settled(hall)
    assert (presenter.console.isVisible(), presenter.audience.isVisible()) == (True, False)
    key(KEY.Key_G)
    menu = QApplication.activePopupWidget()
    driving.submenu(menu, menu.actions()[1]).actions()[2].trigger()
    menu.close()
    field = settled(hall).controls.sidebar.form.controls["lam"].field
    field.setFocus()
    QTest.keyClicks(field, "b")
    assert (hall.lecture.slide, presenter.is_blank, "b" in field.text()) == (RELIEF, False, True)


def test_losing_a_display_leaves_the_slide_and_never_the_notes(two_windows):
    presenter = two_windows.presenter
    presenter.displays.of_audience = gone = object()  # a test cannot unplug a real one
    presenter.leave_screen(gone)
    assert presenter.geometry() == QGuiApplication.primaryScreen().geometry()
    assert (presenter.console.isVisible(), presenter.audience.isVisible()) == (False, False)
    assert settled(two_windows, 4).stage.figures[0].evaluation.scene == RELIEF.scenes[0]


@pytest.mark.slow
@pytest.mark.parametrize("path", SHIPPED.values(), ids=lambda path: path.stem)
def test_a_shipped_lecture_is_walked_on_two_screens_and_is_the_same_each_way(path, tmp_path):
    screens = [
        {"name": name, "x": 1280 * place, "y": 0, "width": 1280, "height": 720}
        for place, name in enumerate(("laptop", "projector"))
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    walk = subprocess.run(
        [sys.executable, "-m", "tests.gui.walk", path],
        cwd=tmp_path,
        env=os.environ
        | {
            "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
            "PYTHONPATH": str(Path(__file__).parents[2]),
        },
        capture_output=True,
        encoding="utf-8",
    )
    assert (walk.returncode, "Traceback" in walk.stderr) == (0, False), walk.stderr
