"""Hovering, zooming, panning and comparing, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from pytest import approx

from hvgui.base.progress import finish
from hvgui.figure.description.view import View, can_zoom
from hvgui.gui.pane import figure_updater
from hvgui.gui.pane.limits_dialog import LimitsDialog
from hvgui.gui.view.explorable_view import PlotPlace
from hvgui.scene import evaluate
from tests import driving
from tests.cases import every_panel_in_turn
from tests.driving import background_of, settle, show_panel, wait_until
from tests.figures import same_picture

KEY = Qt.Key
ALT = Qt.KeyboardModifier.AltModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def rest(pane):
    """Wait until the wheel has come to rest, and the picture is the scene's."""
    wait_until(lambda: not pane.editor.is_changing)
    return settle(pane)


def place_of(pane, key, x, y):
    return QPointF(*pane.view.page.frames[key].to_page(x, y)[0])


def limits(pane, key, letter="x"):
    axis = getattr(pane.view.page.frames[key], letter)
    return axis.low, axis.high


def readings(view):
    return {reading.name: reading.value for reading in view.probes[-1].probe.readings}


def test_hovering_reads_each_curve_and_a_click_leaves_the_marker(window):
    pane = show_panel(window, "phase-space", "flat")
    place = place_of(pane, "curves", 2.5, 0.55)
    driving.move(pane.view, place, driving.NONE)
    assert list(readings(pane.view).values()) == approx([2.5, 1 / 2.5, 1], rel=1e-3)
    assert pane.view.probes[0].probe.centre[1] == approx(
        place_of(pane, "curves", 2.5, 0.4).y(), 1e-3
    )
    assert not window.compute.busy((pane.editor.pane_id, False, "render"))
    driving.click(pane.view, place)
    driving.move(pane.view, place_of(pane, "density", 3, 0.4), driving.NONE)
    assert len(pane.view.probes) == 2
    assert list(readings(pane.view).values()) == approx([3, 0.4, np.exp(-0.5)], rel=0.15)
    driving.click(pane.view, place)
    assert pane.view.marker is None


def test_the_wheel_zooms_about_the_pointer_as_one_step_and_solves_nothing(window, monkeypatch):
    pane = show_panel(window, "phase-space", "flat")
    place = place_of(pane, "curves", 3, 2)
    driving.wheel(pane.view, place, 3, Qt.KeyboardModifier.NoModifier)
    assert pane.editor.scene.view == View()
    with monkeypatch.context() as patch:
        patch.setattr(figure_updater, "evaluate", None)
        for _ in range(4):
            driving.wheel(pane.view, place, 1)
        rest(pane)
    expected = 3 + (np.array([0, 4]) - 3) / 1.25**4
    assert limits(pane, "curves") == limits(pane, "density") == approx(expected)
    assert (limits(pane, "density", "y"), pane.view.explorer.badge.isVisible()) == ((0, 4), True)
    window.store.undo()
    assert (limits(rest(pane), "curves"), pane.view.explorer.badge.isVisible()) == ((0, 4), False)


def test_a_pinch_zooms(window):
    pane = show_panel(window, "phase-space", "flat")
    place = place_of(pane, "curves", 3, 2)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, place, place, place, np.log(2), QPointF())
    QApplication.sendEvent(pane.view, pinch)
    assert limits(rest(pane), "curves") == approx((1.5, 3.5))


def test_a_rubber_band_zooms_and_then_a_drag_pans_beyond_the_default(window):
    pane = show_panel(window, "phase-space", "flat")
    start, end = place_of(pane, "curves", 2.5, 0.1), place_of(pane, "curves", 3.5, 0.9)
    driving.drag(pane.view, start, end)
    assert pane.editor.scene.view == View()
    driving.drag(pane.view, start, end, SHIFT)
    assert limits(rest(pane), "curves") + limits(pane, "curves", "y") == approx(
        (2.5, 3.5, 0.1, 0.9)
    )
    driving.drag(
        pane.view, place_of(pane, "curves", 3.45, 0.5), place_of(pane, "curves", 2.55, 0.5)
    )
    assert limits(rest(pane), "curves") == approx((3.4, 4.4))
    curve = next(
        mark for mark in pane.view.page.figure.plot("curves").marks if mark.key == "marginal"
    )
    assert (curve.x[-1], curve.y) == (approx(4.4), approx(1 / curve.x))


