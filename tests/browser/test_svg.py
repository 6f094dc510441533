"""Each canvas chart as an SVG file."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from goodsim import Dataset, Settings, load_dataset, palette
from goodsim.experiment.stages import Stages
from goodsim.live.page import web_page
from tests.browser.checks import enlarge, overlapping_text

# By a chart's name on the page: its file's name, and words that the file must have.
FIGURES = {
    "decision": ("decision", ["KA: Data and predictions", "training", "landmark"]),
    "matrix": ("matrix", ["The learned matrix A", "singular values"]),
    "margins": ("margins", ["Goodness margins", "wrong side", "≥ 5γ"]),
    "landmarks": ("landmarks", ["Landmark weights", "KA: ", "weight α"]),
    "K_I": ("similarity-K_I", ["How similar row", "under KI"]),
    "K_A": ("similarity-K_A", ["How similar row", "under KA"]),
    "LMNN": ("similarity-LMNN", ["How similar row", "under LMNN"]),
}


def download(page, view):
    if not page.locator(f"[data-view={view}] .gs-download").is_visible():
        enlarge(page, "similarities" if FIGURES[view][0].startswith("similarity") else view)
    button = page.locator(f"[data-view={view}]").get_by_label("Download this figure as SVG")
    with page.expect_download() as saved:
        button.press("Enter")
    assert saved.value.suggested_filename == f"goodsim-{FIGURES[view][0]}.svg"
    return saved.value.path().read_bytes()


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def download_all(page):
    expect(page.locator(".gs-rivals")).to_contain_text("%")
    files = {view: download(page, view) for view in FIGURES}
    for view, svg in files.items():
        assert overlapping_text(page, svg) == [], view
        assert [words for words in FIGURES[view][1] if words not in " ".join(texts(svg))] == []
        assert not re.search(rb'="(#\w{8}|NaN|undefined)"', svg)
    return files


@pytest.mark.parametrize("name", ["moons", pytest.param("pima", marks=pytest.mark.slow)])
def test_every_figure_downloads_under_its_own_name_with_nothing_overlapping(visit, name):
    files = download_all(visit(f"?dataset={name}").page)
    trees = {view: ElementTree.fromstring(svg) for view, svg in files.items()}
    for view in ("decision", "K_I", "K_A", "LMNN"):
        assert len(trees[view].findall(".//{*}path")) > len(load_dataset(name).y)
    assert trees["matrix"].find(".//{*}image") is not None
    assert trees["K_A"].find(".//{*}tspan").text == "A"
    bars = trees["margins"].findall(f".//{{*}}path[@fill='{palette.CLASS_COLOURS[0]}']")
    assert {bar.get("fill-opacity") for bar in bars} == {"0.6"}
    assert {text.get("fill") for text in trees["decision"].findall(".//{*}text")} == {
        palette.FIGURE_TEXT
    }


def test_a_file_is_the_same_on_a_dark_phone_and_leaves_the_screen_as_it_was(visit):
    desk = visit()
    phone = visit(viewport={"width": 390, "height": 800}, color_scheme="dark")
    canvas = desk.page.locator("[data-view=decision] .gs-canvas canvas")
    canvas.hover(position={"x": 220, "y": 200})
    row = desk.text("[data-view=decision] .gs-tip").partition(":")[0]
    for view in ("matrix", "margins", "landmarks"):
        assert download(desk.page, view) == download(phone.page, view)
    enlarge(desk.page)
    assert download(desk.page, "decision") == download(phone.page, "decision")
    canvas.click(position={"x": 220, "y": 200})
    expect(desk.page.locator(".gs-similarities")).to_contain_text(f"{row.capitalize()}'s mean")


def test_awkward_names_stay_text_in_a_file_from_the_offline_page(browser, tmp_path):
    classes = ['<b>a</b> & "b"\x01\n]]>', "long 😀" * 80]
    values = np.random.default_rng(0).normal(size=(60, 2)) * [1e-3, 1e-2] + [12345, -9876]
    X = pd.DataFrame(values, columns=["</text><script>\x0b", "W" * 300])
    data = Dataset(X, pd.Series(np.where(values[:, 0] > 12345, *classes)))
    stages = Stages(data, Settings(kernel="none"))  # or it would be solved at each σ too
    (tmp_path / "page.html").write_text(web_page(stages, "names"), "utf-8")
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "page.html").as_uri())
    shown = texts(download_all(page)["decision"])
    page.close()
    assert '<b>a</b> & "b"\ufffd ]]>' in shown
    assert any(words.startswith("</text><script>") for words in shown)
    assert sum(words.endswith("…") for words in shown) == 2


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        (["translate(10 50)", "translate(10 80)"], []),
        (["translate(10 50)", "translate(30 55)"], ['"a long label" overlaps "a long label"']),
        (["translate(20 20) rotate(45)", "translate(50 20) rotate(45)"], []),
        (
            ["translate(10 50)", "translate(40 110) rotate(-90)"],
            ['"a long label" overlaps "a long label"'],
        ),
        (["translate(20 30) rotate(-90)"], ['"a long label" leaves the picture']),
    ],
)
def test_the_check_for_overlaps(browser, places, expected):
    labels = "".join(f'<text transform="{place}">a long label</text>' for place in places)
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200">{labels}</svg>'
    page = browser.new_page()
    assert overlapping_text(page, svg.encode()) == expected
    page.close()
