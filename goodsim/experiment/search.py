"""Cross-validating a method over a grid of its settings."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import cycle, product, starmap
from typing import Any

import numpy as np

from goodsim import rules
from goodsim.errors import DataError, SimilarityError, collect_notes
from goodsim.experiment.stages import Fold, FoldMaker
from goodsim.jobs import checkpoint
from goodsim.methods.description import Description, Fit
from goodsim.methods.spaces import Values
from goodsim.models.classifiers.neighbors import predict_by_neighbors
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import goodness_loss, margins_among
from goodsim.models.tuning.grid_search import Grid, Report, SearchResult, grid_search
from goodsim.solvers.arrays import Floats

LINEAR, NEIGHBORS = CLASSIFIERS = ("linear", "3-NN")
# Each classifier's name is also that of its accuracy on the held rows. "epsilon" is on those too.
# With many classes, "epsilon", "rho" and "norm" are means over them.
MEASURES = (*CLASSIFIERS, "training", "size", "epsilon", "rho", "norm")


def cross_validate(
    method: Description,
    values: Values,
    folds: Sequence[FoldMaker],
    grid: Grid,
    measures: Collection[str],
    report: Report = lambda share: None,
    map_tasks: Callable[..., Iterable[Any]] = starmap,
) -> SearchResult:
    """Measure the method at every cell of the grid. Other settings stay as in `values`.

    The similarity is learned again on each fold, or the held rows would have shaped it.
    """

    def evaluate(make_fold: FoldMaker, part: Grid) -> dict[str, Floats]:
        axes = {name: axis for name, axis in part.items() if name != "lam"}
        cells = [{**values, **dict(zip(axes, at, strict=True))} for at in product(*axes.values())]
        fold, lams = make_fold(method.space, cells[0]), part.get("lam", [values["lam"]])
        with collect_notes():  # a fold's caveats are not those of the model that is shown
            table = _measure_cells(method, cells, fold, lams, measures)
        table = table.reshape(len(measures), *map(len, axes.values()), len(lams))
        if "lam" in part:
            table = np.moveaxis(table, -1, 1 + list(part).index("lam"))
        return dict(zip(measures, table, strict=True))

    return grid_search(
        folds, grid, evaluate, one_at_a_time=rules.EMBEDDING, map_tasks=map_tasks, report=report
    )


def _measure_cells(
    method: Description,
    cells: Sequence[Values],
    fold: Fold,
    lams: Sequence[float],
    measures: Collection[str],
) -> Floats:
    """Measure the cells on one fold, as an array of measures × cells × λ."""
    table = np.zeros((len(measures), len(cells), len(lams)))
    rows, labels, fixed = fold.rows, fold.labels, map(method.with_fixed_values, cells)
    cells = [{**cell, **method.settings_of_cell(cell, rows, labels)} for cell in fixed]
    try:
        fitted = method.fit_many(cells, rows, labels)
    except SimilarityError:
        raise
    except DataError:  # a fold with nothing to learn from favours no setting
        return table

    def score(fits: Sequence[Fit], values: Values) -> dict[str, Floats | float]:
        """Compute the measures that depend on the scaled similarities alone."""
        classifier = method.classifier(fits, rows, labels, lams)
        results: dict[str, Floats | float] = {
            LINEAR: fold.held_labels.accuracy(classifier.predict(fold.held_rows)),
            "size": classifier.sizes.astype(float),
        }
        if "training" in measures:
            results["training"] = labels.accuracy(classifier.predict(rows))
        if NEIGHBORS in measures:
            similarities = [fit.similarity for fit in fits]
            votes = predict_by_neighbors(similarities, fold.held_rows, rows, labels)
            results[NEIGHBORS] = fold.held_labels.accuracy(votes)
        if "epsilon" in measures:
            pairs = zip(labels.one_vs_rest, cycle(fits))
            results["epsilon"] = float(np.mean([_held_loss(*pair, values, fold) for pair in pairs]))
        return results

    scored: dict[tuple[int, ...], dict[str, Floats | float]] = {}
    for position, (cell, fits) in enumerate(zip(cells, fitted, strict=True)):
        checkpoint()
        if (same := tuple(id(fit.similarity) for fit in fits)) not in scored:
            scored[same] = score(fits, cell)
        results = scored[same] | {"rho": sum(fit.rho for fit in fits) / len(fits)}
        if "norm" in measures:
            norms = [fit.matrix.norm if fit.matrix else np.nan for fit in fits]
            results["norm"] = sum(norms) / len(fits)
        for row, measure in zip(table, measures, strict=True):
            row[position] = results[measure]
    return table


def _held_loss(problem: Labels, fit: Fit, values: Values, fold: Fold) -> float:
    reasonable = problem.reasonable_points(values["tau"], values["seed"])
    reasonable = reasonable if fit.landmarks is None else fit.landmarks
    signs = np.where(fold.held_labels.codes == problem.positive, 1.0, -1.0)
    voters, votes = fold.rows[reasonable], problem.votes(reasonable)
    margins = margins_among(fit.similarity, fold.held_rows, signs, voters, votes)
    return goodness_loss(margins * (fit.margin_scale or 1 / values["gamma"]), 1.0)
