"""The rows before and after learning: by their similarity to one, and in the method's space."""

import numpy as np
import plotly.graph_objects as go

from goodsim import rules
from goodsim.datasets.previews import as_previews, shown_column
from goodsim.experiment.retrieval import similarities
from goodsim.experiment.run import Run
from goodsim.methods.identity import IDENTITY
from goodsim.palette import CLASS_SYMBOLS, INK, MIDPOINT, NEGATIVE, POSITIVE
from goodsim.plot import theme
from goodsim.text import percent, shortened
from goodsim.views.class_map import class_looks, class_map
from goodsim.views.decision import decision_view
from goodsim.views.point import example_row
from goodsim.views.space import KERNEL, maps, space_view


def similarity(result: Run, row: int | None = None) -> go.Figure:
    """Colour every row by its similarity to one, under K_I and under the learned similarity.

    With many classes the rows stand on the map of all classes, and K_A is that of the row's
    predicted class. For result, see `plot.decision`.

    Parameters
    ----------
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
        bare: theme.Spec = {"showticklabels": False, "showgrid": False}
        axes = [theme.axis("map of all classes", **bare), theme.axis("", **bare)]
    column = shown_column(stages.dataset)
    tips = [f"row {at}: {theme.text(label)}" for at, label in enumerate(stages.dataset.y)]
    if column is not None:
        previews = [theme.text(shortened(it, 80)) for it in as_previews(column)]
        tips = [f"{tip}<br>{preview}" for tip, preview in zip(tips, previews, strict=True)]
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
    before, after = theme.name(IDENTITY.name), theme.name(learned.name)
    titles = [f"Before learning: {before}", f"After learning: {after}"]
    across, up = axes
    layout = theme.panels(titles, [(across, up), (across, up | theme.UNLABELLED)], domains)
    title = f"Similarity to row {row}, which is ringed"
    return theme.figure(title, traces, height=400, margin={"t": 60}, showlegend=False, **layout)


def space(result: Run) -> go.Figure:
    """Draw the training rows as they are, and in the method's own space, with every class.

    That is the learned map of K_M, LMNN, ITML or NCA, and else the kernel embedding. Each picture
    shows two directions. Its accuracy, on the test rows, uses them all.
    For result, see `plot.decision`.

    Returns
    -------
    figure : plotly.graph_objects.Figure

    Examples
    --------
    >>> import goodsim
    >>> result = goodsim.run(goodsim.load_dataset("wine"), similarity="LMNN")
    >>> goodsim.plot.space(result).layout.title.text
    "<b>From the attributes to LMNN's map</b>"
    """
    theme.expect(result, Run, "run")
    stages, labels, method = result.stages, result.stages.training_labels, result.method.name
    view = space_view(stages, method if method in maps(stages.catalog) else KERNEL)
    names, traces = theme.short_texts(labels.names, theme.LONGEST_CLASS), []
    for panel, picture in enumerate((view.before, view.after), start=1):
        traces += [
            theme.line("grid", x, y, {"color": theme.FAINT}, panel=panel, showlegend=False)
            for x, y in picture.grid.transpose(0, 2, 1)
        ]
        for code, (colour, symbol) in enumerate(class_looks(labels)):
            x, y = picture.places[(is_own := labels.codes == code)].T
            look, hover = {"color": colour, "symbol": symbol, "size": 6}, "row %{text}"
            options = {"panel": panel, "showlegend": panel == 1, "text": stages.split.train[is_own]}
            traces.append(theme.markers(names[code], x, y, look, hover, **options))
    classifier = "a straight cut" if view.name == KERNEL else "3-NN"
    pictures = {"Before": view.before, "After": view.after}
    titles = [f"{when}: {classifier} gets {percent(it.accuracy)}" for when, it in pictures.items()]
    plain = {"limits": (-1.1, 1.1), "showgrid": False, "showticklabels": False}
    axes = [
        [theme.axis(theme.name(label), **plain) for label in it.labels] for it in pictures.values()
    ]
    layout = theme.panels(titles, [(x, y) for x, y in axes], theme.side_by_side(2, 0.08))
    title, legend = theme.name(view.title), theme.LEGEND | {"y": -0.12, "yanchor": "top"}
    return theme.figure(title, traces, height=440, margin={"t": 60}, legend=legend, **layout)
