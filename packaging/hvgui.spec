# PyInstaller's recipe for the bundle's folder. `bundle.py` runs it.
import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

import icons
import licences

WINDOWS = sys.platform == "win32"
EXTRAS = Path(os.environ["HVGUI_EXTRAS"])  # what goes beside the programs

# Of scikit-image's pictures, those that the panels show.
PHOTOGRAPHS = {"brick", "grass", "gravel", "horse", "rocket", "chelsea"}
PHOTOGRAPHS |= {"motorcycle_left", "motorcycle_right", "motorcycle_disp"}
# av holds the GPL x264, and readline is GPL too. The rest are only large.
LEFT_OUT = ["av", "pillow_heif", "readline", "tkinter", "networkx", "setuptools", "pkg_resources"]
LEFT_OUT += ["PySide6.QtNetwork", "PySide6.QtDBus", "matplotlib.pyplot", "pyqtgraph.examples"]
LEFT_OUT += ["__main__"]  # PyInstaller would add it, see a change, and never reuse its analysis
# Qt's plugins for a desktop window. The others would bring GTK, and Qt's network and QML modules.
QT_PLUGINS = (
    *("qxcb", "qwayland", "qwindows", "qoffscreen", "xdg-shell", "bradient", "qxdgdesktopportal"),
    *("platforminputcontextplugin", "qsvg", "qjpeg", "qgif", "qico", "windowsstyle"),
)


def is_wanted(name):
    path = Path(name)
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return any(plugin in path.name for plugin in QT_PLUGINS)
    if {"translations", "sample_data"} & set(path.parts):
        return False
    # Software OpenGL is never used, and Windows 10 has its own C library.
    return not path.name.lower().startswith(("opengl32sw", "ucrtbase", "api-ms-win"))


def needed_libraries(binaries):
    """Drop the libraries that only a plugin which was left out had asked for."""
    from PyInstaller.depend.bindepend import get_imports

    spare = {
        Path(name).name: (name, source, kind)
        for name, source, kind in binaries
        if kind == "BINARY" and (Path(name).name.startswith("libQt6") or len(Path(name).parts) == 1)
    }
    kept = [entry for entry in binaries if spare.get(Path(entry[0]).name) != entry]
    spare = {name: entry for name, entry in spare.items() if not is_of_the_desktop(name)}
    kept += [spare.pop(name) for name in list(spare) if name.startswith("libpython")]
    for _, source, _ in kept:  # it grows as it is walked
        kept += [spare.pop(name) for name, _ in get_imports(source) if name in spare]
    return kept


def is_of_the_desktop(library):
    """Every Linux desktop has these, and its own copies suit its drivers, fonts and keymaps."""
    return library.startswith(
        (
            *("libstdc++", "libgcc_s", "libX11", "libXau", "libXdmcp", "libbsd", "libmd."),
            *("libfontconfig", "libfreetype.", "libpng16.", "libxkbcommon", "libdbus-1"),
            *("libglib-2", "libgthread-2", "libpcre2", "libsystemd", "libgcrypt", "libgpg-error"),
            *("libcap.", "liblz4.", "libbrotli", "libzstd."),
        )
    )


# Panels are imported by name, and a panel of your own may import any of our modules.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "hvgui").rglob("*.py")
]
data = [(str(ROOT / "resources"), "hvgui/resources")]
for package in ("ziamath", "ziafont", "latex2mathml", "pptx"):
    data += collect_data_files(package)

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, "scipy.stats", "ziamath.fonts", "ziafont.fonts"],
    datas=data,
    excludes=LEFT_OUT,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
binaries = [entry for entry in analysis.binaries if is_wanted(entry[0])]
if not WINDOWS:
    binaries = needed_libraries(binaries)
files = binaries + [entry for entry in analysis.datas if is_wanted(entry[0])]
sources = {name: source for name, source, _ in analysis.pure}
for path in Path(sources["skimage.data"]).parent.iterdir():
    if path.stem in PHOTOGRAPHS:
        files.append((f"skimage/data/{path.name}", str(path), "DATA"))
# python-pptx reads its templates from "oxml/../templates", so that folder has to exist.
files.append(("pptx/oxml/__init__.py", sources["pptx.oxml"], "DATA"))
# A link to a library that was left out would dangle.
names = {Path(name) for name, _, _ in files}
files = [
    (name, source, kind)
    for name, source, kind in files
    if kind != "SYMLINK" or Path(name).parent / source in names
]

licences.collect([source for _, source, _ in [*analysis.pure, *files]], EXTRAS / "licences")
icon = icons.draw(ROOT / "resources" / "icons" / "hvgui.svg", EXTRAS)

# A Windows program either has a console or cannot print, so there is one of each.
code = PYZ(analysis.pure)
programs = [
    EXE(
        code,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "hvgui",
        icon=str(icon) if WINDOWS else None,
        upx=False,
    )
    for name in (("hvgui", "hvgui-window") if WINDOWS else ("hvgui",))
]
COLLECT(*programs, files, name="hvgui", upx=False)
