"""Writing files atomically, and CSV that a spreadsheet will not run as formulas."""

import errno
import io
import os
import re
import shutil
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

# A quick test for whole columns: any cell but one that starts plainly, or is a negative number.
_MAY_NEED_ESCAPING = r"\r|^[^\w\-]|(?s:^-.*[^\d.,])"
_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.,\s]*(?:[eE][-+]?\d+)?%?$)")


def check_writable(path: Path) -> None:
    """Raise an OSError that says why, if `write_atomically` could not write here."""
    folder, descriptor = Path(os.path.realpath(path)).parent, _descriptor(path)
    if path.is_dir():
        raise OSError(errno.EISDIR, "it is a folder, and a file's name is needed", str(path))
    if path.exists():
        if descriptor is not None:
            return
        # The system would let an administrator write to a file that is marked read-only.
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "the file is read-only", str(path))
        if not path.is_file():
            return
    if not folder.is_dir():
        raise OSError(errno.ENOENT, f"there is no folder {folder}", str(path))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OSError(errno.EACCES, f"the folder {folder} is read-only", str(path))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, keeping its permissions. Text is written as UTF-8.

    A symbolic link is followed. A pipe or a device is written through, and stays what it is.
    """
    check_writable(path)
    data = content.encode() if isinstance(content, str) else content
    if (descriptor := _descriptor(path)) is not None:
        # Opening it by name would empty a file that the shell appends to.
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    elif path.exists() and not path.is_file():
        path.write_bytes(data)
    else:
        target = Path(os.path.realpath(path))
        descriptor, temporary = tempfile.mkstemp(".partial", ".", target.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            with suppress(OSError):  # some file systems have no permissions
                _copy_permissions(target, temporary)
            os.replace(temporary, target)
        finally:
            Path(temporary).unlink(missing_ok=True)


def _descriptor(path: Path) -> int | None:
    """Return the number of the open file that a path such as /dev/stdout stands for."""
    if path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # raises for a loop of links
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def _copy_permissions(target: Path, temporary: str) -> None:
    """Give the temporary file the target's owner and permissions, or else those of a new file."""
    if not target.exists():
        os.umask(umask := os.umask(0o077))  # the mask can be read only by setting it
        os.chmod(temporary, 0o666 & ~umask)
        return
    status = target.stat()
    if sys.platform != "win32":
        with suppress(OSError):  # only some users may give a file away
            os.chown(temporary, -1, status.st_gid)
            os.chown(temporary, status.st_uid, -1)
    if os.stat(temporary).st_gid == status.st_gid:
        shutil.copystat(target, temporary)  # with any access control list
        os.utime(temporary)
    else:  # one group's rights must not pass to another
        os.chmod(temporary, stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def print_any_character() -> None:
    """Let standard output and error take σ, whatever the system's own encoding lacks.

    A file or a pipe gets UTF-8. A terminal keeps its encoding, and shows escapes for the rest.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def csv_download(table: pd.DataFrame) -> bytes:
    """Write `as_csv` with a byte order mark, without which Excel garbles accents."""
    return as_csv(table).encode("utf-8-sig")


def as_csv(table: pd.DataFrame) -> str:
    """Write a table as CSV, with an apostrophe before text that looks like a formula."""

    def escaped(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        # The writer would leave a bare carriage return unquoted, and so start a new row.
        text = cell.replace("\r\n", "\n").replace("\r", "\n")
        return f"'{text}" if _FORMULA.match(cell) else text

    safe = table.copy(deep=False)
    for position, kind in enumerate(table.dtypes):
        if kind.kind not in "iufb":
            cells = table.iloc[:, position].to_numpy(object, copy=True)
            if len(cells) and any(isinstance(each, np.ndarray) for each in cells[:100]):
                cells = np.array([it if it is None else str(it.tolist()) for it in cells], object)
            rows = pd.Series(cells, dtype="string[pyarrow]").str.contains(_MAY_NEED_ESCAPING)
            for row in np.flatnonzero(rows.fillna(False)):
                cells[row] = escaped(cells[row])
            safe.isetitem(position, pd.Series(cells, table.index, dtype=object))
    return safe.to_csv(index=False, header=list(map(escaped, table.columns)), lineterminator="\n")
