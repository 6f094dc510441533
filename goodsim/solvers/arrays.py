"""Array types, and the blocks that keep memory linear in the number of rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goodsim.jobs import checkpoint

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

BLOCK_CELLS = 1 << 20
# As many entries of a product as 20,000 rows have, and a second or two of work.
MOST_ENTRIES = 400_000_000


def row_blocks(n_rows: int, n_columns: int, cells: int | None = None) -> Iterator[slice]:
    """Slices of rows, such that a block of `n_columns` columns has about `cells`, or BLOCK_CELLS.

    There is a checkpoint before each, so every loop over blocks can be stopped.
    """
    step = max(1, (cells or BLOCK_CELLS) // max(1, n_columns))
    for start in range(0, n_rows, step):
        checkpoint()
        yield slice(start, min(start + step, n_rows))


def single_precision(values: Any) -> Floats:
    """A contiguous copy that multiplies twice as fast."""
    return np.ascontiguousarray(values, np.float32)


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("...j,...j->...", rows, rows)


def squared_distances(first: Floats, second: Floats) -> Floats:
    """From each row of the first to each of the second, in the precision that they have."""
    squares = first @ (-2 * second.T)
    squares += squared_norms(first)[:, None]
    squares += squared_norms(second)
    return np.maximum(squares, 0, out=squares)


def largest_norm(rows: Floats) -> float:
    return float(np.sqrt(squared_norms(rows).max()))


def row_span(rows: Floats, tolerance: float) -> Floats:
    """Orthonormal rows that span these, less directions below this share of the strongest."""
    _, singular, basis = np.linalg.svd(rows, full_matrices=False)
    return basis[singular > tolerance * singular[0]]


def largest_product(U: Floats, W: Floats) -> float:
    """The largest absolute entry of U Wᵀ, without building it whole."""
    if U.shape[1] == 1:
        return float(np.abs(U).max() * np.abs(W).max())
    return max(float(np.abs(U[block] @ W.T).max()) for block in row_blocks(len(U), len(W)))


def product_bound(U: Floats, W: Floats) -> float:
    """The largest absolute entry of U Wᵀ, or a bound on it if MOST_ENTRIES do not settle it.

    No entry is larger than the lengths of its two rows multiplied, so long rows are tried first.
    """
    if U.shape[1] == 1 or len(U) * len(W) <= BLOCK_CELLS:
        return largest_product(U, W)
    # With U Wᵀ = P Σ Qᵀ, the factors P √Σ and Q √Σ have about the shortest rows that give it.
    (U_basis, U_core), (W_basis, W_core) = np.linalg.qr(U), np.linalg.qr(W)
    P, singular, Q = np.linalg.svd(U_core @ W_core.T, full_matrices=False)
    U, W = U_basis @ (P * np.sqrt(singular)), W_basis @ (Q.T * np.sqrt(singular))
    U, W = (rows[np.argsort(-squared_norms(rows))] for rows in (U, W))
    U_lengths, W_lengths = np.sqrt(squared_norms(U)), np.sqrt(squared_norms(W))
    largest, n_entries = 0.0, 0
    for block in row_blocks(len(U), len(W)):
        bounds = U_lengths[block.start] * W_lengths
        if bounds[0] <= largest or n_entries > MOST_ENTRIES:
            return max(largest, float(bounds[0]))
        products = U[block] @ W[: np.count_nonzero(bounds > largest)].T
        largest, n_entries = max(largest, float(np.abs(products).max())), n_entries + products.size
    return largest
