"""What stands for a row where people look at it: its sentence, its name or its picture."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from goodsim import column_kinds as kinds
from goodsim.datasets.dataset import Dataset
from goodsim.picture import Picture
from goodsim.text import cell, shortened

LONGEST_PREVIEW, LARGEST_SIDE = 240, 32


def text_column(table: pd.DataFrame) -> pd.Series | None:
    """The table's first column of text, if any."""
    names = (name for name, kind in table.dtypes.items() if kind.kind in "OU")
    return next((table[name] for name in names if kinds.kind_of(table, name) == kinds.TEXT), None)


def shown_column(dataset: Dataset) -> pd.Series | None:
    return text_column(dataset.X) if dataset.show is None else dataset.show


def as_previews(cells: Iterable[Any]) -> list[str]:
    return [shortened(cell(each, LONGEST_PREVIEW + 1), LONGEST_PREVIEW) for each in cells]


def pixels(dataset: Dataset, rows: Any) -> np.ndarray:
    """Some rows' pictures, as bytes over rows × height × width × 1 or 3 colours."""
    height, width, *_ = dataset.image_shape
    first = dataset.X.iloc[:1000].to_numpy(float, na_value=np.nan)
    low, middle, high = np.nanquantile(first, [0, 0.5, 1])
    values = dataset.X.iloc[rows].to_numpy(float, na_value=np.nan)
    light = np.nan_to_num((values - low) / (high - low or 1)).clip(0, 1)
    # Grey pictures that are mostly at the low end are ink on paper.
    if len(dataset.image_shape) == 2 and middle - low < (high - low) / 4:
        light = 1 - light
    step = -(-max(height, width) // LARGEST_SIDE)
    return (255 * light).astype(np.uint8).reshape(len(light), height, width, -1)[:, ::step, ::step]


def previews(dataset: Dataset, rows: Any) -> pd.Series | None:
    """Some rows' pictures or texts, under their column's name. None if the rows have neither."""
    if dataset.image_shape:
        pictures = [Picture(each.repeat(3 // each.shape[2], 2)) for each in pixels(dataset, rows)]
        return pd.Series(pictures, name="picture", dtype=object)
    if (column := shown_column(dataset)) is None:
        return None
    return pd.Series(as_previews(column.iloc[rows]), name=column.name, dtype=object)
