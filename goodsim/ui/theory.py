"""The Theory page. Each section gives a formula, a measurement and a plain reading."""

import re

import numpy as np
import streamlit as st

from goodsim.datasets.dataset import Sample, row_numbers
from goodsim.errors import DataError, SimilarityError
from goodsim.experiment.run import run_stages
from goodsim.experiment.stages import StageResult, Stages
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Fit
from goodsim.methods.parameters import SLIDERS
from goodsim.methods.penalties import PENALTY_INFO
from goodsim.plot import theory_charts as draw
from goodsim.text import number, percent
from goodsim.theory import captions, goodness
from goodsim.theory.generalisation import generalisation, replacements
from goodsim.ui import state, widgets
from goodsim.ui.page import explained_failures, open_page
from goodsim.ui.sidebar import sidebar_with_notes

# Settings at which the lemmas' limits, or the theorem's slack, come near what is measured.
TIGHT_LEMMAS = {"beta": 1.0, "gamma": 10**-0.25, "tau": 0.01}
TIGHT_THEOREM = {"beta": 1.0, "gamma": 1.0, "tau": 1.0, "max_norm": 1.0}


def theory() -> None:
    asks = "What does the paper guarantee for K_A, and does it hold for these data and settings?"
    open_page("Theory", asks)
    sidebar_with_notes()
    sections = {
        "Definition 1": _goodness,
        "Theorem 1": _landmarks,
        "Lemmas 2 and 3": _stability,
        "Theorem 3": _generalisation,
        "The reduced form": _reduced_form,
    }
    widgets.tabs("Section", {name: name for name in sections}, widgets.one_of("section", sections))
    if guarantees := PENALTY_INFO[state.current().settings.penalty].guarantees:
        widgets.warning(guarantees)
    if state.current().settings.class_weight:
        widgets.warning("The theory does not cover class weights, so this page ignores them.")
    with explained_failures():
        stages = state.current_stages().changed(solver="auto", class_weight=None)
        if stages.split.labels.has_many_classes:
            name = stages.split.classes[1]
            widgets.paragraph(
                f"The theory covers two classes, so this page is about the class {name!r} against "
                "the rest. In every mean over the reasonable points, the two sides weigh one half "
                "each. You can choose another class in the sidebar."
            )
        # The last section runs cvxpy on request; no other waits for it.
        sections[st.session_state["section"]](stages)


def _statement(formula: str, meaning: str) -> None:
    with st.container(key="statement"):
        st.latex(formula)
        widgets.paragraph(meaning, "rivals")


def _goodness(stages: Stages) -> None:
    _statement(
        r"\varepsilon \ge \mathbb{E}\,[\,1 - \ell\, g(x)/\gamma\,]_+ ,\qquad "
        r"g(x) = \text{mean over } R \text{ of } \ell' K(x, x'),\qquad |R| \ge \tau N",
        "Each point should be more similar, on average, to the reasonable points R of its own "
        "class than to the others, by a margin of γ. A similarity is (ε, γ, τ)-good if the margins "
        "fall short of γ by at most ε on average (in units of γ), and at least a share τ of the "
        "points are reasonable. This definition is Balcan, Blum and Srebro's.",
    )
    for column, name in zip(st.columns(2, gap="medium"), ("gamma", "tau"), strict=True):
        curve, symbol = goodness.loss_curve(stages, name), SLIDERS[name].symbol
        caption = captions.loss_curve(curve, symbol)
        widgets.chart(draw.loss_curve(curve, symbol), caption, f"loss-{name}", column)

    picker, chart = st.columns([1, 5], gap="medium")
    numbers, labels = row_numbers(stages.dataset), stages.split.labels
    last = int(numbers[-1])
    sampled = "Only a sample of the table is used. If this row is not in it, the next one is shown."
    hint = sampled if isinstance(stages.dataset, Sample) else None
    binding = widgets.remembered("row", 0, lambda row: min(row, last))
    row = picker.number_input("Pick a point, by its row", 0, last, help=hint, **binding)
    votes = goodness.votes_for(stages, int(numbers.searchsorted(row)))
    widgets.chart(draw.votes(votes, labels), captions.votes(votes, labels), "votes", chart)


