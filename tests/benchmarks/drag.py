"""python -m tests.benchmarks.drag [PANEL ...]

Drags each panel's main control from end to end in the real window at 1920x1080, and times each
move from the mouse event to the finished paint.
"""

import json
import statistics
import sys
import time

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from PySide6.QtCore import QEventLoop, QPointF, QTimer

from hvgui.base.cache import clear_cache
from hvgui.lecture import Scene
from hvgui.model import resolved
from tests import driving
from tests.benchmarks.notebook import notebook_frame

MAIN_CONTROLS = {
    "phase-space": "sigma",
    "gbr": "lam",
    "laplace": "alpha",
    "search": "target_mean",
    "em": "temperature",
    "marginals": "circle_mass",
    "detection": "amplitude",
    "robust": "sigma",
    "stop-sign": "step",
    "mean-field": "coupling",
    "manhattan": "turn",
    "labeling": "vertical",
    "motion": "smoothness",
    "parsing": "stiffness",
    "parts": "stiffness",
    "max-margin": "temperature",
    "latent-svm": "step",
}
HANDLES = {"manhattan": "compass"}  # dragged in the figure, not by their slider
MOVES, BASELINE_FRAMES = 120, 12


def time_move(pane, widget, place):
    """Milliseconds until the picture of the new value is painted and flushed."""
    loop, session = QEventLoop(), pane.session

    def stop_if_current():
        if (
            pane.view.page is session.shown.page
            and session.shown.outcome.scene.params is session.params
        ):
            loop.quit()  # takes effect once Qt has finished this paint and flushed it

    pane.view.painted.connect(stop_if_current)
    patience = QTimer(singleShot=True, interval=5000)
    patience.timeout.connect(lambda: loop.exit(1))
    patience.start()
    start = time.perf_counter()
    driving.move(widget, place)
    assert loop.exec() == 0, "the move was never painted"
    elapsed = 1000 * (time.perf_counter() - start)
    pane.view.painted.disconnect(stop_if_current)
    return elapsed


def track(pane, name, handle):
    """The widget to drag, where to press it, and places from end to end that give new values."""
    fractions = [step / MOVES for step in range(MOVES + 1)]
    if handle:
        grip = next(grip for grip in pane.view.page.grips if grip.key == handle)
        box, start = grip.frame.box, QPointF(*grip.points[0])
        places = [QPointF(box.left + part * box.width, start.y()) for part in fractions]
        return pane.view.viewport(), start, [at for at in places if abs(at.x() - start.x()) > 2]
    if name == "step":
        slider, last = pane.transport.scrubber, pane.session.shown.outcome.timeline.last
        by_step = {round(part**2 * last, 2): part for part in fractions[:-1]}
        return slider, slider.place_of(1), [slider.place_of(part) for part in by_step.values()]
    control, opening = pane.sidebar.form.controls[name], resolved(pane.session.params, name)
    slider, by_value = control.slider, {control.kind.at(part): part for part in fractions}
    by_value.pop(opening, None)
    start = slider.place_of(control.kind.fraction(opening))
    return slider, start, [slider.place_of(part) for part in by_value.values()]


def time_drag(pane, widget, start, places):
    """The time of each move, and the scene that it led to."""
    times, scenes = [], []
    driving.press(widget, start)
    for place in places:
        times.append(time_move(pane, widget, place))
        scenes.append(Scene(pane.session.panel, pane.session.params))
        driving.run_events(4)
    driving.release(widget, places[-1])
    assert len({scene.params for scene in scenes}) == len(scenes), "a value was repeated"
    return times, scenes


def time_baseline(opening, scenes, page):
    clear_cache()  # forget the drag, then warm up on the opening state as the window did
    notebook_frame(opening, page)
    times = []
    for scene in scenes[:: len(scenes) // BASELINE_FRAMES]:
        start = time.perf_counter()
        notebook_frame(scene, page)
        times.append(1000 * (time.perf_counter() - start))
    return times


def measure(window, panel_id):
    pane = driving.show_panel(window, panel_id)
    driving.run_events(400)
    driving.wait_until(lambda: not window.compute.busy())  # the notes
    opening, page = Scene(pane.session.panel, pane.session.params), pane.view.page
    times, scenes = time_drag(pane, *track(pane, MAIN_CONTROLS[panel_id], HANDLES.get(panel_id)))
    driving.settle(pane)
    baseline = statistics.median(time_baseline(opening, scenes, page))
    return {
        "panel": panel_id,
        "p50_ms": round(statistics.median(times), 1),
        "p95_ms": round(statistics.quantiles(times, n=20)[-1], 1),
        "speedup": round(baseline / statistics.median(times), 1),
        "baseline_ms": round(baseline, 1),
    }


def main(panel_ids):
    unknown = set(panel_ids) - set(MAIN_CONTROLS)
    if unknown:
        sys.exit(f"Unknown panel {min(unknown)!r}. Choose from: {', '.join(MAIN_CONTROLS)}.")
    window = open_window()
    for panel_id in panel_ids or MAIN_CONTROLS:
        print(json.dumps(measure(window, panel_id)), flush=True)
    window.close()


if __name__ == "__main__":
    main(sys.argv[1:])
