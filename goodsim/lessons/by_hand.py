"""A few points and a 2 × 2 matrix, whose margins can be checked with a pencil."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import pandas as pd

from goodsim.solvers.arrays import Floats
from goodsim.views.drawing import GRID, Drawing


@dataclass(frozen=True, eq=False)
class HandExample:
    """Every point is reasonable. Nothing is embedded or scaled."""

    points: Floats
    signs: Floats
    A: Floats

    @property
    def names(self) -> str:
        return ascii_lowercase[: len(self.points)]

    @property
    def similarities(self) -> Floats:
        return self.points @ self.A @ self.points.T

    @property
    def margins(self) -> Floats:
        return self.signs * (self.similarities @ self.signs) / len(self.signs)

    @property
    def drawing(self) -> Drawing:
        places = np.round((self.points + 1) * GRID / 2)
        return Drawing.of(np.column_stack([places, self.signs > 0]).astype(int).tolist())

    def sums(self, gamma: float) -> pd.DataFrame:
        """Each point's margin and loss, from its similarities and their totals by class."""
        is_own = self.signs[:, None] == self.signs
        columns = {
            "margin": self.margins,
            "loss": np.maximum(1 - self.margins / gamma, 0),
            "own class": (self.similarities * is_own).sum(axis=1),
            "other class": (self.similarities * ~is_own).sum(axis=1),
        } | {
            f"to {name}": column
            for name, column in zip(self.names, self.similarities.T, strict=True)
        }
        table = pd.DataFrame(columns, index=list(self.names))
        written = table.map(lambda value: f"{round(value, 2) + 0.0:.2f}".replace("-", "−"))
        return written.reset_index(names="point")
