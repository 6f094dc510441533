"""Which cells mean that a value is missing."""

from collections.abc import Iterable
from numbers import Real
from typing import Any


def as_markers(missing: Any) -> tuple[str, ...] | None:
    """Turn the `missing` argument into text. One marker may be given without a list."""
    if missing is None:
        return None
    given = (
        list(missing)
        if isinstance(missing, Iterable) and not isinstance(missing, str)
        else [missing]
    )
    if not all(isinstance(marker, str | Real) for marker in given):
        raise ValueError(f"missing must be a list of texts or numbers, or None, not {missing!r}.")
    return tuple(str(marker).strip() for marker in given)
