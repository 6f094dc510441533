"""One split of the study: choose on the training rows, refit on all of them, test once."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.datasets.catalog import load_dataset
from goodsim.datasets.dataset import Dataset, content_digest
from goodsim.errors import DataError, SimilarityError
from goodsim.experiment.references import reference_score, tune_reference
from goodsim.experiment.scores import REFERENCE, Score, method_scores
from goodsim.experiment.search import CLASSIFIERS
from goodsim.experiment.selection import LAMS, Choices, choose
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import Split, split_dataset
from goodsim.experiment.stages import FoldMaker, Stages
from goodsim.jobs import computing
from goodsim.methods.catalog import BUILT_IN, RBF_SVM, REFERENCES, Catalog
from goodsim.methods.description import PAPER, TUNED, Description
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.folds import stratified_folds, unstratified_split, validation_split
from goodsim.models.tuning.grid_search import Cell, SearchResult, best_cell, last_of_equals
from goodsim.solvers.arrays import Floats
from goodsim.solvers.threads import one_thread
from goodsim.study import paper

PACKAGES = ("goodsim", "numpy", "scipy", "scikit-learn", "highspy")
REPEATS = 2
# The settings that a study takes as they are, and does not tune.
FIXED_SETTINGS = (*rules.EMBEDDING, *(f"lmnn_{it}" for it in rules.LMNN), "class_weight", "rivals")

Row = dict[str, Any]
SETTING_COLUMNS = ("sigma", "beta", "gamma", "tau", "rho", "lam", "C")
SHAPE_COLUMNS = ("training_rows", "test_rows", "attributes", "components")
COLUMNS = (
    *("dataset", "split", "method", "classifier", "accuracy", "size"),
    *(*SETTING_COLUMNS, *SHAPE_COLUMNS, "variance", "notes"),
)


@dataclass(frozen=True)
class SplitJob:
    """Everything that one split's result depends on."""

    name: str
    dataset: Dataset
    settings: Settings  # only its seed and FIXED_SETTINGS are used
    protocol: str
    index: int
    catalog: Catalog = BUILT_IN  # a worker has no other way to know a user's own methods


@cache
def current_versions() -> str:
    packages = (f"{package} {version(package)}" for package in PACKAGES)
    return ", ".join([*packages, f"Python {platform.python_version()}"])


def cells_of(protocol: str, methods: Iterable[str]) -> list[tuple[str, str]]:
    """List the method and classifier of each row of a split's results."""
    references = [(name, REFERENCE) for name in REFERENCES] if protocol == TUNED else []
    return [*product(methods, CLASSIFIERS), *references]


def follows_the_paper(job: SplitJob) -> bool:
    """Whether the data and the four methods are the paper's, so that its figures are comparable.

    The paper does not say how it scales the embedding, so either way counts. LMNN counts with our
    ridge or with none.
    """
    if job.name not in paper.SHAPES:
        return False
    given, usual = vars(job.settings), vars(Settings())
    fixed = set(FIXED_SETTINGS) - {"scaling", "rivals", "n_components", "lmnn_ridge"}
    return (
        content_digest(job.dataset) == content_digest(load_dataset(job.name))
        and all(given[name] == usual[name] for name in fixed)
        and given["n_components"] in (None, paper.SHAPES[job.name][-1])
        and given["lmnn_ridge"] in (0, usual["lmnn_ridge"])
    )


def random_split(job: SplitJob) -> tuple[Split, int]:
    """Draw a split, unstratified as the paper's are, and a seed for the fits on it."""
    random = np.random.RandomState([job.settings.seed, job.index])
    n_rows, shape = len(job.dataset.X), paper.SHAPES.get(job.name, (0, 0))
    n_train = shape[0] if sum(shape[:2]) == n_rows else None
    if job.dataset.order is not None:  # or every split would be the same
        n_train = round(random.uniform(0.6, 0.8) * n_rows)
    split = split_dataset(job.dataset, lambda labels: unstratified_split(labels, random, n_train))
    return split, int(random.randint(2**31))


def stages_of(job: SplitJob) -> Stages:
    split, seed = random_split(job)
    given = {name: getattr(job.settings, name) for name in FIXED_SETTINGS}
    settings = Settings(seed=seed, tie_lam=True, **given)
    return Stages(job.dataset, settings, catalog=job.catalog, split=split)


def run_job(job: SplitJob) -> list[Row]:
    """Run one split, and give a row of results for each method and classifier."""
    # On one thread, workers neither crowd the cores nor differ in their last bits.
    with computing(), one_thread():
        try:
            stages = stages_of(job)
            results = _results(stages, job.protocol)
        except DataError as error:
            raise DataError(f"In split {job.index} of {job.name}: {error}") from None
        split, embedding = stages.split, stages.mapped(EMBEDDING).value.mapping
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


def _folds(stages: Stages, protocol: str) -> list[FoldMaker]:
    """Make one 70/30 cut of the training rows, as the paper does, or else repeated folds."""
    labels, seed = stages.training_labels, stages.settings.seed
    if protocol == TUNED:
        return stages.folds_on_one_embedding(stratified_folds(labels, seed, REPEATS))
    return stages.folds_on_one_embedding([validation_split(labels, seed)])


def _largest_rho_of_equals(scores: Floats, search: SearchResult) -> Cell:
    return best_cell(scores, np.nan_to_num(search.mean("rho")))


def protocol_choices(stages: Stages, method: Description, protocol: str) -> Choices:
    """Choose from the method's grid for this protocol, and λ. σ stays as it is given."""
    grid = {**method.grids.get(protocol, {}), "lam": paper.LAMS if protocol == PAPER else LAMS}
    tie_rule = _largest_rho_of_equals if protocol == PAPER else last_of_equals
    return choose(stages, method, _folds(stages, protocol), grid, tie_rule)


def _results(stages: Stages, protocol: str) -> list[Row]:
    rows = []
    for method in stages.compared:
        try:
            rows += _method_rows(stages, method, protocol)
        except SimilarityError as error:
            failed = {"method": method.name, "accuracy": None, "size": None, "notes": str(error)}
            rows += [failed | {"classifier": classifier} for classifier in CLASSIFIERS]
    for name in REFERENCES if protocol == TUNED else ():
        sigma = 1.0 if name == RBF_SVM else stages.settings.sigma
        chosen = tune_reference(stages, name, _folds(stages, protocol), [sigma])
        rows.append(_row(reference_score(stages, name, chosen)))
    return rows


def _method_rows(stages: Stages, method: Description, protocol: str) -> list[Row]:
    rows = []
    for score in method_scores(stages, method, protocol_choices(stages, method, protocol)):
        chosen = stages.changed(**score.chosen)
        row = {name: chosen.values[name] for name in method.tunable if name in COLUMNS}
        rhos = [fit.rho for fit in chosen.fits(method).value]
        if not np.isnan(rhos).any():
            row["rho"] = sum(rhos) / len(rhos)
        rows.append(row | _row(score))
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
