"""Scoring every row of a file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from goodsim.errors import DataError, warn
from goodsim.io.reading import numbers, positions
from goodsim.io.reading.columns import file_evidence, typed_column
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.layout import EMPTY_COLUMNS_NOTE, EMPTY_ROWS_NOTE, unique_names
from goodsim.io.reading.source import content_of
from goodsim.io.reading.table import CATEGORY, NUMBER, TEXT, Overrides, RawTable
from goodsim.models.sllc import SLLC, classes_of_scores
from goodsim.models.tables import column_encoder
from goodsim.text import first_few

RESULTS = ["prediction", "score"]
# The columns that a model needs, by name: None for numbers, else the category's known values.
Needs = dict[str, tuple[str | None, ...] | None]


def predict_file(
    model: SLLC, source: Any, overrides: Overrides, *, probability: bool = False
) -> pd.DataFrame:
    """Score a file. Return its rows as they were written, with each one's class and score."""
    if probability:
        raise DataError("This model has no probabilities. Fit it again with `goodsim fit`.")
    content, _ = content_of(source)
    encoder = column_encoder(model)
    needs: Needs = (
        encoder.categories
        if encoder
        else {f"column {place + 1}": None for place in range(model.n_features_in_)}
    )
    table = _best_reading(content, overrides, needs)
    positions.restore_empty_columns(table)
    for note in table.notes:
        if not note.startswith((EMPTY_ROWS_NOTE, EMPTY_COLUMNS_NOTE)):
            warn(note)
    if not table.empty_lines and any(note.startswith(EMPTY_ROWS_NOTE) for note in table.notes):
        warn("Empty rows above or below the table were not scored.")
    if table.empty_lines:
        warn(
            f"Empty rows were scored with every cell missing: lines {first_few(table.empty_lines)}."
        )
        lines = table.cells.index.union(pd.Index(table.empty_lines))
        table.cells = table.cells.reindex(lines, fill_value="")
    X = _attributes(table, needs, _match_columns(table, needs, model))
    scores = model.decision_function(X if encoder else X.to_numpy())
    names = unique_names([*RESULTS, *table.cells.columns], [])[len(RESULTS) :]
    return table.cells.set_axis(names, axis=1).assign(
        prediction=classes_of_scores(scores, model.classes_),
        score=scores if scores.ndim == 1 else scores.max(axis=1),
    )


def _best_reading(content: bytes, overrides: Overrides, needs: Needs) -> RawTable:
    """Read the file in the way that best matches the model's columns.

    A file to score may be too short for the reader to guess its header or separator well.
    """
    is_nameless = positions.places_in_training(list(needs)) is not None
    for other in _other_readings(overrides, needs, is_nameless):
        with suppress(DataError):
            table = read_table(content, other)
            if (
                _starts_with_known_values(table, needs)
                if is_nameless
                else _match_by_name(table, needs)
            ):
                return table
    return read_table(content, overrides)


def _other_readings(overrides: Overrides, needs: Needs, is_nameless: bool) -> Iterator[Overrides]:
    """The settings of header and separator to try before the reader's own guesses."""
    if is_nameless:
        if overrides.header is None and any(needs.values()):
            yield replace(overrides, header=False)
    elif overrides.header is not False:
        # In a file of one column, commas and spaces are within its cells.
        if len(needs) == 1 and overrides.separator is None:
            yield replace(overrides, header=True, separator="\t")
        yield replace(overrides, header=True)  # with this, no row is skipped as one of units
        yield overrides


def _starts_with_known_values(table: RawTable, needs: Needs) -> bool:
    """Whether the first row looks like data: it has known values for half of the categories."""
    known = {value for values in needs.values() for value in values or ()}
    n_categories = sum(values is not None for values in needs.values())
    return sum(cell in known for cell in table.cells.iloc[0]) >= n_categories / 2


def _normalised(text: str) -> str:
    """Normalise case and spaces, for a loose comparison."""
    # Our own CSVs put an apostrophe before what a spreadsheet would run.
    return " ".join(text.removeprefix("'").casefold().split())


