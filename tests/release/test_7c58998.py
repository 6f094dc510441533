"""What the second release stored, held against today's code."""

import io
import json
import math
import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import Settings, load_model
from goodsim.cli import commands
from goodsim.sharing.records import Pin, read_drawing
from goodsim.site.building import build_site
from tests.release.checks import (
    assert_alike,
    assert_lesson_quotes,
    assert_link_gives_its_results,
    assert_study_ended_alike,
    run_link,
)

FILES = Path(__file__).with_name("7c58998")
MODELS = FILES / "models"
SECOND_FILES = sorted(
    path.relative_to(MODELS).as_posix()
    for path in MODELS.glob("*/*")
    if not path.name.endswith((".goodsim", ".scored.csv"))
)


def stored(name):
    return json.loads((FILES / name).read_text("utf-8"))


def read_cells(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", SECOND_FILES)
def test_a_model_scores_a_second_file_as_it_did(name):
    file = MODELS / name
    then = read_cells(file.with_suffix(".scored.csv").read_bytes())
    numbers = list(then.loc[:, "score":])
    options = ["--probability"] if len(numbers) > 1 else []
    model = file.with_name("model.goodsim")
    result = CliRunner().invoke(commands, ["predict", str(model), str(file), *options])
    assert result.exit_code == 0, result.output
    today = read_cells(result.stdout_bytes)
    assert list(today) == list(then)
    np.testing.assert_allclose(today[numbers].astype(float), then[numbers].astype(float), atol=1e-8)
    # A workbook's cells are not text, so there is no one way to write them out.
    words = ["prediction"] if file.suffix == ".xlsx" else then.columns.drop(numbers)
    pd.testing.assert_frame_equal(today[words], then[words])


def test_a_model_in_points_asks_about_what_may_be_fractions(tmp_path):
    folder = MODELS / "percent-points"
    bare, then = (pd.read_csv(folder / name) for name in ("bare.csv", "bare.scored.csv"))
    name = next(name for name in bare if "%" in str(pd.read_csv(folder / "same.csv")[name][0]))
    bare.assign(**{name: bare[name] / 100}).to_csv(tmp_path / "new.csv", index=False)
    command = ["predict", str(folder / "model.goodsim"), str(tmp_path / "new.csv")]
    assert "--percent fraction" in CliRunner().invoke(commands, command).output
    printed = CliRunner().invoke(commands, [*command, "--percent", "fraction"]).stdout_bytes
    np.testing.assert_allclose(read_cells(printed)["score"].astype(float), then["score"])


def test_a_model_explains_its_scores():
    model = load_model(MODELS / "codes/model.goodsim")
    rows = pd.read_csv(MODELS / "codes/same.scored.csv", dtype={"zip": str})
    effects = model.explain(rows)
    np.testing.assert_allclose(effects.attrs["baseline"] + effects.sum(axis=1), rows["score"])


def test_settings():
    settings = Settings.from_json((FILES / "settings.json").read_bytes())
    written = stored("settings.json")
    assert written.pop("version") == 2
    assert settings == Settings(**written)


@pytest.fixture
def gaps_only_filled(monkeypatch):
    """That release had no was-missing indicators, which change a run on a table with many gaps."""
    monkeypatch.setattr("goodsim.models.columns.encoding.FLAGGED_SHARE", math.inf)


@pytest.mark.usefixtures("gaps_only_filled")
@pytest.mark.parametrize("name", stored("links.json"))
def test_links(name, request):
    if "dataset=iris" in stored("links.json")[name]["query"]:
        request.getfixturevalue("plain_vote")
    assert_link_gives_its_results(stored("links.json")[name], FILES)


@pytest.mark.usefixtures("gaps_only_filled")
@pytest.mark.parametrize("position", range(len(stored("pins.json"))))
def test_pins(position):
    key, record = list(stored("pins.json").items())[position]
    pin, then = Pin.read(key, record), json.loads(record)
    assert pin.number == then["number"]
    result = run_link(pin.query, FILES)
    assert pin.settings == result.settings
    today = {
        "test_accuracy": result.accuracy.value,
        "test_epsilon": result.test_epsilon,
        "landmarks": result.n_landmarks,
        "rho": result.rho,
    }
    for results in (today, pin.results):
        written = {name: None if math.isnan(value) else value for name, value in results.items()}
        assert_alike(written, then["results"])


def test_a_drawing():
    (record,) = stored("drawings.json").values()
    time, drawing = read_drawing(record)
    assert time == json.loads(record)["time"]
    assert list(map(list, drawing.points)) == stored("drawn-points.json")


@pytest.mark.usefixtures("gaps_only_filled")
@pytest.mark.parametrize(("name", "link"), [("script", "generated"), ("upload-script", "text")])
def test_exported_scripts(name, link):
    result = runpy.run_path(str(FILES / f"{name}.py.txt"))["result"]
    assert result.test_epsilon == pytest.approx(stored("links.json")[link]["test_epsilon"], 1e-5)


def test_a_half_done_study_is_finished(tmp_path, monkeypatch, plain_vote):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    shutil.copy(FILES / "mine.py.txt", tmp_path / "mine.py")
    monkeypatch.chdir(tmp_path)
    command = (
        "study --datasets iris table.csv --label outcome --splits 2 --seed 5 --rivals oasis "
        "--similarity mine.py:Mine --out study --jobs 1"
    )
    result = CliRunner().invoke(commands, command.split())
    assert "Resuming: 2 of 4" in result.output
    assert_study_ended_alike(tmp_path)


def test_a_lesson():
    assert_lesson_quotes(FILES / "lessons/shapes.md", stored("lesson.json"))


@pytest.fixture(scope="module")
def rebuilt_site(tmp_path_factory):
    """The release's site, with a word in place of each file's content, after a new build."""
    out = tmp_path_factory.mktemp("site")
    shutil.copytree(FILES / "site", out, dirs_exist_ok=True)
    for name in [*stored("site/.goodsim-site.json")["files"], "CNAME"]:
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text("earlier")
    build_site(out, [FILES / "site-lessons/short.md"], [], n_workers=1)
    return out


def test_a_new_build_replaces_a_site_and_leaves_other_files(rebuilt_site):
    files = [path for path in rebuilt_site.rglob("*") if path.is_file()]
    assert [path.name for path in files if path.read_bytes() == b"earlier"] == ["CNAME"]
    assert "A short lesson" in (rebuilt_site / "index.html").read_text("utf-8")


def test_answers_come_back_and_give_the_same_sheet(browser, rebuilt_site):
    page = browser.new_page()
    page.add_init_script(f"Object.assign(localStorage, {json.dumps(stored('answers.json'))})")
    page.goto((rebuilt_site / "lessons/short.html").as_uri())
    page.get_by_text("It is the second.").wait_for()
    page.get_by_text("Your answers: 2 of 2").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the sheet").click()
    today, then = (path.read_bytes() for path in (saved.value.path(), FILES / "answers.csv"))
    pd.testing.assert_frame_equal(read_cells(today), read_cells(then))
