"""One split of the study: choose on the training rows, refit on all of them, test once."""

import platform
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError
from goodsim.evaluation.contenders import method_scores
from goodsim.evaluation.references import (
    RBF_SVM,
    REFERENCES,
    space_of,
    tune_reference,
    tuned_reference_score,
)
from goodsim.evaluation.scores import REFERENCE, Score
from goodsim.experiment.folds import fold_positions, shared_folds
from goodsim.experiment.search import sweep
from goodsim.experiment.selection import best_cell, choose_lam, keeping_a_landmark, tune_method
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import TRAINING_TENTHS, Split, split_dataset
from goodsim.experiment.stages import Stages
from goodsim.methods.catalog import LEARNED, LINEAR, LMNN_RAW, METHODS, NEIGHBORS
from goodsim.methods.parameters import PAPER_TAUS
from goodsim.solvers.threads import one_thread
from goodsim.study import paper

PAPER, TUNED = PROTOCOLS = ("paper", "tuned")
PACKAGES = ("goodsim", "numpy", "scipy", "scikit-learn", "highspy")
REPEATS = 2
# The settings that a study takes as they are.
GIVEN = (
    "sigma",
    "n_components",
    "kernel",
    "scaling",
    "class_weight",
    "lmnn_n_neighbors",
    "lmnn_push_weight",
    "lmnn_ridge",
)

Row = dict[str, Any]
COLUMNS = (
    *("dataset", "split", "method", "classifier", "accuracy", "size"),
    *("sigma", "beta", "gamma", "tau", "rho", "lam", "C"),
    *("training_rows", "test_rows", "attributes", "components", "variance", "notes"),
)


@dataclass(frozen=True)
class Job:
    """Everything that one split's result depends on."""

    name: str
    dataset: Dataset
    settings: Settings  # only its seed and GIVEN are used
    protocol: str
    index: int


@cache
def current_versions() -> str:
    packages = (f"{package} {version(package)}" for package in PACKAGES)
    return ", ".join([*packages, f"Python {platform.python_version()}"])


def cells_of(protocol: str) -> list[tuple[str, str]]:
    """The method and classifier of each of a split's rows."""
    references = [(name, REFERENCE) for name in REFERENCES] if protocol == TUNED else []
    return [*product(METHODS, (LINEAR, NEIGHBORS)), *references]


def random_split(job: Job) -> tuple[Split, int]:
    """A split that is not stratified, as the paper's are not, and a seed for what follows."""
    random = np.random.RandomState([job.settings.seed, job.index])
    n_rows, shape = len(job.dataset.X), paper.SHAPES.get(job.name, (0, 0))
    n_train = shape[0] if sum(shape[:2]) == n_rows else None
    split = split_dataset(job.dataset, 0, random.permutation(n_rows), n_train)
    return split, int(random.randint(2**31))


def stages_of(job: Job) -> Stages:
    split, seed = random_split(job)
    given = {name: getattr(job.settings, name) for name in GIVEN}
    return Stages(job.dataset, Settings(seed=seed, tie_lam=True, **given), split=split)


def run_job(job: Job) -> list[Row]:
    with one_thread():  # workers then neither crowd the cores nor differ in their last bits
        try:
            stages = stages_of(job)
            results = _by_the_paper(stages) if job.protocol == PAPER else _tuned(stages)
        except DataError as error:
            raise DataError(f"In split {job.index} of {job.name}: {error}") from None
        split, embedding = stages.split, stages.space(LEARNED).value.mapping
    shared = {
        "dataset": job.name,
        "split": job.index,
        "versions": current_versions(),  # of the worker, which on a cluster may not be the caller's
        "training_rows": len(split.train),
        "test_rows": len(split.test),
        "attributes": len(split.columns),
        "components": embedding.n_components_,
        "variance": embedding.variance_captured_,
    }
    return [shared | result for result in results]


def papers_choice(stages: Stages, method: str) -> dict[str, Stages]:
    """For each classifier, what one 70/30 split of the training rows picks from the whole grid."""
    n_rows = len(stages.split.train)
    order = np.random.RandomState([stages.settings.seed, 1]).permutation(n_rows)
    fit, held = map(np.sort, np.split(order, [n_rows * TRAINING_TENTHS // 10]))
    if len(np.unique(stages.training_labels.codes[fit])) < 2:
        raise DataError("a class has no row left to train on. Add rows of the smaller class.")
    (fold,) = shared_folds(stages, method, [(fit, held)])
    if method != LEARNED:
        lam = choose_lam(method, stages.settings, [fold], paper.LAMS)
        return dict.fromkeys(
            (LINEAR, NEIGHBORS), keeping_a_landmark(stages, method, lam, paper.LAMS)
        )
    grid = {"beta": paper.BETAS, "gamma": paper.GAMMAS, "tau": PAPER_TAUS, "lam": paper.LAMS}
    table, chosen = sweep(fold, stages.settings, **grid), {}
    for classifier, measure in ((LINEAR, "accuracy"), (NEIGHBORS, "neighbors")):
        cell = best_cell(table[measure], table["rho"])
        values = {name: grid[name][index] for name, index in zip(grid, cell, strict=True)}
        chosen[classifier] = keeping_a_landmark(
            stages.changed(**values), method, values["lam"], paper.LAMS
        )
    return chosen


def _by_the_paper(stages: Stages) -> list[Row]:
    return [
        row for method in METHODS for row in _method_rows(method, papers_choice(stages, method))
    ]


def _tuned(stages: Stages) -> list[Row]:
    """The same repeated folds choose ρ, λ and C. σ and LMNN's options stay as they are given."""
    positions = fold_positions(stages.training_labels, stages.settings.seed, REPEATS)
    sigma, rows = stages.settings.sigma, []
    for method in METHODS:
        folds = shared_folds(stages, method, positions)
        rows += _method_rows(method, tune_method(stages, method, {sigma: folds}))
    for name in REFERENCES:
        folds = shared_folds(stages, space_of(name), positions)
        chosen = tune_reference(name, {1.0 if name == RBF_SVM else sigma: folds})
        rows.append(_row(tuned_reference_score(stages, name, chosen)))
    return rows


def _method_rows(method: str, chosen: dict[str, Stages]) -> list[Row]:
    rows = []
    for score in method_scores(chosen, method):
        stages, row = chosen[score.classifier], _row(score)
        if method != LMNN_RAW:
            row["sigma"] = stages.settings.sigma
        if method == LEARNED:
            row |= {name: getattr(stages.settings, name) for name in ("beta", "gamma", "tau")}
            rhos = [side.similarity(method).value.rho_ for side in stages.sides()]
            row["rho"] = sum(rhos) / len(rhos)
        rows.append(row)
    return rows


def _row(score: Score) -> Row:
    return score.chosen | {
        "method": score.method,
        "classifier": score.classifier,
        "accuracy": score.accuracy.value,
        "size": score.size,
        "lam": score.lam,
        "notes": " ".join(score.notes),
    }
