"""The card of a picked point, in the app and in the downloaded page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from goodsim import Dataset, Settings, load_dataset, run
from goodsim.experiment.stages import Stages
from goodsim.live.page import web_page
from goodsim.text import number
from goodsim.views.decision import decision_view
from scripts.driving import PATIENCE_MS
from tests.browser.checks import assert_explains
from tests.samples import HOSTILE_TEXT

PICTURE = "[data-view=decision] .gs-canvas canvas"
_RECORD_TEXT = """
window.lettered = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (words, ...place) {
  window.lettered.add(`${this.canvas.closest("[data-view]").dataset.view}: ${words}`);
  fillText.call(this, words, ...place);
};
"""


def picked_row(page):
    expect(page.locator(".gs-card")).to_be_visible()
    return int(page.get_by_label("Row to explain").input_value())


def type_row(page, typed):
    page.get_by_label("Row to explain").fill(str(typed))
    page.get_by_label("Row to explain").press("Enter")


@pytest.mark.slow
def test_a_click_explains_a_point_beside_the_picture_and_never_at_other_settings(visit):
    visitor, stages = visit("?dataset=pima"), Stages(load_dataset("pima"), None)
    page = visitor.page
    place = page.locator(PICTURE).bounding_box()
    page.locator(PICTURE).click(position={"x": 270, "y": 100})
    row, opened = picked_row(page), page.locator(".gs-card").bounding_box()
    assert_explains(page, stages, row)
    assert page.locator(PICTURE).bounding_box() == place
    assert page.locator(".gs-card").bounding_box() == opened
    expect(page.locator(".gs-prediction")).to_be_in_viewport()
    expect(page.locator(".gs-nearest .gs-box")).to_be_in_viewport(ratio=0.95)

    with visitor.holding("beta") as drag:
        drag(40)
        expect(page.locator(".gs-behind")).to_have_count(0, timeout=PATIENCE_MS)
        expect(page.locator(".gs-notice")).to_contain_text("when the slider comes to rest")
        assert visitor.text(".gs-effects td:last-child, .gs-effects .gs-reading").strip() == ""
        stages = stages.changed(beta=1000.0)
        score = decision_view(run(stages.dataset, stages.settings)).scores[row]
        assert number(score) in visitor.text(".gs-prediction")
    assert_explains(page, stages, row)

    marked, neighbour = visitor.charts()["decision"], page.locator(".gs-nearest button").last
    other = int(neighbour.inner_text())
    neighbour.hover()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert visitor.charts()["decision"] != marked
    neighbour.press("Enter")
    assert_explains(page, stages, other)
    page.keyboard.press("Escape")
    expect(page.locator(".gs-card")).to_be_hidden()
    expect(page.locator(PICTURE)).to_be_focused()


@pytest.mark.slow
def test_many_classes_by_touch_on_a_dark_phone(visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    visitor = visit("?dataset=iris", color_scheme="dark", **phone)
    page, stages = visitor.page, Stages(load_dataset("iris"), None)
    page.get_by_role("button", name="One class").tap()
    page.locator(PICTURE).tap(position={"x": 110, "y": 55})
    row = picked_row(page)
    assert_explains(page, stages, row)
    expect(page.locator(".gs-card")).to_be_in_viewport(ratio=0.95)
    page.get_by_label("Next row").tap()
    assert_explains(page, stages, row + 1)
    page.get_by_label("Class whose score is explained").select_option(index=2)
    assert_explains(page, stages, row + 1, rank=2)
    assert page.locator(".gs-card").evaluate("card => card.scrollWidth <= card.clientWidth")
    type_row(page, 150)
    expect(page.locator(".gs-prediction")).to_contain_text("rows run from 0 to 149")


@pytest.mark.slow
def test_the_card_follows_the_positive_class_and_the_method_and_closes_on_other_data(visit):
    visitor = visit("?dataset=sonar&positive_class=M")
    page, stages = visitor.page, Stages(load_dataset("sonar"), None).changed(positive_class="M")
    with visitor.rerun():
        page.locator(PICTURE).press("ArrowLeft")
    assert_explains(page, stages, 207)
    assert "the other 52" in visitor.text(".gs-effects")
    assert "decision value is" in visitor.text(".gs-prediction")
    visitor.choose("method", "K_I")
    assert_explains(page, stages.changed(method="K_I"), 207)
    visitor.choose("dataset", "Moons")
    expect(page.locator(".gs-card")).to_be_hidden()


def test_the_downloaded_page_keeps_names_as_text_and_apart(browser, tmp_path):
    start = "How satisfied were you, all things considered, with the"
    columns = [*HOSTILE_TEXT, f"{start} price", f"{start} staff"]
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(45, 4)).round(2), columns=columns)
    X[columns[0]] = ["<img src=x>", None, "K_A"] * 15
    y = pd.cut(X[columns[2]], 3, labels=[f"{start} {end}" for end in ("low", "mid", "top")])
    settings = Settings(kernel="none", penalty="diagonal", beta=0.01)
    stages = Stages(Dataset(X, y.astype(str)), settings)
    (tmp_path / "page.html").write_text(web_page(stages, "names"), "utf-8")
    page = browser.new_page(offline=True)
    page.add_init_script(_RECORD_TEXT)
    page.goto((tmp_path / "page.html").as_uri())
    page.locator(PICTURE).press("ArrowRight")
    for row in (0, 1):
        type_row(page, row)
        assert_explains(page, stages, row, has_python=False)
    assert page.locator(".gs-nearest tbody th").all_text_contents()[:2] == list(HOSTILE_TEXT)
    assert page.locator(".gs-card img, .gs-box b, .gs-card sub").count() == 0
    page.get_by_role("button", name="One class").click()
    expect(page.get_by_role("button", name="All classes")).to_be_visible()
    assert page.locator("[data-view=decision] .gs-legend span").nth(1).inner_text().endswith("mid")
    lettered = page.evaluate("[...window.lettered]")
    page.close()
    names = [words for words in lettered if words.startswith("matrix: H")]
    assert {words.rpartition("…")[2] for words in names} == {"price", "staff"}
