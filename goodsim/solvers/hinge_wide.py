"""The hinge problem on rows with about as many columns as there are rows.

An interior point would factorise a matrix of that size at each of some thirty steps. libsvm finds
which rows lie on the margin far sooner, and one linear system then puts them exactly there. The
result is only a proposal: the caller checks its duality gap.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from sklearn import config_context
from sklearn.svm import SVC

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats

# On narrower rows the interior point is quick enough.
FEWEST_COLUMNS, MOST_ROWS, MOST_ROWS_PER_COLUMN = 110, 3000, 2
# libsvm slows down as C = c / (2Nρ) grows. From about this C for each row, it is the slower way.
LARGEST_C_PER_ROW = 1.0
LIBSVM_TOLERANCE = 5e-3
MAX_ROUNDS = 20
# Copies of a row make the system singular. This much is added, and its effect refined away.
JITTER, REFINEMENTS = 1e-11, 4
SLACK = 1e-11


def is_wide(Z: Floats, weights: Floats, rho: float) -> bool:
    """Whether `propose_multipliers` is worth trying, on rows no longer than 1."""
    n_rows, width = Z.shape
    cost = weights.mean() / (2 * n_rows * rho)
    has_few_rows = n_rows <= min(MOST_ROWS, MOST_ROWS_PER_COLUMN * width)
    return width >= FEWEST_COLUMNS and has_few_rows and cost <= LARGEST_C_PER_ROW * n_rows


def propose_multipliers(Z: Floats, weights: Floats, rho: float) -> Floats:
    """Multipliers a at or near the optimum, where v = Zᵀa / (2Nρ)."""
    padded, scale = np.pad(Z, [(0, 1), (0, 0)]), 2 * len(Z) * rho
    gram = padded @ padded.T
    limits = weights / scale
    return scale * _polished(gram[:-1, :-1], limits, _by_libsvm(gram, limits))


def _by_libsvm(gram: Floats, limits: Floats) -> Floats:
    """Maximise Σa − aᵀ gram a / 2 over 0 ≤ a ≤ limits, roughly.

    libsvm always has an intercept. The gram's last row, of zeros, pins it at −1: it is of the other
    class, and too dear to misplace. The real rows must then reach 2, so all is twice as large.
    """
    size = len(limits)
    signs, costs = np.append(np.ones(size), -1.0), np.append(2 * limits, 4 * limits.sum())
    svm = SVC(kernel="precomputed", tol=LIBSVM_TOLERANCE)
    with config_context(assume_finite=True):
        svm.fit(gram, signs, costs)
    multipliers = np.zeros(size + 1)
    multipliers[svm.support_] = np.abs(svm.dual_coef_[0]) / 2
    return np.minimum(multipliers[:size], limits)


def _polished(gram: Floats, limits: Floats, a: Floats) -> Floats:
    """Put the rows with free multipliers on the margin, until no row is on the wrong side."""
    is_free = (a > 0) & (a < limits)
    for _ in range(MAX_ROUNDS):
        checkpoint()
        free = np.flatnonzero(is_free)
        if len(free):
            try:
                factor = cho_factor(gram[np.ix_(free, free)] + JITTER * np.eye(len(free)))
            except LinAlgError:
                break
            for _ in range(REFINEMENTS):
                a[free] += cho_solve(factor, 1 - (gram @ a)[free], check_finite=False)
        is_beyond = (a < 0) | (a > limits)
        a = np.clip(a, 0.0, limits)
        if is_beyond.any():
            is_free &= ~is_beyond
            continue
        margins = gram @ a
        is_misplaced = ~is_free & np.where(a > 0, margins > 1 + SLACK, margins < 1 - SLACK)
        if not is_misplaced.any():
            break
        is_free |= is_misplaced
    return a
