import pytest
from playwright.sync_api import expect

from goodsim import load_dataset, run
from goodsim.text import percent
from tests.browser.checks import enlarge

ALL_VIEWS = {"decision", "matrix", "margins", "landmarks", "K_I", "K_A"}
# Words in the window, numbers and symbols included.
_WORDS_ON_SCREEN = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), words = [];
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement, {top, width} = parent.getBoundingClientRect();
    if (parent.checkVisibility({visibilityProperty: true}) && width > 1 && top < innerHeight)
      words.push(...walker.currentNode.data.split(/\\s+/));
  }
  return words.filter(word => /[\\p{L}\\d]/u.test(word));
}"""


def test_opens_solved_with_the_librarys_numbers_on_one_screen(visit):
    visitor, result = visit(), run(load_dataset("moons"))
    assert f"Test accuracy{percent(result.accuracy.value)}" in visitor.text(".gs-figures")
    assert result.accuracy.interval.removesuffix(" %") in visitor.text(".gs-figures")
    assert "LMNN 92.0 % with 3 nearest neighbours" in visitor.text(".gs-rivals")
    assert set(visitor.charts()) == ALL_VIEWS
    for view in ALL_VIEWS:
        box = visitor.page.locator(f"[data-view={view}] .gs-canvas").bounding_box()
        assert box["y"] + box["height"] <= 768
    page = visitor.page
    assert page.locator("[data-view=decision] .gs-canvas").bounding_box()["height"] >= 420 + 41
    assert len(page.evaluate(_WORDS_ON_SCREEN)) <= 170
    expect(page.get_by_role("slider", name="Sparsity λ")).to_be_in_viewport()
    labels = page.locator(".gs-setting b")
    assert labels.evaluate_all("all => all.every(label => label.scrollWidth <= label.clientWidth)")
    expect(page.locator(".gs-figures > div:visible")).to_have_count(3)
    page.get_by_role("button", name="More").press("Enter")
    expect(page.locator(".gs-figures > div:visible")).to_have_count(6)
    page.get_by_role("button", name="Bellet, Habrard and Sebban").press("Enter")
    expect(page.locator(".gs-definition")).to_contain_text("Similarity Learning for Provably")
    page.keyboard.press("Escape")
    whole = visitor.charts()["decision"]
    page.get_by_label("Zoom in").click()
    expect(page.locator(".gs-zoomed")).to_have_count(1)
    assert visitor.charts()["decision"] != whole


def test_each_slider_changes_what_it_should(visit):
    visitor = visit()
    # At rank one these sliders only rescale a point's similarities, and the one landmark's weight.
    about_A = {"decision", "matrix", "margins"}
    for slider, expected in (
        ("sigma", ALL_VIEWS),
        ("beta", about_A),
        ("gamma", about_A),
        ("tau", about_A),
        ("lam", {"landmarks"}),
    ):
        before, headline = visitor.charts(), visitor.text(".gs-figures")
        visitor.slide(slider, "PageDown")
        after = visitor.charts()
        assert {view for view in after if after[view] != before[view]} >= expected, slider
        if slider == "lam":
            assert (after["matrix"], after["margins"]) == (before["matrix"], before["margins"])
        assert (visitor.text(".gs-figures") == headline) == (slider == "lam")


def test_idle_sliders_say_why_and_reset_brings_back_the_opening(visit):
    visitor = visit()
    opening = visitor.charts()
    visitor.slide("beta", "End")
    assert "Raising β only shrinks A" in visitor.text("[data-slider=beta]")
    visitor.slide("lam", "End")
    assert "the larger class" in visitor.text(".gs-warning")
    visitor.click("Reset to defaults")
    assert (visitor.value("beta"), visitor.value("lam")) == ("1", "1")
    assert visitor.charts() == opening
    assert visitor.text(".gs-idle, .gs-warning").strip() == ""


def test_overlay_and_folded_options(visit):
    visitor = visit()
    enlarge(visitor.page, "margins")
    without = visitor.charts()["margins"]
    visitor.page.get_by_label("Overlay K").check()
    visitor.page.locator(".gs-reading", has_text="Under KI").wait_for()
    assert visitor.charts()["margins"] != without
    enlarge(visitor.page)
    visitor.unfold("The data")
    visitor.slide("data-size", "Home")
    assert "of 14 training points" in visitor.text(".gs-figures")
    visitor.unfold("Kernel and solver")
    visitor.slide("n_components", "Home")
    assert "A is 9 × 9" in visitor.text()
    visitor.click("Box")
    assert "A is 8 × 8" in visitor.text()
    headline = visitor.text(".gs-figures")
    visitor.click("cvxpy")
    assert visitor.text(".gs-figures") == headline
    visitor.slide("beta", "Home")
    visitor.click("Limit the norm: ‖A‖ ≤ 1")
    assert visitor.text("[data-view=matrix] .gs-title").endswith("‖A‖ = 1")
    visitor.click("None")
    visitor.widget("sigma").wait_for(state="detached")


@pytest.mark.slow
def test_a_refusal_is_a_message_and_keeps_the_controls(visit):
    visitor = visit()
    visitor.slide("sigma", "Home")
    visitor.unfold("Kernel and solver")
    visitor.slide("n_components", "End")
    visitor.click("cvxpy")
    assert "Keep at most" in visitor.text(".gs-failure")
    visitor.click("Reset to defaults")
    assert set(visitor.charts()) == ALL_VIEWS


@pytest.mark.parametrize(("scheme", "is_light_text"), [("light", False), ("dark", True)])
def test_chart_text_follows_the_theme(visit, scheme, is_light_text):
    title = visit("Tune", color_scheme=scheme).page.locator(".gtitle").first
    red = title.evaluate("title => +getComputedStyle(title).fill.match(/\\d+/)[0]")
    assert (red > 160) == is_light_text
