"""All classes in one picture. Each has a corner, which pulls a row by the row's score for it.

This is RadViz (Hoffman and others, 1997) on the classifier's scores, so no slider moves a corner.
"""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
from scipy.special import softmax

from goodsim.experiment.run import TrainedMethod
from goodsim.models.labels import Labels
from goodsim.palette import CLASS_COLOURS, CLASS_SYMBOLS, MORE_CLASS_COLOURS, MORE_CLASS_SYMBOLS
from goodsim.solvers.arrays import Floats, Ints

# A typical row gives its first class this share of the pull, which leaves room to tell rows apart.
TYPICAL_SHARE = 0.7


@dataclass(frozen=True)
class ClassMap:
    places: Floats  # over rows × 2, within the unit circle
    mistakes: Ints
    landmarks: Ints  # of every class


def corners(n_classes: int) -> Floats:
    angles = 2 * np.pi * np.arange(n_classes) / n_classes
    return np.column_stack([np.sin(angles), np.cos(angles)])


def class_looks(labels: Labels) -> list[tuple[str, str]]:
    """Each class's colour and symbol. The positive class keeps those that it has elsewhere."""
    in_turn = zip(cycle(MORE_CLASS_COLOURS), cycle(MORE_CLASS_SYMBOLS))
    looks = [next(in_turn) for _ in labels.names]
    looks[labels.positive] = CLASS_COLOURS[1], CLASS_SYMBOLS[1]
    return looks


def class_map(result: TrainedMethod) -> ClassMap:
    split, trained = result.stages.split, result.trained
    scores = trained.scores[:, 0].T
    lead = np.median(scores.max(axis=1) - np.median(scores, axis=1)) or 1.0
    wanted_lead = np.log((scores.shape[1] - 1) * TYPICAL_SHARE / (1 - TYPICAL_SHARE))
    places = softmax(scores * wanted_lead / lead, axis=1) @ corners(scores.shape[1])
    mistakes = np.flatnonzero(trained.predicted[0] != split.labels.codes)
    is_landmark = np.any([path.alphas[0] for path in trained.classifier.paths], axis=0)
    return ClassMap(places, mistakes, split.train[is_landmark])
