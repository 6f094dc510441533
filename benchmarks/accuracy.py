"""SLLC's defaults over 100 random splits, beside an RBF SVM's."""

import numpy as np
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.impute import SimpleImputer
from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.common import PAPER_SIZES, print_header, print_row
from goodsim import SLLC, SLLCCV, ExemplarClassifier, load_dataset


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


def many_classes() -> None:
    print_header("Many classes, accuracy in %", "set", "SLLCCV()", "SVC()", "SVC(), standardised")
    splits = StratifiedShuffleSplit(5, test_size=0.3, random_state=0)
    for name, load in (("iris", load_iris), ("wine", load_wine), ("digits", load_digits)):
        models = (SLLCCV(), SVC(), make_pipeline(StandardScaler(), SVC()))
        scores = [cross_validate(model, *load(return_X_y=True), cv=splits) for model in models]
        print_row(name, *(f"{100 * result['test_score'].mean():.1f}" for result in scores))


def ten_digits() -> None:
    columns = "split", "digits with a picture", "accuracy, %", "most similar row is right, %"
    print_header("Digits with ten landmarks", *columns)
    X, y = load_digits(return_X_y=True)
    splits, results = StratifiedShuffleSplit(10, test_size=0.3, random_state=0), []
    for index, (train, test) in enumerate(splits.split(X, y)):
        model = ExemplarClassifier(n_landmarks=10).fit(X[train], y[train])
        nearest = y[train][model.similarity(X[test], X[train]).argmax(axis=1)]
        results.append(100 * np.array([model.score(X[test], y[test]), np.mean(nearest == y[test])]))
        print_row(index, len(set(model.landmark_labels_)), *results[-1].round(1))
    print_row("mean", "", *np.mean(results, axis=0).round(1))
