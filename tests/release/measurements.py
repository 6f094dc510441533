"""Results asked for through the first release's public names alone, so that it can run them too."""

import json
import warnings

import numpy as np

import goodsim
from goodsim import Dataset, Settings, load_dataset
from tests.samples import mixed_table

RUN_FIELDS = (
    *("balanced_accuracy", "training_accuracy", "training_epsilon", "test_epsilon"),
    *("n_landmarks", "rho", "n_components", "variance_captured", "classes", "notes"),
)


def run(data, settings=None):
    result = goodsim.run(data, settings)
    stems = goodsim.plot.landmarks(result).data
    return {name: getattr(result, name) for name in RUN_FIELDS} | {
        "accuracy": vars(result.accuracy),
        "landmark rows": [trace.x.tolist() for trace in stems if trace.name in ("K_A", "K_I")],
        "margin bars": [
            np.asarray(bars.customdata).tolist() for bars in goodsim.plot.margins(result).data
        ],
        "first row of A": goodsim.plot.matrix(result).data[0].z[0, :4].tolist(),
    }


def compare(data, settings=None):
    result = goodsim.compare(data, settings)
    newer = ["bytes", "p_at_1", "mean_average_precision"]
    table = result.table.drop(columns=["fit_seconds", *newer], errors="ignore")
    # LMNN stops near its optimum, at a point that depends on the processor's rounding.
    exact = table[~table["method"].str.startswith("LMNN")]
    tests = result.tests[~result.tests["rival"].str.startswith("LMNN")]
    return {
        "columns": [*result.table.columns.drop(newer, errors="ignore"), *result.tests.columns],
        "order": table[["method", "classifier"]].to_numpy().tolist(),
        "rows": json.loads(exact.to_json(orient="records", double_precision=15)),
        "tests": tests[["rival", "wins", "losses", "p"]].to_numpy().tolist(),
    }


def search(data, **options):
    with warnings.catch_warnings(action="ignore"):
        model = goodsim.SLLCCV(**options).fit(data.X, data.y)
    return {
        "best": model.best_params_,
        "scores": model.cv_results_["mean_test_score"].tolist(),
        "decisions": model.decision_function(data.X[:5]).tolist(),
    }


def opening(data):
    settings = Settings.for_dataset(data)
    return [settings.sigma, settings.beta, settings.n_components]


def own(name, **options):
    data = load_dataset(name, **options)
    return Dataset(data.X, data.y)


MEASUREMENTS = {
    "run: moons": lambda: run(load_dataset("moons")),
    # At the first release's opening settings.
    "run: a sample of digits": lambda: run(
        load_dataset("digits").sample(300), Settings(sigma=0.5, n_components=64, beta=0.1)
    ),
    "run: pima, weighted and flipped": lambda: run(
        load_dataset("pima"), Settings(class_weight="balanced", positive_class="neg", tau=0.2)
    ),
    "run: limited norm": lambda: run(
        load_dataset("rings", size=200), Settings(beta=1e-4, max_norm=1, scaling="box", seed=3)
    ),
    "run: no landmark": lambda: run(load_dataset("blobs", size=80), Settings(lam=1e4)),
    # At the settings on which the first release opened it.
    "run: a mixed table": lambda: run(
        Dataset(*mixed_table(n_classes=3)), Settings(sigma=2.0, n_components=12, beta=0.01)
    ),
    "compare: moons": lambda: compare(load_dataset("moons", size=160)),
    "compare: tuned": lambda: compare(load_dataset("xor", size=90), Settings(tune_all=True)),
    "compare: iris, weighted": lambda: compare(
        load_dataset("iris"), Settings(class_weight="balanced", tau=0.5)
    ),
    "compare: tied, no kernel": lambda: compare(
        load_dataset("blobs", size=90), Settings(tie_lam=True, lam=0.3, kernel="none")
    ),
    # The first release's default grid.
    "search: moons": lambda: search(
        load_dataset("moons", size=100), sigmas=[2, 1, 0.5, 0.25, 0.125]
    ),
    "search: wine": lambda: search(load_dataset("wine"), sigmas=[1, 0.5], betas=[10, 0.1], cv=3),
    "opening: a sample of a bundled set": lambda: opening(load_dataset("sonar").sample(50)),
}
