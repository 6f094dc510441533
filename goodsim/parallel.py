"""Running independent fits in threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from joblib import cpu_count, effective_n_jobs

from goodsim import jobs
from goodsim.solvers.threads import one_thread

Result = TypeVar("Result")

# Each holds the arrays of a whole fit, and more would mostly wait for Python's lock.
MOST_THREADS = 4


def in_threads(
    task: Callable[[Any], Result], arguments: Sequence[Any], n_jobs: int | None = None
) -> Iterator[Result]:
    """Like `map`, on `n_jobs` cores, or else those that are this caller's to use.

    A job of a server, which shares the cores with other visitors, has one; so does a pool's worker.
    """
    n_cores = cpu_count() if jobs.current_job.get() is None and jobs.is_main_worker() else 1
    n_threads = min(MOST_THREADS, len(arguments), effective_n_jobs(n_jobs) if n_jobs else n_cores)
    if n_threads < 2:
        yield from map(task, arguments)
        return

    # After an interrupt or a failure, the other threads end at their next checkpoint.
    is_over = threading.Event()
    job = jobs.Job(is_over.is_set)

    def run(given: Any) -> Result:
        jobs.current_job.set(job)
        return task(given)

    with ThreadPoolExecutor(n_threads) as pool, one_thread():
        try:
            for future in [pool.submit(copy_context().run, run, given) for given in arguments]:
                yield future.result()
        finally:
            is_over.set()
            pool.shutdown(cancel_futures=True)
