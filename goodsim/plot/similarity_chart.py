"""The chart of how similar one row is to every other, before and after learning."""

import numpy as np
import plotly.graph_objects as go

from goodsim import rules
from goodsim.datasets.previews import as_previews, shown_column
from goodsim.experiment.retrieval import similarities
from goodsim.experiment.run import Run
from goodsim.methods.identity import IDENTITY
from goodsim.palette import CLASS_SYMBOLS, INK, MIDPOINT, NEGATIVE, POSITIVE
from goodsim.plot import theme
from goodsim.text import shortened
from goodsim.views.class_map import class_map
from goodsim.views.decision import decision_view
from goodsim.views.point import example_row


def similarity(result: Run, row: int | None = None) -> go.Figure:
    """Colour every row by its similarity to one, under K_I and under the learned similarity.

    With many classes the rows stand on the map of all classes, and K_A is that of the row's
    predicted class.

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.
    row : int or None, default=None
        The row's position in the dataset. None takes a typical row of the positive class.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.similarity(result, row=3).layout.title.text
    '<b>Similarity to row 3, which is ringed</b>'
    """
    theme.expect(result, Run, "run")
    stages, view = result.stages, decision_view(result)
    everyone, row = np.arange(len(view.scores)), example_row(stages) if row is None else row
    rules.whole_number(0, len(everyone) - 1).check("row", row)
    x, y = view.x.values, view.y.values
    axes = [theme.axis(theme.text(it.label), it.limits, showgrid=False) for it in (view.x, view.y)]
    if result.has_many_classes:
        x, y = class_map(result).places.T
        axes = [
            theme.axis(title, showticklabels=False, showgrid=False)
            for title in ("map of all classes", "")
        ]
    column = shown_column(stages.dataset)
    tips = [f"row {at}: {theme.text(label)}" for at, label in enumerate(stages.dataset.y)]
    if column is not None:
        tips = [
            f"{tip}<br>{theme.text(shortened(it, 80))}"
            for tip, it in zip(tips, as_previews(column), strict=True)
        ]
    learned = result.baseline if result.method is IDENTITY else result.method
    domains, traces = theme.side_by_side(2, 0.16), []
    for panel, method in enumerate((IDENTITY, learned), start=1):
        look = {
            "color": similarities(stages, method, np.array([row]), everyone)[0],
            "colorscale": [NEGATIVE, MIDPOINT, POSITIVE],
            "colorbar": {"x": domains[panel - 1][1], "thickness": 10, "outlinewidth": 0},
            "symbol": np.take(CLASS_SYMBOLS, view.signs > 0),
        }
        ring = {"symbol": "circle-open", "size": 16, "color": INK, "line": {"width": 3}}
        hover = "%{text}<br>similarity %{marker.color:.3g}<extra></extra>"
        traces.append(theme.markers(method.name, x, y, look, hover, panel=panel, text=tips))
        traces.append(theme.markers("ringed", x[[row]], y[[row]], ring, panel=panel))
    titles = [
        f"Before learning: {theme.name(IDENTITY.name)}",
        f"After learning: {theme.name(learned.name)}",
    ]
    layout = theme.panels(
        titles, [(axes[0], axes[1]), (axes[0], axes[1] | theme.UNLABELLED)], domains
    )
    title = f"Similarity to row {row}, which is ringed"
    return theme.figure(title, traces, height=400, margin={"t": 60}, showlegend=False, **layout)
