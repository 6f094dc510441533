"""Our LMNN, beside metric-learn's and mlpack's."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import (
    PAPER_SIZES,
    duration,
    print_header,
    print_mean,
    print_row,
    timed,
    training_rows,
)
from goodsim import LMNN
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.lmnn import LmnnLoss, target_neighbors

PEERS = ("metric-learn", "mlpack")


def _objective(L: Floats, X: Floats, labels: Ints, targets: Ints) -> float:
    return LmnnLoss(X - X.mean(axis=0), labels, targets, 0.5)(L)[0]


def fit_peer(python: Path, peer: str, X: Floats, labels: Ints) -> tuple[float, float]:
    """The peer's seconds and its objective."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "rows.npz"), Path(folder, "result.npz")
        np.savez(source, X=X, labels=labels)
        subprocess.run(
            [python, Path(__file__).with_name("lmnn_peers.py"), peer, source, target],
            check=True,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        with np.load(target) as result:
            # Equally near rows make the targets ambiguous, so a peer gets the kinder choice.
            choices = (result["targets"], target_neighbors(X, labels, 3))
            objective = min(_objective(result["L"], X, labels, targets) for targets in choices)
            return float(result["seconds"]), objective


def lmnn(python: Path) -> None:
    columns = (f"{peer}{column}" for peer in PEERS for column in ("", " ratio", " objective"))
    print_header("LMNN (default ridge / ridge=0)", "set", "goodsim", *columns)
    ratios: dict[str, list[Floats]] = {peer: [] for peer in PEERS}
    for name in PAPER_SIZES:
        rows = training_rows(name)
        labels = (rows.signs > 0).astype(np.intp)
        for space, X in (("attributes", rows.scaled), ("embedding", rows.embedded)):
            fits = [timed(partial(model.fit, X, labels), 5) for model in (LMNN(), LMNN(ridge=0))]
            targets = target_neighbors(X, labels, 3)
            times = np.array([seconds for _, seconds in fits])
            objectives = [_objective(model.components_, X, labels, targets) for model, _ in fits]
            cells = [f"{name}, {space}", " / ".join(map(duration, times))]
            for peer in PEERS:
                seconds, objective = fit_peer(python, peer, X, labels)
                ratios[peer].append(seconds / times)
                cells += [
                    duration(seconds),
                    " / ".join(f"{ratio:,.1f}×" for ratio in seconds / times),
                    " / ".join(f"{ours / objective:.4f}" for ours in objectives),
                ]
            print_row(*cells)
    for peer in PEERS:
        print_mean(f"{peer}, default ridge", [pair[0] for pair in ratios[peer]])
        print_mean(f"{peer}, ridge=0", [pair[1] for pair in ratios[peer]])
