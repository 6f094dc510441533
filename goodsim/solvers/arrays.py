"""Array types, and the blocks that keep memory linear in the number of rows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

BLOCK_CELLS = 1 << 20


def row_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Slices of rows, such that a block of `n_columns` columns has about BLOCK_CELLS cells."""
    step = max(1, BLOCK_CELLS // max(1, n_columns))
    for start in range(0, n_rows, step):
        yield slice(start, min(start + step, n_rows))


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("...j,...j->...", rows, rows)


def largest_norm(rows: Floats) -> float:
    return float(np.sqrt(squared_norms(rows).max()))


def largest_product(U: Floats, W: Floats) -> float:
    """The largest absolute entry of U Wᵀ, without building it whole."""
    if U.shape[1] == 1:
        return float(np.abs(U).max() * np.abs(W).max())
    return max(float(np.abs(U[block] @ W.T).max()) for block in row_blocks(len(U), len(W)))
