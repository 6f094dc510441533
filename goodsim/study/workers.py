"""Running splits on this machine's cores, or on a Dask cluster."""

from collections.abc import Generator, Sequence
from typing import Any

from joblib import Parallel, delayed

from goodsim.errors import DataError, warn
from goodsim.study.protocol import Job, Row, run_job

CONNECT_SECONDS = 10


def run_locally(jobs: Sequence[Job], n_jobs: int) -> Generator[list[Row], None, None]:
    """Each split's rows, as it finishes."""
    parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
    yield from parallel(delayed(run_job)(job) for job in jobs)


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
        futures = client.map(run_job, jobs, pure=False)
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
