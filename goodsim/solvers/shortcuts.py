"""Which problems are large enough for the faster solvers, whose last digits may differ."""

from contextvars import ContextVar

LARGE_CELLS = 50_000

# Set while fits only serve to choose a setting, so that large problems may stop sooner.
is_tolerance_loose: ContextVar[bool] = ContextVar("is_tolerance_loose", default=False)


def is_large(n_rows: int, width: int) -> bool:
    """Whether a problem takes long enough for shortcuts to pay."""
    return max(n_rows, width) * width > LARGE_CELLS
