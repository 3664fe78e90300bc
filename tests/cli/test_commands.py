import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hvgui
from hvgui.cli import main
from tests.cases import every_panel

ROOT = Path(__file__).parents[2]
FIXED_NAMES = {
    "phase-space": ("prior x sigma tau h1 h2 w1", "marginal_map profile_map"),
    "gbr": (
        "lam mu nu lights shadows light_prior convention",
        "log_evidence_ratio image_difference",
    ),
    "laplace": ("integrand alpha", "log_exact log_laplace log_corrected log_whole"),
    "em": ("columns components learn restarts step", "log_likelihood means weights"),
    "search": (
        "set_size target_mean target_sd distractor_sd",
        "error_yes_no error_2afc error_localise error_detect_localise",
    ),
    "marginals": ("example circle_mass", "joint_map marginal_map"),
    "detection": ("amplitude phases", "hit_rate false_alarm_rate p_identified"),
    "robust": ("columns sigma", "mean huber student_t uniform_outliers truncated"),
    "stop-sign": ("clutter hidden noise starts seed step", "corner_error log_likelihood"),
    "mean-field": ("log_ratios coupling field step", "log_evidence bound"),
    "max-margin": ("columns label temperature c", "objective weights"),
    "latent-svm": ("temperature start seed step", "objective test_accuracy"),
    "labeling": ("train", "pixel_accuracy class_mean_accuracy"),
    "motion": ("train", "endpoint_error"),
    "parsing": ("train", "pck"),
    "parts": ("train", "ap50 ap70"),
    "manhattan": ("focal cx cy assume_level", "compass pitch roll"),
}


def printed(capsys, *arguments):
    assert main(arguments) == 0
    return json.loads(capsys.readouterr().out)


def in_a_process(code, **environment):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, *code],
        cwd=ROOT,
        env=kept | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )


@every_panel
def test_the_fixed_names_are_kept(capsys, panel):
    (listed,) = printed(capsys, "list", panel.id, "--json")
    parameters, readouts = (set(names.split()) for names in FIXED_NAMES.get(panel.id, ("", "")))
    assert parameters <= {parameter["name"] for parameter in listed["parameters"]}
    assert readouts <= printed(capsys, "run", panel.id).keys()
    assert main(["list", panel.id]) == 0
    assert listed["presets"][-1] in capsys.readouterr().out


@every_panel
def test_every_listed_default_can_be_set(capsys, panel):
    (listed,) = printed(capsys, "list", panel.id, "--json")
    given = [item for item in listed["parameters"] if item["default"] is not None]
    assignments = [f"--set={item['name']}={item['default']}" for item in given]
    assert printed(capsys, "run", panel.id, *assignments) == hvgui.run(panel.id).readouts


def test_values_as_typed(capsys):
    typed = printed(
        capsys, "run", "em", "--set", "temperature=0,25", "--set", "start_means=-6,-4,1e-4"
    )
    assert typed == hvgui.run("em", temperature=0.25, start_means=[-6, -4, 1e-4]).readouts


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("run laplase", "Did you mean 'laplace'"),
        ("lst", "Did you mean 'list'"),
        ("run em --set componets=2", "Did you mean 'components'"),
        ("run em --set components=2.5", "not a whole number"),
        ("run em --set components", "NAME=VALUE"),
        ("run em --preset colapse", "Did you mean 'collapse'"),
        ("run gbr --set lam=0", "0.1 to 4"),
        ("run gbr --set lam=nan", "not a number"),
        ("run gbr --set shadows=soft", "none, attached, cast"),
        ("run laplace --data nowhere.csv", "takes no data"),
        ("run em --data nowhere.csv", "Cannot read nowhere.csv"),
        ("export em -o figure.docx", ".pdf, .svg"),
        ("export em -o nowhere/figure.csv", "does not exist"),
        ("export em", "required"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, tmp_path, monkeypatch, arguments, advice):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert advice in error


def test_skipped_rows_are_reported_on_standard_error(capsys, tmp_path):
    (tmp_path / "t.csv").write_text("x\n1\n2.5\nNA\n7\n8.5\n")
    assert main(["run", "em", "--data", str(tmp_path / "t.csv"), "--set", "components=1"]) == 0
    out, error = capsys.readouterr()
    assert (json.loads(out)["means"], error) == ([4.75], "hvgui: Skipped 1 row with blanks.\n")


def test_nothing_heavy_loads_until_it_is_needed(tmp_path):
    script = f"""
import sys, hvgui.cli
assert "numpy" not in sys.modules
for command in (["list"], ["run", "gbr"], ["export", "em", "-o", {str(tmp_path / "em.pdf")!r}]):
    assert hvgui.cli.main(command) == 0
assert not {{"PySide6", "pyqtgraph"}} & set(sys.modules)
"""
    result = in_a_process(["-c", script])
    # A busy machine may report progress, but nothing else.
    complaints = re.sub(r"(?m)^[\w ]+…( \d+%)?\n", "", result.stderr)
    assert (result.returncode, complaints) == (0, "")


NO_LIBRARY = """
import sys, hvgui.cli
class Missing:
    def find_spec(self, name, *_):
        if name == "PySide6.QtWidgets":
            raise ImportError("libEGL.so.1: cannot open shared object file: No such file")
sys.meta_path.insert(0, Missing())
sys.exit(hvgui.cli.main([]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(
    ("code", "environment", "advice"),
    [
        (["main.py"], {}, "no display"),
        (["-m", "hvgui"], {"QT_QPA_PLATFORM": "nonesuch"}, "Unset QT_QPA_PLATFORM"),
        (["-c", NO_LIBRARY], {"QT_QPA_PLATFORM": "offscreen"}, "libEGL.so.1"),
    ],
)
def test_a_window_that_cannot_open_says_why_in_one_line(code, environment, advice):
    result = in_a_process(code, **environment)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr


def test_a_panel_launched_with_a_preset_takes_the_first_panes_place(monkeypatch):
    openings = []
    monkeypatch.setattr("hvgui.gui.startup.launch", openings.append)
    main(["recognition", "--preset", "trials"])
    (opening,) = openings
    assert (opening.panel_id, opening.slide.scenes[0].params.view) == ("recognition", "trials")
