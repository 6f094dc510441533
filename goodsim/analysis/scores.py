"""Test results of each similarity with each classifier."""

from dataclasses import dataclass, field

import numpy as np

from goodsim.analysis.folds import fold_positions, shared_folds
from goodsim.analysis.methods import (
    LINEAR,
    N_VOTERS,
    NEIGHBORS,
)
from goodsim.analysis.runs import empty_note
from goodsim.analysis.selection import choose_lam, keeping_a_landmark
from goodsim.analysis.stages import Done, Stages
from goodsim.analysis.statistics import Accuracy
from goodsim.errors import DataError, tell
from goodsim.models.neighbors import neighbor_votes
from goodsim.solvers.arrays import Bools

REFERENCE = "reference"


@dataclass(frozen=True)
class Score:
    method: str
    classifier: str
    correct: Bools  # for each test row
    size: int | None  # the training rows that the classifier keeps
    seconds: float
    lam: float | None = None
    notes: tuple[str, ...] = ()
    chosen: dict[str, float] = field(default_factory=dict)  # what else was tuned for it

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy.of(self.correct)

    @property
    def name(self) -> str:
        return self.method if self.classifier == REFERENCE else f"{self.method}, {self.classifier}"


def _own_lam(stages: Stages, method: str) -> Done[float | None]:
    settings = stages.settings
    if settings.tie_lam:
        return Done(None, 0.0, ())

    def choose() -> float | None:
        try:
            positions = fold_positions(stages.training_signs, settings.seed)
        except DataError:
            tell(
                "A class has one training row, too few to choose λ by folds, so the set λ is used."
            )
            return None
        lam = choose_lam(method, settings, shared_folds(stages, method, positions))
        return keeping_a_landmark(stages, method, lam).settings.lam

    return stages.once(("lam", stages.similarity_key(method)), choose)


def linear_score(stages: Stages, method: str) -> Score:
    space, similarity = stages.space(method), stages.similarity(method)
    chosen = _own_lam(stages, method)
    solved = stages.classifier(method, chosen.value or stages.settings.lam)
    classifier = solved.value
    return Score(
        method,
        LINEAR,
        stages.split.is_right(classifier.scores)[stages.split.test],
        classifier.size,
        space.seconds + similarity.seconds + solved.seconds,
        classifier.lam,
        (*similarity.notes, *chosen.notes, *solved.notes, *empty_note(stages, classifier)),
    )


def neighbors_score(stages: Stages, method: str) -> Score:
    split, space, similarity = stages.split, stages.space(method), stages.similarity(method)
    rows, codes = space.value.rows, (split.signs > 0).astype(np.intp)
    votes = stages.once(
        ("votes", stages.similarity_key(method)),
        lambda: neighbor_votes(
            similarity.value, rows[split.test], rows[split.train], codes[split.train], N_VOTERS
        ),
    )
    correct = votes.value == codes[split.test]
    return Score(method, NEIGHBORS, correct, len(split.train), space.seconds + similarity.seconds)
