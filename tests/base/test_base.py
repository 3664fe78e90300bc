import os
import sys
import weakref

import numpy as np
import pytest

from hvgui.base import cache
from hvgui.base.errors import InputError
from hvgui.base.numerals import fixed, parse_number, significant
from hvgui.base.progress import Progress, finish
from hvgui.base.writing import clear_abandoned_drafts, write_atomically
from hvgui.data import table_from_array


def test_a_write_that_fails_half_way_loses_nothing(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "figure.pdf"
    target.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(target, b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [
        ("figure.pdf", b"old")
    ]


@pytest.mark.parametrize(
    ("text", "value"), [("0.25", 0.25), ("0,25", 0.25), (" 1e-4", 1e-4), ("−3", -3)]
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1,2,3", "1_0", "two"])
def test_what_is_not_a_number(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


def test_numbers_for_reading():
    assert [fixed(-0.001), significant(9.996), significant(-2.247e-45)] == [
        "0.00",
        "10.0",
        "−2.25e−45",
    ]


def test_the_cache_is_bounded_and_its_arrays_cannot_be_changed(monkeypatch):
    monkeypatch.setattr(cache, "CAPACITY_BYTES", 2_000_000)
    block = cache.cached(lambda index: np.full(100_000, index))
    first = block(0)
    assert block(0) is first
    assert not first.flags.writeable
    block(1), block(2)
    assert block(0) is not first


def test_cancelled_work_is_not_remembered():
    @cache.cached_work
    def slow():
        yield Progress("working")
        return 42

    abandoned = slow()
    next(abandoned)
    abandoned.close()
    reports = []
    assert [finish(slow(), reports.append), finish(slow(), reports.append)] == [42, 42]
    assert len(reports) == 1


def test_stages_that_share_one_large_array_do_not_push_each_other_out():
    table, calls = table_from_array(np.zeros((10**6, 5))), []
    stage = cache.cached(lambda data, index: calls.append(index))
    for index in [*range(9)] * 2:
        stage(table, index)
    assert calls == [*range(9)]
    for index in range(7):  # but other large tables do
        stage(table_from_array(np.full((10**6, 5), index + 1.0)), -1)
    stage(table, 0)
    cache.clear_cache()
    assert calls[-1] == 0


def test_a_drag_through_many_pictures_keeps_no_more_of_them_than_of_small_results():
    picture = cache.cached(lambda index: np.full(500_000, float(index)))
    alive = [weakref.ref(picture(index)) for index in range(40)]
    kept = sum(each().nbytes for each in alive if each() is not None)
    cache.clear_cache()
    assert cache.CAPACITY_BYTES / 2 < kept <= cache.CAPACITY_BYTES


def test_only_the_latest_results_are_kept_and_only_for_one_panel_at_a_time():
    calls = []

    def stage_of(module):
        def stage(index):
            calls.append(index)
            return [index]

        stage.__module__ = module
        return cache.cached_latest(2)(stage)

    ours, neighbour, theirs = map(stage_of, ("parts.solve", "parts.pictures", "motion.search"))
    assert [ours(index) for index in (1, 2, 1, 3, 1, 2)] == [[1], [2], [1], [3], [1], [2]]
    assert calls == [1, 2, 3, 2]
    for stage, index in ((neighbour, 7), (ours, 2), (theirs, 8), (ours, 2)):
        stage(index)
    assert calls[4:] == [7, 8, 2]


def test_drafts_that_a_kill_left_are_cleared_but_not_one_that_is_being_written(
    tmp_path, monkeypatch
):
    (tmp_path / ".hvgui-0123456789ab.part").write_bytes(b"half")
    if sys.platform == "win32":  # there, only its age shows that a draft is abandoned
        os.utime(tmp_path / ".hvgui-0123456789ab.part", (0, 0))
    (tmp_path / "mine.part").write_bytes(b"not ours")
    monkeypatch.setattr(os, "fsync", lambda _: clear_abandoned_drafts(tmp_path))
    write_atomically(tmp_path / "figure.pdf", b"new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["figure.pdf", "mine.part"]
