import codecs
import csv
import io
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.export import FigureExport, render
from hvgui.export.style import PageStyle
from hvgui.figure.frame import Canvas
from hvgui.lecture import Slide
from hvgui.lecture.files import open_lecture, save_lecture
from hvgui.lecture.rendering import render_slide
from hvgui.panels import find_panel
from hvgui.scene import Scene
from tests.cases import (
    every_preset_in_turn,
    outcome_of,
    preset_outcome,
)
from tests.data.test_real_world import CASES
from tests.figure.test_pages import faults


def svg_text(content):
    return [node.text for node in ET.fromstring(content).iter("{http://www.w3.org/2000/svg}text")]


@every_preset_in_turn
def test_every_preset_exports_to_every_format(panel, preset):
    outcome = preset_outcome(panel, preset)
    pdf, svg, png, table = (
        render(FigureExport(outcome.figure, outcome.readouts, kind))
        for kind in ("pdf", "svg", "png", "csv")
    )
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf  # real text, in an embedded TrueType font
    assert len(svg_text(svg)) > 5
    assert re.findall(rb'<rect [^>]*(?:width|height)="-', svg) == []  # it would clip all away
    picture = Image.open(io.BytesIO(png))
    assert picture.size == (1920, 1080)
    assert np.asarray(picture.convert("L")).std() > 10
    rows = csv.reader(io.StringIO(table.decode("utf-8-sig")))
    column = next(rows).index("plot")
    assert {row[column] for row in rows} == {
        "readout",
        *(plot.key for plot in outcome.figure.plots),
    }


def test_one_plot_at_another_size(tmp_path):
    run = hvgui.run("laplace")
    run.export(tmp_path / "errors.PNG", plot="errors", size="half-slide", theme="dark")
    picture = Image.open(tmp_path / "errors.PNG")
    assert picture.size == (960, 1080)
    assert max(picture.getpixel((1, 1))[:3]) < 60
    with pytest.raises(hvgui.InputError, match="Did you mean 'errors'"):
        run.export(tmp_path / "none.png", plot="error")
    assert [path.name for path in tmp_path.iterdir()] == ["errors.PNG"]


def test_csv_holds_the_plotted_numbers(tmp_path):
    hvgui.run("phase-space").export(tmp_path / "curves.csv", plot="curves")
    rows = csv.DictReader((tmp_path / "curves.csv").read_text("utf-8").splitlines())
    products = [float(row["x"]) * float(row["y"]) for row in rows if row["series"] == "marginal"]
    assert len(products) > 100
    assert products == pytest.approx(np.ones(len(products)))


def test_the_same_scene_gives_the_same_bytes():
    figure = outcome_of(find_panel("em"), find_panel("em").params()).figure
    assert all(
        render(FigureExport(figure, {}, kind)) == render(FigureExport(figure, {}, kind))
        for kind in ("pdf", "svg")
    )


def test_column_names_stay_text(tmp_path):
    names = ["=cmd|' /C calc'!A0", r"<b>$\frac{a}{b$ 50%"]
    source = tmp_path / "odd $name$.csv"
    source.write_text(
        ",".join(names) + "\n" + "\n".join(f"{at % 7}.5,{at * at % 11}" for at in range(20))
    )
    run = hvgui.run("em", data=source)
    for name in ("out.svg", "out.pdf", "out.csv"):
        run.export(tmp_path / name)
    assert set(names) <= set(svg_text((tmp_path / "out.svg").read_bytes()))
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert f"'{names[0]}" in {row[3] for row in rows}
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row[:5])


def test_a_run_shows_as_a_picture_in_a_notebook():
    assert hvgui.run("search")._repr_png_().startswith(b"\x89PNG")


def test_a_csv_with_greek_suits_both_excel_and_a_script_that_knows_nothing_of_the_mark(tmp_path):
    hvgui.run("laplace").export(path := tmp_path / "a.csv")
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert "α" in path.read_text("utf-8-sig")
    for encoding in ("utf-8", "utf-8-sig", "latin-1"):
        lines = path.read_text(encoding).split("\n")
        by_name = [row["plot"] for row in csv.DictReader(lines)]
        assert by_name == [row[0] for row in csv.reader(lines[1:]) if row]
        assert {"readout", "integrand"} <= set(by_name)


def test_long_names_of_classes_stand_whole_in_the_legend(tmp_path):
    names = [f"Participants who slept {hours} than six hours" for hours in ("fewer", "more")]
    table = {"a": [1, 2, 7, 9], "b": [2, 5, 1, 4], "group": np.repeat(names, 2)}
    hvgui.run("max-margin", data=table).export(tmp_path / "a.svg")
    assert set(names) <= set(svg_text((tmp_path / "a.svg").read_bytes()))


@pytest.mark.parametrize("slide", open_lecture(CASES / "captions.hvgui"), ids=range(4))
def test_captions_are_wrapped_and_whole_on_a_slide_and_in_the_hall(slide):
    for canvas in (PageStyle().canvas(), Canvas(1280, 660, 660 / 38, live=True, steady=True)):
        rendering = finish(render_slide(slide.finished, canvas))
        assert [fault for fault in faults(rendering.page()) if "crushed" not in fault] == []
        layout = rendering.layout
        for layers, text in (([layout.title], slide.text.title), (layout.lines, slide.text.words)):
            shapes = (shape for layer in layers for shape in layer.shapes)
            shown = [span.text for each in shapes for span in getattr(each, "spans", ())]
            assert "".join(shown).replace(" ", "") == "".join(text.split())
        assert "\n" not in slide.text.words or shown[:2] == ["line one", "line two"]


def test_text_that_cannot_fit_or_be_drawn_is_warned_of(tmp_path, capsys):
    scene = Slide.of(Scene.of("laplace"), title="\U00013000", words="On and on. " * 5000)
    save_lecture(tmp_path / "a.hvgui", (scene,))
    assert main(["export", str(tmp_path / "a.hvgui"), "-o", str(tmp_path / "a.png")]) == 0
    said = capsys.readouterr().err
    assert ("“On and on." in said, "too long" in said, "No font" in said) == (True, True, True)
