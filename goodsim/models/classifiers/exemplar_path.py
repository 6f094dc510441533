"""Fitting the exemplar model at any number of landmarks, for the estimator and the app alike.

A teacher is fitted first. The landmarks' vote then learns its probabilities, on the training rows
and on made-up rows near them. docs/method.md has the details.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.utils import check_random_state

from goodsim.errors import DataError
from goodsim.models.folds import dealt_folds, with_shares_of
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints, row_blocks, single_precision, squared_distances
from goodsim.solvers.exemplars import VotePath, VoteProblem
from goodsim.solvers.sampling import stratified_order
from goodsim.solvers.softmax_loss import cross_entropy
from goodsim.solvers.teacher import Examples, Teacher, matrix_power
from goodsim.solvers.threads import one_thread

TEACHER_ROWS, TEACHER_FOLDS, TEACHER_COLUMNS = 2000, 3, 512
MOST_RANK = 64
# Softer probabilities show the vote how far each row is from the boundary.
TEMPERATURE = 1.5
# Made-up rows: so many for each real one, up to a total, each moved by a gap between neighbours.
MADE_UP_RATIO, TOTAL_ROWS, NEIGHBORS, JITTER = 6, 2500, 10, 0.5
# "auto" stops where twice the landmarks would gain less than ACCURACY_GAIN standard errors of the
# accuracy. That hardly tells of a class under RARE_SHARE, so there the cross-entropy must also have
# stopped falling by LOSS_GAIN of itself.
ACCURACY_GAIN, LOSS_GAIN, RARE_SHARE, MOST_AUTO_LANDMARKS = 0.15, 0.05, 0.15, 256
# Rows are wide if over this share of their variance is in directions beyond the first MOST_RANK.
# A map that mixes their columns flatters the training rows, so "auto" then asks for a larger gain.
WIDE_SHARE, WIDE_ACCURACY_GAIN = 0.05, 1.0
LEAST_VARIANCE = 0.04  # of one row's error, or a nearly perfect vote would grow without end
MANY_LANDMARKS = 24  # from here on the gain must be double, as more are too many to read
LEAST_WEIGHT = 1e-6  # of the mean; a smaller one would overflow single precision
LEAST_WORTH = 0.1
ALWAYS_TRIED = 16  # since a curved boundary may gain nothing until it has several


@dataclass(frozen=True)
class Exemplars:
    """The similarity K_M and its landmarks' vote, on scaled rows."""

    L: Floats
    indices: Ints  # the landmarks' positions among the training rows
    landmarks: Floats
    codes: Ints  # their classes
    weights: Floats
    intercepts: Floats

    def transform(self, X: Floats) -> Floats:
        return X @ self.L.T

    def similarity(self, X: Floats, Y: Floats) -> Floats:
        return np.exp(-squared_distances(self.transform(X), self.transform(Y)))

    def votes(self, X: Floats) -> Floats:
        return self.similarity(X, self.landmarks) * self.weights

    def leading_votes(self, X: Floats, count: int) -> tuple[Ints, Floats, Floats]:
        """For each row, the landmarks that vote most, with their similarities and their shares."""
        votes = self.votes(X)
        first = np.argsort(-votes, axis=1, kind="stable")[:, :count]
        leading = np.take_along_axis(votes, first, axis=1)
        shares = leading / votes.sum(axis=1)[:, None].clip(1e-300)
        return first, leading / self.weights[first], shares

    def scores(self, X: Floats) -> Floats:
        """Each class's score, over rows × classes. Their softmax gives the probabilities."""
        is_own = np.eye(len(self.intercepts))[self.codes]
        blocks = row_blocks(len(X), len(self.codes))
        return np.vstack([self.votes(X[block]) @ is_own for block in blocks]) + self.intercepts


