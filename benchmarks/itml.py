"""Our ITML beside metric-learn's, on the same pairs, bounds and γ."""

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
from benchmarks.literal import itml_objective
from goodsim import ITML
from goodsim.solvers.arrays import Floats, Ints
from goodsim.solvers.itml import ItmlSolution, draw_pairs, pair_problem, solve_itml

GAMMA, N_PAIRS, SEED = 1.0, 80, 0  # ITML's defaults for two classes


def fit_peer(
    python: Path, pairs: Floats, signs: Floats, bounds: Floats
) -> tuple[Floats, float, int]:
    """The peer's L, its seconds, and its sweeps over the pairs."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "pairs.npz"), Path(folder, "result.npz")
        np.savez(source, pairs=pairs, signs=signs, bounds=bounds, gamma=GAMMA)
        subprocess.run(
            [python, Path(__file__).with_name("itml_peer.py"), source, target],
            check=True,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        with np.load(target) as result:
            return result["L"], float(result["seconds"]), int(result["sweeps"])


def _solve(X: Floats, pairs: Ints, signs: Floats, bounds: Floats) -> ItmlSolution:
    return solve_itml(pair_problem(X, pairs, signs, bounds, GAMMA))


def itml(python: Path) -> None:
    peer_columns = ("metric-learn", "its sweeps", "ratio", "objective")
    print_header("ITML (solver / whole fit)", "set", "goodsim", *peer_columns)
    ratios = []
    for name in PAPER_SIZES:
        rows = training_rows(name)
        labels = (rows.signs > 0).astype(np.intp)
        for space, X in (("attributes", rows.scaled), ("embedding", rows.embedded)):
            model = ITML(gamma=GAMMA, n_pairs=N_PAIRS, random_state=SEED)
            _, fit_seconds = timed(partial(model.fit, X, labels), 9)
            pairs, signs = draw_pairs(labels, N_PAIRS, np.random.RandomState(SEED))
            # We drop pairs of equal rows, and the peer would divide by their distance.
            differ = ~np.isclose(X[pairs[:, 0]], X[pairs[:, 1]], rtol=0, atol=1e-12).all(axis=1)
            pairs, signs, bounds = pairs[differ], signs[differ], model.bounds_
            solved, solve_seconds = timed(partial(_solve, X, pairs, signs, bounds), 9)
            assert np.isclose(solved.objective, model.objective_), "fit drew other pairs"

            L, seconds, sweeps = fit_peer(python, X[pairs], signs, bounds)
            peer_objective = itml_objective(pair_problem(X, pairs, signs, bounds, GAMMA), L)
            times = np.array([solve_seconds, fit_seconds])
            ratios.append(seconds / times)
            print_row(
                f"{name}, {space}",
                " / ".join(map(duration, times)),
                duration(seconds),
                sweeps,
                " / ".join(f"{ratio:,.1f}×" for ratio in ratios[-1]),
                f"{solved.objective / peer_objective:.8f}",
            )
    print_mean("solver", [pair[0] for pair in ratios])
    print_mean("whole fit", [pair[1] for pair in ratios])
