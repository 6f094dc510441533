"""Wrapping a user's similarity, transformer or function: checked, scaled, and named in errors."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from goodsim.errors import SimilarityError, collect_notes
from goodsim.methods.description import Fit, Matrix
from goodsim.methods.foreign_code import describe_failure, standard_warnings_as_notes
from goodsim.models.labels import Labels
from goodsim.models.similarities.interface import (
    checked_factors,
    checked_matrix,
    has_factors,
    largest_similarity,
)
from goodsim.solvers.arrays import Floats
from goodsim.solvers.neighbors import closeness_factors, squared_diameter
from goodsim.text import listing, shortened


@contextmanager
def guard(name: str, step: str) -> Iterator[None]:
    """Turn whatever the code within raises into a message that names the method."""
    try:
        with standard_warnings_as_notes():
            yield
    except (Exception, SystemExit) as error:
        if isinstance(error, SimilarityError) and str(error).startswith(name):
            raise
        raise SimilarityError(f"{name} failed {step}: {describe_failure(error)}.") from error


# Each of these hands over copies of the rows, since the originals are shared through the cache.


@dataclass(frozen=True)
class Guarded:
    name: str
    function: Any
    scale: float = 1.0


class GuardedSimilarity(Guarded):
    def similarity(self, X: Floats, Y: Floats) -> Floats:
        with guard(self.name, "to compare rows"):
            values = self.function(X.copy(), Y.copy())
            return checked_matrix(self.name, values, (len(X), len(Y))) / self.scale


class GuardedFactors(Guarded):
    def factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        with guard(self.name, "to give its factors"):
            U, W = checked_factors(self.name, self.function(X.copy(), Y.copy()), X, Y)
        return U / self.scale, W


@dataclass(frozen=True)
class GuardedDistance:
    """A transformer's distances, as the similarity that LMNN makes of its own."""

    name: str
    function: Any
    centre: Floats | float = 0.0
    squared_diameter: float = 1.0

    def transform(self, X: Floats) -> Floats:
        with guard(self.name, "to transform rows"):
            mapped = self.function(X.copy())
            mapped = mapped.toarray() if sparse.issparse(mapped) else np.asarray(mapped)
            width = mapped.shape[1] if mapped.ndim == 2 else 1
            return checked_matrix(self.name, mapped, (len(X), width)) - self.centre

    def factors(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        return closeness_factors(self.transform(X), self.transform(Y), self.squared_diameter)


def has_params(estimator: Any) -> bool:
    """Whether an estimator keeps its parameters as scikit-learn's estimators do."""
    return hasattr(estimator, "get_params") and hasattr(estimator, "set_params")


@dataclass(frozen=True)
class EstimatorTemplate:
    """A user's estimator or function, and the parameters to set on each copy of it."""

    name: str
    given: Any
    parameters: Mapping[str, Any]
    seed: int

    def configured(self) -> Any:
        """A new copy with these parameters, and seeded if it draws at random without a seed."""
        if not hasattr(self.given, "fit"):
            return partial(self.given, **self.parameters)
        if not has_params(self.given):
            model = copy.deepcopy(self.given)
            for name, value in self.parameters.items():
                setattr(model, name, value)
            return model
        model = clone(self.given, safe=False).set_params(**copy.deepcopy(dict(self.parameters)))
        unset = (name for name, value in model.get_params().items() if value is None)
        unseeded = [name for name in unset if name.rpartition("__")[2] == "random_state"]
        return model.set_params(**dict.fromkeys(unseeded, self.seed))


def learn_guarded(
    template: EstimatorTemplate, rows: Floats, labels: Labels, *, per_class: bool = False
) -> Fit:
    """Fit a copy on classes counted from 0, and scale it into [−1, 1] on the training rows."""
    try:
        return _learn(template, rows, labels, per_class)
    except SimilarityError as error:
        values = [f"{name} = {value!r}" for name, value in template.parameters.items()]
        if not values:
            raise
        raise SimilarityError(f"{error} It had {shortened(listing(values), 200)}.") from error


def _learn(template: EstimatorTemplate, rows: Floats, labels: Labels, per_class: bool) -> Fit:
    name, targets = template.name, labels.codes
    if per_class and labels.has_many_classes:
        targets = (labels.signs > 0).astype(np.intp)
    with guard(name, "to fit"):
        model = template.configured()
        if hasattr(model, "fit"):
            model.fit(rows.copy(), targets.copy())
    matrix = _matrix(name, model, rows)
    if hasattr(model, "fit") and not hasattr(model, "similarity"):
        mapped = GuardedDistance(name, model.transform).transform(rows)
        centre = mapped.mean(axis=0)
        with np.errstate(all="ignore"):
            reach = squared_diameter(mapped - centre) or 1.0
        if not np.isfinite(reach):
            raise SimilarityError(
                f"{name} maps rows so far apart that distances overflow. Scale its output."
            )
        return Fit(GuardedDistance(name, model.transform, centre, reach), matrix)
    unscaled: Guarded = GuardedSimilarity(name, getattr(model, "similarity", model))
    if has_factors(model):
        unscaled = GuardedFactors(name, model.factors)
    return Fit(replace(unscaled, scale=largest_similarity(unscaled, rows, rows) or 1.0), matrix)


def _matrix(name: str, model: Any, rows: Floats) -> Matrix | None:
    """Find the model's `A_` or `W_`; or LᵀL, if its `transform` is a linear map L."""
    width = rows.shape[1]
    for letter in "AW":
        with suppress(SimilarityError), guard(name, "to give its matrix"):
            values = getattr(model, f"{letter}_")
            return Matrix(letter, checked_matrix(name, values, (width, width)))
    if not hasattr(model, "transform"):
        return None
    transform = GuardedDistance(name, model.transform).transform
    with suppress(SimilarityError), collect_notes():  # it need not take rows that are not data
        origin, *images = transform(np.vstack([np.zeros(width), np.eye(width)]))
        L, mapped = (np.array(images) - origin).T, transform(rows)
        if np.abs(rows @ L.T + origin - mapped).max() <= 1e-6 * np.ptp(mapped, axis=0).max():
            return Matrix("LᵀL", L.T @ L)
    return None
