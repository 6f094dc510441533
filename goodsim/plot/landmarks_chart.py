"""The chart of the weights α, over all candidate landmarks."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.methods.description import Description
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats, Ints
from goodsim.text import count, number
from goodsim.views.landmarks import landmark_view


def landmarks(result: Run) -> go.Figure:
    """Draw the weights α over all candidate landmarks, beside K_I's.

    For result, see `plot.decision`. docs/reference.md in goodsim's manual says how to read it.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.landmarks(result).layout.yaxis.title.text
    'weight α'
    """
    theme.expect(result, Run, "run")
    view = landmark_view(result)
    rows = np.array([-0.04, 1.04]) * view.row_numbers[-1]
    x = theme.axis("training point, by its row", rows, showgrid=False)
    traces, titles, axes = [], [], []
    for panel, (method, alpha) in enumerate(view.alphas.items(), start=1):
        traces += _stems(method, view.row_numbers, alpha, panel)
        size, reach = count(int(np.count_nonzero(alpha)), "landmark"), np.abs(alpha).max()
        titles.append(f"{theme.name(method.name)}: {size}")
        low, high = (number(end, 2) if reach else "" for end in (-reach, reach))
        y = theme.axis("weight α" if panel == 1 else "", (-1.15, 1.15))
        axes.append((x, y | theme.ticks((-1, 0, 1), (low, "0", high))))
    title = "Landmark weights" + (theme.against_the_rest(result) or ": most are exactly zero")
    layout = theme.panels(titles, axes, [(0, 0.45), (0.55, 1)])
    return theme.figure(title, traces, height=250, showlegend=False, **layout)


def _stems(method: Description, rows: Ints, alpha: Floats, panel: int) -> list[Spec]:
    """Build the line at zero, and a stem with a marker for each weight that is not zero."""
    used, name = alpha != 0, theme.text(method.name)
    x, y = rows[used], alpha[used] / (np.abs(alpha).max() or 1.0)
    stems = np.repeat(x, 3), np.outer(y, [0, 1, np.nan]).ravel()
    marker = theme.method_marker(method.look, 13 if len(y) == 1 else 6)
    hover = "row %{x}<br>α = %{customdata:.3g}<extra></extra>"
    return [
        theme.line("", rows[[0, -1]], (0, 0), {"color": palette.INK, "width": 2}, panel=panel),
        theme.line("", *stems, {"color": method.look.colour, "width": 1.5}, panel=panel),
        theme.markers(name, x, y, marker, hover, panel=panel, customdata=alpha[used]),
    ]
