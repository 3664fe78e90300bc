"""python -m tests.gui.walk LECTURE [FOLDER]

Presents a lecture on two screens, to its end and back, by the clicker's keys alone, and fails if
any state differs between the two ways. The audience's pictures are saved in the folder, if given.
"""

import sys
from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

import numpy as np
from PIL import Image

from hvgui.scene import changes
from hvgui.state.presenting import position, state_on_show
from tests.driving import KEY, key, pixels_of, wait_until


def seen(window):
    presenter, document = window.presenter, window.store.document
    wait_until(lambda: presenter.stage.is_settled, seconds=120)
    state = state_on_show(document)
    assert state == document.slide.after(document.step)
    assert tuple(figure.evaluation.scene for figure in presenter.stage.figures) == state.scenes
    return position(document), np.array(Image.fromarray(pixels_of(presenter.audience)).reduce(4))


def are_alike(first, second):
    """A shape that is painted from its kept picture may differ by a rounding of its colour."""
    return first[0] == second[0] and np.abs(first[1].astype(int) - second[1]).max() <= 3


def main(lecture, folder=None):
    changes._GLIDE_SECONDS = changes._LONGEST_SECONDS = 0.05  # or the walk would take minutes
    window = open_window(1280, 720)
    window.files.open(Path(lecture))
    wait_until(window.isActiveWindow)
    key(KEY.Key_F5)
    presenter = window.presenter
    assert presenter.audience.screen() is not presenter.screen()
    places = [
        (index, step)
        for index, slide in enumerate(window.lecture.slides)
        for step in range(len(slide.steps) + 1)
    ]
    forward = []
    for index, step in places:
        forward.append(seen(window))
        if folder:
            presenter.audience.grab().save(f"{folder}/{index + 1:03}-{step}.png")
        key(KEY.Key_PageDown)
    assert [place for place, _ in forward] == places
    different = []
    for expected in reversed(forward):
        if not are_alike(seen(window), expected):
            different.append(expected[0])
        key(KEY.Key_PageUp)
    assert different == [], different
    was_projector = presenter.audience.screen()
    key(KEY.Key_X)
    assert presenter.screen() is was_projector
    assert are_alike(seen(window), forward[0])
    window.close_without_asking()


if __name__ == "__main__":
    main(*sys.argv[1:])
