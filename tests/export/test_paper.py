"""Figures for a paper: exact sizes, true points, serif, black and white, and own labels."""

import re
import xml.etree.ElementTree as ET
import zlib
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import hvgui
from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.export import FigureExport
from hvgui.figure import Curve, Role
from hvgui.figure.page import compose
from hvgui.lecture.files import open_lecture
from hvgui.panels import find_panel
from hvgui.scene import evaluate
from tests.cases import every_preset_in_turn, outcome_of, preset_outcome
from tests.export.test_files import svg_text
from tests.figure.test_pages import faults

MAIN_PANELS = ("phase-space", "gbr", "laplace", "em", "search")
PAPER = {"font": "serif", "font_size": 8}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def default_figure(name):
    return outcome_of(find_panel(name), find_panel(name).params()).figure


def export(command):
    return main(["export", "laplace", "--plot", "errors", "--bare", *command.split()])


@pytest.mark.parametrize(
    ("flags", "points", "pixels"),
    [
        ("--size 8.6x6cm", (243.780, 170.079), (1016, 709)),
        ("--size 86,5×61MM --dpi 100", (245.197, 172.913), (341, 240)),
        ("--size 3inx2in --dpi 111", (216, 144), (333, 222)),
        ("--size 803x601px", (602.25, 450.75), (803, 601)),
    ],
)
def test_a_file_has_exactly_the_size_that_was_typed(folder, flags, points, pixels):
    assert [export(f"{flags} -o a.{ending}") for ending in ("png", "pdf", "svg")] == [0, 0, 0]
    with Image.open("a.png") as picture:
        assert picture.size == pixels
    box = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", (folder / "a.pdf").read_bytes())
    assert tuple(map(float, box.groups())) == approx(points, abs=0.001)
    svg = ET.parse("a.svg").getroot()
    assert [float(svg.get(side)[:-2]) for side in ("width", "height")] == approx(points, abs=0.001)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--size 0x6cm", "above zero"),
        ("--size 8x6", "8.6x6cm"),
        ("--size 8cmx6in", "one unit"),
        ("--size colum", "Did you mean 'column'"),
        ("--size 9000x9000px", "50 million"),
        ("--size 100x1cm --dpi 600", "16,000"),
        ("--size 1x1mm", "at least"),
        ("--dpi 0", "from 10"),
        ("--font-size -8", "from 2"),
        ("--font-size nan", "nan"),
        ("--font comic", "font"),
        ("--label errors.z=a", "x, y or title"),
        ("--label error.x=a", "Did you mean 'errors'"),
        (r"--label errors.x=$\alpah$", "not known"),
        ("--fps 30", "for a GIF"),
    ],
)
def test_what_cannot_be_made_is_refused_with_nothing_written(folder, capsys, flags, advice):
    assert export(f"{flags} -o a.png") == 2
    assert advice in capsys.readouterr().err
    assert list(folder.iterdir()) == []


def test_a_pdf_has_true_points_in_an_embedded_serif_and_no_type_3(folder):
    assert export("--size 8.6x6cm --font serif --font-size 8 -o a.pdf") == 0
    content = (folder / "a.pdf").read_bytes()
    assert (b"/FontFile2" in content, b"/Type3" in content) == (True, False)
    assert (b"STIXGeneral" in content, b"DejaVu" in content) == (True, False)
    streams = b"".join(
        zlib.decompress(each)
        for each in re.findall(
            rb"FlateDecode[^>]*>>\s*stream\n(.*?)\nendstream", content, re.DOTALL
        )
    )
    assert min(map(float, re.findall(rb"/F\d+ ([\d.]+) Tf", streams))) == approx(8)


def test_an_svg_draws_outlines_and_keeps_its_words_unseen(folder):
    assert export("-o a.svg") == 0
    svg = ET.parse("a.svg").getroot()
    (unseen,) = (group for group in svg if group.get("opacity") == "0")
    assert len(unseen) == len(svg_text((folder / "a.svg").read_bytes())) > 5
    assert any("DejaVuSans" in (each.get("id") or "") for each in svg.iter())


