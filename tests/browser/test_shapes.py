"""The shapes of A and "Watch it learn", on Explore."""

import re

import pytest
from playwright.sync_api import expect

from goodsim import Settings, load_dataset, run
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.parameters import BETA
from goodsim.rules import PENALTY_NAMES
from goodsim.text import number
from goodsim.views.replay import replay, step_ends
from tests.browser.checks import assert_shows, assert_sound, enlarge


def choose_shape(visitor, penalty):
    with visitor.rerun():
        visitor.page.get_by_label("Shape of A").select_option(penalty)


def drag_each_shape(visitor, name, stops):
    stages = Stages(load_dataset(name), None)
    for penalty in (*PENALTY_NAMES[1:], PENALTY_NAMES[0]):
        choose_shape(visitor, penalty)
        runs = visitor.page.evaluate("window.finishedRuns")
        with visitor.holding("beta") as drag:
            for stop in stops:
                drag(stop)
                moved = stages.changed(penalty=penalty, beta=BETA.stops[stop])
                assert_shows(visitor.page, run_stages(moved))
            assert visitor.page.evaluate("window.finishedRuns") == runs
        assert_sound(visitor, 6)
        stops = stops[::-1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["moons", "breast", "iris"])
def test_each_shape_is_live_and_exact_from_end_to_end(visit, name):
    drag_each_shape(visit(f"?dataset={name}"), name, [0, 14, 26, 36, 48])


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["moons", "pima", "wine"])
def test_each_shape_is_exact_at_every_stop(visit, name):
    drag_each_shape(visit(f"?dataset={name}"), name, range(len(BETA.stops)))


def test_names_and_a_rows_similarities_follow_a_drag(visit):
    visitor = visit("?dataset=iris&kernel=none")
    page, stages = visitor.page, Stages(load_dataset("iris"), None).changed(kernel="none")
    choose_shape(visitor, "identity")
    assert "penalty=identity" in visitor.link()
    enlarge(page, "matrix")
    page.locator("[data-view=matrix] .gs-canvas canvas").hover(position={"x": 200, "y": 30})
    first = stages.split.columns[0]
    assert visitor.text("[data-view=matrix] .gs-tip").startswith(f"A[{first}, {first}] = ")
    enlarge(page)
    page.locator("[data-view=decision] .gs-canvas canvas").press("ArrowRight")
    with visitor.holding("beta") as drag:
        visitor.page.locator("[data-slider=beta][data-missing='0']").wait_for()
        drag(16)
        moved = stages.changed(penalty="identity", beta=BETA.stops[16])
        rows, codes = moved.rows(BILINEAR), moved.split.labels.codes
        values = moved.fit(BILINEAR).similarity.similarity(rows[:1], rows)[0]
        own = number(values[codes == codes[0]].mean(), 2)
        expect(page.locator("[data-view=K_A]")).to_contain_text(f"mean similarity is {own} to")


def test_watching_it_learn(visit):
    visitor, data = (
        visit("?dataset=moons&data_size=100&penalty=sparse"),
        load_dataset("moons", size=100),
    )
    page, settings = visitor.page, Settings.for_dataset(data).replace(penalty="sparse")
    stages = Stages(data, settings)
    played = replay(stages, step_ends(20 * len(stages.split.train)))
    runs, bar = list(played.runs), page.locator(".gs-replay")
    visitor.click("Watch it learn")
    expect(bar).to_contain_text("Not the exact solve")
    expect(visitor.widget("tau")).to_have_count(0)
    asked = page.evaluate("window.finishedRuns")
    page.get_by_label("One step on").click()
    expect(bar).to_contain_text("Point 2, pass 1")
    assert_shows(page, runs[1])
    assert (
        page.evaluate("document.querySelector('.gs-dashboard').drawn.online.lastRow")
        == played.order[1]
    )
    page.get_by_label("Points seen", exact=True).fill(str(len(runs) - 8))
    assert_shows(page, runs[-8])
    page.get_by_label("Play the learning").click()
    expect(bar).to_contain_text(re.compile(r"Point 1,400 .*pass 20"))
    assert_shows(page, runs[-1])
    assert number(played.objectives[-1]) in visitor.text("[data-view=learning] > .gs-reading")
    assert list(visitor.charts()) == ["decision", "learning", "matrix", "margins"]
    assert page.evaluate("window.finishedRuns") == asked
    visitor.click("Back to the exact solve")
    assert_shows(page, run(data, settings))
