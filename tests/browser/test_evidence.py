"""The Tune, Theory and Study pages, and pins."""

import io
import re

import pandas as pd
import pytest

from goodsim import Settings, load_dataset
from goodsim.datasets.catalog import CATALOG
from goodsim.experiment.stages import Stages
from goodsim.paths import RECORDS
from goodsim.text import number
from goodsim.views.landscape import landscape
from scripts.driving import serve
from tests.browser.checks import EVERY_DATASET, assert_sound
from tests.browser.pointing import place_of_cell

SECTIONS = {
    "Theorem 1": 1,
    "Lemmas 2 and 3": 2,
    "Theorem 3": 1,
    "The reduced form": 1,
    "Definition 1": 3,
}


@pytest.mark.slow
@pytest.mark.parametrize(("page", "n_charts"), [("Tune", 2), ("Theory", 3), ("Study", 2)])
def test_a_cold_deep_link(visit, page, n_charts):
    with serve() as cold:
        assert_sound(visit(page, server=cold), n_charts)


@pytest.mark.slow
def test_clicking_a_cell_and_using_the_best_set_the_sliders(visit):
    visitor = visit("Tune")
    for _ in range(2):  # the same cell works again after the sliders have left it
        with visitor.rerun():
            visitor.page.mouse.click(*place_of_cell(visitor.page, 2, 12))
        assert (visitor.value("beta"), visitor.value("gamma")) == ("10⁻⁵", "0.1")
        visitor.click("Reset to defaults")
    visitor.choose("up", "Kernel width σ")
    visitor.choose("colouring", "norm of the matrix")
    visitor.click("Use the best")
    result = landscape(Stages(load_dataset("moons"), None), ("beta", "sigma"))
    for name, value in result.values_at(result.peak).items():
        assert visitor.value(name) == number(value)
    visitor.choose("across", "Kernel width σ")
    visitor.choose("alone", "Sparsity λ")
    assert "Accuracy against λ" in visitor.text()
    assert_sound(visitor, 2)


@pytest.mark.slow
def test_theory_sections(visit):
    visitor = visit("Theory")
    visitor.widget("row").get_by_role("spinbutton").fill("12")
    with visitor.rerun():
        visitor.page.keyboard.press("Enter")
    assert "the margin of the point in row 12" in visitor.text()
    visitor.click("Theorem 1")
    assert "Between 1 and 256 landmarks" in visitor.text()
    visitor.click("Theorem 3")
    assert "too loose to tell us anything" in visitor.text(".gs-verdict")
    visitor.click("The reduced form")
    visitor.click("Solve for all of A, with cvxpy")
    assert "their difference" in visitor.text()
    visitor.slide("sigma", "Home")
    visitor.unfold("Kernel and solver")
    visitor.slide("n_components", "End")
    visitor.click("Solve for all of A, with cvxpy")
    assert "would take minutes" in visitor.text(".gs-warning")
    visitor.click("Reset to defaults")
    visitor.click("Lemmas 2 and 3")
    assert "uses τ = 0.5" in visitor.text(".gs-warning")
    visitor.click("Set β = 1, γ = 0.562, τ = 0.01")
    assert re.search("refits exceeds? it", visitor.text())
    assert_sound(visitor, 2)


@pytest.mark.slow
def test_study_shows_the_record_and_runs_fresh_splits(visit):
    visitor = visit("Study")
    runs = pd.read_csv(RECORDS / "paper" / "runs.csv")
    cell = runs.query("dataset == 'breast' and method == 'K_A' and classifier == 'linear'")
    assert f"{100 * cell['accuracy'].mean():.2f} ± " in visitor.text(".study-1")
    assert "[96.93]" in visitor.text(".study-1")
    assert "--protocol paper" in visitor.text("code")
    visitor.choose("source", "The current dataset")
    with visitor.rerun():
        visitor.page.get_by_text("Run fresh splits").click()
        visitor.page.get_by_text(re.compile("splits? to go")).wait_for()
    assert "Fresh splits: 5 of 5" in visitor.text()
    assert "Moons" in visitor.text(".study-1")
    visitor.click("Back to the recorded run")
    visitor.choose("protocol", "Tuned with equal care")
    assert "RBF SVM" in visitor.text(".study-4")


@pytest.mark.slow
def test_pins_from_two_pages_are_listed_restored_and_downloaded(visit):
    visitor = visit()
    visitor.click("Pin this run")
    visitor.go("Theory")
    visitor.slide("beta", "End")
    visitor.click("Pin this run")
    visitor.page.get_by_text("Pins (2)").first.click()
    visitor.page.locator(".pins").wait_for()
    assert visitor.text(".pins td:first-child") == (
        "dataset test accuracy test loss ε̂ landmarks penalty β"
    )

    assert Settings.from_json(visitor.download("Download settings 2")).beta == 1e5
    assert list(pd.read_csv(io.BytesIO(visitor.download("Download all")))["beta"]) == [1, 1e5]
    visitor.click("Restore 1")
    assert visitor.value("beta") == "1"
    visitor.click("Remove 1")
    assert "Pins (1)" in visitor.text()


@pytest.mark.sweep
@pytest.mark.parametrize("name", EVERY_DATASET)
def test_every_dataset_on_the_three_pages(visit, name):
    visitor = visit("Tune")
    if name != "moons":
        visitor.choose("dataset", CATALOG[name].title)
    assert_sound(visitor, 2)
    visitor.go("Theory")
    for section, n_charts in SECTIONS.items():
        visitor.click(section)
        assert_sound(visitor, n_charts)
    visitor.go("Study")
    visitor.choose("source", "The current dataset")
    visitor.click("Run fresh splits")
    assert_sound(visitor, 2)
