"""python -m tests.benchmarks.scale [PANEL[:PRESET] ...]

Drags each panel's main control in a window of 1920x1080, at scale factors of 1 and 2. Qt fixes the
factor at launch, so each has a process of its own, and the two take turns.
"""

import json
import multiprocessing
import os
import statistics
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache

FACTORS = (1, 2)


@cache
def window_at(factor):
    os.environ["QT_SCALE_FACTOR"] = str(factor)
    from tests.benchmarks.desktop import open_window

    return open_window()


def median_ms(target, factor):
    window = window_at(factor)
    from tests.benchmarks.drag import drag_main_control, opened

    assert window.devicePixelRatio() == factor
    return statistics.median(drag_main_control(opened(window, target)).values())


def close_window(factor):
    window_at(factor).close_without_asking()


def main():
    from hvgui.panels.catalogue import BUILT_IN

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("panels", nargs="*", metavar="PANEL")
    targets = parser.parse_args().panels or [listing.id for listing in BUILT_IN]
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        processes = {each: stack.enter_context(ProcessPoolExecutor(1, spawn)) for each in FACTORS}
        for target in targets:
            plain, doubled = (
                processes[each].submit(median_ms, target, each).result() for each in FACTORS
            )
            times = {"at_1_ms": round(plain, 1), "at_2_ms": round(doubled, 1)}
            print(json.dumps({"panel": target} | times | {"cost": round(doubled / plain, 2)}))
        for factor, process in processes.items():
            process.submit(close_window, factor).result()


if __name__ == "__main__":
    main()
