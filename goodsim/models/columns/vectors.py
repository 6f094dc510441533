"""Encoding a column of vectors as one block of numbers, which keeps their geometry."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.solvers.arrays import Floats, squared_norms

# The variance of a column of numbers once it is scaled by its quartiles.
COLUMN_VARIANCE = 0.5


def centre_and_scale(rows: Floats) -> tuple[Floats, float]:
    """The mean, and the one factor by which a block of d columns varies as much as √d others.

    As d, it would drown the table's other columns. As one, they would drown it.
    """
    centre = rows.mean(axis=0)
    variance = squared_norms(rows - centre).mean() if np.ptp(rows, axis=0).any() else np.inf
    return centre, float(np.sqrt(COLUMN_VARIANCE * np.sqrt(rows.shape[1]) / variance))


@dataclass(frozen=True, eq=False)
class VectorEncoder:
    """Centres the vectors, and multiplies all their coordinates by one factor."""

    kind: ClassVar[str] = kinds.VECTOR
    centre: Floats
    scale: float

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        rows = kinds.vectors(column)
        present = rows[~np.isnan(rows).any(axis=1)]
        present = present if present.size else np.zeros((1, rows.shape[1] or 1))
        return cls(*centre_and_scale(present))

    @property
    def parts(self) -> list[str]:
        return [str(place + 1) for place in range(len(self.centre))]

    def transform(self, column: pd.Series) -> Floats:
        return (kinds.vectors(column, len(self.centre)) - self.centre) * self.scale

    def inverse_transform(self, rows: Floats) -> np.ndarray:
        return kinds.as_cells(rows / (self.scale or 1) + self.centre)
