import pytest

from goodsim import load_dataset, run
from goodsim.text import percent

ALL_VIEWS = {"decision", "matrix", "margins", "landmarks"}


def test_opens_solved_with_the_librarys_numbers_on_one_screen(visit):
    visitor, result = visit(), run(load_dataset("moons"))
    assert f"Test accuracy{percent(result.accuracy.value)}" in visitor.text(".gs-figures")
    assert result.accuracy.interval.removesuffix(" %") in visitor.text(".gs-figures")
    assert "LMNN" in visitor.text(".gs-rivals")
    assert "landmarks" in visitor.text(".gs-rivals")
    assert set(visitor.charts()) == ALL_VIEWS
    for view in ALL_VIEWS:
        box = visitor.page.locator(f"[data-view={view}] .gs-canvas").bounding_box()
        assert box["y"] + box["height"] <= 768


def test_each_slider_changes_what_it_should(visit):
    visitor = visit()
    for slider, expected in (
        ("sigma", ALL_VIEWS),
        ("beta", ALL_VIEWS),
        ("gamma", ALL_VIEWS),
        ("tau", ALL_VIEWS),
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
    assert "Higher only shrinks A" in visitor.text("[data-knob=beta]")
    visitor.slide("lam", "End")
    assert "commoner class" in visitor.text(".gs-warning")
    visitor.click("Reset to defaults")
    assert (visitor.value("beta"), visitor.value("lam")) == ("1", "1")
    assert visitor.charts() == opening
    assert visitor.text(".gs-idle, .gs-warning").strip() == ""


def test_overlay_and_folded_options(visit):
    visitor = visit()
    without = visitor.charts()["margins"]
    visitor.page.get_by_label("Overlay K").check()
    visitor.page.get_by_text("scaled alike").wait_for()
    assert visitor.charts()["margins"] != without
    visitor.unfold("The data")
    visitor.slide("data-size", "Home")
    assert "of 14 training rows" in visitor.text(".gs-figures")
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
    assert "σ is not used" in visitor.text("[data-knob=sigma]")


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
