"""One point of the picture: its values, its nearest training rows, and why it got its score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from goodsim.datasets.dataset import Dataset
from goodsim.experiment.retrieval import similarities
from goodsim.experiment.stages import Stages, once_for
from goodsim.jobs import computing
from goodsim.methods.spaces import ATTRIBUTES
from goodsim.models.classifiers.shapley import background_rows, shapley_effects
from goodsim.models.columns.scaling import BoxScaler
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.threads import one_thread_if_small
from goodsim.text import cell, number, short_names

MOST_BARS = 9
EXAMPLE_CANDIDATES, EXAMPLE_NEIGHBORS = 50, 25
# A number with no more digits than the first was probably typed, and is shown whole.
TYPED_DIGITS, COMPUTED_DIGITS = 12, 6
LONGEST_VALUE, LONGEST_TITLE = 18, 300

# A value; a long one with its short form; or None for a gap.
Cell = str | tuple[str, str] | None


def cells_of(dataset: Dataset, rows: Sequence[int], n_columns: int) -> list[list[Cell]]:
    """Give some rows' values in the first columns, as text."""
    table = dataset.X.iloc[:, :n_columns]
    values = table.iloc[list(rows)].astype(object).to_numpy()
    columns = [_cells(table, position, column) for position, column in enumerate(values.T)]
    return [list(cells) for cells in zip(*columns, strict=True)]


def _cells(table: pd.DataFrame, position: int, values: np.ndarray) -> list[Cell]:
    short = {}
    if any(isinstance(value, str) and len(value) > LONGEST_VALUE for value in values):
        # Among all of the column's values, since these rows may lack one that starts alike.
        texts = [str(value) for value in table.iloc[:, position].dropna().unique()]
        short = dict(zip(texts, short_names(texts, LONGEST_VALUE), strict=True))

    def with_short_form(value: object) -> Cell:
        text = _as_text(value)
        return text if short.get(text, text) == text else (text[:LONGEST_TITLE], short[text])

    return [None if pd.isna(value) is True else with_short_form(value) for value in values]


def _as_text(value: object) -> str:
    if not isinstance(value, float | np.floating):
        return value if isinstance(value, str) else cell(value)
    if float(value).is_integer() and abs(float(value)) < 2**53:
        return str(int(value))
    typed = f"{value:.{TYPED_DIGITS}g}"
    return typed if float(typed) == value else f"{value:.{COMPUTED_DIGITS}g}"


def _first(stages: Stages, rows: Ints, closeness: Floats, count: int) -> Ints:
    """For each of the rows, the positions of its closest other training rows."""
    others = np.where(stages.split.train == rows[:, None], -np.inf, closeness)
    return np.argsort(-others, axis=1, kind="stable")[:, : min(count, others.shape[1] - 1)]


def nearest_rows(stages: Stages, rows: Ints, count: int) -> tuple[Ints, Floats]:
    """For each row, give the nearest other training rows before learning, with distances."""
    scaled, train = stages.mapped(ATTRIBUTES).value.rows, stages.split.train
    distances = cdist(scaled[rows], scaled[train])
    if stages.settings.attribute_scaling == "range":
        distances *= scaled.shape[1] / 2  # so that a column's range is 1
    first = _first(stages, rows, -distances, count)
    return train[first], np.take_along_axis(distances, first, axis=1)


def most_similar_rows(stages: Stages, rows: Ints, count: int) -> tuple[Ints, Floats]:
    """For each of the rows, give the other training rows that the method finds most similar."""
    K = similarities(stages, stages.subject, rows, stages.split.train)
    first = _first(stages, rows, K, count)
    return stages.split.train[first], np.take_along_axis(K, first, axis=1)


def votes(stages: Stages, rows: Ints, count: int) -> tuple[Ints, Floats, Floats]:
    """For each row, give the landmarks that vote most, with their similarities and shares."""
    fit = stages.fit(stages.subject)
    first, *measures = fit.similarity.leading_votes(stages.rows(stages.subject)[rows], count)
    return stages.reasonable_rows_of(fit)[first], *measures


def leading_classes(stages: Stages, rows: Ints, count: int) -> tuple[Ints, Floats]:
    """For each row, give the heaviest landmark of each class that scores most, with the scores."""
    trained = stages.trained(stages.subject).value
    heaviest = np.array([np.abs(path.alphas[0]).argmax() for path in trained.classifier.paths])
    scores = trained.scores[:, 0, rows].T
    first = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    return stages.split.train[heaviest[first]], np.take_along_axis(scores, first, axis=1)


