"""Fit metric-learn's ITML. Runs in the peers' own environment, which has no goodsim.

Usage: itml_peer.py PAIRS.npz RESULT.npz
"""

import sys
import time
import warnings

import metric_learn
import numpy as np


def main(source: str, target: str) -> None:
    pairs, signs, bounds, gamma = (
        np.load(source)[name] for name in ("pairs", "signs", "bounds", "gamma")
    )
    warnings.simplefilter("ignore", FutureWarning)  # scikit-learn's, about metric-learn's calls
    model = metric_learn.ITML(gamma=float(gamma))
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        # Its default bounds are percentiles of plain distances, though it compares them with
        # squared ones. Bounds that it is given are used as they are. The public `fit` would also
        # calibrate a threshold, which ours does not.
        model._fit(pairs, signs, bounds=bounds)
        seconds.append(time.perf_counter() - start)
    np.savez(target, L=model.components_, seconds=np.median(seconds), sweeps=model.n_iter_ + 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
