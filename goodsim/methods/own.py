"""`Method`, and making a `Description` from a user's similarity."""

import inspect
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from goodsim import rules
from goodsim.errors import DataError
from goodsim.methods.description import PROTOCOLS, Description
from goodsim.methods.guarded import EstimatorTemplate, guard, has_params, learn_guarded
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import ATTRIBUTES, EMBEDDING
from goodsim.text import first_few

SPACES = {space.name: space for space in (EMBEDDING, ATTRIBUTES)}


@dataclass(frozen=True, eq=False)
class Method:
    """A similarity of your own, with the space that it works in and parameters to vary.

    It can stand wherever `run`, `compare`, `explore`, `run_study` and the commands'
    `--similarity` take a similarity. Each parameter gets a slider, and is tuned in a study.

    Parameters
    ----------
    estimator : object or callable
        An object with `fit(X, y)` and `similarity(X, Y)`; a scikit-learn transformer, whose
        distances are used as LMNN's are; or a function of two sets of rows. Copies of it are
        fitted, and goodsim scales its values into [−1, 1].
    space : {"embedding", "attributes"}, default="embedding"
        The rows that it sees: the kernel embedding, or the table's d columns, each scaled to
        [−1/d, 1/d].
    params : dict of str to list, default=None
        For each parameter, the values to try. They are set by `set_params`, as attributes, or as
        a function's keywords. Of equally good values, the earliest wins. A slider opens on the
        estimator's own value if that is among them or is a number, and else on the first.

    Examples
    --------
    >>> from sklearn.metrics.pairwise import laplacian_kernel
    >>> from goodsim import Method, load_dataset, run
    >>> method = Method(laplacian_kernel, space="attributes", params={"gamma": [5, 1, 20]})
    >>> run(load_dataset("rings"), similarity=method).accuracy.value > 0.95
    True
    """

    estimator: Any
    _: KW_ONLY
    space: str = "embedding"
    params: Mapping[str, Collection[Any]] | None = None

    def __post_init__(self) -> None:
        rules.one_of(*SPACES).check("space", self.space)
        _PARAMS.check("params", self.params)


def _is_param(name: Any, values: Any) -> bool:
    is_list = isinstance(values, Sequence | np.ndarray) and not isinstance(values, str)
    return isinstance(name, str) and is_list and len(values) > 0


_PARAMS = rules.Rule(
    'a dict of lists that are not empty, such as {"C": [0.1, 1, 10]}',
    lambda params: isinstance(params, Mapping) and all(map(_is_param, params, params.values())),
).or_none()


def describe(name: str, given: Any, look: Look) -> Description:
    """Check what a user gave, and describe it as a method."""
    method = given if isinstance(given, Method) else Method(given)
    estimator = _usable(name, method.estimator)
    parameters, grid, objects = [], {}, {}
    for argument, listed in (method.params or {}).items():
        setting, own = f"{name}.{argument}", _own_value(name, estimator, argument)
        objects[setting] = by_setting = _as_settings(listed)
        grid[setting] = list(by_setting)[::-1]  # the search gives ties to the last
        parameters.append(_parameter(setting, argument, list(by_setting), own))
    tags = get_tags(estimator).classifier_tags if isinstance(estimator, BaseEstimator) else None
    per_class, space = tags is not None and not tags.multi_class, SPACES[method.space]
    return Description(
        name,
        f"{name} is your own similarity, on the {space.name}.",
        partial(_template, name, estimator, objects),
        space,
        look,
        arguments={setting: setting for setting in (*grid, "seed")},
        parameters=tuple(parameters),
        grids=dict.fromkeys(PROTOCOLS, grid),
        per_class=per_class,
        learn=partial(learn_guarded, per_class=per_class),
        as_given=Method(estimator, space=method.space, params=method.params),
    )


def _template(
    name: str, given: Any, objects: dict[str, dict[Any, Any]], seed: int, **settings: Any
) -> EstimatorTemplate:
    """Turn settings into the estimator's parameters. `objects` has what each value stands for."""
    parameters = {
        setting.removeprefix(f"{name}."): objects[setting].get(value, value)
        for setting, value in settings.items()
    }
    return EstimatorTemplate(name, given, parameters, seed)


def _usable(name: str, given: Any) -> Any:
    """Check that this is a similarity, and return it. A class is made with no arguments."""
    if isinstance(given, type):
        with guard(name, "to be made without arguments"):
            given = given()
    has_fit, has_similarity = hasattr(given, "fit"), hasattr(given, "similarity")
    if has_similarity and not has_fit:
        raise DataError(f"{name} has no fit(X, y). Add one; it may just return self.")
    can_compare = has_similarity or hasattr(given, "transform")
    if not (can_compare if has_fit else rules.is_function(given)):
        raise DataError(
            f"{name} is no similarity: it is of type {type(given).__name__}. Give an object with "
            "fit(X, y) and similarity(X, Y), a scikit-learn transformer, or a function of two sets "
            "of rows."
        )
    return given


def _own_value(name: str, estimator: Any, argument: str) -> Any:
    """The value that a parameter has as given. Raises if there is no such parameter."""
    if has_params(estimator):
        known = estimator.get_params()
    elif hasattr(estimator, "fit"):
        known = {each: getattr(estimator, each) for each in dir(estimator) if each == argument}
        known = known or vars(estimator)
    else:
        signature = list(inspect.signature(estimator).parameters.values())[2:]
        known = {each.name: each.default for each in signature}
        if any(each.kind is each.VAR_KEYWORD for each in signature):
            return known.get(argument)
    if argument not in known:
        choices = first_few(known, 20) or "none"
        raise DataError(f"{name} has no parameter {argument!r}. It has {choices}.")
    return known[argument]


def _as_settings(listed: Collection[Any]) -> dict[Any, Any]:
    """Key each value by what a setting can hold: a number as it is, and all else as text."""
    values = list(map(rules.plain, listed))
    if all(map(rules.FINITE.accepts, values)):
        return {value: value for value in values}
    texts = list(map(_text, values))
    return {
        text if texts.count(text) == 1 else f"{text} ({position + 1})": value
        for position, (text, value) in enumerate(zip(texts, values, strict=True))
    }


def _text(value: Any) -> str:
    written = re.sub(r" at 0x\w+", "", str(getattr(value, "__name__", value)))
    return " ".join(written.split())[:40]


def _parameter(setting: str, argument: str, listed: list[Any], own: Any) -> Parameter:
    own, rule = rules.plain(own), None
    if rules.FINITE.accepts(listed[0]):
        default = own if rules.FINITE.accepts(own) else listed[0]
        stops, landscape = tuple(sorted({*listed, default})), tuple(sorted(listed))
    else:
        default = _text(own) if _text(own) in listed else listed[0]
        stops = landscape = tuple(listed)
        rule = rules.one_of(*listed)
    meaning = f"A parameter of {setting.removesuffix(f'.{argument}')}."
    return Parameter(setting, argument, "", meaning, stops, landscape, default=default, rule=rule)
