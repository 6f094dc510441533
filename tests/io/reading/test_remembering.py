"""A model remembers how its table was read, and reads a second file by that."""

import io
import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import SLLC, SLLCCV, DataError, Dataset, load_model, save_model
from goodsim.cli import commands
from goodsim.errors import collect_notes
from goodsim.experiment.fitting import fitted_model
from goodsim.experiment.settings import Settings
from goodsim.files import as_csv
from goodsim.io.predicting import predict_file, result_names
from goodsim.io.reading.options import ReadingOptions
from goodsim.models.columns.encoding import READING
from goodsim.models.columns.table_input import column_encoder
from goodsim.option_hints import PAGE, front_end
from goodsim.sharing.sources import Upload
from tests.io.reading.helpers import as_file, read, workbook

STEPS = np.arange(2, 22)  # from 0 or 1, they would number the rows
CLASSES = np.where(STEPS < 12, "low", "high")


def text(a, separator="\t", header=True, **more):
    frame = pd.DataFrame({"a": a, "b": np.resize([1, 2, 3], len(a)), **more})
    return frame.to_csv(sep=separator, index=False, header=header)


def percent_workbook(fractions, **more):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["a", "b", *more])
    for row in zip(fractions, np.resize([1, 2, 3], len(fractions)), *more.values(), strict=True):
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = "0.0%"
    book.save(file)
    return file.getvalue()


def fitted(content, **options):
    data = read(content, -1, **options)
    with collect_notes():
        return SLLC().fit(data.X, data.y)


def trained_on(cells, **options):
    return fitted(text(np.resize(cells, 20), kind=CLASSES), **options)


def scored(model, content, probability=False, **overrides):
    with collect_notes() as notes:
        table = predict_file(
            model, as_file(content), ReadingOptions(**overrides), probability=probability
        )
    return table, " ".join(notes)


def assert_read_as(model, content, values, **overrides):
    """Check the scores against those of the right values, and return the notes."""
    table, notes = scored(model, content, **overrides)
    right = pd.DataFrame({"a": values, "b": np.resize([1, 2, 3], len(values))})
    with collect_notes():
        expected = model.decision_function(right.set_axis(model.feature_names_in_, axis=1))
    assert np.ptp(expected) > 0
    np.testing.assert_allclose(table["score"], expected)
    return notes


GERMAN = [f"{20 + 4 * n}.040,50" for n in STEPS]
COMMAS = [f"{n},5" for n in STEPS]
WHOLE = 20_000 + 4000 * STEPS
POINTS = [f"{4 * n}%" for n in STEPS]


