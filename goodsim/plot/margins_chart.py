"""The distribution of margins."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.views.margins import SHARE_TICKS

SHARE_AXIS = {
    "range": (0, 1.02),
    "tickvals": np.sqrt(SHARE_TICKS),
    "ticktext": [f"{share:.0%}" for share in SHARE_TICKS],
}


def margins(result: Run, *, overlay: bool = False) -> go.Figure:
    """Draw histograms of the margins, by class, on training and test points.

    K_A's are in units of γ. Any other method's are those of its similarity scaled into [−1, 1].

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.
    overlay : bool, default=False
        Whether to add the outline of K_I's margins.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    References
    ----------
    docs/reference.md in goodsim's manual says how to read it.

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.margins(result, overlay=True).data[0].name
    'lower'
    """
    theme.expect(result, Run, "run")
    view = result.margins
    edges, gamma = view.axis.edges, view.axis.gamma
    labels = [
        f"<b>{label}</b>" if label in ("0", "γ") else label for label in view.axis.ticks.values()
    ]
    ticks = {
        "tickvals": list(view.axis.ticks),
        "ticktext": labels,
        "range": edges[[0, -1]],
        "showgrid": False,
    }
    traces, shapes = [], []
    layout: Spec = {}
    for panel, rows, name, domain in (
        (1, ~view.is_test, "training", (0.53, 1)),
        (2, view.is_test, "test", (0, 0.47)),
    ):
        traces += class_bars(view.class_histograms(rows), edges, result.classes, panel)
        if overlay:
            traces.append(_outline(result.baseline, view.baseline_histogram(rows), edges, panel))
        shapes += [
            theme.band(edges[0], 0, panel, theme.tint(palette.ALARM, palette.WRONG_SIDE_OPACITY)),
            theme.band(0, gamma, panel, theme.tint(palette.ALARM, palette.SHORT_OPACITY)),
            theme.upright(0, panel),
            theme.upright(gamma, panel, dash="dash"),
        ]
        below = {"title": {"text": view.axis.title}}
        x = ticks | (below if panel == 2 else {"showticklabels": False})
        layout |= theme.axes(panel, x, SHARE_AXIS | {"domain": domain, "title": {"text": name}})
    inside = {"xref": "x", "yanchor": "top", "font": {"size": 11}}
    zones = {
        "wrong side": (edges[0], 0),
        "short": (0, min(gamma, edges[-1])),
        "clear of γ": (gamma, edges[-1]),
    }
    return theme.figure(
        "Goodness margins" + (theme.against_the_rest(result) or ", as shares of each class"),
        traces,
        height=250,
        shapes=shapes,
        barmode="overlay",
        bargap=0.08,
        annotations=[
            theme.label(words, (low + high) / 2, 1, **inside)
            for words, (low, high) in zones.items()
            if high - low >= np.ptp(edges) / 9  # a narrower zone has no room for its words
        ],
        **layout,
    )


def class_bars(
    by_class: list[Floats], edges: Floats, classes: tuple[object, object], panel: int
) -> list[Spec]:
    bars = []
    for side, shares in enumerate(by_class):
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
                "name": theme.short_texts(classes, theme.LONGEST_CLASS)[side],
                "showlegend": panel == 1 and bool(shares.any()),
                "x": (edges[:-1] + edges[1:]) / 2,
                "y": np.sqrt(shares),
                "customdata": shares,
                "marker": marker,
                "hovertemplate": "%{customdata:.1%} of these points have a margin near %{x:.3g}",
            }
        )
    return bars


def _outline(method: Description, shares: Floats, edges: Floats, panel: int) -> Spec:
    return theme.on_axes(panel) | {
        "type": "scatter",
        "mode": "lines",
        "name": theme.name(method.name),
        "showlegend": panel == 1,
        "x": edges,
        "y": np.sqrt(np.append(shares, shares[-1])),
        "line": {"shape": "hv", "color": method.look.colour, "width": 2},
        "hoverinfo": "skip",
    }
