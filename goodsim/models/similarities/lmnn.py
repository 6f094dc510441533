"""LMNN, the learned distance that the paper compares with."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from goodsim import rules
from goodsim.errors import DataError, warn
from goodsim.models.similarities.distance import NO_DISTANCES, LearnedDistance
from goodsim.models.validation import encode_classes, training_rows
from goodsim.progress import long_call
from goodsim.solvers.lmnn import solve_lmnn


@dataclass(eq=False, repr=False, kw_only=True)
class LMNN(LearnedDistance):
    """Large-margin nearest neighbours: learn a distance that suits the neighbour rule.

    Each row's target neighbours are its nearest rows of the same class. LMNN learns a linear map L
    that pulls them in, and pushes rows of other classes a margin further out than they are.

    As a similarity it is 1 − 2‖L(x − x′)‖²/D², where D is the largest distance between mapped
    training rows.

    Source: Weinberger and Saul, JMLR 10, 2009.

    Parameters
    ----------
    n_neighbors : int, default=3
        Target neighbours for each row. A class too small for them gets fewer, and a warning.
    push_weight : float, default=0.5
        The weight of pushing, above 0 and at most 1. Pulling has 1 minus this weight.
    ridge : float, default=0.05
        A penalty on ‖L‖²_F, against overfitting in many dimensions. 0 is the original objective.
    n_components : int or None, default=None
        The dimensions of the mapped rows, at most the number of columns. None keeps them all.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map L.
    objective_ : float
        The objective reached, ridge term included.
    n_iter_ : int
        The solver's iterations.
    classes_, n_features_in_
        See `SLLC`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from goodsim import LMNN
    >>> X, y = load_iris(return_X_y=True)
    >>> model = make_pipeline(LMNN(), KNeighborsClassifier(3))
    >>> model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    >>> model[0].components_.shape
    (4, 4)
    """

    n_neighbors: int = 3
    push_weight: float = 0.5
    ridge: float = 0.05
    n_components: int | None = None

    _rules: ClassVar[rules.Rules] = rules.LMNN | {"n_components": rules.whole_number(1).or_none()}

    def fit(self, X: Any, y: Any) -> Self:
        """Find each row's target neighbours, and learn the map L.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,)
            Their labels, of two or more classes.
        """
        rows = training_rows(self, X)
        self.classes_, codes = encode_classes(rows, y)
        if not np.ptp(rows, axis=0).any():
            raise DataError(NO_DISTANCES)
        if (self.n_components or 0) > rows.shape[1]:
            raise DataError(
                f"n_components is {self.n_components}, and X has only {rows.shape[1]} feature(s). "
                "Lower it."
            )
        sizes = np.bincount(codes)
        for label, size in zip(self.classes_.tolist(), sizes, strict=True):
            if size <= self.n_neighbors:
                warn(
                    f"LMNN gives each point of class {label!r} only {size - 1} of the usual "
                    f"{self.n_neighbors} target neighbours (points of its own class to pull "
                    f"closer), because the training set has only {size} of that class."
                )
        count = max(1, min(self.n_neighbors, int(sizes.max()) - 1))
        with long_call("Fitting LMNN"):
            solved = solve_lmnn(rows, codes, count, self.push_weight, self.ridge, self.n_components)
        if not solved.converged:
            warn(
                f"LMNN was still improving when it stopped after {solved.n_iterations} iterations. "
                "Raise its ridge penalty.",
                ConvergenceWarning,
            )
        self.objective_, self.n_iter_ = solved.objective, solved.n_iterations
        self._set_map(solved.L, rows)
        return self
