import csv
import io
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from goodsim import Dataset, Settings, load_dataset, run
from goodsim.experiment.leakage import leak_warnings
from goodsim.experiment.stages import Stages
from goodsim.files import as_csv
from goodsim.io.reading.options import ReadingOptions
from goodsim.sharing import sources
from goodsim.sharing.exports import TABLES
from goodsim.sharing.sources import Bundled, Choice, OwnTable, Upload
from scripts.driving import ROOT
from tests.samples import WINDOWS_OUTPUT, mixed_table

AWKWARD = 'it\'s """<b>$a$</b>\\'


def own_table(is_pasted=False):
    X, _ = mixed_table(80)
    content = X.assign(**{AWKWARD: 2 * X["size"].fillna(0), "=1+1": "=2+2"}).to_csv(index=False)
    upload = Upload("my 'file'.csv", content.encode(), is_pasted, ReadingOptions(header=True))
    return OwnTable.of(replace(upload, label=AWKWARD, threshold=0.5))


@pytest.mark.parametrize("kind", ["file", "pasted", "generated"])
def test_the_script_prints_the_apps_numbers(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(sources, "MAX_SHOWN_ROWS", 60)
    source = Bundled.named("blobs", size=80) if kind == "generated" else own_table(kind == "pasted")
    if kind == "file":
        (tmp_path / source.title).write_bytes(source.upload.content)
    choice = Choice(source, source.opening.replace(seed=4, tau=0.5))
    (tmp_path / "script.py").write_text(choice.script(), "utf-8")
    program = f"import sys, runpy; sys.path[:0] = [{str(ROOT)!r}]; runpy.run_path('script.py')"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | WINDOWS_OUTPUT
    )
    assert len(source.dataset.X) == 60
    assert printed.decode().startswith(repr(run(source.dataset, choice.settings)))
    assert "RBF SVM" in printed.decode()


def test_tables_name_rows_of_the_whole_table_and_keep_formulas_inert():
    own = own_table()
    written = TABLES["predictions"](Stages(own.dataset, Settings()))
    assert written["line"].tolist() == list(range(2, 82))
    assert written[AWKWARD].tolist() == own.upload.table.cells[AWKWARD].tolist()
    whole = Dataset(own.whole.X, own.whole.y)
    stages = Stages(whole.sample(40), Settings())
    for name in ("predictions", "margins", "landmarks"):
        table = TABLES[name](stages)
        np.testing.assert_array_equal(table["size"], whole.X["size"].iloc[table["row"]])
        assert ",=" not in as_csv(table)
    margins = TABLES["margins"](stages).query("part == 'test'")["margin"]
    expected = run(stages.dataset, Settings()).test_epsilon
    assert np.maximum(1 - margins / 0.01, 0).mean() == pytest.approx(expected)


def test_a_sample_keeps_shares_and_every_class():
    data = Dataset(np.arange(1001.0)[:, None], np.repeat(["a", "b", "c"], [800, 200, 1]))
    sample = data.sample(101)
    assert sample.y.value_counts().to_dict() == {"a": 80, "b": 20, "c": 1}
    assert "101 of 1,001" in sample.notes[-1]
    assert data.sample(2000) is data


def test_a_sample_keeps_the_rows_of_a_rare_class_and_says_so():
    y = np.repeat(["usual", "rare", "scarce"], [39_581, 19, 400])
    sample = Dataset(np.arange(40_000.0)[:, None], y).sample(1500)
    assert sample.y.value_counts().to_dict() == {"usual": 1431, "scarce": 50, "rare": 19}
    assert sample.notes[-1].endswith("more than their share of the rare 'rare' and 'scarce'.")
    assert sample.sample(2).notes[-1].endswith("no room for 'scarce'.")


def test_a_new_table_opens_on_settings_from_its_training_rows_alone():
    spirals = load_dataset("spirals")
    data = Dataset(spirals.X, spirals.y)
    opening = Settings.for_dataset(data)
    assert run(data, opening).accuracy.value > run(data, Settings()).accuracy.value + 0.15
    moved = data.X.copy()
    moved.iloc[Stages(data, opening).split.test] += 5.0
    assert Settings.for_dataset(Dataset(moved, data.y)) == opening


def test_leak_warnings():
    moons = load_dataset("moons", size=100)

    def found(X, y=moons.y):
        return " ".join(leak_warnings(Stages(Dataset(X, y), Settings())))

    assert found(moons.X) == ""
    assert "given away by 'code'" in found(moons.X.assign(code=moons.y.str[0]))
    assert "given away by 'paid'" in found(
        moons.X.assign(paid=moons.X["x1"].where(moons.y == "upper"))
    )


def test_saved_tables_keep_their_rows_and_names_apart():
    moons = load_dataset("moons", size=40)
    data = Dataset(moons.X.set_axis(["row", "score"], axis=1).assign(note="x\r=1+1"), moons.y)
    for name in ("predictions", "margins", "landmarks"):
        table = TABLES[name](Stages(data, Settings()))
        head, *rows = csv.reader(io.StringIO(as_csv(table), newline=""))
        assert (len(set(head)), len(rows)) == (len(head), len(table))
