"""The chart of the rows by their similarities to the landmarks."""

from dataclasses import replace

import plotly.graph_objects as go

from goodsim.experiment.run import Run
from goodsim.palette import CLASS_COLOURS, INK, REGION_OPACITY
from goodsim.plot import theme
from goodsim.plot.decision_chart import decision_keys, point_traces
from goodsim.views import landmark_space as space_view
from goodsim.views.decision import decision_view


def landmark_space(result: Run) -> go.Figure:
    """Draw each row by its similarities to the landmarks, where the classifier is a straight line.

    With more than two landmarks, the axes are their votes for one class and for the other.

    Parameters
    ----------
    result : Run
        What `goodsim.run` returns.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("xor", size=100), similarity="K_M")
    >>> goodsim.plot.landmark_space(result).layout.xaxis.title.text.startswith("vote for")
    True
    """
    theme.expect(result, Run, "run")
    space = space_view.landmark_space(result)
    view = replace(decision_view(result), x=space.x, y=space.y)
    traces = [
        theme.trace("scatter", x=side[:, 0], y=side[:, 1], mode="none", showlegend=False)
        | {"fill": "toself", "fillcolor": theme.tint(colour, REGION_OPACITY)}
        for side, colour in zip(space.sides, CLASS_COLOURS, strict=True)
    ]
    ends, look = space.separator, {"color": INK, "width": 1.8}
    traces.append(theme.line("separator", ends[:, 0], ends[:, 1], look, showlegend=False))
    traces += point_traces(view, result.classes, 1, 1.0) + decision_keys([view], result.classes)
    x, y = (theme.axis(theme.text(it.label), it.limits, showgrid=False) for it in (view.x, view.y))
    title = "The landmark space" + theme.against_the_rest(result)
    return theme.figure(title, traces, height=400, margin={"t": 72}, xaxis=x, yaxis=y)
