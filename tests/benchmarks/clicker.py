"""python -m tests.benchmarks.clicker [--two-windows] [LECTURE ...]

Presents each shipped lecture at 1920x1080, and times every press of the clicker from the key event
to the finished paint. The unit is a frame of a drag of `phase-space`, timed in the same run.
"""

import json
import statistics
import time
from argparse import ArgumentParser
from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hvgui.gui.lecture.file_actions import SHIPPED
from hvgui.state.presenting import next_state
from tests import driving
from tests.benchmarks.drag import drag_main_control, opened, percentiles

_FRAMES_ALLOWED = 3


def time_press(window):
    """Return the kind of a press, and the milliseconds until its first picture is painted."""
    stage, index = window.presenter.stage, window.lecture.index
    before = [figure.evaluation for figure in stage.figures]
    start = time.perf_counter()
    QTest.keyClick(window.presenter, driving.KEY.Key_PageDown)
    kind = "slide" if window.lecture.index != index else "step"
    if any(figure.updater.is_gliding for figure in stage.figures):
        kind = "glide"
        while all(now.evaluation is old for now, old in zip(stage.figures, before, strict=True)):
            driving.run_events(0)
    while kind != "glide" and not stage.is_settled:
        driving.run_events(0)
    QApplication.sendPostedEvents()  # which paints and flushes every window
    return kind, 1000 * (time.perf_counter() - start)


def walk(window, path, two_windows):
    window.files.open(path)
    screen = window.screen()
    window.present(screen)
    if two_windows:
        window.presenter.start(screen, screen)
    times = {"slide": [], "step": [], "glide": []}
    while next_state(window.store.document):
        driving.wait_until(lambda: window.presenter.is_settled, seconds=120)
        driving.run_events(20)
        kind, milliseconds = time_press(window)
        times[kind].append(milliseconds)
    window.presenter.close()
    return times


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lectures", nargs="*", type=Path, default=SHIPPED.values())
    parser.add_argument("--two-windows", action="store_true", help="with the presenter's screen")
    arguments = parser.parse_args()
    window = open_window()
    frame = statistics.median(drag_main_control(opened(window, "phase-space")).values())
    for path in arguments.lectures:
        for kind, times in walk(window, path, arguments.two_windows).items():
            found = percentiles(times)
            line = {"lecture": path.stem, "kind": kind, "presses": len(times), **found}
            line |= {
                "drag_frame_ms": round(frame, 1),
                "p50_frames": round(found["p50_ms"] / frame, 1),
                "p95_frames": round(found["p95_ms"] / frame, 1),
                "over_three_frames": sum(each > _FRAMES_ALLOWED * frame for each in times),
            }
            print(json.dumps(line), flush=True)
    window.close_without_asking()


if __name__ == "__main__":
    main()
