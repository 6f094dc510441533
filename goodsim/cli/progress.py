"""Showing how far a command has come, on standard error."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from goodsim.progress import SHARE_FORMAT, is_terminal, progress_bar

COUNT_FORMAT = "{desc}: {n} of {total} in {elapsed}, about {remaining} left"


@contextmanager
def shown_progress() -> Iterator[Callable[..., None]]:
    """Yield `report(stage, share)`, which also takes counts: `report(stage, done, total)`.

    A terminal gets a bar. A file or a pipe gets a line for each stage, and for each tenth of a
    count. The time left is estimated from what was done after the stage's first report.
    """
    has_bar = is_terminal()
    count_format = f"{COUNT_FORMAT} |{{bar:20}}|" if has_bar else COUNT_FORMAT
    with progress_bar("", 0 if has_bar else math.inf, sys.stderr) as bar:

        def report(stage: str, done: float, total: int | None = None) -> None:
            is_new_stage = stage != bar.desc
            bar.desc, bar.n, bar.total = stage, done, total or 1
            bar.bar_format = count_format if total else SHARE_FORMAT
            if is_new_stage:
                bar.initial = done
            if has_bar:
                bar.refresh()
            elif is_new_stage:
                typer.echo(f"{stage}...", err=True)
            elif total and done % max(1, total // 10) == 0:
                typer.echo(str(bar), err=True)

        yield report
