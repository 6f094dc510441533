"""A run's results as tables, each row with its cells from the original table."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from goodsim.datasets.dataset import row_numbers, whole_of
from goodsim.datasets.previews import previews
from goodsim.experiment.performance import predicted_codes
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import Stages
from goodsim.io.reading.table import unique_names
from goodsim.sharing.sources import UploadedDataset
from goodsim.solvers.arrays import Ints
from goodsim.views.landmarks import landmark_view
from goodsim.views.matrix import matrix_view


def with_originals(stages: Stages, results: dict[str, object], rows: Ints) -> pd.DataFrame:
    """Tabulate some rows' results beside their cells, which for a file are as it has them."""
    dataset, whole = stages.dataset, whole_of(stages.dataset)
    numbers = pd.Series(row_numbers(dataset)[rows], name="row")
    parts = [numbers, pd.DataFrame(results), dataset.y.iloc[rows], dataset.X.iloc[rows]]
    if isinstance(whole, UploadedDataset):
        cells = whole.cells.loc[whole.lines[numbers]]
        parts[2:] = [cells.index.to_series(name="line"), cells]
    table = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return table.set_axis(unique_names(list(map(str, table.columns))), axis=1)


def _with_previews(stages: Stages, table: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """Put the rows' sentences or pictures after their numbers, where they are seen at once."""
    if (shown := previews(stages.dataset, rows)) is None:
        return table
    table = table.drop(columns=shown.name, errors="ignore")
    return pd.concat([table.iloc[:, :1], shown, table.iloc[:, 1:]], axis=1)


def predictions(stages: Stages, rows: Ints) -> pd.DataFrame:
    """Tabulate predictions, each with the second class's score or, of many, the winner's."""
    labels, trained = stages.split.labels, stages.trained(stages.subject).value
    results: dict[str, object] = {
        "part": np.where(np.isin(rows, stages.split.test), "test", "training"),
        "true class": [labels.names[code] for code in labels.codes[rows]],
        "prediction": [labels.names[code] for code in trained.predicted[0, rows]],
        "score": labels.orientation * trained.scores[:, 0, rows].max(axis=0),
    }
    return with_originals(stages, results, rows)


def mistakes(stages: Stages) -> pd.DataFrame:
    """Tabulate the rows that are predicted wrongly, test rows first."""
    split = stages.split
    rows = np.concatenate([split.test, split.train])
    rows = rows[(predicted_codes(stages) != split.labels.codes)[rows]]
    return _with_previews(stages, predictions(stages, rows), rows)


def _matrix(stages: Stages) -> pd.DataFrame:
    view = matrix_view(run_stages(stages))
    names = [f"{view.coordinate} {at + 1}" for at in range(len(view.values))]
    return pd.DataFrame(view.values, columns=names)


def _margins(stages: Stages) -> pd.DataFrame:
    margins, rows = run_stages(stages).margins, np.arange(len(stages.split.X))
    results: dict[str, object] = {
        "part": np.where(np.isin(rows, stages.split.test), "test", "training"),
        "margin": margins * stages.settings.gamma,
        "margin / gamma": margins,
        "is reasonable": np.isin(rows, stages.reasonable_rows_of(stages.fit(stages.subject))),
    }
    return with_originals(stages, results, rows)


def exemplars(stages: Stages) -> pd.DataFrame:
    """Tabulate a method's own landmarks by class, the heaviest first."""
    fit = stages.fit(stages.subject)
    rows, weights = stages.reasonable_rows_of(fit), fit.similarity.weights
    order = np.lexsort([-weights, stages.split.labels.codes[rows]])
    table = with_originals(stages, {"weight": weights[order].round(2)}, rows[order])
    return _with_previews(stages, table, rows[order])


def _landmarks(stages: Stages) -> pd.DataFrame:
    view = landmark_view(run_stages(stages))
    chosen = [(method.name, *pair) for method in view.alphas for pair in view.weights(method)]
    table = pd.DataFrame(chosen, columns=["similarity", "row", "weight α"])
    return with_originals(stages, dict(table.drop(columns="row")), table["row"].to_numpy(int))


# By the name of its file. The matrix's is the matrix's own, such as A.
TABLES: dict[str, Callable[[Stages], pd.DataFrame]] = {
    "predictions": lambda stages: predictions(stages, np.arange(len(stages.split.X))),
    "{matrix}": _matrix,
    "margins": _margins,
    "landmarks": _landmarks,
}
