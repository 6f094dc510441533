"""The classes' sizes, and how the classifier fares on each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.performance import Importance, Roc
from goodsim.experiment.reliability import Reliability
from goodsim.methods.description import Description
from goodsim.models.labels import Labels
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Ints

MOST_BARS = 12
MOST_WRITTEN = 12
MOST_TICKS = 14
LONGEST_NAME = 22
# Beyond this, a name fits neither under a column nor in a title.
SHORT_NAME = 14
SHARE_AXIS = {"range": (-0.03, 1.03), "tickformat": ".0%"}


def _named_axis(
    names: Sequence[object],
    title: str = "",
    *,
    downward: bool = False,
    among: Iterable[object] = (),
) -> Spec:
    """`among` has the names that are not shown, and that these must not be mistaken for."""
    ends = (-0.5, len(names) - 0.5)
    return {
        "title": {"text": title},
        "tickvals": np.arange(len(names)),
        "ticktext": theme.short_texts([*names, *among], LONGEST_NAME)[: len(names)],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
    }


def balance(sizes: pd.Series, labels: Labels) -> go.Figure:
    """`sizes` is the number of rows, by class."""
    shown = sizes.nlargest(MOST_BARS) if len(sizes) > MOST_BARS else sizes
    colours = [palette.CLASS_COLOURS[name == labels.sign_names[1]] for name in shown.index.tolist()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shown.to_numpy(),
        "y": np.arange(len(shown)),
        "text": [f"{size:,}" for size in shown],
        "textposition": "outside",
        "cliponaxis": False,
        "textfont": {"color": palette.INK},
        "marker": {"color": colours},
        "hovertemplate": "%{x:,} rows<extra></extra>",
    }
    return theme.figure(
        "Class balance" + (f": the {MOST_BARS} largest" if len(shown) < len(sizes) else ""),
        [bars],
        height=max(170, 80 + 22 * len(shown)),
        margin={"l": 46, "r": 14, "t": 32, "b": 36},
        xaxis={"title": {"text": "rows"}, "range": (0, 1.2 * shown.max())},
        yaxis=_named_axis(list(shown.index), downward=True, among=sizes.index),
    )


def confusion(counts: Ints, names: tuple[object, ...], method: Description) -> go.Figure:
    short = theme.short_texts(names, LONGEST_NAME)
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(1, counts.sum(axis=1, keepdims=True)),
        "customdata": counts,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [
            (0, theme.tint(method.look.colour, 0.04)),
            (0.02, theme.tint(method.look.colour, 0.2)),  # so that a few mistakes show
            (1, theme.tint(method.look.colour, 0.7)),
        ],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [[f"{true}, predicted {given}" for given in short] for true in short],
        "hovertemplate": "%{text}: %{customdata} points, %{z:.0%} of the class<extra></extra>",
    }
    written = [
        theme.label(str(amount), column, row, xref="x", yref="y", yanchor="middle")
        for (row, column), amount in np.ndenumerate(counts)
        if len(counts) <= MOST_WRITTEN and (amount or len(counts) < 5)
    ]
    across = _named_axis(names, "predicted class")
    down = _named_axis(names, "true class", downward=True)
    # Plotly hides a name that does not fit under its column, so a number stands for it there.
    if max(len(str(name)) for name in names) > SHORT_NAME:
        numbers = [f"({place})" for place in range(1, len(names) + 1)]
        across["ticktext"] = numbers
        down["ticktext"] = list(map("{} {}".format, down["ticktext"], numbers))
    step = math.ceil(len(names) / MOST_TICKS)
    for axis in (across, down):
        axis["tickvals"], axis["ticktext"] = axis["tickvals"][::step], axis["ticktext"][::step]
    return theme.figure(
        "Confusion matrix of the test points",
        [cells],
        height=300,
        margin={"l": 46, "r": 14, "t": 32, "b": 36},
        annotations=written,
        xaxis=across,
        yaxis=down,
    )


def _positive_class(labels: Labels) -> str:
    return theme.short_texts(labels.names, LONGEST_NAME)[labels.positive]


def roc(curve: Roc | None, labels: Labels, method: Description) -> go.Figure:
    if curve is None:
        return theme.figure("An ROC curve needs test points of two classes", [], height=300)
    hover = "true positive rate %{y:.1%}<br>false positive rate %{x:.1%}<extra></extra>"
    here: Spec = {
        "type": "scatter",
        "mode": "markers",
        "name": "a threshold of 0",
        "hovertemplate": hover,
    }
    here |= {
        "x": curve.at_zero[:1],
        "y": curve.at_zero[1:],
        "marker": theme.method_marker(method, 14),
    }
    title = f"ROC: {_positive_class(labels)}"
    if labels.has_many_classes:
        name = theme.short_texts(labels.names, SHORT_NAME)[labels.positive]
        title = f"ROC: {name} against the rest"
    elif len(str(labels.sign_names[1])) <= SHORT_NAME:
        title = f"ROC curve for the class {_positive_class(labels)}"
    return theme.figure(
        title,
        [
            theme.line("chance", (0, 1), (0, 1), theme.TRAINING, hover),
            theme.line(
                "every threshold",
                curve.false_rates,
                curve.true_rates,
                theme.HELD_OUT | {"color": method.look.colour},
                hover,
            ),
            here,
        ],
        height=300,
        margin={"l": 46, "r": 14, "t": 32, "b": 36},
        legend=theme.LEGEND | {"orientation": "v", "x": 1, "xanchor": "right", "y": 0.04},
        xaxis=SHARE_AXIS | {"title": {"text": "false positive rate"}},
        yaxis=SHARE_AXIS | {"title": {"text": "true positive rate"}},
    )


def reliability(result: Reliability | None, labels: Labels) -> go.Figure:
    """Draw how often each group of test rows is of a class, against its probability."""
    if result is None:
        return theme.figure("There are too few points to calibrate on", [], height=300)
    sizes = np.array([group.size for group in result.groups])
    shares, low, high = np.array([astuple(group.share) for group in result.groups]).T
    groups = {
        "type": "scatter",
        "mode": "lines+markers",
        "name": "groups of test points",
        "x": [group.probability for group in result.groups],
        "y": shares,
        "customdata": sizes,
        "line": theme.HELD_OUT | {"width": 1.5},
        "marker": {
            "size": 6 + 8 * np.sqrt(sizes / sizes.max()),
            "opacity": 1,
            "line": {"width": 0},
        },
        "error_y": {
            "array": high - shares,
            "arrayminus": shares - low,
            "color": theme.tint(theme.OURS, 0.45),
            "width": 0,
        },
        "hovertemplate": "%{customdata} points with a mean probability of %{x:.0%}<br>"
        "%{y:.0%} of them are of that class<extra></extra>",
    }
    which = "the predicted class" if labels.has_many_classes else _positive_class(labels)
    ideal = theme.line("ideal", (0, 1), (0, 1), theme.TRAINING, "") | {"hoverinfo": "skip"}
    return theme.figure(
        theme.typeset("Calibration of K_A's probabilities"),
        [ideal, groups],
        height=300,
        margin={"l": 46, "r": 14, "t": 32, "b": 36},
        showlegend=False,
        xaxis=SHARE_AXIS | {"title": {"text": f"probability of {which}"}},
        yaxis=SHARE_AXIS | {"title": {"text": "share that are of that class"}},
    )


def importance(result: Importance, method: Description) -> go.Figure:
    drops = 100 * result.drops[:MOST_BARS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": drops.mean(axis=1),
        "y": np.arange(len(drops)),
        "error_x": {"array": drops.std(axis=1), "color": palette.INK, "width": 0},
        "marker": {"color": method.look.colour},
        "hovertemplate": "%{x:.1f} percentage points<extra></extra>",
    }
    return theme.figure(
        "Which columns matter",
        [bars],
        height=300,
        margin={"l": 46, "r": 14, "t": 32, "b": 36},
        xaxis={"title": {"text": "accuracy lost, in points"}},
        yaxis=_named_axis(result.columns[:MOST_BARS], downward=True, among=result.columns),
    )
