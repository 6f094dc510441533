"""Encoding a mixed table as numbers, each column as its kind needs."""

import shlex
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim import limits
from goodsim.errors import DataError, warn
from goodsim.models.columns.dates import DateEncoder, DurationEncoder
from goodsim.models.columns.sentences import TextEncoder
from goodsim.models.columns.vectors import VectorEncoder
from goodsim.models.validation import refuse_unclear_columns
from goodsim.option_hints import by_front_end
from goodsim.solvers.arrays import Floats, Ints
from goodsim.tables import dense, named_table
from goodsim.text import first_few, listing

# The key in `DataFrame.attrs` under which the reader says, as JSON, how it read the table.
READING = "goodsim.reading"
# A category has an indicator for each value, as long as those take no more than CATEGORY_CELLS
# cells. Beyond that its rarer values are pooled, though never the ALWAYS_KEPT commonest.
CATEGORY_CELLS, ALWAYS_KEPT = 5_000_000, 100
# A column of numbers that is missing in this share of the rows gets an indicator of its gaps.
FLAGGED_SHARE = 0.05

Values = tuple[str | None, ...]
Cells = dict[str, list[str | None]]  # by column, as they were written
Transformer = TextEncoder | DateEncoder | DurationEncoder | VectorEncoder
TRANSFORMERS: dict[str, type[Transformer]] = {each.kind: each for each in get_args(Transformer)}


def needs_transformers(table: Any) -> bool:
    """Whether a table has text, dates or vectors, whose encoded columns are not like others."""
    names = table.columns if isinstance(table, pd.DataFrame) and table.columns.is_unique else ()
    return any(kinds.kind_of(table, name) in (*TRANSFORMERS, kinds.ORDER) for name in names)


def _texts(values: Any) -> list[str]:
    """Write values as text, so that 1, 1.0 and "1" are one category."""
    return [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values]


def positional_names(n_columns: int) -> list[str]:
    """Names for columns that have none, as the reader gives them."""
    return [f"column {place + 1}" for place in range(n_columns)]


def columns_to_flag(numeric: pd.DataFrame, weights: Floats | None) -> list[Any]:
    """The columns that are missing so often that a gap may mean something."""
    is_missing, flagged = numeric.isna().to_numpy(bool), []
    for at in np.flatnonzero(is_missing.any(axis=0) & ~is_missing.all(axis=0)):
        # A search fits on rows that are already encoded, where the indicator follows its column.
        following = numeric.iloc[:, (at + 1) % numeric.shape[1]]
        is_flagged = following.dtype == float and (following == is_missing[:, at]).all()
        is_often = np.average(is_missing[:, at], weights=weights) >= FLAGGED_SHARE
        if is_often and not is_flagged:
            flagged.append(numeric.columns[at])
    return flagged


