"""python -m tests.benchmarks.drag [--every | --busy] [PANEL[:PRESET] ...]

Drags each panel's main control from end to end in the real window at 1920x1080, and times each
move from the mouse event to the finished paint.
"""

import gc
import json
import statistics
import tempfile
import time
from argparse import ArgumentParser
from functools import partial
from itertools import islice
from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from hvgui.base.cache import clear_cache
from hvgui.base.progress import finish
from hvgui.export import ExportTask
from hvgui.gui.controls.values import NumberControl
from hvgui.lecture import Slide
from hvgui.model.parameters import letter_names
from hvgui.panels.catalogue import BUILT_IN
from hvgui.scene import Scene, evaluate
from tests import driving
from tests.benchmarks.baselines import InPlace, notebook_frame
from tests.benchmarks.moves import handle_track, slider_track, time_drag, timed_moves

HANDLES = {"manhattan": "compass"}  # dragged in the figure, not by their slider
MOVES, BRIEF_MOVES, BASELINE_FRAMES = 120, 16, 12


def percentiles(times):
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]
    return {"p50_ms": round(statistics.median(times), 1), "p95_ms": round(slow, 1)}


def opened(window, target):
    panel_id, _, preset = target.partition(":")
    pane = driving.show_panel(window, panel_id, preset)
    pane.sidebar.reset.click()
    driving.run_events(400)
    driving.wait_until(lambda: not window.compute.busy())  # the notes
    return driving.settle(pane)


def main_track(pane):
    panel_id = pane.editor.panel.id
    if panel_id in HANDLES:
        grip = next(grip for grip in pane.view.page.grips if grip.key == HANDLES[panel_id])
        return handle_track(pane, grip, MOVES)
    name = pane.editor.panel.main_control
    if not pane.editor.panel.parameters[name].when(pane.editor.params):
        name = letter_names(pane.editor.params)[0]  # a typed model has its own
    return slider_track(pane, name, MOVES)


def drag_main_control(pane):
    return time_drag(pane, main_track(pane))


def time_baseline(show, opening, scene):
    clear_cache()  # forget the drag, then warm up on the opening state as the window did
    finish(evaluate(opening))
    gc.collect()  # the window leaves it off, and old figures would slow the baseline
    start = time.perf_counter()
    show(scene)
    return 1000 * (time.perf_counter() - start)


def against_baselines(window, panel_id):
    """The drag pauses for each of the notebook's frames, since a machine's speed may drift."""
    pane = opened(window, panel_id)
    opening, page = Scene(pane.editor.panel, pane.editor.params), pane.view.page
    notebook = partial(notebook_frame, page=page)
    notebook(opening)
    track = main_track(pane)
    moves, length = timed_moves(pane, track), max(len(track.places) // BASELINE_FRAMES, 3)
    times, scenes, baselines, speedups = [], [], [], []
    # The first move after a pause refills the caches, and is left out.
    while stretch := dict(islice(moves, 1, length)):
        scenes.append(list(stretch)[len(stretch) // 2])
        baselines.append(time_baseline(notebook, opening, scenes[-1]))
        speedups.append(baselines[-1] / statistics.median(stretch.values()))
        times += stretch.values()
    canvas = InPlace(opening, page)
    canvas.show(opening)
    in_place = statistics.median(time_baseline(canvas.show, opening, scene) for scene in scenes)
    canvas.close()
    return percentiles(times) | {
        "speedup": round(statistics.median(speedups), 1),
        "baseline_ms": round(statistics.median(baselines), 1),
        "in_place_speedup": round(in_place / statistics.median(times), 1),
        "in_place_ms": round(in_place, 1),
    }


def every_control(window, panel_id):
    """Each slider and handle, in the first preset that shows it."""
    pane, results = opened(window, panel_id), {}
    form = pane.sidebar.form
    main_ms = statistics.median(drag_main_control(pane).values())
    form.more.click()
    for preset in pane.editor.panel.presets:
        driving.show_panel(window, panel_id, preset.name)
        tracks = {
            name: partial(slider_track, pane, name)
            for name, control in form.controls.items()
            if isinstance(control, NumberControl) and control.slider.isVisible()
        }
        tracks |= {"step": partial(slider_track, pane, "step")} if pane.playback else {}
        for grip in pane.view.page.grips:
            tracks[f"{grip.plot}/{grip.key}"] = partial(handle_track, pane, grip)
        for name in [name for name in tracks if name not in results]:
            if times := time_drag(pane, tracks[name](BRIEF_MOVES)):
                results[name] = percentiles(list(times.values()))
            driving.show_panel(window, panel_id, preset.name)
    form.more.click()
    medians = {name: each["p50_ms"] for name, each in results.items()}
    ranked = sorted(medians, key=medians.get, reverse=True)
    return {
        "worst": ranked[0],
        **results[ranked[0]],
        "main_ms": round(main_ms, 1),
        "over_three_times": [name for name in ranked if medians[name] > 3 * main_ms],
        "medians_ms": {name: medians[name] for name in ranked},
    }


def while_busy(window, panel_id):
    """While another panel trains, and an animation exports."""
    learner = driving.show_panel(window, "labeling" if panel_id == "parsing" else "parsing")
    pane, scene = opened(window, panel_id), Scene.of("gbr")
    with tempfile.TemporaryDirectory() as folder:
        sweep = scene.whole_sweep("lam", "log_evidence_ratio")
        learner.training.train.click()
        window.exporter.export(ExportTask((Slide.of(scene),), Path(folder, "a.gif"), sweep=sweep))
        driving.run_events(1000)
        times = drag_main_control(pane)
        throughout = learner.training.running and not Path(folder, "a.gif").exists()
        learner.training.cancel.click()
        window.exporter.cancel()
    return percentiles(list(times.values())) | {"busy_throughout": throughout}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("panels", nargs="*", metavar="PANEL")
    for flag, measure in (("--every", every_control), ("--busy", while_busy)):
        parser.add_argument(
            flag, action="store_const", const=measure, dest="measure", help=measure.__doc__
        )
    arguments = parser.parse_args()
    known = [listing.id for listing in BUILT_IN]
    if unknown := {target.partition(":")[0] for target in arguments.panels} - set(known):
        parser.error(f"Unknown panel {min(unknown)!r}. Choose from: {', '.join(known)}.")
    window, measure = open_window(), arguments.measure or against_baselines
    for panel_id in arguments.panels or known:
        print(json.dumps({"panel": panel_id} | measure(window, panel_id)), flush=True)
    window.close()


if __name__ == "__main__":
    main()
