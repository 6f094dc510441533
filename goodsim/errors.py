"""How goodsim refuses bad input, and how it says that a result needs a caveat."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any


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
def set_within(variable: ContextVar[Any], value: Any) -> Iterator[Any]:
    """Give a context variable this value within a block, and yield the value."""
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def collect_notes() -> AbstractContextManager[list[str]]:
    """Gather what `warn` says. `warnings.catch_warnings` would mix up a server's threads."""
    return set_within(_notes, [])


def prefix_warnings(subject: str | None) -> AbstractContextManager[str]:
    """Put a subject before what `warn` says here."""
    return set_within(_subject, f"{subject}: " if subject else "")


def is_collecting_notes() -> bool:
    return _notes.get() is not None
