"""Checks of parameters, rows and labels, which all the estimators share."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import ClassifierTags, Tags, check_array, column_or_1d, get_tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from goodsim.errors import DataError
from goodsim.rules import check_max_norm
from goodsim.solvers.arrays import Floats, Ints
from goodsim.tables import plain_frame

# Similarities multiply rows together, and the solvers square the products.
LARGEST_VALUE = 1e50


class NeedsLabelsMixin:
    """Tells scikit-learn that the estimator needs labels."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.target_tags.required = True
        return tags


class TwoClassesMixin(NeedsLabelsMixin):
    """Tells scikit-learn that the labels must be of exactly two classes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def check_parameters(estimator: Any) -> None:
    """Check each parameter that the estimator's class has a rule for, in its `_rules`.

    A subclass's own parameter is left alone, even if it is named like another estimator's.
    """
    rules = getattr(estimator, "_rules", {})
    for name, value in estimator.get_params(deep=False).items():
        if name in rules:
            rules[name].check(name, value)
    if {"penalty", "max_norm"} <= set(rules):
        check_max_norm(estimator.penalty, estimator.max_norm)


def training_rows(estimator: Any, X: Any, *, raw: bool = False, fewest: int = 2) -> Floats:
    """Check the estimator's parameters and X for `fit`, and record X's columns.

    With `raw`, the rows are yet to be scaled, so NaN and values of any finite size are allowed.
    """
    check_parameters(estimator)
    rows = _checked_rows(estimator, X, raw, reset=True, ensure_min_samples=fewest)
    if not raw and 0 < max(rows.max(), -rows.min()) < 1 / LARGEST_VALUE:
        raise DataError("The values are too small to multiply. Scale them with KernelEmbedding.")
    return rows


def new_rows(estimator: Any, X: Any, *, raw: bool = False) -> Floats:
    """Check that the estimator is fitted, and that X has the columns that it was fitted on."""
    check_is_fitted(estimator)
    return X if _needs_no_check(estimator, X) else _checked_rows(estimator, X, raw, reset=False)


def flattened_tuples(X: Any, size: int) -> Floats | None:
    """The rows of pairs or triplets, one tuple after another. None if X is plain rows."""
    is_listed = isinstance(X, list | tuple) and len(X) and np.ndim(X[0]) == 2
    if not is_listed and getattr(X, "ndim", 0) != 3:
        return None
    tuples = check_array(X, dtype=np.float64, allow_nd=True, ensure_all_finite=False)
    if tuples.shape[1] != size:
        raise DataError(f"The shape must be (n, {size}, n_features), and it is {tuples.shape}.")
    return tuples.reshape(-1, tuples.shape[2])


def _needs_no_check(estimator: Any, X: Any) -> bool:
    """Whether X is already what the checks return. On small tables they cost more than a solve."""
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.flags.c_contiguous
        and X.shape[1:] == (getattr(estimator, "n_features_in_", None),)
        and not hasattr(estimator, "feature_names_in_")
        and len(X) > 0
        and max(X.max(), -X.min()) <= LARGEST_VALUE
    )


def _checked_rows(estimator: Any, X: Any, raw: bool, **options: Any) -> Floats:
    if isinstance(X, pd.DataFrame):
        refuse_unclear_columns(X := plain_frame(X))
    _refuse_dates(X)
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    try:
        rows = validate_data(
            estimator, X, dtype=np.float64, order="C", ensure_all_finite=False, **options
        )
    except (TypeError, ValueError):
        _refuse_text_columns(X)
        raise
    if raw:
        _refuse_cells(X, rows, np.isinf(rows), "Correct it, or set it to NaN to have it filled in.")
    elif not max(rows.max(), -rows.min()) <= LARGEST_VALUE:
        advice = "KernelEmbedding scales rows and fills in NaN: use it first, or use SLLC."
        if get_tags(estimator).input_tags.pairwise:
            advice = "Every precomputed similarity must be a finite number."
        _refuse_cells(X, rows, ~(np.abs(rows) <= LARGEST_VALUE), advice)
    return rows


def refuse_unclear_columns(table: pd.DataFrame) -> None:
    """Refuse a table with no columns, or a repeated name."""
    if not table.shape[1]:
        raise DataError("The table has no columns. Give it at least one attribute.")
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise DataError(f"Two columns are named {name!r}. Rename one.")


def _refuse_dates(X: Any) -> None:
    """NumPy would turn dates into numbers without complaint, and a missing one into −9e18."""
    kinds = {0: X.dtype} if isinstance(X, np.ndarray) else {}
    for name, kind in (X.dtypes if isinstance(X, pd.DataFrame) else kinds).items():
        if kind.kind in "mM":
            raise DataError(
                f"Column {name!r} holds dates or durations. Turn it into numbers, such as days."
            )


def _refuse_cells(X: Any, rows: Floats, unusable: Any, advice: str) -> None:
    """Raise a DataError that names the first cell marked in `unusable`, if there is one."""
    if unusable.any():
        row, column = map(int, np.argwhere(unusable)[0])
        value = rows[row, column]
        what = "missing (NaN)" if np.isnan(value) else f"too large ({value:g})"
        what = f"infinite ({value})" if np.isinf(value) else what
        name = repr(str(X.columns[column])) if hasattr(X, "columns") else column
        raise DataError(f"The value in row {row}, column {name} is {what}. {advice}")


def _refuse_text_columns(X: Any) -> None:
    """Raise a DataError that names a DataFrame's first column that is not numbers, if any."""
    for name, column in X.items() if isinstance(X, pd.DataFrame) else ():
        try:
            check_array(column.to_frame(), dtype=np.float64, ensure_all_finite=False)
        except (TypeError, ValueError) as error:
            if len(column):
                raise DataError(
                    f"Column {name!r} is not all numbers ({error}). Encode it or leave it out."
                ) from None


