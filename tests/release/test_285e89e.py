"""What the first release computed and stored, held against today's code."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import Settings, load_dataset, load_model, read_dataset, run
from goodsim.cli import commands
from goodsim.experiment.stages import Stages
from goodsim.study.options import Options
from goodsim.views.landscape import landscape
from tests.release.checks import (
    assert_alike,
    assert_lesson_quotes,
    assert_link_gives_its_results,
    assert_study_ended_alike,
)
from tests.release.measurements import MEASUREMENTS, own
from tests.samples import blobs

FILES = Path(__file__).with_name("285e89e")


def stored(name):
    return json.loads((FILES / name).read_text("utf-8"))


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_numbers(name, request):
    if re.search("digits|mixed|iris|wine", name):
        request.getfixturevalue("plain_vote")
    assert_alike(MEASUREMENTS[name](), stored("measurements.json")[name])


@pytest.mark.parametrize(("name", "options"), [("spirals", {"size": 300}), ("wine", {})])
def test_an_upload_opens_on_settings_about_as_good_or_better(name, options):
    sigma, beta, n_components = stored("measurements.json")[f"opening: {name}"]
    data = own(name, **options)
    then = run(data, Settings(sigma=sigma, beta=beta, n_components=n_components))
    assert run(data).accuracy.value >= then.accuracy.value - 0.02


@pytest.mark.parametrize("case", stored("landscapes.json"))
def test_landscapes(case, request):
    dataset, *sliders = case.split()
    if dataset == "iris":
        request.getfixturevalue("plain_vote")
    result = landscape(Stages(load_dataset(dataset).sample(100), None), tuple(sliders))
    measures = {"accuracy": "linear", "training": "training", "size": "size"}
    today = {then: result.mean(now)[::3, ::3] for then, now in measures.items()}
    assert_alike(today | {"best": result.values_at(result.peak)}, stored("landscapes.json")[case])


@pytest.mark.parametrize("name", ["mixed", "box"])
def test_saved_models(name):
    rows = read_dataset(FILES / "table.csv").X if name == "mixed" else blobs(30, 3)[0]
    scores = load_model(FILES / f"{name}.goodsim").decision_function(rows[:8])
    np.testing.assert_allclose(scores, stored("predictions.json")[name], atol=1e-9)


def test_settings():
    settings = Settings.from_json((FILES / "settings.json").read_bytes())
    written = stored("settings.json")
    del written["version"]
    assert settings == Settings(**written)


@pytest.mark.parametrize("name", stored("links.json"))
def test_links(name):
    assert_link_gives_its_results(stored("links.json")[name], FILES)


def test_an_exported_script():
    variables = {}
    exec((FILES / "script.py.txt").read_text("utf-8"), variables)
    assert variables["result"].accuracy.value == stored("links.json")["generated"]["accuracy"]


def test_a_half_done_study_is_finished(tmp_path, monkeypatch, plain_vote):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    command = "study --datasets iris table.csv --splits 2 --seed 5 --protocol tuned --out study"
    result = CliRunner().invoke(commands, [*command.split(), "--jobs", "1"])
    assert "Resuming: 2 of 4" in result.output
    assert_study_ended_alike(tmp_path)


def test_a_study_resumes_where_text_has_the_type_that_it_had_in_pandas_2(monkeypatch):
    monkeypatch.chdir(FILES)
    contents = stored("study/study.json")["contents"]
    with pd.option_context("future.infer_string", False):
        options = Options(datasets=("iris", "table.csv"))
        assert options.has_contents(contents)
        assert not options.has_contents({"table.csv": "another digest"})


def test_a_lesson():
    assert_lesson_quotes(FILES / "lesson.md", stored("lesson.json"))
