"""Programs (2) and (1), beside their literal forms."""

from functools import partial

import numpy as np

from benchmarks.common import (
    PAPER_SIZES,
    Training,
    duration,
    print_header,
    print_mean,
    print_row,
    timed,
    training_rows,
)
from benchmarks.literal import solve_dense_landmarks
from goodsim import BilinearSimilarity, IdentitySimilarity
from goodsim.solvers.landmarks import LandmarkProblem, solve_landmarks

LAMS = [1e-3, 1e-2, 1e-1, 1.0, 10.0, 100.0]


def similarity() -> None:
    BilinearSimilarity(solver="cvxpy").fit(np.eye(2), [0, 1])  # so that its import is not timed
    print_header("Learning A", "set", "goodsim", "cvxpy", "ratio", "objectives differ by")
    ratios = {}
    for name in PAPER_SIZES:
        rows = training_rows(name)
        ours, our_time = timed(partial(BilinearSimilarity().fit, rows.embedded, rows.signs), 21)
        peer = BilinearSimilarity(solver="cvxpy")
        _, peer_time = timed(partial(peer.fit, rows.embedded, rows.signs), 3)
        ratios[name] = peer_time / our_time
        difference = f"{abs(ours.objective_ / peer.objective_ - 1):.0e}"
        print_row(
            name, duration(our_time), duration(peer_time), f"{ratios[name]:,.0f}×", difference
        )
    print_mean("without Rings", [ratio for name, ratio in ratios.items() if name != "rings"])
    print_mean("all four", list(ratios.values()))


def _factored_path(rows: Training) -> list[float]:
    plain = IdentitySimilarity().fit(rows.embedded)
    U, W = plain.factors(rows.embedded, rows.embedded)
    problem = LandmarkProblem(U * rows.signs[:, None], W, np.ones(len(U)))
    return [solved.objective for solved in solve_landmarks(problem, LAMS)]


def _dense_path(rows: Training) -> list[float]:
    K = IdentitySimilarity().fit(rows.embedded).similarity(rows.embedded, rows.embedded)
    return [solve_dense_landmarks(K, rows.signs, lam)[1] for lam in LAMS]


def classifier() -> None:
    print_header("α for K_I", "set", "goodsim", "dense HiGHS", "ratio", "objectives differ by")
    ratios = []
    for name in PAPER_SIZES:
        rows = training_rows(name)
        ours, our_time = timed(partial(_factored_path, rows), 9)
        peer, peer_time = timed(partial(_dense_path, rows), 3)
        ratios.append(peer_time / our_time)
        difference = f"{np.abs(np.divide(ours, peer) - 1).max():.0e}"
        print_row(name, duration(our_time), duration(peer_time), f"{ratios[-1]:,.0f}×", difference)
    print_mean("all four", ratios)
