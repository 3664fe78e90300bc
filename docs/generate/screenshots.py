"""python -m docs.generate.screenshots: film and photograph the real window, for the manual."""

from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

import numpy as np
from PIL import Image, ImageQt

from hvgui.gui.lecture.file_actions import INTRODUCTION
from tests import driving

_FILM = Path(__file__).parents[2] / "docs" / "images" / "window.gif"
# A panel, a slider, and the shares of its length between which it is dragged.
_SHOTS = (
    ("gbr", "lam", 0.2, 0.75),
    ("phase-space", "sigma", 0.2, 0.7),
    ("max-margin", "temperature", 0.8, 0),
)
_PRESENTED = "Predict the evidence"
_FRAMES, _FRAME_MS, _PAUSE_MS = 16, 130, 900


def photograph(window, panel_id, preset, path):
    driving.show_panel(window, panel_id, preset)
    driving.run_events(250)
    driving.wait_until(lambda: not window.compute.busy())  # the notes
    assert window.grab().save(str(path))


def photograph_presenter(window, path):
    window.files.open(INTRODUCTION)
    window.lecture.go_to([each.title for each in window.lecture.slides].index(_PRESENTED))
    window.rehearse()
    window.presenter.showNormal()
    window.presenter.resize(1280, 720)
    driving.run_events(250)
    driving.wait_until(lambda: window.presenter.is_settled and not window.compute.busy())
    assert window.presenter.grab().save(str(path))


def film(window, panel_id, name, first, last):
    pane = driving.show_panel(window, panel_id)
    slider = pane.sidebar.form.controls[name].slider
    driving.click(slider, slider.place_of(first))
    driving.settle(pane)
    driving.press(slider, slider.place_of(first))
    for share in np.linspace(first, last, _FRAMES):
        driving.move(slider, slider.place_of(share))
        driving.wait_until(lambda: pane.view.evaluation.scene == pane.editor.scene)
        driving.run_events(20)
        yield ImageQt.fromqpixmap(window.grab()).convert("RGB")
    driving.release(slider, slider.place_of(last))


def main():
    window, frames = open_window(1280, 720), []
    for shot in _SHOTS:
        pictures = list(film(window, *shot))
        palette = pictures[_FRAMES // 2].quantize(255)  # one for the shot, so that little changes
        frames += [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures]
    photograph(window, "own-model", "size", _FILM.with_name("own-model.png"))
    photograph_presenter(window, _FILM.with_name("presenter.png"))
    window.close()
    durations = ([_FRAME_MS] * (_FRAMES - 1) + [_PAUSE_MS]) * len(_SHOTS)
    frames[0].save(_FILM, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