def _respellings(found: list[str], known: list[str]) -> dict[str, str]:
    """Map each found text to the known one that it equals, or equals but for case and spaces.

    A text with no match, or with several loose ones, is left out.
    """
    counts, exact = Counter(map(_normalised, known)), set(known)
    loose = {_normalised(text): text for text in known if counts[_normalised(text)] == 1}
    return {
        text: text if text in exact else loose[_normalised(text)]
        for text in found
        if text in exact or _normalised(text) in loose
    }


def _match_by_name(table: RawTable, needs: Needs) -> dict[str, str] | None:
    """Map each of the model's columns to the file's, by name. None if any is absent."""
    sources = _respellings(list(needs), list(table.cells))
    if table.is_sparse and all(name[:1] == "x" and name[1:].isdigit() for name in needs):
        return {name: name for name in needs}
    return sources if table.has_header and len(set(sources.values())) == len(needs) else None


def _match_columns(table: RawTable, needs: Needs, model: SLLC) -> dict[str, str]:
    """Map each of the model's columns to the file's, by name or else by position, or raise."""
    if sources := _match_by_name(table, needs):
        if respelt := [found for name, found in sources.items() if found != name]:
            warn(f"Columns were matched despite their case or spaces: {first_few(respelt)}.")
        return sources
    places = positions.places_in_training(list(needs))
    if places is None and not table.has_header:
        raise DataError(
            f"The model finds its columns by name, and the file has no header. Add a first line "
            f"that names {first_few(needs, 10)}."
        )
    if places is None:
        absent = [name for name in needs if name not in table.cells]
        noun = "columns" if len(absent) > 1 else "column"
        raise DataError(
            f"The model needs the {noun} {first_few(absent, 10)}, "
            "which the file lacks. Cells that are unknown may be empty."
        )
    if column_encoder(model):
        found = positions.as_in_training(table, places, model.classes_.tolist())
    else:
        found = positions.exactly(table, len(needs))
    if found != list(table.cells):
        warn(f"The model's columns have no names, and were taken to be {first_few(found, 8)}.")
    return dict(zip(needs, found, strict=True))


def _attributes(table: RawTable, needs: Needs, sources: dict[str, str]) -> pd.DataFrame:
    """Build the table that the model expects, with each column read as its type in training."""
    evidence, columns = file_evidence(table), {}
    for name, values in needs.items():
        source = sources[name]
        if source not in table.cells:  # LIBSVM leaves out zeros
            columns[name] = pd.Series(0.0, table.cells.index)
            continue
        known = [value for value in values or () if value is not None]
        table.categories[source] = (*table.categories.get(source, ()), *known)
        column = typed_column(table, source, NUMBER if values is None else CATEGORY, evidence)
        if values is None and column.values.isna().all():
            _refuse_text(table.cells[source])
        for note in column.notes:
            warn(note)
        columns[name] = (
            column.values if values is None else _respelt_as_in_training(column.values, known)
        )
    return pd.DataFrame(columns, table.cells.index)


def _refuse_text(cells: pd.Series) -> None:
    if cells.dtype == TEXT and len(text := cells[~numbers.among(cells, numbers.MISSING_NUMBER)]):
        raise DataError(
            f"The model needs numbers in column {cells.name!r}, which has none: line "
            f"{text.index[0]} has {text.iloc[0][:40]!r}. Check the columns, and leave unknown "
            "cells empty."
        )


def _respelt_as_in_training(values: pd.Series, known: list[str]) -> pd.Series:
    """Respell a category's values as they were in training.

    A spreadsheet writes True as TRUE, and pandas writes 1 as 1.0 in a column with missing cells.
    """
    found = list(values.cat.categories)
    spellings = {text: text[:-2] for text in found if text.endswith(".0") and text[:-2] in known}
    spellings |= _respellings(found, known)
    if respelt := [text for text, usual in spellings.items() if text != usual]:
        warn(
            f"In column {values.name!r}, these count as known values respelt: {first_few(respelt)}."
        )
    usual = np.array([*(spellings.get(text, text) for text in found), None], dtype=object)
    return pd.Series(usual[values.cat.codes], values.index, dtype=object)
