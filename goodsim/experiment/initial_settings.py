"""Settings for a table that we have not seen, from a search on its training rows."""

from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, warn
from goodsim.experiment.folds import FOLDS, fold_positions
from goodsim.experiment.split import labels_of, split_rows
from goodsim.methods.parameters import BETA
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.hill_climbing import SEARCH_ROWS, SEARCHED, climb
from goodsim.models.tuning.trials import Task, Trial, sample_of
from goodsim.solvers.arrays import Ints
from goodsim.work import computing

QUICK_ROWS = 600
# A quick search has fewer folds where a candidate would have more two-class problems than this.
QUICK_PROBLEMS = 20


def opening_values(dataset: Dataset, report: Report = lambda share: None) -> dict[str, Any]:
    """Search quickly, on the training rows of seed 0, for a model that is small enough to draw."""
    train, _ = split_rows(labels_of(dataset), seed=0)
    with computing(), collect_notes():
        best = tune_sllc(dataset, train, {"random_state": 0}, len(train), report, is_quick=True)
    if best is None:
        return {}
    beta = float(np.clip(best.parameters["beta"], BETA.stops[0], BETA.stops[-1]))
    return best.parameters | {"beta": beta}


def tune_sllc(
    dataset: Dataset,
    rows: Ints,
    given: dict[str, Any],
    n_final_rows: int,
    report: Report = lambda share: None,
    *,
    is_quick: bool = False,
) -> Trial | None:
    """Choose SLLC's parameters that are not `given`, as SLLCCV would, by folds of these rows.

    The result is None if they are too few to choose by.
    """
    model = SLLC(**given)
    labels = labels_of(dataset).take(rows).viewed_with(None, model.class_weight)
    with collect_notes():  # the final fit warns of its own
        encoder = ColumnEncoder.fit(dataset.X.iloc[rows])
        kept = sample_of(labels.codes, QUICK_ROWS if is_quick else SEARCH_ROWS, model.random_state)
        X, labels = encoder.transform(dataset.X.iloc[rows[kept]]), labels.take(kept)
    n_folds = max(1, QUICK_PROBLEMS // len(labels.one_vs_rest)) if is_quick else FOLDS
    try:
        task = Task(
            model,
            X,
            np.arange(len(labels.names)),
            labels,
            fold_positions(labels, model.random_state)[:n_folds],
            n_final_rows,
        )
        free = [name for name in SEARCHED if name not in given]
        return climb(task, free, keeps_a_small=is_quick, report=report)[0]
    except DataError:
        warn("Too few rows differ to tune on, so σ and β keep their defaults.")
        return None
