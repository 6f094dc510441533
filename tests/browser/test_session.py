"""The address follows the screen, and a reload or a lost connection loses nothing."""

import json
import re
from contextlib import nullcontext
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from goodsim import Settings
from goodsim.sharing.drawing import GRID, Drawing
from goodsim.sharing.links import MAX_LINKED_POINTS
from goodsim.sharing.sources import Bundled
from goodsim.text import number
from scripts.driving import PATIENCE_MS, Visitor, serve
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
    body.locator(".gs-table, .gs-reading").first.wait_for()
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
def test_a_message_that_crosses_the_answer_to_back_does_not_undo_it(visit, relay):
    visitor = visit(f"Theory{SMALL}", server=relay.address)
    visitor.click("Theorem 1")
    relay.delay = 1.5
    with visitor.rerun():
        visitor.page.evaluate("history.back()")
        visitor.page.wait_for_timeout(1000)
        visitor.page.evaluate("goodsimSession.send()")  # as it does when an answer is late
        relay.delay = 0
    visitor.click("Pin this run")
    assert "loss-gamma" in visitor.charts()
    visitor.click("Theorem 1")
    assert query(visitor.page.url)["section"] == "Theorem 1"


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


def type_in(visitor, slider, text):
    visitor.widget(slider).get_by_role("textbox").fill(text)


def wait_for_address(visitor, **wanted):
    visitor.page.wait_for_function(
        """wanted => Object.entries(wanted).every(
          ([name, text]) => new URLSearchParams(location.search).get(name) === text)
          && !("goodsimUnconfirmed" in document.documentElement.dataset)""",
        arg=wanted,
    )


def play(visitor):
    """Play β, and return once it has left the value that Python has."""
    before = visitor.value("beta")
    visitor.page.get_by_role("button", name="Play β").click()
    expect(visitor.widget("beta").get_by_role("slider")).not_to_have_attribute(
        "aria-valuetext", before
    )


def saved_settings(visitor):
    visitor.page.get_by_role("button", name="Share", exact=True).click()
    content = visitor.download("Save settings")
    visitor.page.keyboard.press("Escape")
    return content


def stored_betas(visitor):
    kept = visitor.page.evaluate("Object.entries(localStorage)")
    records = (json.loads(record) for key, record in kept if key.startswith("goodsim.pin."))
    return [each["query"]["beta"] for each in sorted(records, key=lambda each: each["number"])]


def test_a_click_acts_on_what_autoplay_or_a_typed_value_shows(visit, relay):
    visitor = visit(SMALL, server=relay.address)
    page, opening = visitor.page, visitor.value("beta")
    relay.delay = 0.05
    type_in(visitor, "beta", "0.25")
    page.get_by_role("button", name="Pin this run").click()
    page.get_by_role("button", name="Pins (1)").wait_for()
    play(visitor)
    page.get_by_role("button", name="Pinned").click()
    page.get_by_role("button", name="Pins (2)").wait_for()
    typed, played = stored_betas(visitor)
    assert (typed, number(float(played))) == ("0.25", visitor.value("beta"))
    play(visitor)
    assert number(float(query(visitor.link())["beta"])) == visitor.value("beta")
    for move in (lambda: play(visitor), lambda: type_in(visitor, "beta", "0.25")):
        move()
        page.get_by_role("button", name="Reset to defaults").click()
        expect(visitor.widget("beta").get_by_role("slider")).to_have_attribute(
            "aria-valuetext", opening
        )
        wait_for_address(visitor, beta="1.0")
    play(visitor)
    visitor.choose("dataset", "Iris")
    wait_for_address(visitor, dataset="iris", beta=str(Bundled.named("iris").opening.beta))
    visitor.widget("seed").locator("input").fill("77")
    page.get_by_role("button", name="Pin this run").click()
    page.get_by_role("button", name="Pins (3)").wait_for()
    assert "seed of the split0077" in pins(visitor)
    type_in(visitor, "beta", "0.25")
    page.get_by_role("link", name="Data", exact=True).click()
    page.wait_for_url("**/Data?*beta=0.25&*")


