"""One split of the paper's protocol, beside an estimate of the literal way."""

from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.common import PAPER_SIZES, duration, print_header, print_row, timed, training_rows
from benchmarks.literal import solve_dense_landmarks
from benchmarks.lmnn import fit_peer
from goodsim import BilinearSimilarity, DataError, IdentitySimilarity
from goodsim.errors import collect_notes
from goodsim.methods.bilinear import BILINEAR
from goodsim.solvers.arrays import Floats
from goodsim.study import paper
from goodsim.study.options import Options
from goodsim.study.protocol import run_job

GRID = list(product(*BILINEAR.grids["paper"].values()))
SAMPLE = 3


def _literal_similarity(X: Floats, signs: Floats, beta: float, gamma: float, tau: float) -> None:
    with collect_notes(), suppress(DataError):  # a solve that fails has still taken its time
        model = BilinearSimilarity(beta=beta, gamma=gamma, tau=tau, solver="cvxpy", random_state=0)
        model.fit(X, signs)


def study(python: Path) -> None:
    columns = (
        "cvxpy, one A",
        "dense HiGHS, one α",
        "metric-learn, both spaces",
        "literal, estimated",
    )
    print_header("One split of the study", "set", "goodsim", *columns, "ratio")
    _literal_similarity(
        np.eye(2), np.array([-1.0, 1.0]), 1, 1, 1
    )  # so that the import is not timed
    random, totals = np.random.default_rng(0), np.zeros(2)
    for name in PAPER_SIZES:
        jobs = Options((name,), splits=SAMPLE).jobs()
        ours = np.mean([timed(partial(run_job, job), 1)[1] for job in jobs])
        # Everything literal is timed on the inner training rows, so refits are underestimated.
        rows = training_rows(name)
        inner = slice(len(rows.signs) * 7 // 10)
        X, signs = rows.embedded[inner], rows.signs[inner]
        sample = random.choice(GRID, SAMPLE, replace=False)
        one_a = np.mean([timed(partial(_literal_similarity, X, signs, *at), 1)[1] for at in sample])
        K = IdentitySimilarity().fit(X).similarity(X, X)
        one_alpha = np.mean(
            [timed(partial(solve_dense_landmarks, K, signs, lam), 1)[1] for lam in paper.LAMS]
        )
        labels = (signs > 0).astype(np.intp)
        lmnn = sum(
            fit_peer(python, "metric-learn", space, labels)[0] for space in (rows.scaled[inner], X)
        )
        n_alphas = (len(GRID) + 3) * len(paper.LAMS) + 4
        literal = (len(GRID) + 1) * one_a + n_alphas * one_alpha + 2 * lmnn
        totals += (ours, literal)
        times = map(duration, map(float, (ours, one_a, one_alpha, lmnn, literal)))
        print_row(name, *times, f"about {float(f'{literal / ours:.2g}'):,.0f}×")
    ratio = float(f"{totals[1] / totals[0]:.2g}")
    print(
        f"\n100 splits of all four, literally: about {100 * totals[1] / 3600:.0f} hours on one "
        f"core, {ratio:,.0f}×."
    )
