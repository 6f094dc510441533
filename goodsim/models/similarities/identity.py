"""The plain similarity, K_I."""

from typing import Any, Self

from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.models.validation import training_rows
from goodsim.solvers.arrays import Floats, largest_norm


class IdentitySimilarity(FactoredSimilarity):
    """The dot product K_I(x, x′) = xᵀx′, as a baseline for learned similarities.

    It is the bilinear similarity with A = I, and has no parameters. `fit` only finds the largest
    value on the training rows, by which `similarity` divides.

    Source: Bellet, Habrard and Sebban, ICML 2012 (arXiv:1206.6476).

    Attributes
    ----------
    n_features_in_ : int
        The number of columns of X in `fit`.

    Examples
    --------
    >>> from goodsim import IdentitySimilarity
    >>> X = [[2, 0], [0, 1], [-1, 1]]
    >>> IdentitySimilarity().fit(X).similarity(X[:1], X)
    array([[ 1. ,  0. , -0.5]])
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the scale that keeps the training rows' similarities within [−1, 1].

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows.
        y : any, default=None
            Not used. It lets this stand in a pipeline, or in place of one that needs labels.
        """
        self._length = largest_norm(training_rows(self, X)) or 1.0
        return self

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X / self._length, Y / self._length
