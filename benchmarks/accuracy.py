"""SLLC's defaults over 100 random splits, beside an RBF SVM's."""

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.model_selection import ShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.common import PAPER_SIZES, print_header, print_row
from goodsim import SLLC, load_dataset


def accuracy() -> None:
    print_header("Accuracy, % (standard deviation)", "set", "SLLC()", "landmarks", "RBF SVM")
    peer = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), SVC())
    for name, train_size in PAPER_SIZES.items():
        data = load_dataset(name)
        splits = ShuffleSplit(100, train_size=train_size, test_size=None, random_state=0)
        ours, theirs = (
            cross_validate(model, data.X, data.y, cv=splits, return_estimator=True)
            for model in (SLLC(), peer)
        )
        sizes = sorted({model.n_landmarks_ for model in ours["estimator"]})
        our_score, their_score = (
            f"{100 * np.mean(scores):.2f} ({100 * np.std(scores, ddof=1):.2f})"
            for scores in (ours["test_score"], theirs["test_score"])
        )
        print_row(name, our_score, ", ".join(map(str, sizes)), their_score)
