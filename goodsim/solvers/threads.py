"""Small problems run faster on one BLAS thread, and give the same bits on any core count."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS before the controller looks for it)
from threadpoolctl import ThreadpoolController

SMALL_CELLS = 2_000_000

_lock = threading.Lock()
_holders = 0
_limit = ExitStack()
_controller = cache(ThreadpoolController)


@contextmanager
def one_thread_if_small(cells: int = 0) -> Iterator[None]:
    """The limit holds for the whole process, so the last thread to leave lifts it."""
    global _holders
    if cells > SMALL_CELLS:
        yield
        return
    with _lock:
        if _holders == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()
