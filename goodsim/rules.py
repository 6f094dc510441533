"""Rules for the values of parameters. Each estimator picks those for its own."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import cloudpickle
import numpy as np

from goodsim.solvers.penalties import PENALTIES


@dataclass(frozen=True)
class Rule:
    """A test of a value, with the words for what is wanted."""

    wanted: str
    accepts: Callable[[Any], bool]

    def check(self, name: str, value: Any) -> None:
        if not self.accepts(value):
            raise ValueError(f"{name} must be {self.wanted}, not {value!r}.")

    def or_none(self) -> "Rule":
        return Rule(f"{self.wanted}, or None", lambda value: value is None or self.accepts(value))

    def or_word(self, word: str) -> "Rule":
        is_word = one_of(word).accepts
        return Rule(f"{self.wanted}, {word!r}", lambda value: is_word(value) or self.accepts(value))

    def __reduce__(self) -> tuple[Any, ...]:
        # A result is pickled with its methods' rules, and pickle alone cannot hold a lambda.
        return _unpickled_rule, (self.wanted, cloudpickle.dumps(self.accepts))


Rules = dict[str, Rule]  # by parameter


def _unpickled_rule(wanted: str, accepts: bytes) -> Rule:
    return Rule(wanted, cloudpickle.loads(accepts))


def plain(value: Any) -> Any:
    """Python's own number in place of NumPy's, which JSON cannot hold."""
    return value.item() if isinstance(value, np.generic) else value


def number(wanted: str, accepts: Callable[[Any], bool]) -> Rule:
    def accepts_number(value: Any) -> bool:
        value = plain(value)
        return isinstance(value, Real) and not isinstance(value, bool) and accepts(value)

    return Rule(wanted, accepts_number)


def whole_number(low: int, high: float = math.inf) -> Rule:
    span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    wanted = f"a whole number {span}"
    return number(wanted, lambda value: isinstance(value, Integral) and low <= int(value) <= high)


def text(wanted: str) -> Rule:
    return Rule(wanted, lambda value: isinstance(value, str))


def one_of(*choices: str) -> Rule:
    wanted = " or ".join(map(repr, choices))
    return Rule(wanted, lambda value: isinstance(value, str) and value in choices)


KERNELS = ("gaussian", "none")
SCALINGS = ("sphere", "box")
ATTRIBUTE_SCALINGS = ("range", "robust")
SOLVERS = ("auto", "cvxpy")
PENALTY_NAMES = tuple(PENALTIES)
PENALTIES_WITH_MAX_NORM = tuple(name for name in PENALTIES if PENALTIES[name].takes_max_norm)

FINITE = number("a finite number", math.isfinite)
POSITIVE = number("a positive number (from 1e-50 to 1e50)", lambda value: 1e-50 <= value <= 1e50)
NOT_NEGATIVE = number("a number from 0 to 1e50", lambda value: 0 <= value <= 1e50)
SHARE = number("a number above 0 and at most 1", lambda value: 0 < value <= 1)
SWITCH = Rule("True or False", lambda value: isinstance(value, bool | np.bool_))
SEED = whole_number(0, 2**32 - 1)
GRID = Rule(
    "a list of positive numbers",
    lambda values: (
        isinstance(values, Collection)
        and getattr(values, "ndim", 1) == 1
        and len(values) > 0
        and all(map(POSITIVE.accepts, values))
    ),
)

NAMES = Rule(
    'a list of names, such as ["ITML"]',
    lambda names: isinstance(names, list | tuple) and all(isinstance(name, str) for name in names),
)
SCORING = Rule(
    "one scorer's name, a callable, or None",
    lambda value: value is None or isinstance(value, str) or callable(value),
)
RANDOM_STATE = Rule(
    f"{SEED.wanted}, a RandomState, or None",
    lambda value: SEED.or_none().accepts(value) or isinstance(value, np.random.RandomState),
)
SEEDED = {"random_state": RANDOM_STATE}
CLASS_WEIGHT = Rule(
    "'balanced', a dict of positive weights by class, or None",
    lambda value: (
        all(map(POSITIVE.accepts, value.values()))
        if isinstance(value, dict)
        else one_of("balanced").or_none().accepts(value)
    ),
)


def is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, type) and not hasattr(value, "similarity")


def is_similarity(value: Any) -> bool:
    return not isinstance(value, type) and hasattr(value, "fit") and hasattr(value, "similarity")


SIMILARITY = Rule(
    "an object with fit(X, y) and similarity(X, Y), such as BilinearSimilarity(), a function of "
    "two sets of rows, or 'precomputed'",
    lambda it: is_similarity(it) or is_function(it) or one_of("precomputed").accepts(it),
)

# The parameters that `Settings` shares with an estimator.
EMBEDDING = {
    "sigma": POSITIVE,
    "n_components": whole_number(1).or_word("all").or_none(),
    "kernel": one_of(*KERNELS),
    "scaling": one_of(*SCALINGS),
    "attribute_scaling": one_of(*ATTRIBUTE_SCALINGS),
}
BILINEAR = {
    "penalty": one_of(*PENALTY_NAMES),
    "beta": POSITIVE,
    "gamma": POSITIVE,
    "tau": SHARE,
    "max_norm": POSITIVE.or_none(),
    "solver": one_of(*SOLVERS),
}
LMNN = {"n_neighbors": whole_number(1), "push_weight": SHARE, "ridge": NOT_NEGATIVE}
BETA_OR_AUTO = Rule(f"{POSITIVE.wanted} or 'auto'", POSITIVE.or_word("auto").accepts)
LANDMARKS = whole_number(2, 512)
LANDMARKS_OR_AUTO = Rule(f"{LANDMARKS.wanted} or 'auto'", LANDMARKS.or_word("auto").accepts)
SLLC = EMBEDDING | BILINEAR | {"lam": POSITIVE, "class_weight": CLASS_WEIGHT}


def check_max_norm(penalty: str, max_norm: float | None) -> None:
    if max_norm is not None and penalty not in PENALTIES_WITH_MAX_NORM:
        raise ValueError(
            f"max_norm cannot be used with penalty={penalty!r}. Set max_norm to None, or choose "
            f"the penalty {one_of(*PENALTIES_WITH_MAX_NORM).wanted}."
        )


IMAGE_SHAPE = Rule(
    "(height, width), or (height, width, 3) for colour",
    lambda shape: (
        isinstance(shape, list | tuple)
        and all(map(whole_number(1).accepts, shape))
        and (len(shape) == 2 or list(shape[2:]) in ([1], [3]))
    ),
)
