"""A table with its labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from goodsim.errors import DataError
from goodsim.rules import whole_number
from goodsim.solvers.sampling import stratified_order
from goodsim.text import cell, html_table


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
    _start: Mapping[str, Any] | None = field(default=None, kw_only=True)
    # A sample's rows, as positions in the whole table.
    _sampled: np.ndarray | None = field(default=None, kw_only=True)
    # For a file: each row's line in it, and, where they are wanted, its cells as written.
    _lines: np.ndarray | None = field(default=None, kw_only=True)
    _written: pd.DataFrame | None = field(default=None, kw_only=True)
    # Of both axes, for drawn points, whose picture must hold still as they are added.
    _limits: tuple[float, float] | None = field(default=None, kw_only=True)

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

    def sample(self, size: int) -> "Dataset":
        """At most this many rows, in order, with the classes' shares kept. Always the same ones."""
        whole_number(1).check("size", size)
        if len(self.X) <= size:
            return self
        codes, _ = pd.factorize(self.y, sort=True)
        rows = np.sort(stratified_order(codes, np.random.RandomState(0))[:size])
        note = f"This is a stratified sample: {size:,} of {len(self.X):,} rows."
        return replace(
            self,
            X=self.X.iloc[rows],
            y=self.y.iloc[rows],
            notes=(*self.notes, note),
            _lines=None if self._lines is None else self._lines[rows],
            _sampled=self._row_numbers[rows],
        )

    @property
    def _row_numbers(self) -> np.ndarray:
        return np.arange(len(self.X)) if self._sampled is None else self._sampled

    def _repr_html_(self) -> str:
        corner = pd.concat([self.y[:5], self.X.iloc[:5, :12]], axis=1)
        rows = (map(cell, row) for row in corner.to_numpy(object))
        return html_table(
            corner.columns,
            rows,
            [f"{repr(self)[1:-1]}. These are its first rows and columns.", *self.notes],
        )

    def __repr__(self) -> str:
        counts = ", ".join(f"{label}: {size}" for label, size in self.y.value_counts().items())
        return f"<Dataset {self.name}, {len(self.X)} rows × {self.X.shape[1]} ({counts})>"
