"""Split, folds, embedding, similarity and classifier, cached by the settings that reach each."""

import copy
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, Generic, TypeVar, cast

import numpy as np

from goodsim.column_kinds import STATED
from goodsim.datasets.dataset import Dataset, content_digest, whole_of
from goodsim.errors import collect_notes, prefix_warnings
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.settings import Settings, flat_values, with_values
from goodsim.experiment.split import Split, split_dataset
from goodsim.jobs import current_job
from goodsim.lazy import cached_property
from goodsim.methods.catalog import BUILT_IN, Catalog
from goodsim.methods.description import Description, Fit
from goodsim.methods.spaces import Space, Values
from goodsim.models.classifiers.sparse_classifier import (
    LandmarkPath,
    SparseClassifier,
    fit_landmark_path,
)
from goodsim.models.folds import RowSplit, stratified_folds, stratified_split
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import margins_among
from goodsim.solvers.arrays import Floats, Ints

Value = TypeVar("Value")
Measure = TypeVar("Measure", bound=Callable[..., Any])


@dataclass(frozen=True)
class StageResult(Generic[Value]):
    value: Value
    seconds: float
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Mapped:
    """Every row of the table in one space, with the mapping, fitted on the training rows."""

    mapping: Any
    rows: Floats


@dataclass(frozen=True)
class Trained:
    """A method's similarities and its linear classifier, with their results on every row."""

    fits: Sequence[Fit]
    classifier: SparseClassifier
    scores: Floats  # over the problems of one class against the rest × λ × rows
    predicted: Ints  # over λ × rows


@dataclass(frozen=True)
class Fold:
    """A fold of the training rows, in a method's space. Settings are chosen on these."""

    rows: Floats
    labels: Labels
    held_rows: Floats
    held_labels: Labels


# Builds one fold, in the space and at the settings that it is given.
FoldMaker = Callable[[Space, Values], Fold]


def make_folds(
    labels: Labels, positions: list[RowSplit], embed: Callable[[Space, Values, Ints], Floats]
) -> list[FoldMaker]:
    """Make a fold of each split. `embed` gives all rows in a space fitted on the given ones."""

    def fold(fit: Ints, held: Ints, space: Space, values: Values) -> Fold:
        rows = embed(space, values, fit)
        return Fold(rows[fit], labels.take(fit), rows[held], labels.take(held))

    return [partial(fold, *pair) for pair in positions]


