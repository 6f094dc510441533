"""`read_dataset`: from a file to a dataset, with a record of how it was read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.datasets.dataset import ROLES, Dataset, FileDataset
from goodsim.datasets.roles import assign_roles
from goodsim.errors import DataError, collect_notes, warn
from goodsim.io.reading import labels
from goodsim.io.reading.columns import ASKED, Column, category, parsed, typed_columns
from goodsim.io.reading.formats import read_table
from goodsim.io.reading.options import ReadingOptions, ReadingRecord
from goodsim.io.reading.source import content_of
from goodsim.io.reading.spellings import GAPS, HARMLESS_GAPS, code_value, folded
from goodsim.io.reading.table import RawTable, examples_of, on_lines
from goodsim.models.columns.encoding import READING
from goodsim.option_hints import set_option
from goodsim.text import first_few


def read_dataset(
    source: Any,
    label: str | int | None = None,
    *,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, str] | None = None,
    threshold: float | None = None,
    encoding: str | None = None,
    missing: Sequence[str | float] | None = None,
    percent: str | None = None,
    merge_labels: bool | None = None,
    groups: str | int | None = None,
    order: str | int | None = None,
    day_first: bool | None = None,
    show: str | int | None = None,
    image_shape: Sequence[int] | None = None,
) -> Dataset:
    """Read a labelled table from delimited text, a workbook, Parquet, .npz or another format.

    The content tells the format, and may be packed. An option left as None is worked out from the
    file, and `notes` says how. Where the file has two readings, a `DataError` names the option that
    settles it. Identifiers, names and rows without a label are set aside.

    Parameters
    ----------
    source : str, path-like or binary file
        A path, or a file opened with "rb".
    label : str, int or None, default=None
        The label's column, by name or by position from 0. None takes the column that the format
        marks, else one with a name such as "class", else the last or only one that has classes.
    header : bool or None, default=None
        Whether a line names the columns.
    separator : str or None, default=None
        The one character between cells. " " stands for any run of spaces.
    decimal : {".", ","} or None, default=None
        The decimal mark in numbers.
    sheet : str, int or None, default=None
        A workbook's sheet, by name or by position from 0. None takes the first with a table.
    types : dict of str to str, or None, default=None
        By column name, "number", "category", "text", "date", "duration", "vector" or "ignore". It
        overrules the guess for that column, and can bring back one that was set aside.
    threshold : float or None, default=None
        Cuts a label of numbers into two classes: up to this value, and above it. None leaves the
        label uncut.
    encoding : str or None, default=None
        A text file's encoding, by any name that Python knows, such as "gbk".
    missing : list of str or float, or None, default=None
        The cells that mean a gap, besides a blank. A number, such as -999, matches however it is
        written. None takes the usual markers, such as "NA" and "?", and `[]` takes none.
    percent : {"fraction", "points"} or None, default=None
        Whether 25 % is 0.25 or 25, both as it is read and where a cell lacks the sign. None reads
        it as 0.25, and asks about such a cell.
    merge_labels : bool or None, default=None
        Whether labels that differ only in case, spaces or a final full stop are one class. None
        merges a rare spelling, and asks about a common one.
    groups, order : str, int or None, default=None
        Columns, as in `Dataset`. With None, one that plainly names subjects is the groups.
    day_first : bool or None, default=None
        Whether 01/02/2024 is the first of February. None asks, unless another cell settles it.
    show : str, int or None, default=None
        A column, as in `Dataset`. With None, an .npz file's `text` is shown.
    image_shape : tuple of int or None, default=None
        As in `Dataset`. With None, an .npz file's `X` gives it, if it has more than two axes.

    Returns
    -------
    dataset : Dataset
        The attributes `X`, as floats, categories, text, dates and vectors; the labels `y`; and
        the `notes`.

    Raises
    ------
    DataError
        If the file cannot be read as a table, is past a size limit, or has two readings.

    References
    ----------
    docs/formats.md gives the rules, and docs/files.md the limits.

    Examples
    --------
    >>> from io import BytesIO
    >>> from goodsim import read_dataset
    >>> lines = ["mass;coat;class", "4,5;short;cat", "30;long;dog", "3,8;?;cat", "22;long;dog"]
    >>> data = read_dataset(BytesIO("\\n".join(lines).encode()))
    >>> data.X["mass"].tolist(), data.y.tolist()
    ([4.5, 30.0, 3.8, 22.0], ['cat', 'dog', 'cat', 'dog'])
    >>> data.notes[0]
    'Cells are separated by semicolons.'
    """
    layout = ReadingOptions(header, separator, decimal, sheet, dict(types or {}), encoding, missing)
    options = replace(layout, percent=percent, merge_labels=merge_labels, day_first=day_first)
    options = replace(options, groups=groups, order=order, show=show, image_shape=image_shape)
    content, name = content_of(source)
    return TypedTable(read_table(content, options), options).dataset(label, threshold, name)


class TypedTable:
    """A training file's typed columns, of which any can be made the label."""

    def __init__(self, table: RawTable, options: ReadingOptions) -> None:
        with collect_notes() as self._notes:
            self._table = examples_of(table.without_empty_columns())
        names = list(self._table.columns)
        types = {labels.column_named(names, name): kind for name, kind in options.types.items()}
        self._options = replace(options, types=types)
        self.columns = typed_columns(self._table, self._options)

    def dataset(self, label: Any, threshold: float | None, name: str) -> FileDataset:
        table, options, columns = self._table, self._options, dict(self.columns)
        if len(columns) < 2:
            cause = "Only one column was found, and a label and an attribute are needed."
            raise DataError(f"{cause} Check the separator, or {set_option('separator')}.")
        with collect_notes() as notes:
            if label is None:
                label = labels.guess_label(columns, table.label, will_be_cut=threshold is not None)
            y = self._classes(columns.pop(labels.column_named(list(columns), label)), threshold)
            given = {role: it for role in ROLES if (it := getattr(options, role)) is not None}
            if table.shown in columns.keys() - options.types.keys():
                given.setdefault("show", table.shown)
            named = {role: labels.column_named([*self.columns], it) for role, it in given.items()}
            for key, column in columns.items():
                is_used = not column.set_aside_as and key not in named.values()
                if column.kind and (is_used or key == named.get("order")):
                    columns[key] = parsed(column, table, options)
            roles, reasons = assign_roles(columns, y, named, options.types)
            X = _attributes(columns, reasons)
        if "order" in named and (order := columns[named["order"]]).kind == kinds.DATE:
            texts = self.columns[named["order"]].values.loc[y.index].reset_index(drop=True)
            with collect_notes():  # faulty cells were noted above
                roles["order"] = kinds.dates(texts, order.written.day_first, in_utc=True)
        X = (X.loc[y.index] if len(y) < len(X) else X).reset_index(drop=True)
        numbers = {name: columns[name].written for name in X if X[name].dtype.kind in "fM"}
        X.attrs[READING] = ReadingRecord(replace(options, types={}), numbers).to_json()
        stated = {name: kinds.TEXT for name in X if columns[name].kind == kinds.TEXT}
        times = [roles[role].name for role in ("order", "apparent_order") if role in roles]
        X = kinds.with_stated(X, stated | {name: kinds.ORDER for name in times if name in X})
        roles["image_shape"] = options.image_shape or table.image_shape
        all_notes = (*table.notes, *self._notes, *notes)
        about = {"notes": all_notes, "name": name, "set_aside": reasons, "lines": y.index}
        return FileDataset(X, y.reset_index(drop=True), **about, **roles)

    def _classes(self, column: Column, threshold: float | None) -> pd.Series:
        """The class of each row that has one."""
        name, table, options = str(column.values.name), self._table, self._options
        if threshold is None and column.notes and column.values.nunique() <= labels.FEW_CLASSES:
            as_written = Column(category(name, table, options))
            texts = set(as_written.values.array.categories) - HARMLESS_GAPS
            column = as_written if None in map(code_value, texts) else column  # "3+" is a class
        if not len(y := column.values.dropna()):
            raise DataError(f"The label, {name!r}, is empty in every row. Choose another column.")
        if len(lines := column.values.index.difference(y.index)):
            if not column.is_numeric and options.missing is None:
                labels.ask_if_gaps_are_a_class(table.cells.loc[lines, name], len(table.lines))
            warn(f"Rows without a label were set aside: {len(lines):,}, {on_lines(lines)}.")
        if threshold is not None:
            return labels.cut_at(y, threshold)
        # Classes that the format declares are meant as they are spelled.
        merge = bool(options.merge_labels) if table.about(name).values else options.merge_labels
        y = labels.whole_numbers(y) if column.is_numeric else labels.merged_spellings(y, merge)
        sizes = y.value_counts()
        if len(lone := sizes.index[sizes == 1]) and len(sizes) < len(y) / 2:
            warn(f"Classes of a single row may be typing errors: {first_few(lone)}.")
        return y


