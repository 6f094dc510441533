"""How a table was read, in the form that a model keeps for reading a second file."""

import json
import math
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from goodsim.errors import DataError
from goodsim.io.reading.table import Overrides

POINTS, FRACTION = "points", "fraction"  # 25 % was read as 25, or as 0.25


@dataclass(frozen=True)
class Style:
    """How a column's numbers were written. None stands for what the column did not show."""

    decimal: str | None = None
    percent: str | None = None
    units: list[str] | None = None  # such as currencies, which were dropped
    negative: str | None = None  # "CR" or "DR"
    is_duration: bool | None = None  # which was read as seconds
    sizes: list[float] | None = None  # the least and the greatest of its usual absolute values

    def distance(self, values: np.ndarray) -> float:
        """By how many powers of ten these values lie outside the usual sizes, on average."""
        sizes = _sizes(values)
        if not self.sizes or not len(sizes):
            return 0.0
        return float(
            np.abs(np.log10(sizes) - np.log10(sizes.clip(self.sizes[0], self.sizes[1]))).mean()
        )


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.abs(values[np.isfinite(values) & (values != 0)])


def usual_sizes(values: np.ndarray) -> list[float] | None:
    """The range of the absolute values that are not zero, without a twentieth at each end."""
    sizes = np.sort(_sizes(values))
    outer = len(sizes) // 20
    return [float(sizes[outer]), float(sizes[-1 - outer])] if len(sizes) else None


@dataclass(frozen=True)
class Reading:
    """What a second file may share with the first, and be too short to show."""

    answers: Overrides = field(default_factory=Overrides)
    styles: dict[str, Style] = field(default_factory=dict)  # of each column of numbers

    def as_json(self) -> str:
        answers = {name: value for name, value in _given(self.answers).items() if name != "types"}
        numbers = {name: _given(style) for name, style in self.styles.items()}
        return json.dumps(answers | {"numbers": numbers})

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            answers = json.loads(text)
            styles = {
                name: _checked(Style(**each)) for name, each in answers.pop("numbers").items()
            }
            return cls(Overrides(**answers), styles)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DataError(
                f"The model's record of how its table was read is damaged ({error}). Copy the "
                "model again, or fit it anew."
            ) from None


def _given(record: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if value is not None}


def _checked(style: Style) -> Style:
    low, high = style.sizes or (1, 1)
    if (
        style.decimal not in (None, ".", ",")
        or style.percent not in (None, POINTS, FRACTION)
        or style.negative not in (None, "CR", "DR")
        or not all(isinstance(unit, str) for unit in style.units or ())
        or not 0 < low <= high < math.inf
    ):
        raise ValueError(f"it has {style}")
    return style
