"""Keeping BLAS to one thread, on which small problems run faster."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS before the controller looks for it)
from threadpoolctl import ThreadpoolController

SMALL_CELLS = 2_000_000

_controller = cache(ThreadpoolController)


class _SharedLimit:
    """A limit on the whole process, which the first to enter sets and the last lifts."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit = _controller().limit(limits=1, user_api="blas")
                # threadpoolctl 3.8 heeds only the thread that set a limit, until that leaves one.
                with _controller().limit(limits=None):
                    pass
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                with self._limit:  # leaving it restores what there was before
                    pass


_shared_limit = _SharedLimit()


def one_thread() -> AbstractContextManager[object]:
    return _shared_limit


def one_thread_if_small(cells: int) -> AbstractContextManager[object]:
    """Limit BLAS for a small problem on the main thread. A pool has shared out its cores."""
    if cells > SMALL_CELLS or threading.current_thread() is not threading.main_thread():
        return nullcontext()
    return one_thread()
