"""A scene's view, its pin's scale and its sweep's readout, with no window."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from hvgui.base.errors import InputError
from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.figure import Axis, Bars, Curve, Figure, Plot, Points, Role, Rule, Text
from hvgui.figure.description.view import AxisView, View
from hvgui.figure.description.zooming import in_view
from hvgui.figure.frame import Canvas
from hvgui.figure.layout.clipping import clip_points
from hvgui.figure.layout.ticks import ticks
from hvgui.figure.page import compose
from hvgui.figure.probe import probe
from hvgui.figure.shapes import Box, Fill
from hvgui.figure.text.markup import to_plain
from hvgui.lecture import Slide, UnreadableSlide, files
from hvgui.model.parameters import with_values
from hvgui.panels import find_panel
from hvgui.scene import Scene, evaluate
from hvgui.scene.evaluation import telling_sweep

UNIT = Box(0, 0, 1, 1)


def mark_of(figure, plot, key):
    return next(mark for mark in figure.plot(plot).marks if mark.key == key)


@pytest.mark.parametrize("seed", range(10))
def test_clipping_keeps_the_length_and_the_area_that_lie_in_the_box(seed):
    from matplotlib.path import Path

    corners = np.random.default_rng(seed).uniform(-1, 2, (6, 2))
    steps = np.linspace(0, 1, 20_001)[:, None, None]
    along = corners[:-1] + steps * np.diff(corners, axis=0)
    shares = ((along >= 0) & (along <= 1)).all(axis=2).mean(axis=0)
    line = clip_points(corners, UNIT, is_closed=False)
    assert np.nansum(np.hypot(*np.diff(line, axis=0).T)) == approx(
        shares @ np.hypot(*np.diff(corners, axis=0).T), abs=2e-3
    )
    grid = np.stack(np.mgrid[0.001:1:0.002, 0.001:1:0.002], axis=-1).reshape(-1, 2)
    x, y = clip_points(corners[:3], UNIT, is_closed=True).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area == approx(Path(corners[:3]).contains_points(grid).mean(), abs=3e-3)


def test_a_deep_zoom_bends_no_line_and_leaves_no_label_at_the_edge():
    marks = [Curve("line", [0, 1], [0, 3]), Text("name", 0.9, 2.7, "y = 3x")]
    figure = Figure("", [Plot("a", "", Axis("x", 0, 1), Axis("y", 0, 3), marks)], ("a",))
    view = View((AxisView("a", "x", (0.1, 0.100001)), AxisView("a", "y", (0.3, 0.300006))))
    page = compose(in_view(figure, view), Canvas(800, 600, 14))
    points = page.layers["a", "line"].shapes[0].points
    start, end = points[~np.isnan(points[:, 0])]
    box = page.frames["a"].box
    assert (start[1] - end[1]) / (end[0] - start[0]) == approx(0.5 * box.height / box.width, 1e-5)
    assert ("a", "name") not in page.layers


@pytest.mark.parametrize(("low", "high"), [(2.2, 4.8), (101, 102), (1.000001, 1.000002)])
def test_a_narrow_logarithmic_axis_has_ticks_that_differ(low, high):
    labels = [label for _, label in ticks(Axis("", low, high, log=True), 5)]
    assert len(set(labels)) == len(labels) >= 2


def test_limits_are_saved_and_obeyed_by_the_numbers_beyond_the_default_range(tmp_path):
    command = ["export", "phase-space", "--limits", "density.x=10:20", "--limits=curves.y=0:0,08"]
    assert main([*command, "-o", str(talk := tmp_path / "a.hvgui")]) == 0
    assert main(["export", str(talk), "--scene", "1", "-o", str(tmp_path / "a.csv")]) == 0
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["series"] == "marginal"]
    s, evidence = np.array([(row["x"], row["y"]) for row in rows], float).T
    assert (s[0], s[-1], len(s) > 200) == (approx(12.5, abs=0.03), 20, True)
    assert evidence == approx(1 / s)
    assert main([*command, "-o", str(tmp_path / "a.png")]) == 0
    assert files.read_lecture(tmp_path / "a.png").lecture == files.open_lecture(talk)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("curves.x=1:1", "both be 1"),
        ("curves.x=2:1", "above"),
        ("curves.x=0:inf", "inf"),
        ("curves.x=nan:1", "nan"),
        ("curves.x=1:1.00000000001", "seven digits"),
        ("curves.x=0:1e300", "in size"),
        ("curvs.x=0:1", "Did you mean 'curves'"),
        ("curves.z=0:1", "PLOT.x=LOW:HIGH"),
    ],
)
def test_impossible_limits_are_refused_with_the_cause(tmp_path, capsys, text, cause):
    command = ["export", "phase-space", "--limits", text, "-o", str(tmp_path / "a.png")]
    assert (main(command), cause in capsys.readouterr().err) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("damage", [{"limits": [1, 1]}, {"limits": 3}, {"letter": 1}, {"log": "y"}])
def test_a_damaged_view_spoils_only_its_slide(damage):
    view = View((AxisView("curves", "y", (0.1, 2.0), log=True),), enlarged="curves")
    lecture = Slide.of(replace(Scene.of("phase-space"), view=view)), Slide.of(Scene.of("em"))
    record = json.loads(files.to_bytes(lecture))
    assert files.parse(json.dumps(record), "talk") == lecture
    record["slides"][0]["scenes"][0]["view"]["axes"][0] |= damage
    first, second = files.parse(json.dumps(record), "talk")
    assert (type(first), second) == (UnreadableSlide, lecture[1])


def test_a_ghost_stands_to_the_present_curve_as_the_evidences_do():
    def evidence(params, s):
        def joint(h):
            prior = stats.norm.pdf(h, [params.h1, params.h2], params.tau).mean()
            return stats.norm.pdf(params.x, s * h, params.sigma) * prior

        return integrate.quad(joint, -5, 12, points=[params.h1, params.h2, params.x / s])[0]

    before = Scene.of("phase-space").with_values(prior="two-gaussians", sigma=0.2)
    scene = replace(before.with_values(sigma=1.0), pin=before.params)
    figure = finish(evaluate(scene)).figure
    ghost, present = (mark_of(figure, "curves", key) for key in ("pinned-marginal", "marginal"))
    old_peak = evidence(scene.pin, ghost.x[ghost.y.argmax()])
    new_peak = evidence(scene.params, present.x[present.y.argmax()])
    assert ghost.y.max() / present.y.max() == approx(old_peak / new_peak, rel=1e-5)
    assert ghost.y.max() < figure.plot("curves").y.high
    assert mark_of(figure, "curves", "pinned").label == "pinned"
    assert present.y.max() == approx(new_peak, rel=1e-5)
    assert "went from 0.2 to 1" in figure.pinned
    near = replace(Scene.of("laplace").with_values(alpha=3), pin=Scene.of("laplace").params)
    assert "live curves' scale" in finish(evaluate(near)).figure.pinned
    far = replace(Scene.of("laplace").with_values(alpha=20), pin=Scene.of("laplace").params)
    assert "keep their own scale" in finish(evaluate(far)).figure.pinned


def test_a_sweep_opens_on_a_readout_that_varies_and_lists_no_other():
    scene = Scene.of("phase-space")
    # Under the flat prior a slice's area is 1/s whatever the noise, and only its height changes.
    sweep = finish(telling_sweep(scene, "sigma"))
    assert finish(evaluate(replace(scene, sweep=sweep))).varying == ("slice_heights",)
    assert sweep.readout == "slice_heights"
    with pytest.raises(InputError, match="No readout changes with Observation"):
        finish(telling_sweep(scene, "x"))


def page_of(scene):
    return compose(finish(evaluate(scene)).figure, Canvas(1280, 720, 18))


def test_one_axis_of_a_plot_with_equal_units_gets_its_limits():
    page = page_of(replace(Scene.of("marginals"), view=View((AxisView("of-h", "x", (4, 6)),))))
    joint = page.frames["joint"]
    for frame in (joint, page.frames["of-h"]):
        assert (frame.x.low, frame.x.high) == approx((4, 6))
    assert (joint.y.high - joint.y.low) / 2 == approx(joint.box.height / joint.box.width)


def test_a_probe_reads_sideways_curves_and_grouped_bars_wherever_the_pointer_is():
    def read(marks, x_axis, x, y):
        figure = Figure("", [Plot("a", "", x_axis, Axis("$p(a, b)$, here", 0, 9), marks)], ("a",))
        frame = compose(figure, Canvas(800, 600, 14)).frames["a"]
        return [(each.name, each.value) for each in probe(figure.plots[0], frame, x, y).readings]

    curve = Curve("c", [0, 4], [0, 8], sideways=True)
    assert read([curve], Axis("u", 0, 5), 4.5, 2) == [("p(a, b)", 2), ("u", 1)]
    bars = [Bars("l", [3.8], [7], width=0.3), Bars("r", [4.2], [8], width=0.3)]
    found = read(bars, Axis("item", 0, 5, whole=True), 4.1, 1)
    assert found == [("item", 4), ("p(a, b)", 7), ("p(a, b)", 8)]


@pytest.mark.parametrize(
    ("mark", "points_outside"),
    [
        (Rule("mark", x=0.9, role=Role.EXACT), True),
        (Points("mark", 0.9, 0.5, role=Role.EXACT), True),
        (Points("mark", 0.2, 0.5, role=Role.EXACT), False),
        (Rule("mark", x=0.9, role=Role.MUTED), False),
    ],
)
def test_an_arrow_at_the_edge_shows_where_a_marker_has_gone(mark, points_outside):
    plot = Plot("plot", "", Axis("x", 0, 1), Axis("y", 0, 1), [mark])
    view = View((AxisView("plot", "x", (0, 0.5)),))
    page = compose(in_view(Figure("", [plot], ("plot",)), view), Canvas(800, 600, 16))
    arrows = [shape for shape in page.layers["plot", "mark"].shapes if isinstance(shape, Fill)]
    box = page.frames["plot"].box
    tips = [tuple(arrow.polygons[0][0]) for arrow in arrows]
    assert tips == ([approx((box.right, box.centre[1]))] if points_outside else [])


@pytest.mark.parametrize(
    ("panel_id", "values"),
    [
        ("em", {"example": "plane", "start_means": (1, 2, 3)}),
        ("mean-field", {"log_ratios": (1,) * 65}),
        ("max-margin", {"losses": (1,) * 7}),
    ],
)
def test_a_solver_refuses_a_value_by_its_label_on_screen(panel_id, values):
    panel = find_panel(panel_id)
    with pytest.raises(InputError) as refusal:
        finish(evaluate(Scene(panel, with_values(panel.params(), **values))))
    name = list(values)[-1]
    assert str(refusal.value).startswith(f"{name}: ")
    assert refusal.value.on_screen.startswith(f"{to_plain(panel.parameters[name].label)}: ")


def test_an_enlarged_plot_takes_the_legend_that_it_shared():
    panel = find_panel("robust")
    scenes = (Scene(panel, panel.preset(preset.name)) for preset in panel.presets)
    evaluations = (finish(evaluate(scene)) for scene in scenes)
    whole = next(each for each in evaluations if "influence" in " ".join(each.figure.rows))
    (alone,) = whole.with_view(View(enlarged="influence")).figure.plots
    assert not any(mark.label for mark in whole.figure.plot("influence").marks)
    assert "Huber" in [mark.label for mark in alone.marks]
