"""Use a bundle, or an installed hvgui, outside the checkout. It needs a screen: see desktop.sh.

python3 -m tests.platforms.smoke dist/hvgui-0.1.0-windows.zip
python3 -m tests.platforms.smoke some/venv/bin/hvgui
"""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.platforms.outside import running, saved_scene, wait_for, window_named, xdotool

ROOT = Path(__file__).resolve().parents[2]
WINE = str(ROOT / "packaging" / "wine.sh")
WINE_USERS = ROOT / "build" / "wine" / "prefix" / "drive_c" / "users"

# Places in the panel own-model, in a window of this size.
SIZE = 1280, 720
HANDLE = 181, 286
FORMULA_FIELD = 1130, 190

# What each format's file holds near its start.
MARKS = {
    "em.pdf": b"%PDF",
    "em.svg": b"<svg",
    "em.png": b"PNG",
    "em.csv": b",",
    "em.gif": b"GIF89a",
    "em.pptx": b"PK",
    "em.html": b"<html",
    "em.hvgui": b'"em"',
}


@dataclass
class Program:
    """How to start hvgui, and where it autosaves."""

    console: list[str]
    window: list[str]
    home: Path

    def run(self, *words: str, status: int = 0) -> str:
        done = subprocess.run(
            [*self.console, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300
        )
        said = done.stdout.decode("utf-8")
        assert done.returncode == status, f"hvgui {' '.join(words)}: {said}"
        return said


def unpack(archive: Path, folder: Path) -> Program:
    shutil.unpack_archive(archive, folder)
    bundle = folder / "hvgui"
    assert (bundle / "licences" / "LGPL-3.txt").is_file()
    if archive.suffix == ".zip":
        for state in WINE_USERS.glob("*/AppData/Local/hvgui"):
            shutil.rmtree(state)
        console, window = (str(bundle / name) for name in ("hvgui.exe", "hvgui-window.exe"))
        return Program([WINE, console], [WINE, window], WINE_USERS)
    command = [shutil.which("env"), "PATH=/nowhere", str(bundle / "hvgui")]  # so no Python is found
    return Program(command, command, Path.cwd())


def enter(text: str) -> None:
    """Replace the text of the field that has the focus."""
    xdotool("key", "ctrl+a")
    xdotool("type", text)
    xdotool("sleep", 0.5, "key", "Return")


def use_the_window(program: Program) -> None:
    def setting(name: str) -> object:
        return saved_scene(program.home).get("parameters", {}).get(name)

    def drag() -> object:
        xdotool("mousemove", "--window", window, *HANDLE, "sleep", 0.3, "mousedown", 1)
        for _ in range(5):
            xdotool("mousemove_relative", 20, 0, "sleep", 0.1)
        xdotool("mouseup", 1, "sleep", 1)
        return setting("probe")

    with running([*program.window, "own-model"]) as process:
        window = wait_for("the window", lambda: window_named("^hvgui"))
        wait_for("the first autosave", lambda: saved_scene(program.home))
        xdotool("windowsize", "--sync", window, *SIZE, "sleep", 3)
        assert 0.4 < wait_for("the drag to move the slice", drag, 20) < 0.5

        xdotool("mousemove", "--window", window, *FORMULA_FIELD, "click", 1)
        enter("s h^a")
        wait_for("the formula", lambda: "s h^a" in json.dumps(saved_scene(program.home)), 20)

        # The window exports in a child process, which a bundle must be able to start.
        xdotool("key", "ctrl+e")
        dialog = wait_for("the export dialog", lambda: window_named("^Export"), 30)
        time.sleep(2)
        xdotool("key", "Return")
        wait_for("the file dialog", lambda: xdotool("getactivewindow").strip() not in ("", dialog))
        time.sleep(1)
        path = Path("typed.pdf")
        enter(path.name)
        wait_for("the window's export", path.exists, 60)
        assert path.read_bytes().startswith(b"%PDF")

        xdotool("windowactivate", "--sync", window, "sleep", 1, "key", "ctrl+q")
        assert process.wait(30) == 0
    print("The window opened, took a drag and a formula, exported, and quit.")


def export(program: Program, *names: str) -> None:
    for name in names:
        brief = ["--duration", "1", "--fps", "2"] if name.endswith(".gif") else []
        program.run("export", "em", *brief, "-o", name)
        assert MARKS[name] in Path(name).read_bytes()[:2000], name
    print("Exported", *names)


def use_all_that_is_bundled(program: Program) -> None:
    export(program, *MARKS)
    assert "no MP4 encoder" in program.run("export", "em", "-o", "em.mp4", status=2)
    assert "λ" in program.run("list", "gbr")
    # A slide for every panel shows whether a library or a photograph was left out.
    panels = [each["id"] for each in json.loads(program.run("list", "--json"))]
    lecture = json.loads(Path("em.hvgui").read_text("utf-8"))
    lecture["slides"] = [{"scenes": [{"panel": panel}]} for panel in panels]
    Path("all.hvgui").write_text(json.dumps(lecture), "utf-8")
    program.run("export", "all.hvgui", "-o", "all/", "--format", "csv")
    assert len(list(Path("all").iterdir())) == len(panels)
    Path("mine.csv").write_text("x\n1\n2\n7\n9\n")
    assert '"mean": 4.75,' in program.run("run", "robust", "--data", "mine.csv")
    workbook = shutil.copy(ROOT / "tests" / "data" / "cases" / "hidden-sheet.xlsx", "mine.xlsx")
    assert '"mean"' in program.run("run", "robust", "--data", workbook)
    program.run("run", shutil.copy(ROOT / "docs" / "examples" / "coin.py", "coin.py"))
    print(f"Computed {len(panels)} panels, two tables and a panel's file. MP4 was refused.")


def main(target: Path) -> None:
    with TemporaryDirectory(prefix="hvgui smoke ") as folder:
        os.chdir(folder)
        os.environ.pop("PYTHONPATH", None)
        os.environ.update(XDG_CONFIG_HOME=f"{folder}/config", XDG_CACHE_HOME=f"{folder}/cache")
        if target.suffix in (".zip", ".gz"):
            program = unpack(target, Path(folder))
            use_the_window(program)
            use_all_that_is_bundled(program)
        else:
            program = Program([str(target)], [str(target)], Path(folder))
            use_the_window(program)
            export(program, "em.html", "em.pptx")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
