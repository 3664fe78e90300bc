"""The user's data in the real window: pasting, previewing, settling, and being the observer."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

import hvgui
from hvgui.data import read_table
from hvgui.gui.pane import trials
from hvgui.gui.pane.trials import TrialRunner
from hvgui.lecture import Slide, files
from hvgui.scene import Scene
from tests import driving
from tests.data.test_real_world import CASES, MEANS
from tests.driving import settle, show_panel, wait_until


def dropped(window, path, text):
    path.write_text(text)
    driving.drop(window, path)
    pane = window.area.pane()
    wait_until(lambda: pane.preview.isVisible() and path.name in pane.preview.summary.text())
    return settle(pane)


def tick(preview, column):
    box = preview.grid.visualItemRect(preview.grid.item(0, column))
    QTest.mouseClick(
        preview.grid.viewport(), driving.LEFT, pos=QPoint(box.left() + 9, box.center().y())
    )


def test_cells_from_a_spreadsheet_are_a_table_though_they_come_with_a_picture(window):
    pane, mime = show_panel(window, "robust"), QMimeData()
    mime.setText("Name\tHöhe\r\nAda\t1,5\r\nBo\t\r\nCy\t2,5\r\n")
    mime.setImageData(QImage(9, 9, QImage.Format.Format_RGB32))
    QGuiApplication.clipboard().setMimeData(mime)
    window.paste()
    wait_until(lambda: pane.editor.params.data)
    QGuiApplication.clipboard().clear()
    outcome = settle(pane).view.evaluation
    assert (outcome.readouts["mean"], outcome.figure.plots[0].x.label) == (2, "Höhe")
    assert "Skipped 1 row" in outcome.figure.note


def test_the_preview_chooses_columns_even_after_the_first_were_refused(window, tmp_path):
    pane = dropped(window, tmp_path / "a.csv", "same,a,b,who\n5,1,9,x\n5,2,4,y\n5,8,1,z\n5,9,0,w\n")
    wait_until(pane.message.isVisible)
    assert ("constant" in pane.message.label.text(), pane.editor.params.data) == (True, None)
    assert [pane.preview.grid.item(1, at).text() for at in range(3)] == ["5", "1", "9"]
    for column, chosen in ((2, ("b",)), (1, ("b", "a")), (2, ("a",))):
        tick(pane.preview, column)
        assert settle(pane).view.evaluation.scene.params.columns == chosen
    pane.preview.done.click()
    pane.sidebar.form.controls["data"].preview.click()
    assert pane.preview.grid.item(0, 1).checkState() == Qt.CheckState.Checked
    pane.sidebar.reset.click()
    assert pane.preview.isHidden()


def test_an_ambiguous_file_is_settled_by_a_button_and_read_again_by_a_menu(window, tmp_path):
    show_panel(window, "robust")
    pane = dropped(window, tmp_path / "a.csv", "a;b\n1,234;5\n2,346;7\n")
    assert ("1234 or 1.234" in pane.preview.summary.text(), pane.editor.params.data) == (
        True,
        None,
    )
    pane.preview.answers[1].click()
    wait_until(lambda: pane.editor.params.data)
    assert settle(pane).view.evaluation.readouts["mean"] == 1.79
    assert pane.preview.isVisible()
    QTest.keyClick(pane.preview.menus["decimal"], Qt.Key.Key_Down)
    wait_until(lambda: pane.view.evaluation.readouts["mean"] == 1790)


def test_a_large_lecture_is_opened_off_the_windows_thread(window, tmp_path):
    scene = Scene.of("robust").adjusted(None, np.random.default_rng(0).random(300_000), {})
    files.save_lecture(tmp_path / "big.hvgui", (Slide.of(scene),))
    window.files.open(tmp_path / "big.hvgui")
    assert window.lecture.slides == ()
    wait_until(lambda: window.lecture.slides == (Slide.of(scene),))


@pytest.mark.parametrize("panel", ["search", "detection"])
def test_the_class_answers_blocks_that_join_the_plot_and_can_be_saved(
    window, tmp_path, monkeypatch, panel
):
    for pause in ("FIXATION_MS", "FEEDBACK_MS"):
        monkeypatch.setattr(trials, pause, 1)
    pane, other = show_panel(window, panel), []
    window.lecture.add()
    for answered in (16, 3):
        pane.sidebar.form.observe.click()
        runner = next(each for each in window.findChildren(TrialRunner) if each.isVisible())
        runner.count.show_choice(16)
        runner.flash.show_choice(100)
        QTest.keyClick(runner, Qt.Key.Key_Space)
        window.compute.submit("other", (step for step in ()), other.append)
        for index in range(answered):
            wait_until(lambda: runner.stage == ("flash" if index else "question"))  # noqa: B023
            QTest.keyClick(runner, "NY"[runner.trial.right] if index else "YN"[runner.trial.right])
        assert other == []  # it waits for the end of the block
        if answered < 16:
            QTest.keyClick(runner, Qt.Key.Key_Escape)
        wait_until(lambda: other)
        other.clear()
    assert "the class is 89% correct" in settle(pane).view.page.figure.headline
    pane.sidebar.form.controls["answers"].save_to(tmp_path / "class.csv")
    saved = read_table(tmp_path / "class.csv")
    assert saved.values.tolist() == pane.editor.params.answers.values.tolist()
    assert "the table is 89% correct" in hvgui.run(panel, data=tmp_path / "class.csv").headline
    assert window.lecture.slides[0].scenes[0].params.answers is None


def test_points_are_added_relabelled_and_fitted_by_a_chosen_label(window, tmp_path):
    pane = show_panel(window, "max-margin", "svm")
    view, before = pane.view, pane.view.evaluation.readouts["objective"]
    place = driving.grip_place(pane, "points", 4)
    driving.press(view, place)
    driving.move(view, place + QPointF(1, 1))  # a hand is never quite still
    driving.release(view, place + QPointF(1, 1))
    table = settle(pane).editor.params.data
    assert (table.labels[0].codes[4], table.values[4].tolist()) == (0, [-0.5, 0])
    assert pane.view.evaluation.readouts["objective"] < before
    driving.click(view, QPointF(*pane.view.page.frames["points"].to_page(3, 1)[0]))
    assert settle(pane).editor.params.data.labels[0].codes[10] == 1
    dropped(window, tmp_path / "a.csv", "kind,a,b,sex\nx,1,2,f\nx,2,5,m\ny,7,1,f\nz,9,4,m\n")
    assert len(pane.view.evaluation.readouts["weights"]) == 3
    QTest.keyClick(pane.sidebar.form.controls["label"].menu, Qt.Key.Key_Down)
    assert np.shape(settle(pane).view.evaluation.readouts["weights"]) == (3,)


def test_a_glyph_is_redrawn_by_a_click(window):
    pane = show_panel(window, "latent-svm")
    driving.click(pane.view, QPointF(*pane.view.page.frames["glyphs"].to_page(6.5, -0.5)[0]))
    assert pane.editor.params.second_glyph == (1, 0, 1, 1, 0, 0, 1, 1, 1)


def test_the_preview_follows_a_table_as_it_is_edited(window, tmp_path):
    show_panel(window, "max-margin")
    pane = dropped(window, tmp_path / "a.csv", "kind,a,b\nx,1,2\nx,2,5\ny,7,1\ny,9,4\n")
    view, preview = pane.view, pane.preview
    driving.click(view, QPointF(*pane.view.page.frames["points"].to_page(5, 3)[0]))
    place = driving.grip_place(settle(pane), "points", 0)
    assert "5 rows" in preview.summary.text()
    driving.press(view, place)
    driving.move(view, place + QPointF(40, 0))
    driving.release(view, place + QPointF(40, 0))
    assert float(preview.grid.item(1, 0).text()) == settle(pane).editor.params.data.values[0, 0] > 1
    assert [preview.grid.item(0, at).checkState() for at in (0, 1)] == [Qt.CheckState.Checked] * 2


def test_a_long_readout_leaves_the_labels_and_controls_in_place(window):
    pane, x = show_panel(window, "max-margin"), np.random.default_rng(0).random((30, 8))
    sidebar, table = pane.sidebar, dict(zip("abcdefgh", x.T, strict=True))
    label, weights = sidebar.readouts.rows["weights"]
    window.lecture.show(
        Slide.of(
            pane.editor.scene.adjusted(
                None, table | {"kind": list("xyz") * 10}, {"columns": list(table)}
            )
        )
    )
    settle(pane)
    wait_until(lambda: weights.y() > label.y())
    assert sidebar.scroller.widget().width() <= sidebar.scroller.viewport().width()
    assert label.width() >= label.sizeHint().width()
    assert weights.height() >= weights.heightForWidth(weights.width())
    sidebar.reset.click()
    settle(pane)
    wait_until(lambda: weights.y() == label.y())


@pytest.mark.parametrize(("name", "column", "mean", "rows"), MEANS)
def test_real_world_tables_give_their_right_mean_in_the_window(window, name, column, mean, rows):
    pane = show_panel(window, "robust")
    driving.drop(window, CASES / name)
    wait_until(pane.preview.isVisible)
    names = [settle(pane).preview.grid.item(0, at) for at in range(pane.preview.grid.columnCount())]
    for item in names:
        if item.text() == column:
            item.setCheckState(Qt.CheckState.Checked)
    assert settle(pane).view.evaluation.readouts["mean"] == pytest.approx(mean, abs=6e-4)
    assert f"{rows} rows" in pane.preview.summary.text()


def test_the_preview_overrules_the_header_and_the_rows_of_data(window, tmp_path):
    show_panel(window, "robust")
    text = "rt,size\nms,px\n900,4\n310,8\n320,6\n360,1\nMean,4.75\n"
    pane = dropped(window, tmp_path / "a.csv", text)
    pane.preview.show_rows.click()
    rows = pane.preview.rows

    def mark(line, part):
        before = pane.editor.params.data
        driving.click(
            rows.grid.viewport(), rows.grid.visualItemRect(rows.grid.item(line - 1, 0)).center()
        )
        rows.buttons[part].click()
        wait_until(lambda: pane.editor.params.data != before)
        return settle(pane).editor.params.data

    assert [rows.grid.verticalHeaderItem(at).text().split(None, 1)[1] for at in (0, 1, 2, 6)] == [
        "header",
        "left out",
        "data",
        "left out",
    ]
    assert mark(4, "first").values[:, 0].tolist() == [310, 320, 360]
    assert mark(5, "last").values[:, 0].tolist() == [310, 320]
    assert mark(2, "header").columns == ("ms", "px")
