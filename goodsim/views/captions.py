"""The line under each chart, which reads its current numbers in plain words."""

from itertools import groupby

import numpy as np

from goodsim.datasets.dataset import favours_rare
from goodsim.experiment.comparison_result import Comparison, note_about
from goodsim.experiment.reliability import Reliability
from goodsim.experiment.run import Run
from goodsim.experiment.scores import Score
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.stages import Stages
from goodsim.experiment.verdict import in_a_sentence
from goodsim.solvers.arrays import Ints
from goodsim.text import count, file_size, first_few, listing, number, percent
from goodsim.views.decision import decision_view
from goodsim.views.landmarks import landmark_view
from goodsim.views.margins import GAMMAS, losses_against_gamma, margin_view
from goodsim.views.matrix import CONSTANT, MatrixView, SimilarityView, matrix_view

NO_CERTIFICATE = "This fit is not convex, so it has no certificate that it is the best."
CLEARLY_WORSE = 0.1
CLASSIFIER_WORDS = {LINEAR: "a linear classifier", NEIGHBORS: "3 nearest neighbours"}


def decision(run: Run) -> str:
    view = decision_view(run)
    parts = (("training", ~view.is_test), ("test", view.is_test))
    wrong = [f"{view.is_mistake[part].sum()} of {part.sum()} {name}" for name, part in parts]
    opening = f"This is {against_the_rest(run)}. That one classifier is wrong"
    caption = f"{opening if run.has_many_classes else 'Wrong'} on {listing(wrong)} points."
    if run.fit.landmarks is not None:
        caption += "" if view.surface is None else " Outlines mark a similarity of ½ to a landmark."
    elif run.settings.tau < 1:
        caption += f" {view.is_reasonable.sum()} points are reasonable."
    is_positive = view.scores > 0
    if run.fit.penalty_info and view.is_landmark.any() and (is_positive == is_positive[0]).all():
        advice = " so far" if run.fit.is_partial else ": lower β or λ"
        caption += f" Every point gets the same class{advice}."
    return caption


def class_map(run: Run, mistakes: Ints) -> str:
    split = run.stages.split
    n_test = np.isin(mistakes, split.test).sum()
    return (
        f"Each class's corner pulls a point by its score under {run.method.name}. Wrong on "
        f"{len(mistakes) - n_test} of {len(split.train)} training and {n_test} of "
        f"{len(split.test)} test points."
    )


def against_the_rest(run: Run) -> str:
    """Name the one class that the views are about. With two classes there is nothing to say."""
    return f"“{run.classes[1]}” against the other classes" if run.has_many_classes else ""


def matrix_title(run: Run) -> str:
    view = matrix_view(run)
    if isinstance(view, SimilarityView):
        return f"Similarities of {len(view.values)} training points, by class"
    return f"The learned matrix {view.name}: ‖{view.name}‖ = {number(view.norm)}"


def matrix(run: Run) -> str:
    view = matrix_view(run)
    if isinstance(view, SimilarityView):
        within, between = (number(mean, 2) for mean in view.means)
        return f"On average {within} within a class, and {between} between classes."
    shape = f"{view.name} is {len(view.values)} × {len(view.values)}"
    if not view.norm:
        return f"{shape}, and zero."
    if len(view.values) > run.n_components:
        shape += f" ({'columns' if view.names else 'components'} and a constant)"
    if run.fit.landmarks is not None:
        heaviest = np.argsort(-view.values.diagonal() * run.stages.rows(run.method).var(axis=0))[:3]
        names = first_few(view.names[at] for at in heaviest)
        return f"{shape}, and relies most on {names}. {NO_CERTIFICATE}"
    chosen = run.fit.penalty_info
    if chosen is None or (view.factors and view.rank > 1):  # as cvxpy can leave it
        return f"{shape}, of rank {view.rank}."
    if view.factors and len(view.used_rows) < len(view.values) and chosen.penalty.zeroes_rows:
        return f"{shape}. {_rows_left(view)}"
    rank = f", of rank {view.rank}" if view.rank <= 2 else ""
    return f"{shape}{rank}: {chosen.form}."


def _rows_left(view: MatrixView) -> str:
    left = f"It has {count(len(view.used_rows), 'row')} left"
    if not view.names:
        return f"{left}."
    names = sorted((view.names[row] for row in view.used_rows), key=lambda name: name == CONSTANT)
    return f"{left}: {first_few(names, 3)}."


