"""Cancelling long work that nobody waits for, and sharing the cores among visitors.

A run of a page does its work as a `Job`. Long loops call `checkpoint`, which is the only place
where a job stops or waits. With no job, as in the library, it does nothing.

Jobs are scheduled by a multilevel feedback queue. Priority 0 is the best, and a job's priority gets
worse as it uses time. A job waits while one of better priority computes, and among equals the
oldest go first. So a page's first picture goes before all else, and a heavy job gets what is left.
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
# An abandoned job goes on for this long, since the page's next run often needs the same result.
GRACE_SECONDS = 0.3
# The times used at which a job's priority drops by one. After the last of the first list, a
# foreground job ranks as a background job.
FOREGROUND_SECONDS = (1.0, 5.0)
BACKGROUND_SECONDS = (0.25, 1.0, 4.0, 16.0, 64.0, 256.0)
# Other jobs do not wait for one that has reached no checkpoint for this long.
STUCK_SECONDS = 0.5


class Abandoned(BaseException):
    """Raised to stop an abandoned job. It is no Exception, so `except Exception` misses it."""


@dataclass(eq=False)
class Job:
    """One visitor's work, which can be paused and stopped at its checkpoints."""

    is_abandoned: Callable[[], bool]
    stop: type[BaseException] = Abandoned  # raised to stop it
    # Other jobs that wait for a result that this one is computing. None is a caller with no job.
    _waiters: list["Job | None"] = field(default_factory=list)
    _seconds_used: float = 0.0
    _is_background: bool = False
    _depth: int = 0  # of nested `computing` blocks
    _n_blocked: int = 0  # its threads that wait for another job
    _last_checkpoint: float = 0.0
    _started: float = field(default_factory=time.monotonic)
    _wanted_at: float = field(default_factory=time.monotonic)

    @property
    def _own_priority(self) -> int:
        if not self._is_background and self._seconds_used < FOREGROUND_SECONDS[-1]:
            return bisect(FOREGROUND_SECONDS, self._seconds_used)
        return len(FOREGROUND_SECONDS) + bisect(BACKGROUND_SECONDS, self._seconds_used)

    @property
    def _with_waiters(self) -> list["Job | None"]:
        """This job, those that wait for it, and those that wait for them."""
        jobs: list[Job | None] = [self]
        for job in filter(None, jobs):
            jobs += [waiter for waiter in list(job._waiters) if waiter not in jobs]
        return jobs

    @property
    def _priority(self) -> int:
        """The best priority of this job and its waiters."""
        return min(job._own_priority if job else 0 for job in self._with_waiters)

    @property
    def _is_computing(self) -> bool:
        return self._depth > 0 and not self._n_blocked

    def _stop_if_abandoned(self) -> None:
        now = time.monotonic()
        if self._waiters or not self.is_abandoned():
            self._wanted_at = now
        elif now - self._wanted_at > GRACE_SECONDS:
            raise self.stop

    def _count_time(self) -> None:
        """Add the time used to this job and its waiters, so that waiting keeps no priority high."""
        now = time.monotonic()
        for job in filter(None, self._with_waiters) if self._is_computing else ():
            job._seconds_used += now - self._last_checkpoint
        self._last_checkpoint = now


# Threads that work for a job share it, by running in a copy of its context.
current_job: ContextVar[Job | None] = ContextVar("job", default=None)
_active_jobs: set[Job] = set()
_lock = threading.Lock()


def is_main_worker() -> bool:
    """Whether this is the main thread of the main process."""
    return (
        threading.current_thread() is threading.main_thread()
        and multiprocessing.current_process().name == "MainProcess"
    )


def checkpoint() -> None:
    """Stop the current job if it is abandoned, and pause it while a more urgent one computes."""
    job = current_job.get()
    if job is None or time.monotonic() - job._last_checkpoint < TURN_SECONDS:
        return
    job._count_time()
    _wait_for_turn(job)


def _wait_for_turn(job: Job) -> None:
    job._stop_if_abandoned()
    while job._is_computing and not _has_turn(job):
        time.sleep(TURN_SECONDS)
        job._last_checkpoint = time.monotonic()
        job._stop_if_abandoned()


def _has_turn(job: Job) -> bool:
    since, priority = time.monotonic() - STUCK_SECONDS, job._priority
    with _lock:
        others = [
            each for each in _active_jobs if each._is_computing and each._last_checkpoint > since
        ]
    if any(other._priority < priority for other in others):
        return False  # even a second thread would slow that job, as they share Python's lock
    older = [other for other in others if other._started < job._started]
    return sum(other._priority == priority for other in older) < AT_ONCE


@contextmanager
def computing() -> Iterator[None]:
    """Mark a block as computing: its time counts against the job, which takes turns in it."""
    if (job := current_job.get()) is None:
        yield
        return
    with _lock:
        job._count_time()
        job._depth += 1
        _active_jobs.add(job)
    try:
        _wait_for_turn(job)
        yield
    finally:
        with _lock:
            job._count_time()
            job._depth -= 1
            if not job._depth:
                _active_jobs.discard(job)


@contextmanager
def in_background() -> Iterator[None]:
    """Give the current job a background priority within this block."""
    job = current_job.get() or Job(lambda: False)
    before, job._is_background = job._is_background, True
    try:
        yield
    finally:
        job._is_background = before


def wait_for(done: threading.Event, owner: Job | None) -> None:
    """Wait for a result that `owner` is computing, and keep `owner` from stopping meanwhile."""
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
            blocked._stop_if_abandoned()
    finally:
        with _lock:
            waiters.remove(job)
            blocked._count_time()
            blocked._n_blocked -= 1
