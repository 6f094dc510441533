"""Scoring every row of a file."""

from dataclasses import replace
from typing import Any

import pandas as pd

from goodsim.datasets.reading.columns import typed_columns
from goodsim.datasets.reading.layout import unique_names
from goodsim.datasets.reading.reader import read_table
from goodsim.datasets.reading.source import content_of
from goodsim.datasets.reading.table import CATEGORY, NUMBER, Overrides, RawTable
from goodsim.errors import DataError, tell
from goodsim.models.sllc import SLLC

RESULTS = ["prediction", "score"]


def predict_file(model: SLLC, source: Any, overrides: Overrides) -> pd.DataFrame:
    """The file's rows as they were written, with each one's class and score."""
    content, _ = content_of(source)
    table = read_table(content, overrides)
    if model._encoder is None:
        types = dict.fromkeys(_by_position(table, model.n_features_in_), NUMBER)
    else:
        types = {
            name: NUMBER if values is None else CATEGORY
            for name, values in model._encoder.categories.items()
        }
        if overrides.header is None and table.separator and not set(types) <= set(table.cells):
            # A few rows say little about a header, and the model knows which names to expect.
            try:
                other = read_table(content, replace(overrides, header=not table.has_header))
            except DataError:
                other = table
            table = other if set(types) <= set(other.cells) else table
    present = [name for name in types if name in table.cells]
    columns = typed_columns(replace(table, cells=table.cells[present]), types)
    for note in (*table.notes, *(note for column in columns.values() for note in column.notes)):
        tell(note)
    X = pd.DataFrame({name: column.values for name, column in columns.items()}, table.cells.index)
    if table.is_sparse:
        X = X.reindex(
            columns=[name for name in types if name in X or name[1:].isdigit()], fill_value=0.0
        )
    scores = model.decision_function(X.to_numpy() if model._encoder is None else X)
    names = unique_names([*RESULTS, *table.cells.columns], [])[len(RESULTS) :]
    return table.cells.set_axis(names, axis=1).assign(
        prediction=model._classes_of(scores),
        score=scores if scores.ndim == 1 else scores.max(axis=1),
    )


def _by_position(table: RawTable, n_columns: int) -> list[str]:
    names = [name for name in table.cells if name != table.label]
    if len(names) != n_columns:
        raise DataError(
            f"The model was fitted on {n_columns} columns without names, and the file has "
            f"{len(names)}. Give exactly those columns, in order."
        )
    return names
