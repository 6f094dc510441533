"""A table with its labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from goodsim.errors import DataError


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Attributes `X`, labels `y`, and `notes` on what to know of them.

    `Dataset(X, y)` wraps your own arrays or DataFrame, for `run` and `compare`.
    """

    X: pd.DataFrame
    y: pd.Series
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    name: str = field(default="Your data", kw_only=True)
    # Settings at which a bundled set is learned well, where they differ from the defaults.
    _start: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        X = self.X
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(X).rename(columns=lambda position: f"x{position + 1}")
        labels = pd.DataFrame(self.y).rename(columns={0: "class"})
        if labels.shape[1] != 1:
            raise DataError(f"y has {labels.shape[1]} columns. Give one label for each row.")
        y = labels.iloc[:, 0]
        if len(X) != len(y):
            raise DataError(f"X has {len(X)} rows and y has {len(y)} labels. Give one for each.")
        object.__setattr__(self, "X", X)
        object.__setattr__(self, "y", y)

    def __repr__(self) -> str:
        counts = ", ".join(f"{label}: {size}" for label, size in self.y.value_counts().items())
        return f"<Dataset {self.name}, {len(self.X)} rows × {self.X.shape[1]} ({counts})>"
