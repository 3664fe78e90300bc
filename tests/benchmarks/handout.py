"""python -m tests.benchmarks.handout [--to ENDING] [SLIDES ...]

Exports lectures of several lengths, each in a process of its own, and gives the time and the peak
memory. The slides are the figures of the first shipped lecture, over and over.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path

from hvgui.base.files import resource
from hvgui.lecture.files import open_lecture, save_lecture


def measure(slides, ending, folder):
    save_lecture(folder / "long.hvgui", slides)
    command = [sys.executable, "-m", "hvgui", "export", "long.hvgui", "-o", f"long.{ending}"]
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return {
        "slides": len(slides),
        "seconds": round(time.perf_counter() - start),
        "peak_mb": round(usage.ru_maxrss / 1000),
        "file_mb": round((folder / f"long.{ending}").stat().st_size / 1e6, 1),
    }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lengths", nargs="*", type=int, default=[50, 500], metavar="SLIDES")
    parser.add_argument("--to", default="pdf", metavar="ENDING")
    arguments = parser.parse_args()
    lecture = open_lecture(resource("lectures", "hidden-variables.hvgui"))
    figures = [slide for slide in lecture if slide.scenes]
    first = None
    for length in arguments.lengths:
        with tempfile.TemporaryDirectory() as folder:
            found = measure(tuple(islice(cycle(figures), length)), arguments.to, Path(folder))
        first = first or found
        ratio = round(found["peak_mb"] / first["peak_mb"], 2)
        print(json.dumps(found | {"memory_ratio": ratio}), flush=True)


if __name__ == "__main__":
    main()
