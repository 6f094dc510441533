"""The methods side by side, one panel each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.comparison import MARGIN_EDGES, Comparison, MethodViews
from goodsim.plot import theme
from goodsim.plot.decision_chart import decision_axes, decision_keys, decision_panel
from goodsim.plot.margins_chart import SHARE_AXIS, class_bars
from goodsim.plot.matrix_chart import colour_bar, heatmap, matrix_axis, similarity_heatmap
from goodsim.plot.theme import Spec
from goodsim.views.margins import class_histograms
from goodsim.views.matrix import SimilarityView

GAP = 0.03
MOST_ACROSS = 5
# In pixels.
PANEL_HEIGHT, ROW_GAP, TOP, BOTTOM = 200, 72, 76, 38


@dataclass(frozen=True)
class Panel:
    number: int
    shown: MethodViews
    across: tuple[float, float]
    up: tuple[float, float]

    def axes(self, x: Spec, y: Spec) -> Spec:
        """Only the first panel of a row labels its vertical axis."""
        bare = {"title": {"text": ""}, "showticklabels": False} if self.across[0] else {}
        return theme.axes(self.number, x | {"domain": self.across}, y | bare | {"domain": self.up})


def _shape(result: Comparison) -> tuple[int, int]:
    """How many panels stand in a row, and the height of all rows."""
    n_rows = math.ceil(len(result.methods) / MOST_ACROSS)
    return math.ceil(len(result.methods) / n_rows), n_rows * (PANEL_HEIGHT + ROW_GAP) - ROW_GAP


def _panels(result: Comparison) -> Iterator[Panel]:
    per_row, height = _shape(result)
    width = (1 + GAP) / per_row
    for position, shown in enumerate(result.methods.values()):
        row, column = divmod(position, per_row)
        top = height - row * (PANEL_HEIGHT + ROW_GAP)
        across = (column * width, min(1.0, (column + 1) * width - GAP))
        yield Panel(position + 1, shown, across, ((top - PANEL_HEIGHT) / height, top / height))


def _figure(
    result: Comparison,
    title: str,
    traces: list[Spec],
    suffixes: list[str] | None = None,
    **layout: object,
) -> go.Figure:
    short = dict(zip(result.compared, theme.short_texts(result.compared, 20), strict=True))
    headings = [
        theme.label(
            f"<b>{theme.typeset(short[name])}{suffix}</b>", sum(panel.across) / 2, panel.up[1]
        )
        | {"font": {"size": 13, "color": result.compared[name].look.colour}}
        for name, panel, suffix in zip(
            result.methods, _panels(result), suffixes or repeat(""), strict=False
        )
    ]
    _, height = _shape(result)
    return theme.figure(
        title,
        traces,
        height=TOP + height + BOTTOM,
        annotations=headings,
        margin={"l": 46, "r": 8, "t": TOP, "b": BOTTOM},
        legend=theme.TOP_RIGHT_LEGEND | {"y": 1 + 22 / height},
        **layout,
    )


def boundaries(result: Comparison) -> go.Figure:
    views = [shown.decision for shown in result.methods.values()]
    traces, shapes = decision_keys(views, result.classes), []
    layout: Spec = {}
    for panel in _panels(result):
        view = panel.shown.decision
        marks, regions = decision_panel(view, result.classes, panel.number, scale=0.75)
        traces += marks
        shapes += regions
        layout |= panel.axes(*decision_axes(view, panel.number))
    title = "The linear classifiers' boundaries" + theme.against_the_rest(result)
    return _figure(result, title, traces, shapes=shapes, **layout)


def matrices(result: Comparison) -> go.Figure:
    traces, frame = [], {"showline": True, "mirror": True}
    layout: Spec = {}
    for panel in _panels(result):
        view = panel.shown.matrix
        if isinstance(view, SimilarityView):
            cells, x = similarity_heatmap(view, panel.number)
            x["title"] = {"text": "points, by class"}
            y = x | {"range": x["range"][::-1], "showticklabels": False}
        else:
            cells, size = heatmap(view.values, view.name, panel.number), len(view.values)
            x = matrix_axis(size) | {"title": {"text": "column"}}
            y = matrix_axis(size, downward=True) | {"title": {"text": "row"}}
        traces.append(cells)
        layout |= panel.axes(x | frame, y | frame)
    _add_colour_bars(traces)
    suffixes = [f": {shown.matrix.name}" for shown in result.methods.values()]
    return _figure(result, "The matrices, each on its own colour scale", traces, suffixes, **layout)


def _add_colour_bars(heatmaps: list[Spec]) -> None:
    """One for the matrices, which are centred on zero, and one for similarities, which are not."""
    matrix, similarities = heatmaps[0], [cells for cells in heatmaps if "zmax" not in cells]
    upper = {"y": 0.78, "len": 0.44} if similarities else {}
    bar = colour_bar(matrix["zmax"], ("−max", "max"), x=1.01, **upper)
    matrix |= {"showscale": True, "colorbar": bar}
    for cells in similarities[:1]:
        ends = {
            "tickvals": [cells["z"].min(), cells["z"].max()],
            "ticktext": ["lowest K", "highest K"],
        }
        cells |= {"showscale": True, "colorbar": bar | ends | {"y": 0.22}}


def margins(result: Comparison) -> go.Figure:
    traces, shapes = [], []
    layout: Spec = {}
    low, high = MARGIN_EDGES[[0, -1]]
    x = {"title": {"text": "margin, rescaled"}, "range": (low, high), "showgrid": False}
    x |= {"tickvals": (-0.5, 0, 0.5), "ticktext": ("−0.5", "0", "0.5")}
    for panel in _panels(result):
        rows, signs = panel.shown.decision.is_test, panel.shown.decision.signs
        shares = class_histograms(panel.shown.margins[rows], signs[rows], MARGIN_EDGES)
        traces += class_bars(shares, MARGIN_EDGES, result.classes, panel.number)
        shapes += [
            theme.band(low, 0, panel.number, theme.tint(palette.ALARM, palette.WRONG_SIDE_OPACITY)),
            theme.upright(0, panel.number),
        ]
        layout |= panel.axes(x, SHARE_AXIS | {"title": {"text": "share of the class"}})
    title = "Goodness margins of the test points" + theme.against_the_rest(result)
    return _figure(result, title, traces, shapes=shapes, barmode="overlay", bargap=0.05, **layout)
