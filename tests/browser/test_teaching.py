"""Lessons, links and presenting."""

import sys

import pytest

from goodsim import Settings
from goodsim.lessons.files import lesson_files, read_lesson
from goodsim.paths import LESSONS
from scripts.driving import serve
from tests.browser.test_own_data import messy_file
from tests.samples import LESSON

BROKEN = "[data-testid=stException], .gs-failure"


def assert_shows_its_own_scene(visitor):
    assert visitor.page.locator(".gs-board").evaluate_all(
        "boards => boards.every(({drawn}) => drawn.frame === drawn.scene.frame && !drawn.isBehind)"
    )


@pytest.mark.slow
def test_a_student_goes_through_every_lesson(visit):
    visitor = visit()
    visitor.click("New here? Start with lesson 1 →")
    steps = [step for path in lesson_files(LESSONS) for step in read_lesson(path).steps]
    for step in steps:
        assert step.title in visitor.text()
        assert visitor.charts()
        assert_shows_its_own_scene(visitor)
        with visitor.rerun():
            visitor.widget(f"choice-{step.right}").get_by_role("button").click()
        assert visitor.text(".st-key-lesson-answer").startswith("Yes")
        assert visitor.text(BROKEN) == ""
        assert_shows_its_own_scene(visitor)
        assert "{" not in visitor.text(".st-key-lesson-answer, .st-key-lesson-text")
        if step is not steps[-1]:
            with visitor.rerun():
                visitor.page.get_by_role("button", name="Next").click()
    assert visitor.page.url.endswith(f"lesson=7-bound&step=3&answer={step.right + 1}")
    visitor.go("Explore")
    assert "New here" not in visitor.text()


@pytest.mark.slow
def test_a_lecturers_lesson_opens_in_explore_where_its_sliders_stand(visit, tmp_path):
    (tmp_path / "mine.md").write_text(LESSON, "utf-8")
    command = [sys.executable, "-c", "from goodsim.cli import main; main()", "app"]
    with serve([*command, "--lessons", str(tmp_path)]) as served:
        visitor = visit("Lessons?lesson=mine&step=1", server=served)
        assert "Lesson 8 of 8" in visitor.text()
        visitor.click("Up")
        assert "Not quite" in visitor.text()
        visitor.slide("sigma", "End")
        figures = visitor.text(".gs-figures")
        (tmp_path / "second.md").write_text(LESSON.replace("blobs", "blob"), "utf-8")
        visitor.go("Lessons")
        assert "second.md, line 6" in visitor.text(".gs-failure")
        visitor.page.get_by_text("Open this in Explore").click()
        visitor.page.locator(".gs-rivals", has_text="Each λ").wait_for()
        assert (visitor.text(".gs-figures"), visitor.value("beta")) == (figures, "1,000")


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
    sender.slide("beta", "End")
    receiver = visit(sender.link().rpartition("/")[2])
    assert "needs the file 'survey.csv'" in receiver.text(".gs-warning")
    receiver.upload("copy.csv", content)
    assert "1 attribute," in receiver.text()
    assert receiver.value("beta") == "10⁵"


@pytest.mark.parametrize("content", [Settings(beta=0.3, lam=1e9).to_json(), "{"])
def test_settings_load_from_json(visit, content):
    visitor = visit()
    visitor.page.get_by_role("button", name="Share").click()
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
