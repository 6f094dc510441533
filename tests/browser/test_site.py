"""A small site, opened from the disk. benchmarks/site.py builds the whole one."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from goodsim import Settings, load_dataset, run
from goodsim.experiment.run import headline
from goodsim.lessons.files import read_lesson
from goodsim.lessons.worked_example import WorkedExample
from goodsim.paths import LESSONS
from goodsim.site.building import build_site
from tests.browser.checks import assert_illustrated, assert_shows, serious_faults
from tests.browser.pointing import PHONE
from tests.samples import DOT, ILLUSTRATED_LESSON

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "mine.md").write_text(ILLUSTRATED_LESSON, "utf-8")
    (folder / "dot.svg").write_text(DOT, "utf-8")
    lessons = [LESSONS / "0-why.md", LESSONS / "2-goodness.md", folder / "mine.md"]
    with pytest.MonkeyPatch.context() as patch:
        for name in ("STOPS_ALONE", "STOPS_BESIDE_PATH"):  # σ is 0.01, 1 or 100
            patch.setattr(f"goodsim.live.precomputed.{name}", 3)
        build_site(folder / "out", lessons, ["blobs"], n_workers=1)
    return (folder / "out").as_uri()


@pytest.fixture
def open_site(browser, site):
    """No page may raise a script error, or ask for anything outside the site's folder."""
    pages, requests, errors = [], [], []

    def open_page(path, **context):
        page = browser.new_page(**{"viewport": {"width": 1366, "height": 768}} | context)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.add_init_script("addEventListener('goodsim-frame', e => e.target.drawn = e.detail)")
        page.goto(f"{site}/{path}")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [url for url in requests if not url.startswith((site, "data:", "blob:"))] == []
    assert errors == []


def tab_to(page, words):
    """Press Tab until the control with these words has the focus, and then Enter."""
    for _ in range(40):
        page.keyboard.press("Tab")
        if words in page.evaluate(
            "document.activeElement.matches('body') ? '' : document.activeElement.textContent"
        ):
            return page.keyboard.press("Enter")
    return pytest.fail(f"Tab never reached {words!r}.")


def test_a_student_answers_by_keyboard_and_hands_in_a_sheet(open_site):
    page = open_site("index.html")
    assert serious_faults(page) == []
    tab_to(page, "Why learn a similarity?")
    transition = page.get_by_label("From before the map to after it")
    expect(page.locator("[data-view=space]")).to_be_visible()
    expect(transition).to_be_hidden()
    tab_to(page, "Stretch it along")
    expect(page.locator(".gs-answer")).to_contain_text("Not quite")
    expect(transition).to_have_attribute("aria-valuetext", "after")
    assert serious_faults(page) == []
    tab_to(page, "Ask again")
    tab_to(page, "Stretch it across")
    page.reload()
    expect(page.locator(".gs-answer")).to_contain_text("Right:")
    tab_to(page, "Next step")
    expect(page.locator("#talk")).to_be_focused()
    expect(page.locator(".gs-chart:visible")).to_have_count(1)
    tab_to(page, "Your answers: 1 of 7")
    page.get_by_label("Your name").fill('=Zoë, "Z"')
    with page.expect_download() as saved:
        tab_to(page, "Download the sheet")
    sheet = pd.read_csv(io.BytesIO(saved.value.path().read_bytes()), keep_default_na=False)
    assert sheet["tries"].tolist() == [2, 0, 0, 0, 0, 0, 0]
    assert sheet.iloc[0][["student", "right at first", "last answer"]].tolist() == [
        '\'=Zoë, "Z"',
        "no",
        "Stretch it across the stripes",
    ]
    page.on("dialog", lambda dialog: dialog.accept())
    page.evaluate("localStorage.setItem('goodsim-answers', '{damaged')")
    tab_to(page, "Forget my answers")
    page.reload()
    expect(page.locator("summary")).to_have_text("Your answers: 0 of 7")
    expect(page.get_by_text("cannot keep your answers")).to_be_hidden()


