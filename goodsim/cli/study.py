import itertools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from goodsim.cli.failures import failures_explained
from goodsim.cli.flags import flag, reading_options, with_reading_flags
from goodsim.cli.progress import shown_progress
from goodsim.datasets.catalog import CATALOG, PAPER_SETS
from goodsim.errors import collect_notes
from goodsim.methods.bilinear import PENALTY_RIVALS
from goodsim.methods.catalog import RIVALS
from goodsim.methods.loading import FLAG, load_catalog
from goodsim.progress import is_terminal
from goodsim.study.options import Options
from goodsim.study.run import Study, run_with_options
from goodsim.text import one_line

DEFAULTS = Options()
INTERRUPTED = 130
RIVAL_NAMES = {method.name.lower(): method.name for method in (*RIVALS, *PENALTY_RIVALS.values())}
RIVAL_LIST = ", ".join(RIVAL_NAMES.values())
HELP = {
    "similarity": "A similarity of your own: a class, an object, a function or a Method. "
    "Repeatable.",
    "datasets": f"Files, or, with commas between, any of {', '.join(CATALOG)}.",
    "scaling": "How rows enter the unit ball: sphere (length 1, with an intercept) or box.",
    "protocol": "paper, or tuned: repeated folds, and reference classifiers.",
    "rivals": f"Any of {RIVAL_LIST}, with commas between.",
    "out": "Where to write results, and to resume from. Else they are only printed.",
    "scheduler": "A Dask scheduler to run the splits on.",
}
Similarities = Annotated[list[str] | None, flag(HELP["similarity"], "FILE.py:NAME", FLAG)]


@with_reading_flags(without=("show", "image_shape"))
def study(
    context: typer.Context,
    datasets: Annotated[
        list[str] | None, flag(HELP["datasets"], "NAMES", show_default=",".join(PAPER_SETS))
    ] = None,
    splits: Annotated[int, flag("Random 70/30 splits of each.")] = DEFAULTS.splits,
    seed: Annotated[int, flag("Draws the splits.")] = DEFAULTS.seed,
    scaling: Annotated[str, flag(HELP["scaling"])] = DEFAULTS.scaling,
    protocol: Annotated[str, flag(HELP["protocol"])] = DEFAULTS.protocol,
    rivals: Annotated[str, flag(HELP["rivals"], "NAMES")] = "",
    similarity: Similarities = None,
    jobs: Annotated[int, flag("Processes; -1 is one for each core.")] = -1,
    out: Annotated[Path | None, flag(HELP["out"], "DIR")] = None,
    scheduler: Annotated[str | None, flag(HELP["scheduler"], "ADDRESS")] = None,
    **flags: Any,
) -> None:
    """Run the paper's study, and print its tables beside the paper's figures.

    To study files of your own, name them: goodsim study mine.csv
    """
    errors = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    try:
        with failures_explained(out):
            strays = [] if datasets else [arg for arg in context.args if not Path(arg).is_file()]
            if strays:
                cause = f"{strays[0]!r} is no file, and belongs to no option."
                raise ValueError(f"{cause} Name datasets after --datasets.")
            if jobs == 0:
                raise ValueError("--jobs must be at least 1, or -1 for every core.")
            options = Options(
                _names([*(datasets or ()), *context.args] or PAPER_SETS),
                splits=splits,
                seed=seed,
                scaling=scaling,
                protocol=protocol,
                label=flags["label"],
                threshold=flags["threshold"],
                reading=reading_options(flags),
                rivals=_rivals(rivals),
                catalog=load_catalog(tuple(similarity or ())),
            )
            with collect_notes() as notes:
                options.jobs()
            for note in notes:
                errors.print(f"Note: {note}")
            with shown_progress() as show:
                result = run_with_options(
                    options, out=out, n_jobs=jobs, scheduler=scheduler, report=_split_reporter(show)
                )
    except KeyboardInterrupt:
        way_on = "Run the same command to resume." if out else "With --out DIR, a study can resume."
        errors.print(f"Interrupted. {way_on}")
        raise typer.Exit(INTERRUPTED) from None
    _print_study(result)
    files = "runs.csv, split_rows.csv, tables.md, tables.tex, chart.svg and chart.pdf"
    errors.print(f"Wrote {files} in {out}." if out else "To keep the results, add --out DIR.")


def _rivals(given: str) -> tuple[str, ...]:
    names = given.replace(",", " ").split()
    if unknown := [name for name in names if name.lower() not in RIVAL_NAMES]:
        raise ValueError(f"There is no rival {unknown[0]!r}. Choose from {RIVAL_LIST}.")
    return tuple(dict.fromkeys(RIVAL_NAMES[name.lower()] for name in names))


def _names(arguments: Iterable[str]) -> tuple[str, ...]:
    """Split arguments into names. A file's path may itself have commas, spaces and capitals."""
    names = []
    for argument in arguments:
        for part in [argument] if Path(argument).is_file() else argument.split(","):
            words = [part] if Path(part).is_file() else part.split()
            names += [word.lower() if word.lower() in CATALOG else word for word in words]
    return tuple(dict.fromkeys(names))


def _split_reporter(show: Callable[..., None]) -> Callable[[int, int], None]:
    """Make `report(done, total)`, whose first call tells how many splits an earlier run left."""
    calls = itertools.count()

    def report(done: int, total: int) -> None:
        is_first = next(calls) == 0
        if is_first and done:
            typer.echo(f"Resuming: {done} of {total} splits are done.", err=True)
        if not is_first or is_terminal():
            show("Splits", done, total)

    return report


def _print_study(result: Study) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    for table in result.tables:
        grid = Table(*map(one_line, table.cells.columns), box=box.SIMPLE_HEAD, pad_edge=False)
        for column in grid.columns:
            column.overflow = "fold"
            column.justify = "left" if column is grid.columns[0] else "right"
        for row in table.cells.to_numpy():
            grid.add_row(*row)
        console.print(table.title, style="bold")
        console.print(table.caption, grid, sep="\n")
    console.print(result.headline, *result.provenance, sep="\n", soft_wrap=True)
