"""What a study found, in plain words."""

import pandas as pd

from goodsim.experiment.search import LINEAR, NEIGHBORS
from goodsim.experiment.statistics import LEVEL
from goodsim.methods.bilinear import BILINEAR, PENALTY_RIVALS
from goodsim.methods.catalog import COMMONER
from goodsim.methods.description import PAPER
from goodsim.methods.identity import IDENTITY
from goodsim.study import summary
from goodsim.study.tables import title_of
from goodsim.text import listing

MOST_NAMED = 4
ALL_ALIKE = "With the linear classifier, no other penalty differs significantly from the paper's."
_USING = {LINEAR: "'s linear classifier", NEIGHBORS: "'s 3-NN"}


def _linear(cells: pd.DataFrame, method: str) -> pd.DataFrame:
    return cells[(cells["method"] == method) & (cells["classifier"] == LINEAR)].set_index("dataset")


def scores(cells: pd.DataFrame) -> str:
    ours = _linear(cells, BILINEAR.name)
    each = [f"{value:.2f} % on {title_of(name)}" for name, value in ours["accuracy"].items()]
    return (
        f"K_A's linear classifier scores {listing(each)}. Its mean number of landmarks is "
        f"{ours['size'].mean():.3g}. The intervals cover the variation between random "
        "splits of one dataset, not between different samples of data."
    )


def sizes(cells: pd.DataFrame) -> str:
    linear = cells[(cells["classifier"] == LINEAR) & (cells["splits"] > 0)]
    means = linear.groupby("method", sort=False)[["accuracy", "size"]].mean()

    def figures(name: str) -> str:
        size = f"{means.at[name, 'size']:.3g}"
        return f"{means.at[name, 'accuracy']:.2f} % with {size} landmark{'s' * (size != '1')}"

    best = str(means["accuracy"].idxmax())
    leader = f"and {best} is the most accurate, at {figures(best)}"
    if best == BILINEAR.name:
        leader = "and no other similarity is more accurate"
    return (
        "Up is more accurate, and left is a smaller model. Bars are 95 % intervals. On average "
        f"K_A scores {figures(BILINEAR.name)}, {leader}."
    )


def findings(runs: pd.DataFrame, protocol: str, *, with_paper: bool = True) -> str:
    """Write the study's headline."""
    cells, sentences = summary.cells(runs, with_paper=with_paper and protocol == PAPER), []
    if len(apart := (cells["accuracy"] - cells["paper"]).dropna()):
        sentences.append(
            f"{(apart.abs() <= 1).sum()} of the paper's {len(apart)} accuracies reproduce to "
            f"within one percentage point; {(apart > 1).sum()} come out higher and "
            f"{(apart < -1).sum()} lower."
        )
    lead = _linear(cells, IDENTITY.name)["accuracy"] - _linear(cells, BILINEAR.name)["accuracy"]
    if behind := [title_of(name) for name in lead.index[lead >= 0.005]]:
        sentences.append(f"K_I, which learns nothing, scores above K_A on {listing(behind)}.")
    tests = summary.differences(runs)
    is_penalty = tests["method"].isin([each.name for each in PENALTY_RIVALS.values()])
    p_values = tests.loc[is_penalty & (tests["classifier"] == LINEAR), "p_holm"]
    if len(p_values) and (p_values >= LEVEL).all():
        sentences.insert(0, ALL_ALIKE)
    return " ".join([*sentences, _winners(tests[tests["method"] != COMMONER])])


def _winners(tests: pd.DataFrame) -> str:
    clear = tests[tests["p_holm"] < LEVEL]
    amount = len(clear) or "none"
    opening = (
        f"Of K_A's {len(tests)} comparisons with a rival, {amount} "
        f"{'show' if len(clear) > 1 else 'shows'} a statistically significant difference"
    )
    if clear.empty:
        return f"{opening}."
    outcomes = []
    for verb, sign in (("wins", 1), ("loses", -1)):
        part = clear[sign * clear["difference"] > 0]
        rivals = [
            f"{test.method}{_USING.get(test.classifier, '')} on {title_of(test.dataset)}"
            for test in part.itertuples()
        ]
        if len(rivals) > MOST_NAMED:
            rivals[MOST_NAMED:] = [f"{len(rivals) - MOST_NAMED} more"]
        tally = f"{len(part)} (against {listing(rivals)})" if rivals else "none"
        outcomes.append(f"{verb} {tally}")
    return f"{opening}: K_A {listing(outcomes)}."


def failures(runs: pd.DataFrame) -> list[str]:
    """Say how often each method failed, with the first cause."""
    linear = runs[runs["classifier"] == LINEAR]
    return [
        f"{name} has no result in {len(failed)} of {len(part)} splits. {failed['notes'].iloc[0]}"
        for name, part in linear.groupby("method", sort=False)
        if len(failed := part[part["accuracy"].isna()])
    ]
