"""The methods side by side, one panel each."""

import math
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.comparison import Comparison
from goodsim.plot import theme
from goodsim.plot.decision_chart import decision_axes, decision_keys, decision_panel
from goodsim.plot.margins_chart import class_bars, share_axis
from goodsim.plot.matrix_chart import FRAME, colour_bar, heatmap, matrix_axes, similarity_heatmap
from goodsim.plot.theme import Spec
from goodsim.views.decision import decision_view
from goodsim.views.margins import MARGIN_EDGES, class_histograms
from goodsim.views.matrix import SimilarityView, matrix_view

GAP = 0.03
MOST_ACROSS = 5
# In pixels.
PANEL_HEIGHT, ROW_GAP, TOP, BOTTOM = 200, 72, 76, 38


def _figure(
    result: Comparison,
    title: str,
    traces: list[Spec],
    axes: list[tuple[Spec, Spec]],
    suffixes: Mapping[str, str] | None = None,
    **layout: Any,
) -> go.Figure:
    """Lay the methods' panels out in rows, each under its name. `axes` has each one's x and y."""
    n_rows = math.ceil(len(axes) / MOST_ACROSS)
    columns = theme.side_by_side(math.ceil(len(axes) / n_rows), GAP)
    height = n_rows * (PANEL_HEIGHT + ROW_GAP) - ROW_GAP
    short = dict(zip(result.compared, theme.short_texts(result.compared, 20), strict=True))
    headings = []
    for position, (name, (x, y)) in enumerate(zip(result.methods, axes, strict=True)):
        row, column = divmod(position, len(columns))
        top = height - row * (PANEL_HEIGHT + ROW_GAP)
        across, up = columns[column], ((top - PANEL_HEIGHT) / height, top / height)
        bare = {"title": {"text": ""}, "showticklabels": False} if column else {}
        layout |= theme.axes(position + 1, x | {"domain": across}, y | bare | {"domain": up})
        words = f"<b>{theme.typeset(short[name])}{suffixes[name] if suffixes else ''}</b>"
        font = {"size": 13, "color": result.compared[name].look.colour}
        headings.append(theme.label(words, sum(across) / 2, up[1], font=font))
    return theme.figure(
        title,
        traces,
        height=TOP + height + BOTTOM,
        annotations=headings,
        margin={"r": 8, "t": TOP, "b": BOTTOM},
        legend=theme.TOP_RIGHT_LEGEND | {"y": 1 + 22 / height},
        **layout,
    )


def boundaries(result: Comparison) -> go.Figure:
    views = [decision_view(shown) for shown in result.methods.values()]
    traces, shapes, axes = decision_keys(views, result.classes), [], []
    for panel, view in enumerate(views, start=1):
        marks, regions = decision_panel(view, result.classes, panel, scale=0.75)
        traces += marks
        shapes += regions
        axes.append(decision_axes(view, panel))
    title = "The linear classifiers' boundaries" + theme.against_the_rest(result)
    return _figure(result, title, traces, axes, shapes=shapes)


def matrices(result: Comparison) -> go.Figure:
    views = {name: matrix_view(shown) for name, shown in result.methods.items()}
    traces, axes = [], []
    for panel, view in enumerate(views.values(), start=1):
        if isinstance(view, SimilarityView):
            cells, x, y = similarity_heatmap(view, panel, "points, by class", "points, by class")
            y["showticklabels"] = False
        else:
            cells = heatmap(view.values, view.name, panel)
            x, y = matrix_axes(len(view.values))
        traces.append(cells)
        axes.append((x | FRAME, y | FRAME))
    _add_colour_bars(traces)
    suffixes = {name: f": {view.name}" for name, view in views.items()}
    return _figure(result, "The matrices, each on its own colour scale", traces, axes, suffixes)


def _add_colour_bars(heatmaps: list[Spec]) -> None:
    """Add a bar for the matrices, which are centred on zero, and one for any similarities."""
    matrix, similarities = heatmaps[0], [cells for cells in heatmaps if "zmax" not in cells]
    upper = {"y": 0.78, "len": 0.44} if similarities else {}
    bar = colour_bar(matrix["zmax"], ("−max", "max"), x=1.01, **upper)
    matrix |= {"showscale": True, "colorbar": bar}
    for cells in similarities[:1]:
        ends = theme.ticks([cells["z"].min(), cells["z"].max()], ["lowest K", "highest K"])
        cells |= {"showscale": True, "colorbar": bar | ends | {"y": 0.22}}


def margins(result: Comparison) -> go.Figure:
    traces, shapes = [], []
    low, high = MARGIN_EDGES[[0, -1]]
    for panel, shown in enumerate(result.methods.values(), start=1):
        rows, signs = shown.stages.split.test, shown.stages.split.signs
        shares = class_histograms(shown.margins[rows], signs[rows], MARGIN_EDGES)
        traces += class_bars(shares, MARGIN_EDGES, result.classes, panel)
        shapes.append(theme.band(low, 0, panel, palette.ALARM, palette.WRONG_SIDE_OPACITY))
        shapes.append(theme.vertical_line(0, panel))
    x = theme.axis("margin, rescaled", (low, high), showgrid=False)
    x |= theme.ticks((-0.5, 0, 0.5), ("−0.5", "0", "0.5"))
    axes = [(x, share_axis("share of the class"))] * len(result.methods)
    title = "Goodness margins of the test points" + theme.against_the_rest(result)
    return _figure(result, title, traces, axes, shapes=shapes, barmode="overlay", bargap=0.05)
