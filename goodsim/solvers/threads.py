"""Small problems run faster on one BLAS thread."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS before the controller looks for it)
from threadpoolctl import ThreadpoolController

SMALL_CELLS = 2_000_000

_controller = cache(ThreadpoolController)


def one_thread_if_small(cells: int) -> AbstractContextManager[object]:
    """The limit holds for the whole process, so only the main thread sets and lifts it."""
    if cells > SMALL_CELLS or threading.current_thread() is not threading.main_thread():
        return nullcontext()
    return one_thread()


def one_thread() -> AbstractContextManager[object]:
    """In force from this call, until the context is left, if it ever is."""
    return _controller().limit(limits=1, user_api="blas")
