"""The distribution of margins."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.views.margins import MARGIN_EDGES as EDGES
from goodsim.views.margins import histogram
from goodsim.views.runs import Run

SHARE_TICKS = (0.05, 0.25, 1.0)
# Rows pile up at γ, or at 0. On a root scale the pile and the tails both fit an axis that is fixed.
SHARE_AXIS = {
    "range": (0, 1.02),
    "tickvals": np.sqrt(SHARE_TICKS),
    "ticktext": [f"{share:.0%}" for share in SHARE_TICKS],
}


def margins(result: Run, *, overlay: bool = False) -> go.Figure:
    """Margins in units of γ, by class, on training and test rows. `overlay` adds K_I's."""
    theme.expect(result, Run, "run")
    view = result.margins
    ticks = {"tickvals": np.arange(-3, 6), "range": (EDGES[0], EDGES[-1]), "showgrid": False}
    ticks["ticktext"] = ["≤ −3γ", "−2γ", "−γ", "<b>0</b>", "<b>γ</b>", "2γ", "3γ", "4γ", "≥ 5γ"]
    traces, shapes = [], []
    layout: Spec = {}
    for panel, rows, name, domain in (
        (1, ~view.is_test, "training", (0.53, 1)),
        (2, view.is_test, "test", (0, 0.47)),
    ):
        traces += class_bars(view.learned[rows], view.signs[rows], EDGES, result.classes, panel)
        if overlay:
            traces.append(_outline(result.baseline, view.baseline_histogram(rows), panel))
        shapes += [
            theme.band(EDGES[0], 0, panel, theme.tint(palette.ALARM, 0.14)),
            theme.band(0, 1, panel, theme.tint(palette.ALARM, 0.06)),
            theme.upright(0, panel),
            theme.upright(1, panel, dash="dash"),
        ]
        below = {"title": {"text": "margin: how much more similar a row is to its own class"}}
        x = ticks | (below if panel == 2 else {"showticklabels": False})
        layout |= theme.axes(panel, x, SHARE_AXIS | {"domain": domain, "title": {"text": name}})
    inside = {"xref": "x", "yanchor": "top", "font": {"size": 11}}
    return theme.figure(
        "Goodness margins, as shares of each class",
        traces,
        height=250,
        shapes=shapes,
        barmode="overlay",
        bargap=0.08,
        annotations=[
            theme.label("wrong side", -1.5, 1, **inside),
            theme.label("short", 0.5, 1, **inside),
            theme.label("clear of γ", 3, 1, **inside),
        ],
        **layout,
    )


def class_bars(
    values: Floats, signs: Floats, edges: Floats, classes: tuple[object, object], panel: int
) -> list[Spec]:
    bars = []
    for side, sign in enumerate((-1, 1)):
        shares = histogram(values[signs == sign], edges)
        colour = palette.CLASS_COLOURS[side]
        # The second class is hatched and clear, so that the first shows through it.
        hatching = {
            "shape": "/",
            "size": 5,
            "solidity": 0.35,
            "fgcolor": colour,
            "bgcolor": theme.CLEAR,
        }
        marker = (
            {"color": colour, "pattern": hatching, "line": {"color": colour, "width": 1}}
            if side
            else {"color": theme.tint(colour, 0.6), "line": {"width": 0}}
        )
        bars.append(
            theme.on_axes(panel)
            | {
                "type": "bar",
                "name": theme.text(classes[side]),
                "showlegend": panel == 1,
                "x": (edges[:-1] + edges[1:]) / 2,
                "y": np.sqrt(shares),
                "customdata": shares,
                "marker": marker,
                "hovertemplate": "%{customdata:.1%} of the class, near %{x:.3g}",
            }
        )
    return bars


def _outline(method: Description, shares: Floats, panel: int) -> Spec:
    return theme.on_axes(panel) | {
        "type": "scatter",
        "mode": "lines",
        "name": theme.typeset(method.name),
        "showlegend": panel == 1,
        "x": EDGES,
        "y": np.sqrt(np.append(shares, shares[-1])),
        "line": {"shape": "hv", "color": method.look.colour, "width": 2},
        "hoverinfo": "skip",
    }
