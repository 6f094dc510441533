"""`compare` on large tables, beside the first release, each in a process of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.common import duration, print_header, print_row

REPOSITORY = Path(__file__).parents[1]
FIRST_RELEASE = "285e89e"
CASES = ("500x200", "digits", "5000x20")
RELEASE_SECONDS = 180  # it is not waited for any longer

# It uses only what the first release had. That opened a table on other settings, so they are given.
PROGRAM = """
import json, sys, time
from sklearn.datasets import make_classification
from goodsim import Dataset, Settings, compare, load_dataset

if sys.argv[1] == "digits":
    data = load_dataset("digits")
    settings = Settings.for_dataset(data)
else:
    n_rows, width = map(int, sys.argv[1].split("x"))
    data = Dataset(*make_classification(n_rows, width, n_informative=10, random_state=0))
    settings = Settings()
start, processor = time.perf_counter(), time.process_time()
table = compare(data, settings).table
print(json.dumps({
    "seconds": time.perf_counter() - start,
    "processor": time.process_time() - processor,
    "accuracies": {f"{row.method}, {row.classifier}": row.accuracy for row in table.itertuples()},
}))
"""


def comparing(cases: Sequence[str] = CASES) -> None:
    with TemporaryDirectory() as release:
        if not _extract_release(Path(release)):
            print(f"\nSkipped comparing: it needs git, and commit {FIRST_RELEASE} in the history.")
            return
        print_header(
            "compare, beside the first release",
            *("table", "release", "now", "times as fast", "processor time, release and now"),
            *("equal accuracies", "the others, now less release, in points"),
        )
        for case in cases:
            now = _measure(REPOSITORY, case)
            try:
                cells = _beside(_measure(Path(release), case, RELEASE_SECONDS), now)
            except subprocess.TimeoutExpired:
                cells = [f"stopped at {RELEASE_SECONDS} s", duration(now["seconds"]), *"––––"]
            print_row(case.replace("x", " × "), *cells)


def _beside(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    gains = {
        name: 100 * (now["accuracies"][name] - was) for name, was in then["accuracies"].items()
    }
    changed = [f"{name} {gain:+.1f}" for name, gain in gains.items() if not np.isclose(gain, 0)]
    return [
        duration(then["seconds"]),
        duration(now["seconds"]),
        f"{then['seconds'] / now['seconds']:.1f}",
        f"{duration(then['processor'])}, {duration(now['processor'])}",
        f"{len(gains) - len(changed)} of {len(gains)}",
        "; ".join(changed) or "–",
    ]


def _extract_release(folder: Path) -> bool:
    command = ["git", "archive", FIRST_RELEASE, "goodsim", "data"]
    try:
        archive = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
    return True


def _measure(source: Path, case: str, limit: float | None = None) -> dict[str, Any]:
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, case],
        cwd=source,
        env=os.environ | {"PYTHONPATH": str(source)},
        stdout=subprocess.PIPE,
        check=True,
        timeout=limit,
    )
    return json.loads(done.stdout)
