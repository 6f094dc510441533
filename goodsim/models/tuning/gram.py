"""Scoring candidates under the paper's penalty, by libsvm on the embedded rows' Gram matrix.

There program (2) is a linear SVM with C = 1 / (2Nρ), so only the rows' dot products matter. With
all components, those follow from the kernel with no eigendecomposition. A fold's model differs a
little from SLLC's own: all folds share one embedding, which uses no labels; each keeps the final
model's C; libsvm adds a free intercept; and it stops short of the exact optimum.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC
from sklearn.utils import check_random_state

from goodsim.errors import collect_notes
from goodsim.jobs import checkpoint
from goodsim.lazy import cached_property
from goodsim.models.classifiers.sllc import SLLC
from goodsim.models.columns.embedding import attribute_scaler
from goodsim.models.folds import RowSplit
from goodsim.models.labels import Labels
from goodsim.models.tuning.trials import Parameters, Trial, TuningTask, all_class_scores
from goodsim.models.weights import repeated_rows
from goodsim.parallel import in_threads
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks
from goodsim.solvers.sampling import reasonable_points

SMALLEST_SQUARED_MU = 1e-20
# In margins. A tighter one takes twice as long at a large C, and changes few predictions.
LIBSVM_TOLERANCE = 0.1
MERGED_SHARE = 0.8  # copies are merged if that leaves no more of the rows than this


def is_plain_svm(model: SLLC) -> bool:
    """Whether the model's program (2) is one that libsvm can solve in its place."""
    return (model.penalty, model.max_norm, model.solver) == ("frobenius", None, "auto")


class GramTrials:
    """Scores any β on the task's folds, with one embedding."""

    def __init__(self, task: TuningTask, embedding: Parameters) -> None:
        self.task, self.embedding = task, embedding
        rows, vector_columns = task.encoded
        positions = np.arange(len(rows), dtype=float)
        copies = repeated_rows(positions, task.labels.sample_weight).astype(np.intp)
        model = clone(task.template).set_params(**embedding)
        self.gram = embedded_gram(model, rows[copies], vector_columns)
        self.typical_weight = task.labels.weights.sum() / len(copies)
        if len(copies) > len(rows):
            firsts = np.unique(copies, return_index=True)[1]
            self.gram = self.gram[np.ix_(firsts, firsts)]

    @cached_property
    def _beta_times_c(self) -> dict[int, float]:
        """βC = ‖μ‖² / (2Nγ²), for each class that is set against the rest."""
        template, products = self.task.template, {}
        random = check_random_state(template.random_state or 0)
        counts = self.task.labels.counts
        n_rows = self.task.n_final_rows * counts.mean()
        for problem in self.task.labels.one_vs_rest:
            chosen = reasonable_points(problem.signs, template.tau, random)
            shares = np.zeros(len(self.gram))
            shares[chosen] = (problem.signs * counts)[chosen] / counts[chosen].sum()
            squared_mu = max(float(shares @ self.gram @ shares), SMALLEST_SQUARED_MU)
            products[problem.positive] = squared_mu / n_rows / template.gamma**2 / 2
        return products

    def beta_for(self, c: float) -> float:
        """The β, to two digits, at which a typical class's SVM has this C on a typical row."""
        typical = np.exp(np.mean(np.log(list(self._beta_times_c.values()))))
        return float(f"{typical * self.typical_weight / c:.2g}")

    def trial(self, beta: float) -> Trial:
        costs = {code: product / beta for code, product in self._beta_times_c.items()}
        score = partial(self._held_out_scores, costs=costs)
        scores = list(in_threads(score, self.task.folds, self.task.n_jobs))
        return self.task.trial({"beta": beta, **self.embedding}, scores)

    @cached_property
    def _kinds(self) -> Ints:
        """Number the rows in sorted order, with one number for equal rows of a class."""
        table = np.column_stack([self.task.labels.codes, np.nan_to_num(self.task.rows, nan=np.inf)])
        return np.unique(table, axis=0, return_inverse=True)[1].ravel()

    def _merged(self, fit: Ints) -> tuple[Ints, Labels]:
        """Merge copies into weights, or libsvm would stop at different points for the two."""
        labels = self.task.labels.take(fit)
        _, firsts, kinds = np.unique(self._kinds[fit], return_index=True, return_inverse=True)
        if labels.sample_weight is None and len(firsts) > MERGED_SHARE * len(fit):
            return fit, labels
        counts = np.bincount(kinds, labels.counts).astype(float)
        return fit[firsts], replace(labels.take(firsts), sample_weight=counts)

    def _held_out_scores(self, fold: RowSplit, costs: dict[int, float]) -> Floats:
        fit, held = fold
        fit, labels = self._merged(fit)
        fit_gram = self.gram[fit].take(fit, axis=1)
        scores, lam = [], self.task.template.lam
        for problem in labels.one_vs_rest:
            checkpoint()
            svm = SVC(C=costs[problem.positive], kernel="precomputed", tol=LIBSVM_TOLERANCE)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                svm.fit(fit_gram, problem.signs, problem.weights)
            values = svm.dual_coef_[0] @ self.gram[fit[svm.support_]] + svm.intercept_
            scores.append(_scaled_as_landmark(values[fit], values[held], problem, lam))
        by_class = np.column_stack(scores) if labels.has_many_classes else scores[0]
        return all_class_scores(by_class, labels)


def _scaled_as_landmark(
    fit_values: Floats, held_values: Floats, labels: Labels, lam: float
) -> Floats:
    """Scale the held-out rows' scores as program (1) would, in weighing its one landmark."""
    largest = np.abs(fit_values).max() or 1.0
    signed = (labels.signs * fit_values / largest)[:, None]
    (solved,) = solve_landmarks(LandmarkProblem(signed, np.ones((1, 1)), labels.weights), [lam])
    if not solved.alpha[0]:
        return np.full(len(held_values), labels.mean_sign)
    return solved.alpha[0] * held_values / largest


def embedded_gram(model: SLLC, rows: Floats, vector_columns: tuple[int, ...] = ()) -> Floats:
    """The dot products of these rows in the model's embedding, fitted on them."""
    count = len(rows) if model.n_components == "all" else int(model.n_components or 0)
    if (model.kernel, model.scaling) != ("gaussian", "sphere") or count < len(rows):
        with collect_notes():  # the final fit gives its own warnings
            embedded = model._new_embedding(vector_columns).fit_transform(rows)
        return embedded @ embedded.T
    scaled = attribute_scaler(rows, model.attribute_scaling, vector_columns).transform(rows)
    gram = euclidean_distances(scaled, squared=True)
    width = model.sigma * np.sqrt(gram).sum() / (len(rows) * (len(rows) - 1))
    gram *= -0.5 / width**2
    np.expm1(gram, out=gram)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    # The sphere scaling: a constant as long as a typical row, then each row to length 1.
    gram += gram.diagonal().mean()
    lengths = np.sqrt(gram.diagonal())
    gram /= lengths
    gram /= lengths[:, None]
    return gram
