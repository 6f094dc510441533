"""Long work stops when nobody wants it, and takes turns when several people do.

A host, such as a run of a page, does its work as a `Job`. Long loops call `checkpoint`, which is
the only place where a job stops or waits. With no job, as in the library, it does nothing.

The job that has had the least time goes first. So a first picture goes before long work, everyone's
nearest frames go before anyone's farthest, and a heavy job gets only the time that is left.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# More threads than this would only wait for Python's lock.
AT_ONCE = min(2, os.cpu_count() or 1)
TURN_SECONDS = 0.02
# A rerun often asks for the very work that its predecessor was doing, and needs a moment to do so.
GRACE_SECONDS = 0.3
# Background work counts as having had this much more time.
BACKGROUND_SECONDS = 1.0
# A job that reaches no checkpoint for this long holds nobody up.
STUCK_SECONDS = 0.5


class Abandoned(BaseException):
    """Ends work that nobody wants. It is no Exception, so that no handler of failures takes it."""


@dataclass(eq=False)
class Job:
    is_abandoned: Callable[[], bool]
    stop: type[BaseException] = Abandoned  # what ends it, in the way that its host understands
    # Other jobs that wait for a result that this one is computing. They keep it going.
    waiters: list["Job | None"] = field(default_factory=list)
    _seconds: float = 0.0
    _handicap: float = 0.0
    _depth: int = 0
    _is_blocked: bool = False
    _last_seen: float = 0.0
    _wanted_at: float = field(default_factory=time.monotonic)

    @property
    def _rank(self) -> float:
        """The lowest goes first. A waiter lends its own, or it would wait behind a heavy job."""
        return min(job._seconds + job._handicap if job else 0.0 for job in [self, *self.waiters])

    def _stop_if_unwanted(self) -> None:
        now = time.monotonic()
        if self.waiters or not self.is_abandoned():
            self._wanted_at = now
        elif now - self._wanted_at > GRACE_SECONDS:
            raise self.stop


# Threads that work for a job share it, by running in a copy of its context.
current_job: ContextVar[Job | None] = ContextVar("job", default=None)
_computing: set[Job] = set()
_lock = threading.Lock()


def checkpoint() -> None:
    """Stop here if nobody wants this work, and wait here while other work is more urgent."""
    job = current_job.get()
    if job is None or (elapsed := time.monotonic() - job._last_seen) < TURN_SECONDS:
        return
    if job._depth and not job._is_blocked:
        job._seconds += elapsed
    while True:
        job._last_seen = time.monotonic()
        job._stop_if_unwanted()
        if not job._depth or job._is_blocked or _has_turn(job):
            return
        time.sleep(TURN_SECONDS)


def _has_turn(job: Job) -> bool:
    with _lock:
        others = [other for other in _computing if other is not job and not other._is_blocked]
    rank, recently = job._rank, time.monotonic() - STUCK_SECONDS
    ahead = [other._rank for other in others if other._last_seen > recently and other._rank < rank]
    # Even a second thread slows a first picture, since they share Python's lock.
    is_outranked = rank >= BACKGROUND_SECONDS and any(each < BACKGROUND_SECONDS for each in ahead)
    return len(ahead) < AT_ONCE and not is_outranked


@contextmanager
def computing() -> Iterator[None]:
    """Count the time spent within, and take turns at its checkpoints. Cached work does this."""
    if (job := current_job.get()) is None:
        yield
        return
    with _lock:
        if not job._depth:
            job._last_seen = time.monotonic()
        job._depth += 1
        _computing.add(job)
    try:
        checkpoint()
        yield
    finally:
        with _lock:
            job._depth -= 1
            if not job._depth:
                job._seconds += time.monotonic() - job._last_seen
                _computing.discard(job)


@contextmanager
def in_background() -> Iterator[None]:
    """Mark work that no picture is waiting for, so that everyone's first pictures go before it."""
    job = current_job.get() or Job(lambda: False)
    before, job._handicap = job._handicap, BACKGROUND_SECONDS
    try:
        yield
    finally:
        job._handicap = before


def wait_for(done: threading.Event, owner: Job | None) -> None:
    """Wait for what another job is computing, and keep that going for as long as this is wanted."""
    job, waiters = current_job.get(), owner.waiters if owner else []
    if job is None or job is not owner:
        waiters.append(job)
    try:
        if job and job is not owner:
            job._is_blocked = True
        while not done.wait(TURN_SECONDS):
            checkpoint()
    finally:
        if job is None or job is not owner:
            waiters.remove(job)
        if job:
            job._is_blocked = False