@dataclass(frozen=True)
class ColumnEncoder:
    """Turns a table into an array of numbers, with a 0/1 column for each value of a category."""

    # By column: a category's values, among which None is a missing one. None for any other kind.
    categories: dict[str, Values | None]
    reading: str | None = None  # what the reader said of the table's file
    pooled: dict[str, Values] | None = None  # by column, the rare values that share one indicator
    flagged: tuple[str, ...] = ()  # the columns that have a was-missing indicator
    transformers: dict[str, Transformer] = field(default_factory=dict)

    @classmethod
    def fit(cls, table: pd.DataFrame, weights: Floats | None = None) -> Self:
        refuse_unclear_columns(table := table.rename(columns=str))
        categories: dict[str, Values | None] = dict.fromkeys(table)
        transformers: dict[str, Transformer] = {}
        pooled, most = {}, max(ALWAYS_KEPT, CATEGORY_CELLS // max(1, len(table)))
        for name, column in table.items():
            kind = kinds.kind_of(table, name)
            if kind == kinds.ORDER:
                transformers[name] = DateEncoder.fit(column, is_order=True)
            elif kind in TRANSFORMERS:
                transformers[name] = TRANSFORMERS[kind].fit(column)
            elif kind == kinds.CATEGORY:
                codes, distinct = pd.factorize(column)  # a gap's code is −1
                text = pd.Series(np.array([*_texts(distinct), None], object)[codes], dtype=object)
                counts = text.value_counts().sort_index()
                categories[name] = (*counts.index, None) if text.hasnans else tuple(counts.index)
                if len(counts) > most + 1:
                    by_count = counts.sort_values(ascending=False, kind="stable")
                    pooled[name] = tuple(by_count.index[most:])
            elif kind != kinds.NUMBER:
                raise DataError(
                    f"Column {name!r} holds {kind} values. Make it all numbers or all text."
                )
        _refuse_too_many_values(categories)
        others = [name for name, values in categories.items() if values is None]
        flagged = tuple(columns_to_flag(table[others], weights))
        encoder = cls(categories, table.attrs.get(READING), pooled, flagged, transformers)
        limits.check_shape(len(table), len(encoder.names), " after encoding")
        for name, rare in pooled.items():
            warn(
                f"Column {name!r} has {most + len(rare):,} values. The {most:,} commonest are "
                f"kept as separate categories, and the other {len(rare):,} are pooled as one."
            )
        return encoder

    def _indicators(self, name: str) -> tuple[list[str | None], bool]:
        """A category's values that have an indicator each, and whether one more pools the rest."""
        rare = set((self.pooled or {}).get(name, ()))
        return [value for value in self.categories[name] or () if value not in rare], bool(rare)

    def _encoded_names(self, name: str) -> list[str]:
        if self.categories[name] is None:
            own = self.transformers.get(name)
            names = [f"{name}: {part}" for part in own.parts] if own else [name]
            return [*names, f"{name} = missing"] if name in self.flagged else names
        kept, has_pool = self._indicators(name)
        pool = [f"{name}: a rare value"] if has_pool else []
        return [f"{name} = {value or 'missing'}" for value in kept] + pool

    @property
    def names(self) -> list[str]:
        return [encoded for name in self.categories for encoded in self._encoded_names(name)]

    @property
    def blocks(self) -> dict[str, slice]:
        """Where each of the table's columns lies among the encoded ones."""
        ends = [0, *accumulate(len(self._encoded_names(name)) for name in self.categories)]
        return {name: slice(ends[at], ends[at + 1]) for at, name in enumerate(self.categories)}

    @property
    def vector_columns(self) -> tuple[int, ...]:
        """The encoded columns of texts and vectors. They are scaled already, each as a block."""
        blocks = self.blocks
        return tuple(
            blocks[name].start + place
            for name, own in self.transformers.items()
            if own.kind in (kinds.TEXT, kinds.VECTOR)
            for place in range(len(own.parts))
        )

    def transform(self, X: Any) -> Floats:
        """Encode a table. Its columns are found by name if they have names, else by position."""
        table, n_encoded = self._own_columns(X), len(self.names)
        refuse_unclear_columns(table)
        limits.check_shape(len(table), n_encoded, " after encoding")
        encoded = np.zeros((len(table), n_encoded))
        for (name, block), (_, column) in zip(self.blocks.items(), table.items(), strict=True):
            if self.categories[name] is None:
                own = self.transformers.get(name)
                numbers = own.transform(column) if own else _numbers(column)[:, None]
                encoded[:, block.start : block.start + numbers.shape[1]] = numbers
                if name in self.flagged:
                    encoded[:, block.stop - 1] = np.isnan(numbers[:, 0])
            else:
                codes, values = column.array.factorize()  # a gap's code is −1
                positions = self._positions(name, _texts(values))[codes]
                known = np.flatnonzero(positions >= 0)
                encoded[known, block.start + positions[known]] = 1.0
        return encoded

    def written_cells(self, X: Any) -> Cells:
        """The cells of texts and dates, which `decoded` cannot work out."""
        table = self._own_columns(X) if self.transformers else {}
        return {
            name: [None if pd.isna(cell) else str(cell) for cell in table[name]]
            for name, own in self.transformers.items()
            if own.kind != kinds.VECTOR
        }

    def decoded(self, encoded: Floats, written: Cells) -> pd.DataFrame:
        """The table of some encoded rows, with their `written_cells`. A pooled value is lost."""
        columns: dict[str, Any] = {}
        for name, block in self.blocks.items():
            columns[name] = written.get(name, encoded[:, block.start])
            if isinstance(own := self.transformers.get(name), VectorEncoder):
                columns[name] = own.inverse_transform(encoded[:, block][:, : len(own.centre)])
            if self.categories[name] is not None:
                values = np.array([*self._indicators(name)[0], "(a rare value)"], dtype=object)
                columns[name] = values[encoded[:, block].argmax(axis=1)]
        return pd.DataFrame(columns)

    def _own_columns(self, X: Any) -> pd.DataFrame:
        """The columns of training, in their order."""
        names, table = list(self.categories), named_table(X)
        if table is None:
            table = pd.DataFrame(dense(X)).infer_objects()
            if table.shape[1] != len(names):
                raise DataError(
                    f"X has {table.shape[1]} features, but the model is expecting "
                    f"{len(names)} features as input. Give it a DataFrame."
                )
            return table.set_axis(names, axis=1)
        table = table.rename(columns=str)
        absent = [repr(name) for name in names if name not in table]
        if len(absent) == table.shape[1] and names == positional_names(len(absent)):
            warn("The model was fitted on columns without names, so these are taken in order.")
            return table.set_axis(names, axis=1)
        if absent:
            others = [name for name in table if name not in self.categories]
            rename = f" It has {first_few(others)}: rename any that is meant." if others else ""
            raise DataError(
                f"The model needs the {'columns' if absent[1:] else 'column'} "
                f"{listing(absent[:10])}, which the table lacks.{rename} "
                "Unknown cells may be empty."
            )
        return table[names]

    def _positions(self, name: str, texts: list[str]) -> Ints:
        """The indicator of each value and lastly of a gap, or −1. Warns of values that are new."""
        (kept, has_pool), seen = self._indicators(name), set(self.categories[name] or ())
        if unseen := [text for text in texts if text not in seen]:
            warn(
                f"Column {name!r} has values that were not seen in training, such as "
                f"{unseen[0]!r}. They count as "
                f"{'rare values' if has_pool else 'none of the known values'}."
            )
        places, other = {value: at for at, value in enumerate(kept)}, len(kept) if has_pool else -1
        return np.array([*(places.get(text, other) for text in texts), places.get(None, -1)])


def _refuse_too_many_values(categories: dict[str, Values | None]) -> None:
    for name, values in categories.items():
        if len(values or ()) > limits.MAX_COLUMNS:
            way_out = by_front_end(
                python="Leave it out",
                command_line=f"Leave it out with --type {shlex.quote(f'{name}=ignore')}",
                page="Set it aside",
            )
            raise DataError(
                f"Column {name!r} has {len(values or ()):,} different values, over the limit of "
                f"{limits.MAX_COLUMNS:,}. {way_out}, or group its values."
            )


def _numbers(column: pd.Series) -> Floats:
    is_numeric = column.dtype.kind in "fiub"
    if not is_numeric and kinds.kind_of(column.to_frame(), column.name) == kinds.DURATION:
        return kinds.seconds(column)  # as a file's reader gave them in training
    try:
        if column.dtype.kind == "M":  # which NumPy would turn into numbers
            raise TypeError("it holds dates")
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"Column {column.name!r} held numbers in training, and now does not ({error})."
        ) from None
    if np.isinf(values).any():
        raise DataError(
            f"The value in row {np.argmax(np.isinf(values))}, column {column.name!r} is infinite. "
            "Correct it, or set it to NaN to have it filled in."
        )
    return values
