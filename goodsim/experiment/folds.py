"""Folds of the training rows, embedded in a method's space. Settings are chosen on these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from goodsim.methods.spaces import Space, Values
from goodsim.models.folds import RowSplit
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints


@dataclass(frozen=True)
class Fold:
    rows: Floats
    labels: Labels
    held_rows: Floats
    held_labels: Labels


# Builds one fold, in the space and at the settings that it is given.
FoldMaker = Callable[[Space, Values], Fold]


def make_folds(
    labels: Labels, positions: list[RowSplit], embed: Callable[[Space, Values, Ints], Floats]
) -> list[FoldMaker]:
    """Make a fold of each split. `embed` gives all rows in a space fitted on the given ones."""

    def fold(fit: Ints, held: Ints, space: Space, values: Values) -> Fold:
        rows = embed(space, values, fit)
        return Fold(rows[fit], labels.take(fit), rows[held], labels.take(held))

    return [partial(fold, *pair) for pair in positions]
