"""The licences of all that a bundle holds, found from the files that went into it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|authors", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")  # Debian's; under Wine it is on the current drive


def _key(path: object) -> str:
    return os.path.normcase(os.path.realpath(str(path)))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _of_distribution(package: Distribution, folder: Path) -> str:
    """Copy its notices and its metadata, and return its line of the index."""
    about = package.metadata
    target = folder / package.name
    for file in package.files or ():
        is_notice = _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi")
        if is_notice or file.name == "METADATA":
            _copy(Path(file.locate()), target.joinpath(*file.parts[1:]))
    classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
    name = about.get("License-Expression") or ", ".join(each.split(" :: ")[-1] for each in classes)
    return f"{package.name} {package.version}: {name or about.get('License', '?').splitlines()[0]}"


def _of_conda(sources: set[str], folder: Path) -> list[str]:
    """Do the same for the Windows Python and its libraries, and take their files from `sources`."""
    lines = []
    for record in sorted(Path(sys.base_prefix, "conda-meta").glob("*.json")):
        about = json.loads(record.read_text("utf-8"))
        if used := sources & {_key(Path(sys.base_prefix, file)) for file in about["files"]}:
            sources -= used
            texts = Path(about["extracted_package_dir"], "info", "licenses")
            shutil.copytree(texts, folder / about["name"], dirs_exist_ok=True)
            lines.append(f"{about['name']} {about['version']}: {about['license']}")
    return lines


def _of_debian(sources: set[str], folder: Path) -> list[str]:
    """Do the same for the libraries that came from the system."""
    packages = set()
    for source in [each for each in sources if ".so" in Path(each).name]:
        query = ["dpkg-query", "--search", source, source.removeprefix("/usr")]
        if owner := subprocess.run(query, capture_output=True, text=True).stdout.split(":")[0]:
            packages.add(owner)
            sources.remove(source)
    for package in packages:
        _copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright")
    return [f"{package}, from Debian: see its folder" for package in sorted(packages)]


def collect(files: Iterable[str | None], folder: Path) -> None:
    """Fill the folder. Stop the build if a file came from nowhere that is known."""
    sources = {_key(file) for file in files if file and Path(file).is_absolute()}
    lines = [_of_distribution(distribution("pyinstaller"), folder) + " (only its launcher is here)"]
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        site = _key(package.locate_file(""))
        used = sources & {os.path.normcase(Path(site, file)) for file in package.files or ()}
        sources -= used
        if used and package.name not in ("hvgui", "pyinstaller"):
            lines.append(_of_distribution(package, folder))
    lines += _of_conda(sources, folder)
    if sys.platform == "linux":
        lines += _of_debian(sources, folder)
        _copy(Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), folder / "python" / "LICENSE.txt")
        _copy(next(Path("/usr/share/doc").glob("libicu*/copyright")), folder / "ICU.txt")  # in Qt
        lines.append(f"python {sys.version.split()[0]}: Python-2.0")
    known = tuple(map(_key, (_HERE.parent, sysconfig.get_path("stdlib"))))
    if unknown := [
        each for each in sources if not each.startswith(known) and "libpython" not in each
    ]:
        raise SystemExit(f"No licence is known for {unknown}")
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):  # others refer to these, but do not hold them
        _copy(_COMMON / name, folder / f"{name}.txt")
    _copy(_HERE.parent / "resources" / "photographs" / "CREDITS.txt", folder / "PHOTOGRAPHS.txt")
    notice = (_HERE / "licences.txt").read_text("utf-8")
    text = notice.format(qt=distribution("PySide6-Essentials").version, index="\n".join(lines))
    (folder / "README.txt").write_text(text, "utf-8")
