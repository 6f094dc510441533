"""The study's accuracies with their intervals: beside the paper's, and against their sizes."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.search import LINEAR
from goodsim.plot import theme
from goodsim.study.chart import AXIS_TITLE, LONGEST_NAME, OURS, THEIRS, Mark, Panel, StudyChart

PAPER_MARK = {"symbol": "line-ns", "size": 15, "line": {"color": palette.ALARM, "width": 2.5}}
GAP, WIDE_GAP = 0.04, 0.055
# A mean below one landmark is of splits that kept none. A log axis has no room for 0.
SMALLEST_SIZE = 0.8


def study(chart: StudyChart, title: str) -> go.Figure:
    traces = [theme.legend_key(OURS, color=palette.INK)]
    if chart.has_paper:
        traces.append(theme.legend_key(THEIRS, **PAPER_MARK))
    headings, width = [], (1 + GAP) / len(chart.panels)
    layout: theme.Spec = {}
    for number, panel in enumerate(chart.panels, start=1):
        shared = theme.on_axes(number) | {"type": "scatter", "mode": "markers", "showlegend": False}
        papers = {
            "x": [mark.paper for mark in panel.marks],
            "y": [mark.line for mark in panel.marks],
        }
        hover = "the paper: %{x:.2f}<extra></extra>"
        traces.append(
            shared | papers | {"name": "paper", "marker": PAPER_MARK, "hovertemplate": hover}
        )
        traces += [shared | _ours(mark) for mark in panel.marks]
        domain = ((number - 1) * width, min(1.0, number * width - GAP))
        headings.append(theme.label(f"<b>{theme.text(panel.title)}</b>", sum(domain) / 2, 1))
        y = {
            "range": (len(chart.lines) - 0.5, -0.5),
            "tickvals": np.arange(len(chart.lines)),
            "ticktext": list(map(theme.name, chart.lines)),
            "showticklabels": number == 1,
        }
        x = {"domain": domain, "range": panel.limits, "title": {"text": AXIS_TITLE}, "nticks": 5}
        layout |= theme.axes(number, x | {"showline": True}, y)
    return theme.figure(
        title,
        traces,
        height=110 + 30 * len(chart.lines),
        margin={"l": 125, "r": 14, "t": 66, "b": 40},
        legend=theme.TOP_RIGHT_LEGEND,
        annotations=headings,
        **layout,
    )


def _ours(mark: Mark) -> theme.Spec:
    return {
        "name": theme.text(mark.method),
        "x": [mark.accuracy],
        "y": [mark.line],
        "marker": {"color": mark.look.colour, "symbol": mark.look.symbol, "size": 9},
        "cliponaxis": False,
        "error_x": {"array": [mark.half_width], "color": mark.look.colour, "width": 0},
        "hovertemplate": "ours: %{x:.2f}<extra></extra>",
    }


def accuracy_against_size(chart: StudyChart) -> go.Figure:
    """Draw each linear classifier's mean accuracy against its mean number of landmarks."""
    traces, headings, width = [], [], (1 + WIDE_GAP) / len(chart.panels)
    layout: theme.Spec = {}
    in_legend: set[str] = set()
    methods = list({mark.method: None for panel in chart.panels for mark in panel.marks})
    short = dict(zip(methods, theme.short_texts(methods, LONGEST_NAME), strict=True))
    for number, panel in enumerate(chart.panels, start=1):
        marks = [replace(mark, paper=np.nan) for mark in panel.marks if mark.classifier == LINEAR]
        for mark in marks:
            shown = {"showlegend": mark.method not in in_legend, "type": "scatter"}
            traces.append(theme.on_axes(number) | shown | _sized(mark, short[mark.method]))
            in_legend.add(mark.method)
        domain = ((number - 1) * width, min(1.0, number * width - WIDE_GAP))
        headings.append(theme.label(f"<b>{theme.text(panel.title)}</b>", sum(domain) / 2, 1))
        largest = max([10, *(mark.size for mark in marks)])
        x = {
            "domain": domain,
            "type": "log",
            "range": np.log10([0.8 * SMALLEST_SIZE, 1.4 * largest]),
            "tickvals": (1, 3, 10, 30, 100, 300, 1000),
            "title": {"text": "landmarks"},
            "showline": True,
        }
        y = {"title": {"text": AXIS_TITLE if number == 1 else ""}, "nticks": 6}
        layout |= theme.axes(number, x, y | {"range": Panel(panel.title, marks).limits})
    return theme.figure(
        "Accuracy against landmarks, for the linear classifier",
        traces,
        height=400,
        margin={"l": 56, "r": 14, "t": 96, "b": 40},
        legend=theme.LEGEND | {"y": 1.09},
        annotations=headings,
        **layout,
    )


def _sized(mark: Mark, name: str) -> theme.Spec:
    faint = theme.tint(mark.look.colour, 0.45)
    return {
        "name": theme.typeset(name),
        "mode": "markers",
        "x": [max(mark.size, SMALLEST_SIZE)],
        "y": [mark.accuracy],
        "marker": {"color": mark.look.colour, "symbol": mark.look.symbol, "size": 11},
        "error_y": {"array": [mark.half_width], "color": faint, "width": 0, "thickness": 1.5},
        "hovertemplate": f"%{{y:.2f}} with {mark.size:.3g} landmarks",
    }
