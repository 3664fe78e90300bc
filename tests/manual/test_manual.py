import re

from tests.manual import reference

ROOT = reference.PATH.parents[1]


def test_the_reference_page_is_current():
    assert reference.PATH.read_text("utf-8") == reference.reference(), "run 'make docs'"


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
