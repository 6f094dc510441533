"""A `sample_weight`, which says how many rows each row stands for."""

from typing import Any

import numpy as np

from goodsim.errors import DataError
from goodsim.models.columns.embedding import EXACT_ROWS
from goodsim.models.rows import take_rows
from goodsim.models.validation import LARGEST_VALUE, label_array
from goodsim.solvers.arrays import Floats
from goodsim.tables import dense, named_table


def checked_weights(sample_weight: Any, y: Any) -> Floats | None:
    """Check that there is a weight for each label. One number stands for all of them."""
    if sample_weight is None:
        return None
    n_rows = len(label_array(y, y))
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError("sample_weight must be numbers, one for each row.") from None
    if weights.shape not in ((), (n_rows,)):
        raise DataError(
            f"sample_weight has the shape {weights.shape}. Give one weight for each of the "
            f"{n_rows:,} rows."
        )
    weights = np.broadcast_to(weights, n_rows)
    if len(wrong := np.flatnonzero(~((weights >= 0) & (weights <= LARGEST_VALUE)))):
        raise DataError(
            f"The sample_weight of row {wrong[0]} is {weights[wrong[0]]:g}. Make it a number from "
            f"0 to {LARGEST_VALUE:g}."
        )
    if not weights.any():
        raise DataError("Every sample_weight is zero. Give some rows a positive weight.")
    # Shares that add up to 1, as boosting gives, would count as one row, and λ would outweigh it.
    return weights / min(1.0, weights[weights > 0].mean())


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
