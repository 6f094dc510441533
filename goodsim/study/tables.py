"""The study's tables as text cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from goodsim.datasets.catalog import CATALOG
from goodsim.experiment.scores import REFERENCE, row_name
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.statistics import LEVEL
from goodsim.study import paper, summary
from goodsim.study.protocol import SHAPE_COLUMNS

FAILED = "failed"
SIZE_TITLE = "Table 2, continued: size of the linear classifier"


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    cells: pd.DataFrame
    best: frozenset[tuple[str, str]] = frozenset()  # the best cells, as method and column


def title_of(dataset: str) -> str:
    return CATALOG[dataset].title if dataset in CATALOG else dataset


def study_tables(runs: pd.DataFrame, *, with_paper: bool = True) -> list[Table]:
    cells = summary.cells(runs, with_paper=with_paper)
    linear, voting, references = (
        cells[cells["classifier"] == name] for name in (LINEAR, NEIGHBORS, REFERENCE)
    )
    bracketed = " The paper's figures are in brackets." if cells["paper"].notna().any() else ""
    means = "Mean test accuracy in % ± its standard error over the splits." + bracketed
    if bracketed:
        means += " (!) is more than a point from the paper's."
    sizes = "Mean number of landmarks." + bracketed
    variance = "Variance is the mean share that the components capture." + bracketed
    tables = [
        Table("Table 1: the datasets", variance, _shapes(runs, with_paper)),
        _accuracies("Table 2: accuracy of the linear classifier", means, linear),
        Table(SIZE_TITLE, sizes, _by_dataset(linear, _size), _best(linear, "size", "min")),
        _accuracies("Table 3: accuracy of 3-NN", means, voting),
    ]
    if len(references):
        caption = "Tuned on the same folds. The paper has none."
        tables.append(_accuracies("Reference classifiers", caption, references))
    tables.append(_paired_differences(runs))
    has_note, has_failed = runs["notes"].notna() & runs["notes"].ne(""), runs["accuracy"].isna()
    if len(noted := runs[has_note & ~has_failed]):
        caption = "These splits are counted in the means above."
        tables.append(_first_notes("Splits with a caveat", caption, noted))
    if has_failed.any():
        caption = "Its means above are over its other splits."
        tables.append(_first_notes("Splits in which a method failed", caption, runs[has_failed]))
    return tables


def _accuracies(title: str, caption: str, cells: pd.DataFrame) -> Table:
    return Table(title, caption, _by_dataset(cells, _accuracy), _best(cells, "accuracy", "max"))


def _paired_differences(runs: pd.DataFrame) -> Table:
    tests = summary.differences(runs)
    tests["method"] = [f"K_A − {row_name(it.method, it.classifier)}" for it in tests.itertuples()]
    caption = (
        "K_A less its rival, in points ± the standard error corrected for overlapping splits "
        "(Nadeau and Bengio). p is after Holm's correction within the dataset; * is below 0.05."
    )
    return Table("Paired differences", caption, _by_dataset(tests, _difference))


def _first_notes(title: str, caption: str, runs: pd.DataFrame) -> Table:
    notes = runs.groupby(summary.CELL, sort=False)["notes"]
    first = notes.agg(**{"splits": "count", "first note": "first"}).reset_index()
    return Table(title, f"{caption} runs.csv has every note.", first.astype(str))


def _best(cells: pd.DataFrame, measure: str, extreme: str) -> frozenset[tuple[str, str]]:
    """Find the best methods on each dataset. Values that are printed alike are tied."""
    shown = cells[measure].map(lambda value: float(f"{value:.2f}"))
    best = cells[shown == shown.groupby(cells["dataset"]).transform(extreme)]
    return frozenset(zip(best["method"], best["dataset"].map(title_of), strict=True))


def _by_dataset(rows: pd.DataFrame, cell: Callable[[Any], str]) -> pd.DataFrame:
    columns: dict[str, dict[str, str]] = {}
    for row in rows.itertuples():
        columns.setdefault(title_of(row.dataset), {})[row.method] = cell(row)
    return pd.DataFrame(columns).fillna(FAILED).reset_index(names="method", allow_duplicates=True)


def _with_paper(ours: str, theirs: float | None, style: str = ".2f") -> str:
    return ours if pd.isna(theirs) else f"{ours} [{theirs:{style}}]"


def _with_error(value: str, error: float) -> str:
    return value if pd.isna(error) else f"{value} ± {error:.2f}"


def _accuracy(cell: Any) -> str:
    if not cell.splits:
        return FAILED
    shown = _with_paper(_with_error(f"{cell.accuracy:.2f}", cell.error), cell.paper)
    return f"{shown} (!)" if abs(cell.accuracy - cell.paper) > 1 else shown


def _size(cell: Any) -> str:
    return _with_paper(f"{cell.size:.2f}", cell.paper_size) if cell.splits else FAILED


def _difference(test: Any) -> str:
    shown = _with_error(f"{round(test.difference, 2) + 0.0:+.2f}".replace("-", "−"), test.error)
    if pd.isna(test.p_holm):
        return shown
    p = "p < 0.001" if test.p_holm < 0.001 else f"p = {test.p_holm:.2g}"
    return f"{shown}, {p}{' *' if test.p_holm < LEVEL else ''}"


def _shapes(runs: pd.DataFrame, with_paper: bool) -> pd.DataFrame:
    columns = {}
    for dataset, part in runs.groupby("dataset", sort=False):
        theirs = paper.SHAPES.get(dataset if with_paper else "", (None,) * len(SHAPE_COLUMNS))
        column = {
            name.replace("_", " "): _with_paper(f"{part[name].mean():.6g}", figure, "d")
            for name, figure in zip(SHAPE_COLUMNS, theirs, strict=True)
        }
        stated = " [over 90]" if theirs[0] else ""
        column["variance, %"] = f"{100 * part['variance'].mean():.1f}{stated}"
        columns[title_of(dataset)] = column | {"splits": str(part["split"].nunique())}
    return pd.DataFrame(columns).reset_index(names="")
