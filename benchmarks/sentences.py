"""Sentences and their embeddings: accuracy beside logistic regression, and retrieval."""

from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union

from benchmarks.common import print_header, print_row, timed
from goodsim import SLLCCV, ExemplarClassifier, read_dataset
from goodsim.column_kinds import vectors
from goodsim.io.model_file import model_bytes


def _accuracy(path: Path) -> None:
    train, test = read_dataset(path), read_dataset(str(path).replace("_train", "_test"))
    terms = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
    )
    peer = make_pipeline(
        terms, GridSearchCV(LogisticRegression(max_iter=1000), {"C": [1, 10, 100]})
    )
    print_header(path.name, "model", "accuracy", "fit, s", "file, kB")
    _, seconds = timed(lambda: peer.fit(train.X.iloc[:, 0], train.y), 1)
    accuracy = peer.score(test.X.iloc[:, 0], test.y)
    print_row("TF-IDF, logistic regression", f"{accuracy:.1%}", f"{seconds:.1f}", "")
    for model in (SLLCCV(), ExemplarClassifier()):
        _, seconds = timed(partial(model.fit, train.X, train.y), 1)
        size = len(model_bytes(model.best_estimator_ if isinstance(model, SLLCCV) else model)) / 1e3
        print_row(model, f"{model.score(test.X, test.y):.1%}", f"{seconds:.1f}", f"{size:,.0f}")


def _retrieval(path: Path) -> None:
    train, test = read_dataset(path), read_dataset(str(path).replace("_train", "_test"))
    model = ExemplarClassifier().fit(train.X, train.y)
    is_relevant = test.y.to_numpy(str)[:, None] == train.y.to_numpy(str)
    print_header(path.name, "similarity", "precision at 1", "mean average precision")
    for name, K in (
        ("cosine", cosine_similarity(vectors(test.X.X), vectors(train.X.X))),
        (f"K_M, {model.n_landmarks_} landmarks", model.similarity(test.X, train.X)),
    ):
        first = is_relevant[np.arange(len(K)), K.argmax(axis=1)].mean()
        mean = label_ranking_average_precision_score(is_relevant, K)
        print_row(name, f"{first:.1%}", f"{mean:.1%}")


def sentences(folder: Path | None) -> None:
    if folder is None:
        print("\nSentences: skipped. With --text, name a folder of NAME_train and NAME_test files.")
        return
    for path in sorted(folder.glob("*_train.*")):
        (_retrieval if path.suffix == ".npz" else _accuracy)(path)