def test_a_click_on_an_axis_asks_for_limits_and_refuses_impossible_ones(window):
    pane = show_panel(window, "phase-space", "flat")
    driving.click(pane.view, place_of(pane, "curves", 0, 1.5) - QPointF(14, 0))
    dialog = window.findChild(LimitsDialog)
    row = dialog.rows["y"]
    row.log.click()
    for low, cause in (("3", "both be 3"), ("4", "above"), ("inf", "inf"), ("-1", "logarithmic")):
        row.low.setText(low)
        QTest.keyClick(row.low, KEY.Key_Return)
        assert (cause in dialog.problem.text(), pane.editor.scene.view) == (True, View())
    row.low.setText("0,01")
    QTest.keyClick(row.low, KEY.Key_Return)
    assert (limits(rest(pane), "curves", "y"), pane.view.page.frames["curves"].y.log) == (
        (0.01, 3),
        True,
    )


def test_the_menu_changes_the_scale_fits_and_copies_one_plot(window):
    pane = show_panel(window, "phase-space", "flat")

    def choose(words):
        driving.click(pane.view, background_of(pane.view, "slice-a"), Qt.MouseButton.RightButton)
        menu = next(menu for menu in pane.view.findChildren(QMenu) if menu.isVisible())
        next(action for action in menu.actions() if words in action.text()).trigger()
        menu.close()
        return rest(pane).view.page.frames

    assert choose("Fit")["slice-a"].y.high == approx(1.06 * 1.9947, rel=1e-3)
    frames = choose("Logarithmic &y")
    assert (frames["slice-a"].y.log, frames["slice-b"].y.log) == (True, True)
    QGuiApplication.clipboard().clear()
    choose("Copy")
    assert not QGuiApplication.clipboard().image().isNull()
    assert not choose("Default")["slice-a"].y.log


def test_a_title_or_the_corner_button_enlarges_a_plot(window):
    pane = show_panel(window, "phase-space", "flat")
    cell = pane.view.page.frames["slice-a"].cell
    QTest.mouseDClick(
        pane.view, driving.LEFT, pos=QPoint(round(cell.left + 20), round(cell.top + 8))
    )
    assert list(rest(pane).view.page.frames) == ["slice-a"]
    driving.move(pane.view, background_of(pane.view, "slice-a"), driving.NONE)
    QTest.mouseClick(pane.view.explorer.corner, driving.LEFT)
    assert len(rest(pane).view.page.frames) == 4


