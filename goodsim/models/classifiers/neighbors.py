"""The nearest-neighbour rule under any similarity."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, get_tags

from goodsim.errors import DataError
from goodsim.models.classifiers.similarity_input import AnySimilarityMixin
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import factorise
from goodsim.models.validation import encode_classes
from goodsim.rules import SIMILARITY, Rules, whole_number
from goodsim.solvers.arrays import Floats, Ints, row_blocks
from goodsim.solvers.neighbors import largest_entries
from goodsim.tables import n_rows_of, take_rows

# The paper's neighbour rule is 3-NN.
N_VOTERS = 3


class SimilarityNeighborsClassifier(AnySimilarityMixin, ClassifierMixin, BaseEstimator):
    """Classify a row by a vote among the training rows that are most similar to it.

    This is the nearest-neighbour rule, with the largest K(x, x_j) in place of the smallest
    distance. Of equally similar rows the earlier counts. A tied vote goes to the class, among the
    tied ones, of the most similar row. It takes as many classes as the similarity does.

    Source: Bellet, Habrard and Sebban, ICML 2012 (arXiv:1206.6476).

    Parameters
    ----------
    similarity : estimator, callable or "precomputed"
        How rows are compared: an object with `fit(X, y)` and `similarity(X, Y)`, a function of two
        sets of rows, or "precomputed". `LandmarkClassifier` has an example of each.
    n_neighbors : int, default=3
        How many training rows vote.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    similarity_, n_features_in_
        See `LandmarkClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from goodsim import LMNN, SimilarityNeighborsClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SimilarityNeighborsClassifier(LMNN()).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    _rules: ClassVar[Rules] = {"similarity": SIMILARITY, "n_neighbors": whole_number(1)}

    def __init__(self, similarity: Any, *, n_neighbors: int = 3) -> None:
        self.similarity = similarity
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the similarity, and keep the training rows for voting.

        Parameters
        ----------
        X
            See `LandmarkClassifier.fit`.
        y : array-like of shape (n_samples,)
            Their labels, of two or more classes.
        """
        rows, candidates = self._training_rows(X)
        self.classes_, self._codes = encode_classes(rows, y)
        if self.n_neighbors > n_rows_of(rows):
            raise DataError(
                f"n_neighbors is {self.n_neighbors}, and there are only {n_rows_of(rows)} training "
                "rows. Lower it."
            )
        self._rows = take_rows(candidates, np.arange(n_rows_of(candidates)))  # a copy
        self.similarity_ = self._fitted_similarity(rows, self.classes_[self._codes])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predict each row's class, by the vote of its most similar training rows.

        For X, see `LandmarkClassifier.decision_function`.

        Returns
        -------
        labels : ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        rows = self._new_rows(X)
        votes = neighbor_votes(self.similarity_, rows, self._rows, self._codes, self.n_neighbors)
        return self.classes_[votes]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.similarity, BaseEstimator):
            inner = get_tags(self.similarity).classifier_tags
            tags.classifier_tags.multi_class = inner is None or inner.multi_class
        return tags


def neighbor_votes(similarity: Any, X: Any, rows: Any, codes: Ints, count: int) -> Ints:
    """The commonest class among each row's neighbours; of tied ones, the nearest's."""
    winners = np.empty(n_rows_of(X), dtype=np.intp)
    for block in row_blocks(len(winners), max(len(codes), count**2)):
        votes = codes[_neighbors(similarity, take_rows(X, block), rows, count)[0]]
        support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
        winners[block] = votes[np.arange(len(votes)), support.argmax(axis=1)]
    return winners


def predict_by_neighbors(similarities: Sequence[Any], X: Any, rows: Any, labels: Labels) -> Ints:
    """3-NN's class for each row of X.

    With one similarity for each class, each one's neighbours vote for or against it, weighted by
    their similarity, and the largest total wins.
    """
    count = min(N_VOTERS, len(rows))
    if len(similarities) == 1:
        return neighbor_votes(similarities[0], X, rows, labels.codes, count)
    totals = np.empty((len(similarities), len(X)))
    for total, similarity, problem in zip(totals, similarities, labels.one_vs_rest, strict=True):
        for block in row_blocks(len(X), len(rows)):
            nearest, values = _neighbors(similarity, X[block], rows, count)
            total[block] = (values * problem.signs[nearest]).sum(axis=1)
    return labels.decide(totals)


def _neighbors(similarity: Any, X: Any, rows: Any, count: int) -> tuple[Ints, Floats]:
    """For each row of X, the most similar of `rows`, and those similarities."""
    U, W = factorise(similarity, X, rows)
    if W is not None and W.shape[1] == 1:
        # At rank one, neighbours are at one end of W or the other; where U is 0, all rows tie.
        ends = largest_entries(np.outer([-1.0, 0.0, 1.0], W), count)
        nearest = ends[np.sign(U[:, 0]).astype(int) + 1]
        return nearest, U * W[nearest, 0]
    K = U if W is None else U @ W.T
    nearest = largest_entries(K, count)
    return nearest, np.take_along_axis(K, nearest, axis=1)
