"""How large a table may be. Each limit is checked before the memory is spent."""

from goodsim.errors import DataError

MAX_UPLOAD_MB = 200
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_LINE_BYTES = 1 << 24
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 150_000_000
MAX_CLASSES = 100
# More rows than this would keep every page waiting, so the pages work on a sample.
MAX_SHOWN_ROWS = 1500
MAX_KEPT_DRAWINGS = 20  # of one visitor


def check_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file's content is over the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB, unpacked. "
            "Use a sample of its rows."
        )


def check_shape(n_rows: int, n_columns: int, stage: str = "") -> None:
    if n_columns > MAX_COLUMNS:
        raise DataError(
            f"The table has {n_columns:,} columns{stage}, over the limit of {MAX_COLUMNS:,}. "
            "Leave some out."
        )
    if n_rows > MAX_ROWS:
        raise DataError(f"The table is over the limit of {MAX_ROWS:,} rows. Use a sample of them.")
    if n_rows * n_columns > MAX_CELLS:
        raise DataError(
            f"The table is over the limit of {MAX_CELLS:,} cells{stage} (rows times columns). "
            "Use fewer rows or columns."
        )


def check_classes(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise DataError(
            f"The label has {n_classes:,} classes, over the limit of {MAX_CLASSES}. "
            "Choose another column, or merge classes."
        )
