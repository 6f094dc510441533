"""Nearest rows, with ties going to the earlier one."""

import numpy as np
from scipy.spatial.distance import cdist

from goodsim.solvers.arrays import Floats, Ints, row_blocks, squared_norms

# Values this close, relative to their size, differ by rounding alone.
TIE = 1e-12


def largest_entries(scores: Floats, count: int) -> Ints:
    """For each row, the columns of its `count` largest entries, from the largest down."""
    remaining = scores.copy()
    chosen = np.empty((len(scores), count), dtype=np.intp)
    for rank in range(count):
        best = remaining.max(axis=1, keepdims=True)
        chosen[:, rank] = np.argmax(remaining >= best - TIE * np.abs(best), axis=1)
        remaining[np.arange(len(scores)), chosen[:, rank]] = -np.inf
    return chosen


def nearest_others(X: Floats, count: int) -> Ints:
    """Each row's `count` nearest other rows, by Euclidean distance."""
    nearest = np.empty((len(X), count), dtype=np.intp)
    for block in row_blocks(len(X), len(X)):
        closeness = -cdist(X[block], X, "sqeuclidean")
        np.fill_diagonal(closeness[:, block], -np.inf)
        nearest[block] = largest_entries(closeness, count)
    return nearest


def distance_factors(X: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """U and W such that U Wᵀ holds the squared distances. Centre the rows first, for precision."""
    U = np.column_stack([X, squared_norms(X), np.ones(len(X), X.dtype)])
    return U, np.column_stack([-2 * Y, np.ones(len(Y), Y.dtype), squared_norms(Y)])


def closeness_factors(X: Floats, Y: Floats, squared_reach: float) -> tuple[Floats, Floats]:
    """U and W such that U Wᵀ holds 1 − 2 distance² / reach², which is a similarity."""
    shrink = np.sqrt(2 / squared_reach)
    U, W = distance_factors(shrink * X, shrink * Y)
    W[:, -1] -= 1.0  # U's last column is all ones, so U Wᵀ becomes the distance less 1
    return U, -W


def squared_diameter(X: Floats) -> float:
    U, W = distance_factors(X, X)
    return max(float((U[block] @ W.T).max()) for block in row_blocks(len(X), len(X)))
