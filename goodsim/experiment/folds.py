"""Folds of the training rows. All that chooses a setting works on these, and never on test rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from goodsim.errors import DataError
from goodsim.experiment.stages import Stages, fit_mapping
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints

FOLDS = 5

Positions = list[tuple[Ints, Ints]]


@dataclass(frozen=True)
class Fold:
    rows: Floats
    labels: Labels
    held_rows: Floats
    held_labels: Labels

    def accuracy(self, scores: Sequence[Floats]) -> Floats:
        """On the held rows, from each side's scores, which have those rows on their last axis."""
        return self.held_labels.accuracy(self.labels.decide(scores))


def fold_positions(labels: Labels, seed: int, repeats: int = 1) -> Positions:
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


def fold_of(rows: Floats, labels: Labels, fit: Ints, held: Ints) -> Fold:
    return Fold(rows[fit], labels.take(fit), rows[held], labels.take(held))


def shared_folds(stages: Stages, method: str, positions: Positions) -> list[Fold]:
    """Folds of the split's one embedding, which has seen no label."""
    rows, labels = stages.training_rows(method), stages.training_labels
    return [fold_of(rows, labels, *fold) for fold in positions]


def embedded_folds(stages: Stages, method: str) -> list[Fold]:
    """Folds that are each embedded from their own rows, as comparing values of σ needs."""
    X, labels = stages.split.X[stages.split.train], stages.training_labels
    positions = fold_positions(labels, stages.settings.seed)

    def embed() -> list[Floats]:
        mappings = (fit_mapping(method, stages.settings, X[fit]) for fit, _ in positions)
        return [np.asarray(mapping.transform(X)) for mapping in mappings]

    embedded = stages.cached(("folds", stages.space_key(method)), embed).value
    return [fold_of(rows, labels, *fold) for rows, fold in zip(embedded, positions, strict=True)]
