"""A few eigenpairs of a large symmetric matrix, by SciPy's Lanczos method."""

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from goodsim.solvers.arrays import Floats

# With fewer rows than this, in all or for each eigenpair, LAPACK is as quick.
FEWEST_ROWS, FEWEST_ROWS_PER_PAIR = 1200, 12
MAX_RESTARTS = 30
# Eigenvalues within this share of each other count as one that is repeated.
REPEATED = 1e-6


def largest_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """Give the values, largest first, and their vectors; or None where LAPACK would do better."""
    if len(matrix) < max(FEWEST_ROWS, FEWEST_ROWS_PER_PAIR * count):
        return None
    # The time goes in reading the matrix, and dsymv reads half of it.
    operator = LinearOperator(matrix.shape, lambda v: dsymv(1.0, matrix.T, v), dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(len(matrix))
    try:
        values, vectors = eigsh(operator, count, which="LA", v0=start, maxiter=MAX_RESTARTS)
    except ArpackError:
        return None
    # The method can miss some copies of a repeated eigenvalue.
    is_repeated = (values[:-1] > values[1:] * (1 - REPEATED)) & (values[1:] > 1e-14 * values[-1])
    return None if is_repeated.any() else (values[::-1], vectors[:, ::-1])
