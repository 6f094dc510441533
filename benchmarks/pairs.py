"""Learning from pairs, and the methods that share metric-learn's names, beside metric-learn."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from benchmarks.common import print_header, print_row
from goodsim import ITML, LMNN, load_dataset


def pairs(python: Path) -> None:
    columns = ["ITML: M", "pair_distance", "pair_score", "get_metric", "LMNN in 2-D: ours; theirs"]
    print_header("Largest difference from metric-learn's, as a share; 3-NN", "set", *columns)
    for name in ("iris", "wine", "pima"):
        data = load_dataset(name)
        X, y = scale(data.X.fillna(data.X.median())), data.y.factorize()[0]
        first, second = np.random.RandomState(0).randint(len(X), size=(2, 200))
        differ = (X[first] != X[second]).any(axis=1)
        given = np.stack([X[first], X[second]], axis=1)[differ]
        signs = np.where(y[first] == y[second], 1, -1)[differ]
        model = ITML().fit(given, signs)
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "pairs.npz"), Path(folder, "result.npz")
            np.savez(source, pairs=given, signs=signs, bounds=model.bounds_, X=X[::2], y=y[::2])
            peer = Path(__file__).with_name("pairs_peer.py")
            subprocess.run([python, peer, source, target], check=True)
            theirs = dict(np.load(target))
        ours = {
            "M": model.get_mahalanobis_matrix(),
            "distances": model.pair_distance(given),
            "scores": model.pair_score(given),
            "metric": [model.get_metric()(*pair, squared=True) for pair in given],
        }
        gaps = [abs(it - theirs[key]).max() / abs(theirs[key]).max() for key, it in ours.items()]
        accuracies = [
            KNeighborsClassifier(3).fit(X[::2] @ L.T, y[::2]).score(X[1::2] @ L.T, y[1::2])
            for L in (LMNN(n_components=2).fit(X[::2], y[::2]).components_, theirs["L"])
        ]
        print_row(name, *(f"{gap:.0e}" for gap in gaps), "{:.1%}; {:.1%}".format(*accuracies))
