"""Which problems are large enough for the faster solvers, whose last digits may differ."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

from goodsim.errors import set_within

LARGE_CELLS = 50_000

is_tolerance_loose: ContextVar[bool] = ContextVar("is_tolerance_loose", default=False)


def is_large(n_rows: int, width: int) -> bool:
    """Whether a problem takes long enough for shortcuts to pay."""
    return max(n_rows, width) * width > LARGE_CELLS


def looser_tolerance() -> AbstractContextManager[bool]:
    """Let large problems stop sooner here, since their fits only serve to choose a setting."""
    return set_within(is_tolerance_loose, True)