@pytest.mark.parametrize("presenting", [False, True])
def test_all_of_it_works_from_the_keyboard(window, presenting):
    pane = show_panel(window, "phase-space", "flat")
    keys_go_to = pane.view
    if presenting:
        window.present()
        pane, keys_go_to = settle(window.presenter.controls), window.presenter

    def press(key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(keys_go_to, key, modifiers)
        return rest(pane)

    assert limits(press(KEY.Key_Plus), "density") == approx((0.4, 3.6))
    assert limits(press(KEY.Key_Right, ALT), "density") == approx((0.72, 3.92))
    press(KEY.Key_N)
    assert list(press(KEY.Key_Z).view.page.frames) == ["curves"]
    press(KEY.Key_V)
    assert readings(press(KEY.Key_Right, SHIFT).view)["s"] == approx(2.32 + 0.02 * 3.2)
    assert list(press(KEY.Key_N).view.page.frames) == ["slice-a"]
    assert (press(KEY.Key_Home).editor.scene.view, pane.view.probes) == (View(), [])


@every_panel_in_turn
def test_every_plot_can_be_explored_and_no_parameter_changes(window, panel):
    pane = show_panel(window, panel.id)
    params = pane.editor.params
    for plot in filter(can_zoom, pane.view.page.figure.plots):
        place = background_of(pane.view, plot.key)
        driving.move(pane.view, place, driving.NONE)
        assert pane.view.probes or pane.view.is_on_handle
        before = np.ptp(limits(pane, plot.key))
        driving.wheel(pane.view, place, 3)
        pane.view.let_go()
        assert np.ptp(limits(rest(pane), plot.key)) < before
        place, zoomed = background_of(pane.view, plot.key), pane.editor.scene.view
        driving.drag(pane.view, place, place + QPointF(12, -9), SHIFT)
        assert rest(pane).editor.scene.view != zoomed
        place, zoomed = background_of(pane.view, plot.key), pane.editor.scene.view
        driving.move(pane.view, place, driving.NONE)
        if not pane.view.is_on_grip:
            driving.drag(pane.view, place, place + QPointF(12, -9))
            assert rest(pane).editor.scene.view != zoomed
        assert same_picture(pane.view.page.figure, finish(evaluate(pane.editor.scene)).figure)
        QTest.keyClick(pane.view, KEY.Key_Home)
        assert rest(pane).editor.params == params
    QApplication.sendEvent(pane.view, QEvent(QEvent.Type.Leave))
    assert not pane.view.probes


def test_compare_opens_the_scene_beside_itself_readably_and_shares_axes(window):
    first = show_panel(window, "laplace")
    QTest.keyClick(window, KEY.Key_K, CONTROL | SHIFT)
    second = settle(window.area.pane())
    bar, key = window.area.comparison, first.view.page.figure.main_plot
    second.editor.set(alpha=0.5)
    wait_until(lambda: limits(first, key) == limits(second, key) and second.view.updater.is_settled)
    assert "2 against 0.5" in bar.label.text()
    for pane in (first, second):
        assert (list(settle(pane).view.page.frames), pane.view.page.canvas.em >= 14) == (
            [key],
            True,
        )
    assert (first.sidebar.isVisible(), second.sidebar.isVisible()) == (False, True)
    driving.wheel(second.view, background_of(second.view, key), 2)
    assert limits(rest(second), key) == limits(rest(first), key)
    bar.share.click()
    QTest.keyClick(second.view, KEY.Key_Home)
    assert (second.editor.scene.view, bool(first.editor.scene.view.axes)) == (View(), True)
    window.area.close_pane()
    wait_until(lambda: len(first.view.page.frames) > 1 and not bar.isVisible())


def test_a_view_is_shared_through_a_preset_and_only_while_both_are_on_show(window):
    first = show_panel(window, "phase-space", "flat")
    window.area.compare()
    second = settle(window.area.pane())
    wait_until(window.area.comparison.isVisible)
    enlarged = View(enlarged="curves")
    second.editor.set_view(enlarged)
    assert first.editor.scene.view == enlarged
    second.editor.turn_preset(1)
    assert first.editor.scene.view == View()
    window.reset_layout()
    wait_until(lambda: not window.area.comparison.isVisible())
    second.editor.set_view(enlarged)
    assert first.editor.scene.view == View()
    second.editor.set_sweep(second.editor.scene.whole_sweep("sigma", "slice_heights"))
    assert "sweep" in settle(second).view.page.frames


@pytest.mark.parametrize("x", [-20.0, 0.0])
def test_a_marker_left_at_no_place_on_a_log_axis_is_not_shown(window, x):
    view = show_panel(window, "laplace").view
    assert view.page.frames["errors"].x.log
    view.set_marker(PlotPlace("errors", x, 0.01))  # as after a change from a linear axis
    assert view.probes == []
