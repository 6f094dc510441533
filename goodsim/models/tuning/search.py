"""Tuning SLLC and calibrating it, for `SLLCCV`, `goodsim fit` and an upload in the app."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from goodsim.errors import DataError, collect_notes, warn
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import ColumnEncoder, needs_transformers
from goodsim.models.folds import RowSplit, stratified_folds, stratified_sample
from goodsim.models.labels import Labels
from goodsim.models.tuning.grid_search import Grid, Report
from goodsim.models.tuning.hill_climbing import SEARCH_ROWS, SEARCHED, hill_climb
from goodsim.models.tuning.refitting import CALIBRATION_ROWS, refitted_held_out, refitted_trials
from goodsim.models.tuning.trials import HeldOut, Parameters, Trial, TuningTask

QUICK_ROWS = 600
# A quick search has fewer folds where a candidate would have more two-class problems than this.
QUICK_PROBLEMS = 20
# The smaller of two classes is rare below this share. With fewer rows, no offset can be measured.
RARE_SHARE, FEWEST_RARE_ROWS = 0.15, 3
# Other scorers ask for a boundary of their own, which an offset would move.
RARE_SCORINGS = (None, "roc_auc", "average_precision")


@dataclass(frozen=True)
class Tuning:
    """What a search has tried and chosen."""

    template: SLLC
    parameters: Parameters
    trials: list[Trial]
    held_out: HeldOut | None  # the chosen candidate's scores in the folds

    @property
    def model(self) -> SLLC:
        """A new, unfitted model with the chosen parameters."""
        return clone(self.template).set_params(**self.parameters)

    def test(self, table: Any, labels: Labels, split: RowSplit) -> HeldOut:
        """Fit the chosen model on a split's training rows, and score its test rows."""
        tested = refitted_held_out(TuningTask(self.model, table, labels, [split], len(table)))
        return tested.shifted(self.held_out.offset) if self.held_out else tested

    def refit(self, X: Any, y: Any, tested: HeldOut | None = None, weights: Any = None) -> SLLC:
        """Fit the chosen model, and calibrate it: on the `tested` rows first, then on the folds."""
        parts = [tested] if tested else []
        if self.held_out and self.held_out.needs_offset:
            parts = [self.held_out, *(part.shifted(-self.held_out.offset) for part in parts)]
        elif self.held_out and (not tested or len(tested.codes) < CALIBRATION_ROWS):
            parts.append(self.held_out.rescaled(tested) if tested else self.held_out)
        model = self.model._fit(X, y, weights, is_beta_tuned="beta" in self.parameters)
        model._calibration = HeldOut.joined(parts).calibration if parts else None
        return model


