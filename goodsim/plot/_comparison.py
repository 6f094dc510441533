"""The methods on shared axes: accuracy, goodness and sparsity."""

import numpy as np
import plotly.graph_objects as go

from goodsim.analysis.comparison import GAMMAS, PATH_LAMS, Comparison
from goodsim.analysis.methods import CLASSIFIERS, LINEAR, METHODS
from goodsim.analysis.references import REFERENCES
from goodsim.plot import _panels as panels
from goodsim.plot import _theme as theme
from goodsim.plot._theme import Spec
from goodsim.rules import one_of
from goodsim.text import number


def comparison(result: Comparison, *, view: str = "accuracy") -> go.Figure:
    """One view of a comparison.

    `view` is "accuracy", "boundaries", "matrices", "margins", "goodness" (ε̂ against γ) or
    "sparsity" (accuracy against size, along λ).
    """
    theme.expect(result, Comparison, "compare")
    draw = {
        "accuracy": _accuracy,
        "boundaries": panels.boundaries,
        "matrices": panels.matrices,
        "margins": panels.margins,
        "goodness": _goodness,
        "sparsity": _sparsity,
    }
    one_of(*draw).check("view", view)
    return draw[view](result)


def _marker(method: str, size: float) -> Spec:
    return {
        "color": theme.METHOD_COLOURS.get(method, theme.INK),
        "symbol": theme.METHOD_SYMBOLS.get(method, "circle"),
        "size": size,
    }


def _curve(method: str) -> Spec:
    line = {"color": theme.METHOD_COLOURS[method], "dash": theme.METHOD_DASHES[method], "width": 2}
    return {"type": "scatter", "name": theme.typeset(method), "line": line}


def _accuracy_axis(lowest: float) -> Spec:
    floor = min(0.4, np.floor(10 * lowest) / 10)
    return {"title": {"text": "test accuracy"}, "tickformat": ".0%", "range": (floor, 1.015)}


def _accuracy(result: Comparison) -> go.Figure:
    # Every row has its place from the start, so nothing moves as results arrive.
    names = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in METHODS]
    names += REFERENCES
    traces = []
    for score in result.scores:
        accuracy, marker = score.accuracy, _marker(score.method, 10)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": score.name,
                "x": [accuracy.value],
                "y": [names.index(score.name)],
                "marker": marker,
                "error_x": {
                    "array": [accuracy.high - accuracy.value],
                    "arrayminus": [accuracy.value - accuracy.low],
                    "color": marker["color"],
                    "width": 0,
                },
                "hovertemplate": f"{theme.text(accuracy)}<extra></extra>",
            }
        )
    rules = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
        | {"line": {"color": theme.FAINT, "width": 2}}
        for y in (len(METHODS) - 0.5, 2 * len(METHODS) - 0.5)
    ]
    return theme.figure(
        "Test accuracy on the same split",
        traces,
        height=400,
        margin={"l": 165, "r": 16, "t": 32, "b": 38},
        showlegend=False,
        shapes=[*rules, theme.upright(result.scores[0].accuracy.value, 1, dash="dot", width=1)],
        xaxis=_accuracy_axis(min(score.accuracy.low for score in result.scores)),
        yaxis={
            "range": (len(names) - 0.5, -0.5),
            "tickvals": np.arange(len(names)),
            "ticktext": [theme.typeset(name) + " " for name in names],
            "tickfont": {"size": 12},
            "showgrid": False,
        },
    )


def _goodness(result: Comparison) -> go.Figure:
    hover = "ε̂ = %{y:.3g} at γ = %{x:.2g}"
    traces = [
        _curve(method) | {"mode": "lines", "x": GAMMAS, "y": shown.epsilons, "hovertemplate": hover}
        for method, shown in result.methods.items()
    ]
    decades = GAMMAS[::10]
    return theme.figure(
        "Loss ε̂ on test rows, against the margin γ",
        traces,
        height=330,
        showlegend=True,
        xaxis={"title": {"text": "margin γ"}, "type": "log", "tickvals": decades}
        | {"ticktext": [number(gamma) for gamma in decades]},
        yaxis={"title": {"text": "ε̂, rescaled"}, "range": (0, 2)},
    )


def _sparsity(result: Comparison) -> go.Figure:
    # log(1 + size) has room for a classifier with no landmark.
    hover = "%{y:.1%} with %{customdata[0]:d} landmarks, at λ = %{customdata[1]:.3g}"
    traces = [
        _curve(method)
        | {
            "mode": "lines+markers",
            "x": np.log1p(shown.path_sizes),
            "y": shown.path_accuracies,
            "customdata": np.column_stack([shown.path_sizes, PATH_LAMS]),
            "marker": _marker(method, 6),
            "hovertemplate": hover,
        }
        for method, shown in result.methods.items()
    ]
    traces += [
        _curve(score.method)
        | {
            "mode": "markers",
            "showlegend": False,
            "x": [np.log1p(score.size or 0)],
            "y": [score.accuracy.value],
            "customdata": [[score.size, score.lam]],
            "marker": _marker(score.method, 15),
            "hovertemplate": hover,
        }
        for score in result.scores
        if score.classifier == LINEAR
    ]
    sizes = [0, 1, 2, 5, 10, 20, 50, 100, 200]
    lowest = min(shown.path_accuracies.min() for shown in result.methods.values())
    return theme.figure(
        "Accuracy against size, as the sparsity λ varies",
        traces,
        height=330,
        showlegend=True,
        xaxis={"title": {"text": "landmarks"}, "tickvals": np.log1p(sizes), "ticktext": sizes},
        yaxis=_accuracy_axis(lowest),
    )
