"""Many rows: time, memory, accuracy and the cost of predicting. One process for each fit."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from benchmarks.common import duration, print_header, print_row, timed
from goodsim import LMNN, SLLC, SLLCCV, ExemplarClassifier
from goodsim.rules import PENALTY_NAMES
from goodsim.solvers.arrays import Bools, Floats

TEST_ROWS = 10_000
WITH_PENALTY = {f"SLLC, {name}": SLLC(penalty=name) for name in PENALTY_NAMES[1:]}
CASES = [
    ("SLLC", 20_000),
    ("SVC", 20_000),
    ("SLLC", 100_000),
    *((name, 100_000) for name in WITH_PENALTY),
    ("SLLCCV", 20_000),
    ("SLLCCV", 100_000),
    ("Nystroem + LinearSVC", 100_000),
    ("SLLC", 1_000_000),
    ("ExemplarClassifier", 20_000),
    ("ExemplarClassifier", 1_000_000),
    ("Nystroem + LinearSVC", 1_000_000),
    ("LMNN", 10_000),
]


def synthetic_rows(n_rows: int, width: int, seed: int) -> tuple[Floats, Bools]:
    """Six hidden causes seen through noisy columns, with a curved and noisy boundary."""
    random = np.random.default_rng(seed)
    causes = random.standard_normal((n_rows, 6))
    X = causes @ np.random.default_rng(0).standard_normal((6, width)) / 2.5
    X += 0.3 * random.standard_normal(X.shape)
    score = causes[:, 0] + causes[:, 1] * causes[:, 2] + (causes[:, 3] ** 2 - 1) / 2
    return X, score + 0.3 * random.standard_normal(n_rows) > 0


def _measure(name: str, n_rows: int) -> list[str]:
    width = 27 if name == "LMNN" else 20
    (X, y), (X_test, y_test) = synthetic_rows(n_rows, width, 1), synthetic_rows(TEST_ROWS, width, 2)
    approximate = make_pipeline(Nystroem(n_components=60, random_state=0), LinearSVC())
    models = {"SLLC": SLLC(), "SLLCCV": SLLCCV(), "SVC": SVC(), "LMNN": LMNN(), **WITH_PENALTY}
    models["ExemplarClassifier"] = ExemplarClassifier()
    fitted, seconds = timed(lambda: models.get(name, approximate).fit(X, y), 1)
    model = getattr(fitted, "best_estimator_", fitted)
    # Linux's figure for this process alone; getrusage would count the parent's too.
    kilobytes = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    peak = f"{kilobytes * 1024 / 1e9:.2f} GB"
    if name == "LMNN":
        return [duration(seconds), peak, "", "", "", ""]
    accuracy, predicting = timed(lambda: model.score(X_test, y_test), 1)
    gap = ""
    if isinstance(model, SLLC):
        learned = model.estimators_[0].similarity_
        gap = f"{learned.dual_gap_ / learned.objective_:.0e}"
    size = f"{len(pickle.dumps(model)) / 1e6:.2f} MB"
    return [duration(seconds), peak, f"{100 * accuracy:.1f}", duration(predicting), size, gap]


def scale() -> None:
    columns = ("fit", "peak memory", "accuracy, %", "10,000 predictions", "in memory", "gap")
    print_header("Many rows", "model", "rows", *columns)
    for name, n_rows in CASES:
        subprocess.run([sys.executable, "-m", "benchmarks.scale", name, str(n_rows)], check=True)


if __name__ == "__main__":
    print_row(sys.argv[1], f"{int(sys.argv[2]):,}", *_measure(sys.argv[1], int(sys.argv[2])))
