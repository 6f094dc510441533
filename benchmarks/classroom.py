"""Thirty visitors on one server, beside one alone; and how soon abandoned work ends."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.common import print_header, print_row
from scripts.classroom import hold_class
from scripts.driving import serve

PAUSE_SECONDS = 5
HEAVIEST = (
    "dataset=digits&n_components=all&tune_all=true&lmnn_n_neighbors=10&"
    "rivals=ITML,NCA,OASIS,K_A-diagonal,K_A-identity,K_A-sparse,K_A-symmetric"
)
ROOMS = {
    "1 at once": (1, None),
    "30 at once": (30, None),
    "30, and the heaviest Compare": (30, HEAVIEST),
}
IDLE_SHARE, LOOK_SECONDS = 0.2, 0.25


def _server() -> psutil.Process:
    return next(child for child in psutil.Process().children() if "app.py" in child.cmdline())


@contextmanager
def _tab(address: str) -> Iterator[ClientConnection]:
    url = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(url, max_size=None, max_queue=None, proxy=None, ping_interval=None) as tab:
        yield tab


def _ask(tab: ClientConnection, page: str, query: str) -> None:
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    tab.send(request.SerializeToString())


def _lesson(size: int, compared: str | None) -> tuple[dict[str, list[float]], float, float]:
    """The waits, the server's peak memory in bytes, and its processor time."""
    with serve() as address, ExitStack() as others:
        server, peak, over = _server(), [0], threading.Event()

        def watch() -> None:
            while not over.wait(0.1):
                peak[0] = max(peak[0], server.memory_info().rss)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            if compared:
                _ask(others.enter_context(_tab(address)), "Compare", compared)
            waits = hold_class(address, size, PAUSE_SECONDS)
        finally:
            over.set()
            watcher.join()
        return waits, peak[0], sum(server.cpu_times()[:2])


def classroom() -> None:
    results = [_lesson(*room) for room in ROOMS.values()]
    print_header("Waits on a cold server, s: median (95th percentile)", "action", *ROOMS)
    for kind in results[0][0]:
        spreads = (np.percentile(waits[kind], [50, 95]) for waits, _, _ in results)
        print_row(kind, *(f"{median:.2f} ({slow:.2f})" for median, slow in spreads))
    print_row("peak memory, GB", *(f"{peak / 1e9:.2f}" for _, peak, _ in results))
    print_row("processor time, s", *(f"{seconds:.0f}" for _, _, seconds in results))


def _seconds_until_idle(server: psutil.Process) -> float:
    start = time.perf_counter()
    while server.cpu_percent(LOOK_SECONDS) > 100 * IDLE_SHARE:
        pass
    return time.perf_counter() - start - LOOK_SECONDS


def leaving() -> None:
    """Open a page at several values of σ, each in a tab that is closed before it is done."""
    print_header("Work after the last tab is closed", "page", "tabs", "seconds")
    cases = {
        "Explore, Digits": ("", "dataset=digits", 3),
        "Compare, Digits": ("Compare", "dataset=digits", 6),
        "the heaviest Compare": ("Compare", HEAVIEST, 3),
    }
    with serve() as address:
        hold_class(address, 1, 0)  # so that the libraries are loaded
        for name, (page, query, n_tabs) in cases.items():
            for step in range(n_tabs):
                with _tab(address) as tab:
                    _ask(tab, page, f"{query}&sigma={0.3 + step / 10:g}")
                    time.sleep(3)
            print_row(name, str(n_tabs), f"{_seconds_until_idle(_server()):.1f}")
