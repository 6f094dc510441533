"""A bounded cache of results, which threads can share."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from operator import itemgetter
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

from goodsim import jobs

Result = TypeVar("Result")

MAX_BYTES = 400 * 2**20


class WorkCache:
    """A least-recently-used cache, bounded in bytes, that computes each key once.

    Other threads wait for the one that computes it. If that fails or is stopped, one takes over.
    """

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._store: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, itemgetter(1))
        self._in_progress: dict[Hashable, tuple[threading.Event, jobs.Job | None]] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Pickle as an empty cache, so that a result that refers to one can be pickled."""
        return WorkCache, ()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._store

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        mine = threading.Event(), jobs.current_job.get()
        while True:
            with self._lock:
                if key in self._store:
                    return self._store[key][0]
                first = self._in_progress.setdefault(key, mine)
            if first is mine:
                break
            jobs.wait_for(*first)
        try:
            with jobs.computing():
                value = compute()
            size = _size_in_bytes(value)
            with self._lock:
                if size <= self._store.maxsize:
                    self._store[key] = value, size
            return value
        finally:
            with self._lock:
                del self._in_progress[key]
            mine[0].set()


def _size_in_bytes(value: Any) -> int:
    """Estimate how many bytes the value keeps alive. It may refer to itself."""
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
        elif isinstance(item, partial):
            waiting += item.args
        elif isinstance(item, list | tuple):
            waiting += item
        else:
            waiting += (item if isinstance(item, dict) else getattr(item, "__dict__", {})).values()
    return total
