"""A bounded store of finished work, which threads can share."""

import threading
from collections.abc import Callable, Hashable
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
    """About how many bytes the value keeps alive."""
    if isinstance(value, np.ndarray):
        return 128 + value.nbytes
    if isinstance(value, str):
        return 64 + len(value)
    if isinstance(value, pd.DataFrame):
        return 1024 + 16 * value.size
    if isinstance(value, dict):
        return _footprint(list(value.values()))
    if isinstance(value, list | tuple):
        return 128 + sum(map(_footprint, value))
    return _footprint(vars(value)) if hasattr(value, "__dict__") else 64
