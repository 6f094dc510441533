"""Fit a peer's LMNN. Runs in the peers' own environment, which has no goodsim.

Usage: lmnn_peers.py PEER ROWS.npz RESULT.npz
"""

import sys
import time

import metric_learn
import mlpack
import numpy as np


def main(peer: str, source: str, target: str) -> None:
    X, labels = (np.load(source)[name] for name in ("X", "labels"))
    model = metric_learn.LMNN(n_neighbors=3, regularization=0.5, random_state=0)
    start = time.perf_counter()
    if peer == "metric-learn":
        L = model.fit(X, labels).components_
    else:
        # L-BFGS is mlpack's counterpart of our optimiser; its default is a stochastic one.
        L = mlpack.lmnn(
            input_=X, labels=labels, k=3, regularization=0.5, optimizer="lbfgs", seed=1
        )["output"].T  # its Python binding hands the matrix over transposed
    seconds = time.perf_counter() - start
    model.labels_ = np.unique(labels)
    np.savez(target, L=L, seconds=seconds, targets=model._select_targets(X, labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
