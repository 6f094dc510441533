"""Turning a command's failure into one message and exit status 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer


@contextmanager
def failures_explained(out: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        raise
    except (ValueError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError):
            # A study's --out is a folder, and the trouble may be with one file in it.
            file = Path(str(error.filename))
            place = file if out in file.parents and file.exists() else out
            cause = f"Cannot write to {place}: {error.strerror}. Choose another --out."
        typer.echo(f"Error: {cause}", err=True)
        raise typer.Exit(1) from None
