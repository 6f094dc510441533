"""Whatever a visitor does, and however quickly, the screen is what the address says."""

import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from goodsim import run
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing import links
from goodsim.sharing.sources import Bundled
from goodsim.text import number, percent
from tests.browser.test_session import SMALL, query

PAGES = ("Explore", "Data", "Model", "Theory")
STEPS = 20
_HISTORY = "navigation.entries().map(entry => entry.url)"
_QUICK_TRAVEL = """async moves => {
  for (const [step, pause] of moves) {
    if (step < 0 ? navigation.canGoBack : navigation.canGoForward) history.go(step);
    await new Promise(done => setTimeout(done, pause));
  }
}"""
_KEEP_LAST_REQUEST = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    window.sendLastAgain = () => send.call(this, copy);
    send.call(this, message);
  };
}"""


def page_of(visitor):
    return urlsplit(visitor.page.url).path.strip("/") or "Explore"


def assert_screen_is_address(visitor):
    page, name = visitor.page, page_of(visitor)
    choice = links.decode(query(page.url), Bundled.named("moons")).choice
    expect(page).to_have_title(f"{name} · goodsim")
    for key in SLIDERS if name != "Data" else ():
        shown = visitor.widget(key).get_by_role("slider")
        expect(shown).to_have_attribute("aria-valuetext", number(getattr(choice.settings, key)))
    if name in ("Explore", "Model"):
        result = run(choice.source.dataset, choice.settings)
        expect(page.locator(".gs-figures b").first).to_have_text(percent(result.accuracy.value))
    if name == "Explore":
        expect(page.locator(".gs-figures b").nth(1)).to_have_text(
            number(round(result.test_epsilon, 4))
        )
    expect(page.get_by_role("dialog")).to_have_count(0)


def travel_quickly(visitor, moves):
    """Press Back and Forward without waiting. That must leave the history as it is."""
    before = visitor.page.evaluate(_HISTORY)
    with visitor.rerun():
        visitor.page.evaluate(_QUICK_TRAVEL, moves)
    assert visitor.page.evaluate(_HISTORY) == before


def take_step(visitor, chance):
    page = visitor.page
    back, forward = page.evaluate("[navigation.canGoBack, navigation.canGoForward]")
    weights = {"slide": 5 * (page_of(visitor) != "Data"), "go": 2, "reload": 0.5}
    weights |= {"back": back, "forward": forward, "quick": 2 * back}
    (step,) = chance.choices(list(weights), list(weights.values()))
    if step == "slide":
        key = chance.choice(list(SLIDERS))
        visitor.slide(key, "ArrowLeft" if key == "tau" or chance.random() < 0.5 else "ArrowRight")
    elif step == "go":
        visitor.go(chance.choice([name for name in PAGES if name != page_of(visitor)]))
    elif step == "reload":
        visitor.open()
    elif step == "quick":
        moves = [-1] * 5 + [1] * chance.randint(0, 5)
        travel_quickly(visitor, [(move, chance.randint(100, 250)) for move in moves])
    else:
        visitor.travel(-1 if step == "back" else 1)


@pytest.mark.parametrize(
    "seed",
    [
        *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3)),
        *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(3, 24)),
    ],
)
def test_the_screen_is_the_address_after_every_step(visit, seed):
    visitor, chance = visit(SMALL), random.Random(seed)
    for _ in range(STEPS):
        take_step(visitor, chance)
        assert_screen_is_address(visitor)


@pytest.mark.slow
def test_back_across_pages_that_have_not_loaded_loses_no_entry(visit):
    visitor = visit(SMALL)
    for name in ("Data", "Model", "Study"):
        visitor.go(name)
    for pause in (20, 60, 150, 400):
        for move, reached in ((-1, "Explore"), (1, "Study")):
            travel_quickly(visitor, [(move, pause)] * 3)
            expect(visitor.page).to_have_title(f"{reached} · goodsim")
            assert page_of(visitor) == reached


def test_a_late_run_of_the_page_that_was_left_changes_neither_screen_nor_history(visit):
    visitor = visit(SMALL)
    page = visitor.page
    page.evaluate(_KEEP_LAST_REQUEST)
    visitor.go("Data")
    page.evaluate("() => { window.askForDataAgain = window.sendLastAgain; }")
    visitor.travel(-1)
    before = page.evaluate(_HISTORY)
    with visitor.rerun():
        page.evaluate("window.askForDataAgain()")
    assert page.evaluate(_HISTORY) == before
    assert page_of(visitor) == "Explore"
    assert_screen_is_address(visitor)
    visitor.go("Model")
    assert page_of(visitor) == "Model"
