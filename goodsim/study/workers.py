"""Running splits on this machine's cores, or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any

import cloudpickle
import psutil
from joblib import Parallel, delayed, effective_n_jobs

from goodsim.errors import DataError, warn
from goodsim.methods.foreign_code import describe_failure
from goodsim.study.protocol import Job, Row, run_job
from goodsim.text import listing

CONNECT_SECONDS = 10
WATCH_SECONDS = 0.5


def run_locally(jobs: Sequence[Job], n_jobs: int) -> Generator[list[Row], None, None]:
    """Each split's rows, as it finishes."""
    if effective_n_jobs(n_jobs) == 1:
        yield from map(run_job, jobs)
        return
    parallel = Parallel(
        n_jobs,
        "loky",
        return_as="generator_unordered",
        batch_size=1,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )
    yield from parallel(delayed(_run_packed)(_packed(job)) for job in jobs)


def _end_with(parent: int) -> None:
    """End this worker when the study does, since one that is killed cannot ask it to."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            study = psutil.Process(parent)
            while study.is_running() and study.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _packed(job: Job) -> bytes:
    """The job, with the user's own methods and their code, for wherever it is sent."""
    try:
        return cloudpickle.dumps(job)
    except Exception as error:
        names = listing([method.name for method in job.catalog.own]) or job.name
        raise DataError(
            f"{names} cannot be sent to another process ({describe_failure(error)}). "
            "Run the study in one: --jobs 1, or n_jobs=1."
        ) from None


def _run_packed(job: bytes) -> list[Row]:
    return run_job(cloudpickle.loads(job))


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DataError(
            '--scheduler needs Dask. In goodsim\'s folder, run: pip install ".[dask]"'
        ) from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(
            f"No Dask scheduler answers at {address} ({error}). "
            "Start one with `dask scheduler`, or leave out --scheduler."
        ) from None


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[list[Row], None, None]:
    """Each split's rows, as it finishes. The scheduler hands a lost worker's splits to another."""
    with connect(address) as client:
        from distributed import as_completed

        if not client.nthreads():
            warn(f"The scheduler at {address} has no worker yet. The study waits for one.")
        futures = client.map(_run_packed, list(map(_packed, jobs)), pure=False)
        try:
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except DataError:
            raise
        except Exception as error:
            raise DataError(
                f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
                "is up and that its workers have this version of goodsim, then run this again."
            ) from None
