"""NumPy's .npz, with `X` and perhaps `y` and `text`. Nothing is unpickled."""

import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from goodsim import limits
from goodsim.errors import DataError
from goodsim.io.reading.options import ReadingOptions
from goodsim.io.reading.table import TEXT, RawTable, damage_explained
from goodsim.models.columns.encoding import positional_names
from goodsim.text import first_few

_HOW_TO_SAVE = "Save it as np.savez(path, X=vectors, y=np.array(labels, str))."


def is_npz(content: bytes) -> bool:
    """Whether this is a zip file whose first member is an array."""
    name = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    return content.startswith(b"PK\x03\x04") and name.endswith(b".npy")


def _arrays(content: bytes) -> dict[str, np.ndarray]:
    with damage_explained(".npz file"):
        stored, arrays = np.load(io.BytesIO(content), allow_pickle=False), {}
        names = {name.lower(): name for name in stored.files}
        if "x" not in names:
            raise DataError(f"The file has {first_few(stored.files)}, and no X. {_HOW_TO_SAVE}")
        for name in filter(names.__contains__, ("x", "text", "y")):
            try:
                arrays[name] = stored[names[name]]
            except ValueError as error:
                if "pickle" not in str(error):
                    raise
                cause = f"{names[name]!r} holds Python objects, which are unsafe to load."
                way_out = f"Convert it with .astype({'float' if name == 'x' else 'str'})"
                raise DataError(f"{cause} {way_out}, and save it again.") from None
    return arrays


def read_npz(content: bytes, options: ReadingOptions, names: Sequence[str]) -> RawTable:
    """Read X as one column of vectors; or as pixels, if it or a model's `names` say so."""
    X, others = (arrays := _arrays(content)).pop("x"), arrays
    if X.dtype.kind not in "fiub" or not 2 <= X.ndim <= 4 or not X.size:
        raise DataError(f"X is of {X.dtype}, with the shape {X.shape}. Give it rows of numbers.")
    if X.ndim == 4 and X.shape[3] not in (1, 3):
        if X.shape[1] not in (1, 3):
            raise DataError(f"X has the shape {X.shape}. Give its pictures one colour or three.")
        X = X.transpose(0, 2, 3, 1)  # PyTorch has the colours first
    table = RawTable({}, np.arange(len(X)) + 1, image_shape=X.shape[1:] if X.ndim > 2 else None)
    limits.check_shape(len(X), X.size // len(X))
    rows = X.reshape(len(X), -1).astype(float)
    if np.isinf(rows).any():
        raise DataError(f"Row {np.isinf(rows).any(axis=1).argmax()} of X is infinite. Correct it.")
    if "X" not in names if names else table.image_shape or options.image_shape:
        table.columns |= zip(positional_names(rows.shape[1]), map(pa.array, rows.T), strict=True)
    else:
        table.add_vectors("X", rows)
    for name, values in others.items():
        if values.size != len(X):
            cause = f"X has {len(X):,} rows, and {name} the shape {values.shape}."
            raise DataError(f"{cause} Give one value a row.")
        with damage_explained(".npz file"):
            cells = pa.array(values.ravel().tolist())
            table.columns[name] = cells if values.dtype.kind in "fiu" else cells.cast(TEXT)
    table.label, table.shown = (name if name in others else None for name in ("y", "text"))
    return table
