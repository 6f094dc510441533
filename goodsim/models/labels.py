"""Rows' classes, and how many classes become problems of one class against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from goodsim import limits
from goodsim.errors import DataError
from goodsim.lazy import cached_property
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import balanced_weights, reasonable_points, signed_votes
from goodsim.text import first_few

ROWS_PER_LARGE_GROUP = 1.25


@dataclass(frozen=True)
class Labels:
    """Each row's class, with the choice of the positive class and the classes' weights."""

    codes: Ints  # positions in `names`
    names: tuple[object, ...]
    positive: int  # the class that is ℓ = +1
    class_weight: Any = None  # as SLLC takes it
    # These have a value for each row, or are None.
    sample_weight: Floats | None = None
    groups: Ints | None = None  # rows with the same number stay on one side of every split
    order: Ints | None = None  # ranks in time: the rows held out are later than those fitted on

    @classmethod
    def from_codes(
        cls,
        classes: np.ndarray,
        codes: Ints,
        class_weight: Any = None,
        sample_weight: Floats | None = None,
    ) -> Self:
        """Make an estimator's labels, and check their number and their weights."""
        limits.check_classes(len(classes))
        labels = cls(codes, tuple(classes.tolist()), 1, class_weight, sample_weight)
        labels.weights  # noqa: B018  (refuses a wrong class_weight before any work is done)
        return labels

    @cached_property
    def classes(self) -> np.ndarray:
        return np.array(self.names)

    @property
    def y(self) -> np.ndarray:
        """Each row's label, as an estimator takes it."""
        return self.classes[self.codes]

    @property
    def has_many_classes(self) -> bool:
        return len(self.names) > 2

    @cached_property
    def n_groups(self) -> int:
        return len(self.codes if self.groups is None else np.unique(self.groups))

    @property
    def has_large_groups(self) -> bool:
        """Whether the groups are far fewer than the rows, and not just a few pairs among them."""
        return len(self.codes) >= ROWS_PER_LARGE_GROUP * self.n_groups

    @cached_property
    def signs(self) -> Floats:
        return np.where(self.codes == self.positive, 1.0, -1.0)

    @property
    def orientation(self) -> float:
        """The factor, +1 or −1, that turns `signs` into the estimators' signs.

        The estimators always take the second of two classes as ℓ = +1.
        """
        return -1.0 if self.positive == 0 and not self.has_many_classes else 1.0

    def reasonable_points(self, tau: float, seed: int) -> Ints:
        """Draw the same reasonable points as the estimators do, whichever class is positive."""
        return reasonable_points(self.orientation * self.signs, tau, np.random.RandomState(seed))

    def votes(self, reasonable: Ints) -> Floats:
        """These rows' signed weights in g(x). Balanced, or "the rest" would drown out a class."""
        return signed_votes(self.signs[reasonable], self.counts[reasonable], self.has_many_classes)

    @property
    def commonest(self) -> int:
        return int(np.bincount(self.codes, self.counts).argmax())

    @property
    def sign_names(self) -> tuple[object, object]:
        """What ℓ = −1 and ℓ = +1 are called."""
        negative = "the rest" if self.has_many_classes else self.names[1 - self.positive]
        return negative, self.names[self.positive]

    @property
    def warning_prefix(self) -> str | None:
        """Which of many classes a warning is about."""
        return f"Class {self.sign_names[1]!r} against the rest" if self.has_many_classes else None

    @cached_property
    def counts(self) -> Floats:
        """How many rows each row stands for: its `sample_weight`, or 1."""
        return np.ones(len(self.codes)) if self.sample_weight is None else self.sample_weight

    @property
    def mean_sign(self) -> float:
        return float(np.average(self.signs, weights=self.counts))

    @cached_property
    def balancing_weights(self) -> Floats:
        """A weight for each row, such that every class has the same total."""
        return balanced_weights(self.codes, self.counts)

    @cached_property
    def weights(self) -> Floats:
        """The weight of each row's loss: its class's weight times its own."""
        if self.class_weight == "balanced":
            return self.balancing_weights
        given = self.class_weight or {}
        # As in scikit-learn: a fold may lack a class, but one without a weight suggests a slip.
        unknown = [name for name in given if name not in self.names]
        if unknown and not all(name in given for name in self.names):
            raise DataError(
                f"class_weight names {unknown[0]!r}, and the classes are {list(self.names)}."
            )
        by_class = np.array([float(given.get(name, 1.0)) for name in self.names])
        return by_class[self.codes] * self.counts

    def viewed_with(self, positive_class: str | None, class_weight: str | None) -> Self:
        """The same rows, with this positive class and these weights."""
        names = [str(name) for name in self.names]
        if positive_class is not None and positive_class not in names:
            raise DataError(
                f"There is no class {positive_class!r}. Choose from {first_few(names, 12)}."
            )
        positive = self.positive if positive_class is None else names.index(positive_class)
        return replace(self, positive=positive, class_weight=class_weight)

    def take(self, rows: Ints) -> Self:
        names = ("codes", "sample_weight", "groups", "order")
        by_row = {name: getattr(self, name) for name in names}
        return replace(self, **{name: it[rows] for name, it in by_row.items() if it is not None})

    @cached_property
    def one_vs_rest(self) -> list[Self]:
        """The two-class problems to solve: one for two classes, else one for each class."""
        if not self.has_many_classes:
            return [self]
        return [replace(self, positive=int(code)) for code in np.unique(self.codes)]

    def decide(self, scores: Sequence[Floats] | Floats) -> Ints:
        """Turn the scores of each problem of `one_vs_rest` into classes."""
        if not self.has_many_classes:
            return np.where(scores[0] > 0, self.positive, 1 - self.positive)
        return np.array([each.positive for each in self.one_vs_rest])[np.argmax(scores, axis=0)]

    def accuracy(self, predicted: Ints) -> Floats:
        """The weighted share of right predictions, along the last axis."""
        return (predicted == self.codes) @ self.weights / self.counts.sum()

    def balanced_accuracy(self, predicted: Ints) -> float:
        return float((predicted == self.codes) @ self.balancing_weights / self.counts.sum())
