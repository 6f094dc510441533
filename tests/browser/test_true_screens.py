"""What a page says is about what it shows."""

import re

import pytest
from playwright.sync_api import expect

from goodsim import load_dataset, run
from goodsim.text import number, percent
from goodsim.views.decision import decision_view
from tests.browser.test_session import SMALL, pins

pytestmark = pytest.mark.slow


def test_a_pin_during_the_replay_says_that_it_keeps_the_exact_solve(visit):
    visitor = visit("?dataset=iris&watch=true&penalty=diagonal&tau=0.1")
    expect(visitor.page.get_by_role("button", name="Pin this run")).to_have_count(0)
    visitor.click("Pin the exact solve")
    exact = run(load_dataset("iris"))
    assert f"{percent(exact.accuracy.value)}test loss ε̂{number(exact.test_epsilon)}" in pins(
        visitor
    )
    expect(visitor.page.get_by_role("button", name="Exact solve pinned")).to_be_visible()


def test_model_has_one_meaning_of_score(visit):
    text = visit("Model?dataset=breast&positive_class=benign").text()
    assert re.findall(r"score (?:is )?above 0[^,]*", text) == ["score above 0 predicts 'malignant'"]


def test_the_boundaries_caption_counts_the_mistakes_that_are_drawn(visit):
    caption = visit("Compare?dataset=wine").text(".st-key-boundaries .gs-reading")
    drawn = decision_view(result := run(load_dataset("wine"))).test_accuracy
    assert drawn != result.accuracy.value
    assert f"“class_1” against the rest: KA {percent(drawn)}" in caption


def test_each_page_has_only_the_sliders_that_act_on_it(visit):
    visitor = visit(SMALL)
    for page, names in (
        ("Data", []),
        ("Study", []),
        ("Compare", ["sigma", "beta", "gamma", "tau"]),
    ):
        visitor.go(page)
        sliders = visitor.page.locator(".gs-setting[data-slider]")
        assert sliders.evaluate_all("all => all.map(each => each.dataset.slider)") == names


def test_lessons_show_only_what_has_been_asked(visit):
    visitor = visit("Lessons?lesson=9-online&step=1&answer=3")
    expect(visitor.page.locator(".gs-replay b")).to_contain_text("Point 350")
    for lesson, step in (("3-width", 2), ("4-margins", 1), ("4-margins", 2)):
        visitor = visit(f"Lessons?lesson={lesson}&step={step}&answer=1")
        assert "landmark" not in visitor.page.locator(".gs-dashboard").inner_text().lower()
        assert "matrix" not in visitor.charts()


# Holds back every message of the live view until the replay has come, which then goes first.
_REPLAY_FIRST = """
window.goodsimRelayed = [];
window.goodsimRelayed.splice = function () {
  const isReplay = ({data}) => new TextDecoder().decode(data).includes('"perPass"');
  if (!this.some(isReplay)) return [];
  delete this.splice;
  return this.splice(0).sort((first, second) => isReplay(second) - isReplay(first));
};
"""


def test_a_lesson_opens_at_the_end_of_a_replay_that_came_before_its_scene(visit):
    visitor = visit("Lessons?lesson=9-online&step=1&answer=3")
    visitor.page.add_init_script(_REPLAY_FIRST)
    visitor.open()
    expect(visitor.page.locator(".gs-replay b")).to_contain_text("Point 350")


def test_a_scene_among_several_can_be_enlarged(visit):
    page = visit("Lessons?lesson=1-rings&step=1&answer=2").page
    picture = page.locator("[data-view=decision] .gs-canvas").nth(1)
    width = picture.bounding_box()["width"]
    page.get_by_label("Enlarge the decision view").nth(1).click()
    expect(page.locator(".gs-dashboard:popover-open")).to_contain_text("β = 0.01")
    assert picture.bounding_box()["width"] > 2 * width
    page.keyboard.press("Escape")
    expect(page.locator(".gs-dashboard[popover]")).to_have_count(0)


def test_a_boundary_among_the_methods_can_be_enlarged(visit):
    page = visit("Lessons?lesson=6-lmnn&step=1&answer=1").page
    pictures = page.locator(".gs-lesson-figures .gs-canvas:visible")
    height = pictures.first.bounding_box()["height"]
    page.get_by_label("Enlarge the LMNN, linear").click()
    expect(pictures).to_have_count(1)
    assert pictures.bounding_box()["height"] > 1.8 * height
    page.get_by_label("Back to all views").click()
    expect(pictures).to_have_count(4)
