"""Scoring every row of a file."""

from typing import Any

import pandas as pd

from goodsim.errors import DataError, collect_notes, warn
from goodsim.io.explaining import reasons
from goodsim.io.reading import second_file
from goodsim.io.reading.options import ReadingOptions, ReadingRecord
from goodsim.io.reading.source import content_of
from goodsim.io.reading.table import RawTable, unique_names
from goodsim.models.classifiers import sllc
from goodsim.models.classifiers.exemplars import ExemplarClassifier
from goodsim.models.classifiers.fitted_arrays import Model
from goodsim.models.columns.encoding import positional_names
from goodsim.models.columns.table_input import column_encoder
from goodsim.option_hints import by_front_end


def predict_file(model: Model, file: Any, options: ReadingOptions, **added: bool) -> pd.DataFrame:
    """Read a file and score it. `added` asks for `predict_table`'s further columns."""
    return predict_table(model, read_for(model, file, options), options, **added)


def read_for(model: Model, source: Any, options: ReadingOptions) -> RawTable:
    """Read a file's cells as the model's own table was read, unless `options` say otherwise."""
    return second_file.read_cells(content_of(source)[0], options, *_record_and_columns(model))


def predict_table(
    model: Model,
    table: RawTable,
    options: ReadingOptions,
    *,
    probability: bool = False,
    because: bool = False,
) -> pd.DataFrame:
    """Score a table. Return its rows as they were written, followed by the `result_names`."""
    if because and not isinstance(model, ExemplarClassifier):
        cause = "This model is K_A, whose landmark is no example to point at."
        raise DataError(f"{cause} For --because, fit it again with --method K_M.")
    if probability and not sllc.has_probabilities(model):
        way_out = by_front_end(
            python="Fit an SLLCCV", command_line="Fit it again with `goodsim fit`", page="Fit it"
        )
        raise DataError(f"This model has no probabilities. {way_out}, on enough rows for folds.")
    for note in table.notes:
        warn(note)
    X = second_file.attributes(table, options, *_record_and_columns(model), model.classes_)
    rows = X if column_encoder(model) else X.to_numpy()
    scores = model.decision_function(rows)
    best_scores = scores if scores.ndim == 1 else scores.max(axis=1)
    results: list[Any] = [sllc.classes_of_scores(scores, model.classes_), best_scores]
    if probability:
        results.extend(sllc.probabilities_of_scores(model, scores).T)
    if because:
        with collect_notes():  # the rows were warned of just now
            results.append(pd.Series(reasons(model, rows), X.index, dtype=object))
    added = result_names(model, probability, because)
    cells = table.cells.set_axis(unique_names([*added, *table.columns])[len(added) :], axis=1)
    return pd.concat([cells, pd.DataFrame(dict(zip(added, results, strict=True)), X.index)], axis=1)


def result_names(model: Model, probability: bool = False, because: bool = False) -> list[str]:
    """The columns that are put after the file's own."""
    classes = model.classes_.tolist() if probability else []
    probabilities = [f"probability of {name}" for name in classes]
    return ["prediction", "score", *probabilities, *(["because"] if because else [])]


def _record_and_columns(model: Model) -> tuple[ReadingRecord, second_file.Columns]:
    if (encoder := column_encoder(model)) is None:
        return ReadingRecord(), dict.fromkeys(positional_names(model.n_features_in_))
    record = ReadingRecord.from_json(encoder.reading) if encoder.reading else ReadingRecord()
    return record, encoder.categories | {name: it.kind for name, it in encoder.transformers.items()}
