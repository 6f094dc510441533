"""Split, embedding, similarity and classifier, each cached under the settings that reach it."""

import copy
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.settings import Settings
from goodsim.experiment.split import Split, fingerprint, split_dataset
from goodsim.methods.catalog import LEARNED, LMNN_RAW, fit_similarity, new_similarity
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.labels import Labels
from goodsim.models.landmarks import landmark_problem, solve_and_warn
from goodsim.models.scaling import BoxScaler
from goodsim.models.similarity import weighted_similarity
from goodsim.models.sllc import configured
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.landmarks import LandmarkProblem
from goodsim.views.plane import Plane, plane_of

Value = TypeVar("Value")

# Rows times entries of A. Beyond it, cvxpy keeps a page waiting for minutes.
MAX_CVXPY_COEFFICIENTS = 4_000_000


@dataclass(frozen=True)
class StageResult(Generic[Value]):
    value: Value
    seconds: float
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Space:
    """Every row of the table, as a map fitted on the training rows leaves it."""

    mapping: Any
    rows: Floats


@dataclass(frozen=True)
class Classifier:
    lam: float
    alpha: Floats  # one weight for each training row
    scores: Floats  # one for each row of the table
    lambda_max: float

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.alpha))


@dataclass(frozen=True)
class Prediction:
    """What the classifiers of all classes say together."""

    sides: list[Classifier]
    codes: Ints  # one for each row of the table

    @property
    def size(self) -> int:
        return int(np.any([side.alpha for side in self.sides], axis=0).sum())


