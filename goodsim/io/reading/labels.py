"""Choosing the label's column, and making classes of its values."""

import re

import numpy as np
import pandas as pd

from goodsim import limits, rules
from goodsim.errors import DataError, warn
from goodsim.io.reading.columns import Column
from goodsim.io.reading.spellings import LABEL_NAMES, folded, matches
from goodsim.option_hints import set_option
from goodsim.text import first_few

# More whole numbers than this are a measurement, unless a name or the user says otherwise.
FEW_CLASSES = 30
# A spelling, or a word for a gap, that has more than this share of the rows may be a class.
_RARE_SHARE = 0.1


def column_named(names: list[str], wanted: str | int) -> str:
    """Find the column that the user means, by name in any case, or else by position."""
    if isinstance(wanted, str) and (found := matches([wanted], names, by_value=False)):
        return found[wanted]
    if re.fullmatch("-?[0-9]{1,9}", str(wanted)) and -len(names) <= int(wanted) < len(names):
        return names[int(wanted)]
    choices = f"Name one of {first_few(names, 30)}, or give a position from 0."
    raise DataError(f"There is no column {wanted!r}. {choices}")


def _has_classes(column: Column) -> bool:
    """Whether a usable column has two or more values that repeat, and not too many."""
    present = column.values.array.dropna()
    has_fractions = column.is_numeric and (present != np.round(present)).any()
    if column.set_aside_as or column.kind or has_fractions:
        return False
    distinct = present.unique()
    n_classes = len(distinct if column.is_numeric else set(map(folded, distinct)))
    most = FEW_CLASSES if column.is_numeric else limits.MAX_CLASSES
    return len(distinct) > 1 and n_classes <= min(most, max(2, len(present) // 2))


def _named_as_label(columns: dict[str, Column], possible: list[str], last: str) -> str | None:
    """The column whose name marks it as the label, even if it is continuous."""
    usable = {name.casefold(): name for name, each in columns.items() if not each.set_aside_as}
    for word in LABEL_NAMES:  # an "outcome" without classes is a measurement
        if word in usable and (usable[word] in possible or word != "outcome"):
            return usable[word]
    # Beside an "x", a "y" is a coordinate, unless nothing else is left.
    y = usable.get("y")
    is_coordinate = "x" in usable and (last in possible or y not in possible)
    return y if (y in possible or y == last) and not is_coordinate else None


def guess_label(columns: dict[str, Column], marked: str | None, *, will_be_cut: bool) -> str:
    """Guess the label's column, and note why. `marked` is the one that the format names."""
    possible = [name for name, column in columns.items() if _has_classes(column)]
    plain = [name for name, each in columns.items() if not (each.set_aside_as or each.kind)]
    last = "".join(plain[-1:])
    named = _named_as_label(columns, possible, last)
    is_measured = bool(last) and last not in possible and columns[last].is_numeric
    to_cut = f" So could {last!r}, the last column, if cut at a threshold." if is_measured else ""
    if label := marked or named:
        why, to_cut = "the format marks it" if marked else "its name marks it", ""
    elif last in possible or (is_measured and will_be_cut):
        label, why, to_cut = last, "it is the last usable column", ""
    elif len(possible) == 1:
        label, why = possible[0], "no other column has classes"
    elif possible:
        way_out = f"To say which is, {set_option('label')}."
        raise DataError(f"Any of {first_few(possible, 12)} could be the label.{to_cut} {way_out}")
    else:
        cause = "No column looks like a label, with two or more classes that repeat."
        by_name = f"To say which of {first_few(columns, 12)} it is, {set_option('label')}"
        by_cut = f"to cut one of numbers in two, {set_option('threshold')}"
        raise DataError(f"{cause} {by_name}; {by_cut}. Or check the separator.")
    others = [name for name in possible if name != label]
    also = f" It could also be {first_few(others)}." if others else ""
    warn(f"The label is {label!r}, as {why}.{also}{to_cut}")
    return label


def ask_if_gaps_are_a_class(gaps: pd.Series, n_rows: int) -> None:
    for word, count in gaps.value_counts().items():
        if word[:1].isalpha() and count > max(2, _RARE_SHARE * n_rows):
            cause = f"The label is {word!r} in {count:,} of {n_rows:,} rows."
            as_class, as_gap = set_option("missing", []), set_option("missing", [word])
            raise DataError(f"{cause} If that is a class, {as_class}; if it is a gap, {as_gap}.")


def whole_numbers(labels: pd.Series) -> pd.Series:
    """A label of numbers as classes, or as it is if it is continuous."""
    is_whole = (labels % 1 == 0).all() and labels.abs().max() <= 2**53
    if is_whole and labels.nunique() <= limits.MAX_CLASSES:
        return labels.astype(np.int64)
    warn(f"The label is continuous: {set_option('threshold')} to cut it into classes.")
    return labels


def merged_spellings(labels: pd.Series, merge: bool | None) -> pd.Series:
    """A label of text, in which a class's commonest spelling stands for its others."""
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = counts.index.to_series().astype(object)
    classes = spellings if merge is False else spellings.map(folded)
    usual = spellings.groupby(classes).transform("first")
    limits.check_classes(usual.nunique())
    others = usual[usual != spellings]
    is_common = counts > np.maximum(1, _RARE_SHARE * counts.groupby(classes).transform("sum"))
    if merge is None and len(common := others[is_common[others.index]]):
        spelling, other = common.index[0], common.iloc[0]
        both = f"{other!r} in {counts[other]:,} rows and {spelling!r} in {counts[spelling]:,}"
        one, two = set_option("merge_labels", True), set_option("merge_labels", False)
        raise DataError(f"The label has {both}. If they are one class, {one}; if two, {two}.")
    if len(others):
        merged = f"{first_few(others.index)} into {first_few(others.unique())}"
        warn(f"Spellings of a label were merged: {merged}. Or {set_option('merge_labels', False)}.")
    return labels.astype(object).map(usual).infer_objects()


def cut_at(labels: pd.Series, threshold: float) -> pd.Series:
    """Cut a label of numbers into two classes, named so that the upper one sorts second."""
    rules.number("a finite number", np.isfinite).check("threshold", threshold)
    if labels.dtype.kind != "f":
        raise DataError(f"The label, {labels.name!r}, holds no numbers, so it has no threshold.")
    if not labels.min() <= threshold < labels.max():
        runs = f"{labels.name!r} runs from {labels.min():g} to {labels.max():g}"
        cause = f"A threshold of {threshold:g} leaves one class, as {runs}."
        raise DataError(f"{cause} Choose one in between.")
    low, high = f"at most {threshold:.15g}", f"over {threshold:.15g}"
    warn(f"The label was cut into two classes: {low!r} and {high!r}.")
    return (labels > threshold).map({False: low, True: high})
