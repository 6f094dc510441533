import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

BUILD = """
import sys
from pathlib import Path
from goodsim.site.building import build_site
from goodsim.site.solving import PLAYGROUND_SETS
build_site(Path(sys.argv[1]), [], PLAYGROUND_SETS, lambda stage, _: print(stage, flush=True), 2)
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(os.name != "posix", reason="looks for zombies")
def test_the_workers_of_a_killed_build_end(tmp_path):
    with subprocess.Popen([sys.executable, "-c", BUILD, tmp_path], stdout=subprocess.PIPE) as build:
        try:
            assert build.stdout.readline().startswith(b"Solving")
            workers = psutil.Process(build.pid).children(recursive=True)
        finally:
            build.kill()
    try:
        assert len(workers) >= 2
        deadline = time.monotonic() + 120
        while any(map(is_alive, workers)):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        for worker in filter(is_alive, workers):
            worker.kill()