class ExemplarPath:
    """The exemplar models of some scaled rows, by their number of landmarks."""

    def __init__(self, rows: Floats, labels: Labels, random_state: Any) -> None:
        random = check_random_state(random_state or 0)
        self._rows, self._labels = rows, labels
        kept, labels = _without_copies(rows, labels)
        self._classes, codes = np.unique(labels.codes, return_inverse=True)
        if len(self._classes) < 2:
            raise DataError("Only one class has any weight. Give two classes a positive weight.")
        order = stratified_order(codes, random, power=0.5)
        self._kept, labels = kept[order], replace(labels, codes=codes).take(order)
        with one_thread():  # BLAS rounds differently on more, which could change a greedy choice
            self._first_map, problem, self._temperature, self._is_mixed = _vote_problem(
                rows[self._kept], labels, random
            )
        self._path, self._n_independent = VotePath(problem), len(kept) * _worth_of_a_row(labels)

    def model(self, n_landmarks: int | str) -> Exemplars:
        """Fit the model with this many landmarks, but no fewer than classes; or "auto"."""
        with one_thread():
            vote = self._path.vote(self._enough() if isinstance(n_landmarks, str) else n_landmarks)
        indices = self._kept[vote.landmarks]
        # A class with no training row, or no weight, is never predicted.
        intercepts = np.full(len(self._labels.names), vote.intercepts.min() - 1e3)
        intercepts[self._classes] = self._temperature * (vote.intercepts - vote.intercepts.mean())
        L = (vote.L @ self._first_map).astype(np.float32).astype(float)  # as the file holds it
        weights, codes = self._temperature * vote.weights, self._labels.codes[indices]
        return Exemplars(L, indices, self._rows[indices], codes, weights, intercepts)

    def _shortfalls(self, size: int) -> tuple[float, float]:
        """A vote's error rate and cross-entropy, were the teacher's probabilities true."""
        problem = self._path.problem
        scores, weights = problem.scores(self._path.step(size)), problem.weights
        shares = problem.targets**self._temperature
        is_right = shares[scores.argmax(axis=0), np.arange(len(weights))] / shares.sum(axis=0)
        loss = cross_entropy(scores, problem.targets, weights)[0]
        return 1 - float(np.average(is_right, weights=weights)), loss

    def _enough(self) -> int:
        """The fewest landmarks that twice as many hardly improve on."""
        most = min(MOST_AUTO_LANDMARKS, self._path.most // 2)
        sizes = [size for size in self._path.sizes if size <= most] or [self._path.fewest]
        shortfalls, counts = cache(self._shortfalls), np.bincount(self._labels.codes)
        is_rare = len(counts) == 2 and counts.min() < RARE_SHARE * counts.sum()
        for size in sizes:
            tried = [each for each in sizes if size <= each <= max(2 * size, ALWAYS_TRIED)]
            errors, losses = np.transpose(list(map(shortfalls, tried)))
            variance = max(errors[0] * (1 - errors[0]), LEAST_VARIANCE) / self._n_independent
            gain = ACCURACY_GAIN * (2 if size >= MANY_LANDMARKS else 1)
            wanted = (WIDE_ACCURACY_GAIN if self._is_mixed else gain) * variance**0.5
            is_accurate = errors[0] - errors.min() < wanted
            if is_accurate and not (is_rare and losses.min() < (1 - LOSS_GAIN) * losses[0]):
                return size
        return sizes[-1]


def _without_copies(rows: Floats, labels: Labels) -> tuple[Ints, Labels]:
    """Sort the rows by their content, so that order is of no account, and make copies weights."""
    keys = pd.DataFrame({"class": labels.codes})
    keys["row"] = pd.util.hash_pandas_object(pd.DataFrame(rows), index=False)
    keys["group"] = np.arange(len(rows)) if labels.groups is None else labels.groups
    numbers = keys.groupby(list(keys)).ngroup().to_numpy()
    weights = np.bincount(numbers, labels.weights).astype(float)
    kept = np.unique(numbers, return_index=True)[1][weights > 0]
    floored = np.maximum(weights[weights > 0], LEAST_WEIGHT * weights.mean())
    groups = pd.factorize(keys["group"].to_numpy()[kept])[0]
    return kept, Labels(labels.codes[kept], labels.names, 1, None, floored, groups)


def _worth_of_a_row(labels: Labels) -> float:
    """The rows of a group say much the same, so each counts for a share of one."""
    return max(labels.n_groups / len(labels.codes), LEAST_WORTH)


def _vote_problem(
    rows: Floats, labels: Labels, random: np.random.RandomState
) -> tuple[Floats, VoteProblem, float, bool]:
    """Give a map, the problem in its space, its temperature, and whether it mixes wide rows."""
    rows = rows - rows.mean(axis=0)
    n_taught, is_class = min(len(rows), TEACHER_ROWS), np.eye(labels.codes.max() + 1)[labels.codes]
    basis = _teacher_columns(rows[:n_taught])
    rows, weights = rows @ basis.T, labels.counts / labels.counts.mean()
    taught_labels = with_shares_of(labels, labels.take(np.arange(n_taught)))
    counts = _worth_of_a_row(taught_labels) * taught_labels.counts
    assert taught_labels.groups is not None
    taught = Examples(rows[:n_taught], is_class[:n_taught], counts, taught_labels.groups)
    try:
        teacher = Teacher(taught, dealt_folds(taught_labels, TEACHER_FOLDS, random))
    except DataError:
        if labels.has_large_groups:
            raise DataError("The groups are too few to learn from. Give more, or none.") from None
        teacher = Teacher(taught, [])  # with so few rows, no map is learned
    # Of wide rows only some directions are kept, which should be those that part the classes.
    variances = np.linalg.svd(taught.rows, compute_uv=False) ** 2
    M = teacher.mixing_M if variances[MOST_RANK:].sum() > WIDE_SHARE * variances.sum() else None
    L = _leading_directions(taught.rows, matrix_power(teacher.M if M is None else M, 0.5))
    if n_taught == len(rows):
        sources, made_up = _made_up_rows(rows, L, random)
        rows, weights = np.vstack([rows, made_up]), np.append(weights, weights[sources])
        temperature = TEMPERATURE
        targets = softmax(teacher.logits(rows) / temperature, axis=1)
    else:  # the labels of many rows say more than a teacher that saw few
        temperature, trust = 1.0, n_taught / len(rows)
        targets = trust * softmax(teacher.logits(rows), axis=1) + (1 - trust) * is_class
    arrays = (rows @ L.T, targets.T, weights * len(is_class) / weights.sum())
    points, targets, weights = map(single_precision, arrays)
    is_repeat = pd.DataFrame(np.column_stack([taught.rows, taught.targets])).duplicated()
    codes = np.where(is_repeat, -1, taught_labels.codes)
    return L @ basis, VoteProblem(points, targets, weights, codes), temperature, M is not None


def _teacher_columns(rows: Floats) -> Floats:
    """A map halfway to standardising the columns. A very wide table keeps its main components."""
    spreads = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), np.inf)
    if rows.shape[1] <= TEACHER_COLUMNS:
        return np.diag(spreads**-0.5)
    axes = np.linalg.svd(rows * spreads**-0.5, full_matrices=False)[2][:TEACHER_COLUMNS]
    return axes * spreads**-0.5


def _leading_directions(rows: Floats, L: Floats) -> Floats:
    """Keep the directions in which the mapped rows vary most, at a mean squared distance of 1."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(L @ rows.T)))
    rank = np.clip(np.count_nonzero(variances > 1e-6 * variances[-1]), 1, MOST_RANK)
    return axes[:, ::-1][:, :rank].T @ L / (np.sqrt(2 * variances[-rank:].sum()) or 1.0)


def _made_up_rows(rows: Floats, L: Floats, random: np.random.RandomState) -> tuple[Ints, Floats]:
    """Move rows about as far as a new row would lie from them. Give the rows moved, and where."""
    count = min(MADE_UP_RATIO * len(rows), TOTAL_ROWS - len(rows))
    sources, mapped = np.resize(random.permutation(len(rows)), count), rows @ L.T
    n_near = min(NEIGHBORS, len(rows))
    near = np.argpartition(squared_distances(mapped, mapped), n_near - 1, axis=1)
    first, second = near[sources, random.randint(n_near, size=(2, count))]
    return sources, rows[sources] + JITTER * (rows[first] - rows[second])
