"""The four similarities of the paper's comparison, and the settings that reach each."""

from typing import Any

import numpy as np

from goodsim.experiment.settings import Settings
from goodsim.models.bilinear import BilinearSimilarity
from goodsim.models.identity import IdentitySimilarity
from goodsim.models.labels import Labels
from goodsim.models.lmnn import LMNN
from goodsim.models.neighbors import neighbor_votes
from goodsim.models.sllc import configured
from goodsim.solvers.arrays import Floats, Ints, row_blocks
from goodsim.solvers.neighbors import largest_entries

LEARNED, PLAIN, LMNN_RAW, LMNN_EMBEDDED = METHODS = ("K_A", "K_I", "LMNN", "LMNN-KPCA")
LINEAR, NEIGHBORS = CLASSIFIERS = ("linear", "3-NN")
N_VOTERS = 3


def new_similarity(method: str, settings: Settings) -> Any:
    if method == LEARNED:
        return configured(BilinearSimilarity, settings).set_params(random_state=settings.seed)
    if method == PLAIN:
        return IdentitySimilarity()
    return LMNN(
        n_neighbors=settings.lmnn_n_neighbors,
        push_weight=settings.lmnn_push_weight,
        ridge=settings.lmnn_ridge,
    )


def fit_similarity(method: str, settings: Settings, rows: Floats, labels: Labels) -> Any:
    """K_A learns one class against the rest. The others see all classes at once."""
    model = new_similarity(method, settings)
    if method == LEARNED:
        signs = labels.orientation * labels.signs  # A is the same either way round
        return model._fit_path(rows, signs, labels.weights, [settings.beta])[0]
    return model.fit(rows, np.array(labels.names, dtype=object)[labels.codes])


def neighbors_choice(similarities: list[Any], rows: Floats, labels: Labels, X: Floats) -> Ints:
    """3-NN's class for each of X.

    With one similarity for each class, each one's neighbours vote for or against it, weighted by
    their similarity, and the largest total wins.
    """
    voters = min(N_VOTERS, len(rows))
    if len(similarities) == 1:
        return neighbor_votes(similarities[0], X, rows, labels.codes, voters)
    totals = np.empty((len(similarities), len(X)))
    for total, similarity, side in zip(totals, similarities, labels.sides, strict=True):
        for block in row_blocks(len(X), len(rows)):
            K = similarity.similarity(X[block], rows)
            nearest = largest_entries(K, voters)
            total[block] = (np.take_along_axis(K, nearest, 1) * side.signs[nearest]).sum(axis=1)
    return labels.decide(list(totals))
