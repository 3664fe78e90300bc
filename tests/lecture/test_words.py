"""A slide's words: Markdown, mathematics and pictures, wrapped in any script."""

import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from hvgui.data.images.pictures import photograph_from_array
from hvgui.figure.frame import Canvas
from hvgui.figure.shapes import Picture
from hvgui.figure.text.fonts import text_width
from hvgui.lecture import Slide, SlideText, files
from hvgui.lecture.words.layout import lay_out_slide
from hvgui.lecture.words.markdown import LineStyle
from tests.figure.test_pages import faults

HALL = Canvas(1280, 720, em=19)
PHOTOGRAPH = photograph_from_array(np.random.default_rng(0).integers(0, 255, (30, 60, 3), np.uint8))


def laid_out(words, figures=0, **parts):
    return lay_out_slide(SlideText("A title", words, **parts), figures, HALL)


def spans(words, **parts):
    return [span for each in laid_out(words, **parts).page().words[1:] for span in each.spans]


def test_markdown_becomes_lines_that_steps_can_reveal():
    words = "**Bold**, *slanted* $x$\nnext\n$$y$$\n\n3. third\n   - inner\n\n> ask\n\n## More"
    lines = SlideText(words=words).lines
    assert [(line.text, line.marker, line.depth) for line in lines] == [
        ("Bold, slanted x", "", 0),
        ("next", "", 0),
        ("y", "", 0),
        ("third", "3.", 1),
        ("inner", "–", 2),
        ("ask", "", 0),
        ("More", "", 0),
    ]
    looks = [(run.bold, run.italic, run.is_maths) for run in lines[0].runs[::2]]
    assert looks == [(True, False, False), (False, True, False), (False, False, True)]
    assert (lines[2].style, lines[5].is_quoted) == (LineStyle.FORMULA, True)


@pytest.mark.parametrize(
    "text",
    ["$5 or $6", "<b>bold</b>", '<img src="a.png">', "<script>x</script>", r"a \tint{exact}{b}"],
)
def test_html_and_prices_stay_text(text):
    assert "".join(span.text for span in spans(text)) == text


def test_plain_text_has_no_markup_at_all():
    text = "# $x$ and **y** \\$ &amp;"
    assert [span.text for span in spans(text, is_plain=True)] == [text]


@pytest.mark.parametrize("place", ["https://example.org/a.png", "a.png", "/etc/a.png"])
def test_a_picture_is_never_fetched_or_read_from_disk(place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.png").write_bytes(b"not to be opened")
    (warning,) = laid_out(f"![]({place})").warnings
    assert "nothing is fetched" in warning


@pytest.mark.parametrize(
    "name", ["my photo (1).png", "фото.png", "a%20b&amp;.png", "data:x", "[1]*"]
)
def test_a_picture_keeps_its_shape_and_is_saved_with_the_slide(name):
    text, link = SlideText().with_picture(replace(PHOTOGRAPH, name=name))
    slide = Slide(text=replace(text, words=link))
    assert files.parse(files.to_bytes((slide,)).decode(), "a") == (slide,)
    ((picture,),) = (line.shapes for line in lay_out_slide(slide.text, 0, HALL).lines)
    assert isinstance(picture, Picture)
    assert picture.box.width == pytest.approx(2 * picture.box.height)


def test_a_picture_that_the_words_no_longer_name_is_not_saved():
    text, _ = SlideText().with_picture(PHOTOGRAPH)
    assert b"png" not in files.to_bytes((Slide(text=text),))


@pytest.mark.parametrize(
    "sentence",
    [
        "The hidden variable is summed out. ",
        "隠れ変数を積分して消去します。",
        "ตัวแปรแฝงถูกอินทิเกรตออกไป",
        "המשתנה הנסתר נסכם החוצה. ",
        "نحسب التكامل على المتغير المخفي. ",
        "छिपे हुए चर का योग किया जाता है। ",
        "អថេរលាក់ត្រូវបានបូកបញ្ចូល",
    ],
    ids=["latin", "japanese", "thai", "hebrew", "arabic", "hindi", "khmer"],
)
def test_words_wrap_whole_in_any_script(sentence):
    found = spans(8 * sentence)
    assert "".join(span.text for span in found).replace(" ", "") == 8 * sentence.replace(" ", "")
    assert len({span.y for span in found}) > 1
    assert max(span.size * text_width(span.text, False) for span in found) < HALL.width
    assert not any(unicodedata.category(span.text[0]).startswith("M") for span in found)


def test_hebrew_starts_at_the_right():
    first, second = spans("שלום **עולם**")
    assert first.right_to_left
    assert first.x > second.x


@pytest.mark.parametrize("figures", [0, 1, 2])
def test_words_that_do_not_fit_are_cut_with_a_warning(figures):
    assert laid_out("- a line\n" * 3, figures).warnings == ()
    layout = laid_out("- a line\n" * 60, figures)
    assert ["too long" in warning for warning in layout.warnings] == [True]
    assert faults(layout.page()) == []


@pytest.mark.parametrize(
    ("latex", "complaint"), [(r"\alpah", r"\alpah"), (r"\frac{1}{2", "braces"), ("x^", "not valid")]
)
def test_a_faulty_formula_is_shown_as_typed_and_named(latex, complaint):
    (warning,) = laid_out(f"${latex}$").warnings
    assert complaint in warning
    assert [span.text for span in spans(f"${latex}$")] == [f"${latex}$"]


def test_revealing_a_line_moves_no_other():
    layout = laid_out("one\n\ntwo\n\nthree")
    assert layout.page(hidden_lines=2).words == layout.page().words[:2]


def test_any_jumble_of_markup_is_laid_out():
    chance = random.Random(0)
    bits = [*"$*_`#>-[]()!\\{}^&<\n \t", "$$", "\n\n", "1. ", "x", "א", "\ud800", "\0", "```"]
    for _ in range(150):
        text = "".join(chance.choices(bits, k=chance.randint(0, 25)))
        layout = lay_out_slide(SlideText(text, text), chance.randint(0, 2), HALL)
        assert len(layout.lines) == len(SlideText(words=text).lines) or not text
