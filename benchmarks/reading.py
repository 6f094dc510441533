"""Reading and scoring a CSV, beside pandas, which is told the separator and the decimal mark."""

import io
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import duration, print_header, print_row
from goodsim import SLLC, DataError, read_dataset
from goodsim.errors import collect_notes
from goodsim.files import as_csv
from goodsim.io.predicting import predict_file
from goodsim.io.reading.options import ReadingOptions

WIDE, LONG = (60, 2000), (200_000, 20)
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
        print_row(shape, kind, duration(ours), duration(peer), f"{ours / peer:.1f}×")
    _scoring()
    _refusing()


def _scoring() -> None:
    print_header("Scoring a CSV", "rows × columns", "cells", "predict", "with pandas", "ratio")
    for kind, cells, dialect in _tables():
        if cells.shape != LONG:
            continue
        table = pd.DataFrame(cells).add_prefix("x")
        first = table[:300].assign(label=table["x0"] > 0).to_csv(index=False, **dialect)
        data = read_dataset(io.BytesIO(first.encode()))
        model, content = SLLC().fit(data.X, data.y), table.to_csv(index=False, **dialect).encode()
        ours = _cpu_seconds(partial(_predict, model), content)
        peer = _cpu_seconds(partial(_predict_with_pandas, model, dialect), content)
        shape = f"{LONG[0]:,} × {LONG[1]}"
        print_row(shape, kind, duration(ours), duration(peer), f"{ours / peer:.1f}×")


def _predict(model: SLLC, file: io.BytesIO) -> str:
    with collect_notes():
        return as_csv(predict_file(model, file, ReadingOptions()))


def _predict_with_pandas(model: SLLC, dialect: dict[str, Any], file: io.BytesIO) -> str:
    table = pd.read_csv(file, **dialect)
    scores = model.decision_function(table)
    return table.assign(prediction=scores > 0, score=scores).to_csv(index=False)


def _refusing() -> None:
    print_header("Refusing a CSV one row past a limit", "rows × columns", "file", "time", "memory")
    for n_rows, width in ((5_000_001, 20), (1_500_001, 100)):
        with TemporaryDirectory() as folder:
            path = Path(folder, "large.csv")
            header = ",".join(f"x{place}" for place in range(width))
            path.write_text(f"{header}\n" + (",".join(["0.1234"] * width) + "\n") * n_rows)
            tracemalloc.start()
            start = time.process_time()
            with suppress(DataError):
                read_dataset(path)
            seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            size = f"{path.stat().st_size / 1e6:,.0f} MB"
            print_row(f"{n_rows:,} × {width}", size, duration(seconds), f"{peak / 1e6:.0f} MB")
