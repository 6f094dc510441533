"""Dividing rows into those to fit on and those held out. Every split and fold is made here.

Each function takes the rows' `Labels`, whose `groups` stay on one side of every split, and whose
`order` makes the rows that are held out the later ones.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, check_cv
from sklearn.utils import check_random_state

from goodsim.column_kinds import hashable
from goodsim.datasets.roles import subjects_in
from goodsim.errors import DataError
from goodsim.models.columns.encoding import READING
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import stratified_order

FOLDS = 5
TRAINING_TENTHS = 7
# A sample keeps this many rows of each class, or all that it has.
FEWEST_OF_A_CLASS = 10

# Equal rows are copies if they are COPY_RATIO times as common as chance would make them, or if
# chance seldom gives such a row twice. But the table must have TABLE_COPY_RATIO times as many of
# them as chance would give it.
COPY_RATIO, SELDOM, TABLE_COPY_RATIO = 20, 0.25, 4

# Groups that last for this share of a table's period cannot be parted in time.
LONG_SPAN = 0.2

# The positions of the rows to fit on, and of the rows held out.
RowSplit = tuple[Ints, Ints]


def groups_of(table: pd.DataFrame | None, labels: Labels, groups: Any) -> Any:
    """The user's groups, or else those that the table shows. A file's reader has looked already."""
    if isinstance(groups, str):
        raise DataError(f"groups needs a value for each row: give X.pop({groups!r}).")
    if groups is not None or table is None or READING in table.attrs:
        return groups
    return subjects_in(table, labels.codes)


def with_copies_grouped(labels: Labels, table: Any, groups: Any = None) -> Labels:
    """Give the labels the user's groups, joined so that the copies of a row are in one."""
    n_rows, kinds = len(labels.codes), [_copies(labels, hashable(pd.DataFrame(table)))]
    if groups is not None:
        given = pd.factorize(pd.Series(np.asarray(groups, object).ravel()))[0]
        if len(given) != n_rows:
            raise DataError(f"There are {len(given)} groups for {n_rows} rows. Give one for each.")
        # A row without a group is a group of its own.
        kinds.append(np.where(given < 0, n_rows + np.arange(n_rows), given))
    # Link each row to the first of its kind, and take the connected parts.
    firsts = [np.unique(each, return_index=True, return_inverse=True)[1:] for each in kinds]
    ends = np.concatenate([first[inverse] for first, inverse in firsts])
    starts = np.tile(np.arange(n_rows), len(kinds))
    links = coo_array((np.ones(len(ends)), (starts, ends)), (n_rows, n_rows))
    n_groups, joined = connected_components(links, directed=False)
    return labels if n_groups == n_rows else replace(labels, groups=joined)


def _copies(labels: Labels, table: pd.DataFrame) -> Ints:
    """Number the rows, with one number for those that are equal beyond what chance explains.

    Chance is that of drawing each column on its own, within a class. With few columns of few
    values, rows repeat by chance, and new rows will too.
    """
    codes, rows = labels.codes, np.arange(len(table))
    try:
        hashes = pd.util.hash_pandas_object(table.set_axis(codes))  # of each row with its class
    except TypeError:  # a cell holds a dict or the like, which the encoder goes on to refuse
        return rows
    equal = pd.factorize(hashes)[0]
    counts, class_sizes = np.bincount(equal)[equal], np.bincount(codes)[codes]
    if counts.max() == 1:
        return rows
    expected = class_sizes.astype(float)
    for _, column in table.items():
        values = pd.factorize(column, use_na_sentinel=False)[0] * len(labels.names) + codes
        # Where values seldom repeat, a row's own copies would make its value look common.
        own = counts - 1 if column.nunique() > len(rows) / 5 else 0
        shares = (np.bincount(values)[values] - own) / class_sizes
        # The zeros of a category's indicators say no more than its 1 does.
        is_indicator = column.dtype.kind == "f" and column.isin([0, 1]).all()
        expected *= np.where(column == 0, 1.0, shares) if is_indicator else shares
    is_copy = (counts > 1) & ((expected < SELDOM) | (counts > COPY_RATIO * expected))
    if is_copy.sum() <= TABLE_COPY_RATIO * expected[expected < SELDOM].sum():
        return rows
    return np.where(is_copy, equal, len(rows) + rows)


def which_are_tested(labels: Labels) -> str:
    if labels.order is None:
        return "a random 30 % of each class"
    return "the 30 % whose groups end latest" if labels.has_large_groups else "the latest 30 %"


