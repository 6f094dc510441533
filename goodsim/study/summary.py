"""Means, intervals and paired tests over a study's splits."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.statistics import LEVEL, holm
from goodsim.solvers.arrays import Floats
from goodsim.study import paper

CELL = ["dataset", "method", "classifier"]


def cells(runs: pd.DataFrame, *, with_paper: bool = True) -> pd.DataFrame:
    """Give each dataset, method and classifier's mean accuracy in percent, with its interval."""
    groups = runs.assign(accuracy=100 * runs["accuracy"], size=runs["size"].astype(float))
    table = groups.groupby(CELL, sort=False).agg(
        accuracy=("accuracy", "mean"),
        error=("accuracy", "sem"),
        size=("size", "mean"),
        splits=("accuracy", "count"),
    )
    degrees = np.maximum(table["splits"] - 1, 1)
    table["half_width"] = table["error"] * stdtrit(degrees, 1 - LEVEL / 2)
    for column, figures in (("paper", paper.ACCURACIES), ("paper_size", paper.SIZES)):
        table[column] = pd.Series(figures) if with_paper else np.nan
    return table.reset_index()


def corrected_t_test(differences: Floats, test_over_training: float) -> tuple[float, float]:
    """Give the standard error and two-sided p-value of Nadeau and Bengio's resampled t-test.

    Splits of one table share rows, so more of them cannot shrink the error below a floor.
    """
    n_splits, mean = len(differences), float(np.mean(differences))
    if n_splits < 2:
        return np.nan, np.nan
    error = float(np.sqrt((1 / n_splits + test_over_training) * np.var(differences, ddof=1)))
    if error < 1e-12:  # with no spread there is nothing to test a difference against
        return 0.0, 1.0 if abs(mean) < 1e-12 else np.nan
    return error, 2 * float(stdtr(n_splits - 1, -abs(mean) / error))


def differences(runs: pd.DataFrame) -> pd.DataFrame:
    """Test K_A's lead over each rival, in points, with Holm's correction within each dataset."""
    rows = []
    for dataset, part in runs.groupby("dataset", sort=False):
        ratio = part["test_rows"].iloc[0] / part["training_rows"].iloc[0]
        groups = part.groupby(["method", "classifier"], sort=False)
        scores = {cell: 100 * it.sort_values("split")["accuracy"].to_numpy() for cell, it in groups}
        tests, first = [], part["method"].iloc[0]
        for (method, classifier), theirs in scores.items():
            if method != first:
                gains = scores[first, NEIGHBORS if classifier == NEIGHBORS else LINEAR] - theirs
                if len(gains := gains[~np.isnan(gains)]):  # of the splits in which it did not fail
                    test = corrected_t_test(gains, ratio)
                    tests.append((dataset, method, classifier, gains.mean(), *test))
        p_values = np.array([test[-1] for test in tests])
        adjusted = holm(list(np.nan_to_num(p_values, nan=1.0)))
        adjusted[np.isnan(p_values)] = np.nan
        rows += [(*test, p) for test, p in zip(tests, adjusted, strict=True)]
    return pd.DataFrame(rows, columns=[*CELL, "difference", "error", "p", "p_holm"])
