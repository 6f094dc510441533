import io
import re

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import SLLC, load_model, save_model
from goodsim.cli import commands
from goodsim.experiment import fitting
from tests.samples import mixed_table

X, Y = mixed_table(n_classes=3)


def invoke(*arguments):
    return CliRunner().invoke(commands, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    X.assign(kind=Y).to_csv(folder / "train.csv", sep=";", decimal=",", index=False)
    result = invoke("fit", folder / "train.csv", "--sigma", 0.5, "--out", folder / "model")
    assert result.exit_code == 0, result.output
    assert "beta = " in result.stdout
    assert "sigma = " not in result.stdout
    assert "Held-out accuracy on 27 rows" in result.stdout
    return folder


def test_the_model_keeps_what_was_given_and_has_seen_every_row(folder):
    model = load_model(folder / "model")
    assert (model.sigma, len(model.estimators_[0].alpha_)) == (0.5, 90)
    assert model.score(X, Y) > 0.9


def test_every_row_in_order_with_text_kept_as_text(folder, tmp_path):
    new = X[["colour", "size"]].assign(**{"=note": "=1+1", "score": -1.5})
    new.to_csv(tmp_path / "new.csv", index=False)
    printed = invoke("predict", folder / "model", tmp_path / "new.csv").stdout
    invoke("predict", folder / "model", tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == printed
    result, model = pd.read_csv(io.StringIO(printed)), load_model(folder / "model")
    assert list(result) == ["colour", "size", "'=note", "score (2)", "prediction", "score"]
    assert (result.loc[0, "'=note"], result.loc[0, "score (2)"]) == ("'=1+1", -1.5)
    assert result["prediction"].tolist() == model.predict(X).tolist()
    np.testing.assert_allclose(result["score"], model.decision_function(X).max(axis=1))


def test_by_default_the_model_is_a_few_lines_of_the_file(folder, tmp_path):
    train, out = folder / "train.csv", tmp_path / "model"
    printed = invoke("fit", train, "--landmarks", 4, "--out", out).stdout
    model, lines = load_model(out), train.read_text().splitlines()
    assert "The file holds 4 of the 90 training rows." in printed
    assert "relies most on 'size'" in printed
    for line, label in zip(model.landmark_lines_, model.landmark_labels_, strict=True):
        assert lines[line - 1].endswith(f";{label}")
        assert re.search(rf"(?m)^ *{line} +{label} ", printed)
    scored = pd.read_csv(io.StringIO(invoke("predict", out, train, "--because").stdout))
    votes = model.votes(X)
    for because, own in zip(scored["because"], votes, strict=True):
        line, label = model.landmark_lines_[own.argmax()], model.landmark_labels_[own.argmax()]
        assert because.startswith(f"line {line} ({label}) {100 * own.max() / own.sum():.0f} %")
    printed = invoke("fit", train, "--method", "K_A", "--out", out).stdout
    assert "The file holds 90 of the 90 training rows." in printed


def test_one_row(folder, tmp_path):
    (tmp_path / "one.csv").write_text("size,colour\n0.9,red\n")
    assert (
        invoke("predict", folder / "model", tmp_path / "one.csv")
        .stdout.splitlines()[1]
        .startswith("0.9,red,top,")
    )


def test_a_libsvm_file_that_lacks_the_last_index(tmp_path):
    (tmp_path / "train").write_text("".join(f"+1 1:{n} 3:1\n-1 2:{n}\n" for n in range(5, 15)))
    (tmp_path / "new").write_text("2:9\n2:8\n")
    invoke("fit", tmp_path / "train", "--out", tmp_path / "model")
    printed = invoke("predict", tmp_path / "model", tmp_path / "new").stdout
    assert pd.read_csv(io.StringIO(printed))["prediction"].tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("fit absent.csv --out m", "Cannot read absent.csv"),
        ("fit train.csv --out train.csv", "would overwrite"),
        ("fit train.csv --out no/such/m", "there is no folder"),
        ("fit train.csv --out m --beta -1", "beta must be"),
        ("fit train.csv --out m --label size", "with --threshold"),
        ("fit train.csv --out m --type size=word", "NAME=number|category|text|"),
        ("fit train.csv --out m --method K_M --beta 1", "--beta is an option of K_A"),
        ("fit train.csv --out m --landmarks 5 --sigma 1", "--landmarks is an option of K_M"),
        ("fit train.csv --out m --landmarks 1", "--landmarks must be a whole number from 2"),
        ("fit train.csv --out m --method LMNN", "--method must be 'K_A' or 'K_M'"),
        ("predict model train.csv --because", "fit it again with --method K_M"),
        ("predict train.csv train.csv", "not a goodsim model"),
        ("predict model other.csv", "needs the column 'colour'"),
    ],
)
def test_one_clear_message(folder, monkeypatch, arguments, words):
    monkeypatch.chdir(folder)
    (folder / "other.csv").write_text("size,weight\n1,2\n")
    result = invoke(*arguments.split())
    assert result.exit_code == 1
    assert words in result.output
    assert len(result.output.splitlines()) == 1


