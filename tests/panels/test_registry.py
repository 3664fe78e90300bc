"""Other people's panels, without a window."""

import ast
import json
import math
import sys

import pytest
from pytest import approx

import hvgui
from hvgui.cli import main
from hvgui.lecture import UnreadableSlide
from hvgui.lecture.files import open_lecture
from tests.cases import COIN, forget_other_panels

# None of its fields has the name that a built-in panel would give it.
RUNNING_MEAN = """
from dataclasses import dataclass
import numpy as np
from hvgui.authoring import *

@dataclass(frozen=True)
class Params:
    sample: object = declare.table("Numbers.", main=True)
    which: tuple = declare.columns(1, "One column.", main=True)
    seen: float = declare.step()

@dataclass(frozen=True)
class Result:
    count: int
    mean: float = readout("Mean", "So far.")

def solve(p):
    x = p.sample.complete_rows(p.which or p.sample.first_columns(1))[0] if p.sample else np.ones(2)
    return Result(len(x), mean=x[: None if p.seen is None else int(p.seen) + 1].mean())

def draw(p, r):
    plot = Plot("a", "", Axis("x", 0, 9), Axis("y", 0, 1), [Rule("mean", x=r.mean)])
    return Figure("So far", [plot], ("a",))

PANEL = Panel(id="running", params=Params, result=Result, solve=solve, draw=draw,
              timeline=lambda p, r: Timeline(r.count - 1, "Adding"))
"""


def test_the_example_imports_only_what_is_public():
    tree = ast.parse(COIN.read_text("utf-8"))
    sources = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert sources == {"dataclasses", "hvgui.authoring"}


def test_a_file_is_listed_run_and_exported(coin, tmp_path, capsys):
    assert main(["run", str(coin), "--set", "heads=15"]) == 0
    exact = 2**20 / (21 * math.comb(20, 15))  # the beta function
    assert json.loads(capsys.readouterr().out)["integrated"] == approx(exact)
    assert hvgui.run(coin, heads=15).readouts["integrated"] == approx(exact)
    assert main(["list", str(coin), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["presets"] == ["unsure", "sure"]
    assert main(["export", str(coin), "--sweep", "heads=0:20", "-o", str(tmp_path / "a.pdf")]) == 0
    assert open_lecture(tmp_path / "a.pdf")[0].scenes[0].sweep.parameter == "heads"


def test_a_lecture_never_loads_code_and_says_what_it_needs(coin, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(coin.parent)
    assert main(["export", "coin.py", "--preset", "sure", "-o", "talk.hvgui"]) == 0
    forget_other_panels()
    coin.write_text(coin.read_text("utf-8") + "\nprint('it ran')", "utf-8")
    text = (coin.parent / "talk.hvgui").read_text("utf-8")
    (tmp_path / "by-path.hvgui").write_text(text.replace('"coin"', '"coin.py"'), "utf-8")
    assert isinstance(open_lecture(tmp_path / "by-path.hvgui")[0], UnreadableSlide)
    assert main(["run", "talk.hvgui"]) == 2
    out, error = capsys.readouterr()
    assert (out, "--panel coin.py" in error) == ("", True)
    assert main(["run", "talk.hvgui", "--panel", "coin.py"]) == 0


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("TOSSES = 20", "TOSSES = = 20", "coin.py, line {}: SyntaxError"),
        ("TOSSES = 20", "TOSSES = twenty", "coin.py, line {}: NameError"),
        ("TOSSES = 20", "raise SystemExit", "coin.py, line {}: SystemExit"),
        ("ratios.max()),\n    )", "1 / 0),\n    )", "coin.py, line {}: ZeroDivisionError"),
        ("biases = np.linspace(0, 1, 201)", "biases = np.nothing", "line {}: AttributeError"),
        ("PANEL =", "panel =", "must define PANEL"),
        ('id="coin"', 'id="em"', "belongs to a built-in panel"),
        ('{"heads": 18}', '{"head": 18}', "Did you mean 'heads'"),
        (
            "    heads: int =",
            "    tails: int = 3\n    heads: int =",
            "declare the parameter 'tails'",
        ),
        ('rows=("bias",)', 'rows=("bais",)', "rows must name"),
    ],
)
def test_a_fault_in_a_file_is_one_line_that_says_where(coin, capsys, old, new, complaint):
    source = coin.read_text("utf-8")
    coin.write_text(source.replace(old, new), "utf-8")
    assert main(["run", str(coin)]) == 2
    error = capsys.readouterr().err
    assert complaint.format(source[: source.index(old)].count("\n") + 1) in error
    assert error.count("\n") == 1


def test_installed_panels_load_when_wanted_and_a_broken_one_is_listed(coin, monkeypatch, capsys):
    (info := coin.parent / "my_panels-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-panels\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[hvgui.panels]\ncoin = coin:PANEL\ndice = broken_dice\n"
    )
    (coin.parent / "broken_dice.py").write_text("\nimport nothing_of_the_kind\n")
    monkeypatch.syspath_prepend(coin.parent)
    hvgui.run("laplace")
    assert "coin" not in sys.modules
    assert main(["export", "coin", "-o", str(coin.parent / "a.hvgui")]) == 0
    assert '"needs": "my-panels"' in (coin.parent / "a.hvgui").read_text("utf-8")
    assert main(["list"]) == 0
    listed = capsys.readouterr().out
    assert ("A coin" in listed, "broken_dice.py, line 2: ModuleNotFound" in listed) == (True, True)
    del sys.modules["coin"]


def test_steps_and_data_are_found_by_their_kind_and_not_by_their_name(coin):
    coin.write_text(RUNNING_MEAN)
    run = hvgui.run(coin, data={"a": [1, 2, 6], "b": [7, 8, 9]})
    assert (run.readouts["mean"], "Using 'a'" in run.warnings[0]) == (3, True)
    run.export(coin.with_name("f%02d.png"), size="column")
    first, *_, last = (path.read_bytes() for path in sorted(coin.parent.glob("f*.png")))
    assert first != last
