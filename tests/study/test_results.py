"""`run_study`, and what a study writes for a paper."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import laplacian_kernel

from goodsim import DataError, Dataset, Method, Settings, load_dataset, run_study
from goodsim.paths import RECORDS
from goodsim.study import captions
from goodsim.study.folder import StudyFolder
from goodsim.study.options import Options
from goodsim.study.protocol import follows_the_paper, random_split
from goodsim.study.tables import study_tables
from goodsim.study.typesetting import as_latex

XOR = load_dataset("xor", size=60)
TABLE = Dataset(XOR.X, XOR.y, name="a|b\n$c$/../d")
MINE = {"Mine": Method(laplacian_kernel, space="attributes", params={"gamma": [1e4, 5]})}
OPTIONS = {"similarities": MINE, "rivals": ["ITML"], "splits": 2, "n_jobs": 1}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return run_study([TABLE], out=folder, **OPTIONS), folder


def test_runs_is_the_file_and_has_each_methods_choice(done):
    study, folder = done
    written = pd.read_csv(folder / "runs.csv")
    assert list(written) == list(study.runs)
    np.testing.assert_allclose(written["accuracy"], study.runs["accuracy"])
    mine = study.runs.query("method == 'Mine' and classifier == 'linear'")
    assert mine["Mine.gamma"].tolist() == [5, 5]
    assert study.runs.query("method == 'ITML'")["ITML.gamma"].notna().all()
    assert "K_A − Mine, linear" in repr(study)


def test_the_chart_and_each_splits_rows_are_written(done):
    _, folder = done
    assert all(name in (folder / "chart.svg").read_text("utf-8") for name in ("Mine, 3-NN", "$c$"))
    assert (folder / "chart.pdf").read_bytes().startswith(b"%PDF")
    recorded = pd.read_csv(folder / "split_rows.csv")
    for job, row in zip(Options((TABLE,), splits=2).jobs(), recorded.itertuples(), strict=True):
        split, _ = random_split(job)
        for part in ("train", "test"):
            assert list(map(int, getattr(row, part).split())) == getattr(split, part).tolist()


def test_an_awkward_name_breaks_no_table_and_stays_in_the_folder(done):
    _, folder = done
    assert len(list(folder.glob("splits/*.json"))) == 2
    for block in (folder / "tables.md").read_text("utf-8").split("\n\n"):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in block.splitlines()}) == 1
    lines = (folder / "tables.tex").read_text("utf-8").splitlines()
    assert all(line.startswith(("%", "\\")) or line.endswith(r"\\") for line in lines if line)
    assert r"method & a$|$b \$c\$/../d \\" in lines


@pytest.mark.parametrize(
    "damage",
    [
        {"size": "7"},
        {"size": None},
        {"size": 1.5},
        {"size": True},
        {"test_rows": []},
        {"lam": "x"},
        "size",
        "variance",
    ],
    ids=str,
)
def test_a_split_with_a_bad_cell_counts_as_not_done(done, tmp_path, damage):
    source = StudyFolder.read(done[1])
    rows, copy = source.load(TABLE.name, 0), replace(source, path=tmp_path)
    copy.save(rows)
    assert copy.load(TABLE.name, 0) == rows != []
    if isinstance(damage, str):
        del rows[2][damage]
    else:
        rows[2] |= damage
    copy.save(rows)
    assert copy.load(TABLE.name, 0) == []


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"similarities": None}, "of Mine, which this run was not given"),
        ({"rivals": []}, "--rivals ITML"),
        ({"similarities": MINE | {"More": laplacian_kernel}}, "Give just those"),
        ({"similarities": {"Mine": laplacian_kernel}}, "have changed since"),
    ],
)
def test_a_folder_of_other_methods_is_refused(done, changes, words):
    manifest = (done[1] / "study.json").read_text()
    with pytest.raises(DataError, match=words):
        run_study([TABLE], out=done[1], **OPTIONS | changes)
    assert (done[1] / "study.json").read_text() == manifest
    assert json.loads(manifest)["methods"][-2:] == ["ITML", "Mine"]


def test_a_failure_leaves_the_other_results(tmp_path):
    with pytest.warns(UserWarning, match="Bad has no result in 2 of 2 splits. Bad gave NaN"):
        study = run_study(
            [XOR],
            similarities={"Bad": lambda X, Y: np.nan * X @ Y.T},
            splits=2,
            n_jobs=1,
            out=tmp_path,
        )
    assert study.runs["accuracy"].isna().tolist() == (study.runs["method"] == "Bad").tolist()
    assert "| Bad | failed |" in (tmp_path / "tables.md").read_text("utf-8")
    assert "nan" not in repr(study)


def test_latex_bolds_the_best_of_each_column():
    runs = StudyFolder.read(RECORDS / "paper").runs()
    linear = runs.query("classifier == 'linear'").groupby(["dataset", "method"], sort=False)
    accuracy, size = (as_latex([table], []) for table in study_tables(runs)[1:3])
    means = (100 * linear["accuracy"].mean()).round(2)
    best = means[means == means.groupby("dataset").transform("max")]
    assert sorted(map(float, re.findall(r"textbf\{(.*?)\}", accuracy))) == sorted(best)
    assert re.findall(r"textbf\{(.*?)\}", size) == ["1.00"] * 4


def test_the_headline_says_who_wins(done):
    runs = pd.concat([done[0].runs.assign(split=done[0].runs["split"] + 2 * at) for at in range(9)])
    noise = np.random.RandomState(0).normal(0, 0.001, len(runs))
    lead = runs["method"].map({"Mine": 0.2, "LMNN": -0.2}).where(runs["classifier"] == "3-NN")
    runs = runs.assign(dataset="xor", accuracy=0.7 + noise + lead.fillna(0))
    assert captions.findings(runs, "paper").endswith(
        "2 show a statistically significant difference: K_A wins 1 (against LMNN's 3-NN on XOR) "
        "and loses 1 (against Mine's 3-NN on XOR)."
    )


def test_only_the_papers_data_and_methods_meet_its_figures():
    (job,) = Options((load_dataset("rings"),), splits=1).jobs()
    assert follows_the_paper(job)
    assert not follows_the_paper(replace(job, dataset=load_dataset("rings", noise=0.2)))
    for change in (
        {"sigma": 0.5},
        {"kernel": "none"},
        {"class_weight": "balanced"},
        {"lmnn_n_neighbors": 1},
    ):
        assert not follows_the_paper(replace(job, settings=Settings(**change)))
    assert list(Options((load_dataset("rings", size=50),)).tables) == ["Rings (yours)"]
    runs = StudyFolder.read(RECORDS / "paper").runs()
    assert ["paper's" in captions.findings(runs, name) for name in ("paper", "tuned")] == [
        True,
        False,
    ]
