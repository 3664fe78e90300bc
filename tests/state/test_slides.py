"""Walking a lecture, recording steps, and arranging slides, with no window."""

import random
from dataclasses import replace
from functools import partial

import pytest

from hvgui.lecture import Slide, UnreadableSlide
from hvgui.state import LectureEditor, PaneEditor, Store, pane_edits
from hvgui.state.autosave import load_state, save_state
from hvgui.state.presenting import differs_from_slide, next_state, position, state_on_show
from tests.slides import DERIVATION, LECTURE, NOISY, PAIR, PREDICTION, QUESTION, RELIEF, RIDGE


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def complaints():
    return []


@pytest.fixture
def lecture(store, complaints):
    editor = LectureEditor(store, complaints.append)
    editor.begin(LECTURE)
    return editor


def pane(store):
    return PaneEditor(store, store.document.active)


def scenes(store):
    return state_on_show(store.document).scenes


def test_back_retraces_forward_and_the_next_state_is_foretold(store, lecture):
    seen = [(position(store.document), state_on_show(store.document))]
    while foretold := next_state(store.document):
        lecture.walk(1)
        assert state_on_show(store.document) == foretold
        seen.append((position(store.document), foretold))
    assert len(seen) == sum(1 + len(slide.steps) for slide in LECTURE)
    for expected in reversed(seen):
        assert (position(store.document), state_on_show(store.document)) == expected
        assert not differs_from_slide(store.document)
        lecture.walk(-1)


def test_a_step_keeps_what_was_improvised_and_back_undoes_only_the_step(store, lecture):
    lecture.go_to(1)
    pane(store).set(x=2, sigma=0.1)
    lecture.walk(1)
    assert scenes(store) == (RIDGE.with_values(x=2, sigma=0.1),)
    lecture.walk(1)
    pane(store).set(x=3)
    lecture.walk(-1)
    assert scenes(store) == (RIDGE.with_values(x=3, sigma=0.1),)


def test_the_clicker_returns_from_another_panel_and_skips_an_unreadable_slide(store, lecture):
    lecture.begin((PREDICTION, UnreadableSlide("", "", {}, {}), RELIEF))
    store.apply(partial(pane_edits.open_panel, panel_id="laplace"))
    assert state_on_show(store.document).text.title == ""
    for _ in range(2):
        lecture.walk(1)
    assert state_on_show(store.document) == PREDICTION.finished
    lecture.walk(1)
    assert lecture.slide == RELIEF


def test_steps_are_recorded_by_doing_them(store, lecture, complaints):
    lecture.begin((replace(PREDICTION, steps=()),))
    lecture.record_step()
    assert "Do the step first" in complaints.pop()
    for act in (pane(store).toggle_reveal, partial(pane(store).set, sigma=0.3)):
        act()
        assert differs_from_slide(store.document)
        lecture.record_step()
    assert (lecture.slide, lecture.step) == (PREDICTION, 2)
    lecture.record_line()
    assert [lecture.slide.after(step).hidden_lines for step in range(4)] == [1, 1, 1, 0]
    lecture.record_line()
    assert "Every line" in complaints.pop()


def test_updating_the_start_carries_through_the_steps(store, lecture):
    lecture.go_to(1)
    pane(store).set(x=2)
    lecture.update()
    assert lecture.slide.finished.scenes == (NOISY.with_values(x=2),)
    lecture.go_to(1, step=2)
    pane(store).set(sigma=0.2)
    lecture.update()
    assert [lecture.slide.after(step).scenes[0].params.sigma for step in (1, 2)] == [0.05, 0.2]


def test_steps_are_moved_and_deleted(store, lecture):
    lecture.go_to(1, step=2)
    lecture.move_step(-1)
    assert scenes(store) == (QUESTION.with_values(sigma=0.3),)
    lecture.delete_step()
    assert lecture.slide.finished.scenes == (RIDGE,)


def test_two_scenes_of_one_panel_get_a_pane_each_and_no_more(store, lecture):
    for index in (2, 3, 2, 1, 2):
        lecture.go_to(index)
    assert scenes(store) == PAIR.scenes
    assert [each.panel_id for each in store.document.panes].count("phase-space") == 2


def test_slides_take_the_section_of_the_place_that_they_move_to(lecture):
    def sections():
        return [slide.section[0] for slide in lecture.slides]

    lecture.move(4, indices=[0])
    assert (lecture.index, lecture.slide.text, sections()) == (3, DERIVATION.text, list("TPPPP"))
    lecture.name_section("  Summary ")
    assert sections() == list("TPPSS")
    lecture.name_section("")
    lecture.delete([0, 1])
    lecture.insert((Slide(),))
    assert sections() == list("PPPP")


def test_any_run_of_edits_is_undone_and_autosaved_at_its_step(store, lecture, tmp_path):
    chance = random.Random(1)
    edits = [
        *[partial(lecture.walk, direction) for direction in (1, 1, 1, -1)],
        lambda: pane(store).toggle_pin(),
        lambda: lecture.reword(words="a\nb\nc"),
        lambda: lecture.move_step(chance.choice((1, -1))),
        lambda: store.apply(partial(pane_edits.open_panel, panel_id="laplace")),
        *(lecture.add, lecture.add_words, lecture.update, lecture.duplicate, lecture.delete),
        *(lecture.record_step, lecture.record_line, lecture.delete_step, lecture.return_to_slide),
    ]
    for _ in range(150):
        chance.choice(edits)()
        save_state(tmp_path, store.working_state)
        found = load_state(tmp_path).document
        assert position(found) == position(store.document)
        assert state_on_show(found) == state_on_show(store.document)
    for _ in range(150):
        store.undo()
    assert (lecture.slides, position(store.document)) == (LECTURE, (0, 0))
