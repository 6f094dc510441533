"""The methods on shared axes: accuracy, goodness and sparsity."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from goodsim.experiment.comparison import PATH_LAMS, Comparison
from goodsim.experiment.search import CLASSIFIERS, LINEAR
from goodsim.methods.catalog import REFERENCES
from goodsim.methods.looks import REFERENCE_LOOK
from goodsim.plot import comparison_panels as panels
from goodsim.plot import theme
from goodsim.rules import one_of
from goodsim.views.margins import GAMMAS, losses_against_gamma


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
    labels = [f"{method}, {classifier}" for classifier in CLASSIFIERS for method in short]
    labels = [theme.typeset(name) + " " for name in (*labels, *REFERENCES)]
    traces = []
    for score in result.scores:
        accuracy, method = score.accuracy, result.compared.get(score.method)
        look = method.look if method else REFERENCE_LOOK
        x, y, marker = [accuracy.value], [names.index(score.name)], theme.method_marker(look, 10)
        bar = theme.error_bars(accuracy.value, accuracy.low, accuracy.high, look.colour)
        hover = f"{theme.text(accuracy)}<extra></extra>"
        traces.append(theme.markers(theme.text(score.name), x, y, marker, hover, error_x=bar))
    dividers = [
        theme.horizontal_line(group * len(result.compared) - 0.5, color=theme.FAINT, width=2)
        for group in (1, 2)
    ]
    lowest = min(score.accuracy.low for score in result.scores)
    ours = theme.vertical_line(result.scores[0].accuracy.value, dash="dot", width=1)
    return theme.figure(
        "Test accuracy on the same split",
        traces,
        height=round(70 + 27.5 * len(names)),
        margin={"l": 165, "r": 16, "t": 32, "b": 38},
        showlegend=False,
        shapes=[*dividers, ours],
        xaxis=theme.accuracy_axis("test accuracy", lowest),
        yaxis=theme.category_axis("", labels, downward=True),
    )


def _with_legend(result: Comparison) -> theme.Spec:
    """Make room above a chart for a legend of all methods, at three to a line."""
    top = 50 if len(result.methods) <= 4 else 32 + 21 * math.ceil(len(result.methods) / 3)
    return {"height": 280 + top, "showlegend": True, "margin": {"t": top}}


def _goodness(result: Comparison) -> go.Figure:
    hover = "ε̂ = %{y:.3g} at γ = %{x:.2g}"
    traces = [
        theme.method_line(shown.method, GAMMAS, losses_against_gamma(shown), hover, result.compared)
        for shown in result.methods.values()
    ]
    which = theme.against_the_rest(result)
    return theme.figure(
        f"Test loss ε̂{which}" if which else "Loss ε̂ on test points, against the margin γ",
        traces,
        **_with_legend(result),
        xaxis=theme.log_axis("margin γ", GAMMAS[0], GAMMAS[-1]),
        yaxis=theme.axis("ε̂, rescaled", (0, 2)),
    )


def _sparsity(result: Comparison) -> go.Figure:
    # log(1 + size) has room for a classifier with no landmark.
    hover = "%{y:.1%} with %{customdata[0]:d} landmarks, at λ = %{customdata[1]:.3g}"

    def curve(name: str, sizes: Any, accuracies: Any, lams: Any, marker_size: int) -> theme.Spec:
        method = result.compared[name]
        line = theme.method_line(method, np.log1p(sizes), accuracies, hover, result.compared)
        line["customdata"] = np.column_stack([sizes, lams])
        return theme.with_markers(line, theme.method_marker(method.look, marker_size))

    traces = [
        curve(name, shown.path_sizes, shown.path_accuracies, PATH_LAMS, 6)
        for name, shown in result.methods.items()
    ]
    traces += [
        curve(score.method, [score.size], [score.accuracy.value], [score.lam], 15)
        | {"mode": "markers", "showlegend": False}
        for score in result.scores
        if score.classifier == LINEAR
    ]
    sizes = [0, 1, 2, 5, 10, 20, 50, 100, 200]
    lowest = min(shown.path_accuracies.min() for shown in result.methods.values())
    return theme.figure(
        "Accuracy against landmarks, as λ varies",
        traces,
        **_with_legend(result),
        xaxis=theme.axis("landmarks") | theme.ticks(np.log1p(sizes), sizes),
        yaxis=theme.accuracy_axis("test accuracy", lowest),
    )
