"""Scoring every row of a file."""

from typing import Any

import numpy as np
import pandas as pd

from goodsim.errors import DataError, warn
from goodsim.io.reading import gaps, numbers, positions, respelling, second_file
from goodsim.io.reading.columns import ColumnReader, without_totals
from goodsim.io.reading.layout import EMPTY_COLUMNS_NOTE, EMPTY_ROWS_NOTE, unique_names
from goodsim.io.reading.second_file import Needs
from goodsim.io.reading.source import content_of
from goodsim.io.reading.styles import Reading
from goodsim.io.reading.table import TEXT, Overrides, RawTable, on_lines
from goodsim.models.classifiers.sllc import (
    SLLC,
    classes_of_scores,
    has_probabilities,
    probabilities_of_scores,
)
from goodsim.models.columns.encoding import positional_names
from goodsim.models.columns.table_input import column_encoder
from goodsim.option_hints import by_front_end, set_option
from goodsim.text import first_few


def predict_file(
    model: SLLC, source: Any, overrides: Overrides, *, probability: bool = False
) -> pd.DataFrame:
    """Score a file. Return its rows as they were written, followed by the `result_names`.

    The file is read as the model's own table was, unless its cells or `overrides` say otherwise.
    """
    if probability and not has_probabilities(model):
        way_out = by_front_end(
            python="Fit an SLLCCV", command_line="Fit it again with `goodsim fit`", page="Fit it"
        )
        raise DataError(f"This model has no probabilities. {way_out}, on enough rows for folds.")
    table = table_to_score(model, content_of(source)[0], overrides)
    positions.restore_empty_columns(table)
    _restore_empty_rows(table)
    if table.totals_lines:
        warn(f"Rows of totals were not scored: {on_lines(pd.Index(table.totals_lines))}.")
    X = _attributes(without_totals(table), model)
    scores = model.decision_function(X if column_encoder(model) else X.to_numpy())
    classes = classes_of_scores(scores, model.classes_)
    columns = [
        classes.astype(object) if table.totals_lines else classes,  # a gap would make 1 into 1.0
        scores if scores.ndim == 1 else scores.max(axis=1),
        *(probabilities_of_scores(model, scores).T if probability else ()),
    ]
    added = result_names(model, probability)
    results = pd.DataFrame(dict(zip(added, columns, strict=True)), X.index)
    given = table.cells.set_axis(unique_names([*added, *table.cells], [])[len(added) :], axis=1)
    return pd.concat([given, results.reindex(given.index)], axis=1)


def result_names(model: SLLC, probability: bool = False) -> list[str]:
    """The columns that `predict_file` puts after the file's own."""
    classes = model.classes_.tolist() if probability else []
    return ["prediction", "score", *(f"probability of {name}" for name in classes)]


def table_to_score(model: SLLC, content: bytes, overrides: Overrides) -> RawTable:
    """A file's cells as `predict_file` finds them, with what was guessed. `content` is unpacked."""
    training = (_reading(model) or Reading()).answers
    return second_file.best_reading(content, overrides, training, _needs(model))


def _reading(model: SLLC) -> Reading | None:
    encoder = column_encoder(model)
    return Reading.from_json(encoder.reading) if encoder and encoder.reading else None


def _needs(model: SLLC) -> Needs:
    encoder = column_encoder(model)
    return encoder.categories if encoder else dict.fromkeys(positional_names(model.n_features_in_))


def _restore_empty_rows(table: RawTable) -> None:
    """Put back the empty rows among the data, and pass on the reader's other notes."""
    for note in table.notes:
        if not note.startswith((EMPTY_ROWS_NOTE, EMPTY_COLUMNS_NOTE)):
            warn(note)
    if table.empty_lines:
        warn(
            f"Empty rows were scored with every cell missing: lines {first_few(table.empty_lines)}."
        )
        lines = table.cells.index.union(pd.Index(table.empty_lines))
        table.cells = table.cells.reindex(lines, fill_value="")
    elif any(note.startswith(EMPTY_ROWS_NOTE) for note in table.notes):
        warn("Empty rows above or below the table were not scored.")


def _match_columns(table: RawTable, needs: Needs, model: SLLC) -> dict[str, str]:
    """Map each of the model's columns to the file's, by name or else by position, or raise."""
    if sources := second_file.by_name(table, needs):
        if respelt := [found for name, found in sources.items() if found != name]:
            warn(f"Columns were matched despite their case or spaces: {first_few(respelt)}.")
        return sources
    places = positions.places_in_training(list(needs))
    if places is None:
        raise second_file.lacking_names(table, needs)
    if column_encoder(model):
        found = positions.as_in_training(table, places, model.classes_.tolist())
    else:
        found = positions.exactly(table, len(needs))
    if found != list(table.cells):
        warn(f"The model's columns have no names, and were taken to be {first_few(found, 8)}.")
    return dict(zip(needs, found, strict=True))


def _attributes(table: RawTable, model: SLLC) -> pd.DataFrame:
    """Build the table that the model expects, with each column read as it was in training."""
    needs, reading, reader = _needs(model), _reading(model), ColumnReader(table)
    sources, columns = _match_columns(table, needs, model), {}
    for name, values in needs.items():
        source = sources[name]
        if source not in table.cells:  # LIBSVM leaves out zeros
            columns[name] = pd.Series(0.0, table.cells.index)
        elif values is None:
            column = reader.numbers(source, reading.styles.get(name) if reading else None)
            if np.isnan(column.values.to_numpy()).all():
                _refuse_text(table.cells[source], table)
            for note in column.notes:
                warn(note)
            columns[name] = column.values
        else:
            known = [value for value in values if value is not None]
            found = reader.category(source, known).values
            columns[name] = _respelt_as_in_training(found, known, was_read=reading is not None)
    for note in gaps.notes_on_gaps(columns):
        warn(note)
    return pd.DataFrame(columns, table.cells.index)


def _refuse_text(cells: pd.Series, table: RawTable) -> None:
    if cells.dtype != TEXT:
        return
    text = cells[~gaps.among(cells, gaps.MISSING_NUMBER) & ~cells.isin(table.missing or ())]
    if np.isnan(numbers.parse(text, table.decimal or ".")).any():
        raise DataError(
            f"The model needs numbers in column {cells.name!r}, which has none: line "
            f"{text.index[0]} has {text.iloc[0][:40]!r}. Check the columns, and leave unknown "
            f"cells empty or {set_option('missing')}."
        )


def _respelt_as_in_training(values: pd.Series, known: list[str], *, was_read: bool) -> pd.Series:
    """Respell a category's values as they were in training.

    A spreadsheet writes True as TRUE, and pandas writes 1 as 1.0 in a column with missing cells.
    Codes and booleans are also matched by value, if the model's table `was_read` from a file.
    """
    found, exact = list(values.cat.categories), set(known)
    keys = respelling.keys_of_values(known) if was_read else [respelling.folded]
    usual = {text: text[:-2] for text in found if text.endswith(".0") and text[:-2] in exact}
    usual |= respelling.respellings(found, known, keys)
    if respelt := [text for text, other in usual.items() if text != other]:
        warn(
            f"In column {values.name!r}, these count as known values respelt: {first_few(respelt)} "
            f"as {first_few(map(usual.get, respelt))}."
        )
    texts = np.array([*(usual.get(text, text) for text in found), None], dtype=object)
    return pd.Series(texts[values.cat.codes], values.index, dtype=object)
