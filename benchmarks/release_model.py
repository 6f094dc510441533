"""Time SLLCCV on so many rows of 20 columns and three classes, with any release of goodsim.

Usage: release_model.py N_ROWS
"""

import json
import pickle
import sys
import time
from collections.abc import Callable

from sklearn.datasets import make_classification

from goodsim import SLLCCV


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(n_rows: int) -> None:
    X, y = make_classification(n_rows + 5000, n_informative=10, n_classes=3, random_state=0)
    model, new = SLLCCV(), X[n_rows:]
    figures = {
        "`SLLCCV().fit`, s": seconds(lambda: model.fit(X[:n_rows], y[:n_rows])),
        "5,000 predictions, s": seconds(lambda: model.predict(new)),
        "its pickle, MB": len(pickle.dumps(model)) / 1e6,
        "`explain` for one row, s": seconds(lambda: model.explain(new[:1])),
        "its errors on new rows, %": 100 - 100 * model.score(new, y[n_rows:]),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(int(sys.argv[1]))
