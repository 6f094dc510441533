"""How goodsim refuses bad input, and how it says that a result needs a caveat."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class DataError(ValueError):
    """The error that goodsim raises for data, a file or a similarity that it cannot use.

    The message names the cause and the place, such as a row and a column, and most often what to
    do. It is a `ValueError`, so code that catches scikit-learn's input errors catches it too.
    "Awkward input" in docs/library.md lists what is refused.

    Examples
    --------
    >>> from goodsim import SLLC, DataError
    >>> try:
    ...     SLLC().fit([[0.0], [1.0]], ["cat", "cat"])
    ... except DataError as error:
    ...     print(error)
    All rows are of one class, 'cat'. Add rows of a second class.
    """


class SimilarityError(DataError):
    """Someone else's similarity has failed. The message names it and the cause."""


class AbsentMethodError(DataError):
    """A method is neither built in nor given. `args` has the message, then the name."""

    def __str__(self) -> str:
        return str(self.args[0])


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
