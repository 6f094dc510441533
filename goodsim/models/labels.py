"""Rows' classes, seen as one against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from goodsim.errors import DataError
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import reasonable_points
from goodsim.text import first_few


@dataclass(frozen=True)
class Labels:
    codes: Ints  # positions in `names`
    names: tuple[object, ...]
    positive: int  # the class that is ℓ = +1
    balanced: bool = False

    @property
    def are_many(self) -> bool:
        return len(self.names) > 2

    @cached_property
    def signs(self) -> Floats:
        return np.where(self.codes == self.positive, 1.0, -1.0)

    @property
    def orientation(self) -> float:
        """−1 where `signs` are the opposite of the estimators', for which ℓ = +1 comes second."""
        return -1.0 if self.positive == 0 and not self.are_many else 1.0

    def reasonable(self, tau: float, seed: int) -> Ints:
        """The rows that the estimators draw, whichever of two classes is called positive."""
        return reasonable_points(self.orientation * self.signs, tau, np.random.RandomState(seed))

    @property
    def commonest(self) -> int:
        return int(np.bincount(self.codes).argmax())

    @property
    def pair(self) -> tuple[object, object]:
        """What ℓ = −1 and ℓ = +1 are called."""
        negative = "the rest" if self.are_many else self.names[1 - self.positive]
        return negative, self.names[self.positive]

    @cached_property
    def balancing_weights(self) -> Floats:
        sizes = np.bincount(self.codes)
        return len(self.codes) / (np.count_nonzero(sizes) * sizes[self.codes])

    @cached_property
    def weights(self) -> Floats:
        return self.balancing_weights if self.balanced else np.ones(len(self.codes))

    def seen_as(self, positive_class: str | None, class_weight: str | None) -> Self:
        names = [str(name) for name in self.names]
        if positive_class is not None and positive_class not in names:
            raise DataError(
                f"There is no class {positive_class!r}. Choose from {first_few(names, 12)}."
            )
        positive = self.positive if positive_class is None else names.index(positive_class)
        return replace(self, positive=positive, balanced=bool(class_weight))

    def take(self, rows: Ints) -> Self:
        return replace(self, codes=self.codes[rows])

    @cached_property
    def sides(self) -> list[Self]:
        """One for each A that these rows train."""
        if not self.are_many:
            return [self]
        return [replace(self, positive=int(code)) for code in np.unique(self.codes)]

    def decide(self, scores: Sequence[Floats]) -> Ints:
        """Classes, from the scores of each of `sides`."""
        if not self.are_many:
            return np.where(scores[0] > 0, self.positive, 1 - self.positive)
        return np.array([side.positive for side in self.sides])[np.argmax(scores, axis=0)]

    def accuracy(self, predicted: Ints) -> Floats:
        """Along the last axis; balanced if the classes are."""
        return (predicted == self.codes) @ self.weights / len(self.codes)

    def balanced_accuracy(self, predicted: Ints) -> float:
        return float((predicted == self.codes) @ self.balancing_weights / len(self.codes))
