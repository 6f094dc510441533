"""A whole study, from its options to its files."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from goodsim.files import as_csv, write_atomically
from goodsim.study.folder import (
    StudyFolder,
    runs_table,
)
from goodsim.study.options import Options
from goodsim.study.tables import Table, as_latex, as_markdown, study_tables
from goodsim.study.workers import run_locally, run_on_cluster


@dataclass(frozen=True)
class Study:
    runs: pd.DataFrame
    tables: list[Table]
    provenance: list[str]


def run_study(
    options: Options,
    *,
    out: Path | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> Study:
    """`report` hears how many splits are done, first with those found in `out`."""
    jobs = options.jobs()
    folder = StudyFolder.open(out, options) if out else None
    found = [folder.load(job.name, job.index) if folder else [] for job in jobs]
    waiting = [job for job, rows in zip(jobs, found, strict=True) if not rows]
    finished = [rows for rows in found if rows]
    report(len(finished), len(jobs))
    if waiting:
        arrivals = run_on_cluster(waiting, scheduler) if scheduler else run_locally(waiting, n_jobs)
        with closing(arrivals):
            for rows in arrivals:
                if folder:
                    folder.save(rows)
                finished.append(rows)
                report(len(finished), len(jobs))

    runs = runs_table([row for rows in finished for row in rows], tuple(options.tables))
    versions = tuple(sorted({rows[0]["versions"] for rows in finished}))
    provenance = [f"Command: {options.command}", *(f"Versions: {each}" for each in versions)]
    if len(versions) > 1:
        provenance.append("The splits were computed under different versions, which may disagree.")
    study = Study(runs, study_tables(runs), provenance)
    if folder and out:
        folder.note_versions(versions)
        write_atomically(out / "runs.csv", as_csv(runs))
        write_atomically(out / "tables.md", as_markdown(study.tables, provenance))
        write_atomically(out / "tables.tex", as_latex(study.tables, provenance))
    return study
