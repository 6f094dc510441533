"""Bringing columns into the unit ball. Each scaler is fitted on training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from goodsim.solvers.arrays import Floats, Ints, row_blocks, squared_norms

# Scaled values are clipped only at this size, so that a row's squared length cannot overflow.
LARGEST_SCALED = 1e40
ROBUST_BOUND = 3.0
# The half range of a typical column, in units of its interquartile range.
USUAL_HALF_RANGE = 2.0


def _halved_columns(X: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield some columns' positions, and a row of each one's values, halved so no sum overflows.

    Gaps are left out, so a column that has any comes alone.
    """
    has_gaps = np.isnan(X).any(axis=0)
    whole = np.flatnonzero(~has_gaps)
    for block in row_blocks(len(whole), len(X)):
        yield whole[block], X.T[whole[block]] / 2
    for position in np.flatnonzero(has_gaps):
        if len(values := X[~np.isnan(X[:, position]), position]):
            yield np.array([position]), values[None] / 2


@dataclass(frozen=True)
class BoxScaler:
    """Fills gaps with the median, and takes each of d columns to [−1/d, 1/d].

    scikit-learn's MinMaxScaler would take a column of tiny values for a constant one.
    """

    medians: Floats
    centres: Floats
    half_ranges: Floats

    @classmethod
    def fit(cls, X: Floats, vector_columns: Sequence[int] = ()) -> Self:
        """Fit on these rows. All `vector_columns` get one scale, which keeps their geometry."""
        low, medians, high = np.zeros((3, X.shape[1]))
        for columns, halves in _halved_columns(X):
            low[columns], high[columns] = halves.min(axis=1), halves.max(axis=1)
            medians[columns] = np.median(halves, axis=1, overwrite_input=True)
        at = [place for place in vector_columns if high[place] > low[place]]
        low[at], medians[at], high[at] = -USUAL_HALF_RANGE / 2, 0.0, USUAL_HALF_RANGE / 2
        return cls(2 * medians, low + high, high - low)

    def filled(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), self.medians, X)

    def transform(self, X: Floats) -> Floats:
        scaled, varies = np.zeros(X.shape), self.half_ranges > 0
        with np.errstate(over="ignore"):
            np.divide(self.filled(X) - self.centres, self.half_ranges, out=scaled, where=varies)
        return np.clip(scaled, -LARGEST_SCALED, LARGEST_SCALED) / X.shape[1]

    def outside_range(self, X: Floats) -> Floats:
        """How far each cell lies outside its column's training range, as a share of that range.

        It is 0 within the range, and in a column that did not vary; and NaN for a gap.
        """
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            excess = (np.abs(X - self.centres) / self.half_ranges - 1) / 2
        return np.where(self.half_ranges > 0, np.maximum(excess, 0.0), 0.0)


@dataclass(frozen=True)
class RobustScaler(BoxScaler):
    """Fills gaps with the median, and scales by the quartiles, which a few outliers do not move.

    With z = (x − median) / interquartile range, a value becomes z / √(1 + z² / 9), so none is
    beyond ±3. A column of 0 and 1 stays as it is, and so do a vector's. The training range is
    kept for `outside_range`.
    """

    half_spreads: Floats  # half the interquartile range, or a quarter of the range where that is 0
    is_indicator: Floats  # 1 or 0; or −1 for a vector's columns

    @classmethod
    def fit(cls, X: Floats, vector_columns: Sequence[int] = ()) -> Self:
        box = BoxScaler.fit(X, vector_columns)
        half_spreads, is_indicator = np.zeros((2, X.shape[1]))
        for columns, halves in _halved_columns(X):
            is_binary = ((halves == 0) | (halves == 0.5)).all(axis=1)
            is_indicator[columns] = is_binary & (box.half_ranges[columns] > 0)
            rest = columns[~is_binary]
            lower, upper = np.quantile(halves[~is_binary], [0.25, 0.75], axis=1)
            half_spreads[rest] = np.where(upper > lower, upper - lower, box.half_ranges[rest] / 2)
        is_indicator[list(vector_columns)] = -1
        return cls(box.medians, box.centres, box.half_ranges, half_spreads, is_indicator)

    def transform(self, X: Floats) -> Floats:
        scaled, at = self.filled(X), np.flatnonzero(self.is_indicator == 0)
        with np.errstate(over="ignore"):
            z = scaled[:, at] / 2 - self.medians[at] / 2
            z /= np.where(self.half_spreads > 0, self.half_spreads, np.inf)[at]
        np.clip(z, -LARGEST_SCALED, LARGEST_SCALED, out=z)
        bounds = np.where(self.is_indicator < 0, LARGEST_SCALED, ROBUST_BOUND)
        np.clip(scaled, -bounds, bounds, out=scaled)
        scaled[:, at] = z / np.sqrt(1 + (z / ROBUST_BOUND) ** 2)
        return scaled

    def inverse_transform(self, scaled: Floats) -> Floats:
        """The raw values of scaled ones. One that no raw value reaches is put very far out."""
        shares = np.clip(scaled / ROBUST_BOUND, -0.9999, 0.9999)
        z = ROBUST_BOUND * shares / np.sqrt(1 - shares**2)
        return np.where(self.is_indicator, scaled, self.medians + 2 * self.half_spreads * z)


ATTRIBUTE_SCALERS: dict[str, type[BoxScaler]] = {"range": BoxScaler, "robust": RobustScaler}


@dataclass(frozen=True)
class SphereScaler:
    """Appends a constant, which acts as an intercept, and divides each row by its length."""

    constant: float

    @classmethod
    def fit(cls, X: Floats) -> Self:
        return cls(float(np.sqrt(squared_norms(X).mean())))

    def transform(self, X: Floats) -> Floats:
        extended = np.ones((len(X), X.shape[1] + 1))
        np.divide(X, self.constant, out=extended[:, :-1])
        extended /= np.sqrt(squared_norms(extended))[:, None]
        return extended
