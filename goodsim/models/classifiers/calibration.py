"""Turning scores into probabilities that never contradict them.

A score is stretched by one slope below 0 and another above, and the softmax follows. That keeps a
row's scores in their order, so the likeliest class is the predicted one. Platt's sigmoid has an
intercept instead, which moves the boundary. Only a rare class gets one, as an `offset` that the
model adds to its scores.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from goodsim.solvers.arrays import Floats, Ints

SLOPES = (1e-3, 1e3)
# Draws the two slopes together where one side of 0 has few rows, as much as this many rows would.
PULL_TOGETHER = 0.1


def class_codes(scores: Floats) -> Ints:
    """The position of the class that each row's `decision_function` stands for."""
    return (scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)


def _parts(scores: Floats) -> Floats:
    """The scores' negative and positive parts, over rows × classes × 2."""
    by_class = np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
    return np.stack([np.minimum(by_class, 0.0), np.maximum(by_class, 0.0)], axis=-1)


@dataclass(frozen=True)
class Calibration:
    slope_below: float
    slope_above: float
    offset: float = 0.0  # it is already in the scores that `probabilities` gets

    @classmethod
    def fit(cls, scores: Floats, codes: Ints, weights: Floats, counts: Any = None) -> Self:
        """Minimise the log loss of scores that were given to rows held out from training.

        The rows' `weights` are those of training, for which the boundary is at even odds. `counts`
        says how many rows each stands for, if not one.
        """
        parts = _parts(scores)
        sizes, n_classes = np.bincount(codes, counts), parts.shape[1]
        n_rows = sizes.sum()
        # As in Platt's method, a class of n rows is certain only up to (n + 1) / (n + 2). That
        # imagines two mistakes in all, and more classes share those.
        doubt = 2 / n_classes / (sizes[codes] + 2)
        targets = np.repeat(doubt[:, None] / (n_classes - 1), n_classes, axis=1)
        targets[np.arange(len(codes)), codes] = 1 - doubt
        shares = (weights / (weights.sum() / n_rows or 1.0))[:, None]

        def loss(slopes: Floats) -> tuple[float, Floats]:
            logs, difference = log_softmax(parts @ slopes, axis=1), slopes - slopes[::-1]
            value = PULL_TOGETHER * difference[0] ** 2 / 2 - np.vdot(shares * targets, logs)
            errors = shares * (np.exp(logs) - targets)
            gradient = PULL_TOGETHER * difference + np.tensordot(errors, parts)
            return value / n_rows, gradient / n_rows

        found = minimize(loss, np.ones(2), jac=True, method="L-BFGS-B", bounds=[SLOPES] * 2)
        return cls(*found.x.tolist())

    @classmethod
    def with_offset(cls, scores: Floats, codes: Ints, weights: Floats) -> Self:
        """Fit Platt's sigmoid to two classes, so that the mean probability is the true share."""
        sizes = np.bincount(codes, weights, minlength=2)
        targets = np.where(codes == 1, (sizes[1] + 1) / (sizes[1] + 2), 1 / (sizes[0] + 2))
        terms = np.column_stack([scores, np.ones(len(scores))])

        def loss(line: Floats) -> tuple[float, Floats]:
            odds = terms @ line
            value = weights @ (np.logaddexp(0, odds) - targets * odds)
            return value, (weights * (expit(odds) - targets)) @ terms

        found = minimize(loss, [1, 0], jac=True, method="L-BFGS-B", bounds=[SLOPES, (None, None)])
        slope, intercept = found.x.tolist()
        return cls(slope, slope, intercept / slope)

    def probabilities(self, scores: Floats) -> Floats:
        """Each class's probability, over rows × classes."""
        shares = softmax(_parts(scores) @ [self.slope_below, self.slope_above], axis=1)
        # Scores that differ in their last digits can round to equal probabilities.
        predicted = class_codes(scores)
        tied = np.flatnonzero(shares.argmax(axis=1) != predicted)
        shares[tied, predicted[tied]] = np.nextafter(shares[tied].max(axis=1), 1.0)
        return shares
