import math
import re

from PySide6.QtCore import QPointF
from pytest import approx

import hvgui
from hvgui import panels
from tests import driving
from tests.manual import gallery, reference

ROOT = reference.PATH.parents[1]


def test_the_reference_page_is_current():
    assert reference.PATH.read_text("utf-8") == reference.reference(), "run 'make docs'"


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_gallery_is_current():
    assert gallery.PATH.read_text("utf-8") == gallery.page(), "run 'make docs'"


def test_the_worked_example_is_a_whole_panel(monkeypatch, open_window, tmp_path):
    (source,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.DOTALL
    )
    (tmp_path / "coin.py").write_text(source, "utf-8")
    monkeypatch.setattr(panels, "__path__", [*panels.__path__, str(tmp_path)])
    for titles in (panels.TITLES, panels.TOPICS["Integrating out"]):
        monkeypatch.setitem(titles, "coin", "A coin")

    run = hvgui.run("coin")
    assert run.readouts["integrated"] == approx(2**20 / (21 * math.comb(20, 13)))
    run.export(tmp_path / "coin.pdf")
    pane = driving.show_panel(open_window(1280, 720), "coin")
    place = driving.grip_place(pane, "edge")
    driving.drag(pane.view, place, place - QPointF(200, 0))
    assert (
        driving.settle(pane).session.shown.outcome.readouts["integrated"]
        > run.readouts["integrated"]
    )
