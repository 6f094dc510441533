"""The pages' logic, without a browser."""

import re
import subprocess
import sys

import pytest

from goodsim import Settings, compare, load_dataset, run
from goodsim.methods.loading import load_catalog
from goodsim.sharing import links
from goodsim.study.protocol import SplitJob, stages_of
from goodsim.text import percent
from goodsim.ui.page import PAGES
from tests.samples import write_mine
from tests.ui.visiting import Page


@pytest.fixture
def references(tmp_path, monkeypatch):
    given = (f"{write_mine(tmp_path)}:Mine", f"{tmp_path / 'more.py'}:broken")
    monkeypatch.setattr(sys, "argv", ["app.py", *(f"--similarity={each}" for each in given)])
    return given


@pytest.mark.parametrize("name", PAGES)
def test_every_page_opens_on_a_result(name):
    page = Page(name)
    assert page.text("gs-failure") == ""
    part, content = ("space", "ends") if name == "Lessons" else ("scene", "frame")
    assert page.app.get("plotly_chart") or page.message(part)[content]


@pytest.mark.parametrize("method", ["K_A", "K_I", "NCA"])
def test_explore_tune_and_model_follow_the_method(method):
    page, result = Page("Explore"), run(load_dataset("blobs", size=60), similarity=method)
    page.run(page.app.selectbox("method").select(method))
    assert page.message("scene")["frame"]["figures"][0][1] == percent(result.accuracy.value)
    assert [knob["name"] for knob in page.message("controls")["sliders"]] == list(
        result.method.sliders
    )
    page.go("Model")
    assert f"Test accuracy{percent(result.accuracy.value)}" in page.text("gs-figures")
    assert ("so you get KA here" in page.text("gs-warning")) == (method != "K_A")
    page.go("Tune")
    page.press("Use the best")
    assert page.text("gs-failure") == ""
    page.go("Theory")
    assert "beta" in page.message("controls")["values"]
    assert page.settings.method == method


def test_rivals_join_compare_and_outlive_a_change_of_dataset():
    page = Page("Compare")
    assert "ITML" not in page.text("scores")
    page.run(page.app.pills("rivals").set_value(["ITML"]))
    page.run(page.app.select_slider("ITML.gamma").set_value(10.0))
    assert all("ITML, 3-NN" in page.text(table) for table in ("scores", "tests"))
    page.go("Data")
    page.run(page.app.selectbox("dataset").select("iris"))
    assert (page.settings.rivals, page.settings.params) == (("ITML",), {"ITML.gamma": 10})
    page.press("Reset to defaults")
    assert page.settings == Settings(positive_class="versicolor", rivals=["ITML"])


def test_a_failing_similarity_is_named_beside_the_others_results(references):
    page = Page("Compare", method="broken")
    assert "broken failed to compare rows" in page.text("gs-failure")
    assert "Mine, linear" in page.text("scores")
    page.go("Explore")
    assert "more.py, line 3" in page.text("gs-failure")
    page.run(page.app.selectbox("method").select("Mine"))
    assert page.message("scene")["frame"]["matrix"]["classes"] == [["left", 21], ["right", 21]]


