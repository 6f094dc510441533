"""A few eigenpairs of a large symmetric matrix, by the block Lanczos method.

SciPy's ARPACK multiplies one vector at a time, which waits on memory and takes three times as
long. It can also miss a repeated eigenvalue. A block finds as many copies as it has vectors.
"""

import numpy as np
from scipy.linalg import eigh, qr

from goodsim.solvers.arrays import Floats
from goodsim.work import checkpoint

BLOCK = 32
BLOCKS_BETWEEN_CHECKS = 2
# With fewer rows than this, in all or for each eigenpair, LAPACK is as quick.
FEWEST_ROWS, FEWEST_ROWS_PER_PAIR = 1200, 12
# Of a residual, relative to the largest eigenvalue. It is about what LAPACK leaves.
TOLERANCE = 1e-14


def largest_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """The values, largest first, and their vectors; or None where LAPACK would do better."""
    size = len(matrix)
    if size < max(FEWEST_ROWS, FEWEST_ROWS_PER_PAIR * count):
        return None
    basis, images = np.empty((2, size // 3, size))  # as rows
    block = np.random.default_rng(0).standard_normal((BLOCK, size))
    for n_blocks in range(1, len(basis) // BLOCK + 1):
        checkpoint()
        start, end = (n_blocks - 1) * BLOCK, n_blocks * BLOCK
        for _ in range(2):  # once leaves rounding errors, which would grow
            block = block - (block @ basis[:start].T) @ basis[:start]
            block = qr(block.T, mode="economic", check_finite=False)[0].T
        basis[start:end] = block
        images[start:end] = block = block @ matrix
        if end >= 2 * count and n_blocks % BLOCKS_BETWEEN_CHECKS == 0:
            values, mixtures = eigh(basis[:end] @ images[:end].T, driver="evd")
            values, mixtures = values[::-1][:count], mixtures[:, ::-1][:, :count].T
            vectors = mixtures @ basis[:end]
            residuals = np.linalg.norm(mixtures @ images[:end] - values[:, None] * vectors, axis=1)
            if residuals.max() <= TOLERANCE * values[0]:
                return None if _may_miss_copies(values) else (values, vectors.T)
    return None


def _may_miss_copies(values: Floats) -> bool:
    """Whether a value fills a whole block, which is as many copies as the method can find."""
    is_repeated = values[BLOCK - 1 :] > values[: 1 - BLOCK] * (1 - 1e-6)
    return bool((is_repeated & (values[BLOCK - 1 :] > TOLERANCE * values[0])).any())
