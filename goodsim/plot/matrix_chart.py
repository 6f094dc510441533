"""The chart of the learned matrix."""

import numpy as np
import plotly.graph_objects as go

from goodsim import palette
from goodsim.experiment.run import Run
from goodsim.plot import theme
from goodsim.plot.theme import Spec
from goodsim.solvers.arrays import Floats
from goodsim.text import number
from goodsim.views import captions
from goodsim.views.matrix import SHOWN_SINGULAR_VALUES, MatrixView, SimilarityView, matrix_view

MOST_ROW_NAMES = 12
FRAME: Spec = {"showline": True, "mirror": True}
SIMILARITY_SCALE = [(0, palette.NEGATIVE), (0.5, palette.MIDPOINT), (1, palette.POSITIVE)]


def heatmap(values: Floats, name: str, panel: int, **colour_bar_place: float) -> Spec:
    """Build a heatmap that is centred on zero, with a colour bar if that is given a place."""
    reach = float(np.abs(values).max()) or 1.0
    hover = f"{name}[%{{y}}, %{{x}}] = %{{z:.3g}}<extra></extra>"
    cells = theme.trace("heatmap", hover, panel, name=name, z=values.astype(np.float32), x0=1, y0=1)
    cells |= {"zmin": -reach, "zmax": reach, "colorscale": theme.MATRIX_SCALE, "showscale": False}
    if colour_bar_place:
        ends = (number(-reach, 2), number(reach, 2))
        cells |= {"showscale": True, "colorbar": colour_bar(reach, ends, **colour_bar_place)}
    return cells


def matrix_axes(size: int, across: str = "column", down: str = "row") -> tuple[Spec, Spec]:
    """Build the axes of a `heatmap`, which count from 1."""
    look, ends = FRAME | {"showgrid": False, "tickvals": sorted({1, size})}, (0.5, size + 0.5)
    return theme.axis(across, ends, **look), theme.axis(down, ends[::-1], **look)


def colour_bar(reach: float, ends: tuple[str, str], **place: float) -> Spec:
    look = {"thickness": 9, "outlinewidth": 0, "tickfont": {"size": 11}, "xpad": 0, "ypad": 0}
    return look | theme.ticks([-reach, 0, reach], [ends[0], "0", ends[1]]) | place


