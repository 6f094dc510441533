"""The address follows the screen, and a reload or a lost connection loses nothing."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from goodsim.views.drawing import GRID, Drawing
from scripts.driving import PATIENCE_MS
from tests.browser.relay import Relay

SMALL = "?dataset=blobs&data_size=60"
TABLE = b"x,y,kind\n" + b"".join(
    b"%d,%d,%c\n" % (i % 7, i % 5, b"ab"[i % 7 > 3]) for i in range(60)
)
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def relay(address):
    relay = Relay(address)
    yield relay
    relay.close()


def query(address):
    return dict(parse_qsl(urlsplit(address).query))


def entries(visitor):
    return visitor.page.evaluate("history.length")


def drawing(size):
    places = np.random.default_rng(size).integers(GRID, size=(size, 2)).tolist()
    return Drawing.of([[across, up, int(across > up)] for across, up in places])


def pins(visitor):
    visitor.page.get_by_role("button", name="Pins (").click()
    body = visitor.page.get_by_test_id("stPopoverBody")
    body.locator(".gs-table, .gs-reading").wait_for()
    text = body.text_content()
    visitor.page.keyboard.press("Escape")
    body.wait_for(state="hidden")
    return text


def use_pin(visitor, button):
    visitor.page.get_by_role("button", name="Pins (").click()
    visitor.click(button)
    visitor.page.keyboard.press("Escape")


def test_back_forward_and_reload_follow_the_screen(visit):
    visitor = visit("?dataset=BLOBS&data_size=60")
    first, figures = visitor.page.url, visitor.text(".gs-figures")
    assert (first, visitor.text(".gs-warning")) == (visitor.link(), "")
    assert entries(visitor) == 2  # with the blank page
    visitor.slide("beta", "End")
    visitor.go("Theory")
    visitor.go("Theory")
    visitor.click("Theorem 1")
    assert entries(visitor) == 5
    visitor.open()
    assert (visitor.value("beta"), query(visitor.page.url)["section"]) == ("10⁵", "Theorem 1")
    assert "loss-gamma" not in visitor.charts()
    visitor.travel(-1)
    assert "loss-gamma" in visitor.charts()
    visitor.travel(-2)
    assert (visitor.page.url, visitor.text(".gs-figures")) == (first, figures)
    visitor.travel(1)
    assert (visitor.value("beta"), entries(visitor)) == ("10⁵", 5)
    visitor.travel(-1)
    visitor.page.go_back()
    assert visitor.page.url == "about:blank"


@pytest.mark.slow
def test_a_lesson_keeps_its_step_and_the_visitors_own_settings(visit):
    visitor = visit(f"{SMALL}&beta=0.1")
    visitor.go("Lessons")
    visitor.click("Step 2")
    with visitor.rerun():
        visitor.widget("choice-0").get_by_role("button").click()
    answer = visitor.text(".st-key-lesson-answer")
    assert "answer" not in query(visitor.link())
    visitor.open()
    assert visitor.text(".st-key-lesson-answer") == answer != ""
    visitor.travel(-1)
    assert (query(visitor.page.url)["step"], visitor.text(".st-key-lesson-answer")) == ("2", "")
    visitor.travel(-1)
    assert query(visitor.page.url)["step"] == "1"
    visitor.go("Explore")
    assert (visitor.value("beta"), query(visitor.page.url)["data_size"]) == ("0.1", "60")