def tune_sllc(
    template: SLLC,
    table: Any,
    labels: Labels,
    *,
    fixed: Collection[str] = (),
    grid: Grid | None = None,
    folds: list[RowSplit] | None = None,
    n_final_rows: int | None = None,
    scoring: Any = None,
    n_jobs: int | None = None,
    is_quick: bool = False,
    report: Report = lambda share: None,
) -> Tuning:
    """Choose the template's parameters that are not `fixed`, or the best of a grid of σ and β.

    Without `folds`, it draws its own on a sample of the table, and warns if the rows are too few
    to choose by. `n_final_rows` is how many rows `refit` will get, if not these. `is_quick` takes
    a smaller sample, and keeps A small enough to draw. `report` gets the share that is done.
    """
    free, n_rows = [name for name in SEARCHED if name not in fixed], n_final_rows or len(table)
    if not (grid or is_quick) and scoring in RARE_SCORINGS and _has_rare_class(labels):
        with suppress(DataError):  # as when the class is all in one group
            task = _balanced_task(template, table, labels, folds)
            task = replace(task, n_final_rows=n_rows, scoring=scoring, n_jobs=n_jobs)
            return _tune_for_rare_class(task, free, report)
    if folds is None:
        rows, labels = _encoded_sample(template, table, labels, is_quick)
        n_folds = max(1, QUICK_PROBLEMS // len(labels.one_vs_rest)) if is_quick else None
        try:
            folds = stratified_folds(labels, template.random_state or 0)[:n_folds]
            task = TuningTask(template, rows, labels, folds, n_rows, scoring, n_jobs)
            trials = hill_climb(task, free, report, few_components_only=is_quick)
        except DataError:
            warn("Too few rows differ to tune on, so σ and β keep their defaults.")
            return Tuning(template, {}, [], None)
        return Tuning(template, trials[0].parameters, trials, trials[0].held_out)

    task = TuningTask(template, table, labels, folds, n_rows, scoring, n_jobs)
    if grid:
        task = replace(task, scoring=scoring or "accuracy")  # as in GridSearchCV, unweighted
        embeddings = [{"sigma": sigma} for sigma in grid["sigma"]]
        trials = refitted_trials(task, embeddings, list(grid["beta"]), report)
        best = max(trials, key=lambda trial: trial.mean_score)
        return Tuning(template, best.parameters, trials, best.held_out)
    sample = task.sample(SEARCH_ROWS)
    trials = hill_climb(sample, free, report)
    held_out = _scores_to_calibrate_on(task, sample, trials[0])
    return Tuning(template, trials[0].parameters, trials, held_out)


def _has_rare_class(labels: Labels) -> bool:
    """Whether the hinge loss would learn little but the larger of two classes, left unweighted."""
    if labels.class_weight is not None or labels.has_many_classes:
        return False
    sizes = np.bincount(labels.codes, labels.counts, minlength=2)
    return bool(FEWEST_RARE_ROWS <= sizes.min() < RARE_SHARE * sizes.sum())


def _balanced_task(
    model: SLLC, table: Any, labels: Labels, folds: list[RowSplit] | None = None
) -> TuningTask:
    folds = folds or stratified_folds(labels, model.random_state or 0)
    model = clone(model).set_params(class_weight="balanced")
    labels = replace(labels, class_weight="balanced")
    return TuningTask(model, table, labels, folds, len(table), is_rare=True)


def _tune_for_rare_class(task: TuningTask, free: Collection[str], report: Report) -> Tuning:
    """Learn with balanced classes, and hold out scores from which to find the true odds."""
    trials = hill_climb(task.sample(SEARCH_ROWS), free, report)
    parameters = trials[0].parameters | {"class_weight": "balanced"}
    # The search's own scores have another intercept than the model's.
    chosen = replace(task, template=clone(task.template).set_params(**parameters))
    return Tuning(task.template, parameters, trials, refitted_held_out(chosen))


def _encoded_sample(
    template: SLLC, table: Any, labels: Labels, is_quick: bool
) -> tuple[Any, Labels]:
    kept = stratified_sample(labels, QUICK_ROWS if is_quick else SEARCH_ROWS, template.random_state)
    if needs_transformers(table):
        return table.iloc[kept], labels.take(kept)
    with collect_notes():  # the final fit warns of its own
        return ColumnEncoder.fit(table).transform(table.iloc[kept]), labels.take(kept)


def _scores_to_calibrate_on(task: TuningTask, sample: TuningTask, best: Trial) -> HeldOut:
    """Held-out scores of the size that the final model's will have, which a search's lack."""
    chosen = clone(task.template).set_params(**best.parameters)
    # Models of a small sample are less sure than the final one has a right to be.
    if task.n_final_rows > 2 * SEARCH_ROWS:
        return refitted_held_out(replace(task, template=chosen))
    if chosen.beta != "auto":  # so that the sample's SVM has the same C
        chosen.beta *= task.labels.counts.sum() / sample.labels.counts.sum()
    exact = refitted_held_out(replace(sample, template=chosen, folds=sample.folds[:1]))
    return best.held_out.rescaled(exact, len(sample.folds[0][1]))


def fit_calibrated(model: SLLC, table: Any, y: Any, labels: Labels) -> SLLC:
    """Fit the model, with probabilities if the rows allow folds.

    If a class is rare, it is learned with balanced classes.
    """
    tuning = Tuning(model, {}, [], None)
    with suppress(DataError):
        if _has_rare_class(labels):
            task = _balanced_task(model, table, labels)
        else:
            folds = stratified_folds(labels, model.random_state or 0)
            task = TuningTask(model, table, labels, folds, len(table))
        tuning = Tuning(task.template, {}, [], refitted_held_out(task))
    return tuning.refit(table, y)
