"""A dataset as numbers, cut into training and test rows."""

from dataclasses import dataclass

import numpy as np

from goodsim import limits
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes
from goodsim.models.columns.encoding import ColumnEncoder
from goodsim.models.labels import Labels
from goodsim.models.validation import encode_classes
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import stratified_order

TRAINING_TENTHS = 7


@dataclass(frozen=True)
class Split:
    """Arrays over all rows keep the table's order; `train` and `test` are positions in it."""

    X: Floats
    labels: Labels
    encoder: ColumnEncoder
    train: Ints
    test: Ints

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


def split_dataset(
    dataset: Dataset, seed: int, order: Ints | None = None, n_train: int | None = None
) -> Split:
    table, labels = dataset.X, labels_of(dataset)
    train, test = map(np.sort, split_rows(labels, seed, order, n_train))
    encoder = ColumnEncoder.fit(table.iloc[train])
    with collect_notes():  # a category met only among test rows is to be expected
        return Split(encoder.transform(table), labels, encoder, train, test)


def split_rows(
    labels: Labels, seed: int, order: Ints | None = None, n_train: int | None = None
) -> list[Ints]:
    """70 % of each class trains, and at least one row of it; or the first of an `order`."""
    n_rows = len(labels.codes)
    if n_rows < 5:
        raise DataError(f"A run needs 5 rows, to train and to test, and there are {n_rows}.")
    n_train = n_train or max(len(labels.names), n_rows * TRAINING_TENTHS // 10)
    if n_train == n_rows:
        raise DataError(
            "Every row is a class of its own, so none is left to test on. Choose another label."
        )
    if order is None:
        order = stratified_order(labels.codes, np.random.RandomState(seed))
    return np.split(order, [n_train])


def labels_of(dataset: Dataset) -> Labels:
    """ℓ = +1 is the second of two classes, and the commonest of many."""
    if not len(dataset.X):
        raise DataError("There are no rows yet. Add some of each class.")
    _, codes = encode_classes(dataset.X, dataset.y)
    limits.check_classes(codes.max() + 1)
    names = tuple(dataset.y.iloc[np.unique(codes, return_index=True)[1]].tolist())
    return Labels(codes, names, 1 if len(names) == 2 else int(np.bincount(codes).argmax()))
