"""Lectures, scenes and animations from the command line."""

import io
import json
import re
import sys

import av
import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.cli import main
from hvgui.export.film.encoders import mp4_writer
from hvgui.lecture import Slide, UnreadableSlide
from hvgui.lecture.files import open_lecture, save_lecture
from hvgui.scene import Scene


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenes = [Scene.of("laplace").with_values(alpha=9), Scene.of("search")]
    titled = [
        Slide.of(each, title=f"Part {at}/2", words="Costs $5 <b>")
        for at, each in enumerate(scenes, 1)
    ]
    save_lecture(
        tmp_path / "talk.hvgui",
        (titled[0], UnreadableSlide("", "", {"scenes": [{"panel": "future"}]}, {}), titled[1]),
    )
    (tmp_path / "mine.csv").write_text("x\n1.5\n2.25\n3\n8.125\n9\n")
    return tmp_path


def command_line(command):
    return main(command.split())


def test_a_lecture_becomes_a_handout_or_a_folder(folder, capsys):
    assert command_line("export talk.hvgui -o talk.pdf") == 0
    assert "Leaving out slide 2" in capsys.readouterr().err
    assert len(re.findall(rb"/Type /Page\b", (folder / "talk.pdf").read_bytes())) == 2
    assert [scene.title for scene in open_lecture(folder / "talk.pdf")] == ["Part 1/2", "Part 2/2"]
    assert command_line("export talk.hvgui -o figures/ --format svg") == 0
    assert sorted(path.name for path in (folder / "figures").iterdir()) == [
        "01-part-1-2.svg",
        "02-part-2-2.svg",
    ]
    assert "Costs $5 &lt;b&gt;" in (folder / "figures" / "01-part-1-2.svg").read_text("utf-8")


def test_a_saved_scene_runs_like_its_panel(capsys):
    assert command_line("export em --data mine.csv --set step=3 -o scene.hvgui") == 0
    assert command_line("run scene.hvgui") == 0
    assert json.loads(capsys.readouterr().out) == hvgui.run("em", data="mine.csv", step=3).readouts


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_a_picture_carries_its_scene_and_a_table_only_on_request(folder, ending):
    scene = Scene.of("em").adjusted(None, "mine.csv", {})
    assert command_line(f"export em --data mine.csv -o shy.{ending}") == 0
    assert command_line(f"export em --data mine.csv -o whole.{ending} --with-data") == 0
    assert open_lecture(folder / f"whole.{ending}") == (Slide.of(scene),)
    assert "mine.csv, is not included" in open_lecture(folder / f"shy.{ending}")[0].reason
    assert open_lecture(folder / f"shy.{ending}", [scene.params.data]) == (Slide.of(scene),)


def test_steps_become_a_gif_that_moves(folder):
    assert command_line("export em --preset k-means -o em.gif") == 0
    with Image.open(folder / "em.gif") as movie:
        first = np.asarray(movie.convert("L"), float)
        assert first[0, 0] == 255
        movie.seek(movie.n_frames - 1)
        assert (movie.size, movie.n_frames > 40) == ((1280, 720), True)
        assert np.abs(np.asarray(movie.convert("L")) - first).mean() > 2


def test_a_sweep_becomes_an_mp4_or_frames(folder):
    assert (
        command_line(
            "export laplace --sweep alpha=1:50 --plot integrand --size column -o alpha.mp4"
        )
        == 0
    )
    with av.open(str(folder / "alpha.mp4")) as movie:
        assert len(list(movie.decode(video=0))) == 60
    assert command_line("export laplace --sweep alpha=50:1 --plot areas -o f%03d.png") == 0
    assert sorted(path.name for path in folder.glob("f*.png"))[::59] == ["f001.png", "f060.png"]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("export talk.hvgui -o one.png", "--scene"),
        ("run talk.hvgui --scene 2", "Unknown panel 'future'"),
        ("run talk.hvgui --scene 9", "has 3 slides"),
        ("export gbr -o face.gif", "--sweep"),
        ("export gbr --sweep lamb=1:2 -o face.gif", "Did you mean 'lam'"),
        ("export gbr --sweep lam=1:9 -o face.gif", "0.1 to 4"),
        ("export gbr --sweep lam=1 -o face.gif", "FROM:TO"),
        ("export em -o em.mp4", "pip install av"),
        ("export em --data mine.csv -o mine.csv", "also the input"),
    ],
)
def test_a_refused_order_writes_nothing(folder, capsys, monkeypatch, command, advice):
    monkeypatch.setitem(sys.modules, "av", None)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert command_line(command) == 2
    assert advice in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("command", "name"),
    [("laplace -o a.pdf", "a.pdf"), ("talk.hvgui -o ./ --format csv", "02-part-2-2.csv")],
)
def test_a_read_only_file_is_refused_before_anything_is_written(folder, capsys, command, name):
    (folder / name).write_text("mine")
    (folder / name).chmod(0o444)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert command_line(f"export {command}") == 2
    assert f"{name} is read-only" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_mp4_says_how_its_colours_are_coded_and_keeps_them():
    colours = [(0, 114, 178), (213, 94, 0), (0, 158, 115), (255, 255, 255)]
    with mp4_writer(content := io.BytesIO(), (1280, 720), rate=15) as add_frame:
        for colour in colours:
            add_frame(Image.new("RGB", (1280, 720), colour))
    with av.open(io.BytesIO(content.getvalue())) as movie:
        codec = movie.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_range) == (1, 1, 1)
        planes = [frame.to_ndarray().astype(float) for frame in movie.decode(video=0)]
    for colour, plane in zip(colours, planes, strict=True):
        y, u, v = (plane[[0, 720, 900], 0] - [16, 128, 128]) / [219, 224, 224]
        as_bt709 = 255 * np.array([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u])
        assert as_bt709 == pytest.approx(colour, abs=3)
