"""The weights α, over all candidate landmarks."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats, Ints
from goodsim.text import count, number


def landmarks(result: Run) -> go.Figure:
    """Draw the weights α over all candidate landmarks, beside K_I's.

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.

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
    >>> goodsim.plot.landmarks(result).layout.yaxis.title.text
    'weight α'
    """
    theme.expect(result, Run, "run")
    view = result.landmarks
    traces, titles = [], []
    layout: Spec = {}
    domains = ((0, 0.45), (0.55, 1))
    for panel, (method, alpha) in enumerate(view.alphas.items(), start=1):
        domain, reach = domains[panel - 1], float(np.abs(alpha).max())
        traces += [
            trace | theme.on_axes(panel) for trace in _stems(method, view.row_numbers, alpha)
        ]
        size = count(int(np.count_nonzero(alpha)), "landmark")
        titles.append(theme.label(f"{theme.name(method.name)}: {size}", sum(domain) / 2, 1))
        ends = [number(end, 2) if reach else "" for end in (-reach, reach)]
        layout |= theme.axes(
            panel,
            {"domain": domain, "title": {"text": "training point, by its row"}, "showgrid": False}
            | {"range": np.array([-0.04, 1.04]) * view.row_numbers[-1]},
            {"range": (-1.15, 1.15), "tickvals": (-1, 0, 1), "ticktext": (ends[0], "0", ends[1])}
            | {"title": {"text": "weight α" if panel == 1 else ""}},
        )
    return theme.figure(
        "Landmark weights" + (theme.against_the_rest(result) or ": most are exactly zero"),
        traces,
        height=250,
        showlegend=False,
        annotations=titles,
        **layout,
    )


def _stems(method: Description, rows: Ints, alpha: Floats) -> list[Spec]:
    used, colour = alpha != 0, method.look.colour
    heights = alpha[used] / (np.abs(alpha).max() or 1.0)
    quiet = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    return [
        quiet | {"x": rows[[0, -1]], "y": (0, 0), "line": {"color": palette.INK, "width": 2}},
        quiet
        | {
            "x": np.repeat(rows[used], 3),
            "y": np.outer(heights, [0, 1, np.nan]).ravel(),
            "line": {"color": colour, "width": 1.5},
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": theme.text(method.name),
            "x": rows[used],
            "y": heights,
            "customdata": alpha[used],
            "marker": {
                "color": colour,
                "symbol": method.look.symbol,
                "size": 13 if len(heights) == 1 else 6,
            },
            "hovertemplate": "row %{x}<br>α = %{customdata:.3g}<extra></extra>",
        },
    ]
