"""Encoding a column of durations as seconds."""

from dataclasses import dataclass
from typing import ClassVar, Self

import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.solvers.arrays import Floats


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
