"""Animations last as long as was asked, at the rate and the size that were asked."""

import math
from dataclasses import dataclass, replace
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from hvgui.base.errors import InputError
from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.export import ExportTask, PageStyle, export_files
from hvgui.export.film import footage
from hvgui.export.film.encoders import gif_delays, gif_palette, gif_writer
from hvgui.export.film.spool import FigureSpool
from hvgui.figure import Axis, Curve, Figure, Plot
from hvgui.figure.style.theme import LIGHT
from hvgui.lecture import Slide
from hvgui.scene import Scene, Sweep, evaluate
from hvgui.scene.animation import Timing, step_scenes, sweep_scenes

LAPLACE = Scene.of("laplace")
SWEEP = Sweep.checked(LAPLACE.panel, "alpha", ends=(1, 20), readout=None)
SMALL = "--plot integrand --bare --size 201x150px"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def export(command):
    return main(["export", *command.split()])


def delays_of(file):
    with Image.open(file) as movie:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(movie)]


def test_a_gif_has_its_frames_its_duration_and_its_size():
    assert export(f"laplace --sweep alpha=1:20 {SMALL} --duration 0.2 --fps 30 -o a.gif") == 0
    assert delays_of("a.gif") == [30, 30, 40, 30, 30, 40]
    with Image.open("a.gif") as movie:
        assert (movie.size, movie.info["loop"]) == ((201, 150), 0)


def test_an_mp4_takes_a_fractional_rate_and_rounds_odd_sides_up(capsys):
    assert export(f"laplace --sweep alpha=1:20 {SMALL} --duration 2 --fps 2.5 -o a.mp4") == 0
    assert "202 × 150" in capsys.readouterr().err
    with av.open("a.mp4") as movie:
        stream = movie.streams.video[0]
        assert (stream.width, stream.height, stream.average_rate) == (202, 150, 2.5)
        assert movie.duration == 2 * av.time_base
        assert len(list(movie.decode(video=0))) == 5


def test_numbered_frames_of_steps_can_be_transparent_and_without_colour(folder, capsys):
    style = "--size 2x1.5in --dpi 100 --theme print --font serif --transparent"
    assert export(f"em {style} --duration 1 --fps 2 -o f%d.png") == 0
    assert "no room at this size" in capsys.readouterr().err
    first, last = (np.asarray(Image.open(path)) for path in sorted(folder.iterdir()))
    assert first.shape == (150, 200, 4)
    assert (first[0, 0, 3], first[..., 3].max()) == (0, 255)
    assert np.ptp(last[..., :3], axis=2).max() <= 1
    assert (first != last).any()


@pytest.mark.parametrize(
    ("duration", "fps"), [(6, 30), (2.5, None), (1, 50), (7, 29.97), (600, 0.1), (0.37, 7)]
)
def test_a_gifs_delays_add_up_and_are_nearly_equal(duration, fps):
    timing = Timing(duration, fps)
    delays = gif_delays(timing.frame_count(usual_seconds=4), timing)
    assert len(delays) == round(duration * (fps or 15))
    assert sum(delays) == round(100 * duration)
    assert 2 <= min(delays) >= max(delays) - 1


def test_without_a_duration_a_gif_rests_on_its_last_frame():
    assert gif_delays(3, Timing()) == [7, 7, 150]
    assert gif_delays(4, Timing(fps=25)) == [4, 4, 4, 150]


@pytest.mark.parametrize(("join", "expected"), [(True, [50, 40]), (False, [20, 30, 40])])
def test_a_repeated_frame_is_joined_or_kept(join, expected):
    blank = Image.new("RGB", (20, 20), LIGHT.paper)
    marked = blank.copy()
    marked.paste(LIGHT.ink, (5, 6, 9, 12))
    palette = gif_palette([marked], LIGHT)
    with gif_writer(file := BytesIO(), palette, LIGHT, [2, 3, 4], join_repeats=join) as add_frame:
        for picture in (blank, blank, marked):
            add_frame(picture)
    assert delays_of(file) == expected
    with Image.open(file) as movie:
        movie.seek(len(expected) - 1)
        assert movie.convert("RGB").tobytes() == marked.tobytes()


def test_sweeps_and_steps_run_from_end_to_end_in_any_time():
    for timing, count in ((Timing(), 60), (Timing(fps=5), 20), (Timing(duration=2), 30)):
        values = [scene.params.alpha for scene in sweep_scenes(LAPLACE, SWEEP, timing)]
        assert (len(values), values[0], values[-1]) == (count, 1, 20)
    scene = Scene.of("em")
    steps = [each.params.step for each in finish(step_scenes(scene, Timing(20, 30)))]
    assert (len(steps), steps[0], steps[-1]) == (600, 0, finish(evaluate(scene)).timeline.last)
    assert steps == sorted(steps)


def test_a_repeated_scene_is_solved_once(monkeypatch):
    solved = []
    monkeypatch.setattr(footage, "evaluate", lambda scene: solved.append(scene) or evaluate(scene))
    small = "--bare --size 200x150px --duration 1 --fps 20"
    assert export(f"em --sweep components=2:3 {small} -o a.gif") == 0
    assert [scene.params.components for scene in solved] == [2, 3]
    assert delays_of("a.gif") == [50] * 20


def test_plots_keep_their_places_from_frame_to_frame():
    style = PageStyle(size="300x500px", plot="integrand,areas")
    scenes = sweep_scenes(LAPLACE, SWEEP, Timing(1, 3))
    film = footage.Footage(scenes, style, style.canvas(), BytesIO())
    finish(film.compute())
    first, last = film.page(0).frames, film.page(2).frames
    assert first == last
    assert first["integrand"].box.bottom < first["areas"].box.top


def test_the_spool_takes_a_users_own_marks_and_functions():
    @dataclass(frozen=True, eq=False)
    class OwnCurve(Curve):
        pass

    curve = OwnCurve("own", [0, 1], [1, 0], function=lambda x: 1 - x)
    figure = Figure("", [Plot("p", "", Axis("", 0, 1), Axis("", 0, 1), [curve])], ("p",))
    spool = FigureSpool(BytesIO())
    spool.append(replace(figure, headline="first"))
    spool.append(figure)
    assert spool[1].plots[0].marks[0].same_as(curve)
    assert spool[0].headline == "first"


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        *(("a.gif", {"duration": bad}, "duration") for bad in (0, -1, math.nan, math.inf, "6")),
        *(("f%d.png", {"fps": bad}, "frame rate") for bad in (0, -1, math.nan, 121, True)),
        ("a.gif", {"fps": 51}, "at most 50"),
        ("a.mp4", {"duration": 600, "fps": 60}, "36,000"),
        ("a.mp4", {"duration": 1, "fps": 1}, "from 2"),
        ("a.mp4", {"size": "5000x5000px"}, "4096"),
    ],
)
def test_bad_timing_is_refused_at_once(folder, name, options, advice):
    with pytest.raises(InputError, match=advice):
        ExportTask((Slide.of(LAPLACE),), folder / name, sweep=SWEEP, **options)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "f%d.png"])
def test_a_cancelled_animation_leaves_nothing(folder, name):
    options = {"size": "200x150px", "plot": "integrand", "bare": True, "duration": 1, "fps": 2}
    work = export_files(ExportTask((Slide.of(LAPLACE),), folder / name, sweep=SWEEP, **options))
    assert next(each for each in work if each.label == "Drawing frames").fraction == 0.5
    work.close()
    assert not list(folder.iterdir())
