"""Frames on request, and what the live view does with values that Python has not heard."""

import re
import sys

import pytest
from playwright.sync_api import expect

from goodsim import Settings, load_dataset, run
from goodsim.methods.parameters import SLIDERS
from scripts.driving import PATIENCE_MS, STREAMLIT, serve
from tests.browser.checks import MOVE, assert_shows

SMALL = "?dataset=blobs&data_size=60"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
# Gives the mark as it stands when the event's handlers have returned.
_DISPATCH = """type => {
  document.dispatchEvent(new Event(type));
  return document.documentElement.dataset.goodsimUnconfirmed;
}"""
# The app, with a rivals' line that comes only while a file is there.
_GATED = """
import pathlib, time
from streamlit.web.cli import main
from goodsim.live import messages

def rivals(stages, write=messages.rivals):
    while not pathlib.Path({gate!r}).exists():
        time.sleep(0.05)
    return write(stages)

messages.rivals = rivals
main()
"""


def result_at(**changes):
    data = load_dataset("blobs", size=60)
    return run(data, Settings.for_dataset(data).replace(**changes))


def assert_soon(locator, name, value):
    expect(locator).to_have_attribute(name, value, timeout=PATIENCE_MS)


def test_frames_come_for_the_slider_in_reach_and_what_they_lack_is_behind(visit):
    visitor = visit(SMALL)
    page, sigma, beta = visitor.page, visitor.widget("sigma"), visitor.widget("beta")
    assert sigma.get_attribute("data-missing") == "40"
    with visitor.rerun():
        page.locator("[data-view=decision] .gs-canvas canvas").press("ArrowRight")
    with visitor.holding("sigma") as drag:
        drag(12)
        assert_shows(page, result_at(sigma=SLIDERS["sigma"].stops[12]))
        for late in (".gs-rivals", ".gs-similarities [data-view=K_A]"):
            expect(page.locator(f"{late}.gs-late")).to_be_visible()
        assert "comes to rest" in visitor.text(".gs-notice")
        assert_soon(sigma, "data-missing", "0")
        # No frame has two sliders moved.
        beta.get_by_role("slider").evaluate(MOVE, 3)
        expect(page.locator(".gs-behind")).to_have_count(1)
        beta.get_by_role("slider").evaluate(MOVE, SLIDERS["beta"].stops.index(1))
    page.mouse.move(700, 5)
    expect(page.locator(".gs-late")).to_have_count(0)
    assert [visitor.widget(key).get_attribute("data-missing") for key in ("sigma", "tau")] == [
        "0",
        "99",
    ]


@pytest.mark.slow
def test_frames_do_not_wait_for_the_rivals_line(visit, tmp_path):
    gate = tmp_path / "open"
    gate.touch()
    with serve([sys.executable, "-c", _GATED.format(gate=str(gate)), *STREAMLIT[3:]]) as address:
        visitor = visit(SMALL, address)
        gate.unlink()
        visitor.widget("sigma").get_by_role("slider").press("ArrowLeft")
        line = visitor.page.locator(".gs-rivals")
        expect(line).to_contain_text("Fitting", timeout=PATIENCE_MS)
        visitor.widget("lam").hover()
        assert_soon(visitor.widget("lam"), "data-missing", "0")
        assert "Fitting" in line.inner_text()
        gate.touch()
        expect(line).to_contain_text("For comparison", timeout=PATIENCE_MS)


@pytest.mark.slow
def test_submitting_reports_autoplay_and_a_typed_value_and_reconnecting_reports_again(visit):
    visitor = visit(SMALL)
    page, box = visitor.page, visitor.page.get_by_label("Penalty β, as a number")
    page.get_by_label("Play β").click()
    expect(box).not_to_have_value("1", timeout=PATIENCE_MS)
    assert_soon(page.locator("html"), "data-goodsim-unconfirmed", "")
    with visitor.rerun():
        assert re.fullmatch(r"\d+", page.evaluate(_DISPATCH, "goodsim-submit"))
    assert page.get_by_label("Play β").is_visible()
    page.get_by_label("Sparsity λ, as a number").fill("0.42")
    with visitor.rerun():
        assert page.evaluate(_DISPATCH, "goodsim-submit")
    visitor.widget("tau").get_by_role("slider").evaluate(MOVE, 49)
    with visitor.rerun():
        assert page.evaluate(_DISPATCH, "goodsim-reconnected")
    expect(page.locator("[data-goodsim-unconfirmed]")).to_have_count(0, timeout=PATIENCE_MS)
    beta = SLIDERS["beta"].stops[int(visitor.widget("beta").get_by_role("slider").input_value())]
    assert beta < 1
    assert_shows(page, result_at(beta=beta, lam=0.42, tau=0.5))
    assert all(part in visitor.link() for part in (f"beta={beta:.3f}"[:8], "lam=0.42", "tau=0.5"))

    page.get_by_label("Play β").click()
    visitor.choose("dataset", "Iris")
    expect(page.get_by_label("Play β")).to_be_visible(timeout=PATIENCE_MS)
    assert_shows(page, run(load_dataset("iris")))


@pytest.mark.slow
def test_a_slider_that_is_switched_off_leaves_a_phones_dock(visit):
    visitor = visit(f"{SMALL}&present=beta&solver=cvxpy", **PHONE)
    expect(visitor.page.locator(".gs-dock").get_by_text("With cvxpy, the charts")).to_be_visible()
    visitor.page.get_by_role("button", name="Present").click()
    with visitor.rerun():
        visitor.widget("present").get_by_role("button", name="Penalty β").click()
    expect(visitor.page.locator(".gs-dock [data-slider]")).to_have_count(0)
