"""Settings for a table that we have not seen, from a search on its training rows."""

from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, warn
from goodsim.experiment.folds import fold_positions, make_folds
from goodsim.experiment.search import LINEAR, cross_validate
from goodsim.experiment.split import labels_of, split_rows
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.shapes import SHAPES
from goodsim.models.columns import ColumnEncoder
from goodsim.models.embedding import default_components
from goodsim.models.search import Report, last_of_equals
from goodsim.models.sllc import SLLC
from goodsim.models.sllc_cv import BETAS, SIGMAS
from goodsim.solvers.arrays import Ints
from goodsim.solvers.threads import one_thread_if_small

QUICK_ROWS = 600
# Three for each attribute are too few for fine shapes in few attributes.
MORE_COMPONENTS = 48
# Rows × components² × matrices, over all folds. Beyond it, a quick search uses fewer folds.
QUICK_WORK = 60_000_000


def opening_values(dataset: Dataset, report: Report = lambda share: None) -> dict[str, Any]:
    """Search quickly, on the training rows of seed 0."""
    train, _ = split_rows(labels_of(dataset), seed=0)
    with collect_notes():
        return tune_sllc(dataset, train[:QUICK_ROWS], {"seed": 0}, QUICK_WORK, report)


def tune_sllc(
    dataset: Dataset,
    rows: Ints,
    given: dict[str, Any],
    work: float = np.inf,
    report: Report = lambda share: None,
) -> dict[str, Any]:
    """Choose those of σ, β and the components that are not `given`, by folds of these rows."""
    defaults, table = SLLC().get_params(), dataset.X.iloc[rows]
    values = defaults | given
    labels = labels_of(dataset).take(rows).viewed_with(None, values["class_weight"])
    X = ColumnEncoder.fit(table).transform(table)
    usual = default_components(X.shape[1])
    # β acts through ρ, so its grid follows the penalty and a γ that is given.
    stretch = SHAPES[values["penalty"]].beta_for(defaults["gamma"] ** 2, values["gamma"])
    grid: dict[str, Any] = {
        "n_components": [MORE_COMPONENTS, usual] if 2 * usual <= MORE_COMPONENTS else [usual],
        "sigma": sorted(SIGMAS),
        "beta": [beta * stretch for beta in sorted(BETAS)],
    }
    if values["kernel"] == "none":
        grid = {"beta": grid["beta"]}
    grid = {name: axis for name, axis in grid.items() if name not in given and len(axis) > 1}
    if not grid:
        return {}
    n_folds = int(np.clip(work / (len(rows) * usual**2 * len(labels.one_vs_rest)), 2, len(rows)))
    try:
        folds = make_folds(
            labels,
            fold_positions(labels, values["seed"])[:n_folds],
            lambda space, candidate, fit: space.fit(candidate, X[fit]).transform(X),
        )
        with one_thread_if_small(len(rows) ** 2):
            result = cross_validate(BILINEAR, values, folds, grid, [LINEAR], report)
    except DataError:
        warn("Too few rows differ to tune on, so σ and β keep their defaults.")
        return {}
    return result.best(LINEAR, last_of_equals)