def _landmarks(stages: Stages) -> None:
    _statement(
        r"K \text{ is } (\varepsilon, \gamma, \tau)\text{-good} \;\Longrightarrow\; "
        r"\operatorname{sign} \textstyle\sum_j \alpha_j K(x, x'_j) \text{ errs at most } "
        r"\varepsilon + \varepsilon_1 \text{, for some } \alpha",
        "A good similarity gives a good classifier. Draw enough landmarks x′ at random; their "
        "classes need not be known. Then, with high probability, some weighted sum of the "
        "similarities to them classifies with an error of at most ε plus a small allowance ε₁. "
        "This theorem is Balcan, Blum and Srebro's.",
    )
    curves, failures = {}, []
    with widgets.progress("Drawing landmarks…") as report:
        for done, method in enumerate(stages.compared, start=1):
            try:
                curves[method] = goodness.error_against_landmarks(stages, method)
            except SimilarityError as error:
                failures.append(error)
            report(done / len(stages.compared))
    for failure in failures:
        widgets.failure(failure)
    epsilon = run_stages(stages).test_epsilon
    caption = captions.landmark_errors(curves, stages.fit(BILINEAR), epsilon, stages.settings.lam)
    widgets.chart(draw.landmark_errors(curves, epsilon), caption, "theorem-1")


def _stability(stages: Stages) -> None:
    _statement(
        r"\|A - A^i\|_F \le \frac{1}{\beta N \gamma},\qquad |V(A, z) - V(A^i, z)| \le "
        r"\frac{\kappa}{N},\qquad \kappa = \frac{\tau + 2\beta\gamma}{\tau\beta\gamma^2}",
        "Learning should be stable: replacing one training point should change neither A nor any "
        "point's loss V by more than these limits. Each mark below is one refit, in which a test "
        "point replaces a training point and the embedding stays the same.",
    )
    with st.spinner("Replacing training points and refitting…"):
        result = replacements(stages)
    if result.tau != stages.settings.tau:
        widgets.warning(
            "At your τ every training point is a reasonable point (inside R). To show points "
            f"outside R too, this section uses τ = {result.tau}."
        )
    lemmas = (
        ("matrix", "Lemma 2: how much A changes", result.matrix_shifts, result.matrix_limit),
        ("loss", "Lemma 3: the largest change in a loss", result.loss_shifts, result.loss_limit),
    )
    for column, (key, title, moved, limit) in zip(st.columns(2, gap="medium"), lemmas, strict=True):
        figure = draw.shifts(result, moved, limit, title)
        widgets.chart(figure, captions.shifts(result, moved, limit), f"lemma-{key}", column)
    widgets.paragraph(
        "Lemma 2's proof assumes that the reasonable points R stay the same. Replacing a point "
        "inside R also moves their mean μ, on which every point's loss depends. The limit can then "
        "be exceeded, especially when R is small."
    )
    # Those settings would empty a sparse A.
    if not PENALTY_INFO[stages.settings.penalty].penalty.zeroes_rows:
        label = "To try a small R, where the limit is most likely to be exceeded:"
        _offer_settings(label, TIGHT_LEMMAS)


def _offer_settings(label: str, changes: dict[str, float]) -> None:
    values = [
        f"{SLIDERS[name].symbol} = {number(value)}" if name in SLIDERS else f"‖A‖ ≤ {number(value)}"
        for name, value in changes.items()
    ]
    with widgets.row("small"):
        st.markdown(label, width="content")
        widgets.settings_button(f"Set {', '.join(values)}", changes)


