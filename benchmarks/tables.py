"""SLLCCV() beside a tuned SVM, a random forest and gradient boosting, on a folder of tables."""

import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from benchmarks.common import print_header, print_row
from goodsim import SLLCCV, read_dataset

SPLITS, MOST_TRAINING_ROWS, SMALLEST_CLASS = 5, 1000, 10
OURS, SVM = "SLLCCV()", "tuned RBF SVM"


def _models(n_columns: int) -> dict[str, Any]:
    """Each model, for a table with this many columns once it is encoded."""

    def encoded(*steps: Any) -> Any:
        numbers = SimpleImputer(strategy="median", keep_empty_features=True)
        categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        encoder = make_column_transformer(
            (numbers, make_column_selector(dtype_include="number")), remainder=categories
        )
        return make_pipeline(encoder, *steps)

    grid = {"C": [0.3, 3, 30, 300], "gamma": [width / n_columns for width in (0.03, 0.2, 1, 4)]}
    return {
        OURS: SLLCCV(),
        SVM: encoded(StandardScaler(), GridSearchCV(SVC(), grid, cv=5)),
        "random forest": encoded(RandomForestClassifier(200, random_state=0)),
        "gradient boosting": encoded(HistGradientBoostingClassifier(random_state=0)),
    }


def _measure(path: Path) -> pd.DataFrame:
    """Each model's accuracy in % and its seconds of processor time, for each split."""
    data = read_dataset(path)
    is_kept = data.y.map(data.y.value_counts()).to_numpy(float) >= SMALLEST_CLASS
    X, y = data.X[is_kept], data.y[is_kept].to_numpy()
    n_train = min(MOST_TRAINING_ROWS, len(y) * 7 // 10)
    splits = StratifiedShuffleSplit(SPLITS, train_size=n_train, test_size=None, random_state=0)
    results = []
    for train, test in splits.split(X, y):
        for name, model in _models(pd.get_dummies(X).shape[1]).items():
            start = time.process_time()
            model.fit(X.iloc[train], y[train])
            seconds = time.process_time() - start
            accuracy = 100 * model.score(X.iloc[test], y[test])
            results.append({"model": name, "accuracy": accuracy, "seconds": seconds})
    return pd.DataFrame(results).groupby("model", sort=False).mean()


def tables(folder: Path | None) -> None:
    if folder is None:
        print("\nReal tables: skipped. Name a folder of them with --tables.")
        return
    warnings.simplefilter("ignore", UserWarning)
    print_header("Real tables, accuracy in %", "table", *_models(1), "time, ours ÷ the SVM's")
    by_table = []
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.suffix != ".md" and not path.name.startswith("."):
            by_table.append(measured := _measure(path))
            _print_result(path.name.partition(".")[0], measured)
    means = pd.concat(by_table).groupby("model", sort=False).mean()
    _print_result("mean", means)
    print_row("seconds for a fit", *(f"{seconds:.2f}" for seconds in means["seconds"]), "")
    leads = np.array([each.accuracy[OURS] - each.accuracy[SVM] for each in by_table])
    print(
        f"\nOurs less the SVM's: {leads.mean():+.2f} (standard error {pd.Series(leads).sem():.2f}),"
        f" from {leads.min():+.1f} to {leads.max():+.1f}."
    )


def _print_result(name: str, measured: pd.DataFrame) -> None:
    ratio = measured.seconds[OURS] / measured.seconds[SVM]
    print_row(name, *(f"{accuracy:.1f}" for accuracy in measured.accuracy), f"{ratio:.1f}×")