class Stages:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings | None,
        cache: WorkCache | None = None,
        *,
        split: Split | None = None,
    ) -> None:
        """A `split` of the caller's own must not be given a shared `cache`."""
        if not isinstance(dataset, Dataset):
            raise TypeError("dataset must come from load_dataset(name), or be a Dataset(X, y).")
        if not isinstance(settings, Settings | None):
            raise TypeError("settings must be a Settings, such as Settings(beta=0.1), or None.")
        self.dataset = dataset
        self.settings = settings or Settings.for_dataset(dataset)
        self.cache = cache or WorkCache()
        self.split_key = (fingerprint(dataset), self.settings.seed)
        self._own_split = split

    def changed(self, **changes: Any) -> "Stages":
        """The same split and cache, under other settings. The seed must stay."""
        other = copy.copy(self)
        other.settings = self.settings.replace(**changes)
        if {"positive_class", "class_weight"} & set(changes):
            vars(other).pop("split", None)
        return other

    def sides(self) -> list["Stages"]:
        """One for each A: these stages themselves, unless there are many classes."""
        labels = self.training_labels
        if not labels.are_many:
            return [self]
        return [self.changed(positive_class=str(side.pair[1])) for side in labels.sides]

    def overall(self) -> "Stages":
        """For results about all classes, which the choice of one to look at must not redo."""
        return self.sides()[0]

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> StageResult[Value]:
        """Fetch the earlier stages before this, or their time counts as this one's."""

        def record() -> StageResult[Value]:
            start = time.perf_counter()
            with collect_notes() as notes:
                value = compute()
            return StageResult(value, time.perf_counter() - start, tuple(notes))

        return self.cache.get((self.split_key, key), record)

    @cached_property
    def split(self) -> Split:
        s = self.settings
        split = (
            self._own_split
            or self.cached("split", lambda: split_dataset(self.dataset, s.seed)).value
        )
        return replace(split, labels=split.labels.seen_as(s.positive_class, s.class_weight))

    @cached_property
    def plane(self) -> Plane:
        return self.cached("plane", lambda: plane_of(self.split, self.dataset._limits)).value

    def space_key(self, method: str) -> Hashable:
        if method == LMNN_RAW:
            return "attributes"
        s = self.settings
        return (s.scaling, (s.sigma, s.n_components) if s.kernel == "gaussian" else None)

    def _options_key(self, method: str) -> Hashable:
        options = vars(new_similarity(method, self.settings)).values()
        return (method, self.space_key(method), *options)

    def similarity_key(self, method: str) -> Hashable:
        return (self._options_key(method), self.split.labels.positive, self.settings.class_weight)

    def space(self, method: str) -> StageResult[Space]:
        X, train = self.split.X, self.split.train

        def embed() -> Space:
            mapping = fit_mapping(method, self.settings, X[train])
            return Space(mapping, np.asarray(mapping.transform(X)))

        return self.cached(("space", self.space_key(method)), embed)

    def training_rows(self, method: str) -> Floats:
        return self.space(method).value.rows[self.split.train]

    @property
    def training_labels(self) -> Labels:
        return self.split.labels.take(self.split.train)

    @property
    def test_labels(self) -> Labels:
        return self.split.labels.take(self.split.test)

    @property
    def training_signs(self) -> Floats:
        return self.split.signs[self.split.train]

    def similarity(self, method: str) -> StageResult[Any]:
        rows, settings = self.training_rows(method), self.settings
        if method == LEARNED and settings.solver == "cvxpy":
            _refuse_slow_cvxpy(len(rows), rows.shape[1], len(self.training_labels.sides))
        key = self.similarity_key(method) if method == LEARNED else self._options_key(method)
        return self.cached(
            ("similarity", key),
            lambda: fit_similarity(method, settings, rows, self.training_labels),
        )

    def landmark_problem(self, method: str) -> LandmarkProblem:
        rows, labels = self.training_rows(method), self.training_labels
        similarity = self.similarity(method).value
        return landmark_problem(similarity, rows, labels.signs, rows, labels.weights)

    def classifiers(self, method: str, lams: tuple[float, ...]) -> StageResult[list[Classifier]]:
        self.similarity(method)
        everything = self.space(method).value.rows

        def solve() -> list[Classifier]:
            problem = self.landmark_problem(method)
            return [
                Classifier(
                    lam,
                    solved.alpha,
                    self.scores(method, solved.alpha, everything),
                    problem.lambda_max(),
                )
                for lam, solved in zip(lams, solve_and_warn(problem, lams), strict=True)
            ]

        return self.cached(("classifiers", self.similarity_key(method), lams), solve)

    def classifier(self, method: str, lam: float) -> StageResult[Classifier]:
        done = self.classifiers(method, (lam,))
        return StageResult(done.value[0], done.seconds, done.notes)

    def predictions(self, method: str, lams: tuple[float, ...]) -> StageResult[list[Prediction]]:
        """Its time and notes include those of the similarities."""
        sides, labels = self.sides(), self.training_labels
        similarities = [
            side.similarity(method) for side in (sides if method == LEARNED else [self])
        ]
        paths = [side.classifiers(method, lams) for side in sides]
        notes = [note for done in similarities if method != LEARNED for note in done.notes]
        for side, path in zip(sides, paths, strict=True):
            own = side.similarity(method).notes if method == LEARNED else ()
            notes += side.about_class([*own, *path.notes])
        return StageResult(
            [
                Prediction(list(solved), labels.decide([each.scores for each in solved]))
                for solved in zip(*(path.value for path in paths), strict=True)
            ],
            sum(done.seconds for done in similarities) + sum(path.seconds for path in paths),
            tuple(notes),
        )

    def prediction(self, method: str, lam: float) -> StageResult[Prediction]:
        done = self.predictions(method, (lam,))
        return StageResult(done.value[0], done.seconds, done.notes)

    def about_class(self, notes: Iterable[str]) -> list[str]:
        labels = self.split.labels
        subject = f"Class {labels.pair[1]!r} against the rest: " if labels.are_many else ""
        return [subject + note for note in notes]

    def scores(self, method: str, alpha: Floats, rows: Floats) -> Floats:
        """What LandmarkClassifier.decision_function gives for these embedded rows."""
        used = np.flatnonzero(alpha)
        if not len(used):
            return np.full(len(rows), self.training_signs.mean())
        landmarks = self.training_rows(method)[used]
        return weighted_similarity(self.similarity(method).value, rows, landmarks, alpha[used])

    def mesh(self, method: str) -> Floats:
        """The plane's grid of points, in the method's space."""
        mapping = self.space(method).value.mapping
        key = ("mesh", self.space_key(method))
        return self.cached(key, lambda: np.asarray(mapping.transform(self.plane.mesh()))).value


def fit_mapping(method: str, settings: Settings, X: Floats) -> Any:
    """What takes raw rows to this method's space."""
    if method == LMNN_RAW:
        return BoxScaler.fit(X)
    return configured(KernelEmbedding, settings).set_params(random_state=settings.seed).fit(X)


def _refuse_slow_cvxpy(n_rows: int, width: int, n_matrices: int) -> None:
    if n_matrices * n_rows * width**2 > MAX_CVXPY_COEFFICIENTS:
        most = max(1, int(np.sqrt(MAX_CVXPY_COEFFICIENTS / n_rows / n_matrices)) - 1)
        raise DataError(
            f"cvxpy would take minutes for {n_rows:,} rows and a {width} × {width} matrix. "
            f'Keep at most {most} components, or use the solver "auto", which finds the same A.'
        )
