"""A hinge loss with any penalty on many rows, solved exactly for the few near the margin.

A sample's solution says roughly where the margin is. Rows well to one side of it are pooled into a
few mean rows, whose loss equals theirs as long as they stay on that side. Any that cross are taken
out of the pools, and it is solved again (after Portnoy and Koenker's preprocessing).
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from goodsim.jobs import checkpoint
from goodsim.solvers.arrays import Floats

SAMPLE_STEP = 6
POOLS = 64
MAX_ROUNDS = 30
# With fewer rows than this, pooling would leave most of them free.
DIRECT_ROWS, DIRECT_ROWS_PER_COLUMN = 5000, 300

Optimum = tuple[Floats, Floats]  # v and the multipliers
Solver = Callable[[Floats, Floats, float], Optimum]  # from rows, their weights and ρ


def is_worth_pooling(Z: Floats, rows_per_column: int = DIRECT_ROWS_PER_COLUMN) -> bool:
    return len(Z) > DIRECT_ROWS + rows_per_column * Z.shape[1]


def solve_with_pooling(
    solve: Solver,
    Z: Floats,
    weights: Floats,
    rho: float,
    W: Floats | None = None,
    rows_per_column: int = DIRECT_ROWS_PER_COLUMN,
) -> Optimum:
    """Give what `solve` would, pooling rows if they are many. The margins are Z v, or Z Wᵀ v."""
    if not is_worth_pooling(Z, rows_per_column):
        return solve(Z, weights, rho)

    def margins_of(v: Floats) -> Floats:
        return Z @ (v if W is None else v @ W)

    n_rows, width = Z.shape
    sample = np.sort(np.random.default_rng(0).choice(n_rows, n_rows // SAMPLE_STEP, replace=False))
    v, _ = solve_with_pooling(solve, Z[sample], weights[sample], rho, W, rows_per_column)
    # A sample of n rows misplaces about √(width / n) of all rows.
    band = min(n_rows - 1, int(3 * n_rows * np.sqrt(width / len(sample))))
    margins = margins_of(v)
    is_short = margins < 1
    is_free = np.zeros(n_rows, dtype=bool)
    is_free[np.argpartition(np.abs(margins - 1), band)[:band]] = True
    rows = np.arange(n_rows)
    for _ in range(MAX_ROUNDS):
        checkpoint()
        group = np.where(is_free, 2 * POOLS + np.cumsum(is_free), rows % POOLS + POOLS * is_short)
        _, group = np.unique(group, return_inverse=True)
        totals = np.bincount(group, weights).astype(np.float64)
        shares = weights / totals[group]
        means = sparse.csc_array((shares, group, np.arange(n_rows + 1))) @ Z
        # The solver divides the loss by its own number of rows.
        v, pooled = solve(means, totals, rho * n_rows / len(means))
        margins = margins_of(v)
        crossed = ~is_free & np.where(is_short, margins > 1, margins < 1)
        if not crossed.any():
            break
        is_free |= crossed
    return v, pooled[group] * shares
