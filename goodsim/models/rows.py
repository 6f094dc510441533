"""Counting and picking rows of any kind: an array's, a table's, or a list's items."""

from typing import Any

import numpy as np
from scipy import sparse

from goodsim.solvers.arrays import Ints


def n_rows_of(X: Any) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: slice | Ints) -> Any:
    """Some of the rows, in the same kind of container."""
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if hasattr(X, "shape"):
        return (X.tocsr() if sparse.issparse(X) else X)[rows]
    return [X[at] for at in np.arange(len(X))[rows].tolist()]
