import json

import nbclient
import nbformat
import pytest

import goodsim
from scripts.driving import ROOT
from tests.samples import HOSTILE_TEXT, mixed_table


@pytest.mark.parametrize(
    ("name", "has_widget"),
    [
        ("tour", True),
        ("own-data", True),
        ("strings", False),
        ("search", False),
        ("practical-solved", False),
    ],
)
def test_notebooks_are_kept_without_outputs_and_run(name, has_widget):
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook, cwd=ROOT / "notebooks", timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert ("application/vnd.jupyter.widget-view+json" in json.dumps(outputs)) == has_widget


def test_the_model_is_the_one_on_the_screen_and_a_refusal_keeps_the_settings():
    X, y = mixed_table(90, n_classes=3)
    view = goodsim.explore(X, y, settings=goodsim.Settings(tau=0.5))
    view._on_change(None, {"sequence": 1, "changes": {"beta": 10, "positive_class": "top"}}, [])
    test = view._stages.split.test
    assert view.model.score(X.iloc[test], y.iloc[test]) == view.result.accuracy.value
    assert (view.model.beta, view.result.classes[1]) == (10, "top")
    with pytest.raises(goodsim.DataError, match="no class 'odd'"):
        view.settings = view.settings.replace(positive_class="odd")
    assert view.settings.positive_class == "top"
    with pytest.raises(TypeError, match=r"explore\(X, y\)"):
        goodsim.explore(X)


def test_results_print_as_tables_in_which_text_stays_text():
    X, y = mixed_table(40)
    data = goodsim.Dataset(X.set_axis(HOSTILE_TEXT, axis=1), y.replace("low", HOSTILE_TEXT[0]))
    settings = goodsim.Settings(lam=1e4, positive_class=HOSTILE_TEXT[0])
    for result in (data, settings, goodsim.run(data, settings), goodsim.compare(data, settings)):
        assert "<table>" in result._repr_html_()
        assert "<b>" not in result._repr_html_()
