"""Files in the manner of ImageJ, R, Qualtrics, Orange, Excel, cameras and GIS tools.

`cases/` has one file of each kind. The other tests vary its words, its language and its places.
"""

import json
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import tifffile
from PIL import Image
from pytest import approx

import hvgui
from hvgui.base.errors import InputError
from hvgui.cli import main
from hvgui.data import AmbiguousError, ReadOptions, read_heights, read_photograph, read_table
from hvgui.lecture import Slide, files
from hvgui.scene import Scene
from tests.data.test_formats import workbook

CASES = Path(__file__).parent / "cases"
MEANS = [
    ("summary-rows.csv", "Area", 202.066, 12),
    ("summary-after-gap.csv", None, 170.345, 20),
    ("summary-beside.xlsx", None, 170.345, 20),
    ("unnamed-last.csv", "rt_ms", 621.0, 12),
    ("r-blank-last.txt", "len", 4.968, 10),
    ("units-row.csv", "RT", 170.345, 20),
    ("orange-tab.tab", None, 41.25, 12),
    ("qualtrics.csv", "Q1", 174.071, 14),
    ("percent.csv", None, 69.72, 20),
    ("readme-sheet.xlsx", None, 170.345, 20),
    ("hidden-sheet.xlsx", None, 170.345, 20),
]
VALUES = np.random.default_rng(3).normal([170, 70], [6, 11], (14, 2)).round(1)
NAMES = [f"S{letter}" for letter in "ABCDEFGHIJKLMN"]
ROWS = [[name, *row] for name, row in zip(NAMES, VALUES.tolist(), strict=True)]
FLOW = approx([4, 2], abs=0.01)
HEADER = ["name", "height", "weight"]
STATISTICS = {
    "mean": VALUES.mean(axis=0).round(2),
    "sd": VALUES.std(axis=0, ddof=1).round(2),
    "median": np.median(VALUES, axis=0).round(2),
    "min": VALUES.min(axis=0),
    "max": VALUES.max(axis=0),
    "sum": VALUES.sum(axis=0).round(1),
    "n": np.array([14, 14]),
    "other": np.array([0.04, 0.15]),
}


def summary(**labels):
    return [[label, *STATISTICS[statistic].tolist()] for statistic, label in labels.items()]


def beside(rows, extra, start):
    """The rows, with other cells to their right from the given row on."""
    padded = [*([[]] * start), *extra, *([[]] * len(rows))]
    return [[*row, *more] for row, more in zip(rows, padded, strict=False)]


@pytest.fixture(params=["commas", "semicolons", "workbook"])
def read(request, tmp_path):
    def saved(rows, /, **options):
        if request.param == "workbook":
            path = workbook(tmp_path / "a.xlsx", Sheet=rows)
        else:
            mark, separator = (".", ",") if request.param == "commas" else (",", ";")
            width = max(map(len, rows)) if request.param == "semicolons" else 0
            lines = (
                separator.join(
                    str(cell).replace(".", mark) if isinstance(cell, float) else str(cell)
                    for cell in [*row, *[""] * (width - len(row))]
                )
                for row in rows
            )
            (path := tmp_path / "a.csv").write_text("\n".join(lines) + "\n", "utf-8")
        return read_table(path, ReadOptions.checked(options))

    return saved


@pytest.fixture
def read_text(tmp_path):
    def saved(text, **options):
        (tmp_path / "a.csv").write_text(text, "utf-8")
        return read_table(tmp_path / "a.csv", ReadOptions.checked(options))

    return saved


@pytest.mark.parametrize(("name", "column", "mean", "rows"), MEANS)
def test_each_table_gives_its_right_mean(capsys, name, column, mean, rows):
    chosen = ["--set", f"columns={column}"] if column else []
    assert main(["run", "robust", "--data", str(CASES / name), *chosen]) == 0
    assert json.loads(capsys.readouterr().out)["mean"] == approx(mean, abs=6e-4)
    assert len(read_table(CASES / name).values) == rows