def margins(run: Run, *, overlay: bool) -> str:
    view = margin_view(run)
    short, wrong, baseline_wrong = map(percent, view.shares(view.is_test))
    caption = f"Of the test points, {short} fall short of γ, and {wrong} are below 0."
    if run.fit.landmarks is not None:
        caption += " The landmarks are the reasonable points, here without weights or an intercept."
    if overlay:
        caption += f" Under {run.baseline.name}, {baseline_wrong} are below 0."
    return _about_one_class(run, caption)


def _about_one_class(run: Run, caption: str) -> str:
    return f"{caption} This is {against_the_rest(run)}." if run.has_many_classes else caption


def landmarks(run: Run) -> str:
    view = landmark_view(run)
    own, other = (np.count_nonzero(alpha) for alpha in view.alphas.values())
    keeps = f"{run.method.name} keeps {own} of {len(view.candidates)} training points"
    if run.fit.landmarks is not None:
        return _about_one_class(run, f"{keeps}, and no other. Each votes for its own class.")
    caption = (
        f"At λ = {number(run.settings.lam)}, {keeps} as landmarks, and {run.baseline.name} keeps "
        f"{other}. All other weights are exactly zero."
    )
    if own == 1 and run.fit.has_rank_one:
        caption += f" {run.method.name} predicts the same at any λ below {number(view.lambda_max)}."
        if run.method.space.has_width(run.stages.values):
            caption += " It still needs all the training points, to embed a new one."
    elif own and _needs_more_landmarks(run):
        caption += " The margins suggest that more landmarks would do better: lower λ."
    return _about_one_class(run, caption)


def _needs_more_landmarks(run: Run) -> bool:
    """Whether the vote of all reasonable points does far better than the landmarks in training."""
    view = decision_view(run)
    _, wrong_side, _ = margin_view(run).shares(~view.is_test)
    return view.is_mistake[~view.is_test].mean() > wrong_side + CLEARLY_WORSE


def accuracies(result: Comparison) -> str:
    if result.later:
        return _accuracies_over_splits(result)
    best = max(score.accuracy.value for score in result.scores)
    leaders = [score.name for score in result.scores if score.accuracy.value == best]
    who = leaders[0] if len(leaders) == 1 else f"{len(leaders)} methods tie"
    return (
        f"The highest score on the {len(result.scores[0].correct)} test points is {percent(best)} "
        f"({who}). Bars are 95 % intervals; the dotted line is {result.subject}'s."
    )


def _accuracies_over_splits(result: Comparison) -> str:
    tests = result.tests
    closest = tests.loc[tests["difference"].idxmin()]
    lead, rival = 100 * closest["difference"], in_a_sentence(closest["rival"])
    is_of_neighbors = closest["rival"].endswith(NEIGHBORS)
    subject = f"{result.subject} ({NEIGHBORS})" if is_of_neighbors else result.subject
    standing = f"{abs(lead):.1f} points {'ahead of' if lead > 0 else 'behind'}"
    return (
        f"On average, {subject} is {standing if lead else 'level with'} its strongest "
        f"rival, {rival}: it wins {closest['wins']} of {result.n_splits} splits and loses "
        f"{closest['losses']}. Left: a dot for each split, and their mean. Right: the mean lead, "
        "with its 95 % interval; a hollow mark means that we cannot tell."
    )


def boundaries(result: Comparison) -> str:
    shown = result.methods.items()
    right = [f"{method} {percent(decision_view(each).test_accuracy)}" for method, each in shown]
    return f"Test points that the linear classifier gets right{_which(result)}: {listing(right)}."


def _which(result: Comparison) -> str:
    return f" for “{result.classes[1]}” against the rest" if result.has_many_classes else ""


def matrices(result: Comparison) -> str:
    views = {method: matrix_view(shown) for method, shown in result.methods.items()}
    ranks = [
        f"{method} {view.rank} of {count(len(view.values), view.coordinate)}"
        for method, view in views.items()
        if not isinstance(view, SimilarityView)
    ]
    caption = f"Ranks{_which(result)}: {listing(ranks)}."
    if others := [method for method, view in views.items() if isinstance(view, SimilarityView)]:
        caption += (
            f" With no matrix to show for {listing(others)}, K is the similarity between training "
            "points, sorted by class: a good one has red blocks on the diagonal."
        )
    return caption


