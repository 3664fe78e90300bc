"""The document, its edits and the store, with no Qt."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from hvgui.base.errors import InputError
from hvgui.data import Table
from hvgui.figure.description.view import View
from hvgui.lecture import Slide, UnreadableSlide
from hvgui.lecture.files import open_lecture
from hvgui.model import with_values
from hvgui.model.kinds import Purpose
from hvgui.model.parameters import value_for, with_value_for
from hvgui.panels import find_panel
from hvgui.scene import Scene
from hvgui.state import Activity, Change, Document, LectureEditor, PaneEditor, Store, pane_edits
from hvgui.state.autosave import load_state, save_state

FIXTURES = Path(__file__).parents[1] / "lecture" / "fixtures"


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def lecture(store):
    return LectureEditor(store, pytest.fail)


def editor_of(store, panel_id=None, complain=pytest.fail):
    if panel_id:
        store.apply(partial(pane_edits.open_panel, panel_id=panel_id))
    return PaneEditor(store, store.document.active, complain)


def test_the_state_needs_no_qt_and_loads_no_panel_until_it_is_shown():
    script = """
import sys
from hvgui.state import Store, pane_edits
store = Store()
store.apply(pane_edits.duplicate_pane)
assert not [name for name in sys.modules if name.startswith(("PySide", "hvgui.inference"))]
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=FIXTURES.parents[2]).returncode == 0


def test_an_edit_leaves_the_old_document_as_it_was():
    before = Document.opening()
    after = pane_edits.load_preset(before, "laplace", "ring")
    assert (before.pane("laplace").scene, before.pane("laplace").preset) == (
        Scene.opening(find_panel("laplace")),
        "",
    )
    assert after.pane("laplace").scene.params.integrand == "ring"


def test_two_panes_of_one_panel_have_their_own_parameters_through_undo(store):
    first = editor_of(store, "laplace")
    first.set(alpha=5)
    store.apply(pane_edits.duplicate_pane)
    second = editor_of(store)
    second.set(alpha=9)
    assert (first.params.alpha, second.params.alpha) == (5, 9)
    store.undo()
    assert (first.params.alpha, second.params.alpha) == (5, 5)
    store.undo()
    assert (second.is_current, store.document.active) == (False, "laplace")
    store.redo()
    store.redo()
    assert (first.params.alpha, second.params.alpha, store.document.active) == (5, 9, "laplace#2")


def test_a_closed_pane_keeps_its_scene_a_closed_duplicate_goes_and_the_last_stays(store):
    editor_of(store, "laplace").set(alpha=5)
    store.apply(pane_edits.duplicate_pane)
    for pane in store.document.panes[::-1][:-1]:
        store.apply(partial(pane_edits.close_pane, pane_id=pane.id))
    with pytest.raises(InputError, match="last pane"):
        pane_edits.close_pane(store.document, store.document.active)
    assert store.document.find_pane("laplace#2") is None
    assert editor_of(store, "laplace").params.alpha == 5


def test_a_drag_is_one_step_and_one_that_comes_back_is_none(store):
    editor = editor_of(store, "laplace")
    for values in ((3, 4, 5), (6, 5)):
        editor.set_activity(Activity.DRAG, print, is_on=True)
        for alpha in values:
            editor.set(alpha=alpha)
        editor.set_activity(Activity.DRAG, print, is_on=False)
    store.undo()
    assert editor.params.alpha == 2


def test_a_jump_stops_what_was_changing_its_own_pane_only(store):
    stopped = []
    for panel_id in ("em", "laplace"):
        stop = partial(stopped.append, panel_id)
        editor_of(store, panel_id).set_activity(Activity.TRAINING, stop, is_on=True)
    editor_of(store).load_preset("ring")
    assert (stopped, store.activities_in("em")) == (["laplace"], {Activity.TRAINING})


def test_a_refusal_changes_nothing_and_listeners_are_told_what_changed(store, lecture):
    complaints, changes = [], []
    editor = editor_of(store, "laplace", complaints.append)
    store.subscribe(changes.append)
    editor.set(alpha=-1)
    editor.set(alpha=2)
    assert (len(complaints), changes) == (1, [])
    editor.set(alpha=3)
    lecture.add()
    assert changes[0] == Change(panes=frozenset({"laplace"}))
    assert (changes[1].lecture, changes[1].layout) == (True, False)


def test_only_the_lecture_counts_as_modified(store, lecture, tmp_path):
    editor_of(store, "laplace").set(alpha=3)
    assert not store.modified
    lecture.add()
    store.mark_saved(tmp_path / "a.hvgui", "", lecture.slides)
    for title in ("A", "An", "Any"):
        lecture.reword(title=title)
    assert store.modified
    store.undo()
    assert not store.modified


def test_any_run_of_edits_is_undone_redone_and_autosaved_exactly(store, lecture, tmp_path):
    chance = random.Random(0)
    edits = [
        lambda: editor_of(store, "laplace").set(alpha=chance.randint(1, 50)),
        lambda: editor_of(store, "em").set(data=[1, 2, 7, chance.randint(8, 99)]),
        lambda: editor_of(store).toggle_pin(),
        lambda: store.apply(pane_edits.duplicate_pane),
        lambda: store.apply(partial(pane_edits.close_pane, pane_id=store.document.active)),
        lambda: lecture.walk(chance.choice((1, -1))),
        lambda: lecture.move(0),
        *(lecture.add, lecture.add, lecture.update, lecture.duplicate, lecture.delete),
    ]

    def work(document):
        return (
            document.lecture,
            document.index,
            [(p.id, p.slide, p.is_open) for p in document.panes],
        )

    first = work(store.document)
    for _ in range(60):
        chance.choice(edits)()
        assert store.document.pane().is_open
    last = work(store.document)
    for travel, expected in ((store.undo, first), (store.redo, last)):
        for _ in range(120):
            travel()
            assert store.document.pane().is_open
        assert work(store.document) == expected
    save_state(tmp_path, store.working_state)
    assert work(load_state(tmp_path).document) == last


