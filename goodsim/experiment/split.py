"""A dataset as numbers, cut into training and test rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from goodsim import limits
from goodsim.datasets.catalog import BundledDataset
from goodsim.datasets.dataset import Dataset, whole_of
from goodsim.datasets.roles import time_ranks
from goodsim.errors import DataError, collect_notes
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.folds import RowSplit, groups_of, with_copies_grouped
from goodsim.models.labels import Labels
from goodsim.models.validation import encode_classes
from goodsim.solvers.arrays import Floats, Ints


@dataclass(frozen=True)
class Split:
    """An encoded table, in its own order, with the positions of its training and test rows."""

    X: Floats
    labels: Labels
    encoder: ColumnEncoder
    train: Ints
    test: Ints
    notes: tuple[str, ...] = ()  # of any groups that were guessed

    @property
    def signs(self) -> Floats:
        return self.labels.signs

    @property
    def classes(self) -> tuple[object, object]:
        return self.labels.sign_names

    @property
    def columns(self) -> list[str]:
        return self.encoder.names

    @property
    def column_blocks(self) -> dict[str, slice]:
        """Where each of the table's columns lies in X."""
        return self.encoder.blocks


def split_dataset(dataset: Dataset, split_rows: Callable[[Labels], RowSplit]) -> Split:
    """Split the rows by a function of `models.folds`, and encode them as the training rows say."""
    with collect_notes() as notes:
        table, labels = dataset.X, labels_to_split(dataset)
    train, test = map(np.sort, split_rows(labels))
    encoder = ColumnEncoder.fit(table.iloc[train])
    with collect_notes():  # a category met only among test rows is to be expected
        return Split(encoder.transform(table), labels, encoder, train, test, tuple(notes))


def labels_of(dataset: Dataset) -> Labels:
    """Encode the labels. ℓ = +1 is the second of two classes, or the largest of many."""
    if not len(dataset.X):
        raise DataError("There are no rows yet. Add some of each class.")
    _, codes = encode_classes(dataset.X, dataset.y)
    limits.check_classes(codes.max() + 1)
    names = tuple(dataset.y.iloc[np.unique(codes, return_index=True)[1]].tolist())
    return Labels(codes, names, 1 if len(names) == 2 else int(np.bincount(codes).argmax()))


def labels_to_split(dataset: Dataset) -> Labels:
    """The labels, with what a split must respect: the groups, copies of rows, and the order."""
    labels = labels_of(dataset)
    if isinstance(whole_of(dataset), BundledDataset):  # these keep the paper's protocol
        return labels
    order = None if dataset.order is None else time_ranks(dataset.order)
    groups = groups_of(dataset.X, labels, dataset.groups)
    return replace(with_copies_grouped(labels, dataset.X, groups), order=order)
