"""Folds of the training rows. All that chooses a setting works on these, and never on test rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from goodsim.errors import DataError
from goodsim.methods.spaces import Space, Values
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints

FOLDS = 5

# For each fold, the rows to fit on and the rows held out.
Positions = list[tuple[Ints, Ints]]


@dataclass(frozen=True)
class Fold:
    rows: Floats
    labels: Labels
    held_rows: Floats
    held_labels: Labels


# One fold, in whichever space a candidate needs.
FoldMaker = Callable[[Space, Values], Fold]


def fold_positions(labels: Labels, seed: int, repeats: int = 1) -> Positions:
    """Draw stratified folds: five, or as many as the second largest class allows."""
    codes, sizes = labels.codes, np.sort(np.unique(labels.codes, return_counts=True)[1])
    n_folds = min(FOLDS, int(sizes[-2])) if len(sizes) > 1 else 0
    if n_folds < 2:
        raise DataError("A class has one training row, too few to cross-validate. Add rows of it.")
    if sizes[0] >= n_folds:
        splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeats, random_state=seed)
        return list(splitter.split(codes, codes))
    # Among many classes a rare one must not set the number of folds, so rows are dealt round.
    random, positions = np.random.RandomState(seed), []
    for _ in range(repeats):
        fold = np.argsort(np.lexsort([random.permutation(len(codes)), codes])) % n_folds
        positions += [
            (np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(n_folds)
        ]
    return positions


def make_folds(
    labels: Labels, positions: Positions, embed: Callable[[Space, Values, Ints], Floats]
) -> list[FoldMaker]:
    """`embed` gives all rows in a space, and is told which of them the fold may fit on."""

    def fold(fit: Ints, held: Ints, space: Space, values: Values) -> Fold:
        rows = embed(space, values, fit)
        return Fold(rows[fit], labels.take(fit), rows[held], labels.take(held))

    return [partial(fold, *pair) for pair in positions]