def how_split(labels: Labels) -> str:
    """Say in a sentence how the test rows are chosen."""
    whole = "" if labels.groups is None else ", with each group or set of copies kept together"
    sentence = f"The test rows are {which_are_tested(labels)}{whole}."
    if labels.order is None or labels.groups is None:
        return sentence
    times = pd.Series(labels.order).groupby(labels.groups)
    if (times.max() - times.min()).mean() < LONG_SPAN * np.ptp(labels.order):
        return sentence
    return (
        f"{sentence} The groups overlap in time, so this tests on new groups, and not on the "
        "future. For that, give no groups."
    )


def stratified_split(labels: Labels, seed: int) -> RowSplit:
    """Train on 70 % of each class, and on at least one row of it. The rows come shuffled."""
    return _split(labels, _stratified_shuffle(seed))


def _stratified_shuffle(seed: int) -> Callable[[Ints], Ints]:
    return lambda codes: stratified_order(codes, np.random.RandomState(seed))


def unstratified_split(
    labels: Labels, random: np.random.RandomState, n_train: int | None = None
) -> RowSplit:
    """Train on random rows, whatever their class, as the paper does."""
    return _split(labels, lambda codes: random.permutation(len(codes)), n_train)


def validation_split(labels: Labels, seed: int) -> RowSplit:
    """Hold out a random 30 % of the training rows, whatever their class, as the paper does."""
    random = np.random.RandomState([seed, 1])
    ranks = _ranks(labels, lambda codes: random.permutation(len(codes)))
    fit, held = map(np.sort, _cut(ranks, len(ranks) * TRAINING_TENTHS // 10))
    if not has_two_classes(labels, fit):
        raise DataError("a class has no row left to train on. Add rows of the smaller class.")
    return fit, held


def _split(labels: Labels, shuffle: Callable[[Ints], Ints], n_train: int | None = None) -> RowSplit:
    """Train on the first rows, in time or as shuffled: `n_train` of them, or 70 %."""
    n_rows = len(labels.codes)
    if n_rows < 5:
        raise DataError(f"A run needs 5 rows, to train and to test, and there are {n_rows}.")
    n_train = n_train or max(len(labels.names), n_rows * TRAINING_TENTHS // 10)
    if n_train == n_rows:
        raise DataError(
            "Every row is a class of its own, so none is left to test on. Choose another label."
        )
    train, test = _cut(_ranks(labels, shuffle), n_train)
    is_constrained = labels.groups is not None or labels.order is not None
    if is_constrained and not (len(test) and has_two_classes(labels, train)):
        raise DataError(
            f"{how_split(labels)} That leaves no row to test on, or only one class to train on. "
            "Choose other groups or another order, or add rows."
        )
    return train, test


def _groups_and_classes(labels: Labels) -> tuple[Ints, Ints]:
    """Each row's group, numbered from 0, and the class of each group's first row."""
    if labels.groups is None:
        return np.arange(len(labels.codes)), labels.codes
    _, first, groups = np.unique(labels.groups, return_index=True, return_inverse=True)
    return groups, labels.codes[first]


def _ranks(labels: Labels, shuffle: Callable[[Ints], Ints]) -> Ints:
    """Each row's place in time, or else in a shuffle. Rows that must stay together share one."""
    groups, classes = _groups_and_classes(labels)
    shuffled = np.argsort(shuffle(classes))[groups]
    if labels.order is None:
        return shuffled
    latest = pd.Series(labels.order).groupby(groups).transform("max").to_numpy()
    # Subjects who are followed over the same period all end together, and must still be parted.
    return latest * len(classes) + shuffled if labels.has_large_groups else latest


def _cut(ranks: Ints, n_first: int) -> RowSplit:
    """Sort the rows by rank, and cut them between two ranks, as near to `n_first` as can be."""
    rows = np.argsort(ranks, kind="stable")
    cuts = np.flatnonzero(np.diff(ranks[rows])) + 1
    cut = cuts[np.abs(cuts - n_first).argmin()] if len(cuts) else len(rows)
    return rows[:cut], rows[cut:]


def stratified_folds(labels: Labels, seed: int, repeats: int = 1) -> list[RowSplit]:
    """Draw five shuffled folds, or as many as the second largest class allows."""
    codes = _groups_and_classes(labels)[1]
    sizes = np.sort(np.unique(codes, return_counts=True)[1])
    n_folds = min(FOLDS, int(sizes[-2])) if len(sizes) > 1 else 0
    if labels.order is not None:
        return _forward_folds(labels, seed)
    if labels.groups is not None:
        return dealt_folds(labels, FOLDS, np.random.RandomState(seed), repeats)
    if n_folds < 2:
        raise DataError("A class has one training row, too few to cross-validate. Add rows of it.")
    if sizes[0] < n_folds:  # among many classes, a rare one must not set the number of folds
        return dealt_folds(labels, n_folds, np.random.RandomState(seed), repeats)
    splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeats, random_state=seed)
    return list(splitter.split(codes, codes))


def dealt_folds(
    labels: Labels, n_folds: int, random: np.random.RandomState, repeats: int = 1
) -> list[RowSplit]:
    """Deal the rows, or their groups, round the folds, class by class."""
    groups, classes = _groups_and_classes(labels)
    folds = []
    for _ in range(repeats):
        fold = np.argsort(np.lexsort([random.permutation(len(classes)), classes]))[groups] % n_folds
        folds += [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(n_folds)]
    return _usable(labels, folds)


def _forward_folds(labels: Labels, seed: int) -> list[RowSplit]:
    """Cut the later half into five stretches, and fit on all that comes before each."""
    ranks = _ranks(labels, _stratified_shuffle(seed))
    starts = np.unique(np.quantile(ranks, 0.5 + np.arange(FOLDS) / (2 * FOLDS), method="lower"))
    folds = [
        (np.flatnonzero(ranks < start), np.flatnonzero((start <= ranks) & (ranks < end)))
        for start, end in pairwise([*starts, np.inf])
    ]
    return _usable(labels, folds[::-1])  # a search that takes few takes the best trained


def _usable(labels: Labels, folds: list[RowSplit]) -> list[RowSplit]:
    usable = [(fit, held) for fit, held in folds if len(held) and has_two_classes(labels, fit)]
    if not usable:
        raise DataError("No fold leaves two classes to train on. Add rows or groups, or use SLLC.")
    return usable


def folds_from_cv(
    cv: Any, rows: Floats, labels: Labels, groups: Any, *, shuffle: bool, random_state: Any
) -> list[RowSplit]:
    """Make the folds that an estimator's `cv` stands for: a number, a splitter or the splits.

    A number gives shuffled folds that keep groups and copies whole. Without `shuffle`, `groups` or
    many copies, it gives `GridSearchCV`'s.
    """
    y, positions = labels.y, np.arange(len(rows))
    if isinstance(cv, Integral) and (shuffle or groups is not None or labels.has_large_groups):
        return _shuffled_folds(labels, int(cv), random_state or 0)
    splits = check_cv(cv, y, classifier=True).split(rows, y, groups)
    return [(positions[fit], positions[held]) for fit, held in splits]  # they may be masks


def _shuffled_folds(labels: Labels, n_folds: int, random_state: Any) -> list[RowSplit]:
    """Draw scikit-learn's stratified folds. Rows that must stay together follow their first."""
    groups, codes = _groups_and_classes(labels)[0], labels.codes
    if labels.has_large_groups:
        return dealt_folds(labels, n_folds, check_random_state(random_state))
    if (most := int(np.bincount(codes).max())) < 2:
        raise DataError(
            "Cross-validation needs a class with two rows or more. Add rows, or use SLLC."
        )
    splitter = StratifiedKFold(min(n_folds, most), shuffle=True, random_state=random_state)
    firsts = np.unique(groups, return_index=True)[1][groups]
    parts = [np.isin(firsts, held) for _, held in splitter.split(codes, codes)]
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in parts if held.any()]


def stratified_sample(labels: Labels, size: int, random_state: Any) -> Ints:
    """Draw the sorted positions of about this many rows, with some of every class."""
    codes = labels.codes
    order = stratified_order(codes, check_random_state(random_state or 0))
    firsts = [order[codes[order] == code][:FEWEST_OF_A_CLASS] for code in np.unique(codes)]
    return np.unique(np.concatenate([order[:size], *firsts]))


def sample_of_rows(labels: Labels, size: int, random: np.random.RandomState) -> tuple[Ints, Labels]:
    """Draw at most this many rows, favouring small classes. Their labels' weights undo that."""
    if len(labels.codes) <= size:
        return np.arange(len(labels.codes)), labels
    rows = np.sort(stratified_order(labels.codes, random, power=0.5)[:size])
    return rows, with_shares_of(labels, labels.take(rows))


def with_shares_of(whole: Labels, sample: Labels) -> Labels:
    """Weigh a sample's rows so that the classes have their shares of the whole."""
    wanted, found = (np.bincount(each.codes, each.counts)[sample.codes] for each in (whole, sample))
    weights = sample.counts * wanted / found
    return replace(sample, sample_weight=weights / weights.mean())


def folds_within(labels: Labels, folds: list[RowSplit], sample: Ints) -> list[RowSplit]:
    """Narrow folds to a sample, as positions in it. Any fold that is left unusable is dropped."""
    parts = [[np.flatnonzero(np.isin(sample, part)) for part in fold] for fold in folds]
    taken = labels.take(sample)
    return [(fit, held) for fit, held in parts if len(held) and has_two_classes(taken, fit)]


def has_two_classes(labels: Labels, rows: Ints) -> bool:
    return len(np.unique(labels.codes[rows])) > 1
