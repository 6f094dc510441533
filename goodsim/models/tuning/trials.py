"""The rows, folds and scorer of a search, and the scores of one candidate on its folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, roc_auc_score

from goodsim.errors import DataError, collect_notes
from goodsim.lazy import cached_property
from goodsim.models.classifiers.calibration import Calibration, class_codes
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.folds import RowSplit, folds_within, has_two_classes, stratified_sample
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints

Parameters = dict[str, Any]


@dataclass(frozen=True)
class TuningTask:
    """The rows on which candidates are tried, and how they are scored."""

    template: SLLC  # has every parameter that is not being chosen
    table: Any  # an array of numbers, or a DataFrame
    labels: Labels
    folds: list[RowSplit]
    n_final_rows: int  # how many rows the chosen candidate will be fitted on
    scoring: Any = None  # None is accuracy, under the labels' weights
    n_jobs: int | None = None
    is_rare: bool = False  # the classes are balanced only to learn, and an offset undoes that

    def __post_init__(self) -> None:
        if not self.folds or not all(has_two_classes(self.labels, fit) for fit, _ in self.folds):
            raise DataError(
                "Cross-validation needs folds that each leave two classes to train on. "
                "Add rows of the smaller class, change cv, or use SLLC."
            )

    @cached_property
    def encoded(self) -> tuple[Floats, tuple[int, ...]]:
        """The table as numbers, and which of those columns are vectors'."""
        if isinstance(self.table, np.ndarray):
            return self.table, ()
        with collect_notes():  # the final fit warns of its own
            encoder = ColumnEncoder.fit(self.table)
            return encoder.transform(self.table), encoder.vector_columns

    @property
    def rows(self) -> Floats:
        return self.encoded[0]

    def sample(self, size: int) -> Self:
        """The task on a stratified sample of about this many rows. Each stays in its folds."""
        kept = stratified_sample(self.labels, size, self.template.random_state)
        table, folds = self.table.take(kept, axis=0), folds_within(self.labels, self.folds, kept)
        return replace(self, table=table, labels=self.labels.take(kept), folds=folds)

    def held_out(self, scores: Floats, rows: Ints) -> "HeldOut":
        codes, counts = self.labels.codes[rows], self.labels.counts[rows]
        weights = counts if self.is_rare else self.labels.weights[rows]
        return HeldOut(scores, codes, weights, counts, self.is_rare)

    def scored(self, scorer: Any, model: Any, X: Any, rows: Ints) -> float:
        """What a scikit-learn scorer makes of the model, on the X of these rows."""
        held = self.labels.take(rows)
        weights = {} if held.sample_weight is None else {"sample_weight": held.sample_weight}
        return scorer(model, X, held.y, **weights)

    def trial(self, parameters: Parameters, scores: Sequence[Floats], given: Any = None) -> "Trial":
        """Make a trial from each fold's held-out scores. A callable scorer's results are given."""
        pairs = zip(scores, self.folds, strict=True)
        parts = [self.held_out(each, held) for each, (_, held) in pairs]
        whole, fold_scores = HeldOut.joined(parts), given
        if self.scoring is None and self.is_rare:
            # Accuracy hardly tells candidates apart where nearly every row is of one class.
            accuracies = [part.shifted(whole.offset).accuracy for part in parts]
            areas = [part.auc for part in parts if len(np.unique(part.codes)) == 2]
            return Trial(parameters, np.array(accuracies), whole, np.mean(areas or [0.5]))
        if self.scoring is None:
            fold_scores = [part.accuracy for part in parts]
        elif isinstance(self.scoring, str):
            candidate = _ScoresAsClassifier(self.labels.classes, whole)
            fold_scores = [
                self.scored(get_scorer(self.scoring), candidate, each, held)
                for each, (_, held) in zip(scores, self.folds, strict=True)
            ]
        return Trial(parameters, np.array(fold_scores, dtype=float), whole)