def test_a_link_to_an_absent_method_says_so_and_loads_nothing(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    reference = f"{tmp_path / 'mine.py'}:Mine"
    page = Page("Explore", method="Mine", rivals=reference, similarity=reference)
    assert "There is no method 'Mine' and '/" in page.text("gs-warning")
    assert page.message("scene")["method"]["name"] == "K_A"
    assert not (tmp_path / "ran").exists()


def test_the_exported_script_loads_the_users_file_from_beside_it(references, tmp_path):
    page = Page("Explore", method="Mine", **{"Mine.reach": "0.1"})
    script = page.app.session_state["choice"].script(load_catalog(references))
    assert str(tmp_path) not in script
    (tmp_path / "script.py").write_text(script, "utf-8")
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"]).decode()
    assert printed.startswith(f"Test accuracy {page.message('scene')['frame']['figures'][0][1]}")
    assert "Mine, 3-NN" in printed


@pytest.mark.parametrize(("sigma", "is_compared"), [("1", True), ("0.5", False)])
def test_fresh_splits_meet_the_papers_figures_only_at_its_settings(sigma, is_compared):
    page = Page("Study", dataset="breast", sigma=sigma)
    page.run(page.app.selectbox("source").select("current"))
    page.run(page.app.number_input("splits").set_value(2))
    page.press("Run fresh splits")
    assert ("[96.93]" in page.text("study-1")) == is_compared
    assert ("the paper's" in page.text("gs-verdict")) == is_compared


def test_pins_tell_methods_and_their_parameters_apart():
    page = Page("Explore", method="OASIS", **{"OASIS.C": "1.0"})
    page.press("Pin this run")
    page.run(page.app.selectbox("method").select("K_I"))
    page.press("Reset to defaults")
    page.press("Pin this run")
    assert all(row in page.text("pins") for row in ("methodOASISKI", "OASIS.C10.1"))
    page.press("Restore 1")
    assert (page.settings.method, page.settings.params) == ("OASIS", {"OASIS.C": 1})


@pytest.mark.parametrize(("penalty", "has_bound"), [("diagonal", True), ("sparse", False)])
def test_theory_says_which_guarantees_apply_and_checks_the_reduced_form(penalty, has_bound):
    page = Page("Theory")
    page.run(page.app.selectbox("penalty").select(penalty))
    assert ("carries over to" in page.text("gs-warning")) == has_bound
    for section in ("Theorem 1", "Lemmas 2 and 3", "Theorem 3"):
        page.run(page.app.segmented_control("section").set_value(section))
    assert ("does not cover" not in page.text("gs-verdict")) == has_bound
    page.run(page.app.segmented_control("section").set_value("The reduced form"))
    page.press("Solve for all of A, with cvxpy")
    ours, theirs = re.search(r"objectives are (\S+) and (\S+)\.", page.text("gs-reading")).groups()
    assert float(ours) == pytest.approx(float(theirs), rel=1e-5)
    assert page.text("gs-failure") == ""


def test_the_sidebar_offers_all_components_and_no_limit_that_the_shape_refuses():
    page = Page("Explore", penalty="identity")
    page.run(page.app.select_slider("n_components").set_value("all"))
    assert page.message("scene")["frame"]["matrix"]["size"] > 30
    assert page.app.toggle("max_norm").disabled
    options = Page("Explore", max_norm="1").message("scene")["shapes"]["options"]
    assert [name for name, _, is_offered in options if not is_offered] == ["identity", "sparse"]


def test_the_attributes_scaling_reaches_the_run_its_link_its_script_and_a_study():
    page = Page("Explore")
    page.run(page.app.radio("attribute_scaling").set_value("robust"))
    choice = page.app.session_state["choice"]
    assert choice.settings == Settings(attribute_scaling="robust")
    assert links.decode(links.encode(choice), choice.source).choice == choice
    assert "attribute_scaling='robust'" in choice.script()
    job = SplitJob("blobs", choice.source.dataset, choice.settings, "paper", 0)
    assert stages_of(job).settings.attribute_scaling == "robust"


def test_other_shapes_join_compare_beside_the_rivals():
    page = Page("Compare", rivals="OASIS")
    page.run(page.app.pills("shapes").set_value(["K_A-sparse"]))
    assert page.settings.rivals == ("K_A-sparse", "OASIS")
    assert "KA-sparse, linear" in page.text("scores")
    assert "For a fair match" in page.text("gs-warning")
    page.go("Study")
    assert "with every penalty and rival" in page.text("gs-warning")
    page.run(page.app.selectbox("protocol").select("every-method"))
    assert page.text("gs-warning") == ""
    assert "no other penalty differs significantly" in page.text("gs-verdict")
    assert "KA-identity" in page.text("study-1")


@pytest.mark.parametrize("was_moved", [False, True])
@pytest.mark.parametrize("dataset", ["iris", "rings"])
def test_a_slider_of_the_dataset_before_changes_nothing(dataset, was_moved):
    """A tab sends every widget that it still shows, though the server may have dropped it."""
    page = Page("Explore")
    page.run(page.app.selectbox("dataset").select("blobs"))
    slider = page.app.slider("data-balance")
    late = (slider.set_value(0.2) if was_moved else slider)._widget_state
    page.run(page.app.selectbox("dataset").select(dataset))
    chosen, sent = page.app.session_state["choice"], page.app._tree.get_widget_states()
    sent.widgets.append(late)
    page.app._run(sent)
    assert not page.app.exception
    assert page.app.session_state["choice"] == chosen


def test_tune_is_about_every_class_and_offers_no_choice_of_one():
    pages = [Page("Tune", dataset="iris", positive_class=name) for name in ("setosa", "virginica")]
    first, second = ([chart.proto.spec for chart in it.app.get("plotly_chart")] for it in pages)
    assert len(first) == 2
    assert first == second
    assert "positive_class" not in [box.key for box in pages[0].app.selectbox]


def test_a_class_of_the_dataset_before_is_not_taken():
    page = Page("Explore", dataset="iris")
    page.app.selectbox("positive_class").select("setosa")
    page.run(page.app.selectbox("dataset").select("wine"))
    assert page.settings.positive_class is None


def test_compare_adds_splits_and_judges_the_chosen_method(monkeypatch):
    monkeypatch.setenv("GOODSIM_COMPARE_SPLITS", "2")
    page = Page("Compare")
    page.run(page.app.selectbox("method").select("K_I"))
    expected = compare(load_dataset("blobs", size=60), page.settings, splits=2)
    assert page.text("gs-verdict") == expected.verdict.replace("K_", "K")
    assert "Compared on 2 splits." in page.text()
    assert "Add more splits" in [button.label for button in page.app.button]
    assert "beta" in [slider["name"] for slider in page.message("controls")["sliders"]]


@pytest.mark.parametrize("name", ["Compare", "Model"])
def test_a_page_says_once_how_the_rows_were_split(name):
    page, data = Page("Data"), load_dataset("blobs", size=60)
    table = data.X.assign(x3=data.X["x1"] * data.X["x2"], label=data.y)
    page.upload(
        "Your own table",
        "copies.csv",
        table.iloc[[*range(60), *range(20)]].to_csv(index=False).encode(),
    )
    page.go(name)
    assert page.text().count("The test rows are") == 1
    assert "copies kept together" in page.text()
