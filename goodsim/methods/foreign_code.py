"""Running someone else's code: its warnings become notes, and its exceptions plain messages."""

import sysconfig
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goodsim.errors import is_collecting_notes, warn

_is_forwarding: ContextVar[bool] = ContextVar("is_forwarding", default=False)
_FOR_DEVELOPERS = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


class _MatchesWhileForwarding(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _is_forwarding.get() and not issubclass(category, _FOR_DEVELOPERS)


class _Forwarded(Warning, metaclass=_MatchesWhileForwarding):
    """As a filter's category, it matches only in a thread that is forwarding warnings."""


@dataclass(frozen=True)
class _ShowOrForward:
    show: Callable[..., None]

    def __call__(self, message: Warning | str, category: type[Warning], *place: Any) -> None:
        if issubclass(category, _Forwarded):
            warn(str(message).strip())
        else:
            self.show(message, category, *place)


@contextmanager
def standard_warnings_as_notes() -> Iterator[None]:
    """Add what `warnings.warn` says here to the notes that this thread is collecting.

    Python's filters are shared by all threads, so ours stays in place, and is idle elsewhere.
    """
    if not any(category is _Forwarded for _, _, category, _, _ in warnings.filters[:1]):
        warnings.simplefilter("always", _Forwarded)
    if not isinstance(warnings.showwarning, _ShowOrForward):
        warnings.showwarning = _ShowOrForward(warnings.showwarning)  # type: ignore[assignment]
    token = _is_forwarding.set(is_collecting_notes())
    try:
        yield
    finally:
        _is_forwarding.reset(token)


def describe_failure(error: BaseException) -> str:
    """An exception of someone else's code, and the last place in it that is no library's."""
    libraries = (
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
        str(Path(__file__).parents[1]),
        "<",
    )
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in frames
        if not frame.filename.startswith(libraries)
    ]
    message = textwrap.shorten(str(error), 400, placeholder=" …").rstrip(".")
    return f"{type(error).__name__}{': ' if message else ''}{message}{''.join(places[-1:])}"
