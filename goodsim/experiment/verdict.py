"""Paired tests of one method against each rival, and their results in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from goodsim.experiment.scores import RepeatedScore, Score
from goodsim.experiment.search import LINEAR
from goodsim.experiment.statistics import LEVEL, holm, mcnemar, sign_flip, sums_by_group
from goodsim.methods.catalog import COMMONER, REFERENCES, plain_name
from goodsim.solvers.arrays import Bools
from goodsim.text import listing

UNCLEAR = "cannot tell"


def _pairs(scores: Sequence[Score], subject: str) -> list[tuple[int, int]]:
    """Pair the subject with each rival that has the same classifier, as positions.

    Against a reference classifier, the subject's linear classifier is used.
    """
    ours = {score.classifier: at for at, score in enumerate(scores) if score.method == subject}
    rivals = [(at, score) for at, score in enumerate(scores) if score.method != subject]
    return [(ours.get(rival.classifier, ours[LINEAR]), at) for at, rival in rivals]


def paired_tests(scores: Sequence[Score], subject: str) -> pd.DataFrame:
    """Test the subject against each rival, on the test rows of one split."""
    truth, rows, leads = scores[0].truth, [], []
    for ours, rival in _pairs(scores, subject):
        gains = scores[ours].correct.astype(int) - scores[rival].correct
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        p = mcnemar(wins, losses)
        if truth.class_weight or truth.groups is not None:
            p = sign_flip(sums_by_group(truth.weights * gains, truth.groups))
        rows.append((scores[rival].name, wins, losses, p))
        leads.append((truth.weights * gains).sum())
    tests = pd.DataFrame(rows, columns=["rival", "wins", "losses", "p"])
    return _with_verdicts(tests, np.array(leads) > 0, subject)


def repeated_tests(repeated: Sequence[RepeatedScore], subject: str) -> pd.DataFrame:
    """Test the subject against each rival, on their differences in accuracy over the splits."""
    rows = []
    for ours, rival in _pairs([each.first for each in repeated], subject):
        # Rounded, so that weighted accuracies that are equal count as a tie.
        gains = (repeated[ours].tested_accuracies - repeated[rival].tested_accuracies).round(12)
        mean, counts = repeated[ours].mean(gains), (int((gains > 0).sum()), int((gains < 0).sum()))
        ends = max(mean.low, -1.0), min(mean.high, 1.0)
        rows.append((repeated[rival].first.name, mean.value, *ends, *counts, mean.p))
    columns = ["rival", "difference", "low", "high", "wins", "losses", "p"]
    tests = pd.DataFrame(rows, columns=columns)
    return _with_verdicts(tests, tests["difference"].to_numpy() > 0, subject)


def _with_verdicts(tests: pd.DataFrame, is_ahead: Bools, subject: str) -> pd.DataFrame:
    tests["p_holm"] = holm(list(tests["p"]))
    verdicts = pd.Series([f"{subject} is {'better' if each else 'worse'}" for each in is_ahead])
    tests["verdict"] = verdicts.where(tests["p_holm"] < LEVEL, UNCLEAR)
    return tests


def verdict_text(tests: pd.DataFrame, subject: str, n_splits: int = 1) -> str:
    tests = tests.sort_values("rival", key=lambda names: names == COMMONER, kind="stable")
    findings = [
        f"{verdict} than {listing(rivals)}."
        for verdict in (f"{subject} is better", f"{subject} is worse")
        if (rivals := list(map(in_a_sentence, tests.loc[tests["verdict"] == verdict, "rival"])))
    ]
    if not findings:
        evidence = "test points" if n_splits == 1 else f"{n_splits} splits"
        return (
            f"We cannot tell whether {subject} is better or worse than any rival: on these "
            f"{evidence}, every difference may be due to chance."
        )
    if n_splits > 1:
        findings[0] = f"Over {n_splits} splits, {findings[0]}"
    if unclear := (tests["verdict"] == UNCLEAR).sum():
        findings.append(
            f"In {unclear} of its {len(tests)} comparisons we cannot tell which is better: "
            "the difference may be due to chance."
        )
    return " ".join(findings)


def in_a_sentence(name: str) -> str:
    method, _, classifier = name.rpartition(", ")
    if name not in REFERENCES:
        return f"{method} ({classifier})"
    return f"the {name}" if "SVM" in name else plain_name(name)