@pytest.mark.slow
@pytest.mark.parametrize("is_restart", [False, True])
def test_a_tab_that_was_cut_off_comes_back_to_what_it_showed(visit, relay, address, is_restart):
    visitor = visit(SMALL, server=relay.address)
    page, banner = visitor.page, visitor.page.locator(".gs-disconnected")
    visitor.slide("tau", "PageDown")
    visitor.click("Pin this run")
    tau = query(page.url)["tau"]
    relay.cut()
    expect(banner).to_contain_text("The connection is lost")
    page.get_by_role("button", name="Pins (1)").click()
    assert page.get_by_test_id("stPopoverBody").count() == 0
    for slider in ("beta", "sigma"):
        visitor.widget(slider).get_by_role("slider").press("End")
    with serve() if is_restart else nullcontext(address) as server:
        relay.connect(server)
        wait_for_address(visitor, beta="100000.0", sigma="100.0", tau=tau, data_size="60")
        expect(banner).to_have_count(0)
        visitor.click("Pin this run")
        assert stored_betas(visitor) == ["1.0", "100000.0"]
        assert visitor.link() == page.url
        expect(page.locator(".gs-late:visible, .gs-behind")).to_have_count(0)
        assert Settings.from_json(saved_settings(visitor)).sigma == 100
        fresh = visit(page.url.rpartition("/")[2], server=server)
        assert visitor.text(".gs-figures") == fresh.text(".gs-figures")
        visitor.click("Reset to defaults")
        wait_for_address(visitor, beta="1.0")
        assert visitor.value("beta") == "1"


@pytest.mark.slow
def test_pins_and_drawings_outlive_a_reload_and_a_second_tab(browser, address):
    small, large = drawing(40), drawing(MAX_LINKED_POINTS + 1)
    with browser.new_context(
        viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
    ) as tabs:
        first = Visitor(tabs, f"{address}/?dataset=drawn&points={small.packed()}")
        second = Visitor(tabs, f"{address}/Data?dataset=drawn&points={large.packed()}")
        first.click("Pin this run")
        second.page.get_by_role("button", name="Pins (1)").wait_for()
        second.click("Pin this run")
        first.page.get_by_role("button", name="Pins (2)").wait_for()  # the browser has stored it
        bookmark = second.page.url
        assert "points" not in query(bookmark)
        second.open(bookmark + "&row=0")  # another address, so the history has nothing for it
        assert "1,001 rows" in second.text()
        assert "needs the file" not in second.text()
        first.open()
        assert re.search(r"Drawing \w{4}, 40 pointsDrawing \w{4}, 1,001 points", pins(first))
        use_pin(first, "Remove 2")
        second.page.get_by_role("button", name="Pins (1)").wait_for()
        use_pin(second, "Restore 1")
        assert query(second.page.url)["points"] == small.packed()
        second.travel(-1)
        assert "1,001 rows" in second.text()
        assert first.script_errors + second.script_errors == []


@pytest.mark.slow
def test_an_upload_and_its_pin_are_asked_for_by_name(visit):
    visitor = visit(f"Data{SMALL}")
    visitor.upload("survey.csv", TABLE)
    visitor.go("Explore")
    visitor.slide("beta", "End")
    visitor.click("Pin this run")
    visitor.slide("beta", "Home")
    visitor.go("Data")
    address = visitor.page.url
    visitor.open()
    assert "needs the file 'survey.csv'" in visitor.text(".gs-warning")
    assert visitor.page.url == address
    assert "upload 'survey.csv' again" in pins(visitor)
    visitor.upload("survey.csv", TABLE)
    assert visitor.page.url == address
    visitor.go("Explore")
    assert visitor.value("beta") == "10⁻⁷"
    use_pin(visitor, "Restore 1")
    assert (visitor.value("beta"), "needs the file" in visitor.text()) == ("10⁵", False)


def test_a_browser_that_refuses_storage_keeps_pins_for_the_visit(browser, address):
    with browser.new_context(reduced_motion="reduce") as tabs:
        tabs.add_init_script(
            """Object.defineProperty(window, "localStorage", {
              get() { throw new DOMException("Denied", "SecurityError"); } })"""
        )
        visitor = Visitor(tabs, f"{address}/Data{SMALL}")
        visitor.click("Pin this run")
        listed = pins(visitor)
        assert "pins last until you reload" in listed
        assert "pin 1" in listed
