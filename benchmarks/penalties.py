"""Each penalty beside literal cvxpy, the online rule beside the exact solve, and 3,000 rows."""

from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks.common import (
    PAPER_SIZES,
    duration,
    print_header,
    print_row,
    timed,
    training_rows,
)
from benchmarks.scale import synthetic_rows
from goodsim import SLLC, BilinearSimilarity, OnlineBilinearSimilarity
from goodsim.rules import PENALTY_NAMES
from goodsim.solvers import kernel_pca

REAL_SETS = ("breast", "ionosphere", "pima")
ONLINE_SEEDS = 10


def penalties() -> None:
    BilinearSimilarity(solver="cvxpy").fit(np.eye(2), [0, 1])  # so that its import is not timed
    columns = (*REAL_SETS, "geometric mean", "objectives differ by")
    print_header("Each penalty: goodsim / cvxpy", "penalty", *columns)
    sets = list(map(training_rows, REAL_SETS))
    for penalty in PENALTY_NAMES:
        times, differences = [], []
        for rows in sets:
            ours = BilinearSimilarity(penalty=penalty)
            peer = BilinearSimilarity(penalty=penalty, solver="cvxpy")
            _, our_time = timed(partial(ours.fit, rows.embedded, rows.signs), 21)
            _, peer_time = timed(partial(peer.fit, rows.embedded, rows.signs), 1)
            times.append((our_time, peer_time))
            differences.append(abs(ours.objective_ / peer.objective_ - 1))
        ratio = np.exp(np.mean([np.log(theirs / own) for own, theirs in times]))
        cells = (" / ".join(map(duration, pair)) for pair in times)
        print_row(penalty, *cells, f"{ratio:,.0f}×", f"{max(differences):.0e}")


def online() -> None:
    passes = (1, 5, 20)
    print_header("Online objective ÷ exact: mean (worst)", "set", *(f"{n} passes" for n in passes))
    for name in PAPER_SIZES:
        rows = training_rows(name)
        X, signs = rows.embedded, rows.signs
        exact, mu, cells = BilinearSimilarity().fit(X, signs), signs @ X / len(X), []
        for n_passes in passes:
            ratios = []
            for seed in range(ONLINE_SEEDS):
                A = OnlineBilinearSimilarity(n_passes=n_passes, random_state=seed).fit(X, signs).A_
                loss = np.maximum(1 - signs * (X @ A @ mu) / exact.gamma, 0).mean()
                ratios.append((loss + exact.beta * np.sum(A**2)) / exact.objective_)
            cells.append(f"{np.mean(ratios):.3f} ({max(ratios):.3f})")
        print_row(name, *cells)


def exact_embedding() -> None:
    columns = ("3,000 rows", "the same by LAPACK", "3,001 rows", "scores differ by")
    print_header("SLLC at the last exact embedding", "columns", *columns)
    for width in (2, 20):
        X, y = synthetic_rows(3001, width, 1)
        exact, exact_time = timed(partial(SLLC().fit, X[:3000], y[:3000]), 5)
        _, sampled_time = timed(partial(SLLC().fit, X, y), 5)
        with patch.object(kernel_pca, "LANCZOS_ROWS", np.inf):
            dense, dense_time = timed(partial(SLLC().fit, X[:3000], y[:3000]), 3)
        difference = np.abs(exact.decision_function(X) - dense.decision_function(X)).max()
        print_row(
            width, *map(duration, (exact_time, dense_time, sampled_time)), f"{difference:.0e}"
        )
