"""Split, embedding, similarity and classifier, each cached under the settings that reach it."""

import copy
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from goodsim.analysis.cache import WorkCache
from goodsim.analysis.methods import LMNN_RAW, new_similarity
from goodsim.analysis.plane import Plane, plane_of
from goodsim.analysis.settings import Settings
from goodsim.analysis.split import Split, fingerprint, split_dataset
from goodsim.datasets.dataset import Dataset
from goodsim.errors import DataError, collect_notes
from goodsim.models.embedding import KernelEmbedding
from goodsim.models.landmarks import landmark_problem, solve_and_tell
from goodsim.models.scaling import BoxScaler
from goodsim.models.similarity import weighted_similarity
from goodsim.models.sllc import configured
from goodsim.solvers.arrays import Floats

Value = TypeVar("Value")

# Rows times entries of A. Beyond it, cvxpy keeps a page waiting for minutes.
MAX_CVXPY_COEFFICIENTS = 4_000_000


@dataclass(frozen=True)
class Done(Generic[Value]):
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
    emptying_lam: float

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.alpha))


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
        if split is not None:
            self.split = split

    def changed(self, **changes: Any) -> "Stages":
        """The same split and cache, under other settings. The seed must stay."""
        other = copy.copy(self)
        other.settings = self.settings.replace(**changes)
        return other

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Done[Value]:
        """Fetch the earlier stages before this, or their time counts as this one's."""

        def record() -> Done[Value]:
            start = time.perf_counter()
            with collect_notes() as notes:
                value = compute()
            return Done(value, time.perf_counter() - start, tuple(notes))

        return self.cache.get((self.split_key, key), record)

    @cached_property
    def split(self) -> Split:
        return self.once("split", lambda: split_dataset(self.dataset, self.settings.seed)).value

    @cached_property
    def plane(self) -> Plane:
        return self.once("plane", lambda: plane_of(self.split)).value

    def space_key(self, method: str) -> Hashable:
        if method == LMNN_RAW:
            return "attributes"
        s = self.settings
        return (s.scaling, (s.sigma, s.n_components) if s.kernel == "gaussian" else None)

    def similarity_key(self, method: str) -> Hashable:
        return (
            method,
            self.space_key(method),
            *vars(new_similarity(method, self.settings)).values(),
        )

    def space(self, method: str) -> Done[Space]:
        X, train = self.split.X, self.split.train

        def embed() -> Space:
            mapping = fit_mapping(method, self.settings, X[train])
            return Space(mapping, np.asarray(mapping.transform(X)))

        return self.once(("space", self.space_key(method)), embed)

    def training_rows(self, method: str) -> Floats:
        return self.space(method).value.rows[self.split.train]

    @property
    def training_signs(self) -> Floats:
        return self.split.signs[self.split.train]

    def similarity(self, method: str) -> Done[Any]:
        rows, split = self.training_rows(method), self.split
        model = new_similarity(method, self.settings)
        if getattr(model, "solver", None) == "cvxpy":
            _refuse_slow_cvxpy(*rows.shape)
        labels = self.dataset.y.to_numpy()[split.train]
        return self.once(
            ("similarity", self.similarity_key(method)), lambda: model.fit(rows, labels)
        )

    def classifiers(self, method: str, lams: tuple[float, ...]) -> Done[list[Classifier]]:
        similarity, rows = self.similarity(method).value, self.training_rows(method)
        everything = self.space(method).value.rows

        def solve() -> list[Classifier]:
            problem = landmark_problem(similarity, rows, self.training_signs, rows)
            return [
                Classifier(
                    lam,
                    solved.alpha,
                    self.scores(method, solved.alpha, everything),
                    problem.emptying_lam(),
                )
                for lam, solved in zip(lams, solve_and_tell(problem, lams), strict=True)
            ]

        return self.once(("classifiers", self.similarity_key(method), lams), solve)

    def classifier(self, method: str, lam: float) -> Done[Classifier]:
        done = self.classifiers(method, (lam,))
        return Done(done.value[0], done.seconds, done.notes)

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
        return self.once(key, lambda: np.asarray(mapping.transform(self.plane.mesh()))).value


def fit_mapping(method: str, settings: Settings, X: Floats) -> Any:
    """What takes raw rows to this method's space."""
    if method == LMNN_RAW:
        return BoxScaler.fit(X)
    return configured(KernelEmbedding, settings).set_params(random_state=settings.seed).fit(X)


def _refuse_slow_cvxpy(n_rows: int, width: int) -> None:
    if n_rows * width**2 > MAX_CVXPY_COEFFICIENTS:
        most = int(np.sqrt(MAX_CVXPY_COEFFICIENTS / n_rows)) - 1
        raise DataError(
            f"cvxpy would take minutes for {n_rows:,} rows and a {width} × {width} matrix. "
            f'Keep at most {most} components, or use the solver "auto", which finds the same A.'
        )
