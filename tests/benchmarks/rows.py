"""python -m tests.benchmarks.rows

Runs `em` and `robust` on CSV files of 1,000 to 1,000,000 rows, each in a process of its own, from
the file to the finished figure. `growth` is the time per row over that of the size before, so 1 is
in proportion. The last lines are a table at both limits, and one that is refused.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

CHILD = """
import json, os, re, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import hvgui
from hvgui.data import read_table
from pathlib import Path

panel, path = sys.argv[1:]
hvgui.run(panel, data=[0, 1, 3, 7])  # so that imports are not timed
start = time.perf_counter()
try:
    table = read_table(Path(path))
    read = time.perf_counter()
    rows = hvgui.run(panel, data=table).readouts["rows"]
except hvgui.InputError:
    read, rows = time.perf_counter(), "refused"
times = {"read_s": round(read - start, 3), "fit_s": round(time.perf_counter() - read, 3)}
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) // 1000
print(json.dumps({"panel": panel, "rows": rows, **times, "peak_mb": peak}))
"""


def write(path, rows, columns=2):
    """Two clusters, like a geyser's eruptions."""
    random = np.random.default_rng(0)
    values = random.normal(20, 1, (rows, columns)) + 4 * (random.random((rows, 1)) < 0.6)
    names = ",".join(f"v{at}" for at in range(columns))
    np.savetxt(path, values, "%.5f", ",", header=names, comments="")


def measure(panel, path):
    return json.loads(subprocess.check_output([sys.executable, "-c", CHILD, panel, path]))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path, before = Path(folder, "table.csv"), {}
        for rows in (10**3, 10**4, 10**5, 10**6):
            write(path, rows)
            for panel in ("em", "robust"):
                found = measure(panel, path)
                each = (found["read_s"] + found["fit_s"]) / rows
                growth = round(each / before[panel], 2) if panel in before else None
                before[panel] = each
                print(json.dumps(found | {"growth": growth}), flush=True)
        for rows, columns in ((10**6, 22), (3 * 10**6, 2)):
            write(path, rows, columns)
            print(json.dumps(measure("em", path) | {"file_mb": path.stat().st_size // 10**6}))


if __name__ == "__main__":
    main()
