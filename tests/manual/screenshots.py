"""python -m tests.manual.screenshots [--all FOLDER] [--size 1280x720] [--theme dark]

Photographs the real window: the README's picture, or with --all every preset of every panel.
"""

from argparse import ArgumentParser
from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from hvgui.gui.lecture.document import INTRODUCTION
from hvgui.panels import PANELS
from tests import driving

_README_PICTURE = Path(__file__).parents[2] / "docs" / "images" / "window.png"


def photograph(window, panel_id, preset, path):
    driving.show_panel(window, panel_id, preset)
    driving.run_events(250)
    driving.wait_until(lambda: not window.compute.busy())  # the notes
    assert window.grab().save(str(path))


def wait_for_thumbnails(window):
    scenes, count = window.editor.scenes, -1
    while len(scenes.thumbnails) > count:
        count = len(scenes.thumbnails)
        driving.run_events(1000)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--all", metavar="FOLDER", type=Path)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--theme", default="light")
    arguments = parser.parse_args()
    window = open_window(*map(int, arguments.size.split("x")))
    window.appearance.set_theme(arguments.theme)
    if arguments.all:
        arguments.all.mkdir(parents=True, exist_ok=True)
        for panel in PANELS:
            for preset in panel.presets:
                photograph(
                    window, panel.id, preset.name, arguments.all / f"{panel.id}-{preset.name}.png"
                )
    else:
        window.document.open(INTRODUCTION)
        wait_for_thumbnails(window)
        photograph(window, "gbr", None, _README_PICTURE)
    window.close()


if __name__ == "__main__":
    main()
