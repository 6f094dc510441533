"""Lessons, links and presenting."""

import io
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from goodsim import Settings
from goodsim.lessons.files import course_files, read_lesson
from goodsim.lessons.next_page import page_after
from scripts.driving import PATIENCE_MS, serve
from tests.browser.checks import assert_illustrated, serious_faults
from tests.browser.pointing import PHONE
from tests.browser.test_own_data import messy_file
from tests.samples import DOT, ILLUSTRATED_LESSON, LESSON

BROKEN = "[data-testid=stException], .gs-failure"


def assert_shows_its_own_scene(visitor):
    assert visitor.page.locator(".gs-dashboard").evaluate_all(
        "boards => boards.every(({drawn}) => !drawn.isBehind"
        " && (drawn.online || drawn.frame === drawn.scene.frame))"
    )


@pytest.mark.slow
def test_a_student_goes_through_every_lesson(visit):
    visitor = visit()
    visitor.click("New here? →")
    steps = [step for path in course_files() for step in read_lesson(path).steps]
    for step in steps:
        assert step.title.replace("K_", "K") in visitor.text()
        assert visitor.charts()
        assert visitor.text(".gs-dashboard .gs-chart:visible > .gs-reading").strip() == ""
        assert_shows_its_own_scene(visitor)
        with visitor.rerun():
            visitor.widget(f"choice-{step.right}").get_by_role("button").press("Enter")
        assert visitor.text(".gs-answer").startswith("Right:")
        assert visitor.text(BROKEN) == ""
        assert_shows_its_own_scene(visitor)
        assert "{" not in visitor.text(".gs-prose")
        leaving = visitor.page.get_by_role("button", name="Open this in").all_inner_texts()
        assert leaving == [f"Open this in {page}" for page in [page_after(step)] if page]
        if step is not steps[-1]:
            with visitor.rerun():
                visitor.page.get_by_role("button", name="Next").press("Enter")
            expect(visitor.widget("lesson-head")).to_be_focused()
    assert visitor.page.url.endswith(f"lesson=11-digits&step=3&answer={step.right + 1}")
    assert "The 24 landmarks" in visitor.text()
    visitor.unfold(f"Your answers: {len(steps)} of {len(steps)}")
    sheet = pd.read_csv(io.BytesIO(visitor.download("Download the sheet")))
    assert sheet["question"].tolist() == [step.title for step in steps]
    assert set(zip(sheet["right at first"], sheet["tries"], strict=True)) == {("yes", 1)}

    visitor.page.get_by_role("button", name="Present").click()
    visitor.click("Larger type, fewer controls")
    assert visitor.text(".gs-answer") == ""


@pytest.mark.slow
def test_leaving_the_first_lesson_opens_on_its_picture(visit):
    visitor = visit("Lessons?lesson=0-why&step=1&answer=3")
    reading = visitor.text("[data-view=space] > .gs-reading")
    visitor.click("Open this in Compare")
    visitor.widget("space").wait_for()
    expect(visitor.page.get_by_text(reading)).to_be_in_viewport()


@pytest.mark.slow
def test_on_a_phone_the_view_that_an_answer_is_about_comes_first(visit):
    visitor = visit("Lessons?lesson=9-online&step=3", **PHONE)
    visitor.click("Still many times the solver's")
    expect(visitor.page.locator("[data-view=learning] .gs-canvas")).to_be_in_viewport(ratio=0.8)