class Stages:
    """One dataset at one choice of settings. Each stage is computed when it is first needed."""

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings | None,
        cache: WorkCache | None = None,
        *,
        catalog: Catalog = BUILT_IN,
        split: Split | None = None,
    ) -> None:
        """Give a `split` of your own only with a `cache` that is not shared."""
        if not isinstance(dataset, Dataset):
            raise TypeError("dataset must come from load_dataset(name), or be a Dataset(X, y).")
        if not isinstance(settings, Settings | None):
            raise TypeError("settings must be a Settings, such as Settings(beta=0.1), or None.")
        self.dataset = dataset
        self.settings = settings or Settings.for_dataset(dataset)
        self.cache, self.catalog = cache or WorkCache(), catalog
        catalog.check_params(self.settings.params)
        # Visitors share work on equal tables of one kind, and on nothing else.
        read_as = filter(None, [dataset.X.attrs.get(STATED), dataset.image_shape])
        parts = type(whole_of(dataset)).__name__, content_digest(dataset), *read_as
        self.table_key = " ".join(map(str, parts))
        self._own_split = split

    def changed(self, **changes: Any) -> "Stages":
        """The same table and cache, under other settings."""
        other = copy.copy(self)
        other.settings = with_values(self.settings, changes)
        vars(other).pop("values", None)
        if {"seed", "positive_class", "class_weight"} & set(changes):
            for name in ("split", "training_labels", "test_labels"):
                vars(other).pop(name, None)
        return other

    @cached_property
    def values(self) -> Values:
        return flat_values(self.settings, self.catalog)

    @property
    def subject(self) -> Description:
        """The method that a run is about."""
        return self.catalog.get(self.settings.method)

    @property
    def compared(self) -> tuple[Description, ...]:
        """The methods of a comparison, with the one that its verdict is about."""
        settings = self.settings
        return self.catalog.compared([*settings.rivals, settings.method], settings.penalty)

    @property
    def split_key(self) -> tuple[str, int]:
        return self.table_key, self.settings.seed

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> StageResult[Value]:
        """Compute once for this split. Fetch earlier stages first, or their time counts here."""

        def record() -> StageResult[Value]:
            # A job shares the cores, and its waiting is no part of what a fit costs.
            clock = time.thread_time if current_job.get() else time.perf_counter
            start = clock()
            with collect_notes() as notes:
                value = compute()
            return StageResult(value, clock() - start, tuple(notes))

        return self.cache.get((self.split_key, key), record)

    @cached_property
    def split(self) -> Split:
        settings, split = self.settings, self._own_split
        if split is None:
            split_rows = partial(stratified_split, seed=settings.seed)
            split = self.cached("split", lambda: split_dataset(self.dataset, split_rows)).value
        labels = split.labels.viewed_with(settings.positive_class, settings.class_weight)
        return replace(split, labels=labels)

    @cached_property
    def training_labels(self) -> Labels:
        return self.split.labels.take(self.split.train)

    @cached_property
    def test_labels(self) -> Labels:
        return self.split.labels.take(self.split.test)

    def for_shown_class(self, by_class: Iterable[Value]) -> Value:
        """Pick the positive class's item, from one for each class or a single one for all."""
        classes = [problem.positive for problem in self.training_labels.one_vs_rest]
        items = list(by_class)
        return items[classes.index(self.split.labels.positive) if len(items) > 1 else 0]

    def mapped(self, space: Space, values: Values | None = None) -> StageResult[Mapped]:
        X, train, given = self.split.X, self.split.train, values or self.values

        def embed() -> Mapped:
            mapping = space.fit(given, X[train], self.split.encoder.vector_columns)
            return Mapped(mapping, np.asarray(mapping.transform(X)))

        return self.cached(("space", space.key(given)), embed)

    def rows(self, method: Description) -> Floats:
        """Every row, in the method's space."""
        return self.mapped(method.space).value.rows

    def training_rows(self, method: Description) -> Floats:
        return self.rows(method)[self.split.train]

    def key(self, method: Description) -> Hashable:
        """Make the cache key of the method's classifiers, whichever of many classes is shown."""
        return method.key(self.values), self.split.labels.orientation

    def fits(self, method: Description) -> StageResult[list[Fit]]:
        rows, labels = self.training_rows(method), self.training_labels

        def fit(problem: Labels) -> Fit:
            with prefix_warnings(problem.warning_prefix if method.per_class else None):
                return method.fit(self.values, rows, problem)

        key = ("fits", method.key(self.values))
        if not (start := method.start):
            return self.cached(key, lambda: list(map(fit, method.problems(labels))))
        shared = ("start", method, self.settings.class_weight)
        started = self.cached(shared, lambda: start(self.values, rows, labels))
        done = self.cached(key, lambda: [started.value(self.values)])
        return replace(done, seconds=started.seconds + done.seconds)

    def fit(self, method: Description) -> Fit:
        """The fit that the views show."""
        return self.for_shown_class(self.fits(method).value)

    def train(self, method: Description, fits: Sequence[Fit], lams: Sequence[float]) -> Trained:
        """Fit the linear classifier on these similarities, and score every row."""
        rows, labels = self.rows(method), self.training_labels
        classifier = method.classifier(fits, rows[self.split.train], labels, lams)
        scores = classifier.scores(rows)
        return Trained(fits, classifier, scores, labels.decide(scores))

    def trained(self, method: Description, lams: tuple[float, ...] = ()) -> StageResult[Trained]:
        """Train the classifier, by default at the settings' λ. Time and notes include the fits'."""
        mapped = self.mapped(method.space)
        fits, lams = self.fits(method), lams or (self.settings.lam,)
        key = ("trained", self.key(method), lams)
        done = self.cached(key, lambda: self.train(method, fits.value, lams))
        notes = tuple(dict.fromkeys([*mapped.notes, *fits.notes, *done.notes]))
        return StageResult(done.value, fits.seconds + done.seconds, notes)

    def shown_path(self, method: Description) -> StageResult[LandmarkPath]:
        """The classifier of the class that the views show, without training the other classes'."""
        labels, rows, fit = self.training_labels, self.training_rows(method), self.fit(method)
        if method is self.subject or not labels.has_many_classes or method.own_classifier:
            trained = self.trained(method)
            path = self.for_shown_class(trained.value.classifier.paths)
            return StageResult(path, trained.seconds, trained.notes)
        lam = self.settings.lam
        fit_path = partial(fit_landmark_path, fit.similarity, rows, labels, [lam], rows)
        return self.cached(("shown path", self.key(method), labels.positive, lam), fit_path)

    @property
    def reasonable_rows(self) -> Ints:
        """The reasonable points' positions in the table."""
        labels, tau, seed = self.training_labels, self.settings.tau, self.settings.seed
        key = ("reasonable", tau, labels.positive)
        return self.split.train[self.cached(key, lambda: labels.reasonable_points(tau, seed)).value]

    def reasonable_rows_of(self, fit: Fit) -> Ints:
        """A fit's reasonable points in the table: its own landmarks, or else the shared ones."""
        return self.reasonable_rows if fit.landmarks is None else self.split.train[fit.landmarks]

    def margins(self, method: Description, fit: Fit | None = None) -> Floats:
        """Every row's margin, with the similarity scaled into [−1, 1]."""
        rows, signs, fit = self.rows(method), self.split.signs, fit or self.fit(method)
        reasonable = self.reasonable_rows_of(fit)
        votes = self.split.labels.votes(reasonable)
        return margins_among(fit.similarity, rows, signs, rows[reasonable], votes)

    def folds_on_one_embedding(self, positions: list[RowSplit]) -> list[FoldMaker]:
        """Folds of the split's own embedding, which has seen no label."""

        def embed(space: Space, values: Values, _: Ints) -> Floats:
            return self.mapped(space, values).value.rows[self.split.train]

        return make_folds(self.training_labels, positions, embed)

    def folds_embedded_apart(self) -> list[FoldMaker]:
        """Folds that are each embedded from their own rows, as comparing values of σ needs."""
        X, labels = self.split.X[self.split.train], self.training_labels

        def embed(space: Space, values: Values, fit: Ints) -> Floats:
            key = ("fold", space.key(values), fit.tobytes())
            fitted = partial(space.fit, values, X[fit], self.split.encoder.vector_columns)
            return self.cached(key, lambda: np.asarray(fitted().transform(X))).value

        return make_folds(labels, stratified_folds(labels, self.settings.seed), embed)


def once_for(key: Callable[..., Hashable] = lambda stages: None) -> Callable[[Measure], Measure]:
    """Cache a function of the stages, once for each split and each `key` of its arguments."""

    def decorate(measure: Measure) -> Measure:
        @wraps(measure)
        def cached(stages: Stages, *others: Any) -> Any:
            compute = partial(measure, stages, *others)
            return stages.cached((measure, key(stages, *others)), compute).value

        return cast(Measure, cached)

    return decorate
