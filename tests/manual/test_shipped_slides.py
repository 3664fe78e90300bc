import pytest

from hvgui.base.files import resource
from hvgui.lecture.files import open_lecture
from tests.manual.lecture_checks import slide_faults

LECTURES = {path.stem: open_lecture(path) for path in sorted(resource("lectures").glob("*.hvgui"))}
SLIDES = [
    pytest.param(slide, id=f"{name}:{number}")
    for name, lecture in LECTURES.items()
    for number, slide in enumerate(lecture, start=1)
]


@pytest.mark.slow
@pytest.mark.parametrize("slide", SLIDES)
def test_every_shipped_slide_is_clean_at_every_step(slide):
    assert all((slide.title, slide.notes, slide.section))
    assert slide_faults(slide) == []


def test_the_introduction_covers_every_figure_of_the_chapter():
    titles = [slide.title for slide in LECTURES["hidden-variables"]]
    numbers = [title.partition(":")[0] for title in titles if title.startswith("Fig.")]
    assert numbers == [f"Fig. 3.{number}" for number in range(1, 15)]
