"""Worker processes that end with the program that started them."""

import os
import threading
import time
from contextlib import suppress

import psutil
from joblib import Parallel

WATCH_SECONDS = 0.5


def process_pool(n_workers: int, *, ordered: bool) -> Parallel:
    """Make a joblib pool that yields results in the tasks' order, or else as they finish."""
    return_as = "generator" if ordered else "generator_unordered"
    on_start = {"initializer": _exit_with_parent, "initargs": (os.getpid(),)}
    return Parallel(n_workers, "loky", return_as=return_as, batch_size=1, **on_start)


def _exit_with_parent(parent_id: int) -> None:
    """End this worker when its parent ends, since a parent that is killed cannot ask it to."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