LAYOUTS = {
    "German foot": [HEADER, *ROWS, *summary(mean="Mittelwert", sd="Stabw")],
    "Japanese mean": [HEADER, *ROWS, *summary(mean="平均")],
    "Russian foot": [
        HEADER,
        *ROWS,
        [],
        *summary(min="Наим", max="Наиб", median="Медиана", n="Число"),
    ],
    "Spanish total": [HEADER, *ROWS, *summary(sum="Suma")],
    "extremes": [HEADER, *ROWS, *summary(min="Min", max="Max")],
    "no labels": [HEADER, *ROWS, [], *summary(mean="", sd="")],
    "one that we cannot check": [HEADER, *ROWS, [], *summary(mean="Media", sd="DE", other="CV")],
    "stale values": [HEADER, *ROWS, [], ["Mean", 160.1, 60.2], ["Spread", 1.5, 2.5]],
    "stale, with no gap": [HEADER, *ROWS, ["Mean", 160.1, 60.2], ["Min", 150.0, 40.0]],
    "with an interval": [HEADER, *ROWS, *summary(mean="Mean", sd="SD", other="95% CI")],
    "with percentiles": [HEADER, *ROWS, *summary(n="count", mean="mean", other="5%", max="max")],
    "median and more": [HEADER, *ROWS, *summary(median="Median", other="MAD")],
    "headings above": [["Subject", "Session 1", "Session 2"], HEADER, *ROWS],
    "dashes for units": [HEADER, ["(text)", "-", "-"], *ROWS],
    "with a heading and a note": [
        *[HEADER, *ROWS, [], ["Kennzahlen"]],
        *[*summary(mean="Ø", sd="s"), [], ["Quelle: wir"]],
    ],
    "with the names again": [
        HEADER,
        *ROWS,
        [],
        ["", "height", "weight"],
        *summary(mean="Ø", sd="s"),
    ],
    "under the header": [HEADER, *summary(mean="Gemiddelde", sd="Spreiding"), *ROWS],
    "above the header": [*summary(mean="Medel", sd="Std"), [], HEADER, *ROWS],
    "facts above the header": [["Year", 2024], ["Group", 3], HEADER, *ROWS],
    "to the right": beside([HEADER, *ROWS], [["", *row] for row in summary(mean="M", sd="S")], 3),
    "level with the header": beside([HEADER, *ROWS], [["", "Ø", 170.2], ["", "s", 5.2]], 0),
    "with its own header": beside([HEADER, *ROWS], [["", "What", "Value"], ["", "Ø", 5.2]], 0),
    "to the left": [
        [*left, *row]
        for left, row in zip(
            [["", "", ""], ["Ø", 170.2, ""], ["s", 5.2, ""], *[["", "", ""]] * 12],
            [HEADER, *ROWS],
            strict=True,
        )
    ],
    "units": [HEADER, ["", "cm", "kg"], *ROWS],
    "units in words": [HEADER, ["Text", "Zentimeter", "Kilogramm"], *ROWS],
    "units in Russian": [["Опрос"], HEADER, ["", "см", "кг"], *ROWS],
    "types and roles": [
        HEADER,
        ["string", "continuous", "continuous"],
        ["meta", "", "class"],
        *ROWS,
    ],
    "questions": [HEADER, ["Votre nom ?", "Votre taille ?", "Pesez-vous 70 kg ?"], *ROWS],
    "groups above": [["", "Body", ""], HEADER, *ROWS],
    "no answers at all": [HEADER, ["Ann", "fehlt", "krank"], *ROWS],
}


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_the_same_table_whatever_stands_around_it(read, rows):
    table = read(rows)
    assert (table.columns, table.values.tolist()) == (("height", "weight"), VALUES.tolist())


