"""How goodsim refuses bad input, and how it says that a result needs a caveat."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause and the place."""


class SimilarityError(DataError):
    """Someone else's similarity has failed. The message names it and the cause."""


_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)
_subject: ContextVar[str] = ContextVar("subject", default="")


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn, or add to the notes that this thread is collecting."""
    message, notes = _subject.get() + message, _notes.get()
    if notes is None:
        warnings.warn(message, category, stacklevel=3)
    elif message not in notes:
        notes.append(message)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    """Gather what `warn` says. `warnings.catch_warnings` would mix up a server's threads."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


@contextmanager
def prefix_warnings(subject: str | None) -> Iterator[None]:
    """Put a subject before what `warn` says here."""
    token = _subject.set(f"{subject}: " if subject else "")
    try:
        yield
    finally:
        _subject.reset(token)


def is_collecting_notes() -> bool:
    return _notes.get() is not None