def test_a_position_a_type_and_a_threshold(tmp_path):
    X.assign(zip=np.resize([10, 20], len(X))).to_csv(tmp_path / "train.csv", index=False)
    options = (
        "--label 0 --threshold 0.5 --type zip=category --type colour=ignore --sigma 1 --beta 1"
    )
    result = invoke("fit", tmp_path / "train.csv", *options.split(), "--out", tmp_path / "model")
    assert result.exit_code == 0, result.output
    model = load_model(tmp_path / "model")
    assert model.classes_.tolist() == ["at most 0.5", "over 0.5"]
    assert model._encoder.categories == {"zip": ("10", "20")}


def test_a_penalty_and_all_components_reach_the_model(folder, tmp_path):
    given = ("fit", folder / "train.csv", "--sigma", 1, "--out", tmp_path / "model")
    assert invoke(*given, "--penalty", "sparse", "--components", "all").exit_code == 0
    model = load_model(tmp_path / "model")
    assert (model.penalty, model.n_components, model.score(X, Y) > 0.9) == ("sparse", "all", True)
    assert "penalty must be 'frobenius' or" in invoke(*given, "--penalty", "l1").output
    assert "at least 1, 'all'" in invoke(*given, "--components", "many").output


def test_without_a_kernel_the_sparse_penalty_prints_its_columns(tmp_path):
    X.assign(same=1, kind=Y).to_csv(tmp_path / "train.csv", index=False)
    options = ("--kernel", "none", "--penalty", "sparse", "--out", tmp_path / "model")
    printed = invoke("fit", tmp_path / "train.csv", *options).stdout
    assert "Columns with a row in A: 'size'" in printed
    assert ("'same'" in printed, "sigma" in printed) == (False, False)


def test_probabilities_agree_with_the_predictions(folder, tmp_path):
    X.to_csv(tmp_path / "new.csv", index=False)
    printed = invoke("predict", folder / "model", tmp_path / "new.csv", "--probability").stdout
    result, model = pd.read_csv(io.StringIO(printed)), load_model(folder / "model")
    shares = result[[f"probability of {name}" for name in model.classes_]].to_numpy()
    np.testing.assert_allclose(shares, model.predict_proba(X), atol=1e-6)
    assert model.classes_[shares.argmax(axis=1)].tolist() == result["prediction"].tolist()

    save_model(SLLC().fit(X, Y), tmp_path / "bare")
    refused = invoke("predict", tmp_path / "bare", tmp_path / "new.csv", "--probability")
    assert (refused.exit_code, "Fit it again with `goodsim fit`" in refused.output) == (1, True)


def test_the_guesses_come_before_the_fit(folder, tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(fitting.ExemplarClassifier, "fit", interrupted)
    lines = invoke("fit", folder / "train.csv", "--out", tmp_path / "model").output.splitlines()
    assert lines[0].startswith("Note: ")
    assert lines[lines.index("Testing on held-out rows...") - 1].startswith("Read 90 rows")


def test_a_category_over_the_limit_is_refused_before_the_tuning(tmp_path):
    rows = np.arange(25_005)
    table = pd.DataFrame({"town": [f"t{row % 5001}" for row in rows], "x": rows % 7, "y": rows % 2})
    table.to_csv(tmp_path / "towns.csv", index=False)
    result = invoke("fit", tmp_path / "towns.csv", "--out", tmp_path / "model")
    assert result.exit_code == 1
    assert "5,001 different values" in result.output
    assert "--type town=ignore" in result.output
    assert "Tuning" not in result.output


def test_an_encoding_and_missing_markers(tmp_path):
    table = X.assign(region=Y.map({"low": "NA", "high": "Юг", "top": "Север"}))
    table.to_csv(tmp_path / "train.csv", index=False, encoding="koi8_r")
    options = ("--encoding", "koi8_r", "--missing", "", "--attribute-scaling", "range")
    result = invoke("fit", tmp_path / "train.csv", *options, "--out", tmp_path / "model")
    assert result.exit_code == 0, result.output
    model = load_model(tmp_path / "model")
    assert (model.classes_.tolist(), model.attribute_scaling) == (["NA", "Север", "Юг"], "range")
