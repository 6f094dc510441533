"""The methods on shared axes: accuracy, goodness and sparsity."""

import math

import numpy as np
import plotly.graph_objects as go

from goodsim.experiment.comparison import GAMMAS, PATH_LAMS, Comparison
from goodsim.experiment.search import CLASSIFIERS, LINEAR
from goodsim.methods.catalog import REFERENCES
from goodsim.plot import comparison_panels as panels
from goodsim.plot import theme
from goodsim.rules import one_of


def comparison(result: Comparison, *, view: str = "accuracy") -> go.Figure:
    """Draw one view of a comparison.

    Parameters
    ----------
    result : Comparison
        What `goodsim.compare` returns.
    view : str, default="accuracy"
        "accuracy", "boundaries", "matrices", "margins", "goodness" (ε̂ against γ) or "sparsity"
        (accuracy against size, along λ).

    Returns
    -------
    figure : plotly.graph_objects.Figure

    References
    ----------
    docs/reference.md in goodsim's manual says how to read it.

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.compare(goodsim.load_dataset("moons", size=60))
    >>> goodsim.plot.comparison(result, view="sparsity").layout.xaxis.title.text
    'landmarks'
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


def _accuracy(result: Comparison) -> go.Figure:
    # Every row has its place from the start, so nothing moves as results arrive.
    names = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in result.compared]
    names += REFERENCES
    short = theme.short_texts(result.compared, 32)
    ticks = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in short]
    traces = []
    for score in result.scores:
        accuracy, marker = (
            score.accuracy,
            theme.method_marker(result.compared.get(score.method), 10),
        )
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": theme.text(score.name),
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
        theme.level(group * len(result.compared) - 0.5, color=theme.FAINT, width=2)
        for group in (1, 2)
    ]
    return theme.figure(
        "Test accuracy on the same split",
        traces,
        height=round(70 + 27.5 * len(names)),
        margin={"l": 165, "r": 16, "t": 32, "b": 38},
        showlegend=False,
        shapes=[*rules, theme.upright(result.scores[0].accuracy.value, 1, dash="dot", width=1)],
        xaxis=theme.accuracy_axis(
            "test accuracy", min(score.accuracy.low for score in result.scores)
        ),
        yaxis={
            "range": (len(names) - 0.5, -0.5),
            "tickvals": np.arange(len(names)),
            "ticktext": [theme.typeset(name) + " " for name in (*ticks, *REFERENCES)],
            "tickfont": {"size": 12},
            "showgrid": False,
        },
    )


def _with_legend(result: Comparison) -> theme.Spec:
    """Room above a chart for a legend of all methods, at three to a line."""
    top = 50 if len(result.methods) <= 4 else 32 + 21 * math.ceil(len(result.methods) / 3)
    return {
        "height": 280 + top,
        "showlegend": True,
        "margin": {"l": 46, "r": 14, "t": top, "b": 36},
    }


def _goodness(result: Comparison) -> go.Figure:
    hover = "ε̂ = %{y:.3g} at γ = %{x:.2g}"
    traces = [
        theme.method_curve(result.compared[method], result.compared)
        | {"mode": "lines", "x": GAMMAS, "y": shown.epsilons, "hovertemplate": hover}
        for method, shown in result.methods.items()
    ]
    which = theme.against_the_rest(result)
    return theme.figure(
        f"Test loss ε̂{which}" if which else "Loss ε̂ on test points, against the margin γ",
        traces,
        **_with_legend(result),
        xaxis=theme.log_axis("margin γ", GAMMAS[0], GAMMAS[-1]),
        yaxis={"title": {"text": "ε̂, rescaled"}, "range": (0, 2)},
    )


def _sparsity(result: Comparison) -> go.Figure:
    # log(1 + size) has room for a classifier with no landmark.
    hover = "%{y:.1%} with %{customdata[0]:d} landmarks, at λ = %{customdata[1]:.3g}"
    traces = [
        theme.method_curve(result.compared[method], result.compared)
        | {
            "mode": "lines+markers",
            "x": np.log1p(shown.path_sizes),
            "y": shown.path_accuracies,
            "customdata": np.column_stack([shown.path_sizes, PATH_LAMS]),
            "marker": theme.method_marker(result.compared[method], 6),
            "hovertemplate": hover,
        }
        for method, shown in result.methods.items()
    ]
    traces += [
        theme.method_curve(result.compared[score.method], result.compared)
        | {
            "mode": "markers",
            "showlegend": False,
            "x": [np.log1p(score.size or 0)],
            "y": [score.accuracy.value],
            "customdata": [[score.size, score.lam]],
            "marker": theme.method_marker(result.compared[score.method], 15),
            "hovertemplate": hover,
        }
        for score in result.scores
        if score.classifier == LINEAR
    ]
    sizes = [0, 1, 2, 5, 10, 20, 50, 100, 200]
    lowest = min(shown.path_accuracies.min() for shown in result.methods.values())
    return theme.figure(
        "Accuracy against landmarks, as λ varies",
        traces,
        **_with_legend(result),
        xaxis={"title": {"text": "landmarks"}, "tickvals": np.log1p(sizes), "ticktext": sizes},
        yaxis=theme.accuracy_axis("test accuracy", lowest),
    )
