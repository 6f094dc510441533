"""The live view: dragging, playing, picking, drawing, and the page that stays live offline."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from goodsim import Settings, load_dataset, run
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.identity import IDENTITY
from goodsim.methods.lmnn import LMNN_RAW
from goodsim.methods.parameters import SLIDERS
from goodsim.text import number
from tests.browser.checks import assert_shows, assert_sound, enlarge


@pytest.mark.parametrize(
    ("name", "options"), [("moons", {"size": 80}), pytest.param("iris", {}, marks=pytest.mark.slow)]
)
def test_frames_are_the_librarys_numbers_without_a_run_of_the_page(visit, name, options):
    query = "".join(f"&data_{option}={value}" for option, value in options.items())
    visitor, data = visit(f"?dataset={name}{query}"), load_dataset(name, **options)
    settings = Settings.for_dataset(data)
    moves = {"sigma": (14, 18), "lam": (14,), "beta": (14, 40, 22), "gamma": (16, 24), "tau": (40,)}
    for knob, stops in moves.items():
        runs = visitor.page.evaluate("window.finishedRuns")
        with visitor.holding(knob) as drag:
            for stop in stops:
                before = visitor.charts()
                drag(stop)
                settings = settings.replace(**{knob: SLIDERS[knob].stops[stop]})
                assert_shows(visitor.page, run(data, settings))
                changing = "landmarks" if knob == "lam" else "matrix"
                assert before[changing] != visitor.charts()[changing]
            assert visitor.page.evaluate("window.finishedRuns") == runs
        assert_shows(visitor.page, run(data, settings))
    visitor.go("Tune")
    assert visitor.value("gamma") == number(settings.gamma)


def test_the_landmarks_table_is_filled_through_a_drag_and_whole_at_rest(visit):
    visitor = visit("?dataset=moons&data_size=200&data_noise=0.3")
    enlarge(visitor.page, "landmarks")
    table = visitor.page.locator(".gs-table.landmarks")
    rows, behind = table.locator("tbody tr"), visitor.page.locator(".gs-behind")
    with visitor.holding("lam") as drag:
        drag(4)
        expect(behind).to_have_count(0)
        passing = rows.all_inner_texts()
        assert table.evaluate("table => table.scrollHeight > table.clientHeight")
    at_rest = rows.all_inner_texts()
    assert len(at_rest) > len(passing)
    assert at_rest[: len(passing)] == passing
    table.evaluate("table => table.scrollTo(0, 20)")
    with visitor.holding("beta") as drag:
        drag(20)
        expect(behind).to_have_count(0)
        assert rows.all_inner_texts()[-1] == at_rest[-1]


def test_step_play_type_and_keys(visit):
    visitor = visit()
    page, moons = visitor.page, load_dataset("moons")
    with visitor.rerun():
        page.get_by_label("Step β up").click()
    assert visitor.value("beta") == "1.78"
    page.get_by_label("Play γ").click()
    expect(page.get_by_label("Margin γ, as a number")).not_to_have_value("0.01")
    with visitor.rerun():
        page.get_by_label("Pause γ").click()
    assert visitor.value("gamma") != "0.01"
    box = page.get_by_label("Margin γ, as a number")
    box.fill("99")
    box.press("Enter")
    expect(visitor.widget("gamma")).to_contain_text("Type a number from 10⁻⁷ to 10")
    box.fill("0,0042")
    with visitor.rerun():
        box.press("Enter")
    with visitor.holding("beta") as drag:  # a typed γ gets frames of its own
        drag(20)
        assert_shows(page, run(moons, Settings.for_dataset(moons).replace(beta=0.01, gamma=0.0042)))


def test_hover_the_glossary_and_a_rows_similarities(visit):
    visitor = visit()
    page = visitor.page
    enlarge(page, "matrix")
    page.locator("[data-view=matrix] .gs-canvas canvas").hover(position={"x": 78, "y": 42})
    stages = Stages(load_dataset("moons"), None)
    corner = number(stages.fit(BILINEAR).similarity.A_[0, 0])
    assert visitor.text("[data-view=matrix] .gs-tip") == f"A[1, 1] = {corner}"
    enlarge(page)
    page.get_by_role("button", name="More").click()
    page.locator(".gs-figures [data-term=ρ]").click()
    assert "βγ²" in visitor.text(".gs-definition")
    page.keyboard.press("Escape")

    with visitor.rerun():
        page.locator("[data-view=decision] .gs-canvas canvas").click(position={"x": 220, "y": 200})
    row, signs = int(page.get_by_label("Row to explain").input_value()), stages.split.signs
    enlarge(page, "similarities")
    for method in (IDENTITY, BILINEAR, LMNN_RAW):
        rows = stages.rows(method)
        values = stages.fit(method).similarity.similarity(rows[[row]], rows)[0]
        own = number(values[signs == signs[row]].mean(), 2)
        assert f"Row {row}'s mean similarity is {own} to" in visitor.text(
            f"[data-view={method.name}]"
        )
    page.locator("[data-view=K_A] .gs-canvas canvas").press("ArrowRight")
    expect(page.locator("[data-view=K_I]")).to_contain_text(f"Row {row + 1}'s")


def stroke(visitor, tool, start, end):
    visitor.page.get_by_role("button", name=tool).click()
    box = visitor.page.locator("[data-view=decision] .gs-canvas canvas").bounding_box()
    start, end = (
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
    )
    visitor.page.mouse.move(*start)
    visitor.page.mouse.down()
    visitor.page.mouse.move(*end, steps=25)
    with visitor.rerun():
        visitor.page.mouse.up()


@pytest.mark.slow
def test_a_drawing_works_on_every_page_and_travels_in_a_link(visit):
    visitor = visit()
    visitor.choose("dataset", "Draw your own")
    stroke(visitor, "Add blue", (0.2, 0.2), (0.9, 0.2))
    assert "one class" in visitor.text(".gs-warning")
    stroke(visitor, "Add orange", (0.2, 0.7), (0.9, 0.7))
    assert "Test accuracy100.0 %" in visitor.text(".gs-figures")
    other = visit("?" + visitor.link().partition("?")[2])
    assert other.text(".gs-figures") == visitor.text(".gs-figures")
    for page, n_charts in {"Compare": 8, "Tune": 2, "Theory": 3, "Model": 4, "Data": 1}.items():
        visitor.go(page)
        assert_sound(visitor, n_charts)
    table = pd.read_csv(io.BytesIO(visitor.download("Download the table")))
    assert ((table["x2"] > 0) == (table["class"] == "blue")).all()
    assert len(table) > 30


def test_erasing_in_a_generated_set(visit):
    visitor = visit()
    visitor.page.get_by_text("Edit points").click()
    stroke(visitor, "Erase", (0.2, 0.3), (0.6, 0.3))
    assert 200 < int(visitor.text(".gs-figures div:nth-child(3) small").split()[1]) < 340
    visitor.click("Clear")
    assert "no rows yet" in visitor.text(".gs-warning")
    visitor.click("Undo")
    assert "Test accuracy" in visitor.text()
    visitor.click("Clear")
    for page in ("Compare", "Tune", "Theory", "Data", "Model"):
        visitor.go(page)
        assert "no rows yet" in visitor.text(".gs-failure")


def test_touch_on_a_phone(visit):
    visitor = visit(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    slider = visitor.page.locator(".gs-dock [data-slider=beta]").get_by_role("slider")
    with visitor.rerun():
        slider.tap(position={"x": 5, "y": 10})
    assert visitor.value("beta") == "10⁻⁷"
    assert visitor.page.get_by_role("slider", name="Penalty β").count() == 1


def test_the_web_page_stays_live_offline(visit, browser, tmp_path):
    visitor, data = visit("?dataset=blobs&data_size=60&tau=0.5"), load_dataset("blobs", size=60)
    visitor.page.get_by_role("button", name="Share", exact=True).click()
    (tmp_path / "page.html").write_bytes(visitor.download("Download as a web page"))
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.add_init_script("addEventListener('goodsim-frame', e => { e.target.drawn = e.detail })")
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_role("slider", name="Penalty β").fill("36")
    assert_shows(page, run(data, Settings(tau=0.5, beta=100)))
    page.get_by_role("slider", name="Penalty β").press("ArrowRight")
    page.get_by_role("slider", name="Kernel width σ").press("ArrowLeft")  # where β has fewer stops
    assert_shows(page, run(data, Settings(tau=0.5, beta=100, sigma=0.4)))
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    page.close()


@pytest.mark.slow
def test_autoplay_ends_on_going_to_another_page_or_step(visit):
    visitor = visit()
    visitor.page.get_by_label("Play β").click()
    expect(visitor.page.get_by_label("Penalty β, as a number")).not_to_have_value("1")
    visitor.go("Model")
    stopped = visitor.value("beta")
    visitor.page.wait_for_timeout(500)
    assert visitor.value("beta") == stopped != "1"
    visitor = visit("Lessons?lesson=4-margins&answer=1")
    visitor.page.get_by_label("Play β").click()
    visitor.click("Step 2")
    visitor.click("None")  # the answer brings that step's sliders
    visitor.page.wait_for_timeout(500)  # three beats of a timer that must have stopped
    assert visitor.value("beta") == "100"
