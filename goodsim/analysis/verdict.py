"""Which differences in test accuracy are more than noise."""

from collections.abc import Sequence

import pandas as pd

from goodsim.analysis.methods import LEARNED, LINEAR, NEIGHBORS
from goodsim.analysis.scores import Score
from goodsim.analysis.statistics import LEVEL, holm, mcnemar
from goodsim.text import listing

BETTER, WORSE, UNCLEAR = "K_A is better", "K_A is worse", "cannot tell"


def paired_tests(scores: Sequence[Score]) -> pd.DataFrame:
    """K_A against each rival with the same classifier; against a reference, with the linear one."""
    ours = {score.classifier: score.correct for score in scores if score.method == LEARNED}
    rivals = [score for score in scores if score.method != LEARNED]
    counts = []
    for rival in rivals:
        own = ours[NEIGHBORS if rival.classifier == NEIGHBORS else LINEAR]
        counts.append((int((own & ~rival.correct).sum()), int((~own & rival.correct).sum())))
    tests = pd.DataFrame(counts, columns=["wins", "losses"])
    tests.insert(0, "rival", [rival.name for rival in rivals])
    tests["p"] = [mcnemar(*pair) for pair in counts]
    tests["p_holm"] = holm(list(tests["p"]))
    tests["verdict"] = [
        UNCLEAR if p >= LEVEL else BETTER if wins > losses else WORSE
        for p, (wins, losses) in zip(tests["p_holm"], counts, strict=True)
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
            "We cannot tell K_A from any rival: on these test rows every difference may be noise."
        )
    if unclear:
        findings.append(
            f"In {unclear} of its {len(tests)} comparisons we cannot tell: "
            "the difference may be noise."
        )
    return " ".join(findings)


def _spoken(name: str) -> str:
    method, _, classifier = name.partition(", ")
    if classifier:
        return f"{method} ({classifier})"
    return name if name.startswith("logistic") else f"the {name}"
