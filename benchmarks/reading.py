"""read_dataset beside pandas.read_csv, which is told the separator and the decimal mark."""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import duration, print_header, print_row
from goodsim import read_dataset

WIDE, LONG = (60, 2000), (200_000, 10)
GERMAN = {"sep": ";", "decimal": ","}


def _tables() -> Iterator[tuple[str, np.ndarray, dict[str, Any]]]:
    """Each table's kind, its cells, and how it is written."""
    random = np.random.default_rng(0)
    yield "numbers", random.normal(size=WIDE).round(4), {}
    yield "decimal commas", random.normal(size=WIDE).round(4), GERMAN
    yield "categories", random.choice(["AA", "AB", "BB"], WIDE), {}
    yield "numbers", random.normal(size=LONG).round(4), {}
    yield "decimal commas", random.normal(size=LONG).round(4), GERMAN


def _cpu_seconds(read: Callable[[io.BytesIO], object], content: bytes) -> float:
    seconds = []
    for _ in range(3):
        start = time.process_time()
        read(io.BytesIO(content))
        seconds.append(time.process_time() - start)
    return float(np.median(seconds))


def reading() -> None:
    print_header("Reading a CSV", "rows × columns", "cells", "read_dataset", "read_csv", "ratio")
    for kind, cells, dialect in _tables():
        table = pd.DataFrame(cells).add_prefix("x").assign(label=np.resize(["a", "b"], len(cells)))
        content = table.to_csv(index=False, **dialect).encode()
        ours = _cpu_seconds(read_dataset, content)
        peer = _cpu_seconds(partial(pd.read_csv, **dialect), content)
        shape = f"{cells.shape[0]:,} × {cells.shape[1]:,}"
        print_row(shape, kind, duration(ours), duration(peer), f"{ours / peer:.0f}×")
