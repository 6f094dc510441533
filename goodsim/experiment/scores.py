"""Test results of each similarity with each classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from goodsim.experiment.class_coverage import balanced_accuracy
from goodsim.experiment.retrieval import Retrieval
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.selection import Choices, Chosen, comparison_choices
from goodsim.experiment.sizes import linear_bytes, method_bytes
from goodsim.experiment.stages import Stages
from goodsim.experiment.statistics import Accuracy, MeanOverSplits
from goodsim.methods.description import Description
from goodsim.models.classifiers.neighbors import predict_by_neighbors
from goodsim.models.labels import Labels
from goodsim.solvers.arrays import Bools, Floats, Ints

REFERENCE = "reference"


def row_name(method: str, classifier: str) -> str:
    return method if classifier == REFERENCE else f"{method}, {classifier}"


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
    chosen: Chosen = field(default_factory=dict)  # the settings that were tuned for it
    n_bytes: int | None = None  # of all that a prediction needs
    retrieval: Retrieval = field(default_factory=Retrieval)  # of its similarity

    @property
    def correct(self) -> Bools:
        return self.predicted == self.truth.codes

    @property
    def balanced_accuracy(self) -> float:
        return balanced_accuracy(self.truth, self.predicted)

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy.of(self.correct, self.truth.groups)

    @property
    def name(self) -> str:
        return row_name(self.method, self.classifier)


@dataclass(frozen=True)
class RepeatedScore:
    """One method and classifier on each split of a table."""

    scores: Sequence[Score]
    n_rows: int

    @property
    def first(self) -> Score:
        return self.scores[0]

    @property
    def accuracies(self) -> Floats:
        return np.array([score.correct.mean() for score in self.scores])

    @property
    def tested_accuracies(self) -> Floats:
        """What a verdict is about: with class weights, these are balanced."""
        return np.array([score.truth.accuracy(score.predicted) for score in self.scores])

    def mean(self, shares: Floats) -> MeanOverSplits:
        n_test = float(np.mean([len(score.predicted) for score in self.scores]))
        return MeanOverSplits.of(shares, self.n_rows - n_test, n_test)


def linear_score(stages: Stages, method: Description, chosen: Chosen | None = None) -> Score:
    """Score the linear classifier at the `chosen` settings; by default, as a comparison would."""
    notes: tuple[str, ...] = ()
    if chosen is None:
        choices = comparison_choices(stages.changed(tune_all=False), method)
        chosen, notes = choices.value[LINEAR], choices.notes
    stages = stages.changed(**chosen)
    mapped, trained = stages.mapped(method.space), stages.trained(method)
    predicted, truth = trained.value.predicted[0, stages.split.test], stages.test_labels
    size, seconds = int(trained.value.classifier.sizes[0]), mapped.seconds + trained.seconds
    lam = None if method.own_classifier else stages.settings.lam
    notes = (*notes, *trained.notes, *trained.value.classifier.notes_if_empty())
    n_bytes = linear_bytes(stages, method)
    return Score(method.name, LINEAR, predicted, truth, size, seconds, lam, notes, chosen, n_bytes)


def neighbors_score(stages: Stages, method: Description, chosen: Chosen | None = None) -> Score:
    stages = stages.changed(**chosen or {})
    split, labels = stages.split, stages.training_labels
    mapped, fits = stages.mapped(method.space), stages.fits(method)
    rows, test_rows = mapped.value.rows[split.train], mapped.value.rows[split.test]
    similarities = [fit.similarity for fit in fits.value]
    vote = partial(predict_by_neighbors, similarities, test_rows, rows, labels)
    votes = stages.cached(("votes", stages.key(method)), vote).value
    seconds = mapped.seconds + fits.seconds
    score = Score(method.name, NEIGHBORS, votes, stages.test_labels, len(rows), seconds)
    notes = tuple(method.neighbor_notes(fits.value, rows, labels))
    n_bytes = method_bytes(stages, method, fits.value, len(rows), len(rows))
    return replace(score, notes=notes, chosen=chosen or {}, n_bytes=n_bytes)


def method_scores(
    stages: Stages, method: Description, choices: Choices | None = None
) -> list[Score]:
    """Score the linear classifier, then 3-NN; by default at what a comparison chooses."""
    if choices is None and stages.settings.tune_all:
        choices = comparison_choices(stages, method).value
    linear, neighbors = (choices[LINEAR], choices[NEIGHBORS]) if choices else (None, None)
    return [linear_score(stages, method, linear), neighbors_score(stages, method, neighbors)]
