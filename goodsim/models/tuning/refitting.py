"""Trying candidates by fitting SLLC itself on each fold, which suits every parameter and scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from goodsim.errors import collect_notes
from goodsim.models.classifiers.sllc import set_calibration
from goodsim.models.columns.embedding import EXACT_ROWS
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.trials import (
    Fold,
    HeldOut,
    Parameters,
    Task,
    Trial,
    judged,
    scores_of_all_classes,
)
from goodsim.solvers.arrays import Floats
from goodsim.work import checkpoint

# More held-out rows than this would hardly move a calibration's two slopes.
CALIBRATION_ROWS = 600
FEW_COMPONENTS = 100


def refitted_trials(
    task: Task,
    embeddings: Sequence[Parameters],
    betas: Sequence[float],
    report: Report = lambda share: None,
) -> list[Trial]:
    """Try each β with each embedding, in that order. A fold is embedded once for all of β."""
    n_paths = len(embeddings) * len(task.folds)

    def calls() -> Iterator[Any]:
        # joblib draws on this as workers fall free. Not every backend can give results singly.
        for started, (embedding, fold) in enumerate(product(embeddings, task.folds)):
            report(started / n_paths)
            yield delayed(_score_path)(task, fold, embedding, betas)

    paths = Parallel(task.n_jobs)(calls())
    trials, n_folds = [], len(task.folds)
    for (step, beta), (place, embedding) in product(enumerate(betas), enumerate(embeddings)):
        by_fold = [path[step] for path in paths[place * n_folds : (place + 1) * n_folds]]
        scores, marks = zip(*by_fold, strict=True)
        trials.append(judged(task, {"beta": beta, **embedding}, scores, marks))
    return trials


def refitted_held_out(task: Task, parameters: Parameters) -> HeldOut:
    """One candidate's held-out scores, from as few folds as its calibration needs."""
    totals = np.cumsum([len(held) for _, held in task.folds])
    n_folds = int(np.searchsorted(totals, CALIBRATION_ROWS)) + 1
    enough = replace(task, folds=task.folds[:n_folds], scoring=None)
    beta = parameters.get("beta", task.template.beta)
    count = parameters.get("n_components", task.template.n_components)
    count = components_for_part(count, len(task.folds[0][0]), task.n_final_rows)
    return refitted_trials(enough, [parameters | {"n_components": count}], [beta])[0].held_out


def components_for_part(count: Any, n_part: int, n_rows: int) -> Any:
    """How many components make a fit on a part of the rows score new rows as the whole would.

    Where they are many beside the rows, it is their share that sets the size of a score.
    """
    if isinstance(count, int) and n_rows <= EXACT_ROWS and count > max(FEW_COMPONENTS, n_rows / 4):
        return round(count * n_part / n_rows)
    return count


def _score_path(
    task: Task, fold: Fold, embedding: Parameters, betas: Sequence[float]
) -> list[tuple[Floats, Any]]:
    """For each β, the held-out rows' scores, and what a callable scorer makes of the model."""
    fit, held = fold
    fit_rows, held_rows = (task.table.take(part, axis=0) for part in fold)
    model = clone(task.template).set_params(**embedding)
    if isinstance(model.class_weight, dict):  # the fold may lack a class that it names
        model.class_weight = dict.fromkeys(task.classes.tolist(), 1.0) | model.class_weight
    present, results = np.unique(task.labels.codes[fit]), []
    with collect_notes():  # drop the candidates' warnings; the final fit gives its own
        path = model._fit_path(*model._fit_embedding(fit_rows, task.y(fit)), betas)
        embedded = model._embed(held_rows)
        for candidate in path:
            checkpoint()
            candidate._embedded = (held_rows, embedded)
            scores = scores_of_all_classes(candidate._scores(embedded), present, len(task.classes))
            mark = None
            if callable(task.scoring):  # it may ask for probabilities
                held_out = HeldOut(scores, task.labels.codes[held], task.labels.weights[held])
                set_calibration(candidate, held_out.calibration)
                mark = task.scoring(candidate, held_rows, task.y(held))
            results.append((scores, mark))
    return results
