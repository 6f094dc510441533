"""Writing files that are whole, and that a spreadsheet will not run."""

import errno
import io
import os
import re
import secrets
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.,\s]*(?:[eE][-+]?\d+)?%?$)")


def check_writable(path: Path) -> None:
    """Raise an OSError that says why, if `write_atomically` could not write here."""

    def refuse(code: int, reason: str) -> None:
        raise OSError(code, reason, str(path))

    existing, folder = _status(path), Path(os.path.realpath(path)).parent
    if existing and stat.S_ISDIR(existing.st_mode):
        refuse(errno.EISDIR, "it is a folder, and a file's name is needed")
    if existing and _descriptor(path) is not None:
        return
    # The system would let an administrator write to a file that is marked read-only.
    if existing and not (existing.st_mode & 0o222 and os.access(path, os.W_OK)):
        refuse(errno.EACCES, "the file is read-only")
    if existing and not stat.S_ISREG(existing.st_mode):
        return
    if not folder.is_dir():
        refuse(errno.ENOENT, f"there is no folder {folder}")
    if not os.access(folder, os.W_OK | os.X_OK):
        refuse(errno.EACCES, f"the folder {folder} is read-only")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, keeping its permissions. Text is written as UTF-8.

    A symbolic link is followed. A pipe or a device is written through, and stays what it is.
    """
    check_writable(path)
    data = content.encode() if isinstance(content, str) else content
    existing, descriptor = _status(path), _descriptor(path)
    if descriptor is not None:  # opening it anew would empty a file that the shell appends to
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    elif existing and not stat.S_ISREG(existing.st_mode):
        path.write_bytes(data)
    else:
        _replace(Path(os.path.realpath(path)), data, existing)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _descriptor(path: Path) -> int | None:
    """The number of the open file that a path such as /dev/stdout stands for."""
    while not (path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve()):
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _replace(target: Path, data: bytes, existing: os.stat_result | None) -> None:
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(6)}.partial")
    # Whoever opens the partial file can go on reading it, so it starts out private.
    mode = existing.st_mode & 0o600 if existing else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if existing:
                _copy_permissions(target, existing, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _copy_permissions(source: Path, status: os.stat_result, partial: Path) -> None:
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # only some users may give a file away
                os.chown(partial, owner, group)
    with suppress(OSError):  # some file systems have no permissions
        if partial.stat().st_gid == status.st_gid:
            shutil.copystat(source, partial)  # with any access control list
            os.utime(partial)
        else:  # one group's rights must not pass to another
            partial.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def print_any_character() -> None:
    """Let standard output and error take σ, whatever the system's own encoding lacks.

    A file or a pipe gets UTF-8. A terminal keeps its encoding, and shows escapes for the rest.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def csv_download(table: pd.DataFrame) -> bytes:
    """`as_csv` with a byte order mark, without which Excel garbles accents."""
    return as_csv(table).encode("utf-8-sig")


def as_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def inert(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        # The writer would leave a bare carriage return unquoted, and so start a new row.
        text = cell.replace("\r\n", "\n").replace("\r", "\n")
        return f"'{text}" if _FORMULA.match(cell) else text

    safe = table.copy(deep=False)
    for position, kind in enumerate(table.dtypes):
        if kind.kind not in "iufb":
            cells = [inert(cell) for cell in table.iloc[:, position]]
            safe.isetitem(position, pd.Series(cells, table.index, dtype=object))
    return safe.to_csv(index=False, header=list(map(inert, table.columns)), lineterminator="\n")
