"""Folds of the training rows. All that chooses a setting works on these, and never on test rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from goodsim.analysis.stages import Stages, fit_mapping
from goodsim.errors import DataError
from goodsim.solvers.arrays import Floats, Ints

FOLDS = 5


@dataclass(frozen=True)
class Fold:
    rows: Floats
    signs: Floats
    held_rows: Floats
    held_signs: Floats

    def hits(self, scores: Floats) -> Ints:
        """For each column of scores, how many held rows it gets right."""
        return ((scores.T > 0) == (self.held_signs > 0)).sum(axis=-1)


def fold_positions(signs: Floats, seed: int, repeats: int = 1) -> list[tuple[Ints, Ints]]:
    n_folds = min(FOLDS, int((signs > 0).sum()), int((signs < 0).sum()))
    if n_folds < 2:
        raise DataError("A class has one training row, too few to cross-validate. Add rows of it.")
    splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeats, random_state=seed)
    return list(splitter.split(signs, signs))


def shared_folds(stages: Stages, method: str, positions: list[tuple[Ints, Ints]]) -> list[Fold]:
    """Folds of the split's one embedding, which has seen no label."""
    rows, signs = stages.training_rows(method), stages.training_signs
    return [Fold(rows[fit], signs[fit], rows[held], signs[held]) for fit, held in positions]


def embedded_folds(stages: Stages, method: str) -> list[Fold]:
    """Folds that are each embedded from their own rows, as comparing values of σ needs."""
    X, signs = stages.split.X[stages.split.train], stages.training_signs

    def embed() -> list[Fold]:
        folds = []
        for fit, held in fold_positions(signs, stages.settings.seed):
            rows = np.asarray(fit_mapping(method, stages.settings, X[fit]).transform(X))
            folds.append(Fold(rows[fit], signs[fit], rows[held], signs[held]))
        return folds

    return stages.once(("folds", stages.space_key(method)), embed).value
