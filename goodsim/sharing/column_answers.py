"""What a visitor has said about a file's columns, carried from one reading of it to the next."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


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
        return ColumnAnswers(
            self.label and names.get(self.label, self.label), self.threshold, types
        )

    def about(self, names: Collection[str]) -> "ColumnAnswers":
        """The answers about these columns alone."""
        types = {name: kind for name, kind in self.types.items() if name in names}
        if self.label in names:
            return ColumnAnswers(self.label, self.threshold, types)
        return ColumnAnswers(types=types)

    def over(self, earlier: "ColumnAnswers") -> "ColumnAnswers":
        """These answers, and the earlier ones to any question that these leave open."""
        labelled = self if self.label else earlier
        return ColumnAnswers(labelled.label, labelled.threshold, {**earlier.types, **self.types})
