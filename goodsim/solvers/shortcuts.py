"""When a solver may take shortcuts. Small problems never do, so their results stay to the bit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LARGE_CELLS = 50_000

_is_rough: ContextVar[bool] = ContextVar("is_rough", default=False)


def is_large(n_rows: int, width: int) -> bool:
    """Whether a problem takes long enough for shortcuts to pay."""
    return max(n_rows, width) * width > LARGE_CELLS


@contextmanager
def roughly() -> Iterator[None]:
    """Let large problems stop sooner here, since their fits only serve to choose a setting."""
    token = _is_rough.set(True)
    try:
        yield
    finally:
        _is_rough.reset(token)


def is_rough() -> bool:
    return _is_rough.get()
