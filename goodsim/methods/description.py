"""A method's `Description`, and the `Fit` that comes of fitting it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from goodsim.lazy import cached_property
from goodsim.methods.looks import Look
from goodsim.methods.parameters import GAMMA, GOODNESS_PARAMETERS, LAMBDA, Parameter
from goodsim.methods.penalties import PenaltyInfo
from goodsim.methods.spaces import Space, Values
from goodsim.models.classifiers.sparse_classifier import SparseClassifier, fit_sparse_classifier
from goodsim.models.labels import Labels
from goodsim.models.similarities.distance import used_rows
from goodsim.models.tuning.grid_search import Grid
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.matrices import StructuredMatrix

PAPER, TUNED = PROTOCOLS = ("paper", "tuned")
TOO_LARGE = "This problem is large, so the charts update when you release the slider."


@dataclass(frozen=True)
class Matrix:
    """The matrix that a method has learned, if it has one to draw."""

    name: str
    values: Floats
    root: Floats | None = None  # an L for which the values are LᵀL
    factors = None

    @cached_property
    def singular_values(self) -> Floats:
        if self.root is not None and len(self.root) < len(self.values):  # far quicker if it is wide
            squares = np.linalg.svd(self.root, compute_uv=False) ** 2
            return np.pad(squares, (0, len(self.values) - len(squares)))
        return np.asarray(np.linalg.svd(self.values, compute_uv=False), dtype=np.float64)

    @property
    def norm(self) -> float:
        return float(np.linalg.norm(self.values))

    @property
    def n_numbers(self) -> int:
        return int(np.count_nonzero(self.values if self.root is None else self.root))


@dataclass(frozen=True)
class ScaledMatrix:
    """A matrix that is scale · unit. A fast path gives thousands, so each is built on demand."""

    name: str
    unit: StructuredMatrix
    scale: float
    factors: tuple[Floats, Floats] | None = None  # v and μ, if it should be v μᵀ up to scale

    @property
    def values(self) -> Floats:
        return self.scale * self.unit.values

    @property
    def singular_values(self) -> Floats:
        return self.scale * self.unit.singular_values

    @property
    def norm(self) -> float:
        return self.scale * self.unit.norm

    @property
    def n_numbers(self) -> int:
        return self.unit.n_numbers


@dataclass(frozen=True)
class Fit:
    """The result of fitting a method: its similarity, and what the views show of it."""

    similarity: Any  # within [−1, 1] on the training rows
    matrix: Matrix | ScaledMatrix | None = None
    # If it learns to reach the margin γ: what turns the similarity's margins into units of γ.
    margin_scale: float | None = None
    rho: float = np.nan  # the strength of its regularisation, if one number sums that up
    objective: float = np.nan
    # A fast path's caveats. It gives many fits at once, so a warning could not say which it meant.
    notes: tuple[str, ...] = ()
    penalty_info: PenaltyInfo | None = None  # if its penalty is a choice
    is_partial: bool = False  # a step of the online rule, which has not seen every row yet
    # If it chose its own, their positions in the training rows. They are its reasonable points too.
    landmarks: Ints | None = None

    @property
    def has_rank_one(self) -> bool:
        return self.matrix is not None and self.matrix.factors is not None


def learn_similarity(estimator: Any, rows: Floats, labels: Labels) -> Fit:
    """Fit an estimator that is a similarity as it stands, with no matrix to draw."""
    return Fit(estimator.fit(rows, np.array(labels.names, dtype=object)[labels.codes]))


def learn_distance(estimator: Any, rows: Floats, labels: Labels) -> Fit:
    """Fit an estimator whose `components_` is the map L of a Mahalanobis distance."""
    fitted = learn_similarity(estimator, rows, labels).similarity
    L = used_rows(fitted.components_)
    return Fit(fitted, Matrix("LᵀL", L.T @ L, L))


def _nothing(*_: object) -> dict[str, Any]:
    """The default of the optional functions below: no settings, and no notes."""
    return {}


@dataclass(frozen=True)
class OnlineRule:
    """How a method can also be learned one row at a time."""

    about: str
    settings: Values  # those at which the method itself solves the same problem
    # Gives a fit after each batch of rows, which are given by their positions.
    fit_batches: Callable[[Values, Floats, Labels, Sequence[Ints]], list[Fit]]


@dataclass(frozen=True, eq=False)
class Description:
    """Describes one method to the pages, the search and the study, which know none by name.

    Results hold their descriptions and can be pickled, so the functions here are never lambdas.
    """

    name: str
    about: str
    estimator: Callable[..., Any]  # makes a new one, from its arguments
    space: Space
    look: Look
    # For each setting that reaches the estimator, its parameter there.
    arguments: Mapping[str, str] = field(default_factory=dict)
    # Settings that it holds at these values, whatever the user's are.
    fixed: Values = field(default_factory=dict)
    # Those of its arguments that have a slider.
    parameters: tuple[Parameter, ...] = ()
    # What each of the study's protocols searches besides λ, the most regularised values last.
    grids: Mapping[str, Grid] = field(default_factory=dict)
    # Whether each of many classes is learned against the rest.
    per_class: bool = False
    learn: Callable[[Any, Floats, Labels], Fit] = learn_similarity
    is_for_neighbors: bool = False  # whether it is meant for 3-NN, more than a linear classifier
    as_given: Any = None  # the `Method` behind it, if it is a user's own
    is_sllc: bool = False  # whether `SLLC`, and so a model file, learns it

    # The rest is optional. Each function also gets the training rows and their labels.
    # What `fit` gives at many values, sooner. Values with the same similarity share its object.
    fast_path: Callable[[Sequence[Values], Floats, Labels], list[Fit]] | None = None
    # For a grid with an axis that is no setting: the settings that a cell stands for.
    settings_of_cell: Callable[[Values, Floats, Labels], Values] = _nothing
    # For each of its sliders that has stopped mattering, why.
    idle_notes: Callable[[Values, Fit, Floats, Labels], dict[str, str]] = _nothing
    # Why its fast path is too slow here for sliders to be live, if it is.
    why_not_live: Callable[[Values, Floats, Labels], str] | None = None
    # Why the neighbour rule does badly, if the method knows.
    neighbor_notes: Callable[[Sequence[Fit], Floats, Labels], Iterable[str]] = _nothing
    online: OnlineRule | None = None
    # In place of `learn`: does the work that its sliders share, and gives what fits at any stops.
    start: Callable[[Values, Floats, Labels], Callable[[Values], Fit]] | None = None
    # In place of program (1), if it chooses its own landmarks. It then has no λ and no τ, and its
    # `estimator` is a classifier of raw tables, which a model file can hold.
    own_classifier: Callable[..., SparseClassifier] | None = None

    @property
    def sliders(self) -> dict[str, Parameter]:
        """Its sliders in Explore. Any method's goodness is measured with a γ and a τ."""
        own = {each.name: each for each in (*self.space.parameters, *self.parameters)}
        judging = {each.name: each for each in GOODNESS_PARAMETERS if each.name not in own}
        if self.own_classifier:
            return own | {GAMMA.name: judging[GAMMA.name]}
        return own | judging | {LAMBDA.name: LAMBDA}

    @property
    def tunable(self) -> dict[str, Parameter]:
        """The sliders that can change its predictions."""
        sparsity = () if self.own_classifier else (LAMBDA,)
        return {each.name: each for each in (*self.space.parameters, *self.parameters, *sparsity)}

    def with_fixed_values(self, values: Values) -> Values:
        return {**values, **self.fixed} if self.fixed else values

    def key(self, values: Values) -> Hashable:
        """Make a cache key, which is equal for settings that give the same fit."""
        own = [self.with_fixed_values(values)[name] for name in self.arguments]
        return self, self.space.key(values), values["class_weight"], *own

    def problems(self, labels: Labels) -> list[Labels]:
        """The labels of each similarity that it learns."""
        return labels.one_vs_rest if self.per_class else [labels]

    def new_estimator(self, values: Values) -> Any:
        values = self.with_fixed_values(values)
        return self.estimator(**{it: values[name] for name, it in self.arguments.items()})

    def fit(self, values: Values, rows: Floats, labels: Labels) -> Fit:
        if self.start:
            return self.start(values, rows, labels)(values)
        return self.learn(self.new_estimator(values), rows, labels)

    def classifier(
        self, fits: Sequence[Fit], rows: Floats, labels: Labels, lams: Sequence[float]
    ) -> SparseClassifier:
        """Fit the linear classifier on these fits' similarities, at each λ."""
        fit_classifier = self.own_classifier or fit_sparse_classifier
        return fit_classifier([fit.similarity for fit in fits], rows, labels, lams)

    def fit_many(
        self, cells: Sequence[Values], rows: Floats, labels: Labels
    ) -> list[tuple[Fit, ...]]:
        """For each cell of a grid, a fit for each of `problems`."""

        def path(problem: Labels) -> list[Fit]:
            if self.start:
                return list(map(self.start(cells[0], rows, problem), cells))
            if self.fast_path:
                return self.fast_path(list(map(self.with_fixed_values, cells)), rows, problem)
            return [self.fit(values, rows, problem) for values in cells]

        return list(zip(*map(path, self.problems(labels)), strict=True))

    def __repr__(self) -> str:
        return f"<{self.name} at {id(self):#x}>"
