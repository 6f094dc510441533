from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

from goodsim import (
    LMNN,
    BilinearSimilarity,
    Dataset,
    IdentitySimilarity,
    KernelEmbedding,
    LandmarkClassifier,
    Settings,
    SimilarityNeighborsClassifier,
    load_dataset,
)
from goodsim.experiment.selection import lam_keeping_a_landmark
from goodsim.experiment.stages import Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.catalog import BUILT_IN
from goodsim.methods.description import PROTOCOLS
from goodsim.methods.identity import IDENTITY
from goodsim.paths import RECORDS
from goodsim.study import paper, summary
from goodsim.study.folder import StudyFolder, runs_table
from goodsim.study.options import Options
from goodsim.study.protocol import SplitJob, random_split, run_job
from goodsim.study.tables import study_tables
from goodsim.study.typesetting import as_latex, as_markdown

MOONS = load_dataset("moons", size=120)


@pytest.mark.filterwarnings("ignore:No landmark is left")
def test_the_papers_protocol_equals_a_naive_loop_over_estimators(monkeypatch):
    monkeypatch.setitem(BILINEAR.grids["paper"], "beta", (1e-7, 1e-4, 1e-2))
    monkeypatch.setitem(BILINEAR.grids["paper"], "tau", (0.05, 1.0))
    job = SplitJob("moons", MOONS, Settings(sigma=0.4, n_components=20), "paper", 1)
    rows = {(row["method"], row["classifier"]): row for row in run_job(job)}
    split, seed = random_split(job)
    X, y, train = (
        KernelEmbedding(sigma=0.4, n_components=20).fit(split.X[split.train]).transform(split.X),
        split.signs,
        split.train,
    )
    fit, held = (
        train[np.sort(part)]
        for part in np.split(np.random.RandomState([seed, 1]).permutation(84), [58])
    )

    def winner(candidates):
        def merit(model):
            model.fit(X[fit], y[fit])
            rho = float(f"{getattr(model.similarity_, 'rho_', 0):.9e}")
            return model.score(X[held], y[held]), rho, getattr(model, "lam", 0)

        model = max(candidates, key=merit).fit(X[train], y[train])
        return model, model.score(X[split.test], y[split.test])

    grid = list(product(*BILINEAR.grids["paper"].values()))
    learned = [BilinearSimilarity(beta=b, gamma=g, tau=t, random_state=seed) for b, g, t in grid]
    for method, similarities in (
        ("K_A", learned),
        ("K_I", [IdentitySimilarity()]),
        ("LMNN-KPCA", [LMNN()]),
    ):
        model, accuracy = winner(
            LandmarkClassifier(s, lam=lam) for s, lam in product(similarities, paper.LAMS)
        )
        row = rows[method, "linear"]
        assert (row["accuracy"], row["lam"], row["size"]) == (
            accuracy,
            model.lam,
            len(model.landmark_indices_),
        )
        assert row.get("rho", 0) == pytest.approx(
            getattr(model.similarity_, "rho_", 0), rel=1e-9, abs=0
        )
        assert (
            rows[method, "3-NN"]["accuracy"]
            == winner(map(SimilarityNeighborsClassifier, similarities))[1]
        )


@pytest.mark.parametrize("name", PROTOCOLS)
def test_changing_test_labels_changes_no_chosen_setting(name):
    job = SplitJob("moons", MOONS, Settings(), name, 0)
    labels, test = MOONS.y.copy(), random_split(job)[0].test
    labels.iloc[test] = labels.iloc[test].map({"upper": "lower", "lower": "upper"})
    first, second = (
        pd.DataFrame(run_job(each))
        for each in (job, replace(job, dataset=Dataset(MOONS.X, labels)))
    )
    assert first.drop(columns="accuracy").equals(second.drop(columns="accuracy"))
    np.testing.assert_allclose(first["accuracy"], 1 - second["accuracy"])


def test_a_refit_is_not_left_without_landmarks():
    stages = Stages(MOONS, Settings(lam=100))
    lam = lam_keeping_a_landmark(stages, IDENTITY, paper.LAMS)
    kept, *emptied = stages.trained(IDENTITY, (lam, 10 * lam, 100)).value.classifier.sizes
    assert (kept > 0, emptied) == (True, [0, 0])


def test_caveats_reach_the_tables():
    runs = runs_table(run_job(SplitJob("moons", MOONS, Settings(), "paper", 0)), ("moons",))
    runs.loc[2, "notes"] = "α = 0, for once."
    assert "$\\alpha$ = 0, for once." in as_latex(study_tables(runs), [])


def test_the_corrected_test_by_hand():
    # Mean 2 and variance 1, over 3 splits with a test share of 2/3: the error is √((1/3 + 2/3)·1).
    assert summary.corrected_t_test(np.array([1.0, 2, 3]), 2 / 3) == pytest.approx(
        (1, 2 * student.sf(2, 2))
    )
    assert summary.corrected_t_test(np.zeros(5), 0.4) == (0, 1)


EVERY_RIVAL = tuple(sorted(set(BUILT_IN.methods) - {*paper.METHODS, "K_A-frobenius", "K_M"}))


@pytest.mark.parametrize(
    ("name", "options", "n_cells"),
    [
        ("paper", Options(), 8),
        ("tuned", Options(protocol="tuned"), 12),
        ("every-method", Options(protocol="tuned", splits=30, rivals=EVERY_RIVAL), 26),
    ],
    ids=["paper", "tuned", "every method"],
)
def test_the_record_is_whole_and_its_tables_are_of_its_runs(name, options, n_cells):
    folder = StudyFolder.read(RECORDS / name)
    runs = folder.runs()
    assert folder.options == options
    assert set(summary.cells(runs)["splits"]) == {options.splits}
    assert len(runs) == 4 * options.splits * n_cells
    provenance = [f"Command: {folder.options.command}", f"Versions: {folder.versions[0]}"]
    for file, render in (("tables.md", as_markdown), ("tables.tex", as_latex)):
        assert (folder.path / file).read_text("utf-8") == render(study_tables(runs), provenance)


@pytest.mark.parametrize(
    ("name", "dataset", "index"),
    [
        ("paper", "breast", 3),
        ("paper", "ionosphere", 41),
        ("paper", "rings", 7),
        ("paper", "pima", 99),
        ("tuned", "pima", 5),
        pytest.param("every-method", "rings", 11, marks=pytest.mark.slow),
    ],
)
def test_recorded_splits_are_what_the_code_gives_today(name, dataset, index):
    folder = StudyFolder.read(RECORDS / name)
    (job,) = (job for job in folder.options.jobs() if (job.name, job.index) == (dataset, index))
    today = runs_table(run_job(job), (dataset,))
    recorded = folder.runs().query("dataset == @dataset and split == @index").reset_index(drop=True)
    # LMNN and NCA stop near an optimum, at a point that depends on the processor's rounding.
    exact = ~today["method"].str.startswith(("LMNN", "NCA"))
    columns = ["accuracy", "size", "beta", "gamma", "tau", "lam", "C", "components"]
    np.testing.assert_allclose(
        *(table.loc[exact, columns].astype(float) for table in (today, recorded)), rtol=1e-6
    )
    assert (today["accuracy"] - recorded["accuracy"])[~exact].abs().mean() <= 0.015
