"""The Model page: where the classifier errs, and its results as files. `scoring` has the model."""

from collections.abc import Callable
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from goodsim import plot
from goodsim.experiment import class_coverage, performance
from goodsim.experiment.comparison import finished_comparison
from goodsim.experiment.reliability import reliability
from goodsim.experiment.run import forward_notes, run_stages
from goodsim.experiment.stages import Stages
from goodsim.files import csv_download
from goodsim.models.folds import how_split
from goodsim.plot import performance_charts as draw
from goodsim.plot.theme import download_options
from goodsim.sharing import exports
from goodsim.sharing.scoring import meaning_of_score
from goodsim.text import count, first_few, number, percent
from goodsim.ui import scoring, state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar_with_notes
from goodsim.views import captions
from goodsim.views.matrix import matrix_view


def model() -> None:
    open_page("Model", "Where does the classifier go wrong, and how do I download it?")
    sidebar_with_notes(is_about_predictions=True)
    with explained_failures():
        stages = state.current_stages()
        _headline(stages)
        _missed_classes(stages)
        if stages.subject.own_classifier:
            _landmarks(stages)
        left, middle, right = st.columns(3, gap="medium")
        with left:
            _confusion(stages)
        with middle:
            _roc(stages)
        if stages.subject.is_sllc:
            _costs(stages)
        calibration, model_file, results = st.columns(3, gap="medium")
        second_file = st.container()
        _mistakes(stages)
        with results:
            _offer_results(stages)
        # What needs further fits comes last, so that nothing else waits for it.
        with model_file, explained_failures():
            if refit := scoring.offer_model():
                with second_file:
                    scoring.second_file(refit)
        with calibration:
            _calibration(stages)
        with right:
            _importance(stages)


def _headline(stages: Stages) -> None:
    result, curve = run_stages(stages), performance.roc(stages)
    truth, untested = stages.test_labels, class_coverage.untested(stages.test_labels)
    constant = np.full(len(truth.codes), stages.training_labels.commonest)
    guessing = percent(float(np.mean(truth.codes == constant)))
    balanced = percent(class_coverage.balanced_accuracy(truth, constant))
    shown = f"{stages.split.classes[1]!s}{' against the rest' if truth.has_many_classes else ''}"
    averaged = "mean of the accuracies on each class"
    if untested:
        averaged = f"without {first_few(untested, 2)}: not tested"
    accuracy, area = result.accuracy, f"{curve.area:.3f}" if curve else "–"
    figures = {
        "Test accuracy": (percent(accuracy.value), f"95 % interval: {accuracy.interval}"),
        "Balanced accuracy": (percent(result.balanced_accuracy), averaged),
        "Always guessing the larger class": (guessing, f"balanced: {balanced}"),
        "Area under the ROC curve": (area, f"for {shown}; 0.5 is chance"),
        "Landmarks": (str(result.n_landmarks), f"of {len(stages.split.train):,} training points"),
    }
    widgets.headline_numbers(figures)
    widgets.paragraph(" ".join([how_split(stages.split.labels), *forward_notes(stages)]))


def _missed_classes(stages: Stages) -> None:
    counts, names = performance.confusion(stages), stages.split.labels.names
    missed = [names[at] for at in np.flatnonzero(counts.any(axis=1) & (counts.diagonal() == 0))]
    with widgets.row("small"):
        if missed:
            widgets.warning(f"Every test point of {first_few(missed)} is misclassified.")
        if missed and not stages.settings.class_weight:
            widgets.settings_button("Weigh classes equally", {"class_weight": "balanced"})


def _landmarks(stages: Stages) -> None:
    table = exports.exemplars(stages)
    widgets.heading(f"The {count(len(table), 'row')} on which this model rests")
    widgets.paragraph(
        "Each votes for its own class, by its weight times its similarity to a new row. The saved "
        f"model is refitted on all rows, and may choose others. {captions.NO_CERTIFICATE}"
    )
    widgets.rows(table, "exemplars")


def _costs(stages: Stages) -> None:
    ours, svm = (
        f"stores {cost.numbers:,} numbers and takes {number(1e6 * cost.seconds, 2)} µs per point"
        for cost in performance.costs(stages)
    )
    widgets.paragraph(
        "The cost of a prediction depends on more than the number of landmarks, because each point "
        f"has to be embedded first. Measured here, K_A {ours}. For comparison, scikit-learn's RBF "
        f"SVM {svm}.",
        "rivals",
    )
    widgets.settings_button("Try K_M, which keeps only a few real rows", {"method": "K_M"})


def _confusion(stages: Stages) -> None:
    counts, names = performance.confusion(stages), stages.split.labels.names
    sizes = counts.sum(axis=1)
    worst = int(np.where(sizes, counts.diagonal() / np.maximum(1, sizes), np.inf).argmin())
    caption = (
        f"The hardest class is {names[worst]!r}: the classifier gets {counts[worst, worst]} of its "
        f"{count(sizes[worst], 'test point')} right."
        if counts.trace() < counts.sum()
        else "Every test point is classified correctly."
    )
    if untested := class_coverage.untested(stages.test_labels):
        caption += f" There is no test point of {first_few(untested)}."
    widgets.chart(draw.confusion(stages), caption, "confusion")


