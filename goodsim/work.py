"""Long work stops when nobody wants it, and takes turns when several people do.

A host, such as a run of a page, does its work as a `Job`. Long loops call `checkpoint`, which is
the only place where a job stops or waits. With no job, as in the library, it does nothing.

Jobs stand in a multilevel queue: one sinks as it uses time, and waits while any above it computes.
So a first picture goes before all else, everyone's nearest frames go before anyone's farthest, and
a heavy job gets only the time that is left. Within a level the oldest go first.
"""

import multiprocessing
import os
import threading
import time
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# More threads than this would only wait for Python's lock.
AT_ONCE = min(2, os.cpu_count() or 1)
TURN_SECONDS = 0.02
# A rerun often asks for the very work that its predecessor was doing, and needs a moment to do so.
GRACE_SECONDS = 0.3
# A picture sinks by one level after the first of these, and among background work after the second.
URGENT_SECONDS = (1.0, 5.0)
LEVEL_SECONDS = (0.25, 1.0, 4.0, 16.0, 64.0, 256.0)
# A job that reaches no checkpoint for this long holds nobody up.
STUCK_SECONDS = 0.5


class Abandoned(BaseException):
    """Ends work that nobody wants. It is no Exception, so that no handler of failures takes it."""


@dataclass(eq=False)
class Job:
    is_abandoned: Callable[[], bool]
    stop: type[BaseException] = Abandoned  # what ends it, in the way that its host understands
    # Other jobs that wait for a result that this one is computing. None is a caller with no job.
    _waiters: list["Job | None"] = field(default_factory=list)
    _seconds: float = 0.0
    _is_background: bool = False
    _depth: int = 0  # of `computing`
    _n_blocked: int = 0  # its threads that wait for another job
    _last_seen: float = 0.0
    _started: float = field(default_factory=time.monotonic)
    _wanted_at: float = field(default_factory=time.monotonic)

    @property
    def _own_level(self) -> int:
        if not self._is_background and self._seconds < URGENT_SECONDS[-1]:
            return bisect(URGENT_SECONDS, self._seconds)
        return len(URGENT_SECONDS) + bisect(LEVEL_SECONDS, self._seconds)

    @property
    def _with_waiters(self) -> list["Job | None"]:
        """This job, those that wait for it, and those that wait for them."""
        jobs: list[Job | None] = [self]
        for job in filter(None, jobs):
            jobs += [waiter for waiter in list(job._waiters) if waiter not in jobs]
        return jobs

    @property
    def _level(self) -> int:
        """A waiter lends its own, or it would wait behind a heavy job."""
        return min(job._own_level if job else 0 for job in self._with_waiters)

    @property
    def _is_computing(self) -> bool:
        return self._depth > 0 and not self._n_blocked

    def _stop_if_unwanted(self) -> None:
        now = time.monotonic()
        if self._waiters or not self.is_abandoned():
            self._wanted_at = now
        elif now - self._wanted_at > GRACE_SECONDS:
            raise self.stop

    def _count_time(self) -> None:
        """A job's waiters use that time too, or two of them could keep heavy work urgent."""
        now = time.monotonic()
        for job in filter(None, self._with_waiters) if self._is_computing else ():
            job._seconds += now - self._last_seen
        self._last_seen = now


# Threads that work for a job share it, by running in a copy of its context.
current_job: ContextVar[Job | None] = ContextVar("job", default=None)
_begun: set[Job] = set()
_lock = threading.Lock()


def is_main_worker() -> bool:
    """Whether this is the program's own thread, and no pool's thread or process."""
    return (
        threading.current_thread() is threading.main_thread()
        and multiprocessing.current_process().name == "MainProcess"
    )


def checkpoint() -> None:
    """Stop here if nobody wants this work, and wait here while other work is more urgent."""
    job = current_job.get()
    if job is None or time.monotonic() - job._last_seen < TURN_SECONDS:
        return
    job._count_time()
    _take_turn(job)


def _take_turn(job: Job) -> None:
    job._stop_if_unwanted()
    while job._is_computing and not _has_turn(job):
        time.sleep(TURN_SECONDS)
        job._last_seen = time.monotonic()
        job._stop_if_unwanted()


def _has_turn(job: Job) -> bool:
    recently, level, n_older = time.monotonic() - STUCK_SECONDS, job._level, 0
    with _lock:
        others = [other for other in _begun if other._is_computing and other._last_seen > recently]
    for other in others:
        if other._level < level:  # even a second thread would slow it, as they share Python's lock
            return False
        n_older += other._level == level and other._started < job._started
    return n_older < AT_ONCE


@contextmanager
def computing() -> Iterator[None]:
    """Count the time spent within, and take turns at its checkpoints. Cached work does this."""
    if (job := current_job.get()) is None:
        yield
        return
    with _lock:
        job._count_time()
        job._depth += 1
        _begun.add(job)
    try:
        _take_turn(job)
        yield
    finally:
        with _lock:
            job._count_time()
            job._depth -= 1
            if not job._depth:
                _begun.discard(job)


@contextmanager
def in_background() -> Iterator[None]:
    """Mark work that no picture is waiting for, so that everyone's first pictures go before it."""
    job = current_job.get() or Job(lambda: False)
    before, job._is_background = job._is_background, True
    try:
        yield
    finally:
        job._is_background = before


def wait_for(done: threading.Event, owner: Job | None) -> None:
    """Wait for what another job is computing, and keep that going for as long as this is wanted."""
    job = current_job.get()
    if job is owner:  # another thread of this job has it, and stops when the job does
        done.wait()
        return
    waiters, blocked = owner._waiters if owner else [], job or Job(lambda: False)
    with _lock:
        waiters.append(job)
        blocked._n_blocked += 1
    try:
        while not done.wait(TURN_SECONDS):
            blocked._stop_if_unwanted()
    finally:
        with _lock:
            waiters.remove(job)
            blocked._count_time()
            blocked._n_blocked -= 1
