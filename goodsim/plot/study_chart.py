"""The study's cells: our figure, its interval and the paper's."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from goodsim import palette
from goodsim.evaluation.scores import REFERENCE
from goodsim.experiment.search import CLASSIFIERS
from goodsim.methods.catalog import COMMONER, PAPER_METHODS, REFERENCES
from goodsim.plot import theme
from goodsim.study.tables import title_of

PAPER_MARK = {"symbol": "line-ns", "size": 15, "line": {"color": palette.ALARM, "width": 2.5}}
GAP = 0.04


def study(cells: pd.DataFrame, datasets: Sequence[str], title: str) -> go.Figure:
    methods = {method.name: method for method in PAPER_METHODS}
    rows = [(method, classifier) for classifier in CLASSIFIERS for method in methods]
    if (cells["classifier"] == REFERENCE).any():
        # The commoner class is in the tables. Here it would squash the rest into a corner.
        rows += [(name, REFERENCE) for name in REFERENCES if name != COMMONER]
    labels = [method if kind == REFERENCE else f"{method}, {kind}" for method, kind in rows]
    traces = [theme.legend_key("ours, with its 95 % interval", color=palette.INK)]
    if cells["paper"].notna().any():
        traces.append(theme.legend_key("the paper's", **PAPER_MARK))
    headings, width = [], (1 + GAP) / len(datasets)
    layout: theme.Spec = {}
    for panel, dataset in enumerate(datasets, start=1):
        part = cells[(cells["dataset"] == dataset) & (cells["method"] != COMMONER)]
        places = np.array(
            [rows.index(cell) for cell in zip(part["method"], part["classifier"], strict=True)]
        )
        widths = part["half_width"].fillna(0)
        quiet = theme.on_axes(panel) | {"type": "scatter", "mode": "markers", "showlegend": False}
        traces.append(
            quiet
            | {"name": "paper", "x": part["paper"].to_numpy(), "y": places, "marker": PAPER_MARK}
            | {"hovertemplate": "the paper: %{x:.2f}<extra></extra>"}
        )
        for method in part["method"].unique():
            own, marker = (
                (part["method"] == method).to_numpy(),
                theme.method_marker(methods.get(method), 9),
            )
            traces.append(
                quiet
                | {
                    "name": method,
                    "x": part["accuracy"].to_numpy()[own],
                    "y": places[own],
                    "marker": marker,
                }
                | {
                    "error_x": {
                        "array": widths.to_numpy()[own],
                        "color": marker["color"],
                        "width": 0,
                    }
                }
                | {"hovertemplate": "ours: %{x:.2f}<extra></extra>"}
            )
        ends = pd.concat([part["accuracy"] - widths, part["accuracy"] + widths, part["paper"]])
        limits = (
            (max(0, np.floor(ends.min() - 0.5)), min(100.3, np.ceil(ends.max() + 0.5)))
            if len(part)
            else (50, 100)
        )
        domain = ((panel - 1) * width, min(1.0, panel * width - GAP))
        headings.append(theme.label(f"<b>{theme.text(title_of(dataset))}</b>", sum(domain) / 2, 1))
        y = {
            "range": (len(rows) - 0.5, -0.5),
            "tickvals": np.arange(len(rows)),
            "showticklabels": panel == 1,
        }
        y["ticktext"] = list(map(theme.typeset, labels))
        x = {"domain": domain, "range": limits, "title": {"text": "test accuracy, %"}, "nticks": 5}
        layout |= theme.axes(panel, x | {"showline": True}, y)
    return theme.figure(
        title,
        traces,
        height=110 + 30 * len(rows),
        margin={"l": 125, "r": 14, "t": 66, "b": 40},
        legend=theme.LEGEND | {"x": 1, "xanchor": "right", "y": 1.08},
        annotations=headings,
        **layout,
    )
