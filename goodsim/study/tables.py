"""The study's tables as text cells, and as Markdown and LaTeX."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from goodsim.datasets.catalog import CATALOG
from goodsim.evaluation.scores import REFERENCE
from goodsim.evaluation.statistics import LEVEL
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.study import paper, summary


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    cells: pd.DataFrame


def title_of(dataset: str) -> str:
    return CATALOG[dataset].title if dataset in CATALOG else dataset


def study_tables(runs: pd.DataFrame, *, with_paper: bool = True) -> list[Table]:
    cells = summary.cells(runs, with_paper=with_paper)
    linear, voting, references = (
        cells[cells["classifier"] == name] for name in (LINEAR, NEIGHBORS, REFERENCE)
    )
    bracketed = " The paper's figures are in brackets." if cells["paper"].notna().any() else ""
    means = "Mean test accuracy in % ± its standard error over the splits." + bracketed
    means += " (!) is more than a point from the paper's." * bool(bracketed)
    tables = [
        Table(
            "Table 1: the datasets",
            "Variance is the mean share that the components capture." + bracketed,
            _shapes(runs, with_paper),
        ),
        Table("Table 2: accuracy of the linear classifier", means, _across(linear, _accuracy)),
        Table(
            "Table 2, continued: size of the linear classifier",
            "Mean number of landmarks." + bracketed,
            _across(linear, _size),
        ),
        Table("Table 3: accuracy of 3-NN", means, _across(voting, _accuracy)),
    ]
    if len(references):
        caption = "Tuned on the same folds. The paper has none."
        tables.append(Table("Reference classifiers", caption, _across(references, _accuracy)))
    tests = summary.differences(runs)
    like_for_like = tests["classifier"] != REFERENCE
    tests.loc[like_for_like, "method"] += ", " + tests.loc[like_for_like, "classifier"]
    caption = (
        "K_A less its rival, in points ± the standard error corrected for overlapping splits "
        "(Nadeau and Bengio). p is after Holm's correction within the dataset; * is below 0.05."
    )
    tests["method"] = "K_A − " + tests["method"]
    tables.append(Table("Paired differences", caption, _across(tests, _difference)))
    noted = runs[runs["notes"].notna() & runs["notes"].ne("")]
    if len(noted):
        first = noted.groupby(summary.CELL, sort=False)["notes"].agg(splits="count", first="first")
        caption = "These splits are counted in the means above. runs.csv has every note."
        tables.append(Table("Splits with a caveat", caption, first.reset_index().astype(str)))
    return tables


def _across(rows: pd.DataFrame, cell: Callable[[Any], str]) -> pd.DataFrame:
    columns: dict[str, dict[str, str]] = {}
    for row in rows.itertuples():
        columns.setdefault(title_of(row.dataset), {})[row.method] = cell(row)
    return pd.DataFrame(columns).reset_index(names="method")


def _beside(ours: str, theirs: float | None, style: str = ".2f") -> str:
    return ours if pd.isna(theirs) else f"{ours} [{theirs:{style}}]"


def _with_error(value: str, error: float) -> str:
    return value if pd.isna(error) else f"{value} ± {error:.2f}"


def _accuracy(cell: Any) -> str:
    shown = _beside(_with_error(f"{cell.accuracy:.2f}", cell.error), cell.paper)
    return shown + " (!)" * bool(abs(cell.accuracy - cell.paper) > 1)


def _size(cell: Any) -> str:
    return _beside(f"{cell.size:.2f}", cell.paper_size)


def _difference(test: Any) -> str:
    shown = _with_error(f"{round(test.difference, 2) + 0.0:+.2f}", test.error)
    if pd.isna(test.p_holm):
        return shown
    p = "p < 0.001" if test.p_holm < 0.001 else f"p = {test.p_holm:.2g}"
    return f"{shown}, {p}{' *' if test.p_holm < LEVEL else ''}"


def _shapes(runs: pd.DataFrame, with_paper: bool) -> pd.DataFrame:
    names = ("training_rows", "test_rows", "attributes", "components")
    columns = {}
    for dataset, part in runs.groupby("dataset", sort=False):
        theirs = paper.SHAPES.get(dataset if with_paper else "", (None,) * len(names))
        column = {
            name.replace("_", " "): _beside(f"{part[name].mean():.6g}", figure, "d")
            for name, figure in zip(names, theirs, strict=True)
        }
        stated = " [over 90]" if theirs[0] else ""
        column["variance, %"] = f"{100 * part['variance'].mean():.1f}{stated}"
        columns[title_of(dataset)] = column | {"splits": str(part["split"].nunique())}
    return pd.DataFrame(columns).reset_index(names="")


def _lines(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    return [list(map(escape, row)) for row in (table.cells.columns, *table.cells.to_numpy())]


def as_markdown(tables: Sequence[Table], provenance: Sequence[str]) -> str:
    def escape(words: str) -> str:
        return re.sub(r"([\\|*<>$`&]|\](?=\())", r"\\\1", words)

    parts = ["# The study", *map(escape, provenance)]
    for table in tables:
        head, *body = _lines(table, escape)
        rule = ["---", *["---:"] * (len(head) - 1)]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
        parts += [f"## {table.title}", escape(table.caption), grid]
    return "\n\n".join(parts) + "\n"


_GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "λ": "lambda",
    "μ": "mu",
    "σ": "sigma",
    "τ": "tau",
}
_LATEX = {
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
    **{
        "K_A": "$K_A$",
        "K_I": "$K_I$",
        "±": r"$\pm$",
        "−": "$-$",
        "<": "$<$",
        ">": "$>$",
        "--": "-{}-",
    },
    **{letter: f"$\\{name}$" for letter, name in _GREEK.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
}


def as_latex(tables: Sequence[Table], provenance: Sequence[str]) -> str:
    """Tables to \\input; they need no package."""

    def escape(words: str) -> str:
        signs = "|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True)))
        return re.sub(signs, lambda found: _LATEX[found[0]], words)

    lines = [f"% {line}" for line in provenance]
    for table in tables:
        head, *body = (" & ".join(row) + r" \\" for row in _lines(table, escape))
        title = re.sub(r"^Table [^:]*: (.)", lambda found: found[1].upper(), table.title)
        lines += [
            "",
            r"\begin{table}[ht]\centering\scriptsize",
            rf"\caption{{{escape(title)}. {escape(table.caption)}}}",
            rf"\begin{{tabular}}{{l{'r' * (table.cells.shape[1] - 1)}}}",
            *(r"\hline", head, r"\hline", *body, r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
