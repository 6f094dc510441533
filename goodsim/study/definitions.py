"""A digest of a user's similarity, so that a study is not resumed after its code has changed."""

import hashlib
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd

from goodsim.methods.foreign_code import is_library_file


def definition_digest(method: Any) -> str:
    """Digest its values, the user's code that it reaches, and the names of libraries' code."""
    return hashlib.blake2b("\0".join(_parts(method, {})).encode(), digest_size=16).hexdigest()


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    if isinstance(value, str | bytes | int | float | np.generic | None):
        yield repr(value)
    elif isinstance(value, np.ndarray | pd.DataFrame | pd.Series):
        yield joblib.hash(value)
    elif id(value) not in seen:
        seen[id(value)] = value  # kept alive, so that no other value takes its id
        for part in _contents(value):
            yield from _parts(part, seen)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, staticmethod | classmethod) or inspect.ismethod(value):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, type | ModuleType) or inspect.isroutine(value):
        return _definition(value)
    if hasattr(value, "__dict__"):
        return [type(value), _public(vars(value))]
    return [re.sub(r" at 0x\w+", "", repr(value))]


def _definition(value: Any) -> list[Any]:
    module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
    file = getattr(module, "__file__", None)
    if module is not None and module.__name__ != "__main__" and (not file or is_library_file(file)):
        return [module.__name__, getattr(value, "__qualname__", "")]
    if not isinstance(value, FunctionType):
        return [_public(vars(value)), getattr(value, "__bases__", ())]
    scope = value.__globals__
    used = {name: scope[name] for name in _names(value.__code__) if name in scope}
    closure = [cell.cell_contents for cell in value.__closure__ or ()]
    return [value.__code__, value.__defaults__, value.__kwdefaults__, closure, used]


def _names(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]


def _public(members: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the attributes that Python adds, such as where a class was defined."""
    named = members.items()
    return {name: it for name, it in named if inspect.isfunction(it) or not name.startswith("__")}