@pytest.mark.parametrize(
    "foot",
    [[["Mittel", 170.0]], [["Mittel"], [170.0]], [[], [170.0, "Mittel"]]],
    ids=["before", "above", "after"],
)
def test_a_label_may_stand_among_the_numbers(read, foot):
    mean = round(float(VALUES[:, 0].mean()), 4)
    foot = [[mean if cell == 170 else cell for cell in row] for row in foot]
    rows = [[at + 1, height] for at, height in enumerate(VALUES[:, 0].tolist())]
    rows = rows if foot[0] == ["Mittel", mean] else [[height, 7] for _, height in rows]
    table = read([["a", "b"], *rows, *foot])
    assert (len(table.values), table.unusable) == (14, ())
    assert "summary" in table.remarks[0]


@pytest.mark.parametrize(
    "last",
    [
        ["Max", *STATISTICS["max"].tolist()],
        ["SD", 171.2, 66.6],
        ["Min", 168.0, 70.0],
        ["Zoe", *ROWS[3][1:]],
    ],
)
def test_a_last_row_that_only_looks_like_a_summary_is_data(read, last):
    assert len(read([HEADER, *ROWS, last]).values) == 15


def test_ratings_and_sorted_values_are_never_taken_for_summaries(read_text):
    random = np.random.default_rng(0)
    for _ in range(150):
        values = random.integers(1, random.choice([3, 6, 11]), (random.integers(5, 60), 3))
        values = np.sort(values, axis=0) if random.random() < 0.3 else values
        lines = [f"P{at},{a},{b},{c}\n" for at, (a, b, c) in enumerate(values)]
        assert read_text("who,a,b,c\n" + "".join(lines)).values.tolist() == values.tolist()


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("Temp\nfloat64", ("Temp",)),
        ("Class of 2024\nTemp", ("Temp",)),
        ("a,b\n1,m", ("a", "b")),
        ("Operator,Jane\nSite,Leeds\na,b", ("a", "b")),
        (",0", ("index", "0")),
    ],
)
def test_the_names_of_narrow_tables(read_text, above, names):
    rows = [",".join(["4.5", "7.25"][: len(names)])] * 3
    table = read_text("\n".join([above, *rows, ""]))
    assert (table.columns, len(table.values)) == (names, 3)


def test_a_last_row_that_may_be_a_rounded_mean_is_kept_and_remarked(read):
    table = read(
        [["name", "x"], *[row[:2] for row in ROWS], ["Keskiarvo", round(VALUES[:, 0].mean(), 1)]]
    )
    assert (len(table.values), "Line 16 is the mean" in table.remarks[0]) == (15, True)


def test_tiffs_that_pillow_would_misread_are_mended_or_refused(tmp_path):
    levels = np.arange(240, dtype=np.uint16).reshape(12, 20) * 270
    tifffile.imwrite(path := tmp_path / "a.tif", 65535 - levels, photometric="miniswhite")
    assert read_heights(path).values == approx(levels / levels.max(), abs=1e-5)
    tifffile.imwrite(path, np.array([levels] * 3), photometric="rgb", planarconfig="separate")
    with pytest.raises(InputError, match="separate planes"):
        read_heights(path)


def test_more_data_after_a_gap_are_kept_and_remarked(read):
    table = read([HEADER, *ROWS[:11], [], *ROWS[11:]])
    assert (len(table.values), "Line 14 onward" in table.remarks[0]) == (14, True)


def test_the_user_can_say_which_rows_are_the_header_and_the_data(read):
    rows = [HEADER, ["", "cm", "kg"], *ROWS, *summary(mean="Mean")]
    assert read(rows).origin.dialect.rows == "3-16"
    assert read(rows, header=2).columns == ("cm", "kg")
    assert len(read(rows, rows="-17").values) == 15
    chosen = read(rows, rows="5-9")
    assert (chosen.columns, chosen.values.tolist()) == (("height", "weight"), VALUES[2:7].tolist())
    for nonsense, complaint in (("9-5", "no rows"), ("99-", "no rows"), ("all", "as in 3-40")):
        with pytest.raises(InputError, match=complaint):
            read(rows, rows=nonsense)