def test_own_labels_hold_mathematics_and_prices_and_are_saved_with_the_scene(folder):
    label = {"errors.x": r"$\beta$, at $5 or $6 <b>", "errors.title": ""}
    limits = {"errors.x": (1, 10)}
    hvgui.run("laplace").export("a.svg", plot=["errors", "areas"], label=label, limits=limits)
    words = svg_text((folder / "a.svg").read_bytes())
    assert ", at $5 or $6 <b>" in words
    assert not any("The error against" in text or "integrand" in text for text in words)
    plot = finish(evaluate(open_lecture(folder / "a.svg")[0].scenes[0])).figure.plot("errors")
    assert (plot.title, plot.x.low, plot.x.high) == ("", 1, 10)


def test_a_bare_export_has_no_words_but_the_plots_own():
    page = FigureExport(default_figure("em"), {}, bare=True).page()
    margins = (layer for (plot, _), layer in page.layers.items() if not plot)
    assert not any(words.spans or words.glyphs for layer in margins for words in layer.shapes)


def test_a_transparent_density_looks_the_same_on_white():
    run = hvgui.run("phase-space")
    for name, is_clear in (("clear.png", True), ("white.png", False)):
        run.export(name, plot=run.plots[0], size="500x400px", bare=True, transparent=is_clear)
    clear = Image.open("clear.png")
    assert clear.getpixel((1, 1))[3] == clear.getpixel((440, 120))[3] == 0
    on_white = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear)
    assert np.abs(np.asarray(on_white, int) - np.asarray(Image.open("white.png"))).mean() < 0.5


def test_a_print_export_has_no_colour():
    hvgui.run("gbr").export("a.png", theme="print", size="800x450px")
    assert np.ptp(np.asarray(Image.open("a.png"))[..., :3], axis=2).max() == 0


@every_preset_in_turn
def test_without_colour_no_two_kinds_of_curve_look_alike(panel, preset):
    page = FigureExport(preset_outcome(panel, preset).figure, {}, theme="print").page(0.5)
    for plot in (plot for plot in page.figure.plots if plot.axes):
        looks = {}
        for mark in plot.marks:
            if isinstance(mark, Curve) and mark.role not in (Role.MUTED, Role.GRID):
                (*_, line) = (
                    each
                    for each in page.layers[plot.key, mark.key].shapes
                    if hasattr(each, "dashes")
                )
                looks[mark.role, mark.dash] = line.dashes, line.colour
        assert all(first != second for first, second in combinations(looks.values(), 2)), plot.key


@pytest.mark.parametrize("name", MAIN_PANELS)
@pytest.mark.parametrize("size", ["8.6x6cm", "8.6x13cm", "17.4x8.5cm"])
def test_a_main_panel_is_laid_out_anew_for_a_paper(name, size):
    figure = default_figure(name)
    style = FigureExport(figure, {}, size=size, bare=True, **PAPER)
    canvas = style.canvas(4)
    arranged, warnings = style.arranged(figure, canvas)
    page = compose(arranged, canvas)
    assert faults(page) == []
    if {"image", "twin-image"} <= page.frames.keys():
        assert page.frames["image"].box.width == approx(page.frames["twin-image"].box.width, 0.03)
    left_out = [plot.key for plot in figure.plots if plot.key not in page.frames]
    assert all(repr(key) in warnings[0] for key in left_out)
    assert (left_out, warnings) == ([], []) or size == "8.6x6cm"


def test_plots_that_were_asked_for_are_never_left_out():
    figure = default_figure("laplace")
    style = FigureExport(figure, {}, size="5x4cm", plot="integrand,areas,errors", **PAPER)
    arranged, warnings = style.arranged(figure, style.canvas())
    assert (len(arranged.plots), "crowded" in warnings[-1]) == (3, True)
