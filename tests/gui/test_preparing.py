"""Writing a slide's words, recording its steps, and arranging the list, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from hvgui.figure.shapes import Picture
from hvgui.gui.transfer.lecture_dialog import LectureExportDialog
from hvgui.lecture import Slide, SlideText
from tests import driving
from tests.driving import CONTROL, KEY, key, push, settle, wait_until
from tests.slides import LECTURE, NOISY, PAIR, PREDICTION, RIDGE


@pytest.fixture
def window(open_window):
    window = open_window(1280, 900)
    window.lecture.begin(LECTURE)
    window.sides.show_lecture()
    driving.run_events(1)
    return window


def previewed(window):
    editor = window.workspace.editor
    wait_until(lambda: editor.is_settled)
    return editor.preview.view.page


def middle_of(slides, row):
    return slides.visualItemRect(slides.item(row)).center()


def test_a_slide_of_words_is_typed_beside_its_preview_which_warns(window):
    editor = window.workspace.editor
    key(KEY.Key_M, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(editor.title, "Bayes")
    QTest.keyClicks(editor.words, "<b>$p(s)$")
    QTest.keyClicks(editor.notes, "Slowly.")
    assert window.lecture.slide == Slide(
        text=SlideText("Bayes", "<b>$p(s)$"), notes="Slowly.", section="Theory"
    )
    title, line = previewed(window).words
    assert (title.spans[0].text, line.spans[0].text, bool(line.glyphs)) == ("Bayes", "<b>", True)
    assert editor.warning.text() == ""
    push(editor.add_line_step)
    assert window.organiser.steps.list.item(1).text() == "1  Reveal a line"
    editor.words.setPlainText("A line.\n" * 40)
    previewed(window)
    assert "too long" in editor.warning.text()


def test_a_dropped_picture_goes_into_the_words_and_a_broken_one_says_why(window, tmp_path):
    Image.fromarray(np.full((20, 30, 3), 99, np.uint8)).save(tmp_path / "my cat.png")
    (tmp_path / "broken.png").write_text("no picture")
    driving.drop(window, tmp_path / "my cat.png")
    layers = previewed(window).layers.values()
    assert sum(isinstance(shape, Picture) for layer in layers for shape in layer.shapes) == 1
    driving.drop(window, tmp_path / "broken.png")
    wait_until(window.workspace.editor.message.isVisible)
    assert window.lecture.slide.text.words.endswith("![](my-cat.png)\n")


def test_a_plain_caption_stays_plain_until_its_owner_says_otherwise(window):
    window.lecture.begin((Slide((RIDGE,), SlideText("T", "*a*", is_plain=True)),))
    key(KEY.Key_F6)
    editor = window.workspace.editor
    QTest.keyClicks(editor.words, "$b$")
    assert window.lecture.slide.text.lines[0].text == "$b$*a*"
    editor.is_markdown.click()
    assert window.lecture.slide.text.lines[0].text == "ba"


def test_a_changed_slide_is_marked_with_update_and_reload_beside_it(window):
    slides, changed = window.organiser.slides, window.organiser.slides.changed
    QTest.mouseClick(slides.viewport(), driving.LEFT, pos=middle_of(slides, 1))
    editor = settle(window.area.pane()).editor
    for button, x, steps in (("Reload", 0.4, 2), ("Update", 2, 2), ("Add as step", 3, 3)):
        assert not changed.isVisible()
        editor.set(x=max(x, 2))
        assert [row.is_changed for row in slides.rows] == [False, True, False, False, False]
        assert slides.visualItemRect(slides.item(1)).contains(changed.geometry())
        push(changed.buttons[button])
        assert (window.lecture.slide.finished.scenes[0].params.x, editor.params.x) == (x, x)
        assert len(window.lecture.slide.steps) == steps


def test_a_slide_of_two_scenes_splits_the_window_for_as_long_as_it_is_shown(window):
    size = window.size()
    window.lecture.go_to(2)
    wait_until(window.area.side_by_side)
    panes = [settle(window.area.pane(each)) for each in window.area.side_by_side()]
    assert tuple(pane.view.evaluation.scene for pane in panes) == PAIR.scenes
    key(KEY.Key_PageDown)
    settle(window.area.pane())
    assert (window.area.side_by_side(), window.area.active, window.size()) == ([], "em", size)


def test_two_panes_side_by_side_are_added_as_one_slide(window):
    window.lecture.go_to(1, step=1)
    settle(window.area.pane())
    window.area.compare()
    wait_until(window.area.side_by_side)
    window.area.pane().editor.set(sigma=0.3)
    key(KEY.Key_L, CONTROL)
    assert window.lecture.slide.scenes == (RIDGE, NOISY)


def test_slides_are_dragged_given_sections_and_copied_to_another_lecture(window):
    slides = window.organiser.slides
    assert [row.heading for row in slides.rows] == ["Theory", "", "Practice", "", ""]
    QTest.mouseClick(slides.viewport(), driving.LEFT, CONTROL, pos=middle_of(slides, 1))
    assert slides.chosen == [0, 1]
    slides.setFocus()
    key(KEY.Key_C, CONTROL)
    below = QPointF(middle_of(slides, 3)) + QPointF(0, 10)
    mime = QMimeData()
    slides.dropEvent(
        QDropEvent(below, Qt.DropAction.MoveAction, mime, driving.LEFT, driving.NO_KEYS)
    )
    assert [row.title for row in slides.rows][:4] == ["Two noises", "EM", "The marginal", "Predict"]
    window.organiser.ask_for_section()
    dialog = window.findChild(QInputDialog)
    dialog.setTextValue("Last")
    dialog.accept()
    assert [row.heading for row in slides.rows] == ["Practice", "", "", "Last", ""]
    window.lecture.begin(())
    window.paste()
    assert window.lecture.slides == LECTURE[:2]


def test_the_handout_dialog_asks_for_what_was_chosen(window, tmp_path):
    window.lecture.begin((replace(PREDICTION, steps=PREDICTION.steps[:1]),))
    window.choose_lecture_export()
    dialog = window.findChild(LectureExportDialog)
    dialog.pages.show_choice(True)
    dialog.notes.click()
    dialog.save_to(tmp_path / "handout")
    wait_until((tmp_path / "handout.pdf").exists, seconds=120)
    assert (tmp_path / "handout.pdf").read_bytes().count(b"/MediaBox [ 0 0 595 842 ]") == 2
