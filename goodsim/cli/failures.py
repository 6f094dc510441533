"""One clear message and a non-zero status."""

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
        cause = (
            f"Cannot write to {out}: {error.strerror}. Choose another --out."
            if isinstance(error, OSError)
            else error
        )
        typer.echo(f"Error: {cause}", err=True)
        raise typer.Exit(1) from None
