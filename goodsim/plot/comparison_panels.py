"""The methods side by side, one panel each."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.plot import theme
from goodsim.plot.decision_chart import decision_axes, decision_keys, decision_panel
from goodsim.plot.margins_chart import SHARE_AXIS, class_bars
from goodsim.plot.matrix_chart import colour_bar, heatmap, matrix_axis
from goodsim.plot.theme import Spec
from goodsim.views.comparison import Comparison, MethodViews

GAP = 0.03
MARGIN_EDGES = np.linspace(-1, 1, 41)
LEGEND = theme.LEGEND | {"x": 1, "xanchor": "right", "y": 1.1}


def _panels(result: Comparison) -> Iterator[tuple[int, MethodViews, Spec]]:
    width = (1 + GAP) / len(result.methods)
    for position, shown in enumerate(result.methods.values()):
        domain = (position * width, min(1.0, (position + 1) * width - GAP))
        yield position + 1, shown, {"domain": domain}


def _row(
    result: Comparison, title: str, traces: list[Spec], names: list[str], **layout: object
) -> go.Figure:
    colours = [result.compared[name].look.colour for name in result.methods]
    headings = [
        theme.label(f"<b>{theme.typeset(name)}</b>", 0.5, 1)
        | {
            "xref": f"{theme.reference('x', panel)} domain",
            "font": {"size": 13, "color": colours[panel - 1]},
        }
        for panel, name in enumerate(names, start=1)
    ]
    margin = {"l": 46, "r": 8, "t": 56, "b": 38}
    return theme.figure(
        title, traces, height=300, annotations=headings, margin=margin, legend=LEGEND, **layout
    )


def _shared(y: Spec, panel: int) -> Spec:
    return y if panel == 1 else y | {"title": {"text": ""}, "showticklabels": False}


def boundaries(result: Comparison) -> go.Figure:
    traces, shapes = decision_keys(next(iter(result.methods.values())).decision, result.classes), []
    layout: Spec = {}
    for panel, shown, place in _panels(result):
        marks, regions = decision_panel(shown.decision, result.classes, panel, scale=0.75)
        traces += marks
        shapes += regions
        x, y = decision_axes(shown.decision)
        layout |= theme.axes(panel, x | place, _shared(y, panel))
    title = "The linear classifiers' boundaries"
    return _row(result, title, traces, list(result.methods), shapes=shapes, **layout)


def matrices(result: Comparison) -> go.Figure:
    traces = []
    layout: Spec = {}
    for panel, shown, place in _panels(result):
        traces.append(heatmap(shown.matrix.values, shown.matrix.name, panel))
        size, frame = len(shown.matrix.values), {"showline": True, "mirror": True}
        x = matrix_axis(size) | frame | place | {"title": {"text": "column"}}
        y = matrix_axis(size, downward=True) | frame | {"title": {"text": "row"}}
        layout |= theme.axes(panel, x, _shared(y, panel))
    bar = colour_bar(traces[0]["zmax"], ("−max", "max"), x=1.01)
    traces[0] |= {"showscale": True, "colorbar": bar}
    names = [f"{method}: {shown.matrix.name}" for method, shown in result.methods.items()]
    return _row(result, "The matrices, each on its own colour scale", traces, names, **layout)


def margins(result: Comparison) -> go.Figure:
    traces, shapes = [], []
    layout: Spec = {}
    low, high = MARGIN_EDGES[[0, -1]]
    x = {"title": {"text": "margin, rescaled"}, "range": (low, high), "showgrid": False}
    x |= {"tickvals": (-0.5, 0, 0.5), "ticktext": ("−0.5", "0", "0.5")}
    y = SHARE_AXIS | {"title": {"text": "share of the class"}}
    for panel, shown, place in _panels(result):
        rows, signs = shown.decision.is_test, shown.decision.signs
        traces += class_bars(shown.margins[rows], signs[rows], MARGIN_EDGES, result.classes, panel)
        shapes += [
            theme.band(low, 0, panel, theme.tint(palette.ALARM, 0.14)),
            theme.upright(0, panel),
        ]
        layout |= theme.axes(panel, x | place, _shared(y, panel))
    title = "Goodness margins on test rows"
    return _row(
        result,
        title,
        traces,
        list(result.methods),
        shapes=shapes,
        barmode="overlay",
        bargap=0.05,
        **layout,
    )
