"""From a messy file, through every page, to a model."""

import codecs
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from goodsim import load_model
from tests.browser.checks import assert_sound
from tests.samples import mixed_table

NAMES = {"size": "<b>x</b> $a$", "colour": "[x](y) :smile:"}
CLASSES = {"low": "<i>low</i>", "high": "=1+1", "top": "$a$ www.x.org"}


def messy_file():
    X, y = mixed_table(n_classes=3)
    table = X.rename(columns=NAMES).assign(id=np.arange(90) * 3, kind=y.map(CLASSES))
    return table, ("Survey\n\n" + table.to_csv(sep=";", decimal=",", index=False)).encode("utf-16")


def assert_text_stayed_text(visitor):
    main = visitor.page.locator("[data-testid=stMain]")
    assert main.locator("a[href='y'], a[href*='x.org'], .katex-mathml:has-text('a$')").count() == 0
    assert main.locator("i:text-is('low'), b:text-is('x')").count() == 0


@pytest.mark.slow
def test_from_upload_to_every_page_to_a_model(visit, tmp_path):
    table, content = messy_file()
    visitor = visit("Data")
    visitor.upload("survey.csv", content)
    assert "90 rows, 2 attributes, and the label 'kind' with 3 classes" in visitor.text()
    assert "set aside: an identifier" in visitor.text(".columns")
    assert NAMES["size"] in visitor.text(".columns")
    assert "survey" not in visit("Data").text("body")
    for page, n_charts in {"Compare": 8, "Tune": 2, "Theory": 3, "Explore": 6, "Model": 4}.items():
        visitor.go(page)
        assert_sound(visitor, n_charts)
        assert_text_stayed_text(visitor)
    accuracy = visitor.text(".gs-figures div:first-child b")
    visitor.choose("positive_class", CLASSES["top"])
    assert f"ROC: {CLASSES['top']} against the rest" in visitor.text()
    assert visitor.text(".gs-figures div:first-child b") == accuracy

    (tmp_path / "model").write_bytes(visitor.download("Download the model"))
    model = load_model(tmp_path / "model")
    assert model.score(table, table["kind"]) > 0.9
    visitor.upload("new.csv", table.drop(columns="kind").to_csv(index=False).encode())
    visitor.click("Add each class's probability")
    saved = visitor.download("Download 90 scored rows")
    assert saved.startswith(codecs.BOM_UTF8)
    scored = pd.read_csv(io.BytesIO(saved))
    assert scored.filter(like="probability of").sum(axis=1).tolist() == pytest.approx([1] * 90)
    assert scored["prediction"].str.lstrip("'").tolist() == model.predict(table).tolist()
    for name in ("predictions.csv", "A.csv", "margins.csv", "landmarks.csv"):
        saved = visitor.download(name)
        assert len(pd.read_csv(io.BytesIO(saved))) > 1
        assert b",=" not in saved
    assert b"The data and the decision" in visitor.download("Download the figure")
    (tmp_path / "survey.csv").write_bytes(content)
    (tmp_path / "script.py").write_bytes(visitor.download("Python script"))
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path)
    assert printed.decode().startswith(f"Test accuracy {accuracy}")

    visitor.go("Study")
    visitor.choose("source", "The current dataset")
    visitor.click("Run fresh splits")
    assert "survey.csv" in visitor.text(".study-1")


@pytest.mark.slow
def test_a_failed_upload_changes_nothing_and_guesses_can_be_overruled(visit):
    visitor = visit("Data?beta=100000")
    visitor.upload("picture.png", b"\x89PNG\r\n\x1a\n\x00\x00")
    assert "does not read this file" in visitor.text(".gs-failure")
    assert "Moons: 500 rows" in visitor.text()
    assert "beta=100000" in visitor.page.url

    size = np.arange(40) * 0.618 % 1
    pasted = pd.DataFrame({"size": size, "age": np.arange(40) * 0.7, "price": 10 * size + 0.01})
    visitor.unfold("Or paste a table")
    visitor.widget("pasted").get_by_role("textbox").fill(pasted.to_csv(sep="\t", index=False))
    visitor.click("Read it")
    assert "No column looks like a label" in visitor.text(".gs-failure")
    visitor.choose("label", "price")
    assert "continuous" in visitor.text(".gs-failure")
    visitor.click("Cut")
    assert "given away by 'size'" in visitor.text(".gs-warning")
    visitor.choose("type", "set aside")
    assert "40 rows, 1 attribute," in visitor.text()
    assert_sound(visitor, 1)
    visitor.choose("dataset", "Iris")
    visitor.choose("dataset", "pasted table")
    assert "40 rows, 1 attribute," in visitor.text()


@pytest.mark.slow
def test_a_large_workbook_is_explored_as_a_sample_and_fitted_whole(visit, tmp_path):
    X, y = mixed_table(1600)
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, rows in (("Pilot", 30), ("All", 1600)):
            X.assign(kind=y)[:rows].to_excel(writer, sheet_name=name, index=False)
    visitor = visit("Data")
    visitor.upload("both.xlsx", file.getvalue())
    visitor.choose("sheet", "All")
    assert "1,500 of 1,600 rows" in visitor.text("[data-testid=stSidebar]")
    visitor.go("Model")
    visitor.click("Fit all 1,600 rows")
    (tmp_path / "model").write_bytes(visitor.download("Download the model"))
    assert len(load_model(tmp_path / "model").estimators_[0].alpha_) == 1600


@pytest.mark.slow
def test_subjects_are_kept_together_and_an_order_can_be_chosen(visit):
    X, y = mixed_table(40)
    table = X.assign(subject=[f"s{row}" for row in X.index], kind=y).iloc[np.arange(160) % 40]
    visitor = visit("Data")
    visitor.upload("visits.csv", table.assign(day=np.arange(160) % 80).to_csv(index=False).encode())
    visitor.choose("label", "kind")
    assert "'subject' was set aside, as it seems to name subjects" in visitor.text()
    visitor.widget("order").scroll_into_view_if_needed()
    visitor.choose("order", "day")
    assert "The test rows are the 30 % whose groups end latest, with each group" in visitor.text()
