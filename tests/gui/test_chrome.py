"""What stands around the figure: the toolbar, the gallery, the tabs and the sidebars."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from hvgui.gui.shell.toolbar import Toolbar
from tests import driving
from tests.cases import every_panel_in_turn
from tests.driving import run_events, settle, show_panel, wait_until


def push(window, words):
    QTest.mouseClick(window.findChild(Toolbar).buttons[words], driving.LEFT)


def tab_bar(window):
    run_events(5)
    return next(bar for bar in window.area.findChildren(QTabBar) if bar.isVisible())


@pytest.mark.parametrize(("width", "height", "share"), [(1920, 1080, 0.7), (1280, 720, 0.6)])
def test_the_figure_has_most_of_the_first_screen(open_window, width, height, share):
    window = open_window(width, height)
    window.offer_introduction()
    run_events(5)
    view = settle(window.area.pane()).view
    assert view.width() * view.height() >= share * width * height
    assert [key for key, dock in window.area.docks.items() if dock.isVisible()] == ["phase-space"]


@pytest.mark.parametrize("width", [1024, 1280, 1920])
def test_every_button_of_the_toolbar_fits_and_present_keeps_its_word(open_window, width):
    buttons = open_window(width, 700).findChild(Toolbar).buttons
    run_events(5)
    assert all(button.isVisible() for button in buttons.values())
    assert buttons["Present"].toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon


def test_the_toolbar_acts_on_the_active_pane_and_folds_the_sidebars(window):
    pane = show_panel(window, "laplace")
    push(window, "Pin")
    assert pane.editor.scene.pin == pane.editor.params
    push(window, "Undo")
    assert not window.findChild(Toolbar).buttons["Pin"].isChecked()
    for words, side in (("Controls", pane.sidebar), ("Notes", window.notes)):
        was_shown = side.isVisible()
        push(window, words)
        assert side.isVisible() != was_shown
    push(window, "Add slide")
    window.resizeDocks([window.sides.lecture], [60], Qt.Orientation.Horizontal)
    run_events(5)
    assert (window.organiser.isVisible(), window.organiser.width() > 200) == (True, True)
    push(window, "Present")
    assert window.presenter.isVisible()


def test_folded_controls_stay_folded_in_the_next_window(open_window):
    first = open_window(1280, 720)
    push(first, "Controls")
    first.close()
    assert not show_panel(open_window(), "laplace").sidebar.isVisible()


def test_the_gallery_draws_panels_and_finds_presets(window):
    push(window, "Panels")
    gallery = window.gallery
    wait_until(lambda: not gallery.list.item(0).icon().isNull())
    assert [card.panel_id for card in gallery.cards] == list(window.area.docks)
    QTest.keyClicks(gallery.search, "RING lapl")
    QTest.keyClick(gallery.search, Qt.Key.Key_Return)
    editor = settle(window.area.pane()).editor
    assert (editor.panel.id, editor.params.integrand, gallery.isVisible()) == (
        "laplace",
        "ring",
        False,
    )
    gallery.start()
    QTest.keyClicks(gallery.search, "zzz")
    QTest.keyClick(gallery.search, Qt.Key.Key_Return)
    assert (gallery.cards, gallery.isVisible()) == ([], True)
    gallery.reject()


def test_tabs_are_the_open_panes_ignore_the_wheel_and_close(window):
    show_panel(window, "em")
    show_panel(window, "laplace")
    bar = tab_bar(window)
    assert [bar.tabText(at) for at in range(bar.count())] == ["Phase space", "Laplace", "EM"]
    driving.wheel(bar, QPointF(20, 10), -1, Qt.KeyboardModifier.NoModifier)
    run_events(5)
    assert window.area.active == "laplace"
    QTest.mouseClick(bar.tabButton(2, QTabBar.ButtonPosition.RightSide), driving.LEFT)
    assert (window.store.document.pane("em").is_open, tab_bar(window).count()) == (False, 2)


def test_a_floating_pane_has_a_frame_and_its_own_controls(window):
    docked = show_panel(window, "phase-space")
    pane = show_panel(window, "em")
    window.area.toggle_floating()
    dock = window.area.docks["em"]
    wait_until(lambda: dock.windowType() == Qt.WindowType.Window and docked.sidebar.isVisible())
    assert not dock.windowFlags() & Qt.WindowType.FramelessWindowHint
    assert (pane.sidebar.window(), pane.sidebar.isVisible()) == (dock, True)
    window.area.toggle_floating()
    wait_until(lambda: pane.sidebar.window() is window and pane.sidebar.isVisible())


def test_presets_turn_and_a_changed_control_is_marked_and_can_be_reset(window):
    pane = show_panel(window, "phase-space")
    pane.sidebar.next.click()
    sigma = pane.sidebar.form.controls["sigma"]
    assert (pane.editor.preset, sigma.reset.isVisible()) == (
        pane.editor.panel.presets[1].name,
        False,
    )
    preset = pane.editor.params
    pane.editor.set(sigma=0.7, x=3)
    assert sigma.reset.isVisible()
    sigma.reset.click()
    assert (pane.editor.params.sigma, pane.editor.params.x) == (preset.sigma, 3)
    pane.sidebar.previous.click()
    assert pane.editor.params == pane.editor.panel.preset("lightness")


@every_panel_in_turn
def test_the_main_readouts_are_in_view_and_a_message_covers_no_plot(window, panel):
    pane = show_panel(window, panel.id)
    run_events(5)
    values = [value for _, value in pane.sidebar.readouts.rows.values() if value.isVisible()]
    assert values
    assert all(value.visibleRegion().boundingRect() == value.rect() for value in values)
    name = panel.main_control
    pane.editor.set(**{name: "many"})
    run_events(5)
    label = pane.sidebar.form.controls[name].field.accessibleName() if name != "step" else "Step"
    assert pane.message.label.text().startswith(label)
    top = min(frame.box.top for frame in pane.view.page.frames.values())
    assert pane.message.geometry().bottom() < top
