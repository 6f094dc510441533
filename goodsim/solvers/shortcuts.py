"""Which problems are large enough for the faster solvers, whose last digits may differ."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LARGE_CELLS = 50_000

is_tolerance_loose: ContextVar[bool] = ContextVar("is_tolerance_loose", default=False)


def is_large(n_rows: int, width: int) -> bool:
    """Whether a problem takes long enough for shortcuts to pay."""
    return max(n_rows, width) * width > LARGE_CELLS


@contextmanager
def looser_tolerance() -> Iterator[None]:
    """Let large problems stop sooner here, since their fits only serve to choose a setting."""
    token = is_tolerance_loose.set(True)
    try:
        yield
    finally:
        is_tolerance_loose.reset(token)
