"""An exported web page, used in Chromium as a student would use it."""

import base64
import io
import os
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

import hvgui
from hvgui.base.progress import finish
from hvgui.data import Photograph
from hvgui.export.tasks import ExportTask, export_files
from hvgui.export.web import budget
from hvgui.lecture import Slide, SlideText
from hvgui.model.readouts import declared_readouts
from tests.slides import DERIVATION, MIXTURE, PAIR, PREDICTION, RELIEF, RIDGE

NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
MARKUP = '</script><img src="x"><u id="typed">'
DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="There is no Chromium; `make browser` installs it."),
]


def slide_of_markup(folder):
    table = folder / "table.csv"
    column = MARKUP.replace('"', '""')
    table.write_text(f'"{column}"\n' + "\n".join(str(row % 7 + row / 9) for row in range(30)))
    pixels = np.full((8, 8, 3), 90, np.uint8)
    words = f'{MARKUP} ${{title}}\n\n$a<u>"$ {"long" * 40}\n\n![](grey)'
    text = SlideText(MARKUP, words, pictures=(Photograph("grey", pixels, (8, 8)),))
    return Slide((MIXTURE.adjusted(None, table, {}),), text, notes=MARKUP, section=MARKUP)


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    slides = DERIVATION, PREDICTION, PAIR, RELIEF, slide_of_markup(folder)
    task = ExportTask(slides, folder / "<b>talk.html", notes=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "MOST_POSITIONS", 7)
        patch.setattr(budget, "SLOW_POSITIONS", 5)
        assert finish(export_files(task)) == []
    return task.path.as_uri()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # whom its sandbox refuses
        yield playwright.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=not is_root)


@contextmanager
def opened(browser, address, viewport=DESKTOP, **options):
    """Open the page offline. It must ask for nothing but itself, and complain of nothing."""
    requests = []
    complaints = []
    with browser.new_page(viewport=viewport, offline=True, **options) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.goto(address)
        yield settled(page)
    assert {url for url in requests if not url.startswith("data:")} == {address.split("#")[0]}
    assert complaints == []


def settled(page):
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def shown(page, selector):
    return settled(page).locator(f".slide:not([hidden]) {selector}")


def place(page):
    return settled(page).url.partition("#")[2]


def pixels(page, side=0):
    address = shown(page, "canvas").nth(side).evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))


def drag_slider(page, side, fraction):
    box = shown(page, "input").nth(side).bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + fraction * box["width"], middle, steps=3)
    page.mouse.up()


def check_numbers(page):
    """The numbers on show must be those that Python gives for the value on show."""
    values = RIDGE.values_of(RIDGE.params) | {"sigma": shown(page, "output").inner_text()}
    readouts = hvgui.run("phase-space", **values).readouts
    declared = declared_readouts(RIDGE.panel.result)
    wanted = [
        declared[name].text(each, "; ") for name, each in readouts.items() if each is not None
    ]
    assert shown(page, "dd").all_inner_texts() == wanted != []


def test_by_mouse(browser, lecture):
    with opened(browser, lecture) as page:
        for button, lines in (("Back", 1), ("Next", 2), ("Next", 3), ("Back", 2)):
            page.get_by_role("button", name=button).click(force=True)
            assert shown(page, ".words .line:visible").count() == lines
        assert shown(page, ".formula [role=img]").get_attribute("aria-label").startswith("p(x)")

        page.get_by_role("button", name="Slides").click()
        page.get_by_role("link", name="Predict").click()
        page.get_by_text("What do you expect?").wait_for()
        assert float(shown(page, "output").inner_text()) == RIDGE.params.sigma
        assert "moves in steps" in shown(page, ".hint").inner_text()
        at_first = pixels(page)
        drag_slider(page, side=0, fraction=0.8)
        question = pixels(page)
        assert not np.array_equal(question, at_first)
        assert shown(page, ".headline").inner_text() == "What do you expect?"
        assert shown(page, ".numbers").is_disabled()

        value = shown(page, "output").inner_text()
        page.get_by_role("button", name="Next").click()
        assert shown(page, "output").inner_text() == value  # a reveal leaves the slider alone
        shown(page, ".numbers").click()
        check_numbers(page)
        shown(page, ".numbers").click()
        page.get_by_role("button", name="Back").click()
        assert np.array_equal(pixels(page), question)
        shown(page, ".reset").click()
        assert np.array_equal(pixels(page), at_first)

        page.goto(f"{lecture}#3")
        shown(page, "input").nth(1).wait_for()
        left, right = pixels(page, 0), pixels(page, 1)
        drag_slider(page, side=1, fraction=0.05)
        assert np.array_equal(pixels(page, 0), left)
        assert not np.array_equal(pixels(page, 1), right)


def test_by_keyboard(browser, lecture):
    with opened(browser, f"{lecture}#1.2") as page:
        for key, wanted in (("PageDown", "2"), ("PageUp", "1.2"), ("Space", "2"), ("b", "2")):
            page.keyboard.press(key)
            assert place(page) == wanted
        for wanted in ("2", "2.1"):  # the first press only brings the picture back
            page.keyboard.press("ArrowRight")
            assert place(page) == wanted

        for key in ("Tab", "Tab"):
            page.keyboard.press(key)
        assert page.get_by_role("slider", name="Noise").evaluate("it => it.matches(':focus')")
        before = pixels(page)
        page.keyboard.press("ArrowRight")
        assert place(page) == "2.1"
        assert not np.array_equal(pixels(page), before)
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        check_numbers(page)

        shown(page, "input").press("PageDown")  # the clicker works whatever has the focus
        assert (place(page), shown(page, "output").inner_text()) == ("2.2", "0.3")
        shown(page, ".play").press("Enter")
        shown(page, "output").filter(has_not_text="0.3").wait_for()
        for key in ("g", "Tab", "Enter"):
            page.keyboard.press(key)
        page.get_by_role("heading", name="Two noises").wait_for()
        page.reload()
        assert place(page) == "3"


def test_on_a_phone_nothing_is_too_wide_and_typed_markup_stays_text(browser, lecture):
    with opened(browser, lecture, PHONE, is_mobile=True, has_touch=True) as page:
        while True:
            assert settled(page).evaluate("main.scrollWidth") == PHONE["width"]
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            for canvas in shown(page, "canvas").all():
                assert canvas.bounding_box()["width"] > 350
            if place(page) == "5":
                break
            page.get_by_role("button", name="Next").tap()

        assert page.title() == "<b>talk"
        assert page.locator("#typed, u, img[src=x]").count() == 0
        assert shown(page, "h1").inner_text() == page.locator("#section").text_content() == MARKUP
        assert shown(page, ".words .line").first.inner_text() == f"{MARKUP} ${{title}}"
        assert shown(page, ".notes .line").text_content() == MARKUP
        assert page.locator("#contents h3").last.text_content() == MARKUP
        assert shown(page, "img").evaluate("it => it.naturalWidth") == 8
        assert "</script>" in page.evaluate("JSON.stringify(scenes.views[0].parts)")  # the column
        assert pixels(page).std() > 5
