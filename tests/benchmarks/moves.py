"""Dragging a slider or a handle in the real window, and timing each move."""

import time
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtWidgets import QWidget

from hvgui.scene import Scene
from tests import driving

_PATIENCE_MS = 20_000
_NO_PAINT_MS = 1000  # a new value may leave the picture as it was


class Track(NamedTuple):
    widget: QWidget
    start: QPointF
    places: list[QPointF]


def slider_track(pane, name, moves):
    """From end to end, with no value twice."""
    fractions = [step / moves for step in range(moves + 1)]
    if name == "step":
        slider, last = pane.playback.scrubber, pane.view.evaluation.timeline.last
        by_value = {round(part**2 * last, 2): part for part in fractions[:-1]}
    else:
        control = pane.sidebar.form.controls[name]
        slider, by_value = control.slider, {control.kind.at(part): part for part in fractions}
    start = slider.place_of(slider.value() / slider.maximum())
    return Track(slider, start, [slider.place_of(part) for part in by_value.values()])


def handle_track(pane, grip, moves):
    """Right across its plot."""
    box, (x, y) = grip.frame.box, grip.points[0]
    parts = [step / moves for step in range(moves + 1)]
    if grip.along == "y":
        places = [QPointF(x, box.top + part * box.height) for part in parts]
    else:
        places = [QPointF(box.left + part * box.width, y) for part in parts]
    return Track(pane.view, QPointF(x, y), places)


def time_move(pane, widget, place):
    """Milliseconds until the new value's picture is painted and flushed; None if there is none."""
    loop, editor, before = QEventLoop(), pane.editor, pane.editor.params
    patience = QTimer(singleShot=True, interval=_PATIENCE_MS)
    patience.timeout.connect(lambda: loop.exit(1))

    def is_current():
        return pane.view.evaluation.scene.params == editor.params

    def shown():
        if is_current():
            patience.start(_NO_PAINT_MS)

    def painted():
        if is_current() and pane.view.page is pane.view.updater.latest.page:
            loop.quit()  # takes effect once Qt has finished this paint and flushed it

    pane.view.updater.rendered.connect(shown)
    pane.view.painted.connect(painted)
    patience.start()
    start = time.perf_counter()
    driving.move(widget, place)
    timed = editor.params != before and loop.exec() == 0
    elapsed = 1000 * (time.perf_counter() - start)
    pane.view.updater.rendered.disconnect(shown)
    pane.view.painted.disconnect(painted)
    assert is_current(), "the move was never shown"
    return elapsed if timed else None


def timed_moves(pane, track):
    """Yields the scene and the time of each move that led to a new picture, but for a repeat."""
    driving.press(track.widget, track.start)
    seen = {pane.editor.params}
    for place in track.places:
        elapsed = time_move(pane, track.widget, place)
        if elapsed and pane.editor.params not in seen:
            yield Scene(pane.editor.panel, pane.editor.params), elapsed
        seen.add(pane.editor.params)
        driving.run_events(4)
    driving.release(track.widget, track.places[-1])
    driving.settle(pane)


def time_drag(pane, track):
    """The time of each move, by its scene."""
    return dict(timed_moves(pane, track))
