"""Bringing columns into the unit ball. Each scaler is fitted on training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goodsim.solvers.arrays import Floats, squared_norms

# Scaled values are clipped only at this size, so that a row's squared length cannot overflow.
LARGEST_SCALED = 1e40


@dataclass(frozen=True)
class BoxScaler:
    """Fills gaps with the median, and takes each of d columns to [−1/d, 1/d].

    scikit-learn's MinMaxScaler would take a column of tiny values for a constant one.
    """

    medians: Floats
    centres: Floats
    half_ranges: Floats

    @classmethod
    def fit(cls, X: Floats) -> Self:
        low, medians, high = np.zeros((3, X.shape[1]))
        for position, column in enumerate(X.T):
            halves = column[~np.isnan(column)] / 2  # so that no sum overflows
            if len(halves):
                low[position], high[position] = halves.min(), halves.max()
                medians[position] = np.median(halves, overwrite_input=True)
        return cls(2 * medians, low + high, high - low)

    def transform(self, X: Floats) -> Floats:
        filled = np.where(np.isnan(X), self.medians, X)
        with np.errstate(over="ignore"):
            scaled = np.divide(
                filled - self.centres,
                self.half_ranges,
                out=np.zeros(X.shape),
                where=self.half_ranges > 0,
            )
        return np.clip(scaled, -LARGEST_SCALED, LARGEST_SCALED) / X.shape[1]


@dataclass(frozen=True)
class SphereScaler:
    """Appends a constant, which acts as an intercept, and divides each row by its length."""

    constant: float

    @classmethod
    def fit(cls, X: Floats) -> Self:
        return cls(float(np.sqrt(squared_norms(X).mean())))

    def transform(self, X: Floats) -> Floats:
        extended = np.column_stack([X / self.constant, np.ones(len(X))])
        return extended / np.sqrt(squared_norms(extended))[:, None]
