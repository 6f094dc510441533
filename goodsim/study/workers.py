"""Running splits on this machine's cores, or on a Dask cluster."""

from collections.abc import Generator, Sequence
from typing import Any

import cloudpickle
from joblib import delayed, effective_n_jobs

from goodsim.errors import DataError, warn
from goodsim.experiment.processes import process_pool
from goodsim.methods.foreign_code import describe_failure
from goodsim.study.protocol import Row, SplitJob, run_job
from goodsim.text import listing

CONNECT_SECONDS = 10


def run_locally(jobs: Sequence[SplitJob], n_jobs: int) -> Generator[list[Row], None, None]:
    """Yield each split's rows as it finishes, from `n_jobs` processes."""
    if effective_n_jobs(n_jobs) == 1:
        yield from map(run_job, jobs)
        return
    pool = process_pool(n_jobs, ordered=False)
    yield from pool(delayed(_run_pickled)(_pickled(job)) for job in jobs)


def _pickled(job: SplitJob) -> bytes:
    """Pickle a job with the code of the user's own methods, which a worker cannot import."""
    try:
        return cloudpickle.dumps(job)
    except Exception as error:
        names = listing([method.name for method in job.catalog.own]) or job.name
        raise DataError(
            f"{names} cannot be sent to another process ({describe_failure(error)}). "
            "Run the study in one: --jobs 1, or n_jobs=1."
        ) from None


def _run_pickled(job: bytes) -> list[Row]:
    return run_job(cloudpickle.loads(job))


def _connect(address: str) -> Any:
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


def run_on_cluster(jobs: Sequence[SplitJob], address: str) -> Generator[list[Row], None, None]:
    """Yield each split's rows as it finishes. Dask gives a lost worker's splits to another."""
    with _connect(address) as client:
        from distributed import as_completed

        if not client.nthreads():
            warn(f"The scheduler at {address} has no worker yet. The study waits for one.")
        futures = client.map(_run_pickled, list(map(_pickled, jobs)), pure=False)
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
