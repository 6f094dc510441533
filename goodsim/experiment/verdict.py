"""Which differences in test accuracy are more than noise."""

from collections.abc import Sequence

import pandas as pd

from goodsim.experiment.scores import Score
from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.statistics import LEVEL, holm, mcnemar, sign_flip
from goodsim.methods.catalog import REFERENCES
from goodsim.text import listing

BETTER, WORSE, UNCLEAR = "K_A is better", "K_A is worse", "cannot tell"


def paired_tests(scores: Sequence[Score]) -> pd.DataFrame:
    """Test the first method, K_A, against each rival with the same classifier.

    Against a reference it has the linear one.
    """
    first = scores[0].method
    ours = {score.classifier: score.correct for score in scores if score.method == first}
    rivals = [score for score in scores if score.method != first]
    truth, counts, leads, p_values = scores[0].truth, [], [], []
    for rival in rivals:
        own = ours[NEIGHBORS if rival.classifier == NEIGHBORS else LINEAR]
        wins, losses = int((own & ~rival.correct).sum()), int((~own & rival.correct).sum())
        differences = truth.weights * (own.astype(int) - rival.correct)
        counts.append((wins, losses))
        leads.append(differences.sum())
        p_values.append(sign_flip(differences) if truth.class_weight else mcnemar(wins, losses))
    tests = pd.DataFrame(counts, columns=["wins", "losses"])
    tests.insert(0, "rival", [rival.name for rival in rivals])
    tests["p"], tests["p_holm"] = p_values, holm(p_values)
    tests["verdict"] = [
        UNCLEAR if p >= LEVEL else BETTER if lead > 0 else WORSE
        for p, lead in zip(tests["p_holm"], leads, strict=True)
    ]
    return tests


def verdict_text(tests: pd.DataFrame) -> str:
    def rivals(verdict: str) -> list[str]:
        return [_spoken(name) for name in tests.loc[tests["verdict"] == verdict, "rival"]]

    findings = [
        f"{verdict} than {listing(rivals(verdict))}."
        for verdict in (BETTER, WORSE)
        if rivals(verdict)
    ]
    unclear = len(rivals(UNCLEAR))
    if not findings:
        return (
            "We cannot tell whether K_A is better or worse than any rival: on these test points, "
            "every difference may be due to chance."
        )
    if unclear:
        findings.append(
            f"In {unclear} of its {len(tests)} comparisons we cannot tell which is better: "
            "the difference may be due to chance."
        )
    return " ".join(findings)


def _spoken(name: str) -> str:
    method, _, classifier = name.rpartition(", ")
    if name not in REFERENCES:
        return f"{method} ({classifier})"
    return name if name.startswith("logistic") else f"the {name}"
