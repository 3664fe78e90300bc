"""Decks for PowerPoint, read back with python-pptx."""

import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE
from pptx.util import Inches

from hvgui.base.errors import InputError
from hvgui.base.progress import finish
from hvgui.cli import main
from hvgui.export import ExportTask, export_files
from hvgui.figure.style.theme import DARK
from hvgui.lecture import BuildStep, Slide, SlideText
from hvgui.scene import Scene

LAPLACE = Scene.of("laplace")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "talk.pptx"


def deck_of(path, *slides, **options):
    finish(export_files(ExportTask(slides, path, dpi=36, **options)))
    return Presentation(path)


def pictures(slide):
    return [shape for shape in slide.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]


def description(picture):
    return picture.element.nvPicPr.cNvPr.get("descr")


def test_titles_words_and_notes_are_text_and_the_figure_lies_between(path):
    notes = "Say **why** $x^2$.\n\n- Ask\n  - Wait"
    deck = deck_of(path, Slide((LAPLACE,), SlideText("The *peak* $z_0$", "Look."), notes=notes))
    (slide,) = deck.slides
    title, words = slide.placeholders
    (picture,) = pictures(slide)
    assert (deck.slide_width, deck.slide_height) == (12_192_000, 6_858_000)
    assert (slide.shapes.title.text, words.text) == ("The peak z0", "Look.")
    assert title.element.xpath(".//a:r[a:rPr/@baseline < 0]/a:t/text()") == ["0"]
    assert slide.notes_slide.notes_text_frame.text == "Say why x^2.\n• Ask\n    – Wait"
    pixel = Inches(1 / 36)
    assert title.top + title.height - pixel <= picture.top
    assert picture.top + picture.height <= words.top
    assert picture.image.size == (480, round(picture.height / pixel))
    assert LAPLACE.panel.title in description(picture)


def test_each_step_has_a_slide_and_lists_have_real_bullets(path):
    text = SlideText("Plan", "- one\n  - inner\n\n3. three\n4. four")
    first, last = deck_of(path, Slide((), text, (BuildStep(lines=2),)), each_step=True).slides
    assert first.placeholders[1].text == "one\ninner"
    body = last.placeholders[1]
    assert [each.level for each in body.text_frame.paragraphs] == [0, 1, 0, 0]
    assert body.element.xpath(".//a:buChar/@char") == ["•", "–"]
    assert body.element.xpath(".//a:buAutoNum/@startAt") == ["3", "3"]
    assert body.top == first.placeholders[1].top
    assert not pictures(last)


def test_words_with_mathematics_are_a_picture_without_the_title(path):
    slides = (Slide((), SlideText(title, "So $a = b$.")) for title in ("Short", "Other words"))
    first, second = deck_of(path, *slides).slides
    assert [shape.text for shape in first.placeholders] == ["Short"]
    assert description(pictures(first)[0]) == "So a = b."
    assert pictures(first)[0].image.blob == pictures(second)[0].image.blob


def test_a_title_page_has_its_heading_for_a_title_and_a_slide_may_be_empty(path):
    first, empty = deck_of(path, Slide((), SlideText(words="# Part 1\nSums")), Slide()).slides
    assert [shape.text for shape in first.placeholders] == ["Part 1", "Sums"]
    assert not list(empty.shapes)


def test_an_untitled_panel_fills_a_slide_in_the_style_that_was_asked(path):
    options = ["--size", "8x6in", "--dpi", "40", "--theme", "dark", "--font", "serif"]
    assert main(["export", "em", *options, "-o", str(path)]) == 0
    deck = Presentation(path)
    (picture,) = deck.slides[0].shapes
    assert (picture.width, picture.height) == (deck.slide_width, Inches(6))
    assert tuple(np.asarray(Image.open(BytesIO(picture.image.blob)))[0, 0, :3]) == DARK.paper
    with zipfile.ZipFile(path) as archive:
        theme = archive.read("ppt/theme/theme1.xml").decode()
        everything = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    assert "Times New Roman" in theme
    assert bytes(DARK.paper).hex().upper() in theme
    for leftover in (b"Canny", b"python-pptx", b"Macintosh", b"thumbnail", b"printerSettings"):
        assert leftover not in everything


def test_users_text_stays_text(path):
    odd = "<a:t>&amp;lt; _x0041_ a\x07b\ud800c\uffffd $\\frac{$"
    text = SlideText(odd, odd, is_plain=True)
    notes = odd + "\n\nword" * 2000 + " end"
    (slide,) = deck_of(path, Slide((), text, notes=notes)).slides
    expected = "<a:t>&amp;lt; _x0041_ a b c d $\\frac{$"
    assert [shape.text for shape in slide.placeholders] == [expected, expected]
    read = slide.notes_slide.notes_text_frame.text
    assert read.startswith("<a:t>&lt; x0041 a b c d")  # notes are Markdown
    assert (read.count("word"), read[-3:]) == (2000, "end")


@pytest.mark.parametrize("size", ["2x5cm", "57x10in"])
def test_a_size_that_powerpoint_cannot_have_is_refused(path, size):
    with pytest.raises(InputError, match="from 1 to 56 inches"):
        ExportTask((Slide.of(LAPLACE),), path, size=size, dpi=72)


def test_a_cancelled_deck_leaves_nothing(path):
    work = export_files(ExportTask((Slide(text=SlideText("One")),) * 2, path))
    assert next(each for each in work if each.fraction).fraction == 0.5
    work.close()
    assert not list(path.parent.iterdir())
