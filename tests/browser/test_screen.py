"""Nothing covers a control or moves under the pointer, and a tap lands where it was made."""

from urllib.parse import urljoin

import numpy as np
import pytest
from playwright.sync_api import expect

from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import drawing_title
from scripts.driving import PATIENCE_MS
from tests.browser.pointing import PHONE, Finger, place_of_cell

SMALL = "dataset=blobs&data_size=60"
FIELD = "[data-view=decision] .gs-canvas canvas"
STREAMLITS_OWN = "[data-testid=stHeader] button, [data-testid=stSidebarHeader] button"

_COVERED = """own => {
  const boxes = selector => [...document.querySelectorAll(selector)]
    .filter(each => each.checkVisibility()).map(each => [each, each.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const side = each => Boolean(each.closest("[data-testid=stSidebar]"));
  const content = boxes(":is([data-testid=stMain], [data-testid=stSidebarUserContent])"
    + " :is(a, button, input, label, canvas, p, h1)");
  return boxes(own).flatMap(([button, box]) => content
    .filter(([each, other]) => side(each) === side(button) && meet(box, other))
    .map(([each]) => each.outerHTML.slice(0, 120)));
}"""
# Every place and size that the field is painted with, from now on.
_WATCH = """field => {
  window.boxes = new Set();
  // An observer is called last before a frame is painted.
  const observer = new ResizeObserver(() => {
    const {x, y, width, height} = document.querySelector(field).getBoundingClientRect();
    window.boxes.add([x, y, width, height].map(Math.round).join());
    observer.disconnect();
    setTimeout(() => observer.observe(document.body), 30);
  });
  observer.observe(document.body);
}"""
_COMPUTING = """() => getComputedStyle(document.querySelector("[data-testid=stApp]"), "::after")
  .visibility === "visible" """


def covered(page):
    """What Streamlit's own buttons lie over."""
    return page.evaluate(_COVERED, STREAMLITS_OWN)


def drag(page, pointer, height):
    """Across the field, and not yet lifted."""
    box = page.locator(FIELD).bounding_box()
    for step, along in enumerate(np.linspace(0.25, 0.9, 14)):
        pointer.move(box["x"] + along * box["width"], box["y"] + height * box["height"])
        if step == 0:
            pointer.down()


def stroke(visitor, pointer, tool, height):
    visitor.page.get_by_role("button", name=tool).click()
    drag(visitor.page, pointer, height)
    with visitor.rerun():
        pointer.up()


def points(page):
    return page.locator(".gs-dashboard").evaluate("board => board.drawn.scene.editable.points")


@pytest.mark.slow
@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "finger"])
def test_the_field_holds_still_as_the_model_comes_and_goes(visit, device):
    visitor = visit("?dataset=drawn", **device)
    page = visitor.page
    pointer = Finger(page) if device else page.mouse
    page.evaluate(_WATCH, FIELD)
    stroke(visitor, pointer, "Add blue", 0.2)
    page.get_by_role("button", name="Add orange").click()
    drag(page, pointer, 0.7)
    pointer.up()
    drag(page, pointer, 0.6)  # the model arrives in the middle of this stroke
    expect(page.locator(".gs-figures")).to_contain_text("Test accuracy", timeout=PATIENCE_MS)
    page.locator("[data-test-script-state=notRunning]").wait_for()
    # And so does anything else that the page may put above the board.
    page.locator(".st-key-question").evaluate("""async above => {
      for (const padding of ["40px", ""]) {
        above.style.paddingTop = padding;
        await new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)));
      }
    }""")
    with visitor.rerun():
        pointer.up()
    visitor.click("Clear")
    expect(page.locator(".gs-figures")).to_be_hidden()
    visitor.click("Undo")
    (box,) = page.evaluate("[...window.boxes]")
    _, top, _, height = map(int, box.split(","))
    assert 0 < top < top + height < page.viewport_size["height"]


@pytest.mark.slow
def test_a_drawing_that_another_replaces_can_be_brought_back(visit):
    first = Drawing.of([[100 * at, 500 + 900 * (at % 2), at % 2] for at in range(20)])
    visitor = visit(f"?dataset=drawn&points={first.packed()}")
    page, title = visitor.page, drawing_title(first)
    visitor.click("Pin this run")
    visitor.choose("dataset", "Blobs")
    page.evaluate(_WATCH, FIELD)
    page.get_by_role("button", name="Edit points").click()
    stroke(visitor, page.mouse, "Erase", 0.5)
    assert len(page.evaluate("[...window.boxes]")) == 1
    expect(page.get_by_test_id("stToast")).to_contain_text(title)
    second = points(page)
    visitor.choose("dataset", title)
    assert Drawing.of(points(page)) == first
    visitor.choose("dataset", drawing_title(Drawing.of(second)))
    assert points(page) == second
    page.get_by_role("button", name="Pins (1)").click()
    visitor.click("Restore 1")
    assert Drawing.of(points(page)) == first
    told = page.get_by_test_id("stToast").filter(has_text=drawing_title(Drawing.of(second)))
    expect(told.last).to_be_visible()
    page.keyboard.press("Escape")
    linked = Drawing(first.points[:15])
    page.goto(urljoin(page.url, f"/?dataset=drawn&points={linked.packed()}"))
    told = page.get_by_test_id("stToast").filter(has_text=title)
    expect(told).to_be_visible(timeout=PATIENCE_MS)


