"""A lecture as a handout: a page for each slide or each step, with or without the notes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.export import ExportTask, export_files
from hvgui.export.sheets import Sheet, sheet_page
from hvgui.lecture.files import open_lecture, save_lecture
from tests.slides import DERIVATION, LECTURE, PAIR, PREDICTION


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_lecture(tmp_path / "talk.hvgui", LECTURE[:3])
    return tmp_path


def page_sizes(path):
    found = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", path.read_bytes())
    return [tuple(round(float(side)) for side in size) for size in found]


def words_on(sheet, notes=False):
    style = ExportTask((sheet.slide,), Path("a.pdf"))
    page, warnings = finish(sheet_page(sheet, style, words=True, notes=notes))
    assert warnings == []
    return " ".join(span.text for words in page.words for span in words.spans)


def test_a_page_for_each_slide_carries_the_lecture_but_not_its_notes(folder):
    assert main(["export", "talk.hvgui", "-o", "a.pdf"]) == 0
    assert page_sizes(folder / "a.pdf") == [(960, 540)] * 3
    assert open_lecture(folder / "a.pdf") == tuple(replace(each, notes="") for each in LECTURE[:3])


def test_a_page_for_each_step_with_notes_is_on_a4(folder):
    assert main(["export", "talk.hvgui", "-o", "a.pdf", "--each-step", "--notes"]) == 0
    assert page_sizes(folder / "a.pdf") == [(595, 842)] * 7


def test_a_page_shows_its_step_and_notes_only_on_request():
    assert "What do you expect?" in words_on(Sheet(1, PREDICTION, step=0))
    assert "What do you expect?" not in words_on(Sheet(1, PREDICTION))
    assert "choose" not in words_on(Sheet(1, DERIVATION, step=1))
    assert "Ask them" not in words_on(Sheet(1, DERIVATION))
    assert "Ask them" in words_on(Sheet(1, DERIVATION), notes=True)


def test_every_picture_of_a_handout_is_written_and_listed(folder):
    finish(export_files(ExportTask((PAIR, PAIR), folder / "a.pdf")))
    content = (folder / "a.pdf").read_bytes()
    listed = re.findall(rb"/I\d+ (\d+) 0 R", content)
    assert len(listed) >= 4
    for number in listed:
        assert re.search(rb"\n" + number + rb" 0 obj\s*<< /Type /XObject", content)


def test_a_folder_of_numbers_has_a_file_for_each_scene(folder):
    assert main(["export", "talk.hvgui", "-o", "numbers/", "--format", "csv"]) == 0
    assert sorted(path.name for path in (folder / "numbers").iterdir()) == [
        "02-predict.csv",
        "03-two-noises-left.csv",
        "03-two-noises-right.csv",
    ]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("run talk.hvgui --slide 1", "words only"),
        ("run talk.hvgui --slide 3 --set x=1", "two scenes"),
        ("export talk.hvgui --slide 1 -o a.gif", "words only"),
        ("export talk.hvgui --slide 2 --each-step -o a.png", "Write a PDF"),
    ],
)
def test_what_a_slide_cannot_give_is_refused(command, advice, capsys):
    assert main(command.split()) == 2
    assert advice in capsys.readouterr().err