def test_the_sums_follow_the_entries_on_a_dark_phone(open_site):
    page = open_site("lessons/2-goodness.html#step=4", color_scheme="dark", **PHONE)
    example = read_lesson(LESSONS / "2-goodness.md").steps[3].before.example
    A = np.array([[0.5, -0.25], [0.1, -0.3]])
    for slider, entry in zip(range(4), A.flat, strict=True):
        page.get_by_label("A's entry").nth(slider).fill(str(entry))
    mine = WorkedExample(example.points, example.signs, A)
    expect(page.locator(".gs-entry-editor")).to_contain_text(f"your cost{mine.cost(0.1, 0.1):.4f}")
    margins = page.locator(".sums td:nth-child(2)").all_text_contents()
    shown = [float(each.replace("−", "-")) for each in margins]
    np.testing.assert_allclose(shown, mine.margins, atol=0.0051)
    page.get_by_role("button", name="Down to the solver's").tap()
    expect(page.locator(".gs-answer")).to_be_visible()
    expect(page.locator(".gs-entry-editor")).to_contain_text(f"your cost{mine.cost(0.1, 0.1):.4f}")
    page.get_by_role("button", name="Use the solver's A").tap()
    least = example.solved(0.1, 0.1).cost(0.1, 0.1)
    expect(page.locator(".gs-entry-editor")).to_contain_text(f"your cost{least:.4f}")
    page.get_by_role("link", name="Next lesson").scroll_into_view_if_needed()
    expect(page.locator(".gs-entries")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert serious_faults(page) == []
    page.get_by_role("link", name="Next lesson").tap()
    assert_illustrated(page)
    page.get_by_role("button", name="Down", exact=True).tap()
    page.get_by_role("slider", name="Kernel width σ").press("End")
    assert_shows(page, run(load_dataset("blobs", size=40), Settings(sigma=100, beta=1000)))


def test_every_frame_of_the_playground_is_the_librarys(open_site):
    page, data = open_site("playground.html"), load_dataset("blobs")
    assert_shows(page, run(data))
    assert serious_faults(page) == []
    page.get_by_role("slider", name="Penalty β").press("ArrowLeft")
    assert_shows(page, run(data, Settings(beta=10**-0.25)))
    page.get_by_label("Shape of A").select_option("diagonal")
    assert_shows(page, run(data, Settings(penalty="diagonal")))
    page.get_by_role("slider", name="Kernel width σ").press("End")
    page.get_by_role("slider", name="Penalty β").press("ArrowLeft")
    assert_shows(page, run(data, Settings(penalty="diagonal", sigma=100, beta=0.1)))
    expect(page).to_have_url(re.compile("#dataset=blobs&sigma=100&beta=0.1&penalty=diagonal$"))
    page.reload()
    assert_shows(page, run(data, Settings(penalty="diagonal", sigma=100, beta=0.1)))
    page.evaluate("location.hash = 'dataset=blobs&sigma=wide&beta=0.562&penalty=none'")
    assert_shows(page, run(data, Settings(beta=10**-0.25)))


def test_in_firefox_answers_last_from_page_to_page_and_the_playground_is_live(firefox, site):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def wait_for(selector, words):
        def has_them(_):
            text = firefox.execute_script(
                "return document.querySelector(arguments[0])?.textContent", selector
            )
            return " ".join(words.split()) in " ".join((text or "").split())

        WebDriverWait(firefox, 30, 0.1).until(has_them)
        assert firefox.execute_script("return window.errors") == []

    firefox.implicitly_wait(30)
    firefox.get(f"{site}/lessons/0-why.html")
    find("[data-choice='2']").click()
    wait_for("[data-view=space]", "have an impostor")
    firefox.find_element(By.LINK_TEXT, "Lessons").click()
    wait_for(".gs-progress", "1 of 2 answered")
    firefox.get(f"{site}/lessons/mine.html")
    assert find(".gs-prose mfrac").size["height"] > 0
    firefox.find_element(By.LINK_TEXT, "Playground").click()
    Select(find(".gs-shape select:has(option)")).select_by_value("sparse")
    find("[data-slider=sigma] input[type=range]").send_keys(Keys.END)
    result = run(load_dataset("blobs"), Settings(penalty="sparse", sigma=100))
    wait_for(".gs-figures", "".join(map("".join, headline(result))))
