"""Checks that every panel must pass in the real window."""

import csv
import io
import json

import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QSlider

from hvgui.cli import main
from hvgui.export import FigureExport, render
from hvgui.gui.controls.values import ChoiceControl, FlagControl, NumberControl, NumbersControl
from hvgui.model import resolved
from hvgui.model.readouts import declared_readouts
from tests import driving
from tests.cases import every_panel, every_panel_in_turn
from tests.driving import settle, show_panel
from tests.figures import same_picture


def each_preset(window, panel):
    """The pane on each preset in turn, with "More" open."""
    show_panel(window, panel.id).sidebar.form.more.click()
    for preset in panel.presets:
        yield show_panel(window, panel.id, preset.name)


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


@every_panel
def test_every_handle_follows_the_mouse_and_the_keyboard(window, panel):
    tried = set()
    for pane in each_preset(window, panel):
        view, opening = pane.view, pane.editor.params
        for grip in [
            grip for grip in view.page.grips if (grip.plot, grip.key, grip.along) not in tried
        ]:
            tried.add((grip.plot, grip.key, grip.along))
            before, start = view.page.figure, QPointF(*grip.points[0])
            inward = QPointF(
                *(
                    30 if grip.points[0][axis] < grip.frame.box.centre[axis] else -30
                    for axis in (0, 1)
                )
            )
            driving.move(view, start, driving.NONE)
            assert view.cursor().shape() != Qt.CursorShape.ArrowCursor, grip.key
            QTest.keyClick(
                view,
                Qt.Key.Key_Right if "x" in grip.along else Qt.Key.Key_Up,
                Qt.KeyboardModifier.ShiftModifier,
            )
            assert pane.editor.params != opening, grip.key
            pane.sidebar.reset.click()
            driving.drag(settle(pane).view, start, start + inward)
            assert not same_picture(settle(pane).view.page.figure, before), grip.key
            pane.sidebar.reset.click()
            assert same_picture(settle(pane).view.page.figure, before)
    assert tried


@every_panel
def test_every_control_sets_its_parameter(window, panel):
    tried = set()
    for pane in each_preset(window, panel):
        editor = pane.editor
        for name, control in pane.sidebar.form.controls.items():
            assert control.isVisible() == control.parameter.when(editor.params), name
            assert all(widget.accessibleName() for widget in control.inputs)
            if not control.isVisible() or name in tried:
                continue
            before = resolved(editor.params, name)
            if isinstance(control, NumberControl) and control.slider.isVisible():
                far_end = 0.2 if control.kind.fraction(before) > 0.5 else 0.8
                driving.click(control.slider, control.slider.place_of(far_end))
            elif isinstance(control, NumberControl):
                type_into(control.field, str(before + 1))
            elif isinstance(control, ChoiceControl):
                QTest.keyClick(
                    control.menu, Qt.Key.Key_Up if control.menu.currentIndex() else Qt.Key.Key_Down
                )
            elif isinstance(control, FlagControl):
                control.box.click()
            elif isinstance(control, NumbersControl):
                type_into(control.field, "0,25; 0.5")
                assert getattr(editor.params, name) == (0.25, 0.5)
            else:
                continue
            tried.add(name)
            assert resolved(editor.params, name) != before, name
            pane.sidebar.reset.click()
    assert len(tried) >= 8


@every_panel
def test_the_screen_the_csv_and_the_command_line_agree(window, panel, capsys):
    pane = show_panel(window, panel.id, panel.presets[1].name)
    main(["run", panel.id, "--preset", panel.presets[1].name])
    printed, outcome = json.loads(capsys.readouterr().out), pane.view.evaluation
    rows = csv.DictReader(
        io.StringIO(
            render(FigureExport(outcome.figure, outcome.readouts, "csv")).decode("utf-8-sig")
        )
    )
    exported = {row["series"]: row["value"] for row in rows if row["plot"] == "readout"}
    assert outcome.readouts == printed
    pane.sidebar.readouts.more.setChecked(True)
    for name, value in printed.items():
        label = pane.sidebar.readouts.rows[name][1]
        assert label.isVisible() == (value is not None)
        if value is not None:
            assert label.text() == declared_readouts(panel.result)[name].text(value)
        if isinstance(value, float):
            assert float(exported[name]) == value
        if isinstance(value, float) and not declared_readouts(panel.result)[name].in_words:
            assert float(label.text().replace("−", "-")) == pytest.approx(value, rel=6e-4)


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
def test_typed_numbers_mean_the_same_in_every_locale(open_window, locale, request):
    request.addfinalizer(lambda: QLocale.setDefault(QLocale.system()))
    QLocale.setDefault(QLocale(locale))
    pane = show_panel(open_window(), "em")
    field = pane.sidebar.form.controls["temperature"].field
    for text, value in (
        ("0.25", 0.25),
        ("1e-4", 1e-4),
        ("0,25", 0.25),
        ("hot", 0.25),
        ("99", 0.25),
    ):
        type_into(field, text)
        assert pane.editor.params.temperature == float(field.text()) == value
    assert "0 to 20" in pane.message.label.text()
    assert pane.message.isVisible()


@every_panel
def test_the_wheel_changes_nothing(window, panel):
    pane = next(each_preset(window, panel))
    pane.view.setFocus()
    params, picture = pane.editor.params, pane.view.grab().toImage()
    widgets = [
        pane.view,
        *(each for kind in (QSlider, QComboBox, QLineEdit) for each in pane.findChildren(kind)),
    ]
    for widget in widgets:
        place = QPointF(widget.rect().center())
        turn = QWheelEvent(
            place,
            place,
            QPoint(),
            QPoint(0, -120),
            driving.NONE,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, turn)
    assert settle(pane).editor.params == params
    assert pane.view.grab().toImage() == picture


@pytest.mark.parametrize(
    ("width", "height", "text"), [(1024, 768, 1.5), (1280, 720, 1), (1920, 1080, 1), (512, 384, 1)]
)
@every_panel_in_turn
def test_no_control_is_clipped(open_window, panel, width, height, text):
    window = open_window(width, height)
    window.appearance.set_text_scale(text)
    for pane in each_preset(window, panel):
        assert (window.width(), window.height()) == (width, height)
        assert (pane.view.page.canvas.width, pane.view.page.canvas.height) == (
            pane.view.width(),
            pane.view.height(),
        )
        scroller = pane.sidebar.scroller
        assert scroller.widget().width() <= scroller.viewport().width()
        for widget in (*pane.findChildren(QLabel), *pane.findChildren(QAbstractButton)):
            if widget.isVisible() and not (isinstance(widget, QLabel) and widget.wordWrap()):
                assert widget.sizeHint().width() <= widget.width(), widget.text()


@every_panel
def test_notes_follow_the_panel_with_typeset_equations(window, panel):
    window.sides.notes.show()
    show_panel(window, panel.id)
    driving.wait_until(lambda: window.notes.toPlainText().startswith(panel.title))
    assert len(window.notes.page.equations) >= 3
    assert not {"$", "\\"} & set(window.notes.toPlainText())
    assert "<i>" not in window.notes.toPlainText()
    assert window.notes.horizontalScrollBar().maximum() == 0
