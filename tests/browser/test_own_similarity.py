"""The manual's mine.py, as a new user would try it; and every Plotly chart as an SVG file."""

import sys

import pytest
from playwright.sync_api import expect

from goodsim import Settings, load_dataset, run
from goodsim.methods.loading import load_catalog
from goodsim.text import percent
from scripts.driving import serve
from tests.browser.checks import assert_sound, overlapping_text
from tests.samples import write_mine

APP = [sys.executable, "-c", "from goodsim.cli import main; main()", "app"]


@pytest.mark.slow
def test_the_manuals_similarity_is_on_every_page(visit, tmp_path):
    (mine,) = load_catalog((f"{write_mine(tmp_path)}:Mine",)).own
    data = load_dataset("moons", size=120)
    with serve([*APP, "--similarity", "mine.py:Mine"], tmp_path) as served:
        visitor = visit("?dataset=moons&data_size=120", server=served)
        visitor.choose("method", "Mine")
        visitor.slide("Mine.reach", "Home")
        settings = Settings.for_dataset(data).replace(params={"Mine.reach": 0.1})
        result = run(data, settings, similarity={"Mine": mine.as_given})
        assert f"Test accuracy{percent(result.accuracy.value)}" in visitor.text(".gs-figures")
        assert "Similarities of 84 training points" in visitor.text()
        assert_sound(visitor, 6)
        visitor.page.locator("[data-view=decision] .gs-canvas canvas").press("ArrowRight")
        expect(visitor.page.locator("[data-view=Mine]")).to_contain_text("to the other class")
        link = visitor.link()

        visitor.go("Tune")
        assert "Accuracy against reach" in visitor.text()
        assert_sound(visitor, 2)
        visitor.go("Compare")
        assert "Mine, linear" in visitor.text(".scores")
        charts = visitor.page.locator(".js-plotly-plot").all_text_contents()
        assert all("Mine" in chart for chart in charts if "against size" not in chart)
        assert "The size of Mine is not known." in visitor.text()
        visitor.go("Study")
        assert "does not include Mine" in visitor.text(".gs-warning")
        visitor.choose("source", "The current dataset")
        visitor.click("Run fresh splits")
        assert "Mine" in visitor.text(".study-1")
        assert_sound(visitor, 2)
    assert "no method 'Mine' here" in visit("?" + link.partition("?")[2]).text(".gs-warning")


def download_plotly_charts(visitor):
    files = {}
    for button in visitor.page.locator(".gs-plotly-download").all():
        with visitor.page.expect_download() as saved:
            button.press("Enter")
        assert saved.value.suggested_filename not in files
        files[saved.value.suggested_filename] = saved.value.path().read_bytes()
    assert len(files) == visitor.page.locator(".js-plotly-plot").count() > 0
    return files


@pytest.mark.slow
@pytest.mark.parametrize(
    "query",
    ["dataset=moons&data_size=200", "dataset=wine&rivals=ITML,NCA,OASIS&method=ITML"],
    ids=["the paper's four", "all rivals"],
)
def test_every_plotly_chart_downloads_under_its_own_name_with_nothing_overlapping(visit, query):
    visitor, files = visit(f"Model?{query}"), {}
    for page in ("Data", "Compare", "Tune", "Study", "Model", "Theory"):
        visitor.go(page)
        files |= download_plotly_charts(visitor)
    for section in ("Theorem 1", "Lemmas 2 and 3", "Theorem 3", "The reduced form"):
        visitor.click(section)
        files |= download_plotly_charts(visitor)
    assert len(files) == 24
    assert all(name.startswith("goodsim-") and name.endswith(".svg") for name in files)
    overlaps = {name: overlapping_text(visitor.page, svg) for name, svg in files.items()}
    assert {name: found for name, found in overlaps.items() if found} == {}
