"""Settings for a table that we have not seen, and a model to take away."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes, warn
from goodsim.evaluation.statistics import Accuracy
from goodsim.experiment.folds import fold_of, fold_positions
from goodsim.experiment.search import sweep
from goodsim.experiment.selection import best_cell
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import labels_of, split_rows
from goodsim.experiment.stages import fit_mapping
from goodsim.methods.catalog import LEARNED
from goodsim.models.columns import ColumnEncoder
from goodsim.models.embedding import default_components
from goodsim.models.labels import Labels
from goodsim.models.sllc import SLLC, configured
from goodsim.models.sllc_cv import BETAS, SIGMAS
from goodsim.solvers.arrays import Ints
from goodsim.solvers.threads import one_thread_if_small

TUNING_ROWS, QUICK_ROWS = 1500, 600
# Three for each attribute are too few for fine shapes in few attributes.
MORE_COMPONENTS = 48
# Rows × components² × matrices, over all folds. Beyond it, a quick search uses fewer folds.
QUICK_WORK = 60_000_000

Report = Callable[[float], object]


@dataclass(frozen=True)
class Fitted:
    model: SLLC
    tuned: dict[str, Any]
    accuracy: Accuracy
    balanced_accuracy: float
    commoner_share: float  # what always giving the training rows' commonest class scores
    n_test: int


def fitted_model(dataset: Dataset, settings: Settings) -> SLLC:
    """SLLC at these settings, on every row."""
    model = configured(SLLC, settings).set_params(random_state=settings.seed)
    return model.fit(dataset.X, dataset.y)


def fit_for_export(dataset: Dataset, seed: int, given: dict[str, Any]) -> Fitted:
    """`given` are settings. σ, β and the components are tuned if they are not among them."""
    labels = labels_of(dataset)
    train, test = split_rows(labels, seed)
    tuned = _tune(dataset, labels, train[:TUNING_ROWS], seed, given)
    settings = Settings(seed=seed, **given, **tuned)
    with collect_notes():  # the final fit tells its own
        trained = fitted_model(Dataset(dataset.X.iloc[train], dataset.y.iloc[train]), settings)
        correct = trained.predict(dataset.X.iloc[test]) == dataset.y.iloc[test].to_numpy()
    held = labels.take(test)
    return Fitted(
        fitted_model(dataset, settings),
        tuned,
        Accuracy.of(correct),
        held.balanced_accuracy(np.where(correct, held.codes, -1)),
        float(np.mean(held.codes == labels.take(train).commonest)),
        len(test),
    )


def opening_values(dataset: Dataset, report: Report = lambda share: None) -> dict[str, Any]:
    labels, seed = labels_of(dataset), Settings().seed
    train, _ = split_rows(labels, seed)
    with collect_notes():
        return _tune(dataset, labels, train[:QUICK_ROWS], seed, {}, QUICK_WORK, report)


def _tune(
    dataset: Dataset,
    labels: Labels,
    rows: Ints,
    seed: int,
    given: dict[str, Any],
    work: float = np.inf,
    report: Report = lambda share: None,
) -> dict[str, Any]:
    """The best of what is not given, by folds of these rows; of equals, the most regularised."""
    settings, table = Settings(seed=seed, **given), dataset.X.iloc[rows]
    labels = labels.take(rows).seen_as(None, settings.class_weight)
    X = ColumnEncoder.fit(table).transform(table)
    usual = default_components(X.shape[1])
    grids: dict[str, Any] = {
        "n_components": [MORE_COMPONENTS, usual] if 2 * usual <= MORE_COMPONENTS else [usual],
        "sigma": sorted(SIGMAS),
        # β acts through βγ², so its grid follows a γ that is given.
        "beta": [beta * (Settings().gamma / settings.gamma) ** 2 for beta in sorted(BETAS)],
    }
    grids |= {name: [given[name]] for name in grids if name in given}
    if not (free := [name for name, grid in grids.items() if len(grid) > 1]):
        return {}
    embeddings = list(product(grids["n_components"], grids["sigma"]))
    scores = np.zeros((len(embeddings), len(grids["beta"])))
    n_folds = int(np.clip(work / (len(rows) * usual**2 * len(labels.sides)), 2, len(rows)))
    try:
        positions = fold_positions(labels, seed)[:n_folds]
        with one_thread_if_small(len(rows) ** 2):
            for done, (n_components, sigma) in enumerate(embeddings):
                candidate = settings.replace(n_components=n_components, sigma=sigma)
                for fit, held in positions:
                    embedded = fit_mapping(LEARNED, candidate, X[fit]).transform(X)
                    fold = fold_of(embedded, labels, fit, held)
                    scores[done] += sweep(fold, candidate, beta=grids["beta"])["accuracy"].ravel()
                report((done + 1) / len(embeddings))
    except DataError:
        warn("Too few rows differ to tune on, so σ and β keep their defaults.")
        return {}
    cell = best_cell(scores.reshape([len(grid) for grid in grids.values()]))
    return {name: grids[name][at] for name, at in zip(grids, cell, strict=True) if name in free}
