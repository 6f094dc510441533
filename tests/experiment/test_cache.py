import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from goodsim import Settings, load_dataset
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.stages import Stages


def test_threads_share_one_computation():
    cache, calls = WorkCache(), []
    started, joined = threading.Event(), threading.Event()

    def compute():
        calls.append(1)
        (joined if started.is_set() else started).set()
        joined.wait(1)  # the first stays here long enough for an unhindered second to join it
        return object()

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(cache.get, "a", compute)
        started.wait()
        second = pool.submit(cache.get, "a", compute)
    assert first.result() is second.result()
    assert len(calls) == 1


def test_the_cache_is_bounded_and_takes_a_value_that_refers_to_itself():
    cache = WorkCache(max_bytes=20_000)
    ring = SimpleNamespace(array=np.zeros(2000))
    ring.others = [ring]
    cache.get("a", lambda: ring)
    assert "a" in cache
    cache.get("b", lambda: np.zeros(2000))
    assert "a" not in cache


def test_another_seed_is_another_split():
    data = load_dataset("blobs", size=40)
    stages = Stages(data, Settings())
    first, fresh = stages.split.test, Stages(data, Settings(seed=1)).split.test
    assert stages.changed(seed=1).split.test.tolist() == fresh.tolist() != first.tolist()
