import re

import pytest

from goodsim import compare, load_dataset
from goodsim.methods.parameters import SLIDERS
from scripts.driving import serve


@pytest.mark.slow
def test_a_cold_deep_link(visit):
    with serve() as cold:
        visitor = visit("Compare", server=cold)
        verdict = compare(load_dataset("moons")).verdict
        assert visitor.text(".gs-verdict") == verdict.replace("K_", "K")
        assert visitor.page.locator(".scores tbody tr").count() == 12
        assert len(visitor.charts()) == 8
        assert "may favour" in visitor.text()
        before = visitor.charts()["space"]
        with visitor.rerun():
            visitor.page.get_by_label("Space before and after").select_option("kernel")
        assert "to the kernel embedding" in visitor.text("[data-view=space]")
        assert visitor.charts()["space"] != before
        assert visitor.page.url.endswith("map=kernel")
        visitor.go("Explore")  # before any control has been touched
        assert [visitor.value(name) for name in SLIDERS] == ["0.4", "1", "0.01", "1", "1"]
        visitor.slide("lam", "ArrowRight")
        assert "by 40 components" in visitor.text(".gs-figures")


@pytest.mark.slow
def test_settings_survive_a_change_of_page_and_reach_no_one_else(visit):
    visitor = visit()
    visitor.choose("dataset", "Breast")
    visitor.slide("beta", "PageDown")
    beta, accuracy = visitor.value("beta"), visitor.text(".gs-figures b >> nth=0")
    visitor.go("Compare")
    assert visitor.value("beta") == beta != "1"
    assert visitor.text(".scores tbody td >> nth=1") == accuracy
    visitor.unfold("Options")
    visitor.slide("lmnn_n_neighbors", "Home")
    visitor.slide("tau", "Home")
    visitor.go("Explore")
    assert (visitor.value("beta"), visitor.value("tau")) == (beta, "0.01")
    assert "of 489 training points" in visitor.text()
    visitor.go("Compare")
    visitor.unfold("Options")
    assert visitor.value("lmnn_n_neighbors") == "1"
    assert visit().value("beta") == "1"


@pytest.mark.slow
def test_lmnn_options_and_tied_lam(visit):
    visitor = visit("Compare")
    before = visitor.charts()["compared-matrices"]
    visitor.unfold("Options")
    visitor.slide("lmnn_push_weight", "Home")
    assert visitor.charts()["compared-matrices"] != before
    visitor.click("Use one λ for every method, set in the sidebar")
    visitor.slide("lam", "End")
    assert visitor.text(".scores td:nth-child(5)").split()[:4] == ["0"] * 4


@pytest.mark.slow
def test_tuning_every_method(visit):
    visitor = visit("Compare")
    visitor.slide("sigma", "Home")
    assert visitor.text(".scores tbody td >> nth=1").startswith("5")
    visitor.click("Tune every method on the training points")
    assert visitor.text(".scores tbody td >> nth=1").startswith(("8", "9"))
    assert "β" in visitor.text(".scores tbody tr >> nth=0")
    visitor.click("Pin this run")
    visitor.page.get_by_text("Pins (1)").first.click()
    visitor.page.locator(".pins").wait_for()
    assert visitor.text(".scores tbody td >> nth=1") in visitor.text(".pins")


@pytest.mark.slow
def test_splits_are_added_unasked_and_can_be_stopped_and_resumed(visit, monkeypatch):
    monkeypatch.delenv("GOODSIM_COMPARE_SPLITS")
    with serve() as server:
        visitor = visit("Data", server=server)
        visitor.page.get_by_role("link", name="Compare", exact=True).click()
        visitor.page.get_by_text("mean ± SD").wait_for()
        visitor.click("Stop adding splits")
        assert re.search("Compared on [2-9] splits", visitor.text())
        visitor.click("Add more splits")
        assert "Compared on 10 splits" in visitor.text()
        assert visitor.text(".gs-verdict").startswith("Over 10 splits, KA is better than")
        assert visitor.widget("splits").get_by_role("button").count() == 0
        assert len(visitor.charts()) == 8
