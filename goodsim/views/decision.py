"""What each view shows, as plain numbers. Nothing here knows how it will be drawn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from goodsim.experiment.stages import Classifier, Stages
from goodsim.io.reading.layout import unique_names
from goodsim.methods.catalog import LEARNED, PLAIN
from goodsim.models.similarity import weighted_similarity
from goodsim.solvers.arrays import Bools, Floats, Ints
from goodsim.views.plane import GRID_STEPS, Axis

# The solver leaves rows on the margin to within its tolerance, on either side.
ON_THE_MARGIN = 1e-6
MARGIN_EDGES = np.linspace(-3, 5, 33)
SHOWN_SINGULAR_VALUES = 5


@dataclass(frozen=True)
class DecisionView:
    """Arrays over all rows, in the table's order."""

    x: Axis
    y: Axis
    surface: Floats | None  # decision values over y.grid × x.grid; None if x is the decision value
    scores: Floats
    signs: Floats
    is_test: Bools
    is_reasonable: Bools
    is_landmark: Bools
    is_mistake: Bools
    row_numbers: Ints  # in the whole table, of which these rows may be a sample


def decision_view(
    stages: Stages, method: str, classifier: Classifier, surface: Floats | None = None
) -> DecisionView:
    """`surface` is the classifier's scores on the mesh, if they are known."""
    split, plane, scores = stages.split, stages.plane, classifier.scores
    x = plane.x
    if x is None:
        relative = scores / (np.abs(scores).max() or 1.0)
        x = Axis("decision value (largest = 1)", relative, (-1.08, 1.08))
    else:
        if surface is None:
            surface = stages.scores(method, classifier.alpha, stages.mesh(method))
        surface = surface.reshape(GRID_STEPS, GRID_STEPS)

    def among(positions: Ints) -> Bools:
        return np.bincount(positions, minlength=len(scores)) > 0

    return DecisionView(
        x,
        plane.y,
        surface,
        scores,
        split.signs,
        is_test=among(split.test),
        is_reasonable=among(reasonable_rows(stages)),
        is_landmark=among(split.train[classifier.alpha != 0]),
        is_mistake=~split.is_right(scores),
        row_numbers=stages.dataset._row_numbers,
    )


def reasonable_rows(stages: Stages) -> Ints:
    tau, seed = stages.settings.tau, stages.settings.seed
    key = ("reasonable", tau, stages.split.labels.positive)
    return stages.split.train[
        stages.cached(key, lambda: stages.training_labels.reasonable(tau, seed)).value
    ]


def rescaled_margins(stages: Stages, method: str) -> Floats:
    """Every row's margin, with the similarity scaled into [−1, 1], and the same R for all."""
    rows, signs = stages.space(method).value.rows, stages.split.signs
    reasonable = reasonable_rows(stages)
    votes = signs[reasonable] / len(reasonable)
    similarity = stages.similarity(method).value
    return signs * weighted_similarity(similarity, rows, rows[reasonable], votes)


@dataclass(frozen=True)
class MatrixView:
    """A = γ v μᵀ / ‖μ‖²."""

    A: Floats
    v: Floats
    mu: Floats
    singular_values: Floats  # computed from A, so that its rank is seen and not assumed
    norm: float

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular_values > 1e-6 * self.singular_values[0]))


def matrix_view(stages: Stages) -> MatrixView:
    learned = stages.similarity(LEARNED).value
    A, mu = learned.A_, learned._mu * stages.split.labels.orientation
    spectrum = np.linalg.svd(A, compute_uv=False)
    return MatrixView(A, A @ mu / stages.settings.gamma, mu, spectrum, float(np.linalg.norm(A)))


@dataclass(frozen=True)
class MarginView:
    """Every row's margin, in units of γ."""

    learned: Floats
    plain: Floats  # of K_I, stretched to the same largest value on the training rows as K_A
    signs: Floats
    is_test: Bools

    def shares(self, rows: Bools) -> tuple[float, float, float]:
        """Of these rows, the shares below γ, below 0, and below 0 under K_I."""
        learned, plain = self.learned[rows], self.plain[rows]
        short, wrong, plain_wrong = np.mean(
            [learned < 1 - ON_THE_MARGIN, learned < 0, plain < 0], axis=1
        )
        return short, wrong, plain_wrong

    def plain_histogram(self, rows: Bools) -> Floats:
        """K_I's shares of these rows in each bin, averaged over their classes."""
        plain, signs = self.plain[rows], self.signs[rows]
        by_class = [histogram(plain[signs == sign], MARGIN_EDGES) for sign in np.unique(signs)]
        return np.mean(by_class, axis=0)


def margin_view(stages: Stages) -> MarginView:
    unit = stages.similarity(LEARNED).value._largest / stages.settings.gamma
    return MarginView(
        rescaled_margins(stages, LEARNED) * unit,
        rescaled_margins(stages, PLAIN) * unit,
        stages.split.signs,
        np.isin(np.arange(len(stages.split.signs)), stages.split.test),
    )


def histogram(values: Floats, edges: Floats) -> Floats:
    """The share of values in each bin. The two end bins take all that lies beyond them."""
    step = edges[1] - edges[0]
    nudged = values + ON_THE_MARGIN * step * (values > step)
    bins = edges[1:-1].searchsorted(nudged, side="right")
    return np.bincount(bins, minlength=len(edges) - 1) / max(1, len(values))


@dataclass(frozen=True)
class LandmarkView:
    lam: float
    rows: Ints  # each candidate's position in the table
    signs: Floats
    alphas: dict[str, Floats]
    table: pd.DataFrame  # the chosen landmarks, as rows of the original table


def heaviest_first(alpha: Floats) -> Ints:
    """The candidates that are landmarks."""
    return np.argsort(-np.abs(alpha), kind="stable")[: np.count_nonzero(alpha)]


def landmark_view(stages: Stages, classifiers: dict[str, Classifier]) -> LandmarkView:
    dataset, train = stages.dataset, stages.split.train
    chosen = [
        (method, train[index], classifier.alpha[index])
        for method, classifier in classifiers.items()
        for index in heaviest_first(classifier.alpha)
    ]
    head = pd.DataFrame(chosen, columns=["similarity", "row", "weight α"])
    return LandmarkView(
        stages.settings.lam,
        dataset._row_numbers[train],
        stages.split.signs[train],
        {method: classifier.alpha for method, classifier in classifiers.items()},
        with_originals(stages, head.drop(columns="row"), head["row"].to_numpy(dtype=int)),
    )


def with_originals(stages: Stages, results: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """Results for some rows, each followed by its cells: as a file has them, with their line."""
    dataset = stages.dataset
    numbers = pd.Series(dataset._row_numbers[rows], name="row")
    parts = [numbers, results, dataset.y.iloc[rows], dataset.X.iloc[rows]]
    if dataset._written is not None:
        cells = dataset._written.iloc[rows]
        parts[2:] = [cells.index.to_series(name="line"), cells]
    table = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return table.set_axis(unique_names([str(name) for name in table.columns], []), axis=1)
