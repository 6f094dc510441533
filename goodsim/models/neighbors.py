"""The nearest-neighbour rule under any similarity."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, get_tags

from goodsim.errors import DataError
from goodsim.models.similarity import similarity_matrix
from goodsim.models.validation import encode_classes, new_rows, training_rows
from goodsim.solvers.arrays import Floats, Ints, row_blocks
from goodsim.solvers.neighbors import largest_entries


class SimilarityNeighborsClassifier(ClassifierMixin, BaseEstimator):
    """Votes among the training rows x_j with the largest K(x, x_j).

    Of equally similar rows the earlier counts. A tied vote goes to the most similar row's class.

    Parameters
    ----------
    similarity : estimator
        Anything with `fit(X, y)` and `similarity(X, Y)`. A clone of it is fitted.
    n_neighbors : int, default=3

    Attributes
    ----------
    similarity_ : estimator
    classes_ : ndarray
    """

    def __init__(self, similarity: Any, *, n_neighbors: int = 3) -> None:
        self.similarity = similarity
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the similarity, and keep the rows."""
        rows = training_rows(self, X)
        self.classes_, self._codes = encode_classes(rows, y)
        if self.n_neighbors > len(rows):
            raise DataError(
                f"n_neighbors is {self.n_neighbors}, and there are only {len(rows)} training "
                "rows. Lower it."
            )
        self._rows = rows.copy()
        self.similarity_ = clone(self.similarity, safe=False)
        self.similarity_.fit(rows, self.classes_[self._codes])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        rows = new_rows(self, X)
        votes = neighbor_votes(self.similarity_, rows, self._rows, self._codes, self.n_neighbors)
        return self.classes_[votes]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.similarity, BaseEstimator):
            inner = get_tags(self.similarity).classifier_tags
            tags.classifier_tags.multi_class = inner is None or inner.multi_class
        return tags


def neighbor_votes(similarity: Any, X: Floats, rows: Floats, codes: Ints, count: int) -> Ints:
    winners = np.empty(len(X), dtype=np.intp)
    for block in row_blocks(len(X), max(len(rows), count**2)):
        votes = codes[largest_entries(similarity_matrix(similarity, X[block], rows), count)]
        support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
        winners[block] = votes[np.arange(len(votes)), support.argmax(axis=1)]
    return winners
