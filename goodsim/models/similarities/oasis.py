"""OASIS, a bilinear similarity learned online, from one triplet of rows at a time."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.linalg.blas import daxpy
from sklearn.utils import check_random_state

from goodsim.errors import DataError, warn
from goodsim.jobs import checkpoint
from goodsim.models import validation
from goodsim.models.similarities.interface import FactoredSimilarity
from goodsim.progress import long_call
from goodsim.rules import POSITIVE, SEEDED, Rules, whole_number
from goodsim.solvers.arrays import Floats, Ints, largest_product
from goodsim.solvers.pairs import PairSampler
from goodsim.solvers.threads import one_thread_if_small

# Triplets between two rewrites of W. It changes the speed, and the result only by rounding.
BATCH = 64


@dataclass(eq=False, repr=False, kw_only=True)
class OASIS(validation.NeedsLabelsMixin, FactoredSimilarity):
    """Online algorithm for scalable image similarity.

    Learns a similarity xᵀW x′ under which a row x is more similar to a row x⁺ of its own class
    than to a row x⁻ of another, by a margin of 1. W starts at I. Each sampled triplet then
    replaces it with the W′ that minimises

        ½ ‖W′ − W‖²_F + C [1 − xᵀW′(x⁺ − x⁻)]₊,

    so a triplet that clears the margin changes nothing. W need not be symmetric or positive
    semi-definite. `similarity` divides xᵀW x′ by its largest absolute value on the training rows.
    The margin suits rows of about unit length, as `KernelEmbedding` leaves them.

    Source: Chechik, Sharma, Shalit and Bengio, NIPS 2009.

    Parameters
    ----------
    C : float, default=0.1
        The largest step that one triplet may take. Shorter rows need a larger one.
    n_triplets : int, default=50000
        How many triplets to draw, with replacement. A row that is alone in its class is only ever
        drawn as x⁻. Triplets that are given are taken in order, again and again up to this number,
        and each at least once.
    random_state : int, RandomState or None, default=None
        Draws the triplets.

    Attributes
    ----------
    W_ : ndarray of shape (n_features, n_features)
        W after the last triplet.
    classes_, n_features_in_
        See `SLLC`. Triplets leave no classes.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from goodsim import OASIS, KernelEmbedding
    >>> X, y = load_wine(return_X_y=True)
    >>> rows = KernelEmbedding().fit_transform(X)
    >>> oasis = OASIS(random_state=0).fit(rows[::2], y[::2])
    >>> most_similar = oasis.similarity(rows[1::2], rows[::2]).argmax(axis=1)
    >>> float((y[::2][most_similar] == y[1::2]).mean()) > 0.9
    True
    """

    C: float = 0.1
    n_triplets: int = 50_000
    random_state: Any = None

    _rules: ClassVar[Rules] = SEEDED | {"C": POSITIVE, "n_triplets": whole_number(1)}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn W from triplets in turn: those that are given, or some drawn from labelled rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features) or (n_triplets, 3, n_features)
            The training rows; or triplets, whose first row is more like the second than the third.
        y : array-like of shape (n_samples,) or None, default=None
            The rows' labels. Triplets have none.
        """
        given, random = validation.flattened_tuples(X, 3), check_random_state(self.random_state)
        rows = validation.training_rows(self, X if given is None else given)
        if given is None:
            self.classes_, codes = validation.encode_classes(rows, y)
            triplets = draw_triplets(codes, self.n_triplets, random)
        elif y is not None:
            raise DataError("Triplets take no y. Put the more alike row second in each.")
        else:
            self.__dict__.pop("classes_", None)
            triplets = np.resize(np.arange(len(rows)), (max(self.n_triplets, len(rows) // 3), 3))
        if not len(triplets):
            warn("OASIS learned nothing, because no class has two training points. Add more data.")
        with long_call("Fitting OASIS"), one_thread_if_small(rows.shape[1] ** 2):
            self.W_ = learn_from_triplets(rows, triplets, float(self.C))
        self._largest = largest_product(rows @ self.W_, rows) or 1.0
        return self

    def _factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return X @ (self.W_ / self._largest), Y.copy()  # Y may be the caller's own array


def draw_triplets(codes: Ints, count: int, random: np.random.RandomState) -> Ints:
    """The positions of x, x⁺ and x⁻, one triplet to a row. Empty if no class has two rows."""
    sampler = PairSampler(codes, random)
    anchors = sampler.rows_not_alone_in_class(count)
    return np.column_stack([anchors, sampler.same_class(anchors), sampler.other_class(anchors)])


def learn_from_triplets(X: Floats, triplets: Ints, C: float) -> Floats:
    """From W = I, add min(C, loss / ‖V‖²_F) V for each triplet in turn, with V = x (x⁺ − x⁻)ᵀ.

    A step along V lowers a later triplet's loss by the step times ⟨V, V′⟩. So the loop over a
    batch only has to keep the batch's losses up to date, and W is rewritten once, at its end.
    """
    W = np.eye(X.shape[1])
    for start in range(0, len(triplets), BATCH):
        checkpoint()
        anchors, alike, unlike = X.take(triplets[start : start + BATCH].T, axis=0)
        differences = alike - unlike
        losses = 1.0 - np.einsum("ij,ij->i", anchors @ W, differences)
        if losses.max() > 0:
            overlaps = (anchors @ anchors.T) * (differences @ differences.T)
            W += (anchors.T * _steps(losses, overlaps, C)) @ differences
    return W


def _steps(losses: Floats, overlaps: Floats, C: float) -> Floats:
    """Each triplet's step, given the losses before the first and ⟨V, V′⟩ for every two."""
    count = len(losses)
    steps = [0.0] * count
    for position, squared_norm in enumerate(overlaps.diagonal().tolist()):
        loss = losses.item(position)
        if loss > 0 and squared_norm > 0:
            steps[position] = step = C if loss > C * squared_norm else loss / squared_norm
            losses = daxpy(overlaps[position], losses, count, -step)  # NumPy would allocate
    return np.array(steps)