def _generalisation(stages: Stages) -> None:
    _statement(
        r"\varepsilon \le \hat\varepsilon + \frac{\kappa}{N} + (2\kappa + "
        r"1)\sqrt{\frac{\ln(1/\delta)}{2N}},"
        r"\qquad \kappa = \frac{\tau + 2\beta\gamma}{\tau\beta\gamma^2},\qquad \delta = 0.05",
        "With probability at least 1 − δ, the loss ε on new points is at most the training loss ε̂ "
        "plus two terms that shrink as the number N of training points grows. As in the theorem, "
        "the losses in this section are divided by 1 + 1/γ.",
    )
    with st.spinner("Refitting on fewer training points…"):
        result = generalisation(stages)
    chart, side = st.columns([3, 2], gap="medium")
    widgets.chart(draw.bound_terms(result), captions.gap(result), "theorem-3", chart)
    with side:
        applies = PENALTY_INFO[stages.settings.penalty].has_theorem_3
        verdict = captions.bound(result) if applies else "The bound does not cover this shape of A."
        widgets.paragraph(verdict, "verdict")
        widgets.table(captions.bound_table(result), kind="bound")
        widgets.warnings(result.broken_assumptions if applies else ())
        accuracy = run_stages(stages).accuracy
        widgets.paragraph(
            "A direct measurement needs no theorem: the test error over all classes is "
            f"{percent(1 - accuracy.value)}, with an exact 95 % confidence interval of "
            f"{100 - 100 * accuracy.high:.1f} to {percent(1 - accuracy.low)}. This holds only if "
            "no setting was chosen by looking at the test points.",
            "rivals",
        )
        if applies:
            _offer_settings("To try settings that keep the bound small:", TIGHT_THEOREM)
    widgets.paragraph(
        "Two more cautions. The theorem relies on Lemma 2, which can fail when a reasonable point "
        "is replaced. It also assumes an embedding that is fixed in advance, but here the "
        "embedding is fitted on the training points."
    )


def _without_solver_hint(message: str) -> str:
    """Cut the hint to use the other solver, whose result is already on the page."""
    return re.split(r"(?:, or u|U)se (?:the )?solver", message)[0].rstrip(". ") + "."


def _timed_fit(stages: Stages) -> StageResult[Fit]:
    """Fit A for the shown class alone, so that the time is that of one matrix."""
    rows, labels = stages.training_rows(BILINEAR), stages.training_labels
    key = ("one fit", stages.key(BILINEAR), labels.positive)
    return stages.cached(key, lambda: BILINEAR.fit(stages.values, rows, labels))


def _reduced_form(stages: Stages) -> None:
    penalty = PENALTY_INFO[stages.settings.penalty]
    _statement(
        penalty.formula,
        "The paper learns A by solving its problem (2). The loss depends on A only through the "
        "vector v = Aμ / γ, where μ is the mean of the reasonable points, with those of one class "
        f"counted as negative. {penalty.reading}",
    )
    ours, literal = _timed_fit(stages), None
    matrix = ours.value.similarity.A_
    size = len(matrix)
    n_unknowns = penalty.penalty.n_unknowns(size)
    caption = (
        f"Solving for v (the reduced form) took {1000 * ours.seconds:.1f} ms, with {size} "
        f"unknowns. Solving (2) directly for A has {n_unknowns:,} unknowns."
    )
    asked = (stages.split_key, stages.key(BILINEAR), stages.split.labels.positive)
    if st.button("Solve for all of A, with cvxpy", type="primary"):
        st.session_state["asked cvxpy"] = asked
    notes: tuple[str, ...] = ()
    if st.session_state.get("asked cvxpy") == asked:
        try:
            with st.spinner("cvxpy is solving for every entry of A…", show_time=True):
                import cvxpy  # noqa: F401  (so that loading it is not counted as solving)

                solved = _timed_fit(stages.changed(solver="cvxpy"))
        except DataError as error:
            notes = (f"cvxpy gave no answer. {_without_solver_hint(str(error))}",)
        else:
            literal = solved.value.similarity.A_
            notes = tuple(f"cvxpy: {_without_solver_hint(note)}" for note in solved.notes)
            apart = np.linalg.norm(literal - matrix) / (np.linalg.norm(matrix) or 1.0)
            caption += (
                f" That took cvxpy, a general-purpose solver, {1000 * solved.seconds:,.0f} ms: "
                f"{solved.seconds / ours.seconds:,.0f} times as long. The two matrices differ by "
                f"{number(float(apart), 2)} times ‖A‖, and their objectives are "
                f"{number(ours.value.objective, 6)} and {number(solved.value.objective, 6)}."
            )
    widgets.warnings(notes)
    widgets.chart(draw.both_solvers(matrix, literal), caption, "reduced-form", wide=True)
