"""Intervals and tests on held-out rows: exact on one split, and corrected over several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import bdtr, betaincinv, stdtr, stdtrit

from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.text import percent

LEVEL = 0.05
FLIPS = 100_000


@dataclass(frozen=True)
class Accuracy:
    """A share of rows, with its 95 % Clopper–Pearson interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, correct: Bools, groups: Ints | None = None) -> Self:
        """With `groups`, whose rows tend to be right together, the interval is wider."""
        value = float(correct.mean())
        n_rows = len(correct) if groups is None else _effective_rows(correct, groups)
        hits = round(value * n_rows)
        low = betaincinv(hits, n_rows - hits + 1, LEVEL / 2) if hits else 0.0
        high = betaincinv(hits + 1, n_rows - hits, 1 - LEVEL / 2) if hits < n_rows else 1.0
        return cls(value, float(low), float(high))

    @property
    def interval(self) -> str:
        return f"{100 * self.low:.1f} to {percent(self.high)}"

    def __str__(self) -> str:
        return f"{percent(self.value)} ({self.interval})"


def sums_by_group(values: Floats, groups: Ints | None) -> Floats:
    if groups is None:
        return values
    return np.bincount(np.unique(groups, return_inverse=True)[1], values).astype(float)


def _effective_rows(correct: Bools, groups: Ints) -> int:
    """As many independent rows as would give the same variance, and no fewer than the groups."""
    value = correct.mean()
    excesses = sums_by_group(correct - value, groups)
    variance = excesses @ excesses / len(correct) ** 2
    n_rows = value * (1 - value) / variance if variance else 0
    return round(np.clip(n_rows, len(excesses), len(correct)))


@dataclass(frozen=True)
class MeanOverSplits:
    """A mean over random splits of one table, its 95 % interval, and a two-sided t-test of 0.

    The splits share rows, so the mean's variance is not s²/J but s² (1/J + n_test/n_train):
    Nadeau and Bengio's correction.
    """

    value: float
    std: float
    low: float
    high: float
    p: float

    @classmethod
    def of(cls, shares: Floats, n_train: float, n_test: float) -> Self:
        mean, std, freedom = float(np.mean(shares)), float(np.std(shares, ddof=1)), len(shares) - 1
        # Counts of rows often tie by chance, and a spread of 0 would make any difference certain.
        error = max(std, 1 / n_test) * (1 / len(shares) + n_test / n_train) ** 0.5
        reach = error * float(stdtrit(freedom, 1 - LEVEL / 2))
        p = 2 * float(stdtr(freedom, -abs(mean) / error))
        return cls(mean, std, mean - reach, mean + reach, p)


def mcnemar(wins: int, losses: int) -> float:
    """Give the exact two-sided p-value, from the rows that only one classifier gets right."""
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def holm(p_values: Sequence[float]) -> Floats:
    """Adjust p-values so that LEVEL bounds the chance of any false finding among them."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def sign_flip(differences: Floats) -> float:
    """Give a two-sided p-value for weighted paired differences, from seeded sign flips."""
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    heads = np.random.RandomState(0).binomial(counts, 0.5, (FLIPS, len(counts)))
    as_uneven = np.abs((2 * heads - counts) @ sizes) >= abs(differences.sum()) - 1e-9
    return float((as_uneven.sum() + 1) / (FLIPS + 1))
