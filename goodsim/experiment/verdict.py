"""Paired tests of K_A against each rival, and their results in words."""

from collections.abc import Sequence

import pandas as pd

from goodsim.experiment.scores import Score
from goodsim.experiment.search import LINEAR
from goodsim.experiment.statistics import LEVEL, holm, mcnemar, sign_flip
from goodsim.methods.catalog import REFERENCES
from goodsim.text import listing

BETTER, WORSE, UNCLEAR = "K_A is better", "K_A is worse", "cannot tell"


def paired_tests(scores: Sequence[Score]) -> pd.DataFrame:
    """Test the first method, K_A, against each rival with the same classifier.

    Against a reference classifier, K_A's linear classifier is used.
    """
    first, truth = scores[0].method, scores[0].truth
    ours = {score.classifier: score.correct for score in scores if score.method == first}
    rows, verdicts = [], []
    for rival in (score for score in scores if score.method != first):
        gains = ours.get(rival.classifier, ours[LINEAR]).astype(int) - rival.correct
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        p = sign_flip(truth.weights * gains) if truth.class_weight else mcnemar(wins, losses)
        rows.append((rival.name, wins, losses, p))
        verdicts.append(BETTER if (truth.weights * gains).sum() > 0 else WORSE)
    tests = pd.DataFrame(rows, columns=["rival", "wins", "losses", "p"])
    tests["p_holm"] = holm(list(tests["p"]))
    tests["verdict"] = pd.Series(verdicts).where(tests["p_holm"] < LEVEL, UNCLEAR)
    return tests


def verdict_text(tests: pd.DataFrame) -> str:
    """Sum up `paired_tests` in a few sentences."""
    findings = [
        f"{verdict} than {listing(rivals)}."
        for verdict in (BETTER, WORSE)
        if (rivals := list(map(_in_a_sentence, tests.loc[tests["verdict"] == verdict, "rival"])))
    ]
    if not findings:
        return (
            "We cannot tell whether K_A is better or worse than any rival: on these test points, "
            "every difference may be due to chance."
        )
    if unclear := (tests["verdict"] == UNCLEAR).sum():
        findings.append(
            f"In {unclear} of its {len(tests)} comparisons we cannot tell which is better: "
            "the difference may be due to chance."
        )
    return " ".join(findings)


def _in_a_sentence(name: str) -> str:
    method, _, classifier = name.rpartition(", ")
    if name not in REFERENCES:
        return f"{method} ({classifier})"
    return name if name.startswith("logistic") else f"the {name}"
