"""The data of the matrix chart: the learned matrix or, without one, the similarities."""

from dataclasses import dataclass

import numpy as np

from goodsim.errors import collect_notes
from goodsim.experiment.run import TrainedMethod
from goodsim.models.similarities.interface import factorise
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.sampling import stratified_order

SHOWN_SINGULAR_VALUES = 5
SHOWN_POINTS = 120
CONSTANT = "(constant)"


@dataclass(frozen=True)
class MatrixView:
    name: str
    values: Floats
    coordinate: str  # what a row or a column of it stands for
    singular_values: Floats
    norm: float
    factors: tuple[Floats, Floats] | None  # v and μ, if it should be their product up to scale
    names: tuple[str, ...] = ()  # of its rows, if they stand for the table's own columns

    @property
    def used_rows(self) -> Ints:
        """The rows that are not all zero, the longest first."""
        lengths = np.linalg.norm(self.values, axis=1)
        return np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular_values > 1e-6 * self.singular_values[0]))


@dataclass(frozen=True)
class SimilarityView:
    """The similarities between some training points, sorted by class."""

    values: Floats
    classes: dict[str, int]  # how many of the points each has, in order
    name = "K"
    coordinate = "point"

    @property
    def means(self) -> tuple[float, float]:
        """Between two points of one class, and between points of two."""
        codes = np.repeat(np.arange(len(self.classes)), list(self.classes.values()))
        is_alike, is_pair = codes[:, None] == codes, ~np.eye(len(codes), dtype=bool)
        within = self.values[is_alike & is_pair]
        return float(within.mean()) if len(within) else np.nan, float(self.values[~is_alike].mean())


def matrix_view(result: TrainedMethod) -> MatrixView | SimilarityView:
    stages, space, matrix = result.stages, result.method.space, result.fit.matrix
    if matrix is None:
        return _similarity_view(result)
    sign, spectrum = stages.split.labels.orientation, matrix.singular_values
    factors = matrix.factors and (sign * matrix.factors[0], sign * matrix.factors[1])
    names: tuple[str, ...] = ()
    if not space.has_width(stages.values):
        names = (*map(str, stages.split.columns), CONSTANT)[: len(spectrum)]
    return MatrixView(
        matrix.name, matrix.values, space.coordinate, spectrum, matrix.norm, factors, names
    )


def _similarity_view(result: TrainedMethod) -> SimilarityView:
    labels = result.stages.training_labels
    shown = stratified_order(labels.codes, np.random.RandomState(0))[:SHOWN_POINTS]
    rows, codes = result.stages.training_rows(result.method)[shown], labels.codes[shown]
    with collect_notes():  # the result has the similarity's warnings already
        U, W = factorise(result.fit.similarity, rows, rows)
    K = U if W is None else U @ W.T
    # Within a class, those most like its other points come first, so that the blocks stand out.
    is_alike = codes[:, None] == codes
    lead = K.mean(axis=1, where=is_alike) - K.mean(axis=1, where=~is_alike)
    order = np.lexsort([-lead, codes])
    codes, sizes = np.unique(codes, return_counts=True)
    classes = {str(labels.names[code]): int(size) for code, size in zip(codes, sizes, strict=True)}
    return SimilarityView(K[np.ix_(order, order)], classes)