@pytest.mark.slow
def test_a_fresh_study_outlives_a_look_at_the_recorded_one(visit):
    visitor = visit(f"Study?{SMALL}")
    visitor.choose("source", "The current dataset")
    visitor.widget("splits").locator("input").fill("2")  # without Enter
    visitor.click("Run fresh splits")
    expect(visitor.page.get_by_text("Fresh splits: 2 of 2")).to_be_visible(timeout=PATIENCE_MS)
    assert visitor.page.url.endswith("source=current&splits=2")
    fresh = visitor.text(".gs-table")
    visitor.click("Back to the recorded run")
    assert visitor.text(".gs-table") != fresh
    visitor.click("Back to the fresh splits (2 of 2 done)")
    assert visitor.text(".gs-table") == fresh


@pytest.mark.slow
def test_a_tap_or_a_quick_click_applies_its_own_cell(visit):
    visitor = visit(f"Tune?{SMALL}", has_touch=True)
    page, axes = visitor.page, [SLIDERS["beta"], SLIDERS["gamma"]]

    def assert_at(cell):
        for axis, at in zip(axes, cell, strict=True):
            assert visitor.value(axis.name) == axis.text(axis.landscape[round(at)])

    taps = [(page.touchscreen.tap, cell) for cell in [(2, 12), (8.4, 2.6), (0, 0)]]
    for press, cell in [*taps, (page.mouse.click, (4.6, 7.4)), (page.mouse.click, (1, 3))]:
        with visitor.rerun():
            press(*place_of_cell(page, *cell))
        assert_at(cell)
    # A swipe is no tap.
    finger, (x, y) = Finger(page), place_of_cell(page, 6, 6)
    finger.move(x, y)
    finger.down()
    for step in range(1, 6):
        finger.move(x, y - 15 * step)
    finger.up()
    visitor.choose("colouring", "number of landmarks")
    assert_at((1, 3))


@pytest.mark.slow
def test_a_page_that_computes_says_so_and_cannot_be_stopped_halfway(visit):
    visitor = visit(f"Compare?{SMALL}")
    page = visitor.page
    visitor.unfold("Options")
    visitor.click("Use one λ for every method, set in the sidebar")
    assert not page.evaluate(_COMPUTING)
    visitor.widget("dataset").get_by_role("combobox").fill("Digits")
    page.get_by_role("option", name="Digits").click()
    page.get_by_test_id("stStatusWidget").wait_for(state="attached")
    page.wait_for_function(_COMPUTING)
    expect(page.get_by_role("button", name="Stop", exact=True)).to_have_count(0)
    assert covered(page) == []
    page.get_by_role("button", name="Pins (0)").click()
    expect(page.get_by_text("Pin a run to save")).to_be_visible()
    page.keyboard.press("Escape")
    visitor.choose("dataset", "Iris")
    expect(page.locator(".gs-verdict")).to_be_visible(timeout=PATIENCE_MS)
    assert "Fitting" not in visitor.text()
    expect(visitor.widget("tie_lam").locator("input")).to_be_checked()  # through both changes
    assert not page.evaluate(_COMPUTING)
    page.locator(".st-key-chart-compared-sparsity").scroll_into_view_if_needed()
    expect(page.get_by_test_id("stMainMenu")).not_to_be_in_viewport()
    assert covered(page) == []


@pytest.mark.slow
@pytest.mark.parametrize("device", [{}, PHONE], ids=["projector", "phone"])
def test_streamlits_buttons_cover_nothing_in_a_presentation(visit, device):
    page = visit(f"Theory?{SMALL}&present=sigma,beta", **device).page
    if device:
        assert covered(page) == []
        page.get_by_test_id("stExpandSidebarButton").tap()
    box = page.locator("[data-slider=sigma] input[type=text]")
    (box.tap if device else box.click)()
    expect(box).to_be_focused()
    assert page.get_by_test_id("stSidebarCollapseButton").bounding_box()
    assert covered(page) == []