def _roc(stages: Stages) -> None:
    curve, positive = performance.roc(stages), stages.split.classes[1]
    if curve is None:
        needed = f"test points of {positive!r} and of another class"
        widgets.warning(f"An ROC curve needs {needed}. Add more data.")
        return
    alarms, found = (percent(rate, 0) for rate in curve.at_zero)
    has_many = stages.split.labels.has_many_classes
    subject = "this one class's classifier" if has_many else "the classifier as it is"
    caption = (
        f"At the mark, {subject} finds {found} of the test points of {positive!r}, and wrongly "
        f"includes {alarms} of the others. The curve shows every other threshold."
    )
    widgets.chart(draw.roc(stages), caption, "roc")


def _mistakes(stages: Stages) -> None:
    mistakes = exports.mistakes(stages)
    widgets.heading(f"{count(len(mistakes), 'misclassified row')}, test rows first")
    widgets.paragraph(meaning_of_score(stages.split.labels.names))
    widgets.rows(mistakes, "mistakes")


def _calibration(stages: Stages) -> None:
    with st.spinner("Calibrating the probabilities by cross-validation…", show_time=True):
        result = reliability(stages)
    if result is None:
        widgets.warning("There are too few training points to estimate probabilities.")
        return
    widgets.chart(draw.calibration(stages), captions.calibration(result, stages), "calibration")


def _importance(stages: Stages) -> None:
    n_columns = stages.dataset.X.shape[1]
    label = f"Find which of the {n_columns:,} columns matter"
    if n_columns > performance.MANY_COLUMNS and not st.button(label, help="It can take minutes."):
        return
    with st.spinner("Shuffling each column…", show_time=True):
        result = performance.importance(stages)
    lost = 100 * result.drops[0].mean()
    measure = "balanced accuracy" if stages.settings.class_weight else "test accuracy"
    caption = (
        f"The classifier relies most on {result.columns[0]!r}: shuffling its values lowers "
        f"{measure} by {lost:.1f} percentage points. A column can look unimportant if another "
        "holds the same information."
        if lost > 0
        else f"There is no single column whose shuffling lowers {measure}."
    )
    widgets.chart(draw.importance(stages), caption, "importance")


def _comparison_figure(view: str, stages: Stages) -> go.Figure:
    return plot.comparison(finished_comparison(stages), view=view)


# By name on the page: the file's name, and what draws it.
FIGURES: dict[str, tuple[str, Callable[[Stages], go.Figure]]] = {
    "The decision": ("decision", lambda stages: plot.decision(run_stages(stages))),
    "The matrix": ("matrix", lambda stages: plot.matrix(run_stages(stages))),
    "Margins": ("margins", lambda stages: plot.margins(run_stages(stages))),
    "Landmark weights": ("landmarks", lambda stages: plot.landmarks(run_stages(stages))),
    "The landmark space": ("space", lambda stages: plot.landmark_space(run_stages(stages))),
    "Confusion matrix": ("confusion", draw.confusion),
    "ROC curve": ("roc", draw.roc),
    "Calibration": ("calibration", draw.calibration),
    "Which columns matter": ("importance", draw.importance),
}
for view in ("accuracy", "boundaries", "matrices", "margins", "goodness", "sparsity", "size"):
    FIGURES[f"Compare: {view}"] = (f"compared-{view}", partial(_comparison_figure, view))


def _table_file(stages: Stages, name: str) -> bytes:
    return csv_download(exports.TABLES[name](stages))


def _figure_page(stages: Stages, name: str) -> str:
    file_name, make = FIGURES[name]
    figure = make(stages)
    return figure.to_html(config=download_options(figure, file_name, widgets.WIDE_FIGURE_WIDTH))


def _offer_results(stages: Stages) -> None:
    choice, labels = state.current(), stages.split.labels
    widgets.heading("Save the results")
    about = (
        "These files describe the model on the screen, which was fitted on the training rows only."
    )
    if labels.has_many_classes:
        shown = labels.sign_names[1]
        about += f" The matrix, margins and landmarks are for {shown!r} against the rest."
    widgets.paragraph(about)
    with st.container(horizontal=True, gap="xsmall"):
        for table in exports.TABLES:
            name = table.format(matrix=matrix_view(run_stages(stages)).name.replace("ᵀ", "t"))
            widgets.download(f"{name}.csv", partial(_table_file, stages, table), f"{name}.csv")
        widgets.download("Python script", partial(choice.script, stages.catalog), "reproduce.py")
    with widgets.row(align="bottom"):
        name = widgets.menu("Figure", list(FIGURES), widgets.one_of("figure", FIGURES))
        file_name = f"goodsim-{FIGURES[name][0]}.html"
        widgets.download("Download the figure", partial(_figure_page, stages, name), file_name)
    widgets.paragraph(
        "The script prints the numbers of Explore, and of Compare's first split. If you use your "
        "own files, keep them in the script's folder. A figure is downloaded here as a web page. "
        "For an SVG, use the button under the figure on the page that shows it."
    )
