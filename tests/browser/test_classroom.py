from concurrent.futures import ThreadPoolExecutor

from scripts.classroom import LIVE_AGAIN, hold_class
from scripts.driving import serve


def test_visitors_at_once_each_see_their_own_settings():
    with serve() as address, ThreadPoolExecutor() as pool:  # Playwright may hold this thread's loop
        waits = pool.submit(hold_class, address, 2, 0).result()
    assert len(waits[LIVE_AGAIN]) == 2 * 8
