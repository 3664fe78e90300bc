import csv
import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.export import Request, render
from hvgui.panels import find_panel
from tests.cases import every_preset, outcome_of


def svg_text(content):
    return [node.text for node in ET.fromstring(content).iter("{http://www.w3.org/2000/svg}text")]


@every_preset
def test_every_preset_exports_to_every_format(panel, preset):
    outcome = outcome_of(panel, panel.preset(preset))
    pdf, svg, png, table = (
        render(Request(outcome.figure, outcome.readouts, kind))
        for kind in ("pdf", "svg", "png", "csv")
    )
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf  # real text, in an embedded TrueType font
    assert len(svg_text(svg)) > 5
    picture = Image.open(io.BytesIO(png))
    assert picture.size == (1920, 1080)
    assert np.asarray(picture.convert("L")).std() > 10
    rows = csv.reader(io.StringIO(table.decode()))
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
        render(Request(figure, {}, kind)) == render(Request(figure, {}, kind))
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
