"""Running a user's code: its warnings become notes, and its exceptions plain messages."""

import os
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

from goodsim.errors import is_collecting_notes, set_within, warn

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

    def __call__(
        self, message: Warning | str, category: type[Warning], *place: Any, **output: Any
    ) -> None:
        if issubclass(category, _Forwarded):
            warn(str(message).strip())
        else:
            self.show(message, category, *place, **output)


@contextmanager
def standard_warnings_as_notes() -> Iterator[None]:
    """Add what `warnings.warn` says here to the notes that this thread is collecting.

    Python's filters are shared by all threads, so ours stays in place, and is idle elsewhere.
    """
    if not any(category is _Forwarded for _, _, category, _, _ in warnings.filters[:1]):
        warnings.simplefilter("always", _Forwarded)
    if not isinstance(warnings.showwarning, _ShowOrForward):
        warnings.showwarning = _ShowOrForward(warnings.showwarning)
    with set_within(_is_forwarding, is_collecting_notes()):
        yield


def is_library_file(file: str) -> bool:
    """Whether it is Python's, an installed package's or goodsim's, and so not the user's."""
    folders = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]) + os.sep, "<frozen")
    return file.startswith(folders) or "site-packages" in file or "dist-packages" in file


def describe_failure(error: BaseException) -> str:
    """Describe an exception, with the last line of the user's own code that it came through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library_file(frame.filename)]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    message = textwrap.shorten(str(error), 400, placeholder=" …").rstrip(".")
    return f"{type(error).__name__}{': ' if message else ''}{message}{place}"