def rescaled_margins(result: Comparison) -> str:
    wrong = [
        f"{method} {percent(float(np.mean(shown.margins[shown.stages.split.test] < 0)), 0)}"
        for method, shown in result.methods.items()
    ]
    return (
        f"Test points with a margin below 0: {listing(wrong)}. Each similarity is scaled into "
        "[−1, 1], and all use the same reasonable points."
    )


def goodness(result: Comparison) -> str:
    curves = [(method, losses_against_gamma(shown)) for method, shown in result.methods.items()]
    lowest = [f"{name} {it.min():.2f} (γ = {number(GAMMAS[it.argmin()])})" for name, it in curves]
    return (
        f"Lower is better, and a similarity of 0 scores 1. At their lowest: {listing(lowest)}. "
        "Each similarity is scaled into [−1, 1] here, so this differs from Explore's ε̂."
    )


def sparsity(result: Comparison) -> str:
    linear = [score for score in result.scores if score.classifier == LINEAR]
    sizes = [f"{score.method} {count(score.size or 0, 'landmark')}" for score in linear]
    return (
        f"The large marks are the λ in use: {listing(sizes)}. "
        "They were not picked from this chart, which uses test points."
    ) + (" It is about all classes." if result.has_many_classes else "")


def sizes(result: Comparison) -> str:
    linear = [each for each in result.scores if each.classifier == LINEAR and each.n_bytes]
    listed = [f"{each.method} {file_size(each.n_bytes or 0)}" for each in linear]
    unknown = [name for name in result.methods if name not in {each.method for each in linear}]
    return (
        f"With the linear classifier: {listing(listed)}. A size counts every number that a "
        "prediction needs, at 8 bytes each. A kernel embedding needs all the training points, "
        "however few the landmarks. Hollow marks are 3-NN."
    ) + (f" The size of {listing(unknown)} is not known." if unknown else "")


def calibration(result: Reliability, stages: Stages) -> str:
    worst = max(result.groups, key=lambda group: group.size * group.gap)
    caption = (
        f"On the dashed line, a probability comes true as often as it says. For "
        f"{count(worst.size, 'test row')} the model says about {percent(worst.probability, 0)}, "
        f"and it comes true for {percent(worst.share.value, 0)} of them. On average it is off by "
        f"{100 * result.mean_gap:.1f} percentage points. Bars are 95 % intervals."
    )
    if stages.settings.class_weight:
        caption += " With classes weighed equally, a small class's probabilities run high."
    if favours_rare(stages.dataset):
        caption += " These are for the sample, in which rare classes are more common."
    return caption


def margin_shares(run: Run) -> list[tuple[str, ...]]:
    """Tabulate the shares below γ, below 0, and below 0 under the baseline, by class and part."""
    view = margin_view(run)
    return [
        (f"{name}, {part}", *map(percent, view.shares(rows)))
        for part, in_part in (("training", ~view.is_test), ("test", view.is_test))
        for name, sign in zip(run.classes, (-1, 1), strict=True)
        if (rows := in_part & (view.signs == sign)).any()
    ]


def rivals(scores: list[Score]) -> str:
    """Quote each rival with the classifier that it is meant for."""
    parts = []
    for classifier, alike in groupby(scores, lambda score: score.classifier):
        quoted = listing([f"{score.method} {percent(score.accuracy.value)}" for score in alike])
        parts.append(f"{quoted} with {CLASSIFIER_WORDS[classifier]}")
    notes = [f" {note_about(score.method, note)}" for score in scores for note in score.notes]
    return f"For comparison: {'; '.join(parts)}.{''.join(notes)}"


def rivals_in_detail(scores: list[Score], is_tied: bool) -> str:
    """Quote each rival with the linear classifier, which the headline numbers are about."""
    parts = [
        f"{score.method} {percent(score.accuracy.value)} with "
        f"{count(score.size or 0, 'landmark')} at λ = {number(score.lam or 0)}"
        for score in scores
    ]
    how = "" if is_tied else " Each λ is chosen on the training points."
    return f"On the same split, all with the linear classifier: {'; '.join(parts)}.{how}"