def label_array(X: Any, y: Any) -> np.ndarray:
    """Check that y has one label for each row of X, none missing, and make it a flat array."""
    if y is None:
        raise DataError("This estimator requires y to be passed, but the target y is None.")
    # An array made from a mixed list would turn NaN and numbers into text.
    given = np.asarray(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if given.ndim and pd.isna(given).any():
        row = int(np.argwhere(pd.isna(given))[0][0])
        raise DataError(f"The label of row {row} is missing (NaN). Leave out unlabelled rows.")
    plain = np.asarray(y)
    became_text = plain.dtype.kind == "U" and not all(isinstance(each, str) for each in given.flat)
    labels = column_or_1d(given if became_text else plain, warn=True)
    if labels.dtype == object and infer_dtype(labels) in ("integer", "floating", "boolean"):
        labels = np.array(labels.tolist())  # scikit-learn's splitters refuse numbers as objects
    check_consistent_length(X, labels)
    if labels.dtype.kind == "f" and np.isinf(labels).any():
        raise DataError(f"The label of row {np.argmax(np.isinf(labels))} is infinite. Correct it.")
    return labels


def checked_weights(sample_weight: Any, y: Any) -> Floats | None:
    """Check that there is a weight for each label. One number stands for all of them."""
    if sample_weight is None:
        return None
    n_rows = len(label_array(y, y))
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError("sample_weight must be numbers, one for each row.") from None
    if weights.shape not in ((), (n_rows,)):
        raise DataError(
            f"sample_weight has the shape {weights.shape}. Give one weight for each of the "
            f"{n_rows:,} rows."
        )
    weights = np.broadcast_to(weights, n_rows)
    if len(wrong := np.flatnonzero(~((weights >= 0) & (weights <= LARGEST_VALUE)))):
        raise DataError(
            f"The sample_weight of row {wrong[0]} is {weights[wrong[0]]:g}. Make it a number from "
            f"0 to {LARGEST_VALUE:g}."
        )
    if not weights.any():
        raise DataError("Every sample_weight is zero. Give some rows a positive weight.")
    # Shares that add up to 1, as boosting gives, would count as one row, and λ would outweigh it.
    return weights / min(1.0, weights[weights > 0].mean())


def encode_classes(X: Any, y: Any) -> tuple[np.ndarray, Ints]:
    """The sorted classes, and each row's position among them."""
    labels = label_array(X, y)
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in labels}))
        raise DataError(f"The labels mix {kinds}. Make them all one type.") from None
    if len(classes) < 2:
        raise DataError(
            f"All rows are of one class, {classes.tolist()[0]!r}. Add rows of a second class."
        )
    if labels.dtype.kind == "f" and type_of_target(labels) == "continuous":
        raise DataError(
            "The labels are continuous numbers. Cut them into classes, "
            "named by whole numbers or text."
        )
    return classes, codes


def encode_signs(X: Any, y: Any) -> tuple[np.ndarray, Floats]:
    """The two classes, and each row's ℓ: +1 for the second."""
    classes, codes = encode_classes(X, y)
    if len(classes) > 2:
        raise DataError(
            f"Only binary classification is supported. The labels have {len(classes)} classes: "
            "keep two, or use SLLC, which sets each against the rest."
        )
    return classes, 2.0 * codes - 1.0


def signs_among(classes: np.ndarray, X: Any, y: Any) -> Floats:
    """Turn labels into −1 for the first of two known classes and +1 for the second."""
    labels = label_array(X, y).astype(object)
    negative, positive = (labels == label for label in classes.tolist())
    if not (negative | positive).all():
        row = int(np.argmin(negative | positive))
        raise DataError(
            f"Row {row} has the label {labels[row]!r}, and the classes are {classes.tolist()}."
        )
    return np.where(positive, 1.0, -1.0)
