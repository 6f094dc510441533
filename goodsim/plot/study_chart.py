"""The study's cells: our figure, its interval and the paper's."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.plot import theme
from goodsim.study.chart import AXIS_TITLE, OURS, THEIRS, Mark, StudyChart

PAPER_MARK = {"symbol": "line-ns", "size": 15, "line": {"color": palette.ALARM, "width": 2.5}}
GAP = 0.04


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
        "error_x": {"array": [mark.half_width], "color": mark.look.colour, "width": 0},
        "hovertemplate": "ours: %{x:.2f}<extra></extra>",
    }
