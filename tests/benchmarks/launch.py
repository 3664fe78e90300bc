"""python -m tests.benchmarks.launch

Times a new process from its start to the first painted figure, against one that only imports
numpy and Qt's widgets. Before that, it opens each panel in one window, and reports the wait for its
picture and the longest that the window then stood still.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.desktop import ensure_display, open_window

_RUNS = 5
_BARE = "import numpy, PySide6.QtWidgets; print(flush=True)"
# The watcher joins in once Qt has started, so that modules load as they do in a real launch.
_UNTIL_PAINTED = """
import gc, os, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.disable()
from hvgui.cli import main
from hvgui.gui import startup

def create_and_watch(create=startup._create_application):
    application = create()
    from hvgui.gui.view.page_view import PageView
    paint = PageView.paintEvent
    def paint_and_leave(view, event):
        paint(view, event)
        if view.page:
            print(flush=True)
            os._exit(0)
    PageView.paintEvent = paint_and_leave
    return application

startup._create_application = create_and_watch
main(sys.argv[1:])
"""


def seconds_to_first_line(code, *arguments):
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {"XDG_CONFIG_HOME": settings, "XDG_DATA_HOME": settings}
        start, command = time.perf_counter(), [sys.executable, "-c", code, *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            assert process.stdout.readline(), "the program ended before it painted"
            return time.perf_counter() - start


def first_opening(window, panel_id):
    from PySide6.QtCore import QTimer

    from tests import driving

    beats, pulse = [time.perf_counter()], QTimer(interval=2)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    driving.show_panel(window, panel_id)
    wait = time.perf_counter() - beats[0]
    driving.run_events(400)
    driving.wait_until(lambda: not window.compute.busy())  # the notes
    stall = max(after - before for before, after in pairwise(beats))
    return {"first_opening_s": round(wait, 2), "longest_stall_s": round(stall, 2)}


def main():
    compileall.compile_dir(Path(__file__).parents[2] / "hvgui", quiet=1)  # as installing does
    ensure_display()
    window = open_window()  # first, because our own Xvfb ends with its last client
    from hvgui.panels.catalogue import BUILT_IN

    panel_ids = [listing.id for listing in BUILT_IN]

    openings = {panel_id: first_opening(window, panel_id) for panel_id in panel_ids}
    window.close()
    bare = statistics.median(seconds_to_first_line(_BARE) for _ in range(_RUNS))
    # In rounds, so that a slow spell of the machine does not fall on one panel.
    rounds = [
        {panel_id: seconds_to_first_line(_UNTIL_PAINTED, panel_id) for panel_id in panel_ids}
        for _ in range(_RUNS)
    ]
    medians = {each: statistics.median(times[each] for times in rounds) for each in panel_ids}
    for panel_id, first in medians.items():
        result = {
            "panel": panel_id,
            "first_paint_s": round(first, 2),
            "times_phase_space": round(first / medians["phase-space"], 2),
            "times_bare_imports": round(first / bare, 1),
        }
        print(json.dumps(result | openings[panel_id]), flush=True)


if __name__ == "__main__":
    main()
