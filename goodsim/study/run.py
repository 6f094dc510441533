"""Running a whole study, and writing its files."""

import html
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from goodsim import rules
from goodsim.datasets.catalog import CATALOG, PAPER_SETS
from goodsim.datasets.dataset import Dataset
from goodsim.errors import warn
from goodsim.files import as_csv, write_atomically
from goodsim.jobs import checkpoint
from goodsim.methods.catalog import Catalog
from goodsim.progress import long_call
from goodsim.study import captions, summary
from goodsim.study.chart import chart_files
from goodsim.study.folder import StudyFolder, runs_table
from goodsim.study.options import Options
from goodsim.study.protocol import SplitJob, random_split
from goodsim.study.tables import Table, study_tables
from goodsim.study.typesetting import as_latex, as_markdown
from goodsim.study.workers import run_locally, run_on_cluster
from goodsim.text import html_table


@dataclass(frozen=True, repr=False, eq=False)
class Study:
    """A study's results. The fields from `tables` on are private."""

    runs: pd.DataFrame
    headline: str
    tables: list[Table]
    provenance: list[str]

    def __repr__(self) -> str:
        tables = (
            f"{each.title}\n{each.cells.to_string(index=False)}\n{each.caption}"
            for each in self.tables
        )
        return "\n\n".join([self.headline, *tables])

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.headline)}</p>" + "".join(
            f"<h4>{html.escape(each.title)}</h4>"
            + html_table(each.cells.columns, each.cells.to_numpy(), [each.caption])
            for each in self.tables
        )


def run_study(
    datasets: Sequence[str | os.PathLike[str] | Dataset] = PAPER_SETS,
    *,
    similarities: Mapping[str, Any] | None = None,
    rivals: Sequence[str] = (),
    splits: int = 100,
    seed: int = 0,
    protocol: str = "paper",
    out: str | os.PathLike[str] | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> Study:
    """Compare similarities over many random 70/30 splits, as `goodsim study` does.

    In each split, every method chooses its λ and its parameters on the training rows alone.

    Parameters
    ----------
    datasets : list of str, path or Dataset, default=("breast", "ionosphere", "rings", "pima")
        Names of bundled sets, files to read, or your own tables.
    similarities : dict, default=None
        Your own, by name, beside the paper's four: each an object with `fit` and `similarity`, a
        scikit-learn transformer, a function of two sets of rows, or a `Method`. Where one fails,
        its rows have no accuracy, and a warning says why.
    rivals : list of str, default=()
        Any of "ITML", "NCA" and "OASIS", and K_A under other penalties: "K_A-symmetric",
        "K_A-diagonal", "K_A-identity" and "K_A-sparse".
    splits : int, default=100
        How many splits of each dataset.
    seed : int, default=0
        Draws the splits.
    protocol : {"paper", "tuned"}, default="paper"
        "paper" chooses on one 70/30 cut of the training rows. "tuned" chooses on ten folds, and
        adds reference classifiers.
    out : path, default=None
        A folder for the tables, the chart and each split's results. A study there is resumed.
    n_jobs : int, default=-1
        How many processes; -1 is one for each core. Results do not depend on it.
    scheduler : str, default=None
        The address of a Dask scheduler, to run the splits on its workers.

    Returns
    -------
    study : Study
        Its `runs` is runs.csv as a DataFrame, with a row for each dataset, split, method and
        classifier, and its `headline` says what was found. Printed, it shows the tables.

    References
    ----------
    A. Bellet, A. Habrard and M. Sebban, "Similarity Learning for Provably Accurate Sparse Linear
    Classification", ICML 2012 (arXiv:1206.6476), for the protocol.

    Examples
    --------
    >>> from goodsim import load_dataset, run_study
    >>> cubic = {"Cubic": lambda X, Y: (X @ Y.T + 1) ** 3}
    >>> study = run_study([load_dataset("xor", size=80)], similarities=cubic, splits=2, n_jobs=1)
    >>> study.runs["method"].unique().tolist()
    ['K_A', 'K_I', 'LMNN', 'LMNN-KPCA', 'Cubic']
    """
    rules.NAMES.check("rivals", rivals)
    listed = [datasets] if isinstance(datasets, str | os.PathLike | Dataset) else datasets
    sets, catalog = tuple(map(_dataset_option, listed)), Catalog.of(similarities)
    options = Options(sets, splits, seed, protocol=protocol, rivals=tuple(rivals), catalog=catalog)
    with long_call("Running the study") as report:
        return run_with_options(
            options,
            out=None if out is None else Path(out),
            n_jobs=n_jobs,
            scheduler=scheduler,
            report=lambda done, total: report(done / total),
        )


def _dataset_option(given: object) -> str | Dataset:
    if isinstance(given, Dataset):
        return given
    if not isinstance(given, str | os.PathLike):
        kind = type(given).__name__
        raise TypeError(f"A dataset is a name, a path or a Dataset(X, y), not a {kind}.")
    is_bundled = isinstance(given, str) and given.lower() in CATALOG
    return str(given).lower() if is_bundled else os.fspath(given)


def run_with_options(
    options: Options,
    *,
    out: Path | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> Study:
    """Run the splits that `out` lacks. `report` gets the number that are done, and of all."""
    methods, jobs = options.methods, options.jobs()
    folder = StudyFolder.open(out, options) if out else None
    found = [folder.load(job.name, job.index) if folder else [] for job in jobs]
    waiting = [job for job, rows in zip(jobs, found, strict=True) if not rows]
    finished = [rows for rows in found if rows]
    report(len(finished), len(jobs))
    if waiting:
        results = run_on_cluster(waiting, scheduler) if scheduler else run_locally(waiting, n_jobs)
        with closing(results):
            for rows in results:
                checkpoint()
                if folder:
                    folder.save(rows)
                finished.append(rows)
                report(len(finished), len(jobs))

    runs = runs_table([row for rows in finished for row in rows], tuple(options.tables))
    for failure in captions.failures(runs):
        warn(failure)
    versions = tuple(sorted({rows[0]["versions"] for rows in finished}))
    provenance = [f"Command: {options.command}", *(f"Versions: {each}" for each in versions)]
    if len(versions) > 1:
        provenance.append("The splits were computed under different versions, which may disagree.")
    study = Study(runs, captions.findings(runs, options.protocol), study_tables(runs), provenance)
    if folder:
        replace(folder, versions=versions).write_manifest()
        files = {
            "runs.csv": as_csv(runs),
            "split_rows.csv": as_csv(split_rows_table(jobs)),
            "tables.md": as_markdown(study.tables, provenance),
            "tables.tex": as_latex(study.tables, provenance),
        }
        for name, content in (files | chart_files(summary.cells(runs), methods)).items():
            write_atomically(folder.path / name, content)
    return study


def split_rows_table(jobs: Sequence[SplitJob]) -> pd.DataFrame:
    """List each split's training and test rows, as positions from 0 with spaces between."""
    rows = []
    for job in jobs:
        split, _ = random_split(job)
        train, test = (" ".join(map(str, part)) for part in (split.train, split.test))
        rows.append((job.name, job.index, train, test))
    return pd.DataFrame(rows, columns=["dataset", "split", "train", "test"])