def similarity_heatmap(
    view: SimilarityView, panel: int, across: str, down: str
) -> tuple[Spec, Spec, Spec]:
    """Build the heatmap of the similarities between points sorted by class, and its two axes."""
    hover, z = "similarity %{z:.3g}<extra></extra>", view.values.astype(np.float32)
    cells = theme.trace("heatmap", hover, panel, name=view.name, z=z)
    cells |= {"colorscale": SIMILARITY_SCALE, "showscale": False}
    sizes = np.array(list(view.classes.values()))
    is_named = sizes >= sizes.sum() / 12
    room = np.maximum(3, 24 * sizes // sizes.sum())
    names = np.array([theme.short_texts(view.classes, most)[at] for at, most in enumerate(room)])
    middles, ends = sizes.cumsum() - (sizes + 1) / 2, (-0.5, sizes.sum() - 0.5)
    look = theme.ticks(middles[is_named], names[is_named]) | {"tickangle": 0, "showgrid": False}
    return cells, theme.axis(across, ends, **look), theme.axis(down, ends[::-1], **look)


def matrix(result: Run) -> go.Figure:
    """Draw the learned matrix as a heatmap, with its singular values; and A's factors v and μ.

    For a method without a matrix, draw the similarities between points sorted by class.

    For result, see `plot.decision`. docs/reference.md in goodsim's manual says how to read it.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("moons", size=100))
    >>> goodsim.plot.matrix(result).data[0].z.shape
    (41, 41)
    """
    theme.expect(result, Run, "run")
    view, title = matrix_view(result), captions.matrix_title(result)
    if isinstance(view, SimilarityView):
        cells, x, y = similarity_heatmap(view, 1, "class of x′", "class of x")
        cells |= {"showscale": True, "colorbar": {"thickness": 9, "outlinewidth": 0}}
        margin = {"r": 8, "t": 34}
        return theme.figure(title, [cells], height=320, margin=margin, **theme.axes(1, x, y))
    if result.method.per_class:
        title += theme.against_the_rest(result, joint=", for ")
    traces, layout = _matrix_and_factors(view)
    spectrum = view.singular_values[:SHOWN_SINGULAR_VALUES]
    look = {"color": result.method.look.colour}
    hover = "singular value %{x}: %{customdata:.3g}<extra></extra>"
    traces.append(_scaled_bars(spectrum, "singular values", 4, "v", look, hover))
    x = theme.axis("singular values", domain=(0.8, 1), dtick=1)
    y = theme.ticks((0, 1), ("0", number(spectrum[0]) if spectrum[0] else ""))
    layout |= theme.axes(4, x, y | {"domain": (0, 0.66), "range": (0, 1.02)})
    layout |= {"height": 280, "margin": {"r": 8, "t": 30}, "showlegend": False, "bargap": 0.15}
    return theme.figure(title, traces, **layout)


def _matrix_and_factors(view: MatrixView) -> tuple[list[Spec], Spec]:
    """Build the traces and layout of the heatmap, with any factors at its left and its top."""
    cells = heatmap(view.values, view.name, 1, x=0.585, y=0.41, len=0.82)
    coordinate = "column" if view.names else view.coordinate
    x, y = matrix_axes(len(view.values), f"{coordinate} of x′", f"{coordinate} of x")
    x["domain"], y["domain"] = (0.11, 0.575), (0, 0.82)
    if view.names:
        y |= _row_names(view) | {"title": None}
    if view.factors is None:
        return [cells], theme.axes(1, x, y)
    v, mu = view.factors
    bare, unframed = theme.UNLABELLED | {"showgrid": False}, dict.fromkeys(FRAME, False)
    factor = bare | {"range": (-1.05, 1.05), "zeroline": True, "zerolinecolor": theme.FAINT}
    layout = theme.axes(1, x, y | bare) | theme.axes(2, factor | {"domain": (0, 0.1)}, y | unframed)
    layout |= theme.axes(3, x | bare | unframed, factor | {"domain": (0.84, 1)})
    above = theme.label("row factor μ", 0.585, 0.92, xanchor="left", yanchor="middle")
    layout["annotations"] = [above, theme.label("column<br>factor v", 0.045, 0.83)]
    return [cells, _factor(v, "v", 2, "h"), _factor(mu, "μ", 3, "v")], layout


def _row_names(view: MatrixView) -> Spec:
    """Give ticks for as many of the table's column names as fit, the longest rows first."""
    shown: list[int] = []
    for row in dict.fromkeys([*view.used_rows.tolist(), *range(len(view.names))]):
        if all(abs(row - other) >= len(view.names) / MOST_ROW_NAMES for other in shown):
            shown.append(row)
    names = theme.short_texts(view.names, 18)
    return theme.ticks([row + 1 for row in shown], [names[row] for row in shown])


def _factor(values: Floats, name: str, panel: int, orientation: str) -> Spec:
    scale = [(0, palette.NEGATIVE), (1, palette.POSITIVE)]
    look = {"color": (values > 0).astype(np.int8), "colorscale": scale, "cmin": 0, "cmax": 1}
    position = "%{y}" if orientation == "h" else "%{x}"
    hover = f"{name}[{position}] = %{{customdata:.3g}}<extra></extra>"
    return _scaled_bars(values, name, panel, orientation, look | {"line": {"width": 0}}, hover)


def _scaled_bars(
    values: Floats, name: str, panel: int, orientation: str, look: Spec, hover: str
) -> Spec:
    """Build a bar for each value, scaled so that the longest has a length of 1."""
    positions, lengths = np.arange(1, len(values) + 1), values / (np.abs(values).max() or 1.0)
    x, y = (lengths, positions) if orientation == "h" else (positions, lengths)
    bars = theme.trace("bar", hover, panel, name=name, x=x, y=y, orientation=orientation)
    return bars | {"customdata": values, "marker": look}
