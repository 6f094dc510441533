"""Standard classifiers, at scikit-learn's defaults, to measure the similarities against."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from goodsim.analysis.methods import LMNN_RAW, PLAIN
from goodsim.analysis.scores import REFERENCE, Score
from goodsim.analysis.stages import Stages
from goodsim.solvers.arrays import Floats, Ints, squared_norms

COMMONER, LOGISTIC, LINEAR_SVM, RBF_SVM = REFERENCES = (
    "commoner class",
    "logistic regression",
    "linear SVM on the embedding",
    "RBF SVM",
)


def new_reference(name: str) -> Any:
    return {
        COMMONER: DummyClassifier(),
        LOGISTIC: LogisticRegression(max_iter=10_000),
        LINEAR_SVM: SVC(kernel="linear"),
        RBF_SVM: SVC(),
    }[name]


def at_unit_scale(name: str, rows: Floats, train: Ints) -> Floats:
    """The default C = 1 suits rows of about this size; smaller ones would handicap it."""
    if name == LINEAR_SVM:
        return rows / np.sqrt(squared_norms(rows[train]).mean())
    spread = rows[train].std(axis=0)
    return (rows - rows[train].mean(axis=0)) / np.where(spread > 0, spread, 1.0)


def reference_score(stages: Stages, name: str) -> Score:
    method = PLAIN if name == LINEAR_SVM else LMNN_RAW
    split, space = stages.split, stages.space(method)
    rows = at_unit_scale(name, space.value.rows, split.train)
    fitted = stages.once(
        (name, stages.space_key(method)),
        lambda: new_reference(name).fit(rows[split.train], split.signs[split.train]),
    )
    correct = fitted.value.predict(rows[split.test]) == split.signs[split.test]
    size = len(fitted.value.support_) if isinstance(fitted.value, SVC) else None
    return Score(name, REFERENCE, correct, size, space.seconds + fitted.seconds)
