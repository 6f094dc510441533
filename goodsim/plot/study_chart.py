"""The study's accuracies with their intervals: beside the paper's, and against their sizes."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.search import LINEAR
from goodsim.plot import theme
from goodsim.study.chart import AXIS_TITLE, LONGEST_NAME, OURS, THEIRS, StudyChart, accuracy_limits

PAPER_MARK = {"symbol": "line-ns", "size": 15, "line": {"color": palette.ALARM, "width": 2.5}}
# A mean below one landmark is of splits that kept none. A log axis has no room for 0.
SMALLEST_SIZE = 0.8
SIZE_TICKS = (1, 3, 10, 30, 100, 300, 1000)


def study(chart: StudyChart, title: str) -> go.Figure:
    """Draw each classifier's mean accuracy with its interval, beside the paper's."""
    traces, axes = [theme.legend_key(OURS, color=palette.INK)], []
    if chart.has_paper:
        traces.append(theme.legend_key(THEIRS, **PAPER_MARK))
    y = theme.category_axis("", list(map(theme.name, chart.lines)), downward=True)
    for panel, marks in enumerate(chart.panels.values(), start=1):
        place, hover = {"panel": panel, "showlegend": False}, "%{x:.2f}<extra></extra>"
        figures, lines, theirs = list(marks.paper), list(marks.line), f"the paper: {hover}"
        traces.append(theme.markers("paper", figures, lines, PAPER_MARK, theirs, **place))
        for mark in marks.itertuples():
            name, look = theme.text(mark.method), theme.method_marker(mark.look, 9)
            bar = {"array": [mark.half_width], "color": mark.look.colour, "width": 0}
            dot = theme.markers(name, [mark.accuracy], [mark.line], look, f"ours: {hover}", **place)
            traces.append(dot | {"error_x": bar, "cliponaxis": False})
        x = theme.axis(AXIS_TITLE, accuracy_limits(marks), nticks=5, showline=True)
        axes.append((x, y | {"showticklabels": panel == 1, "showgrid": True}))
    layout = _panels(chart, axes, gap=0.04) | {"margin": {"l": 125, "t": 66, "b": 40}}
    height = 110 + 30 * len(chart.lines)
    return theme.figure(title, traces, height=height, legend=theme.TOP_RIGHT_LEGEND, **layout)


def accuracy_against_size(chart: StudyChart) -> go.Figure:
    """Draw each linear classifier's mean accuracy against its mean number of landmarks."""
    traces, axes, in_legend = [], [], set[str]()
    methods = list({name: None for marks in chart.panels.values() for name in marks.method})
    short = dict(zip(methods, theme.short_texts(methods, LONGEST_NAME), strict=True))
    for panel, every in enumerate(chart.panels.values(), start=1):
        marks = every[every.classifier == LINEAR].assign(paper=np.nan)
        for mark in marks.itertuples():
            is_first = mark.method not in in_legend
            traces.append(_size_mark(mark, short[mark.method], panel) | {"showlegend": is_first})
            in_legend.add(mark.method)
        ends = np.log10([0.8 * SMALLEST_SIZE, 1.4 * max([10, *marks["size"]])])
        x = theme.axis("landmarks", ends, type="log", tickvals=SIZE_TICKS, showline=True)
        y = theme.axis(AXIS_TITLE if panel == 1 else "", accuracy_limits(marks), nticks=6)
        axes.append((x, y))
    title = "Accuracy against landmarks, for the linear classifier"
    layout = _panels(chart, axes, gap=0.055) | {"margin": {"l": 56, "t": 96, "b": 40}}
    return theme.figure(title, traces, height=400, legend=theme.LEGEND | {"y": 1.09}, **layout)


def _size_mark(mark: Any, name: str, panel: int) -> theme.Spec:
    x, look = max(mark.size, SMALLEST_SIZE), theme.method_marker(mark.look, 11)
    faint = theme.tint(mark.look.colour, 0.45)
    bar = {"array": [mark.half_width], "color": faint, "width": 0, "thickness": 1.5}
    name, hover = theme.typeset(name), f"%{{y:.2f}} with {mark.size:.3g} landmarks"
    return theme.markers(name, [x], [mark.accuracy], look, hover, panel=panel, error_y=bar)


def _panels(chart: StudyChart, axes: list[tuple[theme.Spec, theme.Spec]], gap: float) -> theme.Spec:
    """Lay the datasets' panels out side by side, each under its title."""
    titles = [f"<b>{theme.text(title)}</b>" for title in chart.panels]
    return theme.panels(titles, axes, theme.side_by_side(len(axes), gap))