def test_a_word_in_the_first_row_of_data_is_named_with_its_line(read):
    with pytest.raises(InputError, match="'absent' on line 2"):
        hvgui.run("em", data=CASES / "word-in-first-row.csv")
    with pytest.raises(InputError, match="'欠席' on line 3"):
        read([["Title"], HEADER, ["Ann", 170.5, "欠席"], ["Bo", 160.5, "?!"], *ROWS]).find("weight")


@pytest.mark.parametrize("seed", range(20))
def test_south_dakota_is_no_standard_deviation(read_text, seed):
    states = [
        "NM",
        "NY",
        "NC",
        "ND",
        "OH",
        "OK",
        "OR",
        "PA",
        "RI",
        "SC",
        "SD",
        "TN",
        "TX",
        "UT",
        "VT",
        "VA",
        "WA",
        "WV",
        "WI",
        "WY",
    ]
    scores = np.random.default_rng(seed).integers(10, 30, len(states))
    lines = [f"{state},{score}" for state, score in zip(states, scores, strict=True)]
    assert read_text("\n".join(["state,score", *lines])).values[:, 0].tolist() == scores.tolist()


def test_a_header_that_is_one_name_short(read_text):
    assert read_text("a,b\n1,2.5,7\n2,3.5,9\n").first_columns(2)[-1] == "b"
    assert read_text("a,b\n1.5,2,x\n2.5,3,y\n").values[:, 0].tolist() == [1.5, 2.5]
    assert read_text("a,b\nAda,2.5,7\nBo,3.5,9\n").columns == ("a", "b")
    either = "who,rt\nAda,672,A\nBo,581,B\n"
    with pytest.raises(AmbiguousError, match="one name too few"):
        read_text(either)
    assert [read_text(either, row_names=way).columns for way in ("yes", "no")] == [
        ("who",),
        ("rt",),
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ("$1,200.50", "-$3.25", "$7"),
        ("$1,200.50", "($3.25)", "$7.00"),
        ("1.200,50 €", "-3,25 €", "7,00 €"),
        ("CHF 1'200.50", "CHF -3.25", "CHF 7"),
        ("R$ 1.200,50", "-R$ 3,25", "R$ 7"),
        ("1 200,5\N{NO-BREAK SPACE}%", "−3,25\N{NO-BREAK SPACE}%", "7\N{NO-BREAK SPACE}%"),
        ("£1200.5", "£-3.25", "£7"),
    ],
)
def test_percentages_and_money_are_read_as_written(read_text, cells):
    table = read_text("who;sum\nx;NA\n" + "".join(f"x;{cell}\n" for cell in cells))
    assert table.values[1:, 0].tolist() == [1200.5, -3.25, 7]
    assert "as written" in table.remarks[0]


def test_mixed_units_are_refused(read_text):
    with pytest.raises(InputError, match=r"'70%' on line 2 and '0\.65' on line 4"):
        read_text("who,score\na,70%\nb,80%\nc,0.65\n")


def test_the_two_cases_of_classes():
    none, case = (
        hvgui.run("max-margin", data=CASES / f"class-{end}.csv") for end in ("none", "case")
    )
    assert (len(none.readouts["weights"]), any("Skipped" in each for each in none.warnings)) == (
        3,
        False,
    )
    assert case.readouts["objective"] == approx(4.9070, abs=1e-4)
    assert any("'Female' (1 row) is read as 'female'" in each for each in case.warnings)


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("nil mild nil NA", ("mild", "nil")),
        ("+ - + -", ("+", "-")),
        ("Na K Na n/a", ("K", "Na")),
        ("да нет ДА да", ("да", "нет")),
        ("AA Aa aa Aa", ("AA", "Aa", "aa")),
        ("A a B b", ("A", "B", "a", "b")),
    ],
)
def test_classes_from_a_file_and_from_python_agree(read_text, cells, classes):
    table = read_text("x,kind\n" + "".join(f"7,{cell}\n" for cell in cells.split()))
    given = Scene.of("robust").adjusted(None, {"x": range(5), "kind": [*cells.split(), None]}, {})
    assert table.label("kind").words == given.params.data.label("kind").words == classes


