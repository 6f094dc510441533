"""Test results of each similarity with each classifier."""

from dataclasses import dataclass, field

import numpy as np

from goodsim.errors import DataError, warn
from goodsim.evaluation.statistics import Accuracy
from goodsim.experiment.folds import fold_positions, shared_folds
from goodsim.experiment.selection import choose_lam, keeping_a_landmark
from goodsim.experiment.stages import StageResult, Stages
from goodsim.methods.catalog import LEARNED, LINEAR, N_VOTERS, NEIGHBORS, neighbors_choice
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Bools, Ints
from goodsim.text import first_few
from goodsim.views.runs import empty_notes

REFERENCE = "reference"


@dataclass(frozen=True)
class Score:
    method: str
    classifier: str
    predicted: Ints  # for each test row
    truth: Labels
    size: int | None  # the training rows that the classifier keeps
    seconds: float
    lam: float | None = None
    notes: tuple[str, ...] = ()
    chosen: dict[str, float] = field(default_factory=dict)  # what else was tuned for it

    @property
    def correct(self) -> Bools:
        return self.predicted == self.truth.codes

    @property
    def balanced_accuracy(self) -> float:
        return self.truth.balanced_accuracy(self.predicted)

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy.of(self.correct)

    @property
    def name(self) -> str:
        return self.method if self.classifier == REFERENCE else f"{self.method}, {self.classifier}"


def _own_lam(stages: Stages, method: str) -> StageResult[float | None]:
    settings = stages.settings
    if settings.tie_lam:
        return StageResult(None, 0.0, ())

    def choose() -> float | None:
        try:
            positions = fold_positions(stages.training_labels, settings.seed)
        except DataError:
            warn(
                "A class has one training row, too few to choose λ by folds, so the set λ is used."
            )
            return None
        lam = choose_lam(method, settings, shared_folds(stages, method, positions))
        return keeping_a_landmark(stages, method, lam).settings.lam

    return stages.cached(("lam", stages.similarity_key(method)), choose)


def linear_score(stages: Stages, method: str) -> Score:
    stages = stages.overall()
    space, chosen = stages.space(method), _own_lam(stages, method)
    lam = chosen.value or stages.settings.lam
    solved = stages.prediction(method, lam)
    return Score(
        method,
        LINEAR,
        solved.value.codes[stages.split.test],
        stages.test_labels,
        solved.value.size,
        space.seconds + solved.seconds,
        lam,
        (*chosen.notes, *solved.notes, *empty_notes(stages, solved.value)),
    )


def neighbors_score(stages: Stages, method: str) -> Score:
    stages = stages.overall()
    split, space = stages.split, stages.space(method)
    fitted = [
        side.similarity(method) for side in (stages.sides() if method == LEARNED else [stages])
    ]
    rows, similarities = space.value.rows, [done.value for done in fitted]
    votes = stages.cached(
        ("votes", stages.similarity_key(method)),
        lambda: neighbors_choice(
            similarities, rows[split.train], stages.training_labels, rows[split.test]
        ),
    )
    seconds = space.seconds + sum(done.seconds for done in fitted)
    notes = _unreachable(stages) if method == LEARNED and split.labels.are_many else ()
    size = len(split.train)
    return Score(method, NEIGHBORS, votes.value, stages.test_labels, size, seconds, notes=notes)


def _unreachable(stages: Stages) -> tuple[str, ...]:
    """K_A has rank one, so a row's neighbours lie at one end of μ or the other."""
    rows, names = stages.training_rows(LEARNED), []
    for side in stages.sides():
        along = np.argsort(rows @ side.similarity(LEARNED).value._mu)
        signs = side.training_signs[along]
        if signs[-N_VOTERS:].sum() < 0 or signs[:N_VOTERS].sum() > 0:
            names.append(side.split.classes[1])
    if not names:
        return ()
    return (
        f"3-NN does badly on {first_few(names)}: under a matrix of rank one only the rows at "
        "the two ends of μ are ever neighbours, and here those are not of the right classes.",
    )
