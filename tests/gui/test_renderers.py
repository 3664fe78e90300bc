"""The live view and the exporter, held against each other."""

import io
import sys

import numpy as np
import pytest
from PIL import Image as PillowImage
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import uniform_filter

from hvgui import figure as f
from hvgui.export.picture import to_bytes
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.gui.view.page_view import PageView
from tests.cases import every_panel, outcome_of
from tests.driving import run_events

X = np.linspace(0.5, 3.5, 40)
HILL = np.exp(-np.add.outer((X - 1.5) ** 2, 2 * (X - 2.5) ** 2))
MARKS = [
    f.Curve("m", X, 2 + np.sin(3 * X), role=f.Role.APPROXIMATE, weight="bold"),
    f.Band("m", X, 1, 2 + np.sin(X), opacity=0.6),
    f.Points("m", X, X, mix=np.column_stack([X / 4, 1 - X / 4])),
    f.Points("m", [1, 3], [2, 3], 1.5, "star", error=[0.8, 0.4]),
    f.Points("m", X[::5], 2, 2.0, scale=X[::5] / 3.5),
    f.Bars("m", [1, 2], [3, 1]),
    f.Image("m", HILL, (0.5, 3, 1, 3.5)),
    f.Bars("m", [1, 2], [2, 1], base=[1, 0.5], sideways=True),
    f.Photo("m", (HILL[..., None] * [255, 90, 0]).astype(np.uint8), (0.5, 3, 1, 3.5), fade=0.3),
    f.Mosaic("m", np.uint8(HILL > 0.5), np.uint8(255 * HILL), (0, 4, 0, 4), tuple(f.Role)[:2]),
    f.Segments("m", X[::4], 0.5, X[::4], 3, strength=X[::4] / 3.5, weight="heavy"),
    f.Curve("m", X, X, weight="heavy", halo=True),
    f.Contours("m", X, X, HILL, (0.2, 0.6)),
    f.Segments("m", 1, 1, [3, 2], [2, 9], arrow=True),
    f.Rule("m", x=1.3),
    f.Region("m", [1, 3, 2, 1], [1, 1, 3, 1]),
    f.Facets("m", [1, 3, 2, np.nan, 1, 3, 2], [1, 1, 3, np.nan, 3, 3, 1], brightness=X[:2] / 2),
    f.Text("m", 2, 2, "mass $μ_1^2$", size=1.5),
    f.Handle("m", 3, 1, "x"),
    f.Surface("m", HILL, HILL, 40, -25),
]
CANVAS = Canvas(480, 360, 16)


def page_of(marks, x, y, axes=True):
    return compose(
        f.Figure("", [f.Plot("plot", "", x, y, marks, axes, equal=not axes)], ("plot",)), CANVAS
    )


def on_screen(page):
    view = PageView()
    view.setFixedSize(CANVAS.width, CANVAS.height)
    view.show_page(page)
    return pixels_of(view.grab())


def pixels_of(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB888)
    return np.array(image.constBits(), float).reshape(CANVAS.height, CANVAS.width, 3)


def exported(page):
    return np.asarray(PillowImage.open(io.BytesIO(to_bytes(page, "png", 96))).convert("RGB"), float)


def test_the_cases_cover_every_kind_of_mark():
    kinds = {
        kind for kind in vars(f).values() if isinstance(kind, type) and issubclass(kind, f.Mark)
    }
    assert {type(mark) for mark in MARKS} == kinds - {f.Mark}


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_both_renderers_draw_the_same_mark(qapp, mark):
    axis = f.Axis("", -1.5, 1.5) if isinstance(mark, f.Surface) else f.Axis("", 0, 4)
    page = page_of([mark], axis, axis, axes=False)
    first, second = (uniform_filter(255 - draw(page), (7, 7, 0)) for draw in (on_screen, exported))
    assert second.sum() > 20_000
    assert np.abs(first - second).sum() < 0.25 * second.sum()


@pytest.mark.parametrize("draw", [on_screen, exported])
@pytest.mark.parametrize(
    ("axis", "value"), [(f.Axis("a", -2, 6), 0), (f.Axis("a", 0.01, 100, log=True), 0.1)]
)
def test_a_known_point_lands_in_its_place(qapp, draw, axis, value):
    page = page_of([f.Points("point", value, value, 1.0, role=f.Role.APPROXIMATE)], axis, axis)
    pixels, box = draw(page), page.frames["plot"].box
    row, column = np.argwhere(pixels[..., 0] - pixels[..., 2] > 120).mean(axis=0) + 0.5
    assert (column, row) == pytest.approx(
        (box.left + box.width / 4, box.bottom - box.height / 4), abs=1.0
    )


def test_qt_does_not_drain_references(qapp):
    """PySide6 6.12.0 loses one to None for each call and one to True for each signal."""
    view = PageView()
    before = sys.getrefcount(None), sys.getrefcount(True)
    for _ in range(2000):
        view.update()
        view.painted.emit()
    assert min(np.subtract((sys.getrefcount(None), sys.getrefcount(True)), before)) > -500


def test_old_words_are_erased_even_if_something_else_paints_first(qapp):
    """A progress bar over the figure repaints its own corner at once."""
    view = PageView()
    view.setFixedSize(CANVAS.width, CANVAS.height)
    view.show()
    for words in ("A long line of words to erase", "A"):
        view.show_page(page_of([f.Text("m", 2, 2, words)], f.Axis("", 0, 4), f.Axis("", 0, 4)))
        view.repaint(0, 0, 5, 5)
        run_events(30)
    assert view.screen().grabWindow(view.winId()).toImage() == view.grab().toImage()


@every_panel
def test_repainting_only_what_changed_leaves_the_same_pixels(qapp, panel):
    view, page = PageView(), None
    view.setFixedSize(CANVAS.width, CANVAS.height)
    view.show()
    for preset in panel.presets[:3]:
        page = compose(outcome_of(panel, panel.preset(preset.name)).figure, CANVAS, page, hold=True)
        view.show_page(page)
        run_events(20)
        assert (
            np.abs(pixels_of(view.screen().grabWindow(view.winId())) - on_screen(page)).max() <= 40
        )


@pytest.mark.parametrize("magnification", [1, 1.37, 2])
def test_words_do_not_flicker_when_a_kept_picture_takes_over(qtbot, magnification):
    plot = f.Plot("p", "Width $σ^2$", f.Axis("mean $μ_1$", 0, 4), f.Axis("$p(x)$ here", 0, 4), [])
    figure = f.Figure(
        "A headline, with $e^{αh}$", [plot], ("p",), equations=(r"F = \int \frac{g}{2} dz",)
    )
    view = PageView()
    qtbot.addWidget(view)
    view.setFixedSize(round(480 * magnification), round(360 * magnification))
    view.set_magnification(magnification)
    view.show_page(compose(figure, CANVAS))
    drawn, kept = (view.grab().toImage() for _ in range(2))
    difference = np.array(drawn.constBits(), int) - np.array(kept.constBits(), int)
    assert np.abs(difference).max() <= 2


def test_lighting_a_picture_that_is_out_of_view_raises_no_warning(qapp, qtlog):
    far = f.Axis("", 50, 54)
    page = page_of([f.Image("m", HILL, (0.5, 3, 1, 3.5))], far, far)
    view = PageView()
    view.show_page(page)
    image = QImage(480, 360, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for _ in range(2):
            view.paint_layers(painter, list(page.layers))
    assert not qtlog.records
