"""Encoding a column of dates as cycles and the time elapsed, and one of durations as seconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.solvers.arrays import Floats

PERIODS = {"hour": 1.0, "weekday": 7.0, "season": 365.2425}  # in days
# Over less than this, a cycle only repeats the time elapsed. A table's order must not slip in so.
LEAST_PERIODS, LEAST_PERIODS_OF_ORDER = 0.5, 1.5


def _days(dates: pd.Series) -> Floats:
    return ((dates - pd.Timestamp("2000-01-03")) / pd.Timedelta(days=1)).to_numpy(float)


@dataclass(frozen=True)
class DateEncoder:
    """Gives the sine and cosine of each cycle that the training dates cover, and the days elapsed.

    The days elapsed stay within the training range, and are left out if the dates are the
    table's order, since new rows then come later than any that was seen.
    """

    kind: ClassVar[str] = kinds.DATE
    day_first: bool | None
    cycles: Sequence[str]
    first_day: float
    n_days: float  # 0 without the days elapsed

    @classmethod
    def fit(cls, column: pd.Series, is_order: bool = False) -> Self:
        day_first = kinds.day_is_first(column)
        dates = kinds.dates(column, day_first).dropna()
        days = _days(dates) if len(dates) else np.zeros(1)
        is_order = is_order or kinds.is_in_order(dates)
        span = np.ptp(days) / (LEAST_PERIODS_OF_ORDER if is_order else LEAST_PERIODS)
        covered = [name for name, period in PERIODS.items() if span >= period]
        # Rows that are whole weeks apart all have one weekday and one hour.
        cycles = [name for name in covered if np.ptp(days % PERIODS[name]) > 1e-6]
        return cls(day_first, cycles, days.min(), 0.0 if is_order else np.ptp(days))

    @property
    def parts(self) -> list[str]:
        waves = [f"{name} ({wave})" for name in self.cycles for wave in ("sine", "cosine")]
        return waves if waves and not self.n_days else [*waves, "days elapsed"]

    def transform(self, column: pd.Series) -> Floats:
        days = _days(kinds.dates(column, self.day_first))
        angles = [2 * np.pi * (days / PERIODS[name] % 1) for name in self.cycles]
        waves = [wave(angle).round(9) for angle in angles for wave in (np.sin, np.cos)]
        elapsed = np.clip(days - self.first_day, 0, self.n_days)
        return np.column_stack([*waves, elapsed])[:, : len(self.parts)]


@dataclass(frozen=True)
class DurationEncoder:
    """Gives seconds. It learns nothing, and records that cells such as "5 m" are durations."""

    kind: ClassVar[str] = kinds.DURATION
    parts: ClassVar[list[str]] = ["seconds"]

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        return cls()

    def transform(self, column: pd.Series) -> Floats:
        return kinds.seconds(column)[:, None]