@dataclass(frozen=True)
class HeldOut:
    """Scores that were given to rows by models that had not seen them, and the rows' classes."""

    scores: Floats
    codes: Ints
    weights: Floats
    counts: Floats  # how many rows each stands for
    needs_offset: bool = False

    @classmethod
    def joined(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        fields = zip(*((it.scores, it.codes, it.weights, it.counts) for it in parts), strict=True)
        scores, codes, weights, counts = map(np.concatenate, fields)
        return cls(scores, codes, weights, counts, parts[0].needs_offset)

    def shifted(self, offset: float) -> "HeldOut":
        return replace(self, scores=self.scores + offset)

    def rescaled(self, exact: "HeldOut", n_first: int | None = None) -> "HeldOut":
        """Multiply the scores so that they, or the first of them, have the size of `exact` ones."""
        wanted = np.average(np.abs(exact.scores), axis=0, weights=exact.counts).mean()
        size = np.average(np.abs(self.scores[:n_first]), axis=0, weights=self.counts[:n_first])
        return replace(self, scores=wanted / (size.mean() or 1.0) * self.scores)

    @cached_property
    def calibration(self) -> Calibration:
        if self.needs_offset:
            return Calibration.with_offset(self.scores, self.codes, self.weights)
        return Calibration.fit(self.scores, self.codes, self.weights, self.counts)

    @property
    def offset(self) -> float:
        return self.calibration.offset if self.needs_offset else 0.0

    @property
    def auc(self) -> float:
        return roc_auc_score(self.codes, self.scores, sample_weight=self.weights)

    @property
    def accuracy(self) -> float:
        return self._mean(class_codes(self.scores) == self.codes)

    @cached_property
    def log_loss(self) -> float:
        shares = self.calibration.probabilities(self.scores)[np.arange(len(self.codes)), self.codes]
        return self._mean(-np.log(shares.clip(1e-12)))

    @cached_property
    def hinge_loss(self) -> float:
        if self.scores.ndim == 1:
            signs = 2.0 * self.codes - 1
        else:
            signs = np.where(self.codes[:, None] == np.arange(self.scores.shape[1]), 1.0, -1.0)
        losses = np.maximum(1 - signs * self.scores, 0.0)
        return self._mean(losses.reshape(len(losses), -1).mean(axis=1))

    def _mean(self, by_row: np.ndarray) -> float:
        return float(by_row @ self.weights / (self.weights.sum() or 1.0))


@dataclass(frozen=True)
class Trial:
    parameters: Parameters
    fold_scores: Floats  # by the task's scorer
    held_out: HeldOut
    auc: Any = None  # the folds' mean, if that is what to choose by

    @property
    def mean_score(self) -> float:
        """The mean over the folds, or −∞ if the scorer gave NaN."""
        return float(np.nan_to_num(self.fold_scores.mean(), nan=-np.inf))


def all_class_scores(scores: Floats, trained_on: Labels) -> Floats:
    """Widen the scores of a model whose training rows lacked some classes. Those never win."""
    present, n_classes = np.unique(trained_on.codes), len(trained_on.names)
    if len(present) == n_classes:
        return scores
    own = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    widened = np.repeat(np.minimum(own.min(axis=1, keepdims=True), 0.0) - 1, n_classes, axis=1)
    widened[:, present] = own
    return widened


class _ScoresAsClassifier(ClassifierMixin, BaseEstimator):
    """Stands in for a candidate before scikit-learn's named scorers. Its X is the scores."""

    def __init__(self, classes: np.ndarray, held_out: HeldOut) -> None:
        self.classes = self.classes_ = classes
        self.held_out = held_out

    def decision_function(self, scores: Floats) -> Floats:
        return scores

    def predict(self, scores: Floats) -> np.ndarray:
        return self.classes[class_codes(scores)]

    def predict_proba(self, scores: Floats) -> Floats:
        return self.held_out.calibration.probabilities(scores)
