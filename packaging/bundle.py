"""Build the archive for the system that this Python runs on. `make bundle` prepares that Python."""

import os
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent
SYSTEM = "windows" if sys.platform == "win32" else "linux"
VERSION = runpy.run_path(str(HERE.parent / "hvgui" / "base" / "version.py"))["__version__"]
MOST_BYTES = 150 * 10**6


def _pack(folder: Path) -> Path:
    name = HERE.parent / "dist" / f"hvgui-{VERSION}-{SYSTEM}"
    name.parent.mkdir(exist_ok=True)
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(name), "zip", folder.parent, folder.name))
    path = Path(f"{name}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:  # 9 is far slower
        archive.add(folder, folder.name)
    return path


def main() -> None:
    work = HERE.parent / "build" / "bundle" / SYSTEM
    extras = work / "extras"
    shutil.rmtree(extras, ignore_errors=True)
    shutil.copytree(HERE / SYSTEM, extras)
    os.environ["HVGUI_EXTRAS"] = str(extras)
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={work}/work", f"--distpath={work}"]
    PyInstaller.__main__.run([str(HERE / "hvgui.spec"), *options])
    shutil.copytree(extras, work / "hvgui", dirs_exist_ok=True)
    if SYSTEM == "linux":  # Python's own libraries may carry megabytes of debugging symbols
        inside = work / "hvgui" / "_internal"
        libraries = [*inside.glob("libpython*"), *inside.glob("python*/lib-dynload/*.so")]
        subprocess.run(["strip", "--strip-debug", *libraries], check=True)

    archive = _pack(work / "hvgui")
    size = archive.stat().st_size
    print(f"{archive.name}: {size / 10**6:.0f} MB")
    if size > MOST_BYTES:
        sys.exit(f"That is over the limit of {MOST_BYTES // 10**6} MB.")


if __name__ == "__main__":
    main()
