"""What macOS sends and expects, acted out with synthetic events."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget

from hvgui.lecture.files import save_lecture
from tests.driving import KEY, run_events
from tests.slides import LECTURE


def test_a_lecture_that_is_double_clicked_arrives_as_an_event(window, tmp_path):
    save_lecture(tmp_path / "my talk.hvgui", LECTURE)
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(tmp_path / "my talk.hvgui")))
    assert window.lecture.slides == LECTURE


def test_backspace_deletes_a_slide(window):
    window.lecture.begin(LECTURE)
    QTest.keyClick(window.organiser.slides, KEY.Key_Backspace)
    assert window.lecture.slides == LECTURE[1:]


def test_floating_docks_stay_when_another_program_is_in_front(window):
    window.area.toggle_floating()
    run_events(10)
    stays = Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow
    assert all(dock.testAttribute(stays) for dock in window.findChildren(QDockWidget))


def test_full_screen_and_presenting_have_keys_that_a_mac_can_press(window):
    keys = {action.text(): action.shortcuts() for action in window.findChildren(QAction)}
    own = QKeySequence.keyBindings(QKeySequence.StandardKey.FullScreen)
    assert all(each in keys["F&ull Screen"] for each in (*own, QKeySequence("F11")))
    assert QKeySequence("Ctrl+Return") in keys["&Present"]
    every = [each.toString() for shortcuts in keys.values() for each in shortcuts]
    assert len(every) == len(set(every))  # Qt obeys no key that is claimed twice