@pytest.mark.slow
def test_a_lecturers_lesson_keeps_its_answer_and_opens_in_explore(visit, tmp_path):
    (tmp_path / "mine.md").write_text(ILLUSTRATED_LESSON, "utf-8")
    (tmp_path / "dot.svg").write_text(DOT, "utf-8")
    command = [sys.executable, "-c", "from goodsim.cli import main; main()", "app"]
    with serve([*command, "--lessons", str(tmp_path)]) as served:
        visitor = visit("Lessons?lesson=mine&step=1", server=served, color_scheme="dark")
        assert "Lesson 12" in visitor.text()
        assert_illustrated(visitor.page)
        visitor.click("Up")
        assert serious_faults(visitor.page, ".gs-live, .gs-prose") == []
        visitor.open(f"{served}/Lessons?lesson=mine&step=1")  # as on another day
        expect(visitor.page.locator(".gs-answer")).to_contain_text("Not quite", timeout=PATIENCE_MS)
        visitor.slide("sigma", "End")
        figures = visitor.text(".gs-figures")
        (tmp_path / "second.md").write_text(LESSON.replace("blobs", "blob"), "utf-8")
        visitor.go("Lessons")
        assert "second.md, line 6" in visitor.text(".gs-failure")
        visitor.page.get_by_text("Open this in Explore").click()
        visitor.page.locator(".gs-rivals", has_text="For comparison").wait_for()
        assert (visitor.text(".gs-figures"), visitor.value("beta")) == (figures, "1,000")
        assert serious_faults(visitor.page, ".gs-live, .gs-question") == []


@pytest.mark.slow
def test_a_link_shows_the_same_numbers_on_a_restarted_server(visit):
    visitor = visit("Model?dataset=blobs&data_noise=0.6&seed=7&class_weight=balanced")
    visitor.slide("beta", "PageUp")
    visitor.slide("tau", "PageDown")
    page = visitor.link().rpartition("/")[2]
    with serve() as restarted:
        other = visit(page, server=restarted)
        assert other.text(".gs-figures") == visitor.text(".gs-figures")
        assert other.charts() == visitor.charts()


def test_a_bad_link_falls_back_with_a_notice(visit):
    visitor = visit("?v=1&dataset=../pyproject.toml&beta=nan&n_components=99999&gamma=0.1")
    notices = visitor.text(".gs-warning")
    assert all(words in notices for words in ("no dataset", "beta must be", "from 1 to 256"))
    assert (visitor.value("beta"), visitor.value("gamma")) == ("1", "0.1")


@pytest.mark.slow
def test_a_link_to_an_upload_asks_for_the_file(visit):
    sender, content = visit("Data"), messy_file()[1]
    sender.upload("survey.csv", content)
    sender.choose("type", "set aside")
    sender.go("Explore")
    sender.slide("beta", "End")
    sender.go("Data")
    receiver = visit(sender.link().rpartition("/")[2])
    assert "needs the file 'survey.csv'" in receiver.text(".gs-warning")
    receiver.upload("copy.csv", content)
    assert "1 attribute," in receiver.text()
    receiver.go("Explore")
    assert receiver.value("beta") == "10⁵"


@pytest.mark.parametrize("content", [Settings(beta=0.3, lam=1e9).to_json(), "{"])
def test_settings_load_from_json(visit, content):
    visitor = visit()
    visitor.page.get_by_role("button", name="Share", exact=True).click()
    assert Settings.from_json(visitor.download("Save settings")).sigma == 0.4
    visitor.upload("settings.json", content.encode())
    beta, notice = ("1", "not valid JSON") if content == "{" else ("0.3", "lam must be")
    assert visitor.value("beta") == beta
    assert notice in visitor.text(".gs-warning")


def test_presenting_enlarges_type_and_hides_the_rest(visit):
    visitor = visit()

    def type_size():
        return visitor.page.locator(".gs-figures b").first.bounding_box()["height"]

    usual = type_size()
    visitor.page.get_by_role("button", name="Present").click()
    visitor.click("Larger type, fewer controls")
    with visitor.rerun():
        visitor.widget("present").get_by_text("Margin γ").click()
    visitor.page.keyboard.press("Escape")
    assert type_size() > 1.2 * usual
    for each in (visitor, visit(visitor.link().rpartition("/")[2])):
        assert each.page.get_by_role("slider").count() == 2
        assert set(each.charts()) == {"decision", "matrix"}
