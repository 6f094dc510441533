"""The chart of the margins' distribution."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.plot.theme import CLEAR, Spec
from goodsim.solvers.arrays import Floats
from goodsim.views.margins import SHARE_TICKS, margin_view


def margins(result: Run, *, overlay: bool = False) -> go.Figure:
    """Draw histograms of the margins, by class, on training and test points.

    K_A's are in units of γ. Any other method's are those of its similarity scaled into [−1, 1].
    For result, see `plot.decision`. docs/reference.md in goodsim's manual says how to read it.

    Parameters
    ----------
    overlay : bool, default=False
        Whether to add the outline of K_I's margins.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.margins(result, overlay=True).data[0].name
    'lower'
    """
    theme.expect(result, Run, "run")
    view = margin_view(result)
    edges, gamma = view.axis.edges, view.axis.gamma
    ticks = view.axis.ticks
    labels = [f"<b>{label}</b>" if label in ("0", "γ") else label for label in ticks.values()]
    x = {"range": edges[[0, -1]], "showgrid": False} | theme.ticks(list(ticks), labels)
    traces, shapes = [], []
    layout: Spec = {"barmode": "overlay", "bargap": 0.08}
    for panel, rows, name, domain in (
        (1, ~view.is_test, "training", (0.53, 1)),
        (2, view.is_test, "test", (0, 0.47)),
    ):
        traces += class_bars(view.class_histograms(rows), edges, result.classes, panel)
        if overlay:
            traces.append(_outline(result.baseline, view.baseline_histogram(rows), edges, panel))
        shapes += [
            theme.band(edges[0], 0, panel, palette.ALARM, palette.WRONG_SIDE_OPACITY),
            theme.band(0, gamma, panel, palette.ALARM, palette.SHORT_OPACITY),
            theme.vertical_line(0, panel),
            theme.vertical_line(gamma, panel, dash="dash"),
        ]
        below = {"title": {"text": view.axis.title}} if panel == 2 else {"showticklabels": False}
        layout |= theme.axes(panel, x | below, share_axis(name) | {"domain": domain})
    start, end = edges[[0, -1]]
    zones = {"wrong side": (start, 0), "short": (0, min(gamma, end)), "clear of γ": (gamma, end)}
    notes = [
        theme.label(words, (low + high) / 2, 1, size=11, xref="x", yanchor="top")
        for words, (low, high) in zones.items()
        if high - low >= np.ptp(edges) / 9  # a narrower zone has no room for its words
    ]
    title = "Goodness margins" + (theme.against_the_rest(result) or ", as shares of each class")
    return theme.figure(title, traces, height=250, shapes=shapes, annotations=notes, **layout)


def share_axis(title: str) -> Spec:
    """Build the axis of a histogram, on a square-root scale."""
    labels = [f"{share:.0%}" for share in SHARE_TICKS]
    return theme.axis(title, (0, 1.02)) | theme.ticks(np.sqrt(SHARE_TICKS), labels)


def class_bars(
    by_class: list[Floats], edges: Floats, classes: tuple[object, object], panel: int
) -> list[Spec]:
    """Build two classes' histograms. The second is hatched, so that the first shows through."""
    first, second = palette.CLASS_COLOURS
    hatching = {"shape": "/", "size": 5, "solidity": 0.35, "fgcolor": second, "bgcolor": CLEAR}
    solid = {"color": theme.tint(first, 0.6), "line": {"width": 0}}
    hatched = {"color": second, "pattern": hatching, "line": {"color": second, "width": 1}}
    names, x = theme.short_texts(classes, theme.LONGEST_CLASS), (edges[:-1] + edges[1:]) / 2
    hover = "%{customdata:.1%} of these points have a margin near %{x:.3g}"
    return [
        theme.trace("bar", hover, panel, name=name, x=x, y=np.sqrt(shares), marker=look)
        | {"customdata": shares, "showlegend": panel == 1 and bool(shares.any())}
        for name, shares, look in zip(names, by_class, (solid, hatched), strict=True)
    ]


def _outline(method: Description, shares: Floats, edges: Floats, panel: int) -> Spec:
    y = np.sqrt(np.append(shares, shares[-1]))
    look = {"shape": "hv", "color": method.look.colour, "width": 2}
    return theme.line(theme.name(method.name), edges, y, look, panel=panel, showlegend=panel == 1)
