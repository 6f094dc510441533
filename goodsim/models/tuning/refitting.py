"""Scoring candidates by fitting SLLC itself on each fold, which suits any parameter and scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from goodsim.errors import collect_notes
from goodsim.jobs import checkpoint
from goodsim.models.columns.embedding import EXACT_ROWS
from goodsim.models.folds import RowSplit
from goodsim.models.tuning.grid_search import Report
from goodsim.models.tuning.trials import HeldOut, Parameters, Trial, TuningTask, all_class_scores
from goodsim.solvers.arrays import Floats

# More held-out rows than this would hardly move a calibration's two slopes.
CALIBRATION_ROWS = 600
RARE_CALIBRATION_ROWS = 100  # of a rare class, which sets the offset
FEW_COMPONENTS = 100


def refitted_trials(
    task: TuningTask,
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
        scores, fold_scores = zip(*by_fold, strict=True)
        trials.append(task.trial({"beta": beta, **embedding}, scores, fold_scores))
    return trials


def refitted_held_out(task: TuningTask) -> HeldOut:
    """Give the template's held-out scores, from as few folds as its calibration needs."""
    sizes, wanted = [len(held) for _, held in task.folds], CALIBRATION_ROWS
    if task.is_rare:
        sizes = [np.bincount(task.labels.codes[held], minlength=2).min() for _, held in task.folds]
        wanted = RARE_CALIBRATION_ROWS
    n_folds = int(np.searchsorted(np.cumsum(sizes), wanted)) + 1
    enough = replace(task, folds=task.folds[:n_folds], scoring=None)
    count, n_rows = task.template.n_components, task.n_final_rows
    # Where components are many beside the rows, it is their share that sets the size of a score.
    if isinstance(count, int) and n_rows <= EXACT_ROWS and count > max(FEW_COMPONENTS, n_rows / 4):
        count = round(count * len(task.folds[0][0]) / n_rows)
    return refitted_trials(enough, [{"n_components": count}], [task.template.beta])[0].held_out


def _score_path(
    task: TuningTask, fold: RowSplit, embedding: Parameters, betas: Sequence[float]
) -> list[tuple[Floats, Any]]:
    """For each β, the held-out rows' scores, and what a callable scorer makes of the model."""
    fit, held = fold
    fit_rows, held_rows = (task.table.take(part, axis=0) for part in fold)
    model = clone(task.template).set_params(**embedding)
    if isinstance(model.class_weight, dict):  # the fold may lack a class that it names
        model.class_weight = dict.fromkeys(task.labels.names, 1.0) | model.class_weight
    trained_on, y, results = task.labels.take(fit), task.labels.y, []
    with collect_notes():  # drop the candidates' warnings; the final fit gives its own
        rows, labels = model._start_fit(fit_rows, y[fit], trained_on.sample_weight)
        path = model._fit_path(model._fit_embedding(rows, labels), labels, betas)
        embedded = model._embed(held_rows)
        for candidate in path:
            checkpoint()
            scores, result = all_class_scores(candidate._scores(embedded), trained_on), None
            if callable(task.scoring):  # it may ask for probabilities
                candidate._calibration = task.held_out(scores, held).calibration
                result = task.scored(task.scoring, candidate, held_rows, held)
            results.append((scores, result))
    return results
