"""What a visitor has said about a file's columns, carried from one reading of it to the next."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd


@dataclass(frozen=True)
class ColumnAnswers:
    """The label with its cut, and the types, each by its column's name."""

    label: str | None = None
    threshold: float | None = None
    types: Mapping[str, str] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*filter(None, [self.label]), *self.types]))

    def renamed(self, names: Mapping[str, str]) -> "ColumnAnswers":
        """The same answers, with the columns in `names` under their new names."""
        types = {names.get(name, name): kind for name, kind in self.types.items()}
        label = self.label and names.get(self.label, self.label)
        return ColumnAnswers(label, self.threshold, types)

    def about(self, names: Collection[str]) -> "ColumnAnswers":
        """The answers about these columns alone."""
        types = {name: kind for name, kind in self.types.items() if name in names}
        return replace(self if self.label in names else ColumnAnswers(), types=types)

    def over(self, earlier: "ColumnAnswers") -> "ColumnAnswers":
        """These answers, and the earlier ones to any question that these leave open."""
        labelled = self if self.label else earlier
        return ColumnAnswers(labelled.label, labelled.threshold, {**earlier.types, **self.types})


def even_cut(values: pd.Series) -> float:
    """A round threshold that comes near to halving the rows. The values must differ."""
    shares = values.value_counts(normalize=True).sort_index().cumsum().iloc[:-1]
    middle = float((shares - 0.5).abs().idxmin())
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    inside = (cut for cut in rounded if values.min() <= cut < values.max())
    return next(cut for cut in inside if abs((values <= cut).mean() - shares[middle]) < 0.02)
