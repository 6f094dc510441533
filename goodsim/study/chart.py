"""The study's chart: a panel for each dataset, and a line for each classifier.

The Study page draws it with Plotly. Its files are drawn by Matplotlib, which needs no browser.
"""

import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from goodsim import palette
from goodsim.experiment.scores import REFERENCE, row_name
from goodsim.experiment.search import CLASSIFIERS
from goodsim.methods.catalog import COMMONER, REFERENCES
from goodsim.methods.description import Description
from goodsim.methods.looks import REFERENCE_LOOK
from goodsim.study.tables import title_of
from goodsim.text import short_names

OURS, THEIRS = "measured, with its 95 % interval", "the paper's"
AXIS_TITLE = "test accuracy, %"
MOST_PANELS_ACROSS = 4
LONGEST_NAME = 24
# Matplotlib's name for each of Plotly's symbols.
_MARKERS = {
    **{"circle": "o", "star": "*", "square": "s", "diamond": "D", "cross": "P", "x": "X"},
    **{"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"},
    **{"pentagon": "p", "hexagon": "h", "hourglass": "d"},
    **{"hexagram": (6, 1, 0), "bowtie": (4, 1, 45), "diamond-tall": "d", "octagon": "8"},
    "star-triangle-up": (3, 1, 0),
}
_PAPER_MARK: Any = {"marker": "|", "ms": 11, "mew": 1.8, "color": palette.ALARM, "ls": ""}
# Text stays text, and the same results give the same bytes.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "goodsim", "pdf.fonttype": 42}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class StudyChart:
    lines: list[str]
    # By title: the dataset's rows of `summary.cells`, each with its `line` and its `look`.
    panels: dict[str, pd.DataFrame]
    has_paper: bool


def study_chart(
    cells: pd.DataFrame, datasets: Iterable[str], methods: Sequence[Description]
) -> StudyChart:
    looks = {method.name: method.look for method in methods}
    lines = [(name, classifier) for classifier in CLASSIFIERS for name in looks]
    if (cells["classifier"] == REFERENCE).any():
        # Always guessing the larger class is left to the tables. It would squash the rest.
        lines += [(name, REFERENCE) for name in REFERENCES if name != COMMONER]
    marks = cells[(cells["method"] != COMMONER) & (cells["splits"] > 0)].fillna({"half_width": 0})
    marks["line"] = [lines.index((mark.method, mark.classifier)) for mark in marks.itertuples()]
    marks["look"] = [looks.get(name, REFERENCE_LOOK) for name in marks["method"]]
    short = short_names((name for name, _ in lines), 30)
    names = [row_name(name, classifier) for name, (_, classifier) in zip(short, lines, strict=True)]
    panels = {name: marks[marks["dataset"] == name] for name in datasets}
    titles = short_names(map(title_of, panels), LONGEST_NAME)
    has_paper = bool(marks["paper"].notna().any())
    return StudyChart(names, dict(zip(titles, panels.values(), strict=True)), has_paper)


def accuracy_limits(marks: pd.DataFrame) -> tuple[float, float]:
    """Give a range of accuracy that holds these marks, their intervals and the paper's figures."""
    if marks.empty:
        return 50, 100
    ends = [marks.accuracy - marks.half_width, marks.accuracy + marks.half_width, marks.paper]
    return max(0, np.floor(np.nanmin(ends) - 0.5)), min(100.3, np.ceil(np.nanmax(ends) + 0.5))


def chart_files(cells: pd.DataFrame, methods: Sequence[Description]) -> dict[str, bytes]:
    """Draw chart.svg and chart.pdf."""
    from matplotlib import figure, lines, rc_context  # slow to load, and needed only here

    chart, files = study_chart(cells, cells["dataset"].unique(), methods), {}
    across = min(len(chart.panels), MOST_PANELS_ACROSS)
    down = math.ceil(len(chart.panels) / across)
    with rc_context(_STYLE | {"font.size": 9}):
        size = (2.4 + 1.9 * across, 0.4 + down * (0.8 + 0.22 * len(chart.lines)))
        page = figure.Figure(figsize=size, layout="constrained")
        for position, (title, marks) in enumerate(chart.panels.items()):
            axes = page.add_subplot(down, across, position + 1)
            _draw_panel(axes, title, marks, chart.lines)
            axes.tick_params(left=False, labelleft=position % across == 0)
        keys = [lines.Line2D([], [], marker="o", color=palette.INK, label=OURS)]
        if chart.has_paper:
            keys.append(lines.Line2D([], [], label=THEIRS, **_PAPER_MARK))
        page.legend(handles=keys, loc="outside upper right", ncols=2, frameon=False)
        for kind, metadata in _NO_DATE.items():
            page.savefig(content := io.BytesIO(), format=kind, metadata=metadata)
            files[f"chart.{kind}"] = content.getvalue()
    return files


def _draw_panel(axes: Any, title: str, marks: pd.DataFrame, lines: list[str]) -> None:
    for mark in marks.itertuples():
        axes.plot(mark.paper, mark.line, **_PAPER_MARK)
        look = {"marker": _MARKERS.get(mark.look.symbol, "o"), "color": mark.look.colour}
        axes.errorbar(mark.accuracy, mark.line, xerr=mark.half_width, **look)
    axes.set(xlim=accuracy_limits(marks), xlabel=AXIS_TITLE, axisbelow=True)
    axes.set_title(_typeset(title), fontsize=9, fontweight="bold")
    axes.locator_params(axis="x", nbins=4, integer=True)
    axes.grid(color=palette.INK, alpha=0.2)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.set_yticks(range(len(lines)), list(map(_typeset, lines)))
    axes.set_ylim(len(lines) - 0.5, -0.5)


def _typeset(words: str) -> str:
    """Give K_A and its like their subscripts, and escape a user's dollar signs."""
    return re.sub(r"\bK_([AIM])\b", r"$\\mathregular{K_\1}$", words.replace("$", r"\$"))
