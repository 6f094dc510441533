"""Charts that only lessons use."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.lessons.by_hand import HandExample
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.views.drawing import Drawing


def points(example: HandExample) -> go.Figure:
    traces = []
    for side, name in enumerate(Drawing.classes):
        rows = (example.signs > 0) == side
        names = [name for name, is_here in zip(example.names, rows, strict=True) if is_here]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{name}, ℓ = {'−+'[side]}1",
                "x": example.points[rows, 0],
                "y": example.points[rows, 1],
                "text": names,
                "marker": {
                    "color": palette.CLASS_COLOURS[side],
                    "symbol": palette.CLASS_SYMBOLS[side],
                    "size": 13,
                },
                "hovertemplate": "%{text}<extra></extra>",
            }
        )
    labels = [
        theme.label(
            f"<b>{name}</b> ({x:g}, {y:g})".replace("-", "−"), x, y, xref="x", yref="y", yshift=7
        )
        for name, (x, y) in zip(example.names, example.points, strict=True)
    ]
    axis = {"range": (-1.15, 1.15), "zeroline": True, "zerolinecolor": palette.INK, "dtick": 0.5}
    return theme.figure(
        f"{len(example.points)} points",
        traces,
        height=320,
        annotations=labels,
        xaxis=axis | {"title": {"text": "x1"}},
        yaxis=axis | {"title": {"text": "x2"}},
    )


def splits(accuracies: dict[tuple[Description, str], list[float]]) -> go.Figure:
    """Each split's accuracy, by method and classifier."""
    traces = [
        theme.method_curve(method)
        | {
            "mode": "markers",
            "name": theme.typeset(f"{method.name}, {classifier}"),
            "x": np.arange(len(values)),
            "y": values,
            "marker": theme.method_marker(method, 13),
            "hovertemplate": "%{y:.1%}<extra></extra>",
        }
        for (method, classifier), values in accuracies.items()
    ]
    means = [
        theme.level(float(np.mean(values)), color=method.look.colour, dash="dash")
        for (method, _), values in accuracies.items()
    ]
    return theme.figure(
        "Test accuracy, split by split",
        traces,
        height=320,
        shapes=means,
        xaxis={"title": {"text": "seed of the split"}, "dtick": 1},
        yaxis={"title": {"text": "test accuracy"}, "tickformat": ".1%"},
    )
