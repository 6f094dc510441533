"""Correcting an upload on Data, and scoring a second file on Model."""

import io

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import save_model
from goodsim.cli import commands
from goodsim.files import as_csv
from tests.ui.visiting import Page

OWN, SECOND = "Your own table", "Score a second file"


@pytest.fixture(autouse=True)
def _no_tuning(monkeypatch):
    """Each reading opens on other settings, as a search might choose them."""
    openings = iter({"sigma": 0.5 + at / 8, "beta": 10.0**at} for at in range(8))
    monkeypatch.setattr("goodsim.sharing.sources.initial_values", lambda *_: next(openings))


def orders():
    """Either mark could be the decimal one in `amount`."""
    amounts = np.linspace(1.001, 9.999, 40)
    return pd.DataFrame(
        {
            "amount": [f"{amount:.3f}".replace(".", ",") for amount in amounts],
            "résultat": np.where(amounts > 5, "élevé", "bas"),
            "shop": np.arange(40) % 3,
            "region": np.tile(["EU", "NA"], 20),
        }
    )


def uploaded():
    page = Page("Data")
    page.upload(OWN, "orders.csv", orders().to_csv(sep="\t", index=False).encode())
    assert "To say which, set “Decimal mark”" in page.text("gs-failure")
    page.choose("decimal", "point")
    page.choose("label", "résultat")
    return page


def test_corrections_keep_the_answers_and_the_settings_that_were_chosen():
    page = uploaded()
    chosen = {"seed": 7, "beta": 10.0, "lam": 0.5, "penalty": "diagonal", "positive_class": "bas"}
    state = page.app.session_state
    state["choice"] = type(state["choice"])(state["choice"].source, page.settings.replace(**chosen))
    page.run(page.app.selectbox("column").select("shop"))
    page.choose("type", "category")  # this reading opens on the very β that was chosen
    page.choose("decimal", "comma")
    page.run(page.app.multiselect("missing").set_value(["only blanks"]))
    data = state["choice"].source.whole
    assert (data.y.name, data.X["shop"].dtype) == ("résultat", "category")
    assert (data.X["amount"].max(), data.X["region"].isna().sum()) == (9.999, 0)
    assert vars(page.settings).items() >= chosen.items()
    assert "so it was tuned again: σ = 0.875." in page.text("gs-warning")


def test_the_second_file_is_scored_as_predict_does_and_outlives_the_page(tmp_path):
    page, state = (page := uploaded()), page.app.session_state
    page.choose("decimal", "comma")
    page.run(page.app.selectbox("positive_class").select("bas"))
    page.go("Model")
    content = orders().to_csv(sep="\t", index=False).encode("cp1252")
    page.upload(SECOND, "new.csv", content)
    page.choose("second-header", "none")
    assert "new.csv, scored" in page.text("gs-heading")
    assert "no header" in page.text("gs-failure")
    page.choose("second-header", "there is one")
    page.run(page.app.toggle("probability").set_value(True))
    page.go("Data")
    page.go("Model")
    assert page.text().count("A score above 0 predicts 'élevé'") == 2
    assert "positive score" not in page.text()

    save_model(state["refit"].model, tmp_path / "model")
    (tmp_path / "new.csv").write_bytes(content)
    files = [str(tmp_path / name) for name in ("model", "new.csv")]
    printed = CliRunner().invoke(commands, ["predict", *files, "--probability"]).stdout
    assert as_csv(state["scored"].rows) == printed
    scored = pd.read_csv(io.StringIO(printed))
    assert (scored["prediction"] == scored["résultat"]).mean() > 0.9
    assert (scored["probability of élevé"] > 0.5).equals(scored["score"] > 0)
    page.press("Remove the file")
    assert "new.csv" not in page.text()


def test_model_names_a_class_that_was_not_tested():
    page = Page("Data")
    table = orders().assign(region=["usual"] * 39 + ["rare"])
    page.upload(OWN, "rare.csv", table.rename(columns={"region": "class"}).to_csv().encode())
    page.go("Model")
    assert "Balanced accuracy–without 'rare': not tested" in page.text("gs-figures")


@pytest.mark.parametrize("name", ["Data", "Model"])
def test_an_empty_drawing_shows_no_nan(name):
    page = Page(name, dataset="drawn", points="0.")
    assert "no rows yet" in page.text("gs-failure")
    assert "nan" not in page.text()


def test_a_usual_marker_that_becomes_a_value_is_named():
    page = uploaded()
    page.run(page.app.multiselect("missing").set_value(["-999"]))
    assert "In column 'region', 'NA' counts as a value" in page.text()


def test_doubt_about_the_predictions_stands_apart_from_the_notes():
    page = uploaded()
    page.go("Model")
    page.upload(SECOND, "new.csv", orders().assign(shop=500).to_csv(sep="\t").encode())
    assert "Most new values of 'shop' lie outside" in page.text("gs-warning")


def test_a_hidden_sheet_can_be_chosen_when_no_other_has_a_table():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        pd.DataFrame().to_excel(writer, sheet_name="cover")
        orders().iloc[:, :2].to_excel(writer, sheet_name="old", index=False)
        writer.sheets["old"].sheet_state = "hidden"
    page = Page("Data")
    page.upload(OWN, "orders.xlsx", content.getvalue())
    page.choose("sheet", "old")
    page.choose("decimal", "comma")
    assert len(page.app.session_state["choice"].source.whole.X) == 40


def test_the_same_file_keeps_its_corrections_when_it_is_uploaded_again():
    page = uploaded()
    page.upload(OWN, "other.csv", orders().iloc[:, 1:].to_csv(index=False).encode())
    page.upload(OWN, "copy.csv", orders().to_csv(sep="\t", index=False).encode())
    source = page.app.session_state["choice"].source
    assert (source.title, source.whole.y.name) == ("copy.csv", "résultat")
    assert source.upload.reading.decimal == "."


def test_each_question_has_its_control():
    page, rates = Page("Data"), ["25%", "0.5", "75%", "1%"] * 10
    table = pd.DataFrame({"rate": rates, "class": ["Am", "AM"] * 20})
    page.upload(OWN, "chords.csv", table.to_csv(index=False).encode())
    page.choose("percent", "fractions")
    page.choose("merge_labels", "two classes")
    data = page.app.session_state["choice"].source.whole
    assert (data.X["rate"][:2].tolist(), set(data.y)) == ([0.25, 0.5], {"Am", "AM"})
