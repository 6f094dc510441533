"""The rows, the clock and the tables that the benchmarks share."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from sklearn.model_selection import train_test_split

from goodsim import KernelEmbedding, load_dataset
from goodsim.models.columns.scaling import BoxScaler
from goodsim.solvers.arrays import Floats
from goodsim.study.paper import SHAPES
from goodsim.text import number

Result = TypeVar("Result")

# Training rows, from the paper's Table 1.
PAPER_SIZES = {name: shape[0] for name, shape in SHAPES.items()}


@dataclass(frozen=True)
class Training:
    scaled: Floats
    embedded: Floats
    signs: Floats


def training_rows(name: str) -> Training:
    data = load_dataset(name)
    X, _, y, _ = train_test_split(
        data.X.to_numpy(float), data.y.to_numpy(), train_size=PAPER_SIZES[name], random_state=0
    )
    signs = np.where(y == max(y), 1.0, -1.0)
    return Training(BoxScaler.fit(X).transform(X), KernelEmbedding().fit_transform(X), signs)


def timed(work: Callable[[], Result], repeats: int) -> tuple[Result, float]:
    """The result, and the median of the seconds taken."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def print_header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def print_mean(what: str, ratios: Sequence[float]) -> None:
    print(f"\nGeometric mean, {what}: {number(np.exp(np.mean(np.log(ratios))))}×", flush=True)
