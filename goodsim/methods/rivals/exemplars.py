"""K_M, whose classifier is a vote of a few training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import logsumexp

from goodsim import palette, rules
from goodsim.methods.description import Description, Fit, Matrix
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import COLUMNS, Values
from goodsim.models.classifiers.exemplar_path import ExemplarPath, Exemplars
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.sparse_classifier import LandmarkPath, SparseClassifier
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Floats

LANDMARKS = Parameter(
    "K_M.n_landmarks",
    "Landmarks",
    "m",
    "How many training points vote. “auto” keeps the fewest that lose nothing measurable.",
    stops=("auto", *range(2, 13), 14, 16, 20, 24, 32, 48, 64),
    landscape=(2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64),
    can_play=True,
    default=ExemplarClassifier().n_landmarks,
    rule=rules.LANDMARKS_OR_AUTO,
)


def _fit_on_path(path: ExemplarPath, values: Values) -> Fit:
    found = path.model(values[LANDMARKS.name])
    return Fit(found, Matrix("M", found.L.T @ found.L, found.L), landmarks=found.indices)


def _start(values: Values, rows: Floats, labels: Labels) -> Callable[[Values], Fit]:
    return partial(_fit_on_path, ExemplarPath(rows, labels, values["seed"]))


@dataclass(frozen=True)
class _ClassVote(LandmarkPath):
    """One class's log odds against the rest. Other classes' landmarks have a negative α."""

    positive: int

    def scores(self, X: Floats) -> Floats:
        scores = self.similarity.scores(X)
        odds = scores[:, self.positive] - logsumexp(np.delete(scores, self.positive, 1), axis=1)
        return np.tile(odds, (len(self.alphas), 1))


def _classifier(
    similarities: Sequence[Exemplars], rows: Floats, labels: Labels, lams: Sequence[float]
) -> SparseClassifier:
    (found,), paths = similarities, list[LandmarkPath]()
    for problem in labels.one_vs_rest:
        alphas = np.zeros((len(lams), len(rows)))
        alphas[:, found.indices] = problem.signs[found.indices] * found.weights
        landmarks = rows[np.sort(found.indices)]
        paths.append(_ClassVote(found, alphas, landmarks, [], np.inf, 0.0, problem.positive))
    return SparseClassifier(labels, lams, paths)


METHOD = Description(
    "K_M",
    "A few real points vote, by the learned similarity K_M. No certificate proves it the best.",
    ExemplarClassifier,
    COLUMNS,
    Look(palette.TEAL, "star-square", "8px,2px,2px,2px"),
    arguments={LANDMARKS.name: "n_landmarks", "seed": "random_state"},
    parameters=(LANDMARKS,),
    start=_start,
    own_classifier=_classifier,
)
