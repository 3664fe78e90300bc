"""Driving the real window with real events, for tests, benchmarks and screenshots."""

import time
import warnings

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from hvgui.figure.layout.grips import grip_at

KEY = Qt.Key
CONTROL = Qt.KeyboardModifier.ControlModifier
NO_KEYS = Qt.KeyboardModifier.NoModifier
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def run_events(milliseconds):
    """Unlike QTest.qWait, a real event loop lets go of the GIL for the compute thread."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        run_events(3)


def settle(pane, seconds=30):
    """Wait for the finished picture of the present parameters, at the present size."""
    run_events(1)
    wait_until(lambda: pane.view.updater.is_settled and pane.view.page is not None, seconds)
    run_events(1)
    return pane


def show_panel(window, panel_id, preset=None):
    window.area.open_panel(panel_id)
    pane = window.area.pane(panel_id)
    if preset:
        pane.editor.load_preset(preset)
    return settle(pane)


def _send(widget, kind, place, button, buttons, keys=NO_KEYS):
    place = QPointF(place)
    event = QMouseEvent(kind, place, widget.mapToGlobal(place), button, buttons, keys)
    QApplication.sendEvent(widget, event)


def press(widget, place, button=LEFT, keys=NO_KEYS):
    _send(widget, QEvent.Type.MouseButtonPress, place, button, button, keys)


def move(widget, place, buttons=LEFT):
    _send(widget, QEvent.Type.MouseMove, place, NONE, buttons)


def release(widget, place, button=LEFT):
    _send(widget, QEvent.Type.MouseButtonRelease, place, button, NONE)


def wheel(widget, place, notches, keys=Qt.KeyboardModifier.ControlModifier):
    turn, phase = QPoint(0, round(120 * notches)), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(place, widget.mapToGlobal(place), QPoint(), turn, NONE, keys, phase, False)
    QApplication.sendEvent(widget, event)


def background_of(view, plot):
    """A place in the plot that is on no grip, if there is one."""
    box, page = view.page.frames[plot].box, view.page
    shares = (0.55, 0.3, 0.8, 0.12)
    places = [(box.left + x * box.width, box.top + y * box.height) for x in shares for y in shares]
    free = (place for place in places if not grip_at(page.grips, *place, reach=page.canvas.em))
    return QPointF(*next(free, places[0]))


def click(widget, place, button=LEFT):
    press(widget, place, button)
    release(widget, place, button)


def drag(widget, start, end, keys=NO_KEYS):
    press(widget, start, keys=keys)
    for part in (0.5, 1.0):
        move(widget, start + (end - start) * part)
    release(widget, end)


def key(which, modifiers=NO_KEYS):
    QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), which, modifiers)
    run_events(1)


def push(button):
    QTest.mouseClick(button, LEFT)


def submenu(menu, action):
    """In PySide 6.9, `action.menu()` gives the menu to Python, which then deletes it."""
    return next(each for each in menu.findChildren(QMenu) if each.menuAction() is action)


def slide_to(control, *fractions):
    slider = control.slider
    press(slider, slider.place_of(fractions[0]))
    for fraction in fractions:
        move(slider, slider.place_of(fraction))
    release(slider, slider.place_of(fractions[-1]))


def pixels_of(widget):
    """What a widget shows, as RGB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def grip_place(pane, key, element=0):
    grip = next(grip for grip in pane.view.page.grips if grip.key == key)
    return QPointF(*grip.points[element])


def drop(widget, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    rest = Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        entering = QDragEnterEvent(QPoint(50, 50), *rest)  # older Qt has no other constructor
    QApplication.sendEvent(widget, entering)
    QApplication.sendEvent(widget, QDropEvent(QPointF(50, 50), *rest))


def question(window):
    """The question that is on show, if any."""
    return next((box for box in window.findChildren(QMessageBox) if box.isVisible()), None)


def answer(window, text):
    next(
        each for each in question(window).buttons() if each.text().replace("&", "") == text
    ).click()
    run_events(1)
