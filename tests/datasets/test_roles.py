"""Subjects, times and leaks of the label are no attributes, and measurements stay."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import (
    SLLCCV,
    DataError,
    Dataset,
    Settings,
    compare,
    load_dataset,
    load_model,
    read_dataset,
    run,
)
from goodsim.cli import commands
from goodsim.experiment.stages import Stages
from goodsim.models.columns.table_input import column_encoder
from goodsim.sharing import links
from goodsim.sharing.sources import Upload
from goodsim.study.options import Options
from goodsim.study.protocol import random_split

RANDOM = np.random.RandomState(0)
SUBJECTS = np.repeat(np.arange(40), 5)
CLASSES = np.array(["no", "yes"])[RANDOM.randint(2, size=40)][SUBJECTS]
TABLE = pd.DataFrame(RANDOM.normal(size=(40, 2))[SUBJECTS] + RANDOM.normal(0, 0.02, (200, 2)))
TABLE = TABLE.set_axis(["a", "b"], axis=1).round(4)
DAYS = pd.date_range("2024-01-01", periods=200)
IS_YES = (CLASSES == "yes").astype(int)


def content(**columns):
    return TABLE.assign(**columns, label=CLASSES).to_csv(index=False).encode()


def read(column, **options):
    return read_dataset(io.BytesIO(content(extra=column)), **options)


@pytest.mark.parametrize("column", [SUBJECTS + 100, [f"s{each}" for each in SUBJECTS]])
def test_subjects_are_the_groups_unless_overruled(column):
    data = read(column)
    assert (list(data.X), data.groups.name, data.groups.nunique()) == (["a", "b"], "extra", 40)
    assert "set types to {'extra':" in " ".join(data.notes)
    kept = read(column, types={"extra": "category"})
    assert (list(kept.X), kept.groups) == (["a", "b", "extra"], None)


def test_a_named_subject_comes_first_and_may_have_many_rows():
    data = read_dataset(io.BytesIO(content(income=SUBJECTS + 100, patient_id=SUBJECTS)))
    assert data.groups.name == "patient_id"
    table = pd.DataFrame({"subject": [f"s{each}" for each in SUBJECTS], "label": CLASSES})
    table = pd.concat([table] * 8).assign(a=np.random.RandomState(1).rand(1600))
    data = read_dataset(io.BytesIO(table.to_csv(index=False).encode()), label="label")
    assert data.groups.name == "subject"


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (IS_YES * 7, "the label under other names"),
        (np.array(["open", "shut"])[IS_YES], "the label under other names"),
        (5000 + np.cumsum(RANDOM.randint(1, 20, 200)), "a running number"),
        (300 + RANDOM.permutation(200), "a running number"),
        (np.random.RandomState(2).choice(900, 200, replace=False), "a running number"),
        (IS_YES + 0.5, "the label under other names"),
        (np.minimum(300 + np.arange(200), 498), "a running number"),
    ],
)
def test_a_leak_is_set_aside_and_can_be_kept(column, reason):
    assert f"'extra' was set aside, as it is {reason}" in " ".join(read(column).notes)
    assert "extra" in read(column, types={"extra": "category"}).X


@pytest.mark.parametrize(
    "column",
    [
        IS_YES * 10 + RANDOM.rand(200).round(2),
        IS_YES * 30 + RANDOM.randint(25, size=200),
        np.sort(RANDOM.normal(1e6, 1e5, 200).round()),
        [f"town {each}x" for each in RANDOM.randint(30, size=200)],
        np.where(RANDOM.rand(200) < 0.1, 1 - IS_YES, IS_YES),
        np.sort(np.random.RandomState(1).choice(9000, 200, replace=False)),
    ],
)
def test_a_real_attribute_stays(column):
    data = read(column)
    assert ("extra" in data.X, data.groups) == (True, None)


def test_copies_of_rows_neither_make_subjects_nor_hide_a_counter():
    random = np.random.RandomState(1)
    table = TABLE.assign(steps=random.randint(9000, size=200), no=range(7, 207), label=CLASSES)
    copied = pd.concat([table] * 3).sample(frac=1, random_state=0)
    data = read_dataset(io.BytesIO(copied.to_csv(index=False).encode()))
    assert (list(data.X), data.groups) == (["a", "b", "steps"], None)


def test_an_identifier_can_be_kept():
    data = read_dataset(io.BytesIO(content(id=range(200))))
    assert "as an identifier. To keep it, set types to {'id': 'number'}" in " ".join(data.notes)


def test_subjects_who_are_followed_over_the_same_days_are_parted():
    data = read_dataset(io.BytesIO(content(who=SUBJECTS, day=np.tile(range(5), 40))), order="day")
    split = Stages(data, Settings()).split
    assert len(split.test) == 60
    assert set(SUBJECTS[split.train]).isdisjoint(SUBJECTS[split.test])


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y%m%d"])
def test_the_test_rows_are_the_latest(form):
    ranks = np.random.RandomState(1).permutation(200)
    data = read(DAYS[ranks].strftime(form), order="extra")
    encoded = Stages(data, Settings()).split.columns
    assert [name for name in encoded if "weekday" not in name] == ["a", "b"]
    assert sorted(ranks[Stages(data, Settings()).split.test]) == list(range(140, 200))


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (["01/02/2024", "02/01/2024"] * 100, "the day or the month first"),
        (["soon", "late"] * 100, "should hold dates"),
        ([1, None] * 100, "missing in 100"),
        ("when", "X has only"),
        ([1, 2], "a value for each of 200"),
    ],
)
def test_an_unclear_order_is_refused(order, words):
    with pytest.raises(DataError, match=words):
        Stages(Dataset(TABLE, CLASSES, order=order), Settings()).split  # noqa: B018


def test_groups_reach_a_sample_the_cache_and_the_study_but_no_bundled_set():
    data = Dataset(TABLE.assign(who=SUBJECTS), CLASSES, groups="who").sample(150)
    stages = Stages(data, Settings())
    assert stages.table_key != Stages(Dataset(TABLE, CLASSES).sample(150), Settings()).table_key
    for split in (stages.split, random_split(Options((data,), splits=1).jobs()[0])[0]):
        assert set(data.groups.iloc[split.train]).isdisjoint(data.groups.iloc[split.test])
    assert Stages(load_dataset("breast"), Settings()).split.labels.groups is None


def test_one_split_of_few_subjects_gives_no_false_finding_and_a_wide_interval():
    result = compare(Dataset(TABLE, CLASSES, groups=SUBJECTS), Settings(sigma=0.1, beta=0.001))
    assert set(result.tests["verdict"]) == {"cannot tell"}
    assert (result.table["high"] - result.table["low"]).min() > 0.35


def test_subjects_in_a_data_frame_are_kept_together_too():
    X = TABLE.assign(who=[f"s{each}" for each in SUBJECTS])
    result = run(Dataset(X, CLASSES), Settings(sigma=0.25, beta=0.001, n_components="all"))
    assert result.accuracy.low < 0.5
    assert "'who' seems to name subjects" in " ".join(result.notes)
    with pytest.warns(UserWarning, match="'who' seems to name subjects"):
        assert SLLCCV().fit(X, CLASSES).best_score_ < 0.75
    assert SLLCCV().fit(X, CLASSES, groups=range(200)).best_score_ > 0.95


def test_a_run_says_what_its_split_leaves_open():
    dated = read_dataset(io.BytesIO(content(when=DAYS, site=np.arange(200) % 6)))
    assert "Tested instead on the latest 30 %" in " ".join(run(dated, Settings()).notes)
    both = Dataset(TABLE, CLASSES, groups=np.arange(200) % 6, order=np.arange(200))
    assert "The groups overlap in time" in " ".join(run(both, Settings()).notes)


def test_a_link_carries_the_answers():
    plain = Upload("t.csv", content(who=SUBJECTS % 7, when=DAYS))
    answered = plain.reread(groups="who", order="when")
    data = links.with_reading(plain, links.reading_of(answered)).dataset
    assert (data.groups.name, data.order.name) == ("who", "when")


def test_fit_prints_a_score_that_holds(tmp_path):
    (tmp_path / "t.csv").write_bytes(content(who=SUBJECTS + 100, when=DAYS))
    command = ["fit", str(tmp_path / "t.csv"), "--out", str(tmp_path / "model")]
    printed = CliRunner().invoke(commands, command).output
    low, high = map(float, re.search(r"rows: .*?\(([\d.]+) to ([\d.]+) %\)", printed).groups())
    assert low < 50 < high  # the attributes are noise, but tell the subjects apart
    assert high - low > 35  # twelve subjects are tested, and not sixty independent rows
    assert "kept together" in printed
    assert "If new rows will come later, give --order when" in printed
    assert re.search(
        r"Tested instead on the 30 % whose groups end latest, it gets [\d.]+ %", printed
    )
    printed = CliRunner().invoke(commands, [*command, "--order", "when"]).output
    assert "The test rows are the 30 % whose groups end latest" in printed
    assert '"order": "when"' in column_encoder(load_model(tmp_path / "model")).reading
