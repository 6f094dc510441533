"""The study's chart as files for a paper. Matplotlib draws them, since Plotly needs a browser."""

import io
import math
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from goodsim import palette
from goodsim.methods.description import Description
from goodsim.study.chart import AXIS_TITLE, MOST_PANELS_ACROSS, OURS, THEIRS, Panel, study_chart

# Matplotlib's name for each of Plotly's symbols.
_MARKERS = {
    **{"circle": "o", "star": "*", "square": "s", "diamond": "D", "cross": "P", "x": "X"},
    **{"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"},
    **{"pentagon": "p", "hexagon": "h", "hourglass": "d"},
    **{"hexagram": (6, 1, 0), "bowtie": (4, 1, 45), "diamond-tall": "d", "octagon": "8"},
    "star-triangle-up": (3, 1, 0),
}
_PAPER_MARK: dict[str, Any] = {
    "marker": "|",
    "markersize": 11,
    "markeredgewidth": 1.8,
    "color": palette.ALARM,
    "linestyle": "",
}
# Text stays text, and the same results give the same bytes.
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "goodsim",
    "pdf.fonttype": 42,
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def chart_files(cells: pd.DataFrame, methods: Sequence[Description]) -> dict[str, bytes]:
    """chart.svg and chart.pdf."""
    chart = study_chart(cells, cells["dataset"].unique(), methods)
    across = min(len(chart.panels), MOST_PANELS_ACROSS)
    down = math.ceil(len(chart.panels) / across)
    with rc_context(_STYLE):
        size = (2.4 + 1.9 * across, 0.4 + down * (0.8 + 0.22 * len(chart.lines)))
        figure = Figure(figsize=size, layout="constrained")
        for position, panel in enumerate(chart.panels):
            axes = figure.add_subplot(down, across, position + 1)
            _draw_panel(axes, panel)
            axes.set_yticks(range(len(chart.lines)), list(map(_typeset, chart.lines)))
            axes.set_ylim(len(chart.lines) - 0.5, -0.5)
            axes.tick_params(left=False, labelleft=position % across == 0)
        keys = [Line2D([], [], marker="o", color=palette.INK, label=OURS)]
        if chart.has_paper:
            keys.append(Line2D([], [], label=THEIRS, **_PAPER_MARK))
        figure.legend(handles=keys, loc="outside upper right", ncols=2, frameon=False)
        files = {}
        for kind, metadata in _NO_DATE.items():
            content = io.BytesIO()
            figure.savefig(content, format=kind, metadata=metadata)
            files[f"chart.{kind}"] = content.getvalue()
    return files


def _draw_panel(axes: Axes, panel: Panel) -> None:
    for mark in panel.marks:
        axes.plot(mark.paper, mark.line, **_PAPER_MARK)
        marker = _MARKERS.get(mark.look.symbol, "o")
        axes.errorbar(
            mark.accuracy, mark.line, xerr=mark.half_width, marker=marker, color=mark.look.colour
        )
    axes.set(xlim=panel.limits, xlabel=AXIS_TITLE, axisbelow=True)
    axes.set_title(_typeset(panel.title), fontsize=9, fontweight="bold")
    axes.locator_params(axis="x", nbins=4, integer=True)
    axes.grid(color=palette.INK, alpha=0.2)
    axes.spines[["top", "right", "left"]].set_visible(False)


def _typeset(words: str) -> str:
    """With subscripts. A user's dollar sign must not open mathematics."""
    return re.sub(r"\bK_([AI])\b", r"$\\mathregular{K_\1}$", words.replace("$", r"\$"))