def test_a_cover_is_passed_over_and_a_small_table_before_a_large_one_is_asked_about(tmp_path):
    cover = [["Umfrage"], ["Jahr", 2024], ["Fassung", 2], ["Teilnehmer", 14]]
    path = workbook(tmp_path / "a.xlsx", Deckblatt=cover, Daten=[HEADER, *ROWS])
    assert read_table(path).values.tolist() == VALUES.tolist()
    key = [["variable", "least"], ["height", 100], ["weight", 30], ["age", 18]]
    with pytest.raises(AmbiguousError, match="'Key' and 'Data'"):
        read_table(workbook(path, Key=key, Data=[HEADER, *ROWS]))
    assert len(read_table(CASES / "hidden-sheet.xlsx", ReadOptions(sheet="old")).values) == 9


@pytest.mark.parametrize("days", [1e12, -1e12])
def test_an_absurd_duration_is_named_with_its_row(tmp_path, days):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 2], [3, days]):
        book.active.append(row)
    book.active["B3"].number_format = "[h]:mm:ss"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"Row 3 .* duration"):
        read_table(tmp_path / "a.xlsx")


def test_the_lens_is_found_from_the_sensor():
    assert read_photograph(CASES / "focal-plane.jpg").focal == approx(322.9, abs=0.05)
    compass = hvgui.run("manhattan", data=CASES / "focal-plane.jpg").readouts["compass"]
    assert compass == approx(25, abs=0.5)


@pytest.mark.parametrize(
    ("tags", "focal"),
    [
        ({0xA405: 26}, 26 * 500 / 43.267),
        ({0x920A: 5.0, 0xA20E: 800.0, 0xA210: 3}, 400),
        ({0x920A: 5.0, 0xA20E: 800.0, 0xA210: 4, 0xA002: 4000, 0xA003: 3000}, 400),
        ({0xA405: 0, 0x920A: 5.0, 0xA20E: 2032.0}, 400),
        ({0x920A: 5.0}, None),
        ({0x920A: 24.0, 0xA20E: 4000.0}, None),  # shrunk, with no record of it
    ],
)
def test_focal_lengths_in_other_units_and_after_resizing(tmp_path, tags, focal):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update(tags)
    Image.new("L", (400, 300)).save(tmp_path / "a.jpg", exif=exif.tobytes())
    assert read_photograph(tmp_path / "a.jpg").focal == approx(focal, abs=0.05)


def test_a_tag_of_the_wrong_type_does_no_harm():
    with Image.open(CASES / "mistyped-exif.jpg") as image:
        stored = np.asarray(image)
    assert (read_photograph(CASES / "mistyped-exif.jpg").pixels == np.rot90(stored, -1)).all()
    assert read_heights(CASES / "mistyped-exif.jpg").values.shape == (80, 60)


def test_the_turned_tiff_is_the_upright_picture():
    turned, upright = (read_heights(CASES / name) for name in ("rotated.tif", "upright.png"))
    assert turned.digest == upright.digest


@pytest.mark.parametrize("depth", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, -1), (8, 1)])
def test_plain_tiffs_of_any_depth_are_turned_upright(tmp_path, depth, orientation, turns):
    stored = np.random.default_rng(0).permutation(256)[:240].reshape(12, 20).astype(depth)
    tifffile.imwrite(tmp_path / "a.tif", stored, extratags=[(274, "H", 1, orientation)])
    assert (read_photograph(tmp_path / "a.tif").pixels[..., 0] == np.rot90(stored, turns)).all()


def test_a_narrow_range_of_sixteen_bits_shows_its_motion():
    first, second = (CASES / f"narrow-16bit{end}.png" for end in ("", "-second"))
    run = hvgui.run("motion", data=first, second=second)
    assert (run.readouts["median_flow"], "stretched" in run.warnings[0]) == (FLOW, True)


