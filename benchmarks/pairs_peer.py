"""Call metric-learn's public methods. Runs in the peers' own environment, which has no goodsim.

Usage: pairs_peer.py PAIRS.npz RESULT.npz
"""

import sys
import warnings

import metric_learn
import numpy as np


def main(source: str, target: str) -> None:
    given = dict(np.load(source))
    warnings.simplefilter("ignore", FutureWarning)  # scikit-learn's, about metric-learn's calls
    pairs, model = given["pairs"], metric_learn.ITML(tol=1e-7, max_iter=10_000)
    model.fit(pairs, given["signs"], bounds=given["bounds"])
    lmnn = metric_learn.LMNN(n_neighbors=3, n_components=2, random_state=0)
    np.savez(
        target,
        M=model.get_mahalanobis_matrix(),
        distances=model.pair_distance(pairs),
        scores=model.pair_score(pairs),
        metric=[model.get_metric()(*pair, squared=True) for pair in pairs],
        L=lmnn.fit(given["X"], given["y"]).components_,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
