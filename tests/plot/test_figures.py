import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from goodsim import Dataset, Settings, compare, load_dataset, plot, run
from goodsim.experiment.stages import Stages
from goodsim.plot import performance_charts
from goodsim.views.decision import decision_view
from goodsim.views.landmarks import landmark_view
from goodsim.views.matrix import matrix_view
from tests.samples import HOSTILE_TEXT, blobs

VIEWS = ("accuracy", "boundaries", "matrices", "margins", "goodness", "sparsity")
MOONS = load_dataset("moons", size=120)


def every_figure(data, settings=None):
    result, compared = run(data, settings), compare(data, settings)
    figures = [plot.decision(result), plot.matrix(result), plot.margins(result, overlay=True)]
    return [*figures, plot.landmarks(result), *(plot.comparison(compared, view=v) for v in VIEWS)]


def named(figure, name):
    return [trace for trace in figure.data if trace.name == name]


def test_marks_are_the_results_numbers():
    result = run(MOONS, Settings(tau=0.25))
    decision, (cells,) = plot.decision(result), named(plot.matrix(result), "A")
    assert sum(len(trace.x) for trace in named(decision, "reasonable point")) == 21
    assert len(named(decision, "mistakes")[0].x) == decision_view(result).is_mistake.sum()
    assert (
        named(decision, "landmarks")[0].x
        == MOONS.X["x1"][landmark_view(result).weights(result.method)[0][0]]
    )
    np.testing.assert_allclose(cells.z, matrix_view(result).values, rtol=1e-6)
    assert cells.zmin == -cells.zmax
    assert [sum(bars.customdata) for bars in plot.margins(result).data] == pytest.approx([1] * 4)


@pytest.mark.parametrize("name", ["moons", "pima"])
@pytest.mark.parametrize("draw", [plot.decision, plot.matrix, plot.margins, plot.landmarks])
def test_axes_hold_still(name, draw):
    def ranges(**changes):
        layout = draw(run(load_dataset(name), Settings(**changes))).layout
        return [layout[key].range for key in layout if key[1:5] == "axis"]

    assert ranges() == ranges(sigma=0.3, beta=1e-5, gamma=0.1, tau=0.1, lam=30)


def legend(figure):
    return {trace.name for trace in figure.data if trace.showlegend is not False}


def test_the_legend_has_only_marks_that_are_drawn():
    X, signs = blobs(40, 2)
    apart = Dataset(X + 20 * signs[:, None], signs)
    perfect, empty = (legend(plot.decision(run(apart, Settings(lam=lam)))) for lam in (1, 1e4))
    assert perfect - empty == {"landmark"}
    assert empty - perfect == {"mistake"}
    assert "other training" not in perfect


@pytest.mark.parametrize(
    ("stretch", "anchor"), [((1, 2), "x"), ((1, 1000), None), ((1, 1, 1), None)]
)
def test_two_attributes_of_a_like_size_have_equal_scales(stretch, anchor):
    X, signs = blobs(40, len(stretch))
    assert plot.decision(run(Dataset(X * stretch, signs))).layout.yaxis.scaleanchor == anchor


def test_a_figure_of_one_class_among_many_says_so():
    data = Dataset(blobs(45, 2)[0], ["a", "b", "c"] * 15)
    result = run(data, Settings(positive_class="b"))
    for draw in (plot.decision, plot.matrix, plot.margins, plot.landmarks):
        assert "b against the rest" in draw(result).layout.title.text
    assert "For 'b' against the rest, ε̂ is" in repr(result)


def test_users_text_stays_text():
    X, signs = blobs(40, 2)
    data = Dataset(pd.DataFrame(X, columns=HOSTILE_TEXT), np.where(signs > 0, *HOSTILE_TEXT))
    figures = every_figure(data)
    assert figures[0].layout.xaxis.title.text == "&lt;b&gt;x&lt;/b&gt;"
    for figure in figures:
        assert not any(text in repr(figure.to_dict()) for text in ("<b>x</b>", "$a$", "(y) %{x}"))


def test_long_names_that_start_alike_differ_in_every_figure():
    X, signs = blobs(40, 2)
    first, second = (f"what the customer answered to the survey of {year}" for year in (2019, 2020))
    data = Dataset(pd.DataFrame(X, columns=[first, second]), np.where(signs > 0, first, second))
    settings = Settings(kernel="none", tie_lam=True)
    stages, result = Stages(data, settings), run(data, settings)
    compared = compare(data, settings, similarities=dict.fromkeys((first, second), rbf_kernel))
    figures = [
        *(draw(result) for draw in (plot.decision, plot.matrix, plot.margins)),
        plot.matrix(run(data, settings, similarity=rbf_kernel)),
        *(plot.comparison(compared, view=view) for view in VIEWS),
        performance_charts.balance(data.y.value_counts(), stages.split.labels),
        performance_charts.confusion(stages),
        performance_charts.importance(stages),
    ]
    for figure in figures:
        written = f"{figure.layout} {legend(figure)}"
        assert ("…2019" in written, "…2020" in written) == (True, True), figure.layout.title.text


@pytest.mark.parametrize(
    "data",
    [
        Dataset(blobs(30, 1)[0], blobs(30, 1)[1]),
        Dataset(blobs(20)[0], [0] * 19 + [1]),
        Dataset(np.tile([[0, 0], [1, 1]], (20, 1)), [0, 0, 1, 1] * 10),
        Dataset(np.column_stack([np.arange(12), np.full(12, np.nan)]), np.arange(12) > 5),
    ],
    ids=["one column", "a class of one", "no signal", "an empty column"],
)
@pytest.mark.parametrize("lam", [1, 1e4])
def test_awkward_tables_are_drawn(data, lam):
    for figure in every_figure(data, Settings(lam=lam, tie_lam=lam > 1)):
        assert figure.layout.title.text
        assert "nan" not in figure.layout.to_json().lower()


def test_a_similarity_that_fails_away_from_the_data_is_drawn_by_its_decision_values():
    def only_on_the_data(X, Y):
        return X @ Y.T * (1 if max(len(X), len(Y)) <= len(MOONS.X) else np.nan)

    figure = plot.decision(run(MOONS, similarity=only_on_the_data))
    assert figure.layout.xaxis.title.text.startswith("decision value")


def test_refusals():
    with pytest.raises(TypeError, match=r"goodsim\.compare"):
        plot.comparison(run(MOONS))
    with pytest.raises(ValueError, match="'boundaries'"):
        plot.comparison(compare(MOONS), view="pie")
