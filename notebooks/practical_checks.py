"""The checks of practical.ipynb. Each says what is wrong, and none holds a solution."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import numpy as np

import goodsim


class NotYet(AssertionError):
    """An exercise needs more work."""


def _require(condition: object, advice: str) -> None:
    if not condition:
        raise NotYet(advice) from None


def _is_close(first: Any, second: Any) -> bool:
    return np.allclose(first, second, atol=1e-9)


def _called(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call it on copies, since it may change what it is given."""
    try:
        return function(*map(copy, arguments))
    except ValueError as error:
        shapes = ", ".join(str(np.shape(each)) for each in arguments)
        raise NotYet(
            f"It fails on arguments of the shapes {shapes}. Which axes should meet? {error}"
        ) from error


def _array(result: Any, shape: tuple[int, ...], meaning: str) -> np.ndarray:
    _require(result is not None and result is not ..., "Your function returns nothing yet.")
    result = np.asarray(result, dtype=float)
    _require(result.shape == shape, f"Give {meaning}: the shape {shape}, not {result.shape}.")
    _require(np.isfinite(result).all(), "Some of your values are NaN or infinite.")
    return result


def margins(function: Callable[..., Any]) -> None:
    function, random = partial(_called, function), np.random.RandomState(0)
    K, own, others = (
        random.uniform(-1, 1, (5, 4)),
        np.array([1, -1, 1, -1, 1]),
        np.array([1, 1, 1, -1]),
    )
    found = _array(function(K, own, others), (5,), "one margin for each row of K")
    _require(
        _is_close(function(K, -own, others), -found),
        "If a point were of the other class, its margin should change sign. Yours does not.",
    )
    _require(
        _is_close(function(K, own, -others), -found),
        "If all reasonable points swapped classes, each margin should change sign. Yours do not.",
    )
    _require(
        _is_close(function(np.tile(K, 2), own, np.tile(others, 2)), found),
        "Listing each reasonable point twice should change no margin. It changes yours.",
    )
    _require(
        _is_close(function(K[:2], own[:2], others), found[:2]),
        "A point's margin should depend only on its own row of K.",
    )
    _require(
        function((own[:, None] == others).astype(float), own, others)[0] > 0,
        "A point that resembles only its own class should have a positive margin. Yours has not.",
    )
    expected = goodsim.goodness_margins(
        lambda rows, columns: K[np.ix_(rows, columns)], range(5), own, range(4), others
    )
    _require(_is_close(found, expected), "Nearly. Does each reasonable point count the same?")
    print("Right.")


def loss(function: Callable[..., Any]) -> None:
    def of(values: list[float], gamma: float) -> np.ndarray:
        return _array(function(np.array(values), gamma), (), "one number")

    _require(of([0.1, 0.7], 0.1) == 0, "Points that reach γ should cost nothing, and earn nothing.")
    _require(_is_close(of([0.0], 0.2), 1), "At a margin of 0, a point is short by one whole γ.")
    _require(
        _is_close(of([0.0, 0.0], 0.2), 1), "The loss should not grow with the number of points."
    )
    _require(of([-0.4], 0.2) > 1, "A point on the wrong side should cost more than one at 0.")
    _require(
        _is_close(of([0.1, -0.4], 0.2), 1.75), "A cost should be in proportion to the shortfall."
    )
    _require(
        _is_close(of([0.9, 0.3, 0.0, -0.2], 0.2), 0.75),
        "Each point has a cost of its own, and all count in the mean, even at no cost.",
    )
    print("Right.")


def similarity(function: Callable[..., Any], X: np.ndarray, signs: np.ndarray) -> None:
    function = partial(_called, function)
    K = _array(function(X[:7], X), (7, len(X)), "a value for each row of A and each row of B")
    _require(
        _is_close(function(X[:3], X[:5]), K[:3, :5]),
        "The similarity of two points should not depend on which others are given with them.",
    )
    _require(np.abs(function(X, X)).max() <= 1 + 1e-9, "Keep every value between −1 and 1.")
    # On points that are not among the reasonable ones, so that none votes for itself.
    wrong = np.mean(
        goodsim.goodness_margins(function, X[::2], signs[::2], X[1::2], signs[1::2]) <= 0
    )
    _require(
        wrong < 0.15,
        f"It is a similarity, but {wrong:.0%} of the points are on the wrong side. Aim at under "
        "15 %. Look at the picture: how far away are the points that share a point's class?",
    )
    print(f"Good: {wrong:.0%} of the points are on the wrong side.")


def landmarks(
    function: Callable[..., Any], similarity: Callable[..., Any], X: np.ndarray, signs: np.ndarray
) -> None:
    def accuracy(rows: np.ndarray) -> float:
        model = goodsim.LandmarkClassifier(similarity, lam=0.01).fit(X, signs, landmarks=X[rows])
        return model.score(X, signs)

    rows = _array(function(X, signs, 6), (6,), "the positions of 6 rows")
    _require(np.isin(rows, range(len(X))).all(), "Give positions in X, and not the points.")
    _require(len(set(rows)) == 6, "A landmark that is chosen twice adds nothing.")
    random = np.random.RandomState(0)
    by_chance = np.median([accuracy(random.choice(len(X), 6, replace=False)) for _ in range(21)])
    reached = accuracy(rows.astype(int))
    _require(
        reached >= min(by_chance + 0.02, 0.98),
        f"Yours get {reached:.0%}, and random ones typically {by_chance:.0%}. Aim clearly higher. "
        "Draw them: is a part of some class far from them all?",
    )
    print(f"Good: {reached:.0%} of the training points, where random ones get {by_chance:.0%}.")