@once_for(lambda stages: stages.split.labels.positive)
def example_row(stages: Stages) -> int:
    """Choose the point that is ringed until the visitor picks one. No slider changes it.

    It is a training point near the middle of the positive class, with that class all around it.
    """
    split = stages.split
    training, is_own = split.X[split.train], split.signs[split.train] > 0
    scaled = BoxScaler.fit(training, split.encoder.vector_columns).transform(training)
    from_middle = np.linalg.norm(scaled - scaled[is_own].mean(axis=0), axis=1)
    central = np.flatnonzero(is_own)[np.argsort(from_middle[is_own])[:EXAMPLE_CANDIDATES]]
    around = np.argsort(cdist(scaled[central], scaled), axis=1)[:, :EXAMPLE_NEIGHBORS]
    return int(split.train[central[is_own[around].sum(axis=1).argmax()]])


@dataclass(frozen=True)
class ScoreEffects:
    """One score of a row, as a baseline plus an effect for each of the table's columns."""

    code: int  # of the class that a higher score speaks for
    baseline: float
    effects: Floats
    score: float


@once_for()
def _background(stages: Stages) -> Floats:
    training = stages.split.X[stages.split.train]
    return BoxScaler.fit(training).filled(background_rows(training))


def score_effects(stages: Stages, row: int) -> list[ScoreEffects]:
    """Explain a row's score; or, with many classes, its score for each, the highest first.

    With two classes the score is the picture's, which is above 0 for the positive class.
    """
    split, method = stages.split, stages.subject
    mapping, trained = stages.mapped(method.space).value.mapping, stages.trained(method).value

    def score(rows: Floats) -> Floats:
        return trained.classifier.scores(np.asarray(mapping.transform(rows)))[:, 0].T

    background, blocks = _background(stages), list(split.column_blocks.values())
    with computing(), one_thread_if_small(len(split.train) ** 2):
        (effects,), baselines = shapley_effects(score, split.X[[row]], background, blocks)
    explained = [
        ScoreEffects(problem.positive, baselines[at], effects[:, at], trained.scores[at, 0, row])
        for at, problem in enumerate(stages.training_labels.one_vs_rest)
    ]
    return sorted(explained, key=lambda each: -each.score)


@dataclass(frozen=True)
class Bar:
    column: int | None  # None stands for all the columns that have no bar of their own
    effect: str
    length: float  # from −1 to 1


@dataclass(frozen=True)
class EffectChart:
    """`ScoreEffects` as the card shows them."""

    code: int
    bars: list[Bar]
    baseline: str
    total: str
    score: str
    by_pixel: Floats  # every column's effect, from −1 to 1


def effect_chart(explained: ScoreEffects) -> EffectChart:
    """Give the largest effects a bar each, and the rest one bar together."""
    effects = explained.effects
    order: Ints = np.argsort(-np.abs(effects), kind="stable")
    n_own = len(order) if len(order) <= MOST_BARS else MOST_BARS - 1
    shown: dict[int | None, float] = {int(column): effects[column] for column in order[:n_own]}
    if n_own < len(order):
        shown[None] = effects[order[n_own:]].sum()
    longest = max(map(abs, shown.values()))
    decimals = _shared_decimals(max(longest, abs(explained.baseline), abs(explained.score)))
    signed, total = partial(_signed, decimals=decimals), effects.sum()
    if decimals is not None:  # so that the three numbers add up as they are written
        total = round(explained.score, decimals) - round(explained.baseline, decimals)
    # Among very many columns each effect is tiny, and the largest should still show two digits.
    finer = _shared_decimals(10 * abs(effects[order[0]]))
    of_bars = None if decimals is None or finer is None else max(decimals, finer)
    bars = [Bar(at, _signed(each, of_bars), each / (longest or 1)) for at, each in shown.items()]
    sums = signed(explained.baseline), signed(total), signed(explained.score)
    return EffectChart(explained.code, bars, *sums, effects / (np.abs(effects).max() or 1))


def _shared_decimals(largest: float) -> int | None:
    """Give the decimals for three digits of this number, unless it needs a power of ten."""
    return max(0, 2 - math.floor(math.log10(largest))) if 1e-4 <= largest < 1e5 else None


def _signed(value: float, decimals: int | None) -> str:
    if value == 0 or decimals is None:
        return ("+" if value > 0 else "") + number(value)
    return f"{value:+,.{decimals}f}".replace("-", "−")
