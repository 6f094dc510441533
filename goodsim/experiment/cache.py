"""A bounded store of finished work, which threads can share."""

import threading
from collections.abc import Callable, Hashable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

Result = TypeVar("Result")

MAX_BYTES = 400 * 2**20


class WorkCache:
    """Threads that ask for the same key wait for the one that computes it."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        store: LRUCache[Hashable, Any] = LRUCache(max_bytes, getsizeof=_footprint)
        self._store, self._lock = store, threading.Condition()
        self._fetch = cached(store, key=lambda key, _: key, condition=self._lock)(
            lambda _, compute: compute()
        )

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._store

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        return self._fetch(key, compute)


def _footprint(value: Any) -> int:
    """About how many bytes the value keeps alive. It may refer to itself."""
    total, seen, waiting = 0, set[int](), [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        total += 128
        if isinstance(item, np.ndarray):
            total += item.nbytes
        elif isinstance(item, str):
            total += len(item)
        elif isinstance(item, pd.DataFrame | pd.Series):
            total += 16 * item.size
        elif isinstance(item, list | tuple):
            waiting += item
        else:
            waiting += (item if isinstance(item, dict) else getattr(item, "__dict__", {})).values()
    return total
