"""python -m tests.benchmarks.steadiness [--actions 20000] [--seed 0]

Opens every panel, and lets the random user loose. It stops at the first exception, hang or stale
picture, and prints the memory in use as it goes. `held_mb` is what is left once it has freed
memory, as the program does every 20 s. Linux only.
"""

import faulthandler
import json
import re
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from hvgui.gui.shell.memory import free_memory
from hvgui.panels import all_panels
from tests import driving
from tests.random_user import RandomUser

_BATCH, _HANG_S = 500, 900


def megabytes(name):
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faulthandler.enable()
    window, start = open_window(), time.perf_counter()
    for panel in all_panels():
        driving.show_panel(window, panel.id)
    with tempfile.TemporaryDirectory() as folder:
        user = RandomUser(window, Path(folder), arguments.seed)
        while (left := arguments.actions - user.done.total()) > 0:
            faulthandler.dump_traceback_later(_HANG_S, exit=True)
            user.act(min(left, _BATCH))
            memory = {"memory_mb": megabytes("VmRSS"), "peak_mb": megabytes("VmHWM")}
            free_memory()
            memory["held_mb"] = megabytes("VmRSS")
            seconds = round(time.perf_counter() - start)
            print(
                json.dumps({"actions": user.done.total(), "seconds": seconds} | memory), flush=True
            )
        print(json.dumps(user.done))
        window.close_without_asking()


if __name__ == "__main__":
    main()