@pytest.mark.parametrize(
    ("training", "new", "values"),
    [
        (GERMAN, ["75.040", "21.500"], [75040, 21500]),
        (GERMAN, ["75040.5", "21500"], [75040.5, 21500]),
        (STEPS + 0.5, ["1.250", "17.125"], [1.25, 17.125]),
        (COMMAS, ["1,250", "17,125"], [1.25, 17.125]),
        (POINTS, ["25%", "0.5%"], [0.25, 0.005]),
        ([f"{n}.25{' CR' * (n < 10)}" for n in range(20)], ["5 CR", "2 CR"], [-5, -2]),
        ([f"Rp {n}.25" for n in STEPS], ["Rp 5", "17"], [5, 17]),
        ([f"{n} kg" for n in STEPS], ["5kg", "<17 kg"], [5, 17]),
        ([f"{n} years" for n in STEPS], ["1 year", "17 years"], [1, 17]),
        (STEPS, ["$5", "$17"], [5, 17]),
        (STEPS // 12, ["WAHR", "FALSCH"], [1, 0]),
    ],
)
def test_numbers_are_read_alike_together_and_alone(training, new, values):
    model = trained_on(training)
    assert_read_as(model, text(new), values)
    assert scored(model, text(new[:1]))[0]["score"].item() == pytest.approx(
        scored(model, text(new))[0]["score"].iloc[0]
    )


@pytest.mark.parametrize(
    ("training", "new", "answer", "values"),
    [
        (WHOLE, ["75.040", "21.500"], {"decimal": ","}, [75040, 21500]),
        (COMMAS, ["4.446", "17.125"], {"decimal": "."}, [4.446, 17.125]),
        (GERMAN, ["75.040", "21500.5"], {"decimal": "."}, [75.04, 21500.5]),
        (POINTS, ["0.9", "0.4"], {"percent": "fraction"}, [0.9, 0.4]),
        (POINTS, ["0.9", "40"], {"percent": "points"}, [0.009, 0.4]),
        (STEPS / 20, ["25%", "80%"], {"percent": "fraction"}, [0.25, 0.8]),
        (STEPS * 5, ["25%", "80%"], {"percent": "points"}, [25, 80]),
    ],
)
def test_numbers_with_two_readings_are_asked_about(training, new, answer, values):
    model = trained_on(training)
    with pytest.raises(DataError, match=f"set {next(iter(answer))}"):
        scored(model, text(new))
    assert_read_as(model, text(new), values, **answer)


def test_another_column_can_cast_doubt_on_trainings_mark():
    with pytest.raises(DataError, match="set decimal"):
        scored(trained_on(STEPS + 0.5), "a;b\n1.250;1,0\n17.125;2,0\n")


@pytest.mark.parametrize(("training", "new"), [("${}", "¥5"), ("{} kg", "5 g"), ("{}", "5k")])
def test_another_unit_is_refused(training, new):
    with pytest.raises(DataError, match=f"in training, and has '{new}' on line 2"):
        scored(trained_on([training.format(n) for n in STEPS]), text([new]))


def test_the_users_answer_about_the_second_file_comes_first():
    model = trained_on(GERMAN, missing=["21.500"])
    assert_read_as(model, text(["75,040", "21,500"]), [75040, 21500], decimal=".")
    assert_read_as(model, text(["75.040", "21.500"]), [np.nan, 21500], missing=["75.040"])


def test_percentages_between_a_workbook_and_text():
    of_workbook = fitted(percent_workbook(STEPS / 20, kind=CLASSES))
    assert_read_as(of_workbook, text(["25%", "0.8%"]), [0.25, 0.008])
    assert_read_as(of_workbook, text([25, 80]), [0.25, 0.8], percent="points")
    assert_read_as(of_workbook, percent_workbook([0.25, 0.8]), [0.25, 0.8])
    assert_read_as(trained_on(POINTS), percent_workbook([0.25, 0.008]), [0.25, 0.008])
    in_points = trained_on(POINTS, percent="points")
    assert_read_as(in_points, percent_workbook([0.25, 0.008]), [25, 0.8])


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (["02116", "10001"], ["2116", "10001.0"]),
        (["2116", "10001"], ["02116", "10001"]),
        (["1.10", "2.50"], ["1,1", "2.5"]),
        (["01234567890123456789", "01234567890123456788"], ["1234567890123456789", "x"]),
        (["True", "False"], ["1", "0"]),
        (["1", "0"], ["TRUE", "FALSE"]),
        (["yes", "no"], ["1.0", "0.0"]),
        (["Bonn", "Kiel"], ["Bonn.", "Ｋｉｅｌ"]),
    ],
)
def test_a_category_that_was_respelt(known, new):
    model = trained_on(np.repeat(known, 10), types={"a": "category"})
    right = [known[0], "x" if new[1] == "x" else known[1]]
    assert f"{new[0]!r}" in assert_read_as(model, text(new), right)


@pytest.mark.parametrize(("known", "new"), [(["01", "001"], "1"), (["M", "F"], "0")])
def test_a_value_that_could_be_anything_stays_unknown(known, new):
    model = trained_on(np.repeat(known, 10), types={"a": "category"})
    assert "not seen in training" in assert_read_as(model, text([known[0], new]), [known[0], new])


@pytest.mark.parametrize("neighbour", ["2,5", "2.5", "2"])
@pytest.mark.parametrize("has_record", [True, False])
def test_a_neighbour_never_chooses_the_mark(neighbour, has_record):
    model = trained_on(STEPS)
    if not has_record:
        model._encoder = replace(column_encoder(model), reading=None)
    with pytest.raises(DataError, match="set decimal"):
        scored(model, text(["1.500", neighbour]))


