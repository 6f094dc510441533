"""A `sample_weight`, which says how many rows each row stands for."""

from typing import Any

import numpy as np

from goodsim.models.columns.embedding import EXACT_ROWS
from goodsim.models.validation import checked_weights, label_array
from goodsim.solvers.arrays import Floats
from goodsim.tables import dense, named_table, take_rows


def without_weightless_rows(X: Any, y: Any, sample_weight: Any) -> tuple[Any, Any, Floats | None]:
    """Leave out the rows of weight 0, so that they add no class, category or landmark."""
    weights = checked_weights(sample_weight, y)
    if weights is None or weights.all():
        return X, y, weights
    if (table := named_table(X)) is None:
        table = dense(X) if hasattr(X, "shape") or isinstance(X, list | tuple) else np.asarray(X)
    kept = np.flatnonzero(weights)
    return take_rows(table, kept), label_array(table, y)[kept], weights[kept]


def repeated_rows(rows: Floats, weights: Floats | None) -> Floats:
    """Each row as often as its weight says, rounded down, and at least once.

    Where that would be too many rows to embed exactly, the copies are cut in proportion.
    """
    if weights is None:
        return rows
    copies = np.maximum(weights - 1, 0.0)
    room = EXACT_ROWS - len(rows) if len(rows) <= EXACT_ROWS else len(rows)
    if copies.sum() > room:
        copies *= room / copies.sum()
    return np.repeat(rows, 1 + copies.astype(np.intp), axis=0)