def _attributes(columns: dict[str, Column], reasons: dict[str, str]) -> pd.DataFrame:
    """Gather the usable columns into a table, and note what was set aside or is missing."""
    for name, column in columns.items():
        for note in [] if name in reasons else column.notes:
            warn(note)
        if reasons.get(name, ASKED) != ASKED:
            warn(f"Column {name!r} was set aside, as {reasons[name]}.")
    if not (usable := {name: it.values for name, it in columns.items() if name not in reasons}):
        listed = first_few([f"{name}: {reason}" for name, reason in reasons.items()])
        raise DataError(f"No column is left to learn from ({listed}). Or {set_option('types')}.")
    for kind, plural in ((kinds.TEXT, "text"), (kinds.VECTOR, "vectors")):
        if names := [name for name in usable if columns[name].kind == kind]:
            warn(f"These columns were read as {plural}: {first_few(names, 20)}.")
    if categories := [name for name, values in usable.items() if values.dtype == "category"]:
        warn(f"These columns were read as categories: {first_few(categories, 20)}.")
    for name in categories:
        values = usable[name].array.categories.tolist()
        counts = Counter(map(folded, values))
        if alike := [value for value in values if counts[folded(value)] > 1]:
            warn(f"In column {name!r}, these spellings stay apart: {first_few(alike)}.")
        if usual_gaps := [value for value in values if value.lower() in GAPS]:
            warn(f"In column {name!r}, {first_few(usual_gaps)} counts as a value, and not a gap.")
    return with_gaps_noted(usable)


def with_gaps_noted(columns: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Make the columns a table, and note how many cells are missing, and where."""
    counts = {name: int(values.array.isna().sum()) for name, values in columns.items()}
    if names := [name for name, count in counts.items() if count]:
        warn(f"Missing cells: {sum(counts.values()):,}, in {first_few(names)}.")
    return pd.DataFrame(columns, copy=False)
