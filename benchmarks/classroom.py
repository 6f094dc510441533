"""Thirty visitors on one server, beside one visitor alone."""

import threading

import numpy as np
import psutil

from benchmarks.common import print_header, print_row
from scripts.classroom import LIVE_AGAIN, hold_class
from scripts.driving import serve

SIZES = (1, 30)
PAUSE_SECONDS = 5


def _lesson(size: int) -> tuple[dict[str, list[float]], float, float]:
    """The waits, the server's peak memory in bytes, and its processor time."""
    with serve() as address:
        server = next(child for child in psutil.Process().children() if "app.py" in child.cmdline())
        peak, over = [0], threading.Event()

        def watch() -> None:
            while not over.wait(0.1):
                peak[0] = max(peak[0], server.memory_info().rss)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            waits = hold_class(address, size, PAUSE_SECONDS)
        finally:
            over.set()
            watcher.join()
        return waits, peak[0], sum(server.cpu_times()[:2])


def classroom() -> None:
    results = [_lesson(size) for size in SIZES]
    print_header(
        "Waits on a cold server, s: median (95th percentile)",
        "action",
        *(f"{size} at once" for size in SIZES),
    )
    for waits, _, _ in results:
        waits["every picture"] = [
            wait for kind in waits if kind != LIVE_AGAIN for wait in waits[kind]
        ]
    for kind in results[0][0]:
        spreads = (np.percentile(waits[kind], [50, 95]) for waits, _, _ in results)
        print_row(kind, *(f"{median:.2f} ({slow:.2f})" for median, slow in spreads))
    print_row("peak memory, GB", *(f"{peak / 1e9:.2f}" for _, peak, _ in results))
    print_row("processor time, s", *(f"{seconds:.0f}" for _, _, seconds in results))