def test_the_reading_survives_wrapping_sampling_slicing_and_saving(tmp_path):
    data = read(text(GERMAN, kind=CLASSES))
    sample = Dataset(data.X[["b", "a"]][1:].copy(), data.y[1:]).sample(16)
    with collect_notes():
        save_model(SLLCCV(sigmas=[1], betas=[1], cv=2).fit(sample.X, sample.y), tmp_path / "model")
    assert column_encoder(load_model(tmp_path / "model")).reading == data.X.attrs[READING]
    assert json.loads(data.X.attrs[READING])["numbers"]["a"]["decimal"] == ","


@pytest.mark.parametrize(
    "reading", ["[]", '{"numbers": {"a": {"decimal": "x"}}}', '{"numbers": {}, "header": "x"}']
)
def test_a_damaged_reading_is_refused(reading):
    model = trained_on(STEPS)
    model._encoder = replace(column_encoder(model), reading=reading)
    with pytest.raises(DataError, match="how its table was read is damaged"):
        scored(model, text([1]))


def sheets(a, **more):
    rows = pd.DataFrame({"a": a, "b": np.resize([1, 2, 3], len(a)), **more})
    decoy = rows.assign(a=7)
    return workbook(
        **{
            title: [list(each), *each.to_numpy(object).tolist()]
            for title, each in {"Old": decoy, "New": rows}.items()
        }
    )


GREEK = ["ναι", "όχι"]
# By correction: the answers, the first file, the second file, and the second file's true values.
CORRECTIONS = {
    "decimal": (
        {"decimal": ","},
        text([f"{20 + n}.040" for n in STEPS], kind=CLASSES),
        text(["21.500", "38.040"]),
        [21500, 38040],
    ),
    "separator": ({"separator": "~"}, text(STEPS, "~", kind=CLASSES), text([2, 17], "~"), [2, 17]),
    "header": (
        {"header": False},
        text(STEPS, header=False, kind=CLASSES),
        text(["n.d.", 17, 2], header=False),
        [np.nan, 17, 2],
    ),
    "sheet": ({"sheet": "New"}, sheets(STEPS, kind=CLASSES), sheets([2, 17]), [2, 17]),
    "encoding": (
        {"encoding": "cp737"},
        text(np.repeat(GREEK, 10), kind=CLASSES).encode("cp737"),
        text(GREEK).encode("cp737"),
        GREEK,
    ),
    "missing": (
        {"missing": ["-999"]},
        text([*STEPS[:-1], -999], kind=CLASSES),
        text([2, -999.0]),
        [2, np.nan],
    ),
    "types": (
        {"types": {"a": "category"}},
        text(np.repeat(["02116", "06520"], 10), kind=CLASSES),
        text([2116, 6520]),
        ["02116", "06520"],
    ),
}


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_the_page_and_the_command_agree_after_a_correction(correction, tmp_path):
    answers, first, second, values = CORRECTIONS[correction]
    upload = Upload("first", as_file(first).getvalue(), reading=ReadingOptions(**answers))
    with collect_notes():
        model = fitted_model(upload.dataset, Settings())
    assert_read_as(model, second, values)
    save_model(model, tmp_path / "model")
    (tmp_path / "second").write_bytes(as_file(second).getvalue())
    printed = CliRunner().invoke(commands, ["predict", f"{tmp_path}/model", f"{tmp_path}/second"])
    assert printed.stdout == as_csv(scored(model, second)[0])


def test_trainings_answers_give_way_to_a_file_that_they_do_not_fit():
    first = text(np.repeat(GREEK, 10), "~", kind=CLASSES).encode("cp737")
    assert_read_as(fitted(first, separator="~", encoding="cp737"), text(GREEK, ","), GREEK)
    model = fitted(sheets(STEPS, kind=CLASSES), sheet="New")
    assert_read_as(model, workbook(Sheet1=[["a", "b"], [2, 1], [17, 2]]), [2, 17])
    assert_read_as(model, sheets([2, 17]), [7, 7], sheet="Old")


