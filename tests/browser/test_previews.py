"""Sentences and pictures in the browser, and the map of all classes."""

import pytest
from playwright.sync_api import expect

from scripts.driving import PATIENCE_MS
from tests.browser.test_card import PICTURE, type_row
from tests.samples import deciding_column


@pytest.mark.slow
def test_landmarks_and_nearest_rows_are_sentences_that_stay_text(visit):
    X, y = deciding_column("text")
    visitor = visit("Data")
    visitor.upload("mail.csv", X.assign(text="<b>x</b> " + X.text, label=y).to_csv().encode())
    visitor.go("Explore")
    visitor.choose("method", "K_M")
    landmark = visitor.page.locator(".gs-examples button").first
    expect(landmark).to_contain_text("<b>x</b>")
    landmark.click()
    expect(visitor.page.locator(".gs-groups h3")).to_have_text(
        ["Landmarks' votes", "Nearest before", "After learning"], timeout=PATIENCE_MS
    )
    expect(visitor.page.locator(".gs-groups button").last).to_contain_text("<b>x</b>")
    assert visitor.page.locator(".gs-sentence b").count() == 0


@pytest.mark.slow
def test_a_mistake_on_digits_shows_the_pictures_that_misled_it(visit):
    page = visit("?dataset=digits").page
    expect(page.locator("[data-view=decision] h2")).to_have_text("All classes")
    mistake = page.locator(".gs-dashboard").evaluate(
        "({drawn}) => drawn.scene.numbers[drawn.frame.classMap.mistakes[0]]"
    )
    page.locator(PICTURE).press("ArrowRight")
    type_row(page, mistake)
    expect(page.locator(".gs-prediction")).to_contain_text("wrong")
    expect(page.locator(".gs-groups .gs-thumbnail")).to_have_count(12, timeout=PATIENCE_MS)
    expect(page.get_by_role("img", name="Each pixel's effect")).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_role("button", name="One class").click()
    expect(page.locator("[data-view=decision] h2")).to_have_text("Data and predictions")


@pytest.mark.slow
def test_the_landmarks_pictures_stand_side_by_side(visit):
    pictures = visit("?dataset=digits&method=K_M").page.locator(".gs-examples .gs-thumbnail")
    first, second = (pictures.nth(at).bounding_box() for at in (0, 1))
    assert first["width"] == pytest.approx(first["height"], abs=1)
    assert second["x"] >= first["x"] + first["width"]
