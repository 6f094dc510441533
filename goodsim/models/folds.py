"""Dividing rows into those to fit on and those held out. Every split and fold is made here.

Each function takes the rows' `Labels`, which follow the rows into any part of them. So a rule about
which rows may be parted needs a field there, and a change in this module alone.
"""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)
from sklearn.utils import check_random_state

from goodsim.errors import DataError
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import stratified_order

FOLDS = 5
TRAINING_TENTHS = 7
# A sample keeps this many rows of each class, or all that it has.
FEWEST_OF_A_CLASS = 10

# The positions of the rows to fit on, and of the rows held out.
RowSplit = tuple[Ints, Ints]


def with_copies_grouped(labels: Labels, table: Any, groups: Any = None) -> Labels:
    """Give the labels the user's groups, joined so that the copies of a row are in one."""
    return labels if groups is None else replace(labels, groups=pd.factorize(np.asarray(groups))[0])


def stratified_split(labels: Labels, seed: int) -> RowSplit:
    """Train on 70 % of each class, and on at least one row of it. The rows come shuffled."""
    return _split_in_order(labels, stratified_order(labels.codes, np.random.RandomState(seed)))


def unstratified_split(
    labels: Labels, random: np.random.RandomState, n_train: int | None = None
) -> RowSplit:
    """Train on random rows, whatever their class, as the paper does."""
    return _split_in_order(labels, random.permutation(len(labels.codes)), n_train)


def _split_in_order(labels: Labels, order: Ints, n_train: int | None = None) -> RowSplit:
    """Train on the first rows of an order: `n_train` of them, or 70 %."""
    if len(order) < 5:
        raise DataError(f"A run needs 5 rows, to train and to test, and there are {len(order)}.")
    n_train = n_train or max(len(labels.names), len(order) * TRAINING_TENTHS // 10)
    if n_train == len(order):
        raise DataError(
            "Every row is a class of its own, so none is left to test on. Choose another label."
        )
    return order[:n_train], order[n_train:]


def validation_split(labels: Labels, seed: int) -> RowSplit:
    """Hold out a random 30 % of the training rows, whatever their class, as the paper does."""
    order = np.random.RandomState([seed, 1]).permutation(len(labels.codes))
    fit, held = map(np.sort, np.split(order, [len(order) * TRAINING_TENTHS // 10]))
    if not has_two_classes(labels, fit):
        raise DataError("a class has no row left to train on. Add rows of the smaller class.")
    return fit, held


def stratified_folds(labels: Labels, seed: int, repeats: int = 1) -> list[RowSplit]:
    """Draw five shuffled folds, or as many as the second largest class allows."""
    codes, sizes = labels.codes, np.sort(np.unique(labels.codes, return_counts=True)[1])
    n_folds = min(FOLDS, int(sizes[-2])) if len(sizes) > 1 else 0
    if n_folds < 2:
        raise DataError("A class has one training row, too few to cross-validate. Add rows of it.")
    if sizes[0] >= n_folds:
        splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeats, random_state=seed)
        return list(splitter.split(codes, codes))
    # Among many classes a rare one must not set the number of folds, so rows are dealt round.
    random, folds = np.random.RandomState(seed), []
    for _ in range(repeats):
        fold = np.argsort(np.lexsort([random.permutation(len(codes)), codes])) % n_folds
        folds += [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(n_folds)]
    return folds


def folds_from_cv(
    cv: Any, rows: Floats, labels: Labels, groups: Any, *, shuffle: bool, random_state: Any
) -> list[RowSplit]:
    """Make the folds that an estimator's `cv` stands for: a number, a splitter or the splits.

    With `shuffle`, a number gives folds that keep any groups whole, and fewer if the rows are few.
    """
    if shuffle and isinstance(cv, Integral):
        n_groups = len(rows if groups is None else np.unique(groups))
        most = min(int(np.bincount(labels.codes).max()), n_groups)
        if most < 2:
            raise DataError(
                "Cross-validation needs a class with two rows or more, and two groups if there are "
                "any. Add rows, or use SLLC."
            )
        splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
        cv = splitter(min(int(cv), most), shuffle=True, random_state=random_state or 0)
    y, positions = labels.y, np.arange(len(rows))
    splits = check_cv(cv, y, classifier=True).split(rows, y, groups)
    return [(positions[fit], positions[held]) for fit, held in splits]  # they may be masks


def stratified_sample(labels: Labels, size: int, random_state: Any) -> Ints:
    """Draw the sorted positions of about this many rows, with some of every class."""
    codes = labels.codes
    order = stratified_order(codes, check_random_state(random_state or 0))
    firsts = [order[codes[order] == code][:FEWEST_OF_A_CLASS] for code in np.unique(codes)]
    return np.unique(np.concatenate([order[:size], *firsts]))


def folds_within(labels: Labels, folds: list[RowSplit], sample: Ints) -> list[RowSplit]:
    """Narrow folds to a sample, as positions in it. Any fold that is left unusable is dropped."""
    parts = [[np.flatnonzero(np.isin(sample, part)) for part in fold] for fold in folds]
    return [
        (fit, held) for fit, held in parts if len(held) and has_two_classes(labels, sample[fit])
    ]


def has_two_classes(labels: Labels, rows: Ints) -> bool:
    return len(np.unique(labels.codes[rows])) > 1
