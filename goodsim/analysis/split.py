"""A dataset as numbers, cut into training and test rows."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes
from goodsim.models.columns import ColumnEncoder
from goodsim.models.validation import encode_signs
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.solvers.sampling import stratified_order

TRAINING_TENTHS = 7


@dataclass(frozen=True)
class Split:
    """Arrays over all rows keep the table's order; `train` and `test` are positions in it."""

    X: Floats
    signs: Floats
    classes: tuple[object, object]
    columns: tuple[str, ...]
    train: Ints
    test: Ints

    @property
    def commoner_sign(self) -> float:
        return 1.0 if self.signs[self.train].sum() > 0 else -1.0

    def is_right(self, scores: Floats) -> Bools:
        return (scores > 0) == (self.signs > 0)


def split_dataset(
    dataset: Dataset, seed: int, order: Ints | None = None, n_train: int | None = None
) -> Split:
    """70 % of each class trains, and at least one row of it; or the first of an `order`."""
    table = dataset.X
    _, signs = encode_signs(table, dataset.y)
    negative, positive = dataset.y.iloc[[signs.argmin(), signs.argmax()]].tolist()
    if len(table) < 5:
        raise DataError(f"A run needs 5 rows, to train and to test, and there are {len(table)}.")
    if order is None:
        order = stratified_order(signs, np.random.RandomState(seed))
    train, test = map(np.sort, np.split(order, [n_train or len(table) * TRAINING_TENTHS // 10]))
    encoder = ColumnEncoder.fit(table.iloc[train])
    with collect_notes():  # a category met only among test rows is to be expected
        X, columns = encoder.transform(table), tuple(encoder.names)
    return Split(X, signs, (negative, positive), columns, train, test)


def fingerprint(dataset: Dataset) -> str:
    """Equal for equal tables, so that visitors share work on the same data and on nothing else."""
    digest = hashlib.blake2b(repr((list(dataset.X.columns), dataset.y.dtype)).encode())
    for part in (dataset.X, dataset.y):
        try:
            hashes = pd.util.hash_pandas_object(part, index=False)
        except (TypeError, ValueError):
            raise DataError("A cell holds a list or the like. Give each cell one value.") from None
        digest.update(hashes.to_numpy().tobytes())
    return digest.hexdigest()