def test_the_models_names_tell_the_separator_under_lines_of_remarks():
    remarks = "# Exported: 2024-10-07\n# Source: the lab\n"
    assert_read_as(trained_on(STEPS), remarks + text([2, 17]), [2, 17])


def test_gaps_are_counted_and_a_header_alone_is_refused():
    model = trained_on(STEPS)
    assert "Missing cells: 2, in 'b'." in scored(model, "a,b\n2,\n17,?\n")[1]
    with pytest.raises(DataError, match="a header and no rows"):
        scored(model, "a,b\n")


def test_a_refusal_names_the_pages_control():
    token = front_end.set(PAGE)
    try:
        with pytest.raises(DataError, match="misread, set “Separator”"):
            scored(trained_on(STEPS), text([2, 17], "~"))
    finally:
        front_end.reset(token)


def test_every_row_is_scored_whatever_it_is_called():
    assert_read_as(trained_on(STEPS), "name,a,b\nAcme,2,1\nTotal,17,2\n", [2, 17])


def test_parquet_is_written_back_as_it_was_given():
    given = pd.DataFrame(
        {
            "a": np.array([0.1, 17.5], np.float32),
            "b": pd.array([1, None], "Int64"),
            "long": pd.array([1234567890123456789, None], "Int64"),
            "flag": pd.array([True, None], "boolean"),
            "code": pd.Categorical(["007", "NA"]),
        }
    )
    table, _ = scored(trained_on(STEPS), given.to_parquet())
    assert as_csv(table.iloc[:, :-2]) == as_csv(given)


def test_probabilities():
    data = read(text(STEPS, kind=CLASSES))
    with collect_notes():
        search = SLLCCV(sigmas=[1], betas=[1], cv=2).fit(data.X, data.y)
    table, _ = scored(search.best_estimator_, text(STEPS), probability=True)
    names = ["probability of high", "probability of low"]
    assert list(table)[2:] == result_names(search, True) == ["prediction", "score", *names]
    np.testing.assert_allclose(table[names], search.predict_proba(data.X))
    with pytest.raises(DataError, match="no probabilities"):
        scored(trained_on(STEPS), text(STEPS), probability=True)


def test_the_models_warnings_are_noted_once():
    model = fitted(text(STEPS, c=np.resize(["u", "v"], 20), kind=CLASSES))
    _, notes = scored(model, text(1000 + np.arange(20_000), c="w"))
    assert notes.count("outside its training range") == notes.count("not seen in training") == 1


def test_only_an_encoding_that_was_given_is_remembered():
    content = text(np.repeat(["élevé", "très bas"], 10), kind=CLASSES).encode("cp1252")
    records = [read(content, encoding=given).X.attrs[READING] for given in (None, "cp1252")]
    assert [json.loads(each).get("encoding") for each in records] == [None, "cp1252"]


def test_parquet_is_written_back_with_its_lists_decimals_and_row_names():
    frame = pd.DataFrame(
        {"a": [3, 4], "b": [1, 2], "ids": [[2**60 + 1, None], None], "rate": [Decimal("1e-8")] * 2},
        pd.RangeIndex(100, 102, name="customer"),
    )
    table, _ = scored(trained_on(STEPS), frame.to_parquet())
    assert table[["ids", "rate", "customer"]].to_numpy().tolist() == [
        ["[1152921504606846977, None]", "0.00000001", "100"],
        ["", "0.00000001", "101"],
    ]


def test_durations_are_seconds_when_the_workbook_is_saved_as_text():
    rows = [[timedelta(hours=2 * int(n)), int(n % 3), str(CLASSES[n - 2])] for n in STEPS]
    model = fitted(workbook(Data=[["a", "b", "kind"], *rows]))
    cells = ["3:20:00", "25:00:00", "1 days 02:00:00.125"]
    assert_read_as(model, text(cells), [12_000, 90_000, 93_600.125])