def test_a_version_1_autosave_opens_whole(tmp_path):
    shutil.copytree(FIXTURES / "v1-autosave", tmp_path, dirs_exist_ok=True)
    saved = open_lecture(FIXTURES / "v1-lecture.hvgui")
    for _ in ("as it was written", "as we write it again"):
        state = load_state(tmp_path)
        document = state.document
        assert (state.modified, document.index, document.active) == (True, 1, "laplace")
        assert [document.lecture[at] for at in (0, 1, 3)] == [saved[at] for at in (0, 1, 3)]
        assert isinstance(document.lecture[2], UnreadableSlide)
        assert document.lecture[2].record == saved[2].record
        assert [document.pane(name).slide for name in ("em", "search")] == list(saved[:2])
        assert document.pane().slide == Slide.of(Scene.of("laplace").with_values(alpha=7))
        save_state(tmp_path, state)


def test_the_pane_of_a_missing_panel_waits_and_a_newer_state_is_set_aside(store, tmp_path):
    (folder := tmp_path / "window-1").mkdir()
    save_state(folder, replace(store.working_state, was_quit=True))
    record = json.loads((folder / "state.json").read_bytes())
    scene = {"panel": "dice", "parameters": {"sides": 8}}
    record["panes"].append({"id": "dice", "slide": {"scenes": [scene]}})
    (folder / "state.json").write_text(json.dumps(record | {"active": "dice"}))
    document = load_state(folder).document
    assert (document.pane("dice").is_open, document.pane("dice").content.record) == (False, scene)
    assert document.pane().is_open

    (folder / "state.json").write_text(json.dumps(record | {"version": 99}))
    with pytest.raises(InputError, match="newer"):
        load_state(folder)
    assert (load_state(folder), len(list(tmp_path.glob("unreadable-*/state.json")))) == (None, 1)


def test_undo_elsewhere_leaves_a_training_running_and_never_brings_back_half_of_it(store):
    stopped = []
    stop = partial(stopped.append, "em")
    trained = editor_of(store, "em")
    trained.set_activity(Activity.TRAINING, stop, is_on=True)
    trained.set(seed=5)
    other = editor_of(store, "laplace")
    other.toggle_pin()
    trained.set(seed=6)
    store.undo()
    assert (other.scene.pin, trained.params.seed, stopped) == (None, 6, [])
    store.redo()
    trained.set_activity(Activity.TRAINING, stop, is_on=False)
    store.undo()
    assert (trained.scene, other.scene.pin) == (Scene.opening(find_panel("em")), other.params)


def test_starting_afresh_can_be_undone_even_just_after_a_relaunch(store):
    editor = editor_of(store, "em")
    editor.set(data=[1, 2, 7, 9])
    mine = editor.scene
    store.resume(store.working_state)
    editor.start_afresh()
    assert editor.scene == Scene.opening(find_panel("em"))
    store.undo()
    assert editor.scene == mine


def test_no_preset_or_slide_loses_the_answers_of_the_class(store, lecture):
    def answer(*said):
        rows = [[8, index % 2, yes] for index, yes in enumerate(said)]
        table = Table("class", ("set_size", "present", "response"), np.array(rows, float))
        params = with_value_for(editor.params, Purpose.ANSWERS, table)
        store.apply(partial(pane_edits.record_answers, pane_id="search", params=params))
        return table

    def unkept():
        panes = pane_edits.panes_with_unkept_answers(store.document)
        return [value_for(pane.scene.params, Purpose.ANSWERS) for pane in panes]

    editor = editor_of(store, "search")
    first = answer(0, 1)
    editor.load_preset(editor.panel.presets[1].name)
    lecture.back_to_saved()
    assert unkept() == [first]
    lecture.add()
    second = answer(0, 1, 1, 1)
    lecture.back_to_saved()
    assert (editor.value_for(Purpose.ANSWERS), unkept()) == (first, [second])


def test_a_recovered_window_takes_in_our_panes_and_closed_duplicates_open_together():
    theirs = pane_edits.load_preset(Document.opening(), "laplace", "ring")
    ours = Document.opening()
    for scene in (Scene.of("laplace").with_values(alpha=7), Scene.of("em").with_values(seed=5)):
        ours = pane_edits.set_scene(ours, scene.panel.id, scene)
    both = pane_edits.keep_panes(theirs, ours.panes)
    assert [both.pane(name).scene for name in ("laplace", "laplace#2", "em")] == [
        theirs.pane("laplace").scene,
        ours.pane("laplace").scene,
        ours.pane("em").scene,
    ]
    for name in ("laplace", "laplace#2"):
        both = both.with_pane(replace(both.pane(name), is_open=False))
    both = pane_edits.open_panel(both, "laplace")
    assert (both.active, both.pane("laplace#2").is_open) == ("laplace", True)


def test_a_view_survives_a_drag_and_not_a_preset_or_other_data(store):
    editor, view = editor_of(store, "em"), View(enlarged="energy")
    for change, is_kept in (
        (lambda: editor.set(temperature=2), True),
        (lambda: editor.turn_preset(1), False),
        (lambda: editor.change_params(partial(with_values, data=[1, 2, 7, 9]), jump=True), False),
    ):
        editor.set_view(view)
        change()
        assert (editor.scene.view == view) == is_kept
