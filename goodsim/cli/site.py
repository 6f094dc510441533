from pathlib import Path
from typing import Annotated

import typer

from goodsim.cli.failures import failures_explained
from goodsim.cli.flags import flag
from goodsim.cli.progress import shown_progress
from goodsim.lessons.files import check_lessons, course_files
from goodsim.site.building import build_site
from goodsim.site.pages import INDEX
from goodsim.site.solving import PLAYGROUND_SETS

OwnLessons = Annotated[Path | None, flag("A folder of your own lessons, in Markdown.", "DIR")]
SiteFolder = Annotated[Path, flag("A new or empty folder, or one that this wrote.", "DIR")]


def site(out: SiteFolder, lessons: OwnLessons = None) -> None:
    """Write the lessons and a playground as static files, which need no server."""
    with failures_explained(out):
        if lessons is not None:
            check_lessons(lessons)
        with shown_progress() as report:
            built = build_site(out, course_files(lessons), PLAYGROUND_SETS, report)
    for warning in built.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    way_on = f"Open {out / INDEX} in a browser, or copy the folder to any web host."
    typer.echo(f"Wrote {built.n_bytes / 1e6:.1f} MB. {way_on}")
