"""Showing how far a command has come, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from goodsim.experiment import fitting
from goodsim.progress import without_bars


@contextmanager
def shown_progress() -> Iterator[fitting.Progress]:
    """Show a bar in a terminal. In a file or a pipe, write a line for each stage."""
    console, stages = Console(stderr=True), set[str]()

    def print_stage(stage: str, _: float) -> None:
        if stage not in stages:
            stages.add(stage)
            typer.echo(f"{stage}...", err=True)

    if not console.is_terminal:
        yield print_stage
        return
    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with without_bars(), Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=1.0)
        yield lambda stage, share: bar.update(task, description=stage, completed=share)