def test_two_frames_share_one_scale_though_something_hot_enters_and_keep_it_when_saved(tmp_path):
    frames = []
    for end in ("", "-second"):
        with Image.open(CASES / f"narrow-16bit{end}.png") as image:
            frames.append(np.array(image))
    frames[0][5], frames[1][:12, :12] = 0, 30000
    scene = Scene.of("motion").adjusted(None, frames[0], {"second": frames[1]})
    assert hvgui.run("motion", data=frames[0], second=frames[1]).readouts["median_flow"] == FLOW
    assert files.parse(files.to_bytes((Slide.of(scene),)).decode(), "a") == (Slide.of(scene),)


def deep_png(path, levels, colour_type):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", levels.shape[1], len(levels), 16, colour_type, 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in levels)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(parts))


DEEP = np.random.default_rng(0).integers(30000, 30900, (20, 30)).astype(np.uint16)
OPAQUE = np.full_like(DEEP, 65535)
DEEP_COLOUR = {
    "rgb.png": lambda path: deep_png(path, np.dstack([DEEP] * 3), 2),
    "rgba.png": lambda path: deep_png(path, np.dstack([DEEP] * 3 + [OPAQUE]), 6),
    "grey-alpha.png": lambda path: deep_png(path, np.dstack([DEEP, OPAQUE]), 4),
    "little.tif": lambda path: tifffile.imwrite(path, np.dstack([DEEP] * 3), rowsperstrip=7),
    "big.tif": lambda path: tifffile.imwrite(path, np.dstack([DEEP] * 3), byteorder=">"),
    "packed.tif": lambda path: tifffile.imwrite(path, np.dstack([DEEP] * 3), compression="zlib"),
}


@pytest.mark.parametrize("name", DEEP_COLOUR)
def test_sixteen_bits_of_colour_are_all_read(tmp_path, name):
    DEEP_COLOUR[name](tmp_path / name)
    expected = (DEEP - DEEP.min()) / np.ptp(DEEP)
    assert read_heights(tmp_path / name).values == approx(expected, abs=2e-6)
    assert read_photograph(tmp_path / name).pixels[..., 1] == approx(255 * expected, abs=2)


def test_the_two_cases_of_height_maps():
    assert len(np.unique(read_heights(CASES / "heights-16bit-rgb.png").values)) == 952
    hill = read_heights(CASES / "dem-nodata.tif")
    assert (0.05 < np.median(hill.values) < 0.7, "36 blanks" in hill.remarks[0]) == (True, True)


@pytest.mark.parametrize(
    ("depth", "mark"),
    [(np.int16, -1), (np.uint16, 65535), (np.float32, -99), (np.uint32, 2**32 - 1)],
)
def test_any_declared_mark_is_a_blank_even_in_a_map_that_is_reduced(tmp_path, depth, mark):
    heights = (500 + np.indices((400, 640)).sum(axis=0)).astype(depth)
    heights[100:103, 200:204] = mark
    tifffile.imwrite(tmp_path / "a.tif", heights, extratags=[(42113, "s", 0, str(mark))])
    grid = "\n".join(" ".join(map(str, row)) for row in heights[90:110, 190:220].tolist())
    (tmp_path / "a.asc").write_text(
        f"ncols 30\nnrows 20\ncellsize 5\nNODATA_value {mark}\n{grid}\n"
    )
    for name in ("a.tif", "a.asc"):
        found = read_heights(tmp_path / name)
        assert np.median(found.values) == approx(0.5, abs=0.03)
        assert "12 blanks" in found.remarks[-1]


def test_without_the_heic_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(50))
    (tmp_path / "a.png").write_bytes(b"junk" * 9)
    for name, complaint in (("a.heic", "pip install pi-heif"), ("a.png", "not a whole picture")):
        with pytest.raises(InputError, match=complaint):
            read_photograph(tmp_path / name)
