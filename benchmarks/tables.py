"""goodsim's classifiers beside a tuned SVM, a forest and boosting, on a folder of tables."""

import pickle
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from benchmarks.common import print_header, print_row, timed
from goodsim import SLLC, SLLCCV, ExemplarClassifier, read_dataset
from goodsim.io.model_file import model_bytes
from goodsim.models.classifiers.fitted_arrays import rows_held

SPLITS, MOST_TRAINING_ROWS, SMALLEST_CLASS, PREDICTED_ROWS = 5, 1000, 10, 10_000
EXEMPLARS, SVM = "ExemplarClassifier()", "tuned RBF SVM"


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
        EXEMPLARS: ExemplarClassifier(),
        "SLLCCV()": SLLCCV(),
        SVM: encoded(StandardScaler(), GridSearchCV(SVC(), grid, cv=5)),
        "random forest": encoded(RandomForestClassifier(200, random_state=0)),
        "gradient boosting": encoded(HistGradientBoostingClassifier(random_state=0)),
        "SLLC()": SLLC(),
        "SVC()": encoded(StandardScaler(), SVC()),
    }


def _size(model: Any) -> dict[str, float]:
    """The rows kept, and the size of goodsim's model file or of another model's pickle."""
    if hasattr(model, "steps"):
        rows = len(getattr(getattr(model[-1], "best_estimator_", model[-1]), "support_", ()))
        return {"rows": rows, "kB": len(pickle.dumps(model)) / 1e3}
    model = getattr(model, "best_estimator_", model)
    return {"rows": rows_held(model), "kB": len(model_bytes(model)) / 1e3}


def _measure_model(model: Any, name: str, train: Any, test: Any) -> dict[str, float]:
    start = time.process_time()
    model.fit(*train)
    results = {"fit": time.process_time() - start, "accuracy": 100 * model.score(*test)}
    many = test[0].sample(PREDICTED_ROWS, replace=True, random_state=0)
    results |= _size(model) | {"predict": timed(lambda: model.predict(many), 1)[1]}
    if name == SVM:  # Platt's sigmoids, on held-out scores
        calibrated = CalibratedClassifierCV(model[-1].best_estimator_, ensemble=False)
        model = make_pipeline(clone(model[:-1]), calibrated).fit(*train)
    if hasattr(model, "predict_proba"):
        results["log loss"] = log_loss(test[1], model.predict_proba(test[0]))
    return results


def _measure(path: Path) -> pd.DataFrame:
    """Each model's results, as means over the splits."""
    data = read_dataset(path)
    is_kept = data.y.map(data.y.value_counts()).to_numpy(float) >= SMALLEST_CLASS
    X, y = data.X[is_kept], data.y[is_kept].to_numpy()
    n_train = min(MOST_TRAINING_ROWS, len(y) * 7 // 10)
    splits = StratifiedShuffleSplit(SPLITS, train_size=n_train, test_size=None, random_state=0)
    results = []
    for split in splits.split(X, y):
        train, test = ((X.iloc[rows], y[rows]) for rows in split)
        for name, model in _models(pd.get_dummies(X).shape[1]).items():
            results.append({"model": name} | _measure_model(model, name, train, test))
    return pd.DataFrame(results).groupby("model", sort=False).mean()


def tables(folder: Path | None) -> None:
    if folder is None:
        print("\nReal tables: skipped. Name a folder of them with --tables.")
        return
    warnings.simplefilter("ignore", UserWarning)
    print_header("Real tables, accuracy in %", "table", *_models(1), "landmarks")
    by_table = []
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.suffix != ".md" and not path.name.startswith("."):
            by_table.append(measured := _measure(path))
            accuracies = (f"{accuracy:.1f}" for accuracy in measured.accuracy)
            print_row(path.name.partition(".")[0], *accuracies, f"{measured.rows[EXEMPLARS]:.0f}")
    _print_summary(by_table)


def _print_summary(by_table: list[pd.DataFrame]) -> None:
    columns = ["mean accuracy", "less the SVM's (standard error)", "range", "mean log loss"]
    columns += ["median rows kept", "median kB", "fit ÷ the SVM's", "predict ÷ the SVM's"]
    print_header("Over all tables; times are totals", "model", *columns)
    results = pd.concat(by_table).groupby("model", sort=False)
    means, medians = results.mean(), results.median()
    for name, mean in means.iterrows():
        leads = np.array([each.accuracy[name] - each.accuracy[SVM] for each in by_table])
        print_row(
            name,
            f"{mean.accuracy:.1f}",
            f"{leads.mean():+.2f} ({pd.Series(leads).sem():.2f})",
            f"{leads.min():+.1f} to {leads.max():+.1f}",
            f"{mean['log loss']:.3f}",
            f"{medians.rows[name]:.0f}",
            f"{medians.kB[name]:.1f}",
            f"{mean.fit / means.fit[SVM]:.2f}",
            f"{mean.predict / means.predict[SVM]:.2f}",
        )
